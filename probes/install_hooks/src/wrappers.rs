//! Gradle's and Maven's wrappers: committed code that downloads the build tool and runs it.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::address::without_secrets;
use codegenie_sdk::findings::{Event, Finding};
use codegenie_sdk::{RefusalKind, Repo, Report, caps, path};

use crate::findings::{Findings, sha256};
use crate::tree::Tree;
use crate::{properties, rules};

struct Tool {
    name: &'static str,
    properties: &'static str,
    /// Beside the properties.
    jar: &'static str,
    /// From the folder of the properties.
    scripts: &'static [&'static str],
    /// Whether its scripts read the properties too, and may download the jar.
    scripts_download: bool,
}

const TOOLS: [Tool; 2] = [
    Tool {
        name: "Gradle",
        properties: "gradle-wrapper.properties",
        jar: "gradle-wrapper.jar",
        scripts: &["../../gradlew", "../../gradlew.bat"],
        scripts_download: false,
    },
    Tool {
        name: "Maven",
        properties: "maven-wrapper.properties",
        jar: "maven-wrapper.jar",
        scripts: &[
            "../../mvnw",
            "../../mvnw.cmd",
            "../../mvnwDebug",
            "../../mvnwDebug.cmd",
            "MavenWrapperDownloader.java",
        ],
        scripts_download: true,
    },
];

const DISTRIBUTION: &str = "distributionUrl";
const JAR: &str = "wrapperUrl";
/// Where a Maven repository keeps the distribution, and the wrapper's jar under its two names.
const DISTRIBUTION_PATH: &str = "/org/apache/maven/apache-maven/*/apache-maven-*.zip";
const JAR_PATHS: [&str; 2] =
    ["/org/apache/maven/wrapper/maven-wrapper/*/maven-wrapper-*.jar", "/io/takari/maven-wrapper/*/maven-wrapper-*.jar"];

/// Gives the paths of the wrappers' jars.
pub(crate) fn find(repo: &impl Repo, tree: &Tree, found: &mut Findings, report: &mut Report) -> BTreeSet<String> {
    let mut jars = BTreeSet::new();
    for tool in &TOOLS {
        for file in tree.own_named(tool.properties) {
            let Some(text) = report.accept("wrapper", file, repo.read_text(file, caps::FILE)) else { continue };
            let wrapper = Wrapper { tool, file, text: &text, properties: properties::parse(&text) };
            wrapper.sources(found);
            wrapper.checksums(found);
            wrapper.scripts(tree, found);
            jars.extend(wrapper.jar(repo, found, report));
        }
        // Without properties there is no version, so no upgrade can explain a change.
        for jar in tree.own_named(tool.jar).filter(|jar| !tree.has_beside(jar, tool.properties)) {
            let wrapper = Wrapper { tool, file: jar, text: "", properties: BTreeMap::new() };
            let message = format!("this jar of the {} wrapper has no properties that say its version", tool.name);
            found.add(Finding::new(rules::WRAPPER_ADDED, jar, "", message));
            wrapper.scripts(tree, found);
            jars.extend(wrapper.jar(repo, found, report));
        }
    }
    jars
}

struct Wrapper<'a> {
    tool: &'a Tool,
    file: &'a str,
    text: &'a str,
    properties: BTreeMap<String, (String, u32)>,
}

