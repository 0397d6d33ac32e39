//! Reads a `.properties` file as Java does.

use std::collections::BTreeMap;

const BLANKS: [char; 3] = [' ', '\t', '\x0c'];

/// The last value of each key, with the line on which it starts.
pub(crate) fn parse(text: &str) -> BTreeMap<String, (String, u32)> {
    let mut properties = BTreeMap::new();
    let mut lines = text.lines().map(|line| line.trim_start_matches(BLANKS)).zip(1..);
    while let Some((mut line, number)) = lines.next() {
        if line.is_empty() || line.starts_with(['#', '!']) {
            continue;
        }
        let mut whole = String::new();
        while line.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1 {
            whole.push_str(&line[..line.len() - 1]);
            line = lines.next().map_or("", |(next, _)| next);
        }
        whole.push_str(line);

        let mut is_escaped = false;
        let key_length = whole.find(|character| {
            let ends_key = !is_escaped && (matches!(character, '=' | ':') || BLANKS.contains(&character));
            is_escaped = !is_escaped && character == '\\';
            ends_key
        });
        let (key, rest) = whole.split_at(key_length.unwrap_or(whole.len()));
        let rest = rest.trim_start_matches(BLANKS);
        let value = rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start_matches(BLANKS);
        properties.insert(unescaped(key), (unescaped(value), number));
    }
    properties
}

pub(crate) fn unescaped(text: &str) -> String {
    let mut plain = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            plain.push(character);
            continue;
        }
        plain.extend(characters.next().map(|escaped| match escaped {
            't' => '\t',
            'n' => '\n',
            'r' => '\r',
            'f' => '\x0c',
            'u' => {
                let digits: String = characters.by_ref().take(4).collect();
                u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
            }
            other => other,
        }));
    }
    plain
}
