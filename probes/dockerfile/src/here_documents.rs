//! Takes here-documents out of a Dockerfile. Their lines may look like instructions, and the parser
//! knows only a single one that comes first in its instruction.

use std::collections::HashMap;

use crate::directives;

/// The shell scripts that here-documents hold, by the line on which their instruction starts.
pub(crate) type Scripts = HashMap<u32, String>;

/// The text with every here-document blanked, on the same number of lines, and the scripts that went with them.
pub(crate) fn blanked(text: String) -> (String, Scripts) {
    let mut scripts = Scripts::new();
    if !text.contains("<<") {
        return (text, scripts);
    }
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    let last_seen: HashMap<&str, usize> = text.split('\n').map(terminator).zip(0..).collect();
    let escape = directives::escape(&text);

    let mut at = 0;
    while at < lines.len() {
        let start = at;
        at += instruction_length(&lines[at..], escape);
        let instruction = joined(lines[start..at].iter().map(String::as_str), escape);
        let first_body_line = at;
        for name in names(&instruction) {
            // `$(( 1 << 2 ))` has the same look, but no line that ends it.
            if last_seen.get(name.as_str()).is_some_and(|&last| last >= at) {
                at += lines[at..].iter().take_while(|line| terminator(line) != name).count() + 1;
            }
        }
        if at > first_body_line {
            scripts.insert(start as u32 + 1, script(&instruction, lines[first_body_line..at].join("\n")));
            lines[first_body_line..at].fill(String::new());
            lines[start..first_body_line].iter_mut().for_each(|line| *line = line.replace("<<", "__"));
        }
    }
    (lines.join("\n"), scripts)
}

/// The lines of one instruction as one, without its comments.
pub(crate) fn joined<'a>(lines: impl Iterator<Item = &'a str>, escape: char) -> String {
    lines.filter(|line| !is_filler(line)).map(|line| line.trim_end().trim_end_matches(escape)).collect()
}

/// What a shell gets of an instruction and its here-documents. One that starts with `#!` is written to be run.
fn script(instruction: &str, bodies: String) -> String {
    let leads =
        |word: &&str| word.starts_with("--") || ["onbuild", "run"].iter().any(|known| word.eq_ignore_ascii_case(known));
    let command = instruction.split_whitespace().skip_while(leads).collect::<Vec<_>>().join(" ");
    if command.starts_with("<<") || bodies.trim_start().starts_with("#!") {
        bodies
    } else {
        format!("{command}\n{bodies}")
    }
}

fn terminator(line: &str) -> &str {
    line.trim_start_matches('\t')
}

fn is_filler(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}

/// How many lines the first instruction takes. Comments and blank lines don't end a continued one.
fn instruction_length(lines: &[String], escape: char) -> usize {
    let goes_on = |line: &&String| is_filler(line) || line.trim_end().ends_with(escape);
    if is_filler(&lines[0]) { 1 } else { lines.len().min(lines.iter().take_while(goes_on).count() + 1) }
}

/// The words that end the instruction's here-documents, in order.
fn names(instruction: &str) -> Vec<String> {
    let mut words = instruction.split_whitespace().skip_while(|word| word.eq_ignore_ascii_case("onbuild"));
    if !words.next().is_some_and(|word| ["run", "copy", "add"].iter().any(|known| word.eq_ignore_ascii_case(known))) {
        return Vec::new();
    }
    let (mut names, mut quote) = (Vec::new(), None);
    while let Some(word) = words.next() {
        let opener = word.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix("<<");
        match opener.filter(|rest| quote.is_none() && !rest.contains('<')).map(|rest| rest.trim_start_matches('-')) {
            Some(name) => {
                let name = if name.is_empty() { words.next().unwrap_or_default() } else { name };
                names.extend(Some(name.replace(['"', '\'', '\\'], "")).filter(|name| !name.is_empty()));
            }
            None => {
                for mark in word.chars().filter(|c| matches!(c, '"' | '\'')) {
                    quote = if quote == Some(mark) { None } else { quote.or(Some(mark)) };
                }
            }
        }
    }
    names
}
