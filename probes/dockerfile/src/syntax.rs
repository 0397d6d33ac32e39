//! Gets a Dockerfile into a state that the parser accepts, so that one bad line doesn't cost the file.

use codegenie_sdk::{Confidence, Refusal, Report, text};

/// Each repair parses the file again.
const MAX_REPAIRS: usize = 20;
const UNRENDERED: &str = "dockerfile.template_unrendered";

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
    let Some(error) = first_error(&text) else { return Some(text) };
    let is_template = text.contains("{%")
        || (1..)
            .zip(text.lines())
            .any(|(number, line)| is_directive(line) || (number == error.line() && line.contains("{{")));
    if is_template {
        report
            .warn(UNRENDERED, file, "it is a template, and was read without its template lines")
            .lower(Confidence::Medium);
        text = with_expressions_as_words(&blanked(&text, |_, line| is_directive(line)));
    } else {
        let cause = error.to_string();
        let line = Some(error.line() as u32).filter(|&line| line > 0);
        report.error("dockerfile.malformed", (file, line), cause.split(" at line ").next().unwrap_or_default());
    }
    for _ in 0..MAX_REPAIRS {
        // An error without a line, as of a file with no stage left, can't be repaired.
        let broken = first_error(&text).map(|error| error.line()).filter(|&line| line > 0);
        let Some(broken) = broken else { return Some(text) };
        let line = text.lines().nth(broken - 1).unwrap_or_default();
        if is_template && !line.contains("{{") && !line.contains("{%") {
            report.warn(UNRENDERED, (file, broken as u32), "this line makes sense only once the template is rendered");
        }
        text = blanked(&text, |number, _| number == broken);
    }
    if is_template {
        report.warn(
            "dockerfile.size_cap_exceeded",
            file,
            format!("over {MAX_REPAIRS} lines can't be read, nor any after them"),
        );
    }
    // What comes before the next error can still be read.
    Some(text)
}

pub(crate) fn is_directive(line: &str) -> bool {
    ["{{", "{%", "{#"].iter().any(|start| line.trim_start().starts_with(start))
}

/// So that `FROM {{ image }}` still starts a stage.
fn with_expressions_as_words(text: &str) -> String {
    let joined = |piece: &str| match piece.split_once("}}").filter(|(expression, _)| !expression.contains('\n')) {
        Some((expression, rest)) => format!("{}}}}}{rest}", expression.replace([' ', '\t'], "")),
        None => piece.to_owned(),
    };
    let Some((first, rest)) = text.split_once("{{") else { return text.to_owned() };
    [first.to_owned()].into_iter().chain(rest.split("{{").map(joined)).collect::<Vec<_>>().join("{{")
}

fn blanked(text: &str, is_dropped: impl Fn(usize, &str) -> bool) -> String {
    let lines = (1..).zip(text.split('\n')).map(|(number, line)| if is_dropped(number, line) { "" } else { line });
    lines.collect::<Vec<_>>().join("\n")
}
