//! Reads the arguments with which a script names a dependency.

use codegenie_probe_common::FastMap;
use codegenie_probe_common::gradle_tokens::Token;

use crate::coordinate::{Coordinate, MAX_PART, Version};

/// Calls that only choose a variant of their argument.
const WRAPPERS: &[&str] = &["platform", "enforcedPlatform", "testFixtures", "create"];
/// Calls that name a part of Gradle itself.
const BUILT_IN: &[&str] = &["gradleApi", "gradleTestKit", "gradleKotlinDsl", "localGroovy"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Notation {
    Library(Coordinate),
    /// Names joined by dots, which are a catalog's if they start with its name.
    Accessor(String),
    /// A module of the same build, such as `:app:core`.
    Module(String),
}

/// The notations that are stored under a name.
pub(super) type Variables<'a> = FastMap<&'a str, Notation>;

/// What a list of arguments names; none unless all of it is understood.
pub(super) fn read(tokens: &[&Token], variables: &Variables) -> Option<Vec<Notation>> {
    let arguments = arguments(tokens);
    if arguments.iter().any(|argument| named(argument).is_some()) {
        let version = match value(&arguments, "version") {
            Some(version) => version_of(version)?,
            None => Version::default(),
        };
        let coordinate =
            Coordinate::new(text(value(&arguments, "group")?)?, text(value(&arguments, "name")?)?, version)?;
        return Some(vec![Notation::Library(coordinate)]);
    }
    if let [group, artifact, rest @ ..] = &arguments[..]
        && let Some(group) = text(group).filter(|group| !group.contains(':'))
    {
        let version = rest.first().map_or(Some(Version::default()), |version| version_of(version))?;
        return Some(vec![Notation::Library(Coordinate::new(group, text(artifact)?, version)?)]);
    }
    let each: Option<Vec<_>> = arguments.iter().map(|argument| one(argument, variables)).collect();
    each.filter(|each| !each.is_empty()).map(|each| each.concat())
}

fn one(argument: &[&Token], variables: &Variables) -> Option<Vec<Notation>> {
    let notation = match argument {
        [only] if only.text().is_some() => Notation::Library(Coordinate::parse(only.text()?)?),
        [only] => match only.word() {
            Some("rootProject") => Notation::Module(":".to_owned()),
            Some(name) => variables.get(name)?.clone(),
            None => return read(&Vec::from_iter(only.group(b'[').or(only.group(b'('))?), variables),
        },
        [function, inner] => return call(function.word()?, &Vec::from_iter(inner.group(b'(')?), variables),
        _ => accessor(argument)?,
    };
    Some(vec![notation])
}

fn call(function: &str, tokens: &[&Token], variables: &Variables) -> Option<Vec<Notation>> {
    let arguments = arguments(tokens);
    let notation = match function {
        _ if WRAPPERS.contains(&function) => return read(tokens, variables),
        _ if BUILT_IN.contains(&function) => return Some(Vec::new()),
        "project" => {
            let module = text(value(&arguments, "path").or(arguments.first().copied())?)?;
            Notation::Module((module.len() <= MAX_PART).then(|| module.to_owned())?)
        }
        "kotlin" => {
            let written = arguments.get(1).map(|version| named(version).map_or(*version, |(_, value)| value));
            let version = written.map_or(Some(Version::default()), version_of)?;
            let artifact = format!("kotlin-{}", text(arguments.first()?)?);
            Notation::Library(Coordinate::new("org.jetbrains.kotlin", &artifact, version)?)
        }
        _ => return None,
    };
    Some(vec![notation])
}

/// `libs.drum.kit`, with or without `.get()`, or `projects.app.dataLayer`.
fn accessor(mut tokens: &[&Token]) -> Option<Notation> {
    while let [before @ .., dot, method, call] = tokens
        && dot.is(b'.')
        && matches!(method.word(), Some("get" | "asProvider"))
        && call.group(b'(').is_some()
    {
        tokens = before;
    }
    let name = |part: &[&Token]| if let [only] = part { only.word().map(str::to_owned) } else { None };
    let names: Vec<String> = tokens.split(|token| token.is(b'.')).map(name).collect::<Option<_>>()?;
    let dotted = Some(names.join(".")).filter(|dotted| dotted.len() <= MAX_PART)?;
    let Some(module) = dotted.strip_prefix("projects").filter(|rest| rest.starts_with('.')) else {
        return Some(Notation::Accessor(dotted.strip_prefix("rootProject.").unwrap_or(&dotted).to_owned()));
    };
    let spell = |one: char| if one.is_uppercase() { format!("-{}", one.to_lowercase()) } else { one.to_string() };
    Some(Notation::Module(module.replace('.', ":").chars().map(spell).collect()))
}

fn arguments<'s, 't, 'a>(tokens: &'s [&'t Token<'a>]) -> Vec<&'s [&'t Token<'a>]> {
    tokens.split(|token| token.is(b',')).filter(|argument| !argument.is_empty()).collect()
}

/// `key: value` or `key = value`.
fn named<'s, 't, 'a>(argument: &'s [&'t Token<'a>]) -> Option<(&'a str, &'s [&'t Token<'a>])> {
    let [key, sign, value @ ..] = argument else { return None };
    (sign.is(b':') || sign.is(b'=')).then_some((key.word().or(key.text())?, value))
}

fn value<'s, 't, 'a>(arguments: &[&'s [&'t Token<'a>]], key: &str) -> Option<&'s [&'t Token<'a>]> {
    arguments.iter().filter_map(|argument| named(argument)).find(|(own, _)| *own == key).map(|(_, value)| value)
}

fn text<'a>(argument: &[&Token<'a>]) -> Option<&'a str> {
    if let [only] = argument { only.text() } else { None }
}

/// A variable is written as it would be in a string.
fn version_of(argument: &[&Token]) -> Option<Version> {
    match text(argument) {
        Some(version) => Version::first_exact([version]),
        None => {
            let names: Vec<&str> = argument.iter().filter_map(|token| token.word()).collect();
            Version::first_exact([format!("${{{}}}", names.join(".")).as_str()])
        }
    }
}

impl Notation {
    /// Whether its name is known, and its version is left to the script's code.
    pub(super) fn is_computed(&self) -> bool {
        matches!(self, Self::Library(library) if library.version.written.as_ref().is_some_and(|one| one.contains('$')))
    }
}
