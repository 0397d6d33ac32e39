//! Finds the downloads that a script runs as code, unseen and unchecked.

use std::collections::BTreeSet;

use super::MAX_NESTING;
use super::interpreters::{Code, Language};
use super::lexer::{self, End, Simple};
use super::wrappers::{bare_name, peeled};
use crate::address::without_secrets;

/// Each program that downloads, with the letters of its short flags that take a value.
const DOWNLOADERS: &[(&str, &str)] = &[
    ("curl", "AbcCdDeEFHKmorTuUwxXyYz"),
    ("wget", "aeoOPtTUw"),
    ("fetch", "o"),
    ("iwr", ""),
    ("irm", ""),
    ("invoke-webrequest", ""),
    ("invoke-restmethod", ""),
];
/// Parts of the names of long flags whose value is no address to run, and may be a secret.
const VALUED_FLAGS: [&str; 12] =
    ["header", "user", "pass", "proxy", "cookie", "data", "referer", "bearer", "token", "cert", "output", "credential"];
/// The commands whose arguments are code.
const EVALUATORS: [&str; 4] = ["eval", "iex", "invoke-expression", "[scriptblock]::create"];

/// The addresses whose content `script` hands straight to a shell or an interpreter, each once and in order.
/// They have no credentials and no query. Where none shows, the command stands in, as in `curl $INSTALLER`.
pub fn piped_downloads(script: &str) -> Vec<String> {
    let mut found = Flow::through(script, 0).run;
    let mut seen = BTreeSet::new();
    found.retain(|address| seen.insert(address.clone()));
    found
}

/// Follows downloads through a script's pipes and groups.
#[derive(Default)]
struct Flow {
    depth: usize,
    run: Vec<String>,
    /// The downloads that nothing has run so far.
    fetched: Vec<String>,
    /// Where those of the current pipeline start in `fetched`.
    pipeline: usize,
    groups: Vec<Group>,
    /// Whether a command runs what it is given as input.
    runs_input: bool,
    /// Whether a shell on the current line does.
    line_has_shell: bool,
}

/// An open `(` or `{`.
struct Group {
    /// Where the pipeline that holds it starts.
    pipeline: usize,
    /// Where its own downloads start.
    start: usize,
    role: Role,
}

/// What a command makes of a `(…)` that follows it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Other,
    Code,
    /// The argument of .NET's `DownloadString`.
    Address,
}

impl Flow {
    fn through(script: &str, depth: usize) -> Self {
        let mut flow = Self { depth, ..Self::default() };
        if depth > MAX_NESTING {
            return flow;
        }
        let mut in_pipe = false;
        for simple in lexer::split(script) {
            for _ in 0..simple.opened_braces {
                flow.open(Role::Other);
            }
            for _ in 0..simple.closed_braces {
                flow.close();
            }
            let role = flow.command(&simple);
            // A pipe at the end of a line goes on in the next.
            in_pipe = simple.end == End::Pipe || (in_pipe && simple.end == End::Line && simple.words.is_empty());
            match simple.end {
                End::Open => flow.open(role),
                End::Close => flow.close(),
                _ if in_pipe => {}
                _ => flow.end_pipeline(),
            }
            if simple.end == End::Line && std::mem::take(&mut flow.line_has_shell) {
                for body in &simple.here_documents {
                    flow.follow(body);
                }
            }
        }
        flow
    }

    fn command(&mut self, simple: &Simple<'_>) -> Role {
        if self.groups.last().is_some_and(|group| group.role == Role::Address) {
            self.fetched.extend(simple.words.first().map(|word| without_secrets(word)));
            return Role::Other;
        }
        let substituted: Vec<String> =
            simple.substitutions.iter().flat_map(|inner| self.follow(inner).fetched).collect();
        let words = match peeled(&simple.words) {
            // Such as `$SUDO`.
            [variable, rest @ ..] if is_wrapper_variable(variable) && !rest.is_empty() => peeled(rest),
            words => words,
        };
        let Some((program, arguments)) = words.split_first() else { return Role::Other };
        let name = bare_name(program).to_ascii_lowercase();
        if matches!(name.as_str(), "echo" | "printf") {
            self.fetched.extend(substituted);
        } else if let Some((_, valued)) = DOWNLOADERS.iter().find(|(known, _)| *known == name) {
            self.fetched.extend(addresses(&name, valued, arguments));
        } else if EVALUATORS.contains(&name.as_str()) {
            if arguments.is_empty() {
                self.run_input();
            }
            if name != "eval" {
                self.run.extend(substituted);
            }
            self.inline(&arguments.join(" "), true);
            return Role::Code;
        } else if let Some(language) = Language::of(program) {
            return self.interpreter(language, arguments, simple);
        } else if name.ends_with("downloadstring") {
            return Role::Address;
        } else if program.starts_with(['$', '`']) {
            self.inline(&words.join(" "), false);
        } else {
            self.handed_on(&name, arguments);
        }
        Role::Other
    }

