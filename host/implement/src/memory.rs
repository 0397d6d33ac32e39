//! Measures the memory that a process and its descendants hold, where `/proc` tells.
//!
//! A resource limit would count address space, of which Node, Go, the JVM and the sanitizers reserve
//! far more than they use, and would count each process alone.

use std::collections::BTreeMap;
use std::fs;

/// The share of the machine's memory that one command may have, unless the user says otherwise.
pub(crate) fn default_limit() -> Option<u64> {
    Some(bytes(&fs::read_to_string("/proc/meminfo").ok()?, &["MemTotal"]) / 4 * 3)
}

/// Files that are only mapped don't count, since the system can drop them.
pub(crate) fn exceeds(root: u32, limit: u64) -> bool {
    let tree = tree(root);
    let resident: u64 = tree.iter().map(|(_, resident)| resident).sum();
    // Forked workers share most of their pages. Sharing those out is slow, so it is done only in doubt.
    let share = |(process, resident): &(u32, u64)| {
        let rollup = fs::read_to_string(format!("/proc/{process}/smaps_rollup")).ok();
        let rollup = rollup.filter(|text| text.contains("Pss_Anon"));
        rollup.map_or(*resident, |text| bytes(&text, &["Pss_Anon", "Pss_Shmem", "SwapPss"]))
    };
    resident > limit && tree.iter().map(share).sum::<u64>() > limit
}

/// Each process at or below `root`, with its resident bytes.
fn tree(root: u32) -> Vec<(u32, u64)> {
    let mut children: BTreeMap<u64, Vec<(u32, u64)>> = BTreeMap::new();
    let mut pending = Vec::new();
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let Some(process) = entry.file_name().to_str().and_then(|name| name.parse().ok()) else { continue };
        // A process names itself, and need not do so in UTF-8.
        let Ok(status) = fs::read(entry.path().join("status")) else { continue };
        let status = String::from_utf8_lossy(&status);
        let siblings =
            if process == root { &mut pending } else { children.entry(sum(&status, &["PPid"])).or_default() };
        siblings.push((process, bytes(&status, &["RssAnon", "RssShmem", "VmSwap"])));
    }
    let mut tree = Vec::new();
    while let Some((process, resident)) = pending.pop() {
        pending.extend(children.remove(&process.into()).unwrap_or_default());
        tree.push((process, resident));
    }
    tree
}

fn bytes(table: &str, names: &[&str]) -> u64 {
    sum(table, names) << 10
}

/// Of the rows with these names, in a table of `Name: 12 kB`.
fn sum(table: &str, names: &[&str]) -> u64 {
    let rows = table.lines().filter_map(|line| line.split_once(':')).filter(|(name, _)| names.contains(name));
    rows.filter_map(|(_, value)| value.split_whitespace().next()?.parse::<u64>().ok()).sum()
}
