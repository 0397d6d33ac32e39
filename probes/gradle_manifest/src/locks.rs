//! Finds what a module's lockfiles say of a declaration.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::FastMap;

use crate::coordinate::is_for_tests;
use crate::lockfile::{Lockfile, Scope};
use crate::script::Declaration;

/// Each version may be linked to every declaration of its name, so their number is bounded.
const MAX_LINKED_VERSIONS: usize = 16;

/// What the lockfiles of one module say.
#[derive(Default)]
pub(crate) struct Locks<'a> {
    /// The first that locks code.
    usual_file: Option<&'a str>,
    /// Whether only tests need each version of a name.
    versions: FastMap<(Scope, String), BTreeMap<String, Option<bool>>>,
    configurations: BTreeSet<String>,
}

impl<'a> Locks<'a> {
    pub(crate) fn add(&mut self, file: &'a str, lock: Lockfile) {
        if lock.scope == Scope::Code {
            self.usual_file.get_or_insert(file);
            self.configurations.extend(lock.configurations);
        }
        for entry in lock.entries {
            let dev =
                self.versions.entry((lock.scope, entry.name)).or_default().entry(entry.version).or_insert(entry.dev);
            *dev = entry.dev.min(*dev);
        }
    }

    pub(crate) fn usual_file(&self) -> Option<&'a str> {
        self.usual_file
    }

    /// The locked versions that a declaration may have led to: one that ships led to none that only tests need.
    pub(crate) fn versions_for(&self, declaration: &Declaration, name: &str) -> Vec<&str> {
        let versions = self.versions.get(&(declaration.scope, name.to_owned())).into_iter().flatten();
        let versions = versions.take(MAX_LINKED_VERSIONS);
        let is_dev = is_for_tests(&declaration.configuration);
        let has_own = versions.clone().any(|(_, dev)| *dev == Some(is_dev));
        versions.filter(|(_, dev)| !has_own || **dev == Some(is_dev)).map(|(version, _)| version.as_str()).collect()
    }

    /// Whether a classpath that takes in the configuration is locked, as `testRuntimeClasspath` does `testImplementation`.
    pub(crate) fn covers(&self, configuration: &str) -> bool {
        let classpaths = [
            ("implementation", "compileClasspath"),
            ("implementation", "runtimeClasspath"),
            ("api", "compileClasspath"),
            ("api", "runtimeClasspath"),
            ("compileOnly", "compileClasspath"),
            ("runtimeOnly", "runtimeClasspath"),
        ];
        let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
        classpaths.into_iter().any(|(ending, classpath)| match configuration.strip_suffix(&capital(ending)) {
            Some(source_set) => self.configurations.contains(&(source_set.to_owned() + &capital(classpath))),
            None => configuration == ending && self.configurations.contains(classpath),
        })
    }
}
