//! The version of a project's runtime, as it is written.

use codegenie_facts::slices::build_plan::Runtime;
use codegenie_probe_common::FastMap;
use codegenie_sdk::{Node, path};

use crate::catalog::{Catalog, VersionSource};
use crate::files::{File, Files};
use crate::projects::Project;

/// A longer text is no version.
const MAX_LENGTH: usize = 100;
/// How many members are asked for a constraint that the workspace's root lacks.
const MEMBERS_ASKED: usize = 10;

type Found<'a> = Option<(String, File<'a>)>;

pub(crate) struct Versions<'s, 'a> {
    files: &'s Files<'a>,
    catalog: &'s Catalog,
    /// By folder and runtime, since many projects may look to one file.
    pins: FastMap<(&'a str, &'a str), Found<'a>>,
}

impl<'s, 'a> Versions<'s, 'a> {
    pub(crate) fn new(files: &'s Files<'a>, catalog: &'s Catalog) -> Self {
        Self { files, catalog, pins: FastMap::default() }
    }

    /// Version managers look upward from where they are run, so pins are sought that way too.
    pub(crate) fn of(&mut self, project: &Project<'a>) -> Runtime {
        let runtime = project.runtime;
        let own_name = std::slice::from_ref(&runtime.name);
        let tools = if runtime.tool_names.is_empty() { own_name } else { &runtime.tool_names };
        let pinned = path::ancestors(project.folder).find_map(|folder| {
            let by_manager = || first_in(self.files, folder, &self.catalog.version_managers, tools);
            let pin = || first_in(self.files, folder, &runtime.pins, own_name).or_else(by_manager);
            self.pins.entry((folder, &runtime.name)).or_insert_with(pin).clone()
        });
        let is_product = |folder: &&str| self.catalog.names.role_of(&path::relative(project.folder, folder)).is_none();
        let mut folders = project.folders().filter(is_product).take(1 + MEMBERS_ASKED);
        let constraint = || folders.find_map(|folder| first_in(self.files, folder, &runtime.constraints, own_name));
        let (version, file) = pinned.or_else(constraint).unzip();
        Runtime { name: runtime.name.clone(), version, source: file.map(|file| file.path.to_owned()) }
    }
}

fn first_in<'a>(files: &Files<'a>, folder: &str, sources: &[VersionSource], tools: &[String]) -> Found<'a> {
    sources.iter().find_map(|source| {
        let in_file = |file| Some((tools.iter().find_map(|tool| read(files, source, file, tool))?, file));
        files.matching(folder, &source.files).into_iter().find_map(in_file)
    })
}

fn read<'a>(files: &Files<'a>, source: &VersionSource, file: File<'a>, tool: &str) -> Option<String> {
    let version = if let Some(key) = &source.key {
        let mut choices = files.value(file, &key.replace("{}", tool))?.one_or_many().iter();
        let choice = choices.find(|one| source.named.is_none() || one["name"].text() == source.named.as_deref())?;
        Node::text(choice.get("version").unwrap_or(choice))?
    } else {
        let lines = files.text(file)?.lines().map(str::trim);
        let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#') && !line.starts_with("//"));
        match (&source.after, &source.row) {
            (Some(marker), _) => lines.find_map(|line| after(line, marker))?,
            (None, Some(row)) => {
                let name = row.replace("{}", tool);
                lines
                    .map(str::split_whitespace)
                    .find_map(|mut words| (words.next()? == name).then(|| words.next())?)?
            }
            (None, None) => lines.filter_map(|line| line.split([' ', '\t', '#']).next()).find(|word| is_bare(word))?,
        }
    };
    let version = version.trim();
    let is_literal = !version.is_empty() && version.len() <= MAX_LENGTH && !version.contains(['$', '{']);
    is_literal.then(|| version.to_owned())
}

/// Settings, headings and the marks of a merge may stand beside a version.
fn is_bare(word: &str) -> bool {
    let is_setting = word.contains('=') && !word.starts_with(['>', '<', '=']);
    !is_setting && !word.starts_with('[') && word.contains(|character: char| character.is_ascii_alphanumeric())
}

/// The value that follows `marker`: a quoted one, or one that starts like a version.
fn after<'a>(line: &'a str, marker: &str) -> Option<&'a str> {
    let (before, rest) = line.split_once(marker)?;
    if before.ends_with(|last: char| last.is_ascii_alphanumeric() || "/-_\"':".contains(last)) {
        return None;
    }
    let rest = rest.trim_start();
    let rest = rest.strip_prefix(['=', ':', '(']).unwrap_or(rest).trim_start();
    if let Some(quoted) = rest.strip_prefix(['"', '\'']) {
        return quoted.split(['"', '\'']).next();
    }
    let value = rest.split("</").next()?.split([')', '#', '}', '/']).next()?.trim_end_matches([' ', ',', ';']);
    let start = value.split([' ', '(']).find(|word| word.contains(char::is_alphanumeric))?;
    start.contains(|character: char| character.is_ascii_digit()).then_some(value)
}
