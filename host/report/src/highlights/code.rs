//! What the code is written in, and what tests it has.

use std::cmp::Reverse;

use codegenie_base::Result;
use codegenie_base::words::{counted, grouped};
use codegenie_document::Document;
use codegenie_document::slices::language_detection::LanguageStack;
use codegenie_document::slices::test_inventory::{EcosystemTests, Inventory};

use super::row::{Medium, Row, join};

pub(crate) fn rows(document: &Document, medium: Medium) -> Result<Vec<Row>> {
    let mut rows = document.slice()?.map(|slice| stack(&slice, medium)).unwrap_or_default();
    rows.push(("Test files", document.slice()?.and_then(|slice| tests(slice, medium))));
    Ok(rows)
}

fn stack(stack: &LanguageStack, medium: Medium) -> Vec<Row> {
    let mut counts: Vec<_> = stack.counts.iter().collect();
    counts.sort_by_key(|&(language, count)| (stack.primary.as_ref() != Some(language), Reverse(count)));
    let languages =
        counts.into_iter().map(|(language, &count)| format!("{} {}", medium.quote(language), grouped(count as u64)));
    let workspace = stack
        .monorepo
        .as_ref()
        .map(|monorepo| format!("{} ({})", counted(monorepo.members.len() as u64, "member"), monorepo.tool.name()));
    vec![
        ("Languages", medium.list(languages)),
        ("Frameworks", medium.quote_all(&stack.framework_hints)),
        ("Workspace", workspace),
    ]
}

fn tests(tests: Inventory, medium: Medium) -> Option<String> {
    let totals = tests.coverage_data.totals.as_ref();
    let share = totals.and_then(|totals| totals.lines_hit.saturating_mul(100).checked_div(totals.lines_found));
    let mut ecosystems = if tests.ecosystems.is_empty() { Vec::from_iter(of_node(tests)) } else { tests.ecosystems };
    ecosystems.sort_by_key(|tests| Reverse(tests.test_files));
    let phrases = ecosystems.iter().map(|tests| {
        let frameworks = medium.quote_all(&tests.frameworks).map_or(String::new(), |names| format!(" ({names})"));
        format!("{} for {}{frameworks}", grouped(tests.test_files as u64), medium.quote(&tests.ecosystem))
    });
    join([medium.list(phrases), share.map(|share| format!("{share}% of lines covered"))], "; ")
}

/// A stored document may be older than `ecosystems`.
fn of_node(tests: Inventory) -> Option<EcosystemTests> {
    let test_files = tests.test_files.unit + tests.test_files.e2e;
    let frameworks = tests.framework.into_iter().chain(tests.e2e_framework).collect();
    (test_files > 0).then(|| EcosystemTests { ecosystem: "npm".to_owned(), frameworks, test_files })
}
