//! `fleet find` and `fleet findings`

use std::collections::BTreeSet;

use codegenie_base::{Error, Result, json, words};
use codegenie_config::{Catalogs, Config};
use codegenie_fleet_core::{Coverage, FindingsFilter, FleetFinding, Hit, Scope};
use codegenie_vuln_provenance::{LEFT_OUT, Question};
use serde::Serialize;

use super::table::{self, Column, optional, repositories, time};
use crate::arguments::Global;
use crate::arguments::fleet::{Find, Findings, Format, Gate, Place};
use crate::exit::Exit;
use crate::terminal::{self, DIM, GOOD, WARNING, counted, grouped, printable};

const MAX_NOT_COVERED: usize = 20;
const OTHER_PIPELINES: &str = "That leaves out the pipelines of providers that the `ci_providers` catalog lacks.";
const FIRST_ONLY: &str = "Each shows its first file and chain; `codegenie why` in the repository shows all.";

const HITS: [Column<Hit>; 7] = [
    ("repo", |hit| hit.repo.clone()),
    ("package", |hit| optional(hit.chain.last())),
    ("type", |hit| hit.ecosystem.clone()),
    ("dev", |hit| hit.dev.map_or("?", |dev| if dev { "yes" } else { "no" }).to_owned()),
    ("file", |hit| hit.path.clone()),
    ("advisory", |hit| optional(hit.advisory.as_ref())),
    ("fixed in", |hit| optional(hit.fixed_in.as_ref())),
];
const HISTORY: [Column<Hit>; 3] = [
    ("first seen", |hit| hit.first_seen.into()),
    ("last seen", |hit| hit.last_seen.into()),
    ("gone by", |hit| time(hit.gone_at)),
];
const THROUGH: [Column<Hit>; 1] = [("through", |hit| match &hit.chain[..] {
    [before @ .., _] if !before.is_empty() => before.join(" → "),
    _ => if hit.manifest_path.is_some() { "direct" } else { "not known" }.to_owned(),
})];
const HITS_IN_CSV: [Column<Hit>; 15] = [
    ("repo", |hit| hit.repo.clone()),
    ("commit", |hit| hit.commit.clone()),
    ("path", |hit| hit.path.clone()),
    ("ecosystem", |hit| hit.ecosystem.clone()),
    ("name", |hit| hit.name.clone()),
    ("version", |hit| optional(hit.version.as_ref())),
    ("dev", |hit| optional(hit.dev)),
    ("chain", |hit| hit.chain.join(" > ")),
    ("project", |hit| hit.project.clone()),
    ("manifest_path", |hit| optional(hit.manifest_path.as_ref())),
    ("advisory", |hit| optional(hit.advisory.as_ref())),
    ("fixed_in", |hit| optional(hit.fixed_in.as_ref())),
    ("first_seen", |hit| hit.first_seen.into()),
    ("last_seen", |hit| hit.last_seen.into()),
    ("gone_at", |hit| time(hit.gone_at)),
];

const FINDINGS: [Column<FleetFinding>; 5] = [
    ("severity", |one| one.severity.name().to_owned()),
    ("repo", |one| one.repo.clone()),
    ("kind", |one| one.id.clone()),
    ("file", |one| one.line.map_or_else(|| one.path.clone(), |line| format!("{}:{line}", one.path))),
    ("message", |one| one.message.clone()),
];
const FINDINGS_IN_CSV: [Column<FleetFinding>; 8] = [
    ("severity", |one| one.severity.name().to_owned()),
    ("repo", |one| one.repo.clone()),
    ("commit", |one| one.commit.clone()),
    ("path", |one| one.path.clone()),
    ("line", |one| optional(one.line)),
    ("id", |one| one.id.clone()),
    ("subject", |one| one.subject.clone()),
    ("message", |one| one.message.clone()),
];

pub(super) fn find(global: &Global, place: &Place, arguments: &Find) -> Result<Exit> {
    let catalogs = Catalogs::with(&Config::load(global.config.as_deref(), &[])?.catalogs)?;
    let question = Question::new(arguments.asked.as_deref(), arguments.advisories.as_deref(), catalogs.ecosystems()?)?;
    let scope = Scope { ever: arguments.ever, max_age: arguments.report.max_age };
    let found = codegenie_fleet_core::find(&place.open()?, &question, scope)?;
    let history: &[Column<Hit>] = if arguments.ever { &HISTORY } else { &[] };
    let answer = Answer {
        whole: &found,
        rows: &found.results,
        coverage: &found.coverage,
        repo: |hit| &hit.repo,
        shown: &[&HITS, history, &THROUGH].concat(),
        in_csv: &HITS_IN_CSV,
        footnote: if found.results.is_empty() { LEFT_OUT } else { FIRST_ONLY },
    };
    answer.print(arguments.report.output.format, &arguments.gate)
}

