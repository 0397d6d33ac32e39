//! Totals an lcov tracefile as `lcov --summary` does: records of one source file are merged, and
//! a line, function or branch is hit if any record hit it.

use std::collections::BTreeMap;

use codegenie_facts::slices::test_inventory::{Coverage, Totals};
use codegenie_probe_common::{accept_or_skip, optional};
use codegenie_sdk::{Refusal, Repo, Report, caps, path};

pub(crate) fn read(repo: &impl Repo, report: &mut Report, primary: &str) -> Coverage {
    let found = [primary, "."].into_iter().find_map(|folder| {
        let file = path::join(folder, "coverage/lcov.info");
        Some((optional(repo.read_text(&file, caps::LOCKFILE)).transpose()?, file))
    });
    let Some((text, file)) = found else { return Coverage::default() };
    let totals = accept_or_skip(report, "lcov", "lcov.malformed", &file, text.and_then(|text| totals(&text)));
    Coverage { present: true, parse_error: totals.is_none(), totals }
}

/// The lines, functions or branches of one source file.
struct Points<Key> {
    /// Each point as often as it is listed, with whether it was hit that time.
    listed: Vec<(Key, bool)>,
    /// What the file's own summary lines say, for tools that write nothing else.
    claimed_found: u32,
    claimed_hit: u32,
}

impl<Key> Default for Points<Key> {
    fn default() -> Self {
        Self { listed: Vec::new(), claimed_found: 0, claimed_hit: 0 }
    }
}

impl<Key: Ord> Points<Key> {
    fn add_to(mut self, found: &mut u64, hit: &mut u64) {
        if self.listed.is_empty() {
            *found += u64::from(self.claimed_found);
            *hit += u64::from(self.claimed_hit);
        }
        self.listed.sort();
        for listings in self.listed.chunk_by(|a, b| a.0 == b.0) {
            *found += 1;
            *hit += u64::from(listings.iter().any(|&(_, hit)| hit));
        }
    }
}

#[derive(Default)]
struct Source<'a> {
    lines: Points<u32>,
    functions: Points<&'a str>,
    branches: Points<&'a str>,
}

impl<'a> Source<'a> {
    fn add(&mut self, tag: &str, value: &'a str) -> Option<()> {
        let mut fields = value.split(',');
        match tag {
            "DA" => self.lines.listed.push((fields.next()?.parse().ok()?, was_hit(fields.next()?)?)),
            "FN" => {
                // lcov 2 puts the function's last line between its first line and its name.
                let (_, rest) = value.split_once(',')?;
                let name =
                    rest.split_once(',').filter(|(end, _)| end.parse::<u32>().is_ok()).map_or(rest, |(_, name)| name);
                self.functions.listed.push((name, false));
            }
            "FNDA" | "FNA" => {
                let (count, name) = if tag == "FNA" { value.split_once(',')?.1 } else { value }.split_once(',')?;
                self.functions.listed.push((name, was_hit(count)?));
            }
            "BRDA" => {
                let (branch, taken) = value.rsplit_once(',')?;
                self.branches.listed.push((branch, was_hit(taken)?));
            }
            "LF" => self.lines.claimed_found = value.parse().ok()?,
            "LH" => self.lines.claimed_hit = value.parse().ok()?,
            "FNF" => self.functions.claimed_found = value.parse().ok()?,
            "FNH" => self.functions.claimed_hit = value.parse().ok()?,
            "BRF" => self.branches.claimed_found = value.parse().ok()?,
            "BRH" => self.branches.claimed_hit = value.parse().ok()?,
            _ => {}
        }
        Some(())
    }
}

/// Istanbul writes `undefined` or `NaN` for a count now and then, and `-` is a branch never reached.
fn was_hit(count: &str) -> Option<bool> {
    if matches!(count, "-" | "undefined") { Some(false) } else { count.parse::<f64>().ok().map(|count| count > 0.0) }
}

fn totals(text: &str) -> Result<Totals, Refusal> {
    let mut sources = BTreeMap::<&str, Source<'_>>::new();
    let mut open = None;
    let mut number = 0;
    for line in text.lines().map(str::trim) {
        number += 1;
        let understood = match line.split_once(':') {
            _ if line.is_empty() || line.starts_with('#') => Some(()),
            None if line == "end_of_record" => open.take().map(drop),
            Some(("TN", _)) => Some(()),
            Some(("SF", file)) => {
                open = Some(sources.entry(file).or_default());
                Some(())
            }
            Some((tag, value)) => open.as_mut().and_then(|source| source.add(tag, value)),
            None => None,
        };
        understood.ok_or_else(|| {
            Refusal::malformed(number, "this is not a line of an lcov record").or_merge_conflict(text)
        })?;
    }
    if open.is_some() {
        return Err(Refusal::malformed(number, "the file ends inside a record"));
    }
    let mut totals = Totals::default();
    for Source { lines, functions, branches } in sources.into_values() {
        lines.add_to(&mut totals.lines_found, &mut totals.lines_hit);
        functions.add_to(&mut totals.functions_found, &mut totals.functions_hit);
        branches.add_to(&mut totals.branches_found, &mut totals.branches_hit);
    }
    Ok(totals)
}
