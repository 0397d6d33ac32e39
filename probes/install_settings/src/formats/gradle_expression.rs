//! Reads as much of a Groovy or Kotlin expression as is plain without running it.

use codegenie_probe_common::gradle_tokens::{Kind, Token, statements};

use crate::variables::Definition;

/// Calls and maps whose argument is the name of a property or a variable.
const LOOKUPS: &[&str] = &[
    "property",
    "findProperty",
    "getProperty",
    "hasProperty",
    "gradleProperty",
    "systemProperty",
    "getenv",
    "environmentVariable",
    "properties",
    "extra",
    "ext",
];
const KEYWORDS: &[&str] = &["new", "as", "String", "if", "else", "null", "true", "false", "it", "return"];

/// The texts that an expression may stand for, with `${name}` for a variable. Only `+` joins two.
pub(super) fn texts(expression: &[&Token]) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    let mut joins = false;
    for (at, token) in expression.iter().enumerate() {
        let is_receiver = |next: &&Token| next.is(b'.') || matches!(next.kind, Kind::Group(..));
        let pieces = match &token.kind {
            Kind::Text(text) => vec![(*text).to_owned()],
            Kind::Word(word) if KEYWORDS.contains(word) || expression.get(at + 1).is_some_and(is_receiver) => continue,
            Kind::Word(word) => vec![format!("${{{word}}}")],
            Kind::Group(_, inner) => {
                let callee = at.checked_sub(1).and_then(|before| expression[before].word());
                let mut pieces = self::texts(&inner.iter().collect::<Vec<_>>());
                let is_lookup = callee.is_some_and(|callee| LOOKUPS.contains(&callee));
                if let Some(name) = pieces.first_mut().filter(|name| is_lookup && !name.contains('$')) {
                    *name = format!("${{{name}}}");
                }
                pieces
            }
            Kind::Symbol(b'.') => continue,
            Kind::Symbol(_) | Kind::End => {
                joins = token.is(b'+');
                continue;
            }
        };
        for piece in pieces {
            match texts.last_mut().filter(|_| joins) {
                Some(last) => last.push_str(&piece),
                None => texts.push(piece),
            }
            joins = false;
        }
    }
    texts
}

/// Like [`texts`], but an expression of calls alone is known by their names.
pub(super) fn addresses(expression: &[&Token]) -> Vec<String> {
    let mut texts = texts(expression);
    if texts.is_empty() {
        let mut words = Vec::new();
        collect_words(expression.iter().copied(), &mut words);
        texts.extend(words.into_iter().map(|word| format!("${{{word}}}")));
    }
    texts
}

fn collect_words<'t, 'a: 't>(tokens: impl Iterator<Item = &'t Token<'a>>, words: &mut Vec<&'a str>) {
    for token in tokens {
        match &token.kind {
            Kind::Word(word) => words.push(word),
            Kind::Group(_, inner) => collect_words(inner.iter(), words),
            _ => {}
        }
    }
}

/// Each `name = …`, `val name: Type = …`, `extra["name"] = …` and `set("name", …)`, at any depth.
pub(super) fn collect_definitions(block: &[Token], definitions: &mut Vec<Definition>) {
    for statement in statements(block) {
        if let Some((name, value)) = assignment(&statement).filter(|(name, _)| name.len() <= 200) {
            // A closure's statements are read below.
            let value: Vec<&Token> = value.into_iter().filter(|token| token.group(b'{').is_none()).collect();
            let line = statement[0].line;
            definitions.extend(texts(&value).into_iter().map(|value| Definition { name: name.into(), value, line }));
        }
        for inner in statement.iter().filter_map(|token| token.group(b'{')) {
            collect_definitions(inner, definitions);
        }
    }
}

fn assignment<'t, 'a>(statement: &[&'t Token<'a>]) -> Option<(&'a str, Vec<&'t Token<'a>>)> {
    if let [.., callee, arguments] = statement
        && callee.word() == Some("set")
        && let [name, _comma, value @ ..] = arguments.group(b'(')?
    {
        return Some((name.text()?, value.iter().collect()));
    }
    let equals = statement.iter().position(|token| token.is(b'=') || token.word() == Some("by"))?;
    let target = statement[..equals].split(|token| token.is(b':')).next()?.iter().rfind(|token| !token.is(b'+'))?;
    let name = target.word().or_else(|| target.group(b'[')?.first()?.text())?;
    let is_delegate = |token: &&Token| statement[equals].word().is_some() && token.word().is_some();
    Some((name, statement[equals + 1..].iter().copied().filter(|token| !is_delegate(token)).collect()))
}
