//! The repositories, remote scripts and outside builds of a Gradle script.

use codegenie_probe_common::gradle_tokens::{self, Kind, Language, Token, statements};
use codegenie_sdk::{Refusal, path};

use super::gradle_expression::{addresses, collect_definitions, texts};
use crate::address;
use crate::catalog::Tool;
use crate::files::Format;
use crate::recorder::Recorder;
use crate::references::Family;
use crate::search::check_key;
use crate::variables::{Definition, Variables};

/// A script without any of these is not parsed.
const MARKERS: &[&str] = &["epositor", "maven", "ivy", "flatDir", "from", "includeBuild", "\\u"];
const REPOSITORIES: &[&str] = &["maven", "ivy", "flatDir"];
/// What gives a repository its address.
const ADDRESSES: &[&str] =
    &["url", "setUrl", "artifactUrls", "setArtifactUrls", "artifactPattern", "ivyPattern", "dir", "dirs", "setDirs"];
const PUBLISHING: &[&str] = &["publishing", "uploadArchives", "nexusPublishing", "PublishingExtension"];
/// In a publishing block, these lead back to the project's own repositories.
const PROJECTS: &[&str] = &["project", "rootProject", "allprojects", "subprojects", "buildscript"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Script,
    Repositories,
    Publishing,
    Apply,
}

struct Reader<'r, 'a> {
    variables: Variables,
    recorder: &'r mut Recorder<'a>,
}

pub(crate) fn read(text: &str, recorder: &mut Recorder) -> Result<(), Refusal> {
    if !MARKERS.iter().any(|marker| text.contains(marker)) {
        return Ok(());
    }
    let tokens = parse(recorder.file, text)?;
    let variables = Variables::new(Family::Gradle, definitions(&tokens));
    Reader { variables, recorder }.block(&tokens, Scope::Script)
}

pub(crate) fn definitions_in(file: &str, text: &str) -> Result<Vec<Definition>, Refusal> {
    Ok(definitions(&parse(file, text)?))
}

fn parse<'a>(file: &str, text: &'a str) -> Result<Vec<Token<'a>>, Refusal> {
    gradle_tokens::read(text, Language::of(file)).map_err(|refusal| refusal.or_merge_conflict(text))
}

fn definitions(tokens: &[Token]) -> Vec<Definition> {
    let mut definitions = Vec::new();
    collect_definitions(tokens, &mut definitions);
    // `url = url` sets a repository's address from a variable, and doesn't define that variable.
    definitions.retain(|definition| definition.value != format!("${{{}}}", definition.name));
    definitions
}

impl Reader<'_, '_> {
    fn block(&mut self, block: &[Token], scope: Scope) -> Result<(), Refusal> {
        statements(block).iter().try_for_each(|statement| self.statement(statement, scope))
    }

