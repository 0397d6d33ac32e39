//! Finds GitHub's `${{ … }}` expressions, and the secrets that they name.

/// The inside of each expression. A `}}` in a quoted string doesn't end one.
pub(super) fn all_in(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let inside = text.split_once("${{")?.1;
        let mut quoted = false;
        let end = inside.as_bytes().windows(2).position(|pair| {
            quoted ^= pair[0] == b'\'';
            !quoted && pair == b"}}"
        })?;
        text = &inside[end + 2..];
        Some(&inside[..end])
    })
}

/// The names in `secrets.X` and `secrets['X']`, but not in `steps.secrets.outputs` or in a string.
/// Any other use of `secrets`, such as `toJSON(secrets)`, can reach them all, and gives `None`.
pub(super) fn secrets_in(expression: &str) -> Vec<Option<&str>> {
    let tokens: Vec<&str> = tokens(expression).collect();
    let is_context = |&at: &usize| tokens[at].eq_ignore_ascii_case("secrets") && tokens[..at].last() != Some(&".");
    let named = (0..tokens.len()).filter(is_context).map(|at| match tokens[at..] {
        [_, ".", name, ..] => Some(name).filter(|name| name.starts_with(is_name_character)),
        [_, "[", name, "]", ..] => name.strip_prefix('\'')?.strip_suffix('\''),
        _ => None,
    });
    named.collect()
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let length = match rest.chars().next()? {
            '\'' => rest[1..].find('\'').map_or(rest.len(), |end| end + 2),
            first if is_name_character(first) => rest.find(|next| !is_name_character(next)).unwrap_or(rest.len()),
            other => other.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}
