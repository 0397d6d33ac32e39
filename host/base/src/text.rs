//! Keeps a stranger's text from acting on a terminal, or on the CI runner that reads the log, and from
//! saying to a model what no person can see.

/// Whether `character`, with `rest` after it, would be acted on rather than shown.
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

/// Whether `character` takes no room on a screen: Unicode's default ignorable code points, and its annotation marks.
pub fn is_invisible(character: char) -> bool {
    !character.is_ascii()
        && matches!(
            character,
            // The soft hyphen, joiners, zero-width spaces and marks of direction.
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}'
            // The fillers of Hangul and Khmer.
            | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{3164}' | '\u{ffa0}'
            // Variation selectors and tags, which can spell a whole text.
            | '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}'
            // The controls of annotations, shorthand and music.
            | '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
        )
}

/// Each character, with the text after it.
pub fn characters(text: &str) -> impl Iterator<Item = (char, &str)> {
    text.char_indices().map(|(at, character)| (character, &text[at + character.len_utf8()..]))
}

/// `text` on one line, with whatever would be acted on or hidden spelt out.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    let mut starts_word = true;
    for (character, rest) in characters(text) {
        match character {
            '\n' | '\r' | '\t' => line.extend(character.escape_default()),
            // GitHub's `::command::` must start a line, which any word might once it is wrapped.
            ':' if starts_word && rest.starts_with(':') => line.extend(character.escape_unicode()),
            _ if needs_escape(character, rest) || is_invisible(character) => line.extend(character.escape_unicode()),
            _ => line.push(character),
        }
        starts_word = character.is_whitespace();
    }
    line
}

/// The same JSON, with whatever would be acted on or hidden written as an escape.
pub fn printable_json(json: &str) -> String {
    let mut printable = String::with_capacity(json.len());
    for (character, rest) in characters(json) {
        // Below a space, only JSON's own layout stands unescaped.
        if character >= ' ' && (needs_escape(character, rest) || is_invisible(character)) {
            for unit in character.encode_utf16(&mut [0; 2]) {
                printable.push_str(&format!("\\u{unit:04x}"));
            }
        } else {
            printable.push(character);
        }
    }
    printable
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_takes_no_room_is_spelt_out() {
        let text = "a\u{200b}\u{200d}\u{2060}\u{ad}\u{202e}\u{3164}\u{fe0f}\u{e0041}\u{e0100}b";
        assert_eq!(printable(text), r"a\u{200b}\u{200d}\u{2060}\u{ad}\u{202e}\u{3164}\u{fe0f}\u{e0041}\u{e0100}b");
    }

    #[test]
    fn text_in_any_script_stays_readable() {
        let text = "größe e\u{301} 构建 ビルド 빌드 сборка بناء בנייה निर्माण 🚀 → ✓";
        assert_eq!(printable(text), text);
        assert_eq!(printable_json(text), text);
    }

    #[test]
    fn json_shows_no_invisible_character_and_decodes_to_the_same() {
        let text: String = ('\0'..=char::MAX).filter(|character| is_invisible(*character)).collect();
        let json = printable_json(&serde_json::to_string(&text).unwrap());
        assert!(json.is_ascii() && json.contains(r"\udb40\udc41"));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
