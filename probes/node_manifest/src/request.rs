//! Judges whether what a lockfile gives is what a specifier asks for.

use codegenie_facts::graph::Source;
use codegenie_probe_common::entries::{Locked, Target};
use nodejs_semver::{Range, Version};

use crate::reference;

/// Whether `target` may be what `specifier` asks for. What can't be judged without a registry, such as a tag, may.
pub(crate) fn is_met(specifier: &str, target: &Target) -> bool {
    let Target::Package(package) = target else { return true };
    let specifier = specifier.trim();
    let from_registry = reference::named_registry(specifier).map(|(_, rest)| rest);
    if let Some(aliased) = specifier.strip_prefix("npm:").or(from_registry) {
        return match reference::split(aliased) {
            // Yarn also writes a plain range after `npm:`.
            (plain, "") if range(plain).is_some() && plain != package.name => is_in_range(plain, package),
            // A tag.
            (_, "") if from_registry.is_some() => true,
            (name, range) => name == package.name && is_in_range(range, package),
        };
    }
    if is_local(specifier) || reference::source_of_request(specifier) == Source::Git {
        return package.source != Source::Registry;
    }
    is_in_range(specifier, package)
}

/// Whether it asks for a folder or a member.
pub(crate) fn is_local(specifier: &str) -> bool {
    specifier.starts_with("workspace:") || reference::local_folder(specifier).is_some()
}

fn is_in_range(specifier: &str, package: &Locked) -> bool {
    let both = range(specifier).and_then(|range| Some((range, Version::parse(&package.version).ok()?)));
    both.is_none_or(|(range, version)| range.satisfies_with_prerelease(&version, true))
}

/// None for a tag or an address.
pub(crate) fn range(specifier: &str) -> Option<Range> {
    // The parser skips what it doesn't know, as npm does among several words. A lone word must be all range.
    let words: Vec<&str> = specifier.split_whitespace().collect();
    let is_tag = matches!(words[..], [word] if is_tag(word));
    if is_tag || specifier.contains([':', '/']) { None } else { Range::parse(words.join(" ")).ok() }
}

/// `next` and `v2-latest` are tags, and `v2`, `2.x` and `2.0.0-beta` are not.
fn is_tag(word: &str) -> bool {
    let is_number = |part: &str| matches!(part, "x" | "X" | "*") || part.parse::<u64>().is_ok();
    let numbers: Vec<&str> = word.trim_start_matches('v').splitn(3, '.').collect();
    let is_version = match numbers[..] {
        [major, minor, rest] => {
            let starts_with_number = rest.starts_with(|first: char| first.is_ascii_digit() || "xX*".contains(first));
            is_number(major) && is_number(minor) && starts_with_number
        }
        _ => numbers.iter().all(|part| is_number(part)),
    };
    !is_version && !word.contains(['^', '~', '<', '>', '=', '|'])
}
