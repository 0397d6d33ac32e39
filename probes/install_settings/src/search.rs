//! Searches a file's keys for the settings of the catalog.

use codegenie_sdk::Node;

use crate::catalog::{Pattern, Tool};
use crate::effects::{self, Setting};
use crate::recorder::Recorder;
use crate::words::{fits, folded};

/// Records a setting of a flat file. Its `section` is a part of its name, but is not looked up.
pub(crate) fn check_key(tool: Tool, section: &str, key: &str, value: &str, line: u32, recorder: &mut Recorder) {
    let catalog = recorder.catalog;
    let name = folded(key);
    let keys = [section, key];
    let keys = if section.is_empty() { &keys[1..] } else { &keys[..] };
    if let Some(pattern) = catalog.of(tool).find(|one| matches!(&one.parts[..], [part] if fits(part, &name))) {
        apply(pattern, &Setting { keys, value: Some(value), table: &Node::default(), line }, recorder);
    }
}

/// Records the setting at the end of a path of keys.
pub(crate) fn check_path(tool: Tool, keys: &[&str], value: &str, line: u32, recorder: &mut Recorder) {
    if !recorder.has_room_for(keys) {
        return;
    }
    let catalog = recorder.catalog;
    let is_at = |pattern: &&Pattern| {
        pattern.parts.len() == keys.len() && pattern.parts.iter().zip(keys).all(|(part, key)| fits(part, &folded(key)))
    };
    if let Some(pattern) = catalog.of(tool).find(is_at) {
        apply(pattern, &Setting { keys, value: Some(value), table: &Node::default(), line }, recorder);
    }
}

/// Records each setting in a tree.
pub(crate) fn check_tree(tool: Tool, root: &Node, recorder: &mut Recorder) {
    let patterns: Vec<&Pattern> = recorder.catalog.of(tool).collect();
    descend(root, &patterns, &mut Vec::new(), recorder);
}

/// `patterns` are those that fit `keys` so far.
fn descend<'n>(node: &'n Node, patterns: &[&Pattern], keys: &mut Vec<&'n str>, recorder: &mut Recorder) {
    if node.is_list() {
        for item in node.items() {
            descend(item, patterns, keys, recorder);
        }
        return;
    }
    // Yarn lets any value be wrapped, to say how it merges with that of an outer folder.
    if let Some(value) = node.get("onConflict").and(node.get("value")) {
        descend(value, patterns, keys, recorder);
    }
    let depth = keys.len();
    for pattern in patterns.iter().filter(|pattern| pattern.parts.len() == depth) {
        let setting = Setting { keys, value: node.text(), table: node, line: node.line() };
        apply(pattern, &setting, recorder);
    }
    if patterns.iter().all(|pattern| pattern.parts.len() == depth) {
        return;
    }
    for (key, child) in node.entries() {
        let name = folded(key);
        let goes_on = |pattern: &&Pattern| pattern.parts.get(depth).is_some_and(|part| fits(part, &name));
        let remaining: Vec<&Pattern> = patterns.iter().copied().filter(goes_on).collect();
        if !remaining.is_empty() {
            keys.push(key);
            descend(child, &remaining, keys, recorder);
            keys.pop();
        }
    }
}

fn apply(pattern: &Pattern, setting: &Setting, recorder: &mut Recorder) {
    let entry = recorder.catalog.entry(pattern);
    effects::record(entry.effect, &entry.except, setting, recorder);
}
