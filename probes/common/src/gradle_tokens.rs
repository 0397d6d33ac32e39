//! Splits Groovy or Kotlin into words, strings and bracketed groups, without the comments.

use codegenie_sdk::text::Lines;
use codegenie_sdk::{Refusal, RefusalKind, caps};

/// What a script is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// As in `build.gradle`.
    Groovy,
    /// As in `build.gradle.kts`.
    Kotlin,
}

impl Language {
    /// Tells by the name of the file.
    pub fn of(file: &str) -> Self {
        if file.ends_with(".kts") { Self::Kotlin } else { Self::Groovy }
    }
}

/// One piece of a script.
#[derive(Debug)]
pub struct Token<'a> {
    /// The line on which it starts.
    pub line: u32,
    /// What it is.
    pub kind: Kind<'a>,
}

/// What a token is.
#[derive(Debug)]
pub enum Kind<'a> {
    /// A name or a number.
    Word(&'a str),
    /// A string as written, with any `$` in it.
    Text(&'a str),
    /// Any other character.
    Symbol(u8),
    /// A `;`, or a line's end outside `()` and `[]`.
    End,
    /// By its opening bracket.
    Group(u8, Vec<Token<'a>>),
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    lines: Lines<'a>,
    language: Language,
}

/// The tokens of a whole script.
pub fn read(text: &str, language: Language) -> Result<Vec<Token<'_>>, Refusal> {
    let at = if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 };
    Reader { text, at, lines: Lines::new(text), language }.tokens(None, 0)
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// Up to the bracket `close`, or the end of the text.
    fn tokens(&mut self, close: Option<u8>, depth: usize) -> Result<Vec<Token<'a>>, Refusal> {
        let opened = self.lines.at(self.at);
        if depth > caps::DEPTH {
            let message = format!("it nests deeper than {} levels", caps::DEPTH);
            return Err(Refusal { line: Some(opened), ..Refusal::new(RefusalKind::DepthCapExceeded, message) });
        }
        let mut tokens: Vec<Token> = Vec::new();
        while let Some(&byte) = self.rest().first() {
            if self.skip_blank()? {
                continue;
            }
            let line = self.lines.at(self.at);
            let kind = match byte {
                b'"' | b'\'' | b'`' => self.string(&[byte; 3], line, depth)?,
                b'/' if self.starts_pattern(tokens.last()) => self.string(b"/", line, depth)?,
                b'$' if self.language == Language::Groovy && self.rest().starts_with(b"$/") => {
                    self.dollar_string(line)?
                }
                _ if is_word(byte) => self.word(),
                _ => {
                    self.at += 1;
                    match byte {
                        b'(' => Kind::Group(byte, self.tokens(Some(b')'), depth + 1)?),
                        b'[' => Kind::Group(byte, self.tokens(Some(b']'), depth + 1)?),
                        b'{' => Kind::Group(byte, self.tokens(Some(b'}'), depth + 1)?),
                        _ if Some(byte) == close => return Ok(tokens),
                        b')' | b']' | b'}' => return Err(Refusal::malformed(line, "a bracket closes nothing")),
                        b'\n' if matches!(close, Some(b')' | b']')) => continue,
                        b'\n' | b';' => Kind::End,
                        _ => Kind::Symbol(byte),
                    }
                }
            };
            tokens.push(Token { line, kind });
        }
        if close.is_some() { Err(Refusal::malformed(opened, "a bracket is never closed")) } else { Ok(tokens) }
    }

    /// Skips a space, a comment or a continued line's end, if one is next.
    fn skip_blank(&mut self) -> Result<bool, Refusal> {
        match self.rest() {
            [b' ' | b'\t' | b'\x0c', ..] => self.at += 1,
            [b'\\', b'\n', ..] => self.at += 2,
            [b'/', b'/', ..] => self.at += self.rest().iter().take_while(|byte| **byte != b'\n').count(),
            [b'/', b'*', ..] => self.skip_comment()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Only Kotlin's comments nest.
    fn skip_comment(&mut self) -> Result<(), Refusal> {
        let line = self.lines.at(self.at);
        let mut open = 0usize;
        loop {
            match self.rest() {
                [] => return Err(Refusal::malformed(line, "a comment is never closed")),
                [b'/', b'*', ..] if open == 0 || self.language == Language::Kotlin => open += 1,
                [b'*', b'/', ..] => open -= 1,
                _ => {
                    self.at += 1;
                    continue;
                }
            }
            self.at += 2;
            if open == 0 {
                return Ok(());
            }
        }
    }

    /// In Groovy, a `/` where no division can be starts a string.
    fn starts_pattern(&self, previous: Option<&Token>) -> bool {
        let is_operand = |token: &Token| match token.kind {
            Kind::Word(word) => !matches!(word, "return" | "case"),
            Kind::Text(_) | Kind::Group(..) => true,
            Kind::Symbol(_) | Kind::End => false,
        };
        self.language == Language::Groovy && !previous.is_some_and(is_operand)
    }

    fn word(&mut self) -> Kind<'a> {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| is_word(**byte)).count();
        Kind::Word(&self.text[start..self.at])
    }

    /// `longest` is the longest form of its quote.
    fn string(&mut self, longest: &[u8], line: u32, depth: usize) -> Result<Kind<'a>, Refusal> {
        let quote = if self.rest().starts_with(longest) { longest } else { &longest[..1] };
        let is_raw = self.language == Language::Kotlin && quote.len() == 3;
        self.at += quote.len();
        let start = self.at;
        // A triple quote ends at the last three of a run.
        while !self.rest().starts_with(quote) || (quote.len() == 3 && self.rest().get(3) == Some(&quote[0])) {
            match self.rest() {
                [] => return Err(Refusal::malformed(line, "a string is never closed")),
                [b'\n', ..] if quote.len() < longest.len() => {
                    return Err(Refusal::malformed(line, "a string is never closed"));
                }
                [b'\\', next, ..] if !is_raw && (quote != b"/" || *next == b'/') => self.at += 2,
                [b'$', b'{', ..] if quote[0] == b'"' => {
                    self.at += 2;
                    self.tokens(Some(b'}'), depth + 1)?;
                }
                _ => self.at += 1,
            }
        }
        let content = &self.text[start..self.at];
        self.at += quote.len();
        Ok(if quote == b"`" { Kind::Word(content) } else { Kind::Text(content) })
    }

    /// Groovy's `$/…/$`.
    fn dollar_string(&mut self, line: u32) -> Result<Kind<'a>, Refusal> {
        let found = self.text[self.at + 2..].split_once("/$");
        let (content, _) = found.ok_or_else(|| Refusal::malformed(line, "a string is never closed"))?;
        self.at += content.len() + 4;
        Ok(Kind::Text(content))
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

