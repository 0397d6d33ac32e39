//! The repositories, mirrors and proxies of a POM or of Maven's `settings.xml`.

use codegenie_probe_common::xml::{self, Element};
use codegenie_sdk::{Refusal, path};

use crate::files::Format;
use crate::recorder::{ARRIVES, Recorder};
use crate::references::Family;
use crate::rules;
use crate::variables::{Definition, Variables};

/// Each list, and the element of an item that has its address. `distributionManagement` is only published to.
const LISTS: &[(&str, &str)] =
    &[("repositories", "url"), ("pluginRepositories", "url"), ("mirrors", "url"), ("proxies", "host")];

pub(crate) fn read(format: Format, text: &str, recorder: &mut Recorder) -> Result<(), Refusal> {
    if !LISTS.iter().any(|(list, _)| text.contains(list)) && !text.contains(".xml") {
        return Ok(());
    }
    let Some(root) = parse(format, text)? else { return Ok(()) };
    include_relatives(&root, recorder);
    let variables = Variables::new(Family::Maven, properties(&root));
    for (list, address) in LISTS {
        for item in with_profiles(&root).flat_map(|part| part.children_named(list)).flat_map(|list| &list.children) {
            for url in item.children_named(address) {
                variables.listed_source(url.line, &item.name, &url.text, recorder);
            }
            checksum_policy(item, recorder);
        }
    }
    Ok(())
}

/// A parent or a module may be in a file of any name.
fn include_relatives(root: &Element, recorder: &mut Recorder) {
    let modules = with_profiles(root).flat_map(|part| part.children_named("modules")).flat_map(|list| &list.children);
    let parent = root.child("parent").and_then(|parent| parent.child("relativePath"));
    for relative in modules.chain(parent).filter(|relative| relative.text.ends_with(".xml")) {
        recorder.include(path::parent(recorder.file), &relative.text, Format::Pom);
    }
}

/// Many other programs have a `settings.xml`.
pub(crate) fn parse(format: Format, text: &str) -> Result<Option<Element>, Refusal> {
    if format == Format::Pom {
        return xml::parse(text, "project").map(Some);
    }
    let mut openings = text.match_indices("<settings").map(|(at, tag)| &text[at + tag.len()..]);
    let is_maven = openings.any(|rest| rest.starts_with([' ', '\t', '\n', '>']));
    match is_maven.then(|| xml::parse(text, "settings")) {
        Some(Err(refusal)) if refusal.message.contains("outermost") => Ok(None),
        parsed => parsed.transpose(),
    }
}

pub(crate) fn properties(root: &Element) -> Vec<Definition> {
    let all = with_profiles(root).flat_map(|part| part.children_named("properties")).flat_map(|list| &list.children);
    all.map(|one| Definition { name: one.name.clone(), value: one.text.clone(), line: one.line }).collect()
}

fn with_profiles(root: &Element) -> impl Iterator<Item = &Element> {
    std::iter::once(root).chain(root.children_named("profiles").flat_map(|profiles| &profiles.children))
}

fn checksum_policy(repository: &Element, recorder: &mut Recorder) {
    let mut policies = repository.children.iter().filter_map(|kind| kind.child("checksumPolicy"));
    if let Some(policy) = policies.find(|policy| policy.text == "ignore") {
        let id = repository.text_of("id").unwrap_or_default();
        let message = format!("`checksumPolicy` accepts files with a wrong checksum from the repository `{id}`");
        recorder.add(rules::VERIFICATION_OFF, policy.line, &format!("checksumPolicy {id}"), "off", ARRIVES, message);
    }
}
