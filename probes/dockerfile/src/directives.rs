//! The parser directives at the top of a Dockerfile.

use codegenie_sdk::json;

/// The character that continues a line.
pub(crate) fn escape(text: &str) -> char {
    let mut comments = text.lines().take_while(|line| line.starts_with('#'));
    if comments.any(|line| line.replace(' ', "").eq_ignore_ascii_case("#escape=`")) { '`' } else { '\\' }
}

/// The image that reads the file in place of the builder, with its line.
/// BuildKit also takes it after a `#!` line, behind `//`, and from a file that is JSON.
pub(crate) fn frontend(text: &str) -> Option<(String, u32)> {
    if text.trim_start().starts_with('{') {
        let root = json::parse(text).ok()?;
        return Some((root["syntax"].to_text()?, root["syntax"].line()));
    }
    let lines = text.lines().zip(1..).skip(usize::from(text.starts_with("#!")));
    let mut directives = lines.map_while(|(line, number)| {
        let line = line.trim_start();
        let (name, value) = line.strip_prefix('#').or_else(|| line.strip_prefix("//"))?.split_once('=')?;
        let name = name.trim();
        name.bytes().all(|byte| byte.is_ascii_alphanumeric()).then_some((name, value, number))
    });
    let (_, value, line) = directives.find(|(name, ..)| name.eq_ignore_ascii_case("syntax"))?;
    Some((value.split_whitespace().next()?.to_owned(), line))
}
