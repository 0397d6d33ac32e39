//! setuptools' `setup.cfg`, which many projects have only for their tools' settings.

use codegenie_sdk::{Refusal, Repo, Report, caps};

use crate::manifest::{self, Manifest};
use crate::requirement::{Declaration, Group, Requirement, normalised};

const SUBJECT: &str = "setup_cfg";

struct Setting<'a> {
    section: &'a str,
    key: &'a str,
    /// What follows the key, which may be nothing, and then each line that continues it.
    lines: Vec<(u32, &'a str)>,
}

pub(crate) fn read(repo: &impl Repo, report: &mut Report, file: &str) -> Manifest {
    let read = repo.read_text(file, caps::MANIFEST).and_then(|text| {
        let settings = settings(&text).map_err(|refusal| refusal.or_merge_conflict(&text))?;
        Ok(manifest(&settings, report, file))
    });
    report.accept(SUBJECT, file, read).unwrap_or_default()
}

fn manifest(settings: &[Setting<'_>], report: &mut Report, file: &str) -> Manifest {
    let find = |section: &str, key: &str| settings.iter().find(|one| one.section == section && one.has_key(key));
    let text = |section, key| find(section, key).and_then(Setting::literal);
    let classifiers = find("metadata", "classifiers").or_else(|| find("metadata", "classifier"));
    let license = text("metadata", "license-expression").or_else(|| text("metadata", "license"));
    let mut manifest = Manifest {
        file: Some(file.to_owned()),
        is_project: find("metadata", "name").is_some(),
        name: text("metadata", "name").as_deref().map(normalised),
        license: manifest::license(license.as_deref(), classifiers.into_iter().flat_map(Setting::values)),
        requires_python: text("options", "python-requires"),
        ..Manifest::default()
    };
    for (setting, group) in settings.iter().filter_map(|setting| Some((setting, setting.group()?))) {
        manifest.is_project = true;
        if let Some(files) = setting.files() {
            manifest.lists.extend(files);
            continue;
        }
        for (line, written) in setting.requirements() {
            if let Some(requirement) = Requirement::read(written, report, SUBJECT, (file, line)) {
                manifest.declared.push(Declaration { requirement, group: group.clone(), file: file.to_owned() });
            }
        }
    }
    manifest
}

impl<'a> Setting<'a> {
    fn has_key(&self, key: &str) -> bool {
        normalised(self.key) == key
    }

    fn values(&self) -> impl Iterator<Item = &'a str> {
        self.lines.iter().map(|(_, text)| *text).filter(|text| !text.is_empty())
    }

    /// Its value, unless that is only a pointer to one.
    fn literal(&self) -> Option<String> {
        let value = self.values().collect::<Vec<_>>().join("\n");
        (!value.is_empty() && !value.starts_with("file:") && !value.starts_with("attr:")).then_some(value)
    }

    /// The group that it lists, if it lists dependencies.
    fn group(&self) -> Option<Group> {
        match self.section {
            "options" if self.has_key("install-requires") => Some(Group::Main),
            "options" if self.has_key("tests-require") => Some(Group::Development("test".to_owned())),
            "options.extras_require" => Some(Group::Extra(self.key.to_owned())),
            _ => None,
        }
    }

    /// The files of `file: a.txt, b.txt`.
    fn files(&self) -> Option<Vec<(u32, String)>> {
        let line = self.lines.first()?.0;
        let value = self.values().collect::<Vec<_>>().join(",");
        let names = value.strip_prefix("file:")?.split(',').map(str::trim).filter(|name| !name.is_empty());
        Some(names.map(|name| (line, name.to_owned())).collect())
    }

    /// One on each line. A value of one line is split at `;`, unless that starts a marker, which has quotes.
    fn requirements(&self) -> Vec<(u32, &'a str)> {
        let mut found = Vec::new();
        for &(line, text) in &self.lines {
            let text = text.split(" #").next().unwrap_or(text);
            if self.lines.len() == 1 && !text.contains(['"', '\'']) {
                found.extend(text.split(';').map(|part| (line, part.trim())));
            } else {
                found.push((line, text.trim()));
            }
        }
        found.retain(|(_, text)| !text.is_empty() && !text.starts_with('#'));
        found
    }
}

/// Reads INI as Python's `configparser` does: a line that is indented further than a key continues its value.
fn settings(text: &str) -> Result<Vec<Setting<'_>>, Refusal> {
    let mut settings = Vec::<Setting<'_>>::new();
    let mut section = None;
    let mut key_indent = None;
    for (line, number) in text.lines().zip(1..) {
        let content = line.trim();
        let indent = line.len() - line.trim_start().len();
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        if let Some(open) = settings.last_mut().filter(|_| key_indent.is_some_and(|key| indent > key)) {
            open.lines.push((number, content));
        } else if let Some((name, _)) = content.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            section = Some(name);
            key_indent = None;
        } else if let Some((section, (key, value))) = section.zip(content.split_once(['=', ':'])) {
            settings.push(Setting { section, key: key.trim(), lines: vec![(number, value.trim())] });
            key_indent = Some(indent);
        } else {
            return Err(Refusal::malformed(number, "this is neither a `[section]` nor a `key = value` in one"));
        }
    }
    Ok(settings)
}
