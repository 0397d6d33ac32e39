//! The Node version that a project pins, and the one on this machine.

use std::fmt;

use codegenie_probe_common::files_named;
use codegenie_probe_common::projects::Project;
use codegenie_sdk::{Context, Place, Refusal, Repo, Report, Result, caps, path, toml};
use nodejs_semver::{Range, Version};

type Reader = fn(&str) -> std::result::Result<Option<String>, Refusal>;

/// Each file's name, its diagnostics' subject and its reader. `volta.node` comes between the two lists.
const BEFORE_VOLTA: [(&str, &str, Reader); 3] = [
    (".nvmrc", "nvmrc", first_version),
    (".node-version", "node_version", first_version),
    (".tool-versions", "tool_versions", tool_versions),
];
const AFTER_VOLTA: [(&str, &str, Reader); 2] = [("mise.toml", "mise_toml", mise), (".mise.toml", "mise_toml", mise)];

/// The versions that the project works with.
pub(crate) fn constraint(project: &Project) -> Option<&str> {
    let manifest = &project.manifest;
    let for_development = || manifest.dev_runtimes.iter().find(|one| one.name == "node")?.version.as_ref();
    manifest.engines.get("node").or_else(for_development).map(String::as_str)
}

/// The files that pin a version, sorted.
pub(crate) struct Pins(Vec<String>);

impl Pins {
    pub(crate) fn list(repo: &impl Repo) -> Result<Self> {
        Ok(Self(files_named(repo, BEFORE_VOLTA.iter().chain(&AFTER_VOLTA).map(|(name, ..)| name))?))
    }

    /// Version managers look upward from where they are run, so this does too.
    pub(crate) fn of(&self, repo: &impl Repo, report: &mut Report, project: &Project) -> Option<String> {
        path::ancestors(&project.folder).find_map(|folder| {
            let mut read = |&(name, subject, reader): &(&str, &str, Reader)| {
                let file = &self.0[self.0.binary_search(&path::join(folder, name)).ok()?];
                report.accept(subject, file, repo.read_text(file, caps::FILE).and_then(|text| reader(&text)))?
            };
            let volta = || project.manifest.volta_node.clone().filter(|_| folder == project.folder);
            BEFORE_VOLTA.iter().find_map(&mut read).or_else(volta).or_else(|| AFTER_VOLTA.iter().find_map(&mut read))
        })
    }
}

/// The words of each line, without comments.
fn lines(text: &str) -> std::result::Result<impl Iterator<Item = std::str::SplitWhitespace<'_>>, Refusal> {
    match codegenie_sdk::text::merge_marker(text) {
        Some(line) => Err(Refusal::malformed(line, "").or_merge_conflict(text)),
        None => Ok(text.lines().map(|line| line.split('#').next().unwrap_or_default().split_whitespace())),
    }
}

fn first_version(text: &str) -> std::result::Result<Option<String>, Refusal> {
    // nvm allows `key=value` lines beside the version.
    let is_setting = |word: &str| word.contains('=') && !word.starts_with(['>', '<', '=']);
    Ok(lines(text)?.filter_map(|mut words| words.next()).find(|word| !is_setting(word)).map(str::to_owned))
}

fn tool_versions(text: &str) -> std::result::Result<Option<String>, Refusal> {
    Ok(lines(text)?
        .find_map(|mut words| matches!(words.next(), Some("nodejs" | "node")).then(|| words.next())?)
        .map(str::to_owned))
}

fn mise(text: &str) -> std::result::Result<Option<String>, Refusal> {
    let root = toml::parse(text)?;
    let tool = ["node", "nodejs", "core:node"].iter().find_map(|name| root["tools"][name].one_or_many().first());
    Ok(tool.and_then(|tool| tool.get("version").unwrap_or(tool).to_text()))
}

/// What `node --version` printed.
pub(crate) struct LocalNode(Version);

impl LocalNode {
    pub(crate) fn ask(context: &impl Context, report: &mut Report) -> Option<Self> {
        let printed = context.tool_version("node")?;
        let version = printed.strip_prefix('v').and_then(|version| Version::parse(version).ok());
        if version.is_none() {
            report.warn(
                "node.version_unparseable",
                Place::NOWHERE,
                "`node --version` printed something that is not a version",
            );
        }
        version.map(Self)
    }

    /// An alias such as `lts/iron` is no range, and so never disagrees.
    pub(crate) fn compare(&self, report: &mut Report, project: &Project, pinned: Option<&str>) {
        let Some(wanted) = constraint(project).or(pinned) else { return };
        if Range::parse(wanted).is_ok_and(|range| !range.satisfies_with_prerelease(&self.0, true)) {
            let message = format!("the project asks for Node {wanted}, and this machine has {self}");
            report.warn("node.version_declared_resolved_disagree", &project.file("package.json"), message);
        }
    }
}

impl fmt::Display for LocalNode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}
