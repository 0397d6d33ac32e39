//! Merges a `tsconfig.json` with the files that it extends, as tsc does.

use std::collections::BTreeMap;

use codegenie_facts::slices::node_build_system::TypeScript;
use codegenie_probe_common::optional;
use codegenie_probe_common::projects::Project;
use codegenie_sdk::{Confidence, Node, Refusal, RefusalKind, Repo, Report, caps, jsonc, path};
use serde_json::{Map, Value};

/// tsc has no limit. This one only keeps a hostile chain off the stack.
const MAX_CHAIN: usize = 32;

#[derive(Clone, Default)]
struct Resolved {
    options: Map<String, Value>,
    references: Vec<String>,
}

/// Each file is resolved once, or a chain of diamonds would take exponential time.
#[derive(Default)]
pub(crate) struct TsConfigs {
    /// None for a file that doesn't exist.
    resolved: BTreeMap<String, Option<Resolved>>,
    chain: Vec<String>,
}

impl TsConfigs {
    pub(crate) fn of(&mut self, repo: &impl Repo, report: &mut Report, project: &Project) -> Option<TypeScript> {
        let file = project.file("tsconfig.json");
        let Resolved { mut options, references } = self.resolve(repo, report, &file)?;
        // A null takes an inherited option back.
        options.retain(|_, value| !value.is_null());
        Some(TypeScript { compiler_options_path: file, resolved_compiler_options: options, references })
    }

    fn resolve(&mut self, repo: &impl Repo, report: &mut Report, file: &str) -> Option<Resolved> {
        if let Some(known) = self.resolved.get(file) {
            return known.clone();
        }
        self.chain.push(file.to_owned());
        let read = optional(repo.read_text(file, caps::FILE)).transpose();
        let merged = read.map(|text| text.and_then(|text| self.merge(repo, report, file, &jsonc::parse(&text)?)));
        let resolved = merged.map(|merged| report.accept("tsconfig", file, merged).unwrap_or_default());
        self.chain.pop();
        self.resolved.insert(file.to_owned(), resolved.clone());
        resolved
    }

    fn merge(
        &mut self,
        repo: &impl Repo,
        report: &mut Report,
        file: &str,
        config: &Node<'_>,
    ) -> Result<Resolved, Refusal> {
        if !config.is_map() && !config.is_null() {
            return Err(Refusal::new(RefusalKind::Malformed, "it does not hold a JSON object"));
        }
        let mut options = Map::new();
        for base in config["extends"].one_or_many() {
            options.extend(self.base(repo, report, file, base).into_iter().flat_map(|base| base.options));
        }
        options.extend(config["compilerOptions"].entries().map(|(name, value)| (name.to_owned(), value.to_json())));
        let referenced = config["references"].items().iter().filter_map(|reference| reference["path"].as_str());
        let references =
            referenced.filter_map(|written| path::resolve(path::parent(file), &written.replace('\\', "/"))).collect();
        Ok(Resolved { options, references })
    }

    fn base(&mut self, repo: &impl Repo, report: &mut Report, file: &str, extends: &Node<'_>) -> Option<Resolved> {
        let (written, place) = (extends.as_str()?, (file, extends.line()));
        let (id, confidence, problem) = match extended_file(path::parent(file), written) {
            Some(base) if self.chain.contains(&base) => {
                ("tsconfig.extends_cycle", Confidence::Low, "leads back to this file")
            }
            Some(_) if self.chain.len() == MAX_CHAIN => {
                ("tsconfig.extends_depth_exceeded", Confidence::Medium, "is too far down the chain")
            }
            Some(base) if let Some(resolved) = self.resolve(repo, report, &base) => return Some(resolved),
            None if !written.starts_with(['.', '/']) => {
                ("tsconfig.extends_unresolved", Confidence::Medium, "is in node_modules")
            }
            _ => ("tsconfig.extends_unresolved", Confidence::Medium, "is not a file of the repository"),
        };
        report.warn(id, place, format!("`{written}` {problem}, so its options are left out")).lower(confidence);
        None
    }
}

/// The file that an `extends` means. A package's name gives none, since it is in `node_modules`.
fn extended_file(folder: &str, written: &str) -> Option<String> {
    let written = written.replace('\\', "/");
    let relative = match written.as_str() {
        "." | ".." => format!("{written}/tsconfig.json"),
        _ if !written.starts_with("./") && !written.starts_with("../") => return None,
        _ if written.ends_with(".json") || written.ends_with(".jsonc") => written,
        _ => format!("{written}.json"),
    };
    path::resolve(folder, &relative)
}
