//! Finds what a build or settings script declares, and the first place where that takes running it.

mod notation;
mod plugins;

pub(crate) use codegenie_probe_common::gradle_tokens::Language;
use codegenie_probe_common::gradle_tokens::{self as tokens, Kind, Token, statements};
use codegenie_sdk::{Refusal, text};

use crate::coordinate::{Coordinate, MAX_PART, Plugin};
use crate::lockfile::Scope;
pub(crate) use notation::Notation;
use notation::Variables;

/// Blocks that name versions or rules for libraries, and add none.
const WITHOUT_DEPENDENCIES: &[&str] =
    &["constraints", "dependencyManagement", "components", "modules", "attributesSchema"];
/// Calls in a `dependencies` block that add none, such as the filters of a shaded jar.
const NO_CONFIGURATIONS: &[&str] = &["exclude", "include", "registerTransform"];
/// Calls anywhere that change which library or version is used.
const OVERRIDES: &[&str] =
    &["useVersion", "useTarget", "force", "forcedModules", "substitute", "strictly", "detachedConfiguration"];
/// Methods that only look at a set of dependencies.
const READERS: &[&str] = &["each", "forEach", "any", "find", "findAll", "filter", "map", "collect", "isEmpty"];

#[derive(Debug, Default)]
pub(crate) struct Script {
    /// `rootProject.name`.
    pub(crate) root_name: Option<String>,
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) plugins: Vec<Plugin>,
    pub(crate) catalog_imports: Vec<CatalogImport>,
    /// The line of the first dependency that is not literal.
    pub(crate) first_unread: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct Declaration {
    pub(crate) configuration: String,
    pub(crate) notation: Notation,
    pub(crate) scope: Scope,
    /// Whether it is the module's own, under no condition.
    pub(crate) always_applies: bool,
    pub(crate) line: u32,
}

/// A catalog that the settings name.
#[derive(Debug)]
pub(crate) struct CatalogImport {
    pub(crate) name: String,
    /// From the script's folder.
    pub(crate) file: String,
    pub(crate) line: u32,
}

/// Where in a script a statement is.
#[derive(Clone, Copy)]
struct Context {
    scope: Scope,
    always_applies: bool,
}

#[derive(Default)]
struct Reader<'a> {
    script: Script,
    variables: Variables<'a>,
}

pub(crate) fn parse(text: &str, language: Language) -> Result<Script, Refusal> {
    if let Some(line) = text::merge_marker(text) {
        return Err(Refusal::malformed(line, "it is not a script").or_merge_conflict(text));
    }
    let tokens = tokens::read(text, language)?;
    let mut reader = Reader::default();
    reader.code(&tokens, Context { scope: Scope::Code, always_applies: true });
    Ok(reader.script)
}

impl<'a> Reader<'a> {
    fn unread(&mut self, line: u32) {
        self.script.first_unread.get_or_insert(line);
    }

