//! What is known of each package manager's install, beyond the command that the build plan gives.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Deserializer};

use crate::fields::{self, Format, Patterns};
use crate::shell;

static RECIPES: LazyLock<Vec<Recipe>> = LazyLock::new(|| fields::table(include_str!("recipes.yaml")));
/// For a manager that the user has added to the catalog.
static UNKNOWN: LazyLock<Recipe> = LazyLock::new(|| Recipe { runs_code: true, ..Recipe::default() });
const LOCAL_BUILDS: &str = include_str!("local_builds.py");

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Recipe {
    name: String,
    /// Whose settings it obeys, from the sandbox's `tools.yaml`.
    pub(super) tools: Vec<String>,
    pub(super) is_idle_without_dependencies: bool,
    /// Whether its install runs code of the project's, whatever it is told.
    pub(super) runs_code: bool,
    pub(super) manifests: Vec<Manifest>,
    /// In the project's folder. They are committed if the repository has them.
    pub(super) lockfiles: Vec<String>,
    /// One that is committed even if it doesn't.
    pub(super) new_lockfile: Option<String>,
    /// A text, and the files in which it shows that folders of the repository are installed as copies.
    pub(super) copies: Option<(String, String)>,
    /// Runs first, in the same shell.
    setup: Option<String>,
    flags: String,
    without_scripts: String,
    /// What to replace in the plan's command, so that it may change the lockfile.
    unlocked: Vec<(String, String)>,
    update: Option<String>,
    /// Runs first, and keeps what the change adds from being built.
    guard: Option<String>,
    guard_flags: String,
    /// Fetches what `rebuild` needs.
    afterwards: Option<String>,
    /// Builds the project's own packages from the change, with no network.
    rebuild: Option<String>,
    /// Finds the checks that fetch something when they first run.
    pub(super) warm: Option<Expression>,
    /// Names of the folders of build output that it leaves.
    pub(super) discarded: Vec<String>,
    /// Prints the addresses of its registries.
    pub(super) ask: Option<String>,
    /// Fetches a small package, which shows its registry and where that keeps its files.
    pub(super) sample: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Manifest {
    pub(super) files: Patterns,
    pub(super) format: Format,
    /// Those that declare dependencies. With none, the whole file does.
    pub(super) keys: Patterns,
    /// Those that name registries.
    pub(super) sources: Patterns,
    /// Finds what would run code. It is given the keys as JSON, or else the file.
    pub(super) refused: Option<Expression>,
    /// For a file that is a program: the lines that can run nothing.
    pub(super) plain: Option<Expression>,
}

pub(super) struct Expression(pub(super) Regex);

impl<'de> Deserialize<'de> for Expression {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Regex::new(&String::deserialize(from)?).map(Self).map_err(serde::de::Error::custom)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// Whether the lockfile is brought up to date.
    pub(super) updates: bool,
    pub(super) runs_scripts: bool,
    /// Whether the dependencies are the change's, and none of them may be built.
    pub(super) is_guarded: bool,
}

pub(super) struct Script {
    /// For the user.
    pub(super) shown: String,
    pub(super) text: String,
}

impl Script {
    pub(super) fn plain(folder: &str, command: &str) -> Self {
        Self { shown: shell::within(folder, command), text: shell::within(folder, &format!("{{\n{command}\n}}")) }
    }
}

fn filled(template: &str, command: &str) -> String {
    let helper = format!(".venv/bin/python -I -B -c {}", shell::quoted(LOCAL_BUILDS));
    let parts: Vec<_> = template.split("{local_builds}").map(|part| part.replace("{}", command)).collect();
    parts.join(&helper)
}

impl Recipe {
    pub(super) fn of(manager: &str) -> &'static Self {
        RECIPES.iter().find(|recipe| recipe.name == manager).unwrap_or(&UNKNOWN)
    }

    pub(super) fn manifest(&self, path: &str) -> Option<&Manifest> {
        self.manifests.iter().find(|manifest| manifest.files.is_match(path))
    }

    /// `planned` is the build plan's command, for `folder`.
    pub(super) fn install(&self, folder: &str, planned: &str, manner: Manner) -> Script {
        let mut command = planned.to_owned();
        if manner.updates {
            for (locked, unlocked) in &self.unlocked {
                command = command.replace(locked, unlocked);
            }
            command = filled(self.update.as_deref().unwrap_or("{}"), &command);
        }
        command += if manner.runs_scripts { "" } else { &self.without_scripts };
        command += if manner.is_guarded { &self.guard_flags } else { "" };
        command += &self.flags;
        let before = self.setup.iter().chain(self.guard.iter().filter(|_| manner.is_guarded));
        let mut text: String = before.map(|line| format!("{line}\n")).collect();
        text += &command;
        if let Some(afterwards) = self.afterwards.as_ref().filter(|_| !manner.is_guarded) {
            text += &format!(" && {}", filled(afterwards, planned));
        }
        Script { shown: shell::within(folder, &command), ..Script::plain(folder, &text) }
    }

    pub(super) fn rebuild(&self, folder: &str, planned: &str) -> Option<Script> {
        let place = if folder == "." { String::new() } else { format!(" in {folder}") };
        let script = Script::plain(folder, &filled(self.rebuild.as_ref()?, planned));
        Some(Script { shown: format!("the install of the project's own packages{place}"), ..script })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_manager_of_the_catalog_has_a_recipe() {
        #[derive(Deserialize)]
        struct Manager {
            name: String,
        }
        let catalogs = codegenie_config::Catalogs::with(&Default::default()).unwrap();
        for manager in catalogs.entries::<Manager>("build_managers").unwrap() {
            assert_eq!(Recipe::of(&manager.name).name, manager.name);
        }
    }

    #[test]
    fn an_update_drops_the_flag_that_keeps_to_the_lockfile() {
        let manner = Manner { updates: true, runs_scripts: false, is_guarded: true };
        let shown = |manager, planned| Recipe::of(manager).install("web", planned, manner).shown;
        assert_eq!(shown("npm", "npm ci"), "cd './web' && npm install --ignore-scripts --no-audit --no-fund");
        assert_eq!(
            shown("yarn-berry", "yarn install --immutable"),
            "cd './web' && yarn install --no-immutable --mode=skip-build"
        );
        assert_eq!(
            shown("uv", "uv sync --locked --extra test"),
            "cd './web' && uv sync --extra test --no-install-workspace"
        );
    }
}
