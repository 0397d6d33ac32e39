//! Reads `go.work`, and finds the one that governs a module.

use codegenie_probe_common::FastMap;
use codegenie_sdk::{Refusal, Repo, Report, caps, path};

use crate::go_mod::Modules;
use crate::go_sum::Sums;
use crate::replacements::{Replacements, locate};
use crate::syntax::each_directive;

pub(crate) const FILE: &str = "go.work";

pub(crate) struct Workspace {
    /// The folder of each module that it uses, by the module's name.
    pub(crate) members: FastMap<String, String>,
    pub(crate) replacements: Replacements,
    pub(crate) sums: Option<Sums>,
}

#[derive(Default)]
pub(crate) struct Workspaces {
    all: Vec<Workspace>,
    /// For a module's folder, a place in `all`.
    governing: FastMap<String, usize>,
}

impl Workspaces {
    /// `files` come from the root down, so that the nearest one above a module has the last word.
    pub(crate) fn read<'a>(
        repo: &impl Repo,
        report: &mut Report,
        files: impl Iterator<Item = &'a str>,
        modules: &Modules,
    ) -> Self {
        let mut workspaces = Self::default();
        for file in files {
            let folder = path::parent(file);
            let parsed = repo.read_text(file, caps::FILE).and_then(|text| parse(folder, &text));
            let Some((used, replacements)) = report.accept("go_work", file, parsed) else { continue };
            report.graph().other_files.push(file.to_owned());

            let sums_file = format!("{file}.sum");
            let sums = Sums::read(repo, report, &sums_file);
            report.graph().other_files.extend(sums.is_some().then_some(sums_file));

            let mut members = FastMap::default();
            for member in used {
                if let Some(name) = modules.get(member.as_str()).and_then(|module| module.as_ref()?.name.clone()) {
                    members.insert(name, member.clone());
                }
                if path::below(folder, &member).is_some() || !workspaces.governing.contains_key(&member) {
                    workspaces.governing.insert(member, workspaces.all.len());
                }
            }
            workspaces.all.push(Workspace { members, replacements, sums });
        }
        workspaces
    }

    /// The workspace that uses the module in `folder`.
    pub(crate) fn using(&self, folder: &str) -> Option<&Workspace> {
        self.all.get(*self.governing.get(folder)?)
    }
}

/// The folders that it uses, and its replacements.
fn parse(folder: &str, text: &str) -> Result<(Vec<String>, Replacements), Refusal> {
    let mut used = Vec::new();
    let mut replacements = Replacements::default();
    let read = each_directive(text, |directive| {
        match (directive.verb, directive.arguments.as_slice()) {
            ("use", [written]) => used.push(locate(folder, written)),
            ("use", _) => return Err(directive.misused("./FOLDER")),
            ("replace", _) => replacements.add(folder, &directive)?,
            ("go" | "godebug" | "toolchain", _) => {}
            _ => return Err(directive.unknown()),
        }
        Ok(())
    });
    read.map_err(|refusal| refusal.or_merge_conflict(text))?;
    Ok((used, replacements))
}
