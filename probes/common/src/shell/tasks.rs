//! Tells which named scripts or tasks a command asks a package manager or a task runner for.

use super::Command;
use super::wrappers::flags_length;

/// A package manager's flags that send a script to another package. Each takes a value.
const ELSEWHERE: &str = "--filter -F --workspace --prefix --cwd -C --dir";
const NPM_TEST_ALIASES: [&str; 6] = ["t", "tst", "it", "cit", "install-test", "install-ci-test"];
const EVERYWHERE: [&str; 4] = ["-r", "--recursive", "--workspaces", "-ws"];

impl Command {
    /// The scripts, targets or tasks that it names, in whichever package.
    pub fn tasks(&self) -> Vec<&str> {
        let through_runner = self.binary_through_manager().and_then(runner_tasks).filter(|tasks| !tasks.is_empty());
        through_runner.unwrap_or_else(|| self.direct_tasks())
    }

    fn direct_tasks(&self) -> Vec<&str> {
        let arguments = &self.words[1..];
        let name = match self.words[0].as_str() {
            "npm" if arguments.first().is_some_and(|word| NPM_TEST_ALIASES.contains(&word.as_str())) => Some("test"),
            "npm" | "pnpm" | "yarn" | "bun" => self.after_manager().first().map(String::as_str),
            "node" => arguments.iter().skip_while(|word| *word != "--run").nth(1).map(String::as_str),
            "nr" => positional(arguments, "-C").first().map(|name| name.as_str()),
            script => match runner_tasks(&self.words) {
                Some(tasks) => return tasks,
                None => script.strip_suffix(".sh"),
            },
        };
        name.and_then(|name| name.split(' ').next()).into_iter().collect()
    }

    /// Whether it runs its scripts in the package where it stands.
    pub fn stays_in_package(&self) -> bool {
        let before_arguments = self.words.iter().take_while(|word| *word != "--");
        !before_arguments.filter_map(|word| word.split('=').next()).any(|word| {
            EVERYWHERE.contains(&word)
                || ELSEWHERE.split(' ').any(|flag| flag == word)
                || matches!(word, "workspace" | "workspaces")
                || (word == "-w" && self.words[0] == "npm")
        })
    }

    /// The scripts of its own `package.json` that it runs.
    pub fn own_scripts(&self) -> Vec<&str> {
        let of_this_package = matches!(
            self.words[0].as_str(),
            "npm"
                | "pnpm"
                | "yarn"
                | "bun"
                | "node"
                | "nr"
                | "run-s"
                | "run-p"
                | "npm-run-all"
                | "npm-run-all2"
                | "concurrently"
        );
        if of_this_package && self.stays_in_package() { self.tasks() } else { Vec::new() }
    }

    /// `yarn jest` runs the program if there is no script of that name. npm doesn't do that.
    pub(super) fn binary_through_manager(&self) -> Option<&[String]> {
        matches!(self.words[0].as_str(), "pnpm" | "yarn" | "bun").then(|| self.after_manager())
    }

    /// A package manager's words from the script's name on.
    fn after_manager(&self) -> &[String] {
        let manager = self.words[0].as_str();
        let valued = [ELSEWHERE, " --exclude --include --from", if manager == "npm" { " -w" } else { "" }].concat();
        let mut rest = &self.words[1..];
        loop {
            rest = &rest[flags_length(rest, &valued)..];
            rest = match rest.first().map(String::as_str) {
                Some("run" | "run-script" | "exec") => return &rest[1 + flags_length(&rest[1..], &valued)..],
                Some("workspace") => rest.get(2..).unwrap_or_default(),
                Some("workspaces" | "foreach") => &rest[1..],
                // `bun test` is bun's own runner, and `npm test` is the one script that needs no `run`.
                Some("test") if manager != "bun" => return rest,
                _ if manager == "npm" => return &[],
                Some("test" | "build") if manager == "bun" => return &[],
                _ => return rest,
            };
        }
    }
}

/// None if the words don't start with a task runner.
fn runner_tasks(words: &[String]) -> Option<Vec<&str>> {
    let (program, arguments) = words.split_first()?;
    let names = match program.as_str() {
        "run-s" | "run-p" | "npm-run-all" | "npm-run-all2" | "make" | "just" | "task" | "gulp" | "grunt" | "turbo"
        | "poe" => positional(arguments, "-C -f -j --filter -F"),
        "lerna" | "deno" | "hatch" | "pdm" | "mise" | "rush" => match positional(arguments, "--scope --ignore")[..] {
            [verb, name, ..] if verb == "run" || verb == "task" => vec![name],
            _ => Vec::new(),
        },
        "nx" => return Some(nx_targets(arguments)),
        "concurrently" => {
            let shortcuts = arguments.iter().filter(|word| !word.contains(' '));
            return Some(shortcuts.filter_map(|word| Some(word.split_once(':')?.1)).collect());
        }
        _ => return None,
    };
    Some(names.into_iter().filter_map(|name| name.split(' ').next()).filter(|name| *name != "run").collect())
}

fn positional<'a>(mut words: &'a [String], valued: &str) -> Vec<&'a String> {
    let mut found = Vec::new();
    words = &words[..words.iter().position(|word| word == "--").unwrap_or(words.len())];
    while let [word, rest @ ..] = &words[flags_length(words, valued)..] {
        found.extend(Some(word).filter(|word| !word.contains('=')));
        words = rest;
    }
    found
}

/// `nx test app`, `nx run app:test`, or `nx affected -t lint test`.
fn nx_targets(arguments: &[String]) -> Vec<&str> {
    let is_target_flag = |word: &str| matches!(word.split('=').next(), Some("-t" | "--target" | "--targets"));
    match arguments.iter().position(|word| is_target_flag(word)) {
        Some(at) => {
            let attached = arguments[at].split_once('=').map(|(_, value)| value);
            let following = arguments[at + 1..].iter().map(String::as_str).take_while(|word| !word.starts_with('-'));
            attached.into_iter().chain(following).flat_map(|targets| targets.split(',')).collect()
        }
        None => arguments
            .iter()
            .find(|word| *word != "run")
            .and_then(|word| word.split(':').nth(usize::from(word.contains(':'))))
            .into_iter()
            .collect(),
    }
}
