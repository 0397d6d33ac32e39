//! Splits a `go.mod` or `go.work` into directives: the two share their syntax.

use std::borrow::Cow;

use codegenie_sdk::Refusal;
use codegenie_sdk::text::excerpt;

/// One replacement is copied to all that require the module, so a word's length multiplies.
const MAX_WORD: usize = 1000;
const PUNCTUATION: [char; 5] = ['(', ')', '[', ']', ','];

/// A line, with the verb of its block if it is in one.
pub(crate) struct Directive<'a> {
    pub(crate) line: u32,
    pub(crate) verb: &'a str,
    /// Without their quotes.
    pub(crate) arguments: Vec<Cow<'a, str>>,
    /// What follows `//` on the line.
    pub(crate) comment: &'a str,
}

impl Directive<'_> {
    pub(crate) fn misused(&self, usage: &str) -> Refusal {
        Refusal::malformed(self.line, format!("it should read `{} {usage}`", self.verb))
    }

    pub(crate) fn unknown(&self) -> Refusal {
        Refusal::malformed(self.line, format!("`{}` is no known directive", excerpt(self.verb)))
    }
}

/// Hands each directive to `take`, and stops at the first that either refuses.
pub(crate) fn each_directive<'a>(
    text: &'a str,
    mut take: impl FnMut(Directive<'a>) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let mut block: Option<(&str, u32)> = None;
    for (written, line) in text.lines().zip(1..) {
        let (words, comment) = split(written).map_err(|problem| Refusal::malformed(line, problem))?;
        let (verb, arguments) = match (block, words.as_slice()) {
            (_, []) | (None, [_, "(", ")"]) => continue,
            (None, [verb, "("]) => {
                block = Some((verb, line));
                continue;
            }
            (Some(_), [")"]) => {
                block = None;
                continue;
            }
            (Some((verb, _)), arguments) => (verb, arguments),
            (None, [verb, arguments @ ..]) => (*verb, arguments),
        };
        if arguments.iter().any(|word| matches!(*word, "(" | ")")) {
            return Err(Refusal::malformed(line, "a parenthesis is out of place"));
        }
        let arguments = arguments.iter().map(|word| unquoted(word)).collect::<Option<_>>();
        let arguments = arguments.ok_or_else(|| Refusal::malformed(line, "a string has an unknown escape"))?;
        take(Directive { line, verb, arguments, comment })?;
    }
    block.map_or(Ok(()), |(_, line)| Err(Refusal::malformed(line, "this block is never closed")))
}

/// A line's words, as written, and its comment.
fn split(line: &str) -> Result<(Vec<&str>, &str), &'static str> {
    let mut words = Vec::new();
    let mut rest = line.trim_ascii_start();
    while !rest.is_empty() && !rest.starts_with("//") {
        let length = match rest.as_bytes()[0] {
            b'"' | b'`' => quoted_length(rest.as_bytes()).ok_or("a string is never closed")?,
            _ if rest.starts_with("/*") => return Err("only `//` starts a comment"),
            _ if rest.starts_with(PUNCTUATION) => 1,
            _ => bare_length(rest),
        };
        if length > MAX_WORD {
            return Err("a word is too long");
        }
        words.push(&rest[..length]);
        rest = rest[length..].trim_ascii_start();
    }
    Ok((words, rest.get(2..).unwrap_or_default()))
}

fn bare_length(text: &str) -> usize {
    let ends_word = |&(at, letter): &(usize, char)| {
        letter.is_ascii_whitespace() || PUNCTUATION.contains(&letter) || text[at..].starts_with("//")
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at)
}

fn quoted_length(text: &[u8]) -> Option<usize> {
    let quote = text[0];
    let mut at = 1;
    while *text.get(at)? != quote {
        at += if text[at] == b'\\' && quote == b'"' { 2 } else { 1 };
    }
    Some(at + 1)
}

fn unquoted(word: &str) -> Option<Cow<'_, str>> {
    match word.as_bytes()[0] {
        b'"' if word.contains('\\') => unescaped(&word[1..word.len() - 1]).map(Cow::Owned),
        b'"' | b'`' => Some(word[1..word.len() - 1].into()),
        _ => Some(word.into()),
    }
}

/// Knows those escapes of a Go string that can stand for a letter of a path.
fn unescaped(mut rest: &str) -> Option<String> {
    let mut text = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        let code = |start, end, radix| {
            let number = u32::from_str_radix(escape.get(start..end)?, radix).ok()?;
            Some((char::from_u32(number)?, end))
        };
        let (letter, length) = match escape.chars().next()? {
            letter @ ('\\' | '"') => (letter, 1),
            'x' => code(1, 3, 16)?,
            'u' => code(1, 5, 16)?,
            'U' => code(1, 9, 16)?,
            _ => code(0, 3, 8)?,
        };
        text.push_str(plain);
        text.push(letter);
        rest = &escape[length..];
    }
    Some(text + rest)
}
