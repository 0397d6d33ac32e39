//! Downloads that are piped to a shell, in any provider's files.

use codegenie_probe_common::shell;
use codegenie_sdk::Node;

use super::file::{File, Part};
use super::kinds::PIPED_DOWNLOAD;
use super::sightings::Sightings;
use crate::pipeline::Format;

/// Keys whose text is for people. Any other may be run: as a script, an input, a parameter or a reference.
const PROSE: [&str; 7] = ["name", "description", "displayName", "body", "message", "title", "text"];

pub(super) fn check(file: &File<'_>, sightings: &mut Sightings) {
    match file.format {
        Format::Github => {
            for part in file.documents.iter().flat_map(Part::all) {
                check_below(file, &part.name, part.definition, sightings);
            }
        }
        Format::OtherYaml => {
            for root in &file.documents {
                check_below(file, "the pipeline", root, sightings);
            }
        }
        Format::Jenkinsfile(scripts) => {
            for (line, script) in scripts {
                check_script(file, "the pipeline", *line, script, sightings);
            }
        }
    }
}

fn check_below(file: &File<'_>, part: &str, node: &Node<'_>, sightings: &mut Sightings) {
    if let Some(script) = node.as_str() {
        match file.filled.get(script) {
            Some(forms) => forms.iter().for_each(|form| check_script(file, part, node.line(), form, sightings)),
            None => check_script(file, part, node.line(), script, sightings),
        }
    }
    let settings = node.entries().filter(|(key, value)| !(PROSE.contains(key) && value.text().is_some()));
    for inner in node.items().iter().chain(settings.map(|(_, value)| value)) {
        check_below(file, part, inner, sightings);
    }
}

fn check_script(file: &File<'_>, part: &str, line: u32, script: &str, sightings: &mut Sightings) {
    // Most scalars are a name or a version, with nothing to join two commands.
    if !script.contains(['|', '(', '`']) {
        return;
    }
    let mut lines = None;
    for address in shell::piped_downloads(script) {
        let line = lines.get_or_insert_with(|| file.script_lines(line, script)).of(&address);
        let subject = format!("`{}` in {part}", without_versions(&address));
        let message =
            format!("{part} pipes `{address}` to a shell, so whoever controls that address runs commands in the job");
        sightings.add(file.finding(PIPED_DOWNLOAD, line, subject, message));
    }
}

/// A folder such as `v1.2.3` is left out, so that a bump is no news.
fn without_versions(address: &str) -> String {
    let is_version = |folder: &str| {
        let numbers = folder.strip_prefix('v').unwrap_or(folder);
        numbers.contains('.')
            && numbers.chars().all(|character| character.is_ascii_digit() || character == '.')
            && numbers.starts_with(|first: char| first.is_ascii_digit())
    };
    let host = if address.contains("://") { 2 } else { 0 };
    let parts = address.split('/').enumerate().map(|(at, part)| if at > host && is_version(part) { "*" } else { part });
    parts.collect::<Vec<_>>().join("/")
}
