//! Finds where the variables that addresses use are defined.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_sdk::{Repo, Report, caps};

use crate::catalog::Catalog;
use crate::files::Format;
use crate::recorder::Recorder;
use crate::references::{Family, References, Usage};
use crate::variables::{Definition, is_secret, references};
use crate::{address, formats};

/// Reports each definition of a variable that an address uses. Most repositories have none, and are not read again.
pub(crate) fn report(
    repo: &impl Repo,
    report: &mut Report,
    catalog: &Catalog,
    files: &BTreeSet<(String, Format)>,
    usage: &Usage,
) {
    let families: BTreeSet<Family> = usage.wanted.iter().map(|(family, _)| *family).collect();
    let mut defined = BTreeMap::<(Family, String), Vec<(&str, Format, Definition)>>::new();
    for (file, format) in files {
        let Some(family) = formats::family(*format).filter(|family| families.contains(family)) else { continue };
        let Ok(text) = repo.read_text(file, caps::FILE) else { continue };
        let definitions = report.accept(format.subject(), file, formats::definitions(*format, file, &text));
        for definition in definitions.into_iter().flatten() {
            defined.entry((family, definition.name.clone())).or_default().push((file, *format, definition));
        }
    }

    let mut used = BTreeMap::<(&str, Format), Vec<Definition>>::new();
    let mut pending: Vec<(Family, String)> = usage.wanted.iter().cloned().collect();
    while let Some(variable) = pending.pop() {
        let definitions = defined.remove(&variable).filter(|_| !is_secret(&variable.1));
        for (file, format, definition) in definitions.into_iter().flatten() {
            let value = address::without_credentials(&definition.value);
            pending.extend(references(variable.0, &value).map(|name| (variable.0, name)));
            let is_filled = usage.filled.contains(&(file.to_owned(), definition.name.clone()));
            if !is_filled {
                used.entry((file, format)).or_default().push(definition);
            }
        }
    }

    for ((file, format), definitions) in used {
        let mut references = References::default();
        let mut recorder = Recorder::new(file, catalog, &mut references);
        for Definition { name, value, line } in definitions {
            for address in value.split(|letter| letter == ';' && format == Format::Msbuild) {
                recorder.listed_source(line, &name, address);
            }
        }
        let recorded = recorder.finish(report);
        report.accept(format.subject(), file, recorded);
    }
}
