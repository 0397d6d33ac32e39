//! Finds the frameworks of the `frameworks` catalog that manifests name.

use std::collections::BTreeSet;

use codegenie_probe_common::fixtures::{Fixtures, Vendors};
use codegenie_probe_common::projects::Project;
use codegenie_probe_common::sorted;
use codegenie_sdk::{Host, Report, Result, caps};
use serde::Deserialize;

/// Where each ecosystem but npm names what it uses. Much of that is code, or is no dependency, as with
/// a Gradle plugin or a .NET project's `Sdk`. So these are searched for words, and not parsed.
pub(crate) const MANIFESTS: &[(&str, &[&str])] = &[
    ("cargo", &["**/Cargo.toml"]),
    ("composer", &["**/composer.json"]),
    ("gem", &["**/Gemfile", "**/gems.rb", "**/*.gemspec"]),
    ("golang", &["**/go.mod"]),
    ("maven", &["**/pom.xml", "**/build.gradle", "**/build.gradle.kts", "**/*.versions.toml"]),
    ("nuget", &["**/*.csproj", "**/*.fsproj", "**/*.vbproj"]),
    ("pypi", &["**/pyproject.toml", "**/Pipfile", "**/setup.cfg", "**/requirements*.txt", "**/requirements/*.txt"]),
];

#[derive(Deserialize)]
struct Framework {
    name: String,
    /// None for npm.
    ecosystem: Option<String>,
    packages: Vec<String>,
}

pub(crate) fn find(host: &impl Host, report: &mut Report, projects: &[Project]) -> Result<Vec<String>> {
    let catalog: Vec<Framework> = host.catalog_entries("frameworks")?;
    let of = |ecosystem| catalog.iter().filter(move |one| one.ecosystem.as_deref().unwrap_or("npm") == ecosystem);

    let members: Vec<_> = projects.iter().flat_map(|project| project.member_manifests(host, report)).collect();
    let manifests = || projects.iter().map(|project| &project.manifest).chain(&members);
    let is_declared = |package: &String| manifests().any(|manifest| manifest.declares(package));
    let mut found: Vec<&Framework> = of("npm").filter(|one| one.packages.iter().any(is_declared)).collect();

    // Each listing passes over every file, and most repositories need only this one.
    let all: Vec<&str> = MANIFESTS.iter().flat_map(|(_, globs)| globs.iter().copied()).collect();
    let searched = if host.files(&all)?.is_empty() { &[] } else { MANIFESTS };
    let fixtures = Fixtures::load(host)?;
    for (ecosystem, globs) in searched {
        let mut named = BTreeSet::new();
        let files = host.files(globs)?;
        let vendors = Vendors::beside(&files);
        for file in files.iter().filter(|file| !fixtures.hold(file) && !vendors.hold(file)) {
            // The ecosystem's own probe reports a file that can't be read.
            let Ok(text) = host.read_text(file, caps::MANIFEST) else { continue };
            named.extend(names(&text).map(str::to_lowercase));
        }
        let is_named = |package: &String| named.contains(&package.to_lowercase());
        found.extend(of(ecosystem).filter(|one| one.packages.iter().any(is_named)));
    }
    Ok(sorted(found.into_iter().map(|framework| framework.name.clone())))
}

/// The name that starts each line, string or element, outside comments.
fn names(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &str| ["#", "//", "<!--"].iter().any(|mark| line.starts_with(mark));
    let lines = text.lines().map(str::trim).filter(move |line| !is_comment(line) && !line.ends_with("// indirect"));
    let pieces = lines.flat_map(|line| line.trim_start_matches("require ").split(['"', '\'', '>']));
    pieces.filter_map(|piece| {
        let end = piece.find(|one: char| !one.is_ascii_alphanumeric() && !"-_./".contains(one)).unwrap_or(piece.len());
        let (name, rest) = piece.split_at(end);
        // Prose goes on with a word, and a dependency with a version, a sign or nothing.
        let goes_on_as_prose = rest.strip_prefix(' ').is_some_and(|rest| {
            let word = rest.strip_prefix('v').unwrap_or(rest);
            word.starts_with(char::is_alphabetic)
        });
        (!name.is_empty() && !goes_on_as_prose).then_some(name)
    })
}
