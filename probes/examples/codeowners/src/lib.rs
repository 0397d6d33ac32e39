//! Applies GitHub's `CODEOWNERS` to the repository's files.

use std::collections::BTreeMap;

use codegenie_sdk::{Confidence, Host, Manifest, Probe, Report, Result, export_probe};
use globset::{Glob, GlobBuilder, GlobSetBuilder};
use serde::Serialize;

/// GitHub uses the first that exists.
const PLACES: &[&str] = &[".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];
/// GitHub does not load a larger file.
const MAX_BYTES: u64 = 3_000_000;

pub struct CodeOwners;

export_probe!(CodeOwners);

#[derive(Default, Serialize)]
pub struct Ownership {
    path: &'static str,
    files_by_owner: BTreeMap<String, usize>,
    unowned_by_folder: BTreeMap<String, usize>,
    idle_rule_lines: Vec<u32>,
}

struct Rule<'a> {
    line: u32,
    glob: Glob,
    owners: Vec<&'a str>,
}

impl Probe for CodeOwners {
    type Slice = Ownership;

    fn manifest() -> Manifest {
        Manifest::new("example.codeowners", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice("codeowners", include_str!("../schema.json"))
            .applies_when(PLACES)
            .reads(PLACES)
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<Ownership> {
        let present = host.files(PLACES)?;
        let path =
            PLACES.iter().find(|place| present.iter().any(|file| file == *place)).ok_or("there is no CODEOWNERS")?;
        let text = report.accept("codeowners", path, host.read_text(path, MAX_BYTES)).unwrap_or_default();
        let rules = rules(&text, path, report);
        let globs = rules.iter().fold(GlobSetBuilder::new(), |mut set, rule| {
            set.add(rule.glob.clone());
            set
        });
        let globs = globs.build()?;

        let mut ownership = Ownership { path, ..Ownership::default() };
        let mut used = vec![false; rules.len()];
        for file in host.files(&["**"])? {
            let last = globs.matches(&file).pop().inspect(|&index| used[index] = true);
            let owners = last.map_or(&[][..], |index| &rules[index].owners);
            for owner in owners {
                *ownership.files_by_owner.entry((*owner).to_owned()).or_default() += 1;
            }
            if owners.is_empty() {
                let folder = file.split_once('/').map_or(".", |(folder, _)| folder);
                *ownership.unowned_by_folder.entry(folder.to_owned()).or_default() += 1;
            }
        }
        ownership.idle_rule_lines =
            rules.iter().zip(used).filter(|(_, used)| !used).map(|(rule, _)| rule.line).collect();
        Ok(ownership)
    }
}

fn rules<'a>(text: &'a str, path: &str, report: &mut Report) -> Vec<Rule<'a>> {
    let mut rules = Vec::new();
    for (written, line) in
        text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
    {
        let ends_pattern = |&(at, _): &(usize, &str)| !written[..at].ends_with('\\');
        let end = written.match_indices([' ', '\t']).find(ends_pattern).map_or(written.len(), |(at, _)| at);
        let owners: Vec<&str> = written[end..].split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        match glob(&written[..end]).filter(|_| owners.iter().all(|owner| owner.contains('@'))) {
            Some(glob) => rules.push(Rule { line, glob, owners }),
            None => {
                report.warn("codeowners.invalid_rule", (path, line), "GitHub skips this line").lower(Confidence::Medium)
            }
        }
    }
    rules
}

/// As in `.gitignore`, but without negation and ranges, and `docs/*` doesn't reach into subfolders.
fn glob(pattern: &str) -> Option<Glob> {
    if pattern.starts_with('!') || pattern.contains('[') {
        return None;
    }
    let start = if pattern.trim_end_matches('/').contains('/') { "" } else { "**/" };
    let end = match pattern {
        _ if pattern.ends_with('/') => "/**",
        _ if pattern.ends_with("/*") || pattern.ends_with("**") => "",
        _ => "{,/**}",
    };
    let middle = pattern.trim_matches('/').replace('{', "\\{").replace('}', "\\}");
    GlobBuilder::new(&format!("{start}{middle}{end}")).literal_separator(true).empty_alternates(true).build().ok()
}
