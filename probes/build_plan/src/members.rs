//! Reads which folders a workspace or a multi-module build takes in.

use codegenie_probe_common::gradle_tokens::{self, Kind, Language, Token};
use codegenie_probe_common::workspace_globs::{Negation, WorkspaceGlobs};
use codegenie_probe_common::xml::{self, Element};
use codegenie_sdk::{Node, Refusal, path};

use crate::catalog::{MemberFormat, MemberList, Runtime};
use crate::files::{File, Files, extension};

/// Those of the sorted `candidates` that the first list in `folder` names.
pub(crate) fn listed<'a>(files: &Files<'a>, runtime: &Runtime, folder: &str, candidates: &[&'a str]) -> Vec<&'a str> {
    let of_list = |list: &MemberList| {
        let lists = files.matching(folder, &list.files).into_iter();
        lists.filter_map(|file| read(files, list, file, candidates)).reduce(|mut all, more| {
            all.extend(more);
            all
        })
    };
    runtime.members.iter().find_map(of_list).unwrap_or_default()
}

fn read<'a>(files: &Files<'a>, list: &MemberList, file: File<'a>, candidates: &[&'a str]) -> Option<Vec<&'a str>> {
    let text = files.text(file)?;
    let written = match list.format {
        MemberFormat::Globs => return globbed(files, list, file, candidates),
        MemberFormat::GoWork => go_work(text),
        MemberFormat::Gradle => files.accept(file, gradle(file.name, text))?,
        MemberFormat::Maven if !text.contains("<module") && !text.contains("<subproject") => return None,
        MemberFormat::Maven => maven(&files.accept(file, xml::parse(text, "project"))?),
        MemberFormat::Solution => solution(text),
    };
    let folders = written.iter().filter_map(|member| path::resolve(path::parent(file.path), member));
    Some(
        folders.filter_map(|folder| candidates.binary_search(&folder.as_str()).ok()).map(|at| candidates[at]).collect(),
    )
}

fn globbed<'a>(files: &Files<'a>, list: &MemberList, file: File<'a>, candidates: &[&'a str]) -> Option<Vec<&'a str>> {
    let included = files.value(file, &list.key).filter(|node| node.is_list())?;
    let excluded = list.except.as_ref().and_then(|key| files.value(file, key)).map_or(&[][..], Node::items);
    let mut globs: Vec<String> = included.items().iter().filter_map(Node::to_text).collect();
    globs.extend(excluded.iter().filter_map(Node::text).map(|glob| format!("!{glob}")));
    // Only npm's own manifests let a later glob take an exclusion back.
    let negation = if extension(file.name) == "json" { Negation::Revocable } else { Negation::Final };
    let globs = files.accept(file, WorkspaceGlobs::new(path::parent(file.path), &globs, negation))?;
    Some(globs.members(candidates))
}

fn go_work(text: &str) -> Vec<String> {
    let mut used = Vec::new();
    let mut in_block = false;
    for line in text.lines() {
        let line = line.split("//").next().unwrap_or_default().trim();
        let Some(rest) = (if in_block { Some(line) } else { line.strip_prefix("use") }) else { continue };
        in_block = (in_block || rest.contains('(')) && !rest.contains(')');
        used.push(rest.trim_matches([' ', '\t', '(', ')', '"', '`']).to_owned());
    }
    used
}

fn gradle(name: &str, text: &str) -> Result<Vec<String>, Refusal> {
    let tokens = gradle_tokens::read(text, Language::of(name))?;
    let mut included = Vec::new();
    for statement in gradle_tokens::statements(&tokens) {
        if matches!(statement.first().and_then(|token| token.word()), Some("include" | "includeBuild")) {
            let arguments = statement.iter().flat_map(|&token| match &token.kind {
                Kind::Group(_, inner) => inner.as_slice(),
                _ => std::slice::from_ref(token),
            });
            included.extend(arguments.filter_map(Token::text).map(|id| id.trim_start_matches(':').replace(':', "/")));
        }
    }
    Ok(included)
}

fn maven(project: &Element) -> Vec<String> {
    let profiles = project.children_named("profiles").flat_map(|profiles| &profiles.children);
    let sections = std::iter::once(project).chain(profiles).flat_map(|owner| &owner.children);
    let lists = sections.filter(|section| matches!(section.name.as_str(), "modules" | "subprojects"));
    let folder = |module: &Element| match module.text.as_str() {
        pom if pom.ends_with(".xml") => path::parent(pom).to_owned(),
        folder => folder.to_owned(),
    };
    lists.flat_map(|list| &list.children).map(folder).collect()
}

/// Both the old format and the XML one quote each project's file.
fn solution(text: &str) -> Vec<String> {
    let projects = text.split('"').filter(|quoted| quoted.ends_with("proj"));
    projects.map(|file| path::parent(&file.replace('\\', "/")).to_owned()).collect()
}
