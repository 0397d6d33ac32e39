//! The description of a pull request. What a model or a command wrote stands in code blocks, where it
//! can mention nobody, close no issue and give GitLab no quick action.

use codegenie_report::markdown::{block, code, list};

use crate::report::{Excuse, Report, Verdict};
use crate::state::Progress;

/// GitHub takes 65,536 characters in all.
const MAX_PART: usize = 6000;
const MAX_DIFFERENCE: usize = 25_000;
const MAX_FAILURES: usize = 3;

fn end_of(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_PART))..]
}

/// `difference` is what `codegenie diff` says of the branch, as Markdown.
pub(crate) fn render(spec: &str, progress: &Progress, report: &Report, difference: &str) -> String {
    let verdict = match report.verdict {
        Verdict::Passed => "**Passed.**",
        Verdict::Unverified => "**Unverified.**",
        Verdict::Failed => "**Failed.**",
    };
    let reasons: String = report.reasons().map(|reason| format!("{reason}\n")).collect();
    let reasons = if reasons.is_empty() { reasons } else { block(&format!("{reasons:.MAX_PART$}")) + "\n" };
    let checks = list(report.checks.iter().map(|check| format!("{}: {}", code(&check.what), check.word())), 20);
    let shown = report.checks.iter().filter(|check| check.excuse != Some(Excuse::LeftOut));
    let failures = shown.filter_map(|check| check.failure.as_deref()).take(MAX_FAILURES);
    let failures: String = failures.map(|output| format!("\n{}", block(end_of(output)))).collect();
    let words = [("The model's summary", Some(&progress.summary)), ("The model's review", progress.review.as_ref())];
    let words =
        words.into_iter().filter_map(|(title, text)| Some((title, text.filter(|text| !text.trim().is_empty())?)));
    let words: String =
        words.map(|(title, text)| format!("\n## {title}\n\n{}", block(&format!("{text:.MAX_PART$}")))).collect();

    let whole_lines =
        difference[..difference.floor_char_boundary(MAX_DIFFERENCE)].rsplit_once('\n').map_or("", |(lines, _)| lines);
    let cut = if difference.len() > MAX_DIFFERENCE { "\n\nThere is more: run `codegenie diff`." } else { "" };
    format!(
        "A model wrote this change for the spec {}, through `codegenie implement`.\n\n\
         ## Verification\n\n{verdict}\n\n{reasons}{checks}{failures}{words}\n{whole_lines}{cut}\n",
        code(spec)
    )
}
