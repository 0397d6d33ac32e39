//! The summary's last line: whether what was not found is absent, and if not, why that can't be told.

use codegenie_vuln_provenance::{Answers, Cause, LEFT_OUT, Outcome};

use crate::terminal::{DIM, GOOD, WARNING, counted};

/// Empty if the package was found and nothing could hide another.
pub(super) fn render(answers: &Answers, has_advisories: bool, has_sbom: bool) -> String {
    let by_cause = answers.doubts.chunk_by(|a, b| a.cause == b.cause);
    let causes: Vec<String> = by_cause.map(|doubts| cause(doubts[0].cause, doubts.len() as u64)).collect();
    let causes = causes.join("; ");
    let place = if has_sbom { "in the repository or the image" } else { "in the repository" };
    let which = if answers.results.is_empty() { "package" } else { "such package" };
    match answers.outcome {
        Outcome::Found if causes.is_empty() => String::new(),
        Outcome::Found => format!("{WARNING}There may be more:{WARNING:#} {causes}.\n"),
        Outcome::Absent if has_advisories => {
            format!("{GOOD}Absent.{GOOD:#} No {which} {place} is affected.\n{DIM}{LEFT_OUT}{DIM:#}\n")
        }
        Outcome::Absent => format!("{GOOD}Absent.{GOOD:#} It is not {place}.\n{DIM}{LEFT_OUT}{DIM:#}\n"),
        Outcome::CannotTell if answers.results.is_empty() => {
            let place = if answers.not_read.is_empty() { place } else { "that was read" };
            format!(
                "No package {place} is affected, as far as could be judged.\n{WARNING}Can't tell:{WARNING:#} {causes}.\n"
            )
        }
        Outcome::CannotTell => format!("{WARNING}Can't tell:{WARNING:#} {causes}.\n"),
    }
}

/// The warnings and the list of unread files have the particulars.
fn cause(cause: Cause, count: u64) -> String {
    match cause {
        Cause::FileNotRead => format!("{} not read", counted(count, "file")),
        Cause::ProbeFailed => format!("{} in reading", counted(count, "failure")),
        Cause::FileInDoubt => format!("{} out of date or read in part", counted(count, "file")),
        Cause::DeclaredNotListed => {
            format!("{} of it as a tool or otherwise no package", counted(count, "declaration"))
        }
        Cause::ProjectIncomplete => format!("{} whose indirect packages may be missing", counted(count, "project")),
        Cause::VersionNotJudged => format!("{} that can't be judged", counted(count, "candidate")),
        Cause::PackageNotMatched => "packages that no advisory can be matched to".to_owned(),
        Cause::AdvisoryNotUsed => "advisories that can't be used".to_owned(),
        Cause::SbomMissing => "no SBOM for system packages".to_owned(),
        Cause::OutputOutdated => "output of an earlier release".to_owned(),
    }
}