impl Wrapper<'_> {
    fn sources(&self, found: &mut Findings) {
        let tool = self.tool.name;
        let source = self.source(DISTRIBUTION);
        let message = format!("the wrapper downloads {tool} from `{source}`, and every build runs it");
        found.add(self.finding(rules::WRAPPER_ADDED, DISTRIBUTION, "", &message));
        found.add(self.finding(rules::WRAPPER_SOURCE, DISTRIBUTION, DISTRIBUTION, &message).with_value(&source));
        if self.tool.scripts_download {
            // Upgrades add, drop and rename this address. It always has a value, so that a first one is a change.
            let jar_source = self.source(JAR);
            let repository = source.strip_suffix(DISTRIBUTION_PATH);
            let is_beside = |path: &&str| repository.is_some() && jar_source.strip_suffix(path) == repository;
            let is_usual = jar_source.is_empty() || JAR_PATHS.iter().any(is_beside);
            let value = if is_usual { "the usual place" } else { &jar_source };
            let message = format!("the {tool} wrapper downloads its jar from {value}, and every build runs it");
            found.add(self.finding(rules::WRAPPER_SOURCE, JAR, JAR, &message).with_value(value));
        }
    }

    fn checksums(&self, found: &mut Findings) {
        for (key, address) in [("distributionSha256Sum", DISTRIBUTION), ("wrapperSha256Sum", JAR)] {
            let Some(sum) = self.value(key) else { continue };
            let address = without_secrets(self.value(address).unwrap_or_default());
            let archive = path::file_name(&address);
            let message = format!("`{key}` says which bytes the wrapper accepts as `{archive}`");
            let subject = format!("{key} of {archive}");
            found.add(
                self.finding(rules::WRAPPER_CHANGED, key, &subject, &message).with_value(sum.to_ascii_lowercase()),
            );
            let message = format!("`{key}` makes the wrapper check what it downloads");
            found.add(self.finding(rules::WRAPPER_CHANGED, key, key, &message).reported_when(&[Event::Gone]));
        }
    }

    fn scripts(&self, tree: &Tree, found: &mut Findings) {
        let (tool, version) = (self.tool.name, self.version());
        for script in self.tool.scripts.iter().filter_map(|script| tree.resolve(path::parent(self.file), script)) {
            let message = format!("every build runs this script of the {tool} wrapper");
            found.add(Finding::new(rules::WRAPPER_ADDED, &script, "", &message));
            let message = format!("{message}, and it should change only with the version, which is {version}");
            found.add(Finding::new(rules::WRAPPER_CHANGED, &script, &version, message).reported_when(&[Event::Edited]));
        }
    }

    /// Gives the jar's path, unless it can't be read. A missing jar has a value too, so that a first one is a change.
    fn jar(&self, repo: &impl Repo, found: &mut Findings, report: &mut Report) -> Option<String> {
        let jar = path::join(path::parent(self.file), self.tool.jar);
        let hash = match repo.read(&jar, caps::FILE) {
            Err(refusal) if refusal.kind == RefusalKind::NotFound => "no jar".to_owned(),
            read => sha256(&report.accept("wrapper", &jar, read)?),
        };
        let (tool, version) = (self.tool.name, self.version());
        let message = format!(
            "every build runs this jar of the {tool} wrapper, and it should change only with the version, which is {version}"
        );
        found.add(Finding::new(rules::WRAPPER_CHANGED, &jar, version, message).with_value(hash));
        Some(jar)
    }

    /// The tool's version, and the wrapper's where it has its own.
    fn version(&self) -> String {
        let of = |key: &str| Some(version_in(path::file_name(&without_secrets(self.value(key)?)))?.to_owned());
        let tool = of(DISTRIBUTION).unwrap_or_else(|| "unknown".to_owned());
        match of(JAR).as_deref().or(self.value("wrapperVersion")).filter(|_| self.tool.scripts_download) {
            Some(own) => format!("{tool} with wrapper {own}"),
            None => tool,
        }
    }

    /// The address under `key`, without what an upgrade changes.
    /// A script looks at single lines, so each that it may take counts beside the one that Java takes.
    fn source(&self, key: &str) -> String {
        let lines = self.text.lines().filter(|_| self.tool.scripts_download).filter_map(|line| line.split_once('='));
        let in_lines = lines
            .filter(|(name, _)| name.trim().eq_ignore_ascii_case(key))
            .map(|(_, value)| properties::unescaped(value));
        let addresses = in_lines.chain(self.value(key).map(str::to_owned));
        let sources: BTreeSet<String> =
            addresses.map(|address| without_release(&without_secrets(address.trim()))).collect();
        Vec::from_iter(sources).join(" or ")
    }

    fn value(&self, key: &str) -> Option<&str> {
        self.properties.get(key).map(|(value, _)| value.trim()).filter(|value| !value.is_empty())
    }

    /// A finding on the line of `key`.
    fn finding(&self, id: &str, key: &str, subject: &str, message: &str) -> Finding {
        Finding::new(id, self.file, subject, message).at_line(self.properties.get(key).map_or(1, |(_, line)| *line))
    }
}

/// `8.1-rc-2` for `gradle-8.1-rc-2-bin.zip`.
fn version_in(name: &str) -> Option<&str> {
    let stem = [".zip", ".jar", ".tar.gz"].iter().find_map(|extension| name.strip_suffix(extension))?;
    let stem = ["-bin", "-all"].iter().find_map(|flavour| stem.strip_suffix(flavour)).unwrap_or(stem);
    let dash = stem.as_bytes().windows(2).position(|pair| pair[0] == b'-' && pair[1].is_ascii_digit())?;
    let is_plain = |version: &&str| version.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+_".contains(&byte));
    Some(&stem[dash + 1..]).filter(is_plain)
}

/// The address with a `*` for the version and the flavour in its file name, and for a folder named after the version.
fn without_release(address: &str) -> String {
    let name = path::file_name(address);
    let Some((version, (start, end))) = version_in(name).and_then(|version| Some((version, name.split_once(version)?)))
    else {
        return address.to_owned();
    };
    let name = format!("{start}*{}", end.trim_start_matches("-bin").trim_start_matches("-all"));
    let mut parts: Vec<&str> = address.split('/').collect();
    parts.pop();
    // The first three are the scheme and the host.
    for folder in parts.iter_mut().skip(3).filter(|folder| folder.trim_start_matches('v') == version) {
        *folder = "*";
    }
    parts.push(&name);
    parts.join("/")
}
