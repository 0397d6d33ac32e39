//! Reads a `plugins` block.

use codegenie_probe_common::gradle_tokens::{Token, statements};

use crate::coordinate::Plugin;

/// Those that are fetched. Gradle's own have no dot in their id, and an `alias` is its catalog's.
pub(super) fn read(block: &[Token]) -> Vec<Plugin> {
    statements(block).iter().filter_map(|statement| plugin(statement)).filter(|one| one.id.contains('.')).collect()
}

/// `id("a.b") version "1"`, with or without brackets and dots, or `kotlin("jvm")`.
fn plugin(statement: &[&Token]) -> Option<Plugin> {
    let [function, name, rest @ ..] = statement else { return None };
    let id = match function.word()? {
        "id" => argument(name)?.to_owned(),
        "kotlin" => format!("org.jetbrains.kotlin.{}", argument(name)?),
        _ => return None,
    };
    let version = rest.iter().skip_while(|token| token.word() != Some("version")).nth(1);
    Some(Plugin { id, version: version.and_then(|token| argument(token)).map(str::to_owned) })
}

fn argument<'a>(token: &Token<'a>) -> Option<&'a str> {
    token.group(b'(').map_or(Some(token), <[_]>::first)?.text()
}
