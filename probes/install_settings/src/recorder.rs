//! Collects one file's findings. Every address passes through here, and loses its credentials on the way.

use std::collections::BTreeMap;

use codegenie_sdk::findings::Event::{self, Changed, Gone, New};
use codegenie_sdk::findings::Finding;
use codegenie_sdk::{Refusal, RefusalKind, Report, path};

use crate::catalog::Catalog;
use crate::files::{self, Format};
use crate::named_files::NamedFile;
use crate::references::References;
use crate::{address, rules};

// A name is repeated in each finding below it, so both are bounded.
const MAX_SETTINGS: usize = 10_000;
const MAX_NAME: usize = 1024;

pub(crate) const ARRIVES: &[Event] = &[New, Changed];
pub(crate) const ARRIVES_OR_GOES: &[Event] = &[New, Changed, Gone];
pub(crate) const CHANGES_OR_GOES: &[Event] = &[Changed, Gone];
pub(crate) const GOES: &[Event] = &[Gone];

pub(crate) struct Recorder<'a> {
    pub(crate) file: &'a str,
    pub(crate) catalog: &'a Catalog,
    pub(crate) references: &'a mut References,
    /// Settings that hold a line of pip's options, each with its own line.
    pub(crate) pip_options: Vec<(String, u32)>,
    found: BTreeMap<(String, String), (Finding, Vec<String>)>,
    room: usize,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(file: &'a str, catalog: &'a Catalog, references: &'a mut References) -> Self {
        Self { file, catalog, references, pip_options: Vec::new(), found: BTreeMap::new(), room: MAX_SETTINGS }
    }

    pub(crate) fn finish(self, report: &mut Report) -> Result<(), Refusal> {
        for (finding, values) in self.found.into_values() {
            report.add_finding(finding.with_value(values.join(", ")));
        }
        if self.room == 0 {
            let message = format!("it has {MAX_SETTINGS} settings or more, or a name of over {MAX_NAME} bytes");
            return Err(Refusal::new(RefusalKind::SizeCapExceeded, message));
        }
        Ok(())
    }

    /// Whether a setting with these names can still be recorded. If not, the file is refused.
    pub(crate) fn has_room_for(&mut self, names: &[&str]) -> bool {
        if names.iter().any(|name| name.len() > MAX_NAME) {
            self.room = 0;
        }
        self.room > 0
    }

    /// A subject that is set more than once has all its values, in order, so that none can hide behind another.
    pub(crate) fn add(&mut self, id: &str, line: u32, subject: &str, value: &str, events: &[Event], message: String) {
        if !self.has_room_for(&[subject]) {
            return;
        }
        self.room -= 1;
        let finding = Finding::new(id, self.file, subject, message).at_line(line).reported_when(events);
        let key = (id.to_owned(), subject.to_owned());
        let (kept, values) = self.found.entry(key).or_insert_with(|| (finding.clone(), Vec::new()));
        if values.last().is_none_or(|last| last != value) {
            values.push(value.to_owned());
            let events = codegenie_probe_common::sorted(kept.reported_when.iter().chain(events).copied());
            *kept = finding.reported_when(&events);
        }
    }

    /// A value that is no address, as it may be published.
    pub(crate) fn public_text(&self, value: &str) -> String {
        if address::is_plain(value) && !files::holds_tokens(self.file) {
            value.into()
        } else {
            address::withheld(value)
        }
    }

    pub(crate) fn public_address(&self, written: &str) -> String {
        let public = address::public(written);
        if files::holds_tokens(self.file) && !public.contains("://") { address::withheld(&public) } else { public }
    }

    /// A setting with one address.
    pub(crate) fn source(&mut self, line: u32, name: &str, written: &str, events: &[Event]) {
        let address = self.public_address(written);
        let message = format!("`{name}` makes packages come from or through {address}");
        self.add(rules::REGISTRY_SET, line, name, &address, events, message);
    }

    /// One of a list of addresses.
    pub(crate) fn listed_source(&mut self, line: u32, name: &str, written: &str) {
        let address = self.public_address(written);
        if !address.is_empty() && self.has_room_for(&[name]) {
            let message = format!("`{name}` lets packages come from {address}");
            self.add(rules::REGISTRY_SET, line, address::without_scheme(&address), &address, ARRIVES, message);
        }
    }

    /// A setting that keeps packages from a registry that would be used without it.
    pub(crate) fn default_off(&mut self, line: u32, name: &str) {
        let message = format!("`{name}` keeps packages from coming from a default or inherited registry");
        self.add(rules::REGISTRY_SET, line, name, "off", GOES, message);
    }

    pub(crate) fn replaced_remotely(&mut self, line: u32, package: &str, written: &str) {
        let package = address::public(package);
        let place = address::place(written);
        let message = format!("the code of `{package}` comes from {place}, in place of its usual source");
        self.add(rules::REPLACED_REMOTELY, line, &package, &place, ARRIVES, message);
    }

    pub(crate) fn replaced_by_folder(&mut self, line: u32, package: &str, written: &str) {
        let package = address::public(package);
        let place = address::place(written);
        let message = format!("the code of `{package}` comes from the local path {place}, which no hash covers");
        self.add(rules::REPLACED_BY_FOLDER, line, &package, &place, ARRIVES, message);
    }

    pub(crate) fn replaced(&mut self, line: u32, package: &str, written: &str) {
        if address::is_local(written) {
            self.replaced_by_folder(line, package, written);
        } else {
            self.replaced_remotely(line, package, written);
        }
    }

    /// Has the file at `written`, from `folder`, read too.
    pub(crate) fn include(&mut self, folder: &str, written: &str, format: Format) {
        let file = path::resolve(folder, &written.replace('\\', "/"));
        let is_literal = |file: &String| !file.contains(['$', '{', '*']) && file != ".";
        if let Some(file) = file.filter(is_literal).filter(|_| self.has_room_for(&[])) {
            self.room -= 1;
            self.references.includes.push((file, format));
        }
    }

    /// Notes the files that a setting's value may name, whose edits matter as much as the setting.
    pub(crate) fn name_files(&mut self, id: &'static str, setting: &str, value: &str) {
        let folder = files::project_folder(self.file);
        for word in value.split([' ', '\t', '=', '"', '\'']).filter(|word| !word.is_empty() && !word.starts_with('-')) {
            if let Some(file) = path::resolve(folder, word).filter(|_| self.has_room_for(&[setting])) {
                self.room -= 1;
                self.references.named_files.push(NamedFile { id, file, setting: setting.to_owned() });
            }
        }
    }
}
