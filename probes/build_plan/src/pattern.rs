//! The catalogs' patterns, in which `*` stands for any part of one name.

use codegenie_sdk::path;

pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    let Some(star) = pattern.bytes().position(|byte| byte == b'*') else { return pattern == name };
    let Some(mut rest) = name.strip_prefix(&pattern[..star]) else { return false };
    let mut pattern = &pattern[star + 1..];
    while let Some(star) = pattern.bytes().position(|byte| byte == b'*') {
        let part = &pattern[..star];
        let is_here = |&at: &usize| rest.as_bytes()[at..].starts_with(part.as_bytes());
        let Some(at) = (0..=rest.len()).find(is_here) else { return false };
        rest = &rest[at + part.len()..];
        pattern = &pattern[star + 1..];
    }
    rest.ends_with(pattern)
}

pub(crate) fn any_fits(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| fits(pattern, name))
}

/// What a path pattern asks of the names in `folder`, or `None` if it names nothing there.
///
/// A bare name counts in any folder, and a pattern that ends in `/` for all below it.
pub(crate) fn for_folder<'a>(pattern: &'a str, folder: &str) -> Option<&'a str> {
    let name = path::file_name(pattern);
    if name.len() == pattern.len() {
        return Some(name);
    }
    let mut actual = folder.split('/');
    let leads_there = path::parent(pattern)
        .split('/')
        .all(|wanted| actual.next().is_some_and(|step| fits(wanted, step) && (step == ".") == (wanted == ".")));
    match name {
        "" => leads_there.then_some("*"),
        _ => (leads_there && actual.next().is_none()).then_some(name),
    }
}
