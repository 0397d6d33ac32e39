mod injection;
mod reading;
mod risks;

use codegenie_probe_common::testing::gather;
use codegenie_sdk::findings::{Event, Finding};

use crate::Ci;

const WORKFLOW: &str = ".github/workflows/ci.yml";
const CALLED: &str = ".github/workflows/called.yml";
const ACTION: &str = ".github/actions/greet/action.yml";

/// A workflow with one job, whose steps start on line 5.
fn workflow(on: &str, steps: &str) -> String {
    let steps: String = steps.lines().map(|line| format!("      {line}\n")).collect();
    format!("on: {on}\njobs:\n  test:\n    steps:\n{steps}")
}

fn findings(files: &[(&str, &str)]) -> Vec<Finding> {
    let found = gather::<Ci>(files);
    assert_eq!(found.diagnostics, [], "{files:?}");
    found.findings
}

/// The file and line of each finding of one kind.
fn places(id: &str, files: &[(&str, &str)]) -> Vec<(String, u32)> {
    let of_kind = findings(files).into_iter().filter(|finding| finding.id == id);
    of_kind.map(|finding| (finding.path, finding.line.unwrap())).collect()
}

fn lines(id: &str, workflow: &str) -> Vec<u32> {
    places(id, &[(WORKFLOW, workflow)]).into_iter().map(|(_, line)| line).collect()
}

/// The kinds that `diff` reports when one workflow becomes another.
fn news(base: &str, head: &str) -> Vec<String> {
    news_among(&[(WORKFLOW, base)], &[(WORKFLOW, head)])
}

fn news_among(base: &[(&str, &str)], head: &[(&str, &str)]) -> Vec<String> {
    let only_in = |side: &[Finding], other: &[Finding], event| -> Vec<String> {
        let is_shared =
            |a: &Finding| other.iter().any(|b| (&a.id, &a.path, &a.subject) == (&b.id, &b.path, &b.subject));
        side.iter().filter(|one| one.is_reported(event) && !is_shared(one)).map(|one| one.id.clone()).collect()
    };
    let (base, head) = (findings(base), findings(head));
    [only_in(&head, &base, Event::New), only_in(&base, &head, Event::Gone)].concat()
}
