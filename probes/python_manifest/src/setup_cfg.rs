//! setuptools' `setup.cfg`, which many projects have only for their tools' settings.

use codegenie_sdk::{Repo, Report, caps};

use crate::ini::{Setting, settings};
use crate::manifest::{self, Manifest, NamedList};
use crate::requirement::{Declaration, Group, Requirement, normalised};
use crate::tools;

const SUBJECT: &str = "setup_cfg";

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
        // setuptools takes a comment on that line for a part of the value, which is then no valid name.
        name: text("metadata", "name").filter(|name| !name.contains('#')).as_deref().map(normalised),
        tools: tools::of_ini(settings, file),
        license: manifest::license(license.as_deref(), classifiers.into_iter().flat_map(Setting::values)),
        requires_python: text("options", "python-requires"),
        ..Manifest::default()
    };
    for (setting, group) in settings.iter().filter_map(|setting| Some((setting, setting.group()?))) {
        manifest.is_project = true;
        if let Some(files) = setting.files(&group) {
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

impl Setting<'_> {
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
    fn files(&self, group: &Group) -> Option<Vec<NamedList>> {
        let line = self.lines.first()?.0;
        let value = self.values().collect::<Vec<_>>().join(",");
        let names = value.strip_prefix("file:")?.split(',').map(str::trim).filter(|name| !name.is_empty());
        Some(names.map(|name| NamedList { written: name.to_owned(), line, group: group.clone() }).collect())
    }
}
