//! Draws chains as a tree below each manifest that starts one, with those that ship first.

use std::collections::{BTreeMap, HashMap};

use codegenie_base::words;
use codegenie_vuln_provenance::Declaration;

use crate::terminal::{DIM, more_line, printable};

const MAX_CHAINS: usize = 20;
/// Of a longer chain, only so many packages at each end are shown.
const MAX_END: usize = 10;

pub(super) fn draw<'a>(declarations: &[Declaration], chains: impl Iterator<Item = &'a Vec<String>>) -> String {
    let declarations = Declaration::distinct(declarations);
    let (shown, more) = words::cut(&declarations, MAX_CHAINS);
    let by_start: HashMap<&String, &Vec<String>> = chains.filter_map(|chain| Some((chain.first()?, chain))).collect();
    let mut manifests: BTreeMap<&str, Vec<(&Declaration, &[String])>> = BTreeMap::new();
    for (declaration, chain) in shown.iter().filter_map(|one| Some((one, by_start.get(&one.package)?))) {
        manifests.entry(&declaration.manifest_path).or_default().push((declaration, chain));
    }
    let mut manifests = Vec::from_iter(manifests);
    manifests.sort_by_key(|(_, branches)| branches.iter().all(|(declaration, _)| declaration.dev == Some(true)));
    let mut text = String::new();
    for (manifest, branches) in manifests {
        text += &format!("    {}\n", printable(manifest));
        for (index, (declaration, chain)) in branches.iter().enumerate() {
            let (fork, stem) = if index + 1 == branches.len() { ("└─", "  ") } else { ("├─", "│ ") };
            let dev = if declaration.dev == Some(true) { format!(" {DIM}(dev){DIM:#}") } else { String::new() };
            text += &format!("    {DIM}{fork}{DIM:#} {}{dev}\n", printable(&declaration.package));
            for (depth, package) in shortened(&chain[1..]).iter().enumerate() {
                text += &format!("    {DIM}{stem} {}└─{DIM:#} {}\n", "   ".repeat(depth), printable(package));
            }
        }
    }
    text + &more_line(more, "    ")
}

fn shortened(chain: &[String]) -> Vec<String> {
    match chain.len().checked_sub(2 * MAX_END).filter(|hidden| *hidden > 1) {
        Some(hidden) => [&chain[..MAX_END], &[format!("… {hidden} more")], &chain[MAX_END + hidden..]].concat(),
        None => chain.to_vec(),
    }
}
