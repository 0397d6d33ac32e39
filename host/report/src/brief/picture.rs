//! A workspace as a Mermaid chart.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_base::text::printable;
use codegenie_base::words::counted;
use codegenie_document::graph::Project;

/// More would take the room of the facts.
const MAX_MEMBERS: usize = 8;

/// The members, with an arrow to each that they depend on. Of many, the most connected. None without an arrow.
pub(super) fn draw(project: &Project) -> Option<String> {
    let mut degrees: BTreeMap<&str, usize> =
        project.importers.iter().map(|importer| (importer.path.as_str(), 0)).collect();
    let edges = project.importers.iter().flat_map(|importer| {
        importer.dependencies.iter().filter_map(|one| Some((importer.path.as_str(), one.local.as_deref()?)))
    });
    let edges: BTreeSet<_> = edges.filter(|(from, to)| from != to && degrees.contains_key(to)).collect();
    for member in edges.iter().flat_map(|&(from, to)| [from, to]) {
        *degrees.entry(member).or_default() += 1;
    }

    let mut shown: Vec<&str> = degrees.keys().copied().collect();
    shown.sort_by_key(|member| std::cmp::Reverse(degrees[member]));
    shown.truncate(MAX_MEMBERS);
    if shown.len() < degrees.len() {
        // One whose neighbours are all left out would seem to have none.
        let inner = edges.iter().filter(|(from, to)| shown.contains(from) && shown.contains(to));
        shown = BTreeSet::from_iter(inner.flat_map(|&(from, to)| [from, to])).into_iter().collect();
    }
    shown.sort_unstable();
    let nodes = shown.iter().enumerate().map(|(index, member)| format!("  m{index}[\"{}\"]\n", label(member)));
    let arrows = edges.iter().filter_map(|(from, to)| {
        Some(format!("  m{} --> m{}\n", shown.binary_search(from).ok()?, shown.binary_search(to).ok()?))
    });
    let arrows = Some(arrows.collect::<String>()).filter(|arrows| !arrows.is_empty())?;
    let left_out = match degrees.len() - shown.len() {
        0 => String::new(),
        count => format!("\nIt leaves out {}.\n", counted(count as u64, "member")),
    };
    Some(format!("```mermaid\nflowchart LR\n{}{arrows}```\n{left_out}", nodes.collect::<String>()))
}

/// Mermaid reads HTML and Markdown in a label, so all but the plainest characters become its entities.
fn label(folder: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || matches!(character, '/' | '.' | '-');
    let folder = if folder == "." { "root" } else { folder };
    printable(folder)
        .chars()
        .take(80)
        .map(
            |character| if is_plain(character) { character.to_string() } else { format!("#{};", u32::from(character)) },
        )
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_spells_out_what_its_entity_would_hide() {
        assert_eq!(label("é\u{200b}"), "#233;#92;u#123;200b#125;");
    }
}
