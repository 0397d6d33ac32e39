//! Points at the patches of a kustomization that may change an image, since none is applied.

use codegenie_sdk::{Confidence, Node, Place, RefusalKind, caps, path, yaml};

use crate::files::Files;
use crate::outline::{Outline, WorkloadKinds};

const KEYS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

/// Warns of each such patch where it is written, and gives the files that hold patches.
pub(crate) fn check(files: &mut Files<'_>, file: &str, text: &str, root: &Node<'_>) -> Vec<String> {
    let mut patch_files = Vec::new();
    let mut lines: Vec<&str> = text.lines().collect();
    for patch in KEYS.iter().flat_map(|key| root[key].items()) {
        let inline = patch["patch"]
            .text()
            .or(patch.text().filter(|written| written.contains(['\n', '{']) || written.contains(": ")));
        if inline.is_some_and(|patch| may_change_images(patch, &files.kinds)) {
            let line = Some(patch.line()).filter(|_| take_block(&mut lines, patch));
            warn(files, (file, line), "a patch");
        }
        let written = patch["path"].text().or(patch.text().filter(|_| inline.is_none()));
        let Some(patch_file) = written.and_then(|written| path::resolve(path::parent(file), written)) else { continue };
        let matters = match files.repo.read_text(&patch_file, caps::FILE) {
            Ok(text) => may_change_images(&text, &files.kinds),
            Err(refusal) => refusal.kind != RefusalKind::NotFound,
        };
        if matters {
            warn(files, &patch_file, &format!("this patch of `{file}`"));
        }
        patch_files.push(patch_file);
    }
    patch_files
}

fn warn(files: &mut Files<'_>, place: impl Into<Place>, patch: &str) {
    let message = format!("{patch} may add, change or remove an image, and patches are not applied to `images`");
    files.report.warn("kustomization.patch_not_applied", place, message).lower(Confidence::Medium);
}

/// Whether the item's line and those indented below it hold all of it, which an alias or a flow list would undo.
/// It blanks those lines, so that none is parsed twice.
fn take_block(lines: &mut [&str], item: &Node<'_>) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let Some(rest) = lines.get_mut((item.line() as usize).saturating_sub(1)..) else { return false };
    let Some(depth) = rest.first().filter(|line| line.trim_start().starts_with("- ")).map(|line| indent(line)) else {
        return false;
    };
    let length = 1 + rest[1..].iter().take_while(|line| line.trim().is_empty() || indent(line) > depth).count();
    let block = rest[..length].join("\n") + "\n";
    rest[..length].fill("");
    // A block scalar at the very end of a file may lack its last line break.
    let is_item =
        |text: &str| yaml::parse(text).is_ok_and(|list| list.items().iter().map(Node::to_json).eq([item.to_json()]));
    is_item(&block) || is_item(block.trim_end())
}

fn may_change_images(patch: &str, kinds: &WorkloadKinds) -> bool {
    let deletes_workload =
        |document: &str| document.contains("$patch: delete") && Outline::of(document, kinds).is_workload();
    ["image:", "image\":", "image':", "/image"].iter().any(|marker| patch.contains(marker))
        || patch.split("\n---").any(deletes_workload)
}
