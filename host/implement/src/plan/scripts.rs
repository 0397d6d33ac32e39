//! Finds the project's own programs that a test command runs, which are tests whatever their names.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use codegenie_sdk::path;
use regex::Regex;
use serde::Deserialize;

use super::{Check, Plan};

const INTERPRETERS: [&str; 10] = ["node", "tsx", "ts-node", "bun", "python", "python3", "ruby", "php", "sh", "bash"];
/// An interpreter's flags whose value is not the program.
const WITH_VALUE: [&str; 6] = ["-r", "--require", "--import", "--loader", "-W", "-X"];
const RUNNER_SETTINGS: [&str; 5] =
    ["*jest.config.*", "*vite*.config.*", "*playwright.config.*", "*package.json", "*bunfig.toml"];
const SETUP_KEYS: &str = "setupFiles|globalSetup|globalTeardown|preload";

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    scripts: BTreeMap<String, String>,
}

#[derive(Debug, PartialEq, Eq)]
enum Program<'a> {
    File(&'a str),
    /// It stands in the command, as after `node -e`.
    Inline,
}

/// Whether a `package.json` has a `test` script, other than that of `npm init`.
pub(super) fn has_test(manifest: &str) -> bool {
    let script = serde_json::from_str::<Manifest>(manifest).ok().and_then(|mut all| all.scripts.remove("test"));
    script.is_some_and(|script| !script.trim().is_empty() && !script.contains("no test specified"))
}

impl Plan<'_> {
    /// The files of the base that `check` runs as programs, but for the product's own.
    pub(crate) fn programs_of(&self, check: &Check) -> Vec<PathBuf> {
        let definition = self.definition(check);
        let file = |program| match program {
            Program::File(file) => Some(Path::new(&check.planned.cwd).join(file)),
            Program::Inline => None,
        };
        let plain = |path: PathBuf| path.components().filter(|part| *part != Component::CurDir).collect::<PathBuf>();
        let is_a_test = |path: &PathBuf| {
            let path = path.to_string_lossy();
            !self.projects.iter().flat_map(|project| &project.entry_points).any(|entry| *entry == path)
                && self.text_at_base(&path).is_some()
        };
        programs(&definition).filter_map(file).map(plain).filter(is_a_test).collect()
    }

    /// The files that the base's settings for Jest, Vitest, Playwright or Bun load before the tests.
    pub(crate) fn setup_files(&self) -> Vec<PathBuf> {
        let search = ["grep", "-z", "--name-only", "--extended-regexp", SETUP_KEYS, self.base, "--"];
        let found = self.repository.read(search.iter().chain(&RUNNER_SETTINGS)).unwrap_or_default();
        let named_in = |settings: &str| {
            let text = self.text_at_base(settings).unwrap_or_default();
            let files = setup_files_in(&text).filter_map(|file| path::resolve(path::parent(settings), file));
            files.map(PathBuf::from).collect::<Vec<_>>()
        };
        found.split('\0').filter_map(|place| Some(place.split_once(':')?.1)).flat_map(named_in).collect()
    }

    pub(crate) fn runs_own_program(&self, check: &Check) -> bool {
        programs(&self.definition(check)).any(|one| one == Program::Inline) || !self.programs_of(check).is_empty()
    }

    /// The command, and the script or recipe behind it.
    fn definition(&self, check: &Check) -> String {
        let text = Some(check.source_file()).filter(|file| !file.is_empty()).and_then(|file| self.text_at_base(file));
        let text = text.unwrap_or_default();
        let behind: Vec<String> = match serde_json::from_str::<Manifest>(&text) {
            Ok(manifest) => {
                manifest.scripts.into_iter().filter(|(name, _)| name.contains("test")).map(|(_, run)| run).collect()
            }
            Err(_) => check.source_line().map_or(Vec::new(), |line| block(&text, line).map(str::to_owned).collect()),
        };
        format!("{}\n{}", check.planned.run, behind.join("\n"))
    }
}

fn setup_files_in(settings: &str) -> impl Iterator<Item = &str> {
    static SETTING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r#"(?:{SETUP_KEYS})[a-zA-Z]*"?\s*[:=]\s*(\[[^\]]*|.*)"#)).expect("the pattern is valid")
    });
    let strings = SETTING
        .captures_iter(settings)
        .flat_map(|found| found.extract::<1>().1[0].split(['"', '\'', '`']).skip(1).step_by(2));
    strings.map(|file| file.trim_start_matches("<rootDir>/"))
}

/// The line with this number, and those that are indented below it.
fn block(text: &str, number: usize) -> impl Iterator<Item = &str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = text.lines().skip(number.saturating_sub(1));
    let head = lines.next();
    head.into_iter()
        .chain(lines.take_while(move |line| line.trim().is_empty() || Some(indent(line)) > head.map(indent)))
}

fn programs(script: &str) -> impl Iterator<Item = Program<'_>> {
    script.split(['\n', ';', '&', '|']).filter_map(|command| {
        let words = command.split_whitespace().map(|word| word.trim_start_matches('@').trim_matches(['"', '\'']));
        let words: Vec<&str> = words.skip_while(|word| word.contains('=') || *word == "-").collect();
        let Some(at) = words.iter().position(|word| INTERPRETERS.contains(word)) else {
            return words.first().filter(|word| word.contains('/')).map(|word| Program::File(word));
        };
        let mut arguments = words[at + 1..].iter();
        loop {
            match *arguments.next()? {
                "-m" => return None,
                "-e" | "-c" | "--eval" => return Some(Program::Inline),
                flag if WITH_VALUE.contains(&flag) => _ = arguments.next(),
                flag if flag.starts_with('-') => {}
                file => return Some(Program::File(file)),
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::Program::{File, Inline};
    use super::*;

    #[test]
    fn only_what_is_run_counts_and_not_what_it_is_given() {
        let script = "CI=1 ./check.sh src/a.js && node -r ./src/b.js --no-warnings check.js\n\
                      \t@uv run python -m doctest shop.py; eslint src/c.js | python3 -c 'import shop'";
        assert_eq!(programs(script).collect::<Vec<_>>(), [File("./check.sh"), File("check.js"), Inline]);
    }

    #[test]
    fn a_setup_file_stands_alone_or_in_a_list() {
        let settings =
            "setupFilesAfterEnv: [\n '<rootDir>/a.js',\n \"./b.ts\"],\nglobalSetup: resolve('c.js'),\nroot: 'd'";
        assert_eq!(setup_files_in(settings).collect::<Vec<_>>(), ["a.js", "./b.ts", "c.js"]);
    }

    #[test]
    fn a_recipe_ends_at_the_next_target() {
        let recipe: Vec<_> = block("a:\n\tone\ntest:\n\ttwo\n\n\tthree\nrun:\n\tfour\n", 3).collect();
        assert_eq!(recipe, ["test:", "\ttwo", "", "\tthree"]);
    }
}
