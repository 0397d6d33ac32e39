//! Finds the files and the package scripts that a script starts. In doubt it names too many, since the
//! caller keeps only those that exist.

use codegenie_sdk::path;

use super::interpreters::{Code, Language};
use super::lexer::{self, End, Simple};
use super::wrappers::{bare_name, inner_scripts, peeled};
use super::{Command, MAX_NESTING};

/// The programs that run the file which they are given, besides the plain interpreters.
const RUNNERS: &str = "tsx ts-node ts-node-esm ts-node-script babel-node jiti esno esr vite-node swc-node sucrase-node \
    zx bun deno coffee electron go java";
const PRELOADS: [&str; 6] = ["-r", "--require", "--import", "--loader", "--experimental-loader", "--preload"];
/// The flags that send a package manager to a folder.
const FOLDER_FLAGS: [&str; 4] = ["--prefix", "--cwd", "-C", "--dir"];
/// The runners that look for a script in every member of a workspace.
const WORKSPACE_RUNNERS: [&str; 4] = ["turbo", "lerna", "nx", "rush"];
/// Ways to write the folder in which a script runs.
const HERE: [&str; 5] = ["$PWD/", "${PWD}/", "$(pwd)/", "$INIT_CWD/", "${INIT_CWD}/"];
/// Each command after a `cd` copies its path.
const MAX_PATH: usize = 1024;

/// Something that a script starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Launch {
    /// A path from the repository's root. Its extension or its index file may be left out.
    File(String),
    /// A script of a `package.json`.
    Script {
        /// Where it is asked for. None if that may be any member of a workspace.
        folder: Option<String>,
        /// Its name, which may hold a `*`.
        name: String,
    },
}

/// What `script` starts when it runs in `folder`.
pub fn launches(folder: &str, script: &str) -> Vec<Launch> {
    let mut found = Vec::new();
    Shell { folder: folder.to_owned(), depth: 0, found: &mut found }.run(script);
    found
}

struct Shell<'a> {
    folder: String,
    depth: usize,
    found: &'a mut Vec<Launch>,
}