    /// A name sets the scope for the rest of its statement, so `a.b { }` reads like `a { b { } }`.
    fn statement(&mut self, statement: &[&Token], outer: Scope) -> Result<(), Refusal> {
        let mut scope = outer;
        let mut at = 0;
        while let Some(token) = statement.get(at) {
            at += 1;
            let rest = &statement[at..];
            match &token.kind {
                Kind::Symbol(b'\\') => return Err(Refusal::malformed(token.line, "a name has an escape in it")),
                Kind::Symbol(b',') | Kind::Word("else") if scope == Scope::Publishing => scope = outer,
                Kind::Group(_, inner) => {
                    if inner.first().and_then(Token::word) == Some("PublishingExtension") {
                        scope = Scope::Publishing;
                    }
                    self.block(inner, scope)?;
                }
                // Groovy lets the name of a method be a string.
                Kind::Word(name) | Kind::Text(name) => {
                    scope = scope_after(name, rest, scope);
                    at += self.call(name, rest, token.line, scope);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Gives the number of tokens in `rest` that it has used up.
    fn call(&mut self, name: &str, rest: &[&Token], line: u32, scope: Scope) -> usize {
        let arguments =
            || rest.first().and_then(|next| next.group(b'(')).unwrap_or_default().iter().collect::<Vec<_>>();
        match (scope, name) {
            (Scope::Publishing, _) => {}
            (Scope::Repositories, _) if ADDRESSES.contains(&name) => {
                let (value, used) = value(rest);
                self.sources(name, value, line);
                return used;
            }
            (Scope::Repositories, _) if REPOSITORIES.contains(&name) => {
                let arguments = arguments();
                let first = arguments.split(|token| token.is(b',')).next().unwrap_or_default();
                let is_named = first.get(1).is_some_and(|second| second.is(b'=') || second.is(b':'));
                let has_closure = first.iter().any(|token| token.group(b'{').is_some() || token.group(b'[').is_some());
                if !is_named && !has_closure {
                    self.sources(name, first, line);
                }
            }
            (Scope::Apply, "from") => {
                let (value, used) = value(rest);
                for written in texts(value) {
                    self.script(&written, line);
                }
                return used;
            }
            (_, "includeBuild" | "gitRepository") => {
                let (value, used) = value(rest);
                for written in texts(value) {
                    self.other_build(name, &written, line);
                }
                return used;
            }
            (Scope::Repositories, _) if !rest.is_empty() => {
                let is_false = |token: &&Token| token.word() == Some("false");
                let is_off = rest.iter().take(2).chain(arguments().first()).any(is_false);
                check_key(Tool::Gradle, "", name, if is_off { "false" } else { "true" }, line, self.recorder);
            }
            _ => {}
        }
        0
    }

    fn sources(&mut self, name: &str, value: &[&Token], line: u32) {
        for written in addresses(value) {
            self.variables.listed_source(line, name, &written, self.recorder);
        }
    }

    /// A local script that ends in `.gradle` is read anyway.
    fn script(&mut self, written: &str, line: u32) {
        let address = self.local(written);
        if address.contains("://") {
            self.variables.listed_source(line, "apply from", written, self.recorder);
        } else if address.ends_with(".groovy") || address.ends_with(".kts") {
            self.recorder.include(path::parent(self.recorder.file), &address, Format::Gradle);
        }
    }

    /// Takes the build's own folders for that of the script.
    fn local(&self, written: &str) -> String {
        let folders = ["$rootDir", "${rootDir}", "$settingsDir", "${settingsDir}", "$projectDir", "${projectDir}"];
        folders.iter().fold(self.variables.peek(written), |text, folder| text.replace(folder, "."))
    }

    fn other_build(&mut self, name: &str, written: &str, line: u32) {
        let place = self.local(written);
        if name == "gitRepository" {
            self.recorder.replaced_remotely(line, address::without_scheme(&address::place(&place)), &place);
        } else if path::resolve(path::parent(self.recorder.file), &place).is_none() {
            self.recorder.replaced_by_folder(line, &place, &place);
        }
    }
}

fn scope_after(name: &str, rest: &[&Token], scope: Scope) -> Scope {
    let opens = rest.first().is_some_and(|next| next.is(b'.') || next.is(b'>') || matches!(next.kind, Kind::Group(..)));
    let is_called = rest.first().is_some_and(|next| matches!(next.kind, Kind::Group(b'(' | b'{', _)));
    let makes_publication = || {
        let first = rest.first().and_then(|next| next.group(b'(')?.first()?.word());
        first.is_some_and(|word| word.ends_with("Publication"))
    };
    match scope {
        Scope::Publishing if opens && PROJECTS.contains(&name) => Scope::Script,
        Scope::Publishing => scope,
        _ if opens && PUBLISHING.contains(&name) => Scope::Publishing,
        _ if is_called && REPOSITORIES.contains(&name) && makes_publication() => Scope::Publishing,
        _ if is_called && REPOSITORIES.contains(&name) => Scope::Repositories,
        _ if opens && matches!(name, "repositories" | "getRepositories") => Scope::Repositories,
        Scope::Script if name == "apply" => Scope::Apply,
        _ => scope,
    }
}

/// What is given to a name, in `a = x`, `a: x`, `a x`, `a(x)` or `a.set(x)`, and how many tokens that takes.
fn value<'s, 't, 'a>(rest: &'s [&'t Token<'a>]) -> (&'s [&'t Token<'a>], usize) {
    let start = match rest {
        [first, second, ..] if first.is(b'=') && second.is(b'=') => return (&[], 0),
        [first, ..] if first.is(b'=') || first.is(b':') => 1,
        [dot, method, ..] if dot.is(b'.') && method.word() == Some("set") => 2,
        [first, ..] if !matches!(first.kind, Kind::Symbol(_)) => 0,
        _ => return (&[], 0),
    };
    let is_next_argument =
        |at: usize| rest[at].is(b',') && rest.get(at + 2).is_some_and(|it| it.is(b':') || it.is(b'='));
    let is_closure = |at: usize| at == start + 1 && rest[at].group(b'{').is_some();
    let end = (start..rest.len()).find(|at| is_next_argument(*at) || is_closure(*at)).unwrap_or(rest.len());
    (&rest[start..end], end)
}
