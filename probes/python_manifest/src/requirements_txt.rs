//! pip's requirements files, with `-r` followed.

use std::collections::BTreeSet;

use codegenie_probe_common::optional;
use codegenie_sdk::{Confidence, Refusal, Repo, Report, caps, path, text};

use crate::requirement::{Declaration, Group, Requirement};

const SUBJECT: &str = "requirements";

#[derive(Default)]
pub(crate) struct Requirements {
    pub(crate) declared: Vec<Declaration>,
    /// The files named with `-c`, which limit versions and ask for nothing.
    pub(crate) constraints: BTreeSet<String>,
    /// The files named with `-r`.
    pub(crate) included: BTreeSet<String>,
    /// The files whose requirements are in `declared`.
    pub(crate) files_read: Vec<String>,
}

enum Line<'a> {
    Include(&'a str),
    Constraint(&'a str),
    Requirement(&'a str),
    Setting,
}

impl Requirements {
    pub(crate) fn read(repo: &impl Repo, report: &mut Report, files: &[&String]) -> Self {
        let mut found = Self::default();
        let mut seen: BTreeSet<String> = files.iter().map(|&file| file.clone()).collect();
        let mut pending: Vec<String> = seen.iter().cloned().collect();
        while let Some(file) = pending.pop() {
            let read = repo.read_text(&file, caps::FILE).and_then(|text| match text::merge_marker(&text) {
                Some(line) => Err(Refusal::malformed(line, "").or_merge_conflict(&text)),
                None => Ok(text),
            });
            found.files_read.extend(read.is_ok().then(|| file.clone()));
            for (number, line) in logical_lines(&report.accept(SUBJECT, &file, read).unwrap_or_default()) {
                let beside = |written: &str| {
                    path::resolve(path::parent(&file), &written.replace('\\', "/")).filter(|_| !written.contains("://"))
                };
                match classify(&line) {
                    Line::Include(written) => {
                        match beside(written).filter(|included| !matches!(optional(repo.read(included, 0)), Ok(None))) {
                            Some(included) => {
                                pending.extend(Some(included.clone()).filter(|included| seen.insert(included.clone())));
                                found.included.insert(included);
                            }
                            None => {
                                let message =
                                    format!("`{written}` is not in the repository, so what it requires is left out");
                                report
                                    .warn("requirements.include_unresolved", (&file, number), message)
                                    .lower(Confidence::Medium);
                            }
                        }
                    }
                    Line::Constraint(written) => found.constraints.extend(beside(written)),
                    Line::Requirement(written) => {
                        let requirement = requirement(written, report, (&file, number));
                        found.declared.extend(requirement.map(|requirement| Declaration {
                            requirement,
                            group: Group::Main,
                            file: file.clone(),
                        }));
                    }
                    Line::Setting => {}
                }
            }
        }
        let is_only_constraint = |file: &String| found.constraints.contains(file) && !found.included.contains(file);
        found.declared.retain(|declared| !is_only_constraint(&declared.file));
        found.files_read.retain(|file| !is_only_constraint(file));
        found
    }
}

/// Lines joined where they end in `\`, without comments, each with the number of its first.
fn logical_lines(text: &str) -> Vec<(u32, String)> {
    let (mut lines, mut continued) = (Vec::<(u32, String)>::new(), false);
    for (line, number) in text.lines().zip(1..) {
        // A `#` inside an address starts no comment.
        let comment =
            line.match_indices('#').find(|(at, _)| line[..*at].chars().next_back().is_none_or(char::is_whitespace));
        let content = line[..comment.map_or(line.len(), |(at, _)| at)].trim_end();
        let part = content.strip_suffix('\\').unwrap_or(content);
        match lines.last_mut().filter(|_| continued) {
            Some((_, joined)) => joined.push_str(part),
            None => lines.push((number, part.to_owned())),
        }
        continued = content.ends_with('\\');
    }
    lines
}

fn classify(line: &str) -> Line<'_> {
    let line = line.trim();
    let value = |short: &str, long: &str| {
        let rest = line
            .strip_prefix(long)
            .filter(|rest| rest.starts_with([' ', '\t', '=']))
            .or_else(|| line.strip_prefix(short))?;
        Some(rest.trim_start_matches([' ', '\t', '=']).trim_matches(['"', '\'']))
    };
    if let Some(file) = value("-r", "--requirement") {
        Line::Include(file)
    } else if let Some(file) = value("-c", "--constraint") {
        Line::Constraint(file)
    } else if let Some(editable) = value("-e", "--editable") {
        Line::Requirement(editable)
    } else if line.is_empty() || line.starts_with('-') {
        Line::Setting
    } else {
        // Options such as `--hash` follow the requirement.
        let options = line.match_indices("--").find(|(at, _)| line[..*at].ends_with(char::is_whitespace));
        Line::Requirement(line[..options.map_or(line.len(), |(at, _)| at)].trim_end())
    }
}

/// pip also takes a bare path or address, which has a name only if it ends in `#egg=name`.
fn requirement(written: &str, report: &mut Report, place: (&str, u32)) -> Option<Requirement> {
    let start = written.split(['@', ';', ' ', '[', '<', '>', '=']).next().unwrap_or(written);
    let is_archive = [".whl", ".zip", ".tar.gz"].iter().any(|extension| start.ends_with(extension));
    if !(start.contains(['/', '\\', ':']) || start.starts_with(['.', '$']) || is_archive) {
        return Requirement::read(written, report, SUBJECT, place);
    }
    let egg = written.split_once("#egg=").or_else(|| written.split_once("&egg="));
    match egg.and_then(|(address, rest)| Some((address, Requirement::parse(rest.split('&').next()?).ok()?))) {
        Some((address, named)) => Some(Requirement { specifier: Some(address.to_owned()), ..named }),
        // A folder is part of the repository, not a dependency of it.
        None if !is_archive && (start.starts_with("file:") || !start.contains([':', '$'])) => None,
        None => {
            let message = format!("`{written:.80}` has no package name, and is left out; write it as `name @ address`");
            report.warn("requirements.unnamed", place, message).lower(Confidence::Medium);
            None
        }
    }
}
