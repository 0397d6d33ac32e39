//! Finds GitHub's `${{ … }}` expressions, and the secrets that they name.

mod syntax;

use codegenie_sdk::Node;

pub(crate) use syntax::Expression;

/// One `${{ … }}` in a text.
#[derive(Clone, Copy)]
pub(crate) struct Placeholder<'a> {
    /// The text between it and the one before.
    pub(crate) before: &'a str,
    pub(crate) inside: &'a str,
    /// All the text after it.
    pub(crate) after: &'a str,
}

/// The expressions of a text. A `}}` in a quoted string doesn't end one.
pub(crate) fn all_in(mut text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    std::iter::from_fn(move || {
        let (before, rest) = codegenie_probe_common::split_at_marker(text, "${{")?;
        let mut quoted = false;
        let end = rest.as_bytes().windows(2).position(|pair| {
            quoted ^= pair[0] == b'\'';
            !quoted && pair == b"}}"
        })?;
        text = &rest[end + 2..];
        Some(Placeholder { before, inside: &rest[..end], after: text })
    })
}

/// How an expression uses the `secrets` context.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Secret<'a> {
    /// `secrets.X` or `secrets['X']`.
    Named(&'a str),
    /// `secrets[matrix.name]`.
    Computed,
    /// `toJSON(secrets)` or `secrets.*`.
    All,
}

/// Calls `visit` with each use of secrets in the keys and values below `node`, the node that has it,
/// and which of that node's expressions it is in.
pub(crate) fn each_secret<'n, 'a>(
    key: &'n str,
    node: &'n Node<'a>,
    visit: &mut impl FnMut(Secret<'n>, &'n Node<'a>, Option<usize>),
) {
    let text = node.text().unwrap_or_default();
    // An `if` is an expression even without the braces.
    let bare = Some(text).filter(|_| key == "if" && !text.contains("${{"));
    let outside = all_in(key).map(|found| found.inside).chain(bare).map(|inside| (None, inside));
    let within = all_in(text).enumerate().map(|(index, found)| (Some(index), found.inside));
    for (index, expression) in outside.chain(within) {
        for secret in secrets_in(expression) {
            visit(secret, node, index);
        }
    }
    for item in node.items() {
        each_secret("", item, visit);
    }
    for (key, value) in node.entries() {
        each_secret(key, value, visit);
    }
}

/// The uses of `secrets`, but not `steps.secrets.outputs` or the word in a string.
fn secrets_in(expression: &str) -> Vec<Secret<'_>> {
    let tokens: Vec<&str> = tokens(expression).collect();
    let is_context = |&at: &usize| tokens[at].eq_ignore_ascii_case("secrets") && tokens[..at].last() != Some(&".");
    let uses = (0..tokens.len()).filter(is_context).map(|at| match tokens[at..] {
        [_, ".", name, ..] if name.starts_with(is_name_character) => Secret::Named(name),
        [_, "[", "*", ..] => Secret::All,
        [_, "[", name, "]", ..] if let Some(name) = unquoted(name) => Secret::Named(name),
        [_, "[", ..] => Secret::Computed,
        _ => Secret::All,
    });
    uses.collect()
}

fn unquoted(token: &str) -> Option<&str> {
    token.strip_prefix('\'')?.strip_suffix('\'')
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '+')
}

fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let length = match rest.chars().next()? {
            '\'' => string_length(rest),
            first if is_name_character(first) => rest.find(|next| !is_name_character(next)).unwrap_or(rest.len()),
            _ if ["&&", "||", "==", "!=", "<=", ">="].iter().any(|operator| rest.starts_with(operator)) => 2,
            other => other.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

/// The length of the string that `text` starts with, in which two quotes stand for one.
fn string_length(text: &str) -> usize {
    let mut length = 0;
    while text[length..].starts_with('\'') {
        length = text[length + 1..].find('\'').map_or(text.len(), |end| length + end + 2);
    }
    length
}
