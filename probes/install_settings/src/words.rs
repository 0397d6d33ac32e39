//! Splits a line into words, and compares names as loosely as the most lenient tool does.

/// Splits at white space outside quotes, as a shell does, and drops the quotes and escapes.
pub(crate) fn split(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut letters = line.chars();
    while let Some(letter) = letters.next() {
        match (letter, quote) {
            ('\\', None | Some('"')) => word.get_or_insert_default().extend(letters.next()),
            ('"' | '\'', None) => quote = Some(letter),
            _ if quote == Some(letter) => quote = None,
            (_, None) if letter.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    words
}

/// What comes before the first of the `markers` that is neither in double quotes nor escaped.
pub(crate) fn before_comment<'a>(line: &'a str, markers: &[&str]) -> &'a str {
    let mut is_quoted = false;
    let mut letters = line.char_indices();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '"' => is_quoted = !is_quoted,
            _ if !is_quoted && markers.iter().any(|marker| line[at..].starts_with(marker)) => return &line[..at],
            _ => {}
        }
    }
    line
}

/// One spelling for `ignore-scripts`, `ignore_scripts` and `ignoreScripts`.
pub(crate) fn folded(name: &str) -> String {
    name.chars().filter(|letter| !matches!(letter, '-' | '_')).map(|letter| letter.to_ascii_lowercase()).collect()
}

/// Whether `text` fits a pattern in which each `*` stands for any text.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    inner.is_some_and(|inner| middle.split('*').try_fold(inner, |text, part| Some(text.split_once(part)?.1)).is_some())
}