impl<'a> Token<'a> {
    /// Its letters, if it is a word.
    pub fn word(&self) -> Option<&'a str> {
        if let Kind::Word(word) = self.kind { Some(word) } else { None }
    }

    /// Its content, if it is a string.
    pub fn text(&self) -> Option<&'a str> {
        if let Kind::Text(text) = self.kind { Some(text) } else { None }
    }

    /// Whether it is that symbol.
    pub fn is(&self, symbol: u8) -> bool {
        matches!(self.kind, Kind::Symbol(own) if own == symbol)
    }

    /// What it holds, if it is a group in that bracket.
    pub fn group(&self, bracket: u8) -> Option<&[Self]> {
        match &self.kind {
            Kind::Group(own, tokens) if *own == bracket => Some(tokens),
            _ => None,
        }
    }
}

/// Splits a block at each end that doesn't continue, and drops the ends.
pub fn statements<'t, 'a>(block: &'t [Token<'a>]) -> Vec<Vec<&'t Token<'a>>> {
    let mut statements: Vec<Vec<&Token>> = Vec::new();
    for line in block.split(|token| matches!(token.kind, Kind::End)).filter(|line| !line.is_empty()) {
        let follows = line[0].is(b'.') || line[0].is(b'?') || line[0].group(b'{').is_some();
        let is_open = |earlier: &[&Token]| earlier.last().is_some_and(|last| b",.+=:".iter().any(|one| last.is(*one)));
        match statements.last_mut() {
            Some(earlier) if follows || is_open(earlier) => earlier.extend(line),
            _ => statements.push(line.iter().collect()),
        }
    }
    statements
}
