//! Takes TOML values of a required shape. To pass over one of another shape would hide what it declares.

use codegenie_sdk::{Node, Refusal};

/// What a workspace or a lockfile writes once is copied to all that refer to it, so its length multiplies.
const MAX_TEXT: usize = 1000;

/// A value that must be a short string if it is there.
pub(crate) fn text<'a>(node: &'a Node) -> Result<Option<&'a str>, Refusal> {
    match node.as_str() {
        Some(text) if text.len() <= MAX_TEXT => Ok(Some(text)),
        None if node.is_null() => Ok(None),
        _ => Err(Refusal::malformed(node.line(), format!("this should be a string of at most {MAX_TEXT} bytes"))),
    }
}

/// A value that must be a list if it is there.
pub(crate) fn list<'a>(node: &'a Node<'a>) -> Result<&'a [Node<'a>], Refusal> {
    let is_fine = node.is_list() || node.is_null();
    is_fine.then(|| node.items()).ok_or_else(|| Refusal::malformed(node.line(), "this should be a list"))
}

/// A value that must be a table if it is there.
pub(crate) fn table<'a>(node: &'a Node<'a>) -> Result<impl Iterator<Item = (&'a str, &'a Node<'a>)>, Refusal> {
    let is_fine = node.is_map() || node.is_null();
    is_fine.then(|| node.entries()).ok_or_else(|| Refusal::malformed(node.line(), "this should be a table"))
}