impl Shell<'_> {
    fn run(mut self, script: &str) {
        let mut outer_folders = Vec::new();
        let mut piped_files = Vec::new();
        for simple in lexer::split(script) {
            for inner in &simple.substitutions {
                self.subshell(inner);
            }
            let words = peeled(&simple.words);
            piped_files.extend(simple.input_file.clone());
            if let Some(("cat", files)) = words.split_first().map(|(program, rest)| (program.as_str(), rest)) {
                piped_files.extend_from_slice(files);
            }
            if reads_code(words) {
                for file in piped_files.drain(..) {
                    self.file(&file);
                }
            }
            self.preloads_in_environment(&simple);
            self.command(words);
            match simple.end {
                End::Pipe => continue,
                End::Open if outer_folders.len() < MAX_NESTING => outer_folders.push(self.folder.clone()),
                End::Close => self.folder = outer_folders.pop().unwrap_or(self.folder),
                End::Open | End::Line | End::List => {}
            }
            piped_files.clear();
        }
    }

    fn subshell(&mut self, script: &str) {
        if self.depth < MAX_NESTING {
            Shell { folder: self.folder.clone(), depth: self.depth + 1, found: self.found }.run(script);
        }
    }

    fn preloads_in_environment(&mut self, simple: &Simple<'_>) {
        for options in simple.words.iter().filter_map(|word| word.strip_prefix("NODE_OPTIONS=")) {
            self.subshell(&format!("node {options}"));
        }
    }

    fn command(&mut self, words: &[String]) {
        // `node $npm_execpath` is the package manager too. Yarn's spelling covers those of the others.
        let manager = words.iter().take(2).position(|word| word.contains("npm_execpath"));
        let Some((program, arguments)) = words[manager.unwrap_or(0)..].split_first() else { return };
        let name = if manager.is_some() { "yarn" } else { bare_name(program) };
        if matches!(name, "cd" | "pushd") {
            let target = arguments.iter().find(|word| !word.starts_with('-')).and_then(|word| self.resolve(word));
            self.folder = target.unwrap_or_else(|| self.folder.clone());
            return;
        }
        if program.contains('/') || [".cmd", ".bat", ".ps1"].iter().any(|extension| program.ends_with(extension)) {
            self.file(program);
        }
        self.arguments(name, arguments);

        let command = Command { text: String::new(), words: [&[name.to_owned()], arguments].concat() };
        if let Some((program, arguments)) = command.binary_through_manager().map(peeled).and_then(<[_]>::split_first) {
            if program.contains('/') {
                self.file(program);
            }
            self.arguments(bare_name(program), arguments);
        }
        self.scripts(&command);
    }

    fn arguments(&mut self, program: &str, arguments: &[String]) {
        let language = Language::of(if program.contains("npm_node_execpath") { "node" } else { program });
        if let Some((language, Code::Inline([code, ..]))) =
            language.map(|language| (language, language.code(arguments)))
        {
            if language.is_shell {
                self.subshell(code);
            } else {
                for file in
                    code.split(['\'', '"', '`']).filter(|text| text.starts_with("./") || text.starts_with("../"))
                {
                    self.file(file);
                }
            }
            self.operands(&arguments[..arguments.iter().position(|word| word == code).unwrap_or(0)]);
        } else if language.is_some() || RUNNERS.split(' ').any(|runner| runner == program) {
            self.operands(arguments);
        } else if program == "make" {
            self.file("Makefile");
        } else {
            for script in inner_scripts(&[&[program.to_owned()], arguments].concat()) {
                self.subshell(script);
            }
        }
    }

    /// Takes the words up to the first that can be no flag's value. What follows belongs to the script.
    fn operands(&mut self, arguments: &[String]) {
        let mut flag = None;
        for word in arguments.iter().filter(|word| *word != "run") {
            if let Some((_, preload)) = word.split_once('=').filter(|(flag, _)| PRELOADS.contains(flag)) {
                self.file(preload);
            } else if word.starts_with('-') {
                flag = Some(word.as_str()).filter(|flag| !flag.contains('='));
            } else {
                self.file(&if flag == Some("-m") { word.replace('.', "/") } else { word.clone() });
                if flag.take().is_none() {
                    break;
                }
            }
        }
    }

    fn scripts(&mut self, command: &Command) {
        let is_manager = matches!(command.words[0].as_str(), "npm" | "pnpm" | "yarn" | "bun");
        let spreads = command.words.iter().take(2).any(|word| WORKSPACE_RUNNERS.contains(&word.as_str()));
        let (folder, names) = if spreads {
            (None, command.tasks())
        } else if is_manager && !command.stays_in_package() {
            (folder_flag(&command.words).and_then(|folder| self.resolve(folder)), command.tasks())
        } else {
            (Some(self.folder.clone()), command.own_scripts())
        };
        self.found
            .extend(names.into_iter().map(|name| Launch::Script { folder: folder.clone(), name: name.to_owned() }));
    }

    fn file(&mut self, written: &str) {
        self.found.extend(self.resolve(written).map(Launch::File));
    }

    fn resolve(&self, written: &str) -> Option<String> {
        let relative = HERE.iter().find_map(|here| written.strip_prefix(here)).unwrap_or(written);
        path::resolve(&self.folder, relative).filter(|path| !relative.is_empty() && path.len() < MAX_PATH)
    }
}

fn reads_code(words: &[String]) -> bool {
    words
        .first()
        .and_then(|program| Language::of(program))
        .is_some_and(|language| language.code(&words[1..]) == Code::Input)
}

fn folder_flag(words: &[String]) -> Option<&str> {
    words.iter().enumerate().find_map(|(at, word)| match word.split_once('=') {
        Some((flag, folder)) => FOLDER_FLAGS.contains(&flag).then_some(folder),
        None => words.get(at + 1).map(String::as_str).filter(|_| FOLDER_FLAGS.contains(&word.as_str())),
    })
}