pub(super) fn findings(place: &Place, Findings { severity, kind, gate, report }: Findings) -> Result<Exit> {
    let filter = FindingsFilter { severity: severity.into(), kinds: kind, max_age: report.max_age };
    let found = codegenie_fleet_core::findings(&place.open()?, &filter)?;
    let answer = Answer {
        whole: &found,
        rows: &found.results,
        coverage: &found.coverage,
        repo: |one| &one.repo,
        shown: &FINDINGS,
        in_csv: &FINDINGS_IN_CSV,
        footnote: OTHER_PIPELINES,
    };
    answer.print(report.output.format, &gate)
}

struct Answer<'a, Whole, Row> {
    whole: &'a Whole,
    rows: &'a [Row],
    coverage: &'a Coverage,
    repo: fn(&Row) -> &String,
    shown: &'a [Column<Row>],
    in_csv: &'a [Column<Row>],
    /// The last line of the table's form.
    footnote: &'static str,
}

impl<Whole: Serialize, Row> Answer<'_, Whole, Row> {
    fn print(&self, format: Format, gate: &Gate) -> Result<Exit> {
        let Coverage { not_covered, doubts, warnings, .. } = self.coverage;
        match format {
            Format::Table => terminal::print_styled(&self.summary())?,
            Format::Json => terminal::print(&json::pretty(self.whole)?)?,
            Format::Csv => {
                terminal::print(&table::csv(self.rows, self.in_csv)?)?;
                for one in not_covered {
                    terminal::warn(&format!("{} is not covered: {}", one.repo, one.reason));
                }
            }
        }
        let of_all: Vec<&String> = doubts.iter().map(|doubt| &doubt.details).chain(warnings).collect();
        let (shown, more) = words::cut(&of_all, MAX_NOT_COVERED);
        for warning in shown.iter().copied().chain(&more.map(|more| more + terminal::ALL_IN_JSON)) {
            terminal::warn(warning);
        }

        let failure = if gate.fail_if_found && !self.rows.is_empty() {
            format!("it was found in {}", repositories(self.repos_with_results()))
        } else if gate.fail_if_not_covered && !self.coverage.is_whole() {
            "the answer may be incomplete".to_owned()
        } else {
            return Ok(Exit::Done);
        };
        terminal::report_error(&Error::failed(failure));
        Ok(Exit::GateFailed)
    }

    fn repos_with_results(&self) -> usize {
        self.rows.iter().map(self.repo).collect::<BTreeSet<_>>().len()
    }

    fn summary(&self) -> String {
        let not_covered = terminal::first_lines(&self.coverage.not_covered, MAX_NOT_COVERED, "  ", |one| {
            format!("  {}: {}\n", printable(&one.repo), printable(&one.reason))
        });
        let heading = if not_covered.is_empty() { String::new() } else { format!("{WARNING}Not covered{WARNING:#}\n") };
        let footnote = format!("{DIM}{}{DIM:#}\n", self.footnote);
        let sections = [table::aligned(self.rows, self.shown), heading + &not_covered, self.verdict() + &footnote];
        sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
    }

    fn verdict(&self) -> String {
        let Coverage { repos, as_of, not_covered, .. } = self.coverage;
        let as_of = as_of.map_or(String::new(), |time| format!(", as of {}", String::from(time)));
        let all = repositories(*repos);
        let gap = match not_covered.len() {
            0 => "not all could be judged".to_owned(),
            count => format!("{} not covered", repositories(count)),
        };
        let results = counted(self.rows.len() as u64, "result");
        let found = format!("{results} in {} of {all}{as_of}.", grouped(self.repos_with_results() as u64));
        match (self.rows.is_empty(), self.coverage.is_whole()) {
            (true, true) => format!("{GOOD}None{GOOD:#} in {all}{as_of}.\n"),
            (true, false) => format!("No result in {all}{as_of}. {WARNING}Can't tell:{WARNING:#} {gap}.\n"),
            (false, true) => found + "\n",
            (false, false) => format!("{found} {WARNING}There may be more:{WARNING:#} {gap}.\n"),
        }
    }
}