    /// Anything but a `dependencies` block.
    fn code(&mut self, block: &[Token<'a>], context: Context) {
        for statement in statements(block) {
            match statement[..] {
                [first, ..] if first.word() == Some("import") => {}
                [root, _, name, _, value] if root.word() == Some("rootProject") && name.word() == Some("name") => {
                    self.script.root_name = value.text().filter(|name| !name.contains('$')).map(str::to_owned);
                }
                _ if self.variable(&statement) => {}
                [name, sign, ..] if sign.is(b'=') => {
                    self.variables.remove(name.word().unwrap_or_default());
                    self.expression(&statement, context);
                }
                _ => self.expression(&statement, context),
            }
        }
    }

    fn expression(&mut self, tokens: &[&Token<'a>], context: Context) {
        let nested = Context { always_applies: false, ..context };
        for (at, token) in tokens.iter().enumerate() {
            match (&token.kind, label(&tokens[..at])) {
                (Kind::Group(b'{', block), Some("dependencies")) => {
                    self.dependencies(block, if at == 1 { context } else { nested });
                }
                (Kind::Group(b'{', block), Some("buildscript")) => {
                    self.code(block, Context { scope: Scope::Scripts, ..nested })
                }
                (Kind::Group(b'{', block), Some("plugins")) => {
                    self.script.plugins.extend(plugins::read(block));
                    self.code(block, nested);
                }
                (Kind::Group(b'{', block), Some("versionCatalogs")) => self.catalogs(block),
                (Kind::Group(b'{', _), Some(label)) if WITHOUT_DEPENDENCIES.contains(&label) => {}
                (Kind::Group(_, block), _) => self.code(block, nested),
                _ if may_add_packages(&tokens[at..]) => self.unread(token.line),
                _ => {}
            }
        }
    }

    /// Stores `val name = NOTATION`, unless that is not literal.
    fn variable(&mut self, statement: &[&Token<'a>]) -> bool {
        let [keyword, name, sign, value @ ..] = statement else { return false };
        let (Some("val" | "def"), Some(name), true) = (keyword.word(), name.word(), sign.is(b'=')) else {
            return false;
        };
        let notations = notation::read(value, &self.variables).unwrap_or_default();
        self.variables.remove(name);
        // A string may also be put to uses that are not followed.
        let is_string = value.iter().all(|token| token.text().is_some() || token.group(b'[').is_some());
        match &notations[..] {
            [only] if !is_string => self.variables.insert(name, only.clone()),
            _ => return false,
        };
        true
    }

    fn dependencies(&mut self, block: &[Token<'a>], context: Context) {
        for statement in statements(block) {
            let mut rest = &statement[..];
            let mut context = context;
            while let [first, after @ ..] = rest {
                match (first.word(), first.group(b'{'), after) {
                    (Some("if"), _, [_, body @ ..]) | (Some("else"), _, body) => rest = body,
                    (_, Some(block), _) => {
                        self.dependencies(block, Context { always_applies: false, ..context });
                        rest = after;
                    }
                    _ => break,
                }
                context.always_applies = false;
            }
            match rest.first().map(|first| first.word().unwrap_or_default()) {
                None => {}
                Some(word) if WITHOUT_DEPENDENCIES.contains(&word) || NO_CONFIGURATIONS.contains(&word) => {}
                Some("val" | "def" | "var") if self.variable(rest) => {}
                Some("val" | "def" | "var") => self.expression(rest, context),
                Some(_) if self.declaration(rest, context).is_some() => {}
                Some(_) => self.unread(rest[0].line),
            }
        }
    }

    /// `CONFIGURATION NOTATION`, with or without brackets and a block, or `add("CONFIGURATION", NOTATION)`.
    fn declaration(&mut self, statement: &[&Token<'a>], context: Context) -> Option<()> {
        let (first, mut rest) = statement.split_first()?;
        let mut configuration = first.word().or(first.text())?;
        let mut sets_version = false;
        if let Some((block, before)) = rest.split_last().and_then(|(last, before)| Some((last.group(b'{')?, before))) {
            sets_version = block.iter().any(|token| token.word() == Some("version"));
            rest = before;
        }
        let mut arguments = match rest {
            [only] if only.group(b'(').is_some() => Vec::from_iter(only.group(b'(')?),
            _ => rest.to_vec(),
        };
        if configuration == "add" {
            configuration = arguments.first()?.text()?;
            arguments = arguments.get(2..)?.to_vec();
        }
        let notations = notation::read(&arguments, &self.variables).filter(|_| configuration.len() <= MAX_PART)?;
        let is_literal = !sets_version && !notations.iter().any(Notation::is_computed);
        for mut notation in notations {
            if let (Notation::Library(library), true) = (&mut notation, sets_version) {
                library.version.exact = None;
            }
            let Context { scope, always_applies } = context;
            let configuration = configuration.to_owned();
            self.script.declarations.push(Declaration {
                configuration,
                notation,
                scope,
                always_applies,
                line: first.line,
            });
        }
        is_literal.then_some(())
    }

    /// Only a catalog that is a file and nothing more is understood: `create("name") { from(files("FILE")) }`.
    fn catalogs(&mut self, block: &[Token<'a>]) {
        for statement in statements(block) {
            match catalog_import(&statement) {
                Some(import) => self.script.catalog_imports.push(import),
                None => self.unread(statement[0].line),
            }
        }
    }
}

fn catalog_import(statement: &[&Token]) -> Option<CatalogImport> {
    let (name, body) = match statement {
        [name, body] => (name.word()?, body),
        [_create, name, body] => (name.group(b'(')?.first()?.text()?, body),
        _ => return None,
    };
    let [from] = &statements(body.group(b'{')?)[..] else { return None };
    let call = match from[..] {
        [_, inner] => Vec::from_iter(inner.group(b'(')?),
        _ => from[1..].to_vec(),
    };
    let [function, file] = call[..] else { return None };
    let file = file.group(b'(')?.first()?.text()?;
    let is_import = from[0].word() == Some("from") && function.word() == Some("files");
    is_import.then(|| CatalogImport { name: name.to_owned(), file: file.to_owned(), line: function.line })
}

/// The name before a block, and before its arguments if it has any.
fn label<'a>(before: &[&Token<'a>]) -> Option<&'a str> {
    match before {
        [.., name, arguments] if arguments.group(b'(').is_some() => name.word(),
        _ => before.last()?.word(),
    }
}

/// Whether code outside a `dependencies` block starts with a way to bring in or replace a library.
fn may_add_packages(tokens: &[&Token]) -> bool {
    if let Some(text) = tokens[0].text() {
        let version = Coordinate::parse(text).and_then(|coordinate| coordinate.version.written);
        return version
            .is_some_and(|version| version.starts_with(|first: char| first.is_ascii_digit() || "$+[".contains(first)));
    }
    match (tokens[0].word(), &tokens[1..]) {
        (Some(word), [next, ..]) if OVERRIDES.contains(&word) => !next.is(b'.') && !next.is(b':'),
        (Some("dependencies"), [next, ..]) if next.group(b'(').is_some_and(|inner| !inner.is_empty()) => true,
        (Some("dependencies"), [dot, method, ..]) if dot.is(b'.') => {
            method.word().is_none_or(|name| !READERS.contains(&name))
        }
        (Some("apply"), [next, ..]) if next.group(b'(').is_some() => {
            next.group(b'(').into_iter().flatten().any(is_address)
        }
        (Some("apply"), [_from, _colon, script, ..]) => is_address(script),
        _ => false,
    }
}

/// A script that is applied from outside the repository can declare anything.
fn is_address(token: &Token) -> bool {
    token.text().is_some_and(|text| text.contains("://"))
}
