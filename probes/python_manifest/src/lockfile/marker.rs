//! Tells from a marker's `extras` and `dependency_groups` whether a package is only for development.

use std::collections::BTreeSet;

use crate::condition::Level;
use crate::requirement::normalised;

/// True if `marker` can't hold without a group that is no default one; false if it names a default group or
/// an extra. One that names neither says nothing, since the whole file may be for development.
pub(super) fn is_dev(marker: &str, default_groups: &BTreeSet<String>) -> Option<bool> {
    let mut outer = Vec::new();
    let mut level = Level::EMPTY;
    let mut names_runtime = false;
    let mut quoted = "";
    // The parts alternate between what is outside quotes and what is inside.
    for (place, part) in marker.split(['"', '\'']).enumerate() {
        if place % 2 == 1 {
            quoted = part;
            continue;
        }
        let spaced = part.replace('(', " ( ").replace(')', " ) ");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        match words[..] {
            ["in", "dependency_groups", ..] if !default_groups.contains(&normalised(quoted)) => {
                level.this_alternative = false;
            }
            ["in", "dependency_groups" | "extras", ..] => names_runtime = true,
            _ => {}
        }
        for word in words {
            match word {
                "or" => level = Level { earlier_alternative: level.can_hold(), this_alternative: true },
                "(" => outer.push(std::mem::replace(&mut level, Level::EMPTY)),
                ")" => {
                    let inner = std::mem::replace(&mut level, outer.pop()?);
                    level.this_alternative &= inner.can_hold();
                }
                _ => {}
            }
        }
    }
    if !outer.is_empty() {
        return None;
    }
    if level.can_hold() { names_runtime.then_some(false) } else { Some(true) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_dev_only_if_every_alternative_needs_a_group() {
        for (marker, expected) in [
            ("'test' in dependency_groups", Some(true)),
            ("('test' in dependency_groups) and (os_name == 'nt' or os_name not in 'a or (b')", Some(true)),
            ("\"test\" in dependency_groups or \"docs\" in dependency_groups and os_name == 'nt'", Some(true)),
            ("'test' in dependency_groups or 'Default' in dependency_groups", Some(false)),
            ("'cli' in extras or 'test' in dependency_groups", Some(false)),
            ("'test' in dependency_groups or os_name == 'nt'", None),
            ("'test' not in dependency_groups", None),
            ("('test' in dependency_groups", None),
        ] {
            assert_eq!(is_dev(marker, &["default".to_owned()].into()), expected, "{marker}");
        }
    }
}
