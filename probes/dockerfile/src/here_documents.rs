//! Takes here-documents out of a Dockerfile. Their lines may look like instructions, and the parser
//! knows only a single one that comes first in its instruction.

use std::collections::HashMap;

/// The text with every here-document blanked, on the same number of lines.
pub(crate) fn blanked(text: String) -> String {
    if !text.contains("<<") {
        return text;
    }
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    let last_seen: HashMap<&str, usize> = text.split('\n').map(terminator).zip(0..).collect();
    let mut directives = text.lines().take_while(|line| line.starts_with('#'));
    let escape =
        if directives.any(|line| line.replace(' ', "").eq_ignore_ascii_case("#escape=`")) { '`' } else { '\\' };

    let mut at = 0;
    while at < lines.len() {
        let start = at;
        at += instruction_length(&lines[at..], escape);
        let code = lines[start..at].iter().filter(|line| !is_filler(line));
        let instruction: String = code.map(|line| line.trim_end().trim_end_matches(escape)).collect();
        let first_body_line = at;
        for name in names(&instruction) {
            // `$(( 1 << 2 ))` has the same look, but no line that ends it.
            if last_seen.get(name.as_str()).is_some_and(|&last| last >= at) {
                at += lines[at..].iter().take_while(|line| terminator(line) != name).count() + 1;
            }
        }
        if at > first_body_line {
            lines[first_body_line..at].fill(String::new());
            lines[start..first_body_line].iter_mut().for_each(|line| *line = line.replace("<<", "__"));
        }
    }
    lines.join("\n")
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
