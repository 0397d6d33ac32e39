//! Gets a Dockerfile into a state that the parser accepts, so that one bad line doesn't cost the file.

use codegenie_sdk::{Confidence, Refusal, Report, text};

/// Each repair parses the file again.
const MAX_REPAIRS: usize = 20;

/// The first thing that the parser objects to. `parse` would also refuse a repeated stage name, which Docker allows.
fn first_error(text: &str) -> Option<parse_dockerfile::Error> {
    match parse_dockerfile::parse_iter(text) {
        Ok(mut instructions) => instructions.find_map(Result::err),
        Err(error) => Some(error),
    }
}

pub(crate) fn is_sound(text: &str) -> bool {
    first_error(text).is_none()
}

/// The text with its broken lines blanked and reported. None if it is no Dockerfile, or beyond repair.
pub(crate) fn mended(mut text: String, file: &str, report: &mut Report) -> Option<String> {
    let is_from = |line: &str| line.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("from"));
    if !text.lines().any(is_from) {
        return None;
    }
    if let Some(line) = text::merge_marker(&text) {
        return report.accept("dockerfile", file, Err(Refusal::malformed(line, "").or_merge_conflict(&text)));
    }
    let is_template = text.contains("{%") || text.lines().any(|line| line.trim_start().starts_with("{{"));
    for repairs in 0..MAX_REPAIRS {
        let Some(error) = first_error(&text) else { return Some(text) };
        let place = (file, Some(error.line() as u32).filter(|&line| line > 0));
        match (repairs, is_template) {
            (0, true) => report
                .warn(
                    "dockerfile.template_unrendered",
                    place,
                    "it is a template, and was read without its template lines",
                )
                .lower(Confidence::Medium),
            (0, false) => report.error(
                "dockerfile.malformed",
                place,
                error.to_string().split(" at line ").next().unwrap_or_default(),
            ),
            _ => {}
        }
        text = text
            .split('\n')
            .zip(1..)
            .map(|(line, number)| if number == error.line() { "" } else { line })
            .collect::<Vec<_>>()
            .join("\n");
    }
    // What comes before the next error can still be read.
    Some(text)
}
