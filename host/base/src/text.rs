//! Keeps a stranger's text from acting on a terminal, or on the CI runner that reads the log.

/// Whether `character`, with `rest` after it, would be acted on or hidden rather than shown.
pub fn needs_escape(character: char, rest: &str) -> bool {
    // GitHub, Azure and TeamCity obey `##[…]`, `##vso[…]` and `##teamcity[…]` anywhere in a line.
    let starts_log_command = || {
        let service = rest.strip_prefix('#').map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_alphabetic()));
        service.is_some_and(|rest| rest.starts_with('['))
    };
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
        || (character == '#' && starts_log_command())
}

/// Each character, with the text after it.
pub fn characters(text: &str) -> impl Iterator<Item = (char, &str)> {
    text.char_indices().map(|(at, character)| (character, &text[at + character.len_utf8()..]))
}

/// `text` on one line, with whatever would be acted on spelt out.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    let mut starts_word = true;
    for (character, rest) in characters(text) {
        match character {
            '\n' | '\r' | '\t' => line.extend(character.escape_default()),
            // GitHub's `::command::` must start a line, which any word might once it is wrapped.
            ':' if starts_word && rest.starts_with(':') => line.extend(character.escape_unicode()),
            _ if needs_escape(character, rest) => line.extend(character.escape_unicode()),
            _ => line.push(character),
        }
        starts_word = character.is_whitespace();
    }
    line
}

/// The same JSON, with whatever would be acted on written as an escape.
pub fn printable_json(json: &str) -> String {
    let mut printable = String::with_capacity(json.len());
    for (character, rest) in characters(json) {
        // Below a space, only JSON's own layout stands unescaped.
        if character >= ' ' && needs_escape(character, rest) {
            printable.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            printable.push(character);
        }
    }
    printable
}