    fn interpreter(&mut self, language: &Language, arguments: &[String], simple: &Simple<'_>) -> Role {
        match language.code(arguments) {
            Code::Input => {
                self.run_input();
                self.line_has_shell |= language.is_shell;
                if let Some(code) = &simple.here_string {
                    self.inline(code, language.is_shell);
                }
                Role::Code
            }
            Code::Inline(code) => {
                self.inline(&code.join(" "), language.is_shell);
                if code.last().is_none_or(|word| EVALUATORS.contains(&word.as_str())) {
                    Role::Code
                } else {
                    Role::Other
                }
            }
            Code::Named => Role::Other,
        }
    }

    /// Follows the script of `su -c`, of `ssh`, or of a shell that something such as `docker run` starts.
    fn handed_on(&mut self, program: &str, arguments: &[String]) {
        let shell = arguments.iter().enumerate().find_map(|(at, word)| {
            Language::of(word).filter(|language| language.is_shell && word != ".").map(|language| (language, at))
        });
        if let Some(Code::Inline(code)) = shell.map(|(language, at)| language.code(&arguments[at + 1..])) {
            self.inline(&code.join(" "), true);
        } else if matches!(program, "su" | "runuser" | "ssh" | "cmd") {
            match arguments.iter().find(|word| word.contains(' ')) {
                Some(code) => self.inline(code, true),
                None if program == "su" => self.run_input(),
                None => {}
            }
        }
    }

    /// Takes code that is given as an argument.
    fn inline(&mut self, code: &str, is_shell: bool) {
        let code = code.trim();
        if let Some(inner) = code.strip_prefix('`').and_then(|rest| rest.split('`').next()) {
            let fetched = self.follow(inner).fetched;
            self.run.extend(fetched);
        } else if code.starts_with("$(") {
            let inner = lexer::split(code).next().and_then(|simple| simple.substitutions.first().copied());
            let fetched = self.follow(inner.unwrap_or_default()).fetched;
            self.run.extend(fetched);
        }
        if is_shell {
            let inner = self.follow(code);
            if inner.runs_input {
                self.run_input();
            }
            self.fetched.extend(inner.fetched);
        }
    }

    fn follow(&mut self, script: &str) -> Self {
        let mut inner = Self::through(script, self.depth + 1);
        self.run.append(&mut inner.run);
        inner
    }

    fn run_input(&mut self) {
        self.runs_input = true;
        self.run_from(self.pipeline);
    }

    fn run_from(&mut self, start: usize) {
        self.run.extend(self.fetched.drain(start.min(self.fetched.len())..));
    }

    fn open(&mut self, role: Role) {
        self.groups.push(Group { pipeline: self.pipeline, start: self.fetched.len(), role });
    }

    fn close(&mut self) {
        // A pattern of `case` ends in a `)` too.
        let Some(group) = self.groups.pop() else { return self.end_pipeline() };
        if group.role == Role::Code {
            self.run_from(group.start);
        }
        self.pipeline = group.pipeline;
    }

    /// Every command of a group may read what is piped into the group.
    fn end_pipeline(&mut self) {
        let fed = self.groups.last().filter(|group| group.pipeline < group.start);
        self.pipeline = fed.map_or(self.fetched.len(), |group| group.pipeline);
    }
}

fn is_wrapper_variable(word: &str) -> bool {
    word.starts_with('$') && word.to_ascii_lowercase().contains("sudo") && !word.starts_with("$(")
}

/// What a download command fetches. Flags and their values are left out, since they may hold a token.
fn addresses(program: &str, valued_letters: &str, arguments: &[String]) -> Vec<String> {
    let takes_value = |flag: &str| {
        let Some(name) = flag.strip_prefix('-').filter(|name| !name.contains('=')) else { return false };
        if name.starts_with('-') || valued_letters.is_empty() {
            let name = name.to_ascii_lowercase();
            return !name.starts_with("-no-") && VALUED_FLAGS.iter().any(|part| name.contains(part));
        }
        name.find(|letter| valued_letters.contains(letter)).is_some_and(|at| at + 1 == name.len())
    };
    let mut operands = Vec::new();
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let word = word.strip_prefix("--url=").unwrap_or(word);
        if takes_value(word) {
            words.next();
        } else if !word.starts_with('-') {
            operands.push(word);
        }
    }
    let shown: Vec<String> =
        operands.iter().filter(|word| word.contains("://")).map(|word| without_secrets(word)).collect();
    if !shown.is_empty() || arguments.is_empty() {
        return shown;
    }
    let likely = operands.into_iter().filter(|word| word.contains(['$', '.', '/', '%'])).map(without_secrets);
    vec![std::iter::once(program.to_owned()).chain(likely).collect::<Vec<_>>().join(" ")]
}
