//! Splits a script into simple commands and words, in one pass. It never fails: CI steps hold
//! PowerShell and template syntax as well, which a real shell parser would refuse.

/// Words that lead a command without being part of it.
const KEYWORDS: [&str; 10] = ["if", "then", "else", "elif", "while", "until", "do", "!", "{", "}"];

#[derive(Debug, Default)]
pub(super) struct Simple<'a> {
    pub(super) text: String,
    pub(super) words: Vec<String>,
    /// The scripts inside its `$(…)`.
    pub(super) substitutions: Vec<&'a str>,
    /// The word after its `<`.
    pub(super) input_file: Option<String>,
    /// The word after its `<<<`.
    pub(super) here_string: Option<String>,
    /// The here-documents that follow, if it is the last command of its line.
    pub(super) here_documents: Vec<&'a str>,
    /// How many `{` lead it.
    pub(super) opened_braces: usize,
    /// How many `}` lead it.
    pub(super) closed_braces: usize,
    pub(super) end: End,
}

/// What follows a command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum End {
    #[default]
    Line,
    /// `;`, `&`, `&&` or `||`.
    List,
    Pipe,
    Open,
    Close,
}

/// Some have no words, such as the one before a `(`.
pub(super) fn split(script: &str) -> impl Iterator<Item = Simple<'_>> {
    let mut lexer = Lexer { script, at: 0, here_documents: Vec::new(), unclosed_template: false };
    std::iter::from_fn(move || (lexer.at < script.len()).then(|| lexer.simple()))
}

struct Lexer<'a> {
    script: &'a str,
    at: usize,
    /// The words that end the here-documents which start on the next line.
    here_documents: Vec<String>,
    /// Set once the rest has no `}}`, so that it is searched only once.
    unclosed_template: bool,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.script[self.at..]
    }

    fn simple(&mut self) -> Simple<'a> {
        let mut simple = Simple::default();
        let mut written = Vec::new();
        loop {
            self.skip_blanks();
            let start = self.at;
            match self.rest().as_bytes() {
                [] => break,
                [b'#', ..] => self.at += self.rest().find('\n').unwrap_or(self.rest().len()),
                [b'<' | b'>', ..] | [b'&' | b'0'..=b'9', b'>', ..] if self.template_length().is_none() => {
                    self.redirection(&mut simple)
                }
                [b'\n', ..] => {
                    self.at += 1;
                    simple.here_documents = self.take_here_documents();
                    break;
                }
                [b';' | b'&' | b'|' | b'(' | b')', ..] => {
                    simple.end = self.operator();
                    break;
                }
                _ => {
                    let word = self.word(&mut simple.substitutions);
                    if written.is_empty() && KEYWORDS.contains(&word.as_str()) {
                        simple.opened_braces += usize::from(word == "{");
                        simple.closed_braces += usize::from(word == "}");
                    } else {
                        written.push(&self.script[start..self.at]);
                        simple.words.push(word);
                    }
                }
            }
        }
        Simple { text: written.join(" "), ..simple }
    }

    fn skip_blanks(&mut self) {
        while let Some(rest) = self.rest().strip_prefix([' ', '\t']).or_else(|| self.rest().strip_prefix("\\\n")) {
            self.at = self.script.len() - rest.len();
        }
    }

    fn operator(&mut self) -> End {
        let (end, length) = match self.rest().as_bytes() {
            [b'|', b'|', ..] => (End::List, 2),
            [b'|', b'&', ..] => (End::Pipe, 2),
            [b'|', ..] => (End::Pipe, 1),
            [b'(', ..] => (End::Open, 1),
            [b')', ..] => (End::Close, 1),
            _ => (End::List, 1),
        };
        self.at += length;
        end
    }

    fn redirection(&mut self, simple: &mut Simple<'a>) {
        let length = 1 + self.rest()[1..].bytes().take_while(|byte| b"<>&-".contains(byte)).count();
        let operator = &self.rest()[..length];
        self.at += length;
        self.skip_blanks();
        let target = self.word(&mut Vec::new());
        match operator {
            "<<" | "<<-" => self.here_documents.push(target),
            "<" => simple.input_file = Some(target),
            "<<<" => simple.here_string = Some(target),
            _ => {}
        }
    }

    fn take_here_documents(&mut self) -> Vec<&'a str> {
        let mut bodies = Vec::new();
        for end in std::mem::take(&mut self.here_documents) {
            let start = self.at;
            for line in self.rest().split_inclusive('\n') {
                self.at += line.len();
                if line.trim() == end {
                    break;
                }
            }
            bodies.push(&self.script[start..self.at]);
        }
        bodies
    }

    /// The length of a `${{ … }}` or CircleCI's `<< … >>` here, which the shell never sees.
    fn template_length(&mut self) -> Option<usize> {
        let rest = self.rest();
        if rest.starts_with("${{") && !self.unclosed_template {
            let end = rest.find("}}");
            self.unclosed_template = end.is_none();
            return end.map(|end| end + 2);
        }
        let inside = rest
            .strip_prefix("<<")?
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b" ._-".contains(byte))
            .count();
        (rest[2..2 + inside].contains('.') && rest[2 + inside..].starts_with(">>")).then_some(inside + 4)
    }

    fn word(&mut self, substitutions: &mut Vec<&'a str>) -> String {
        let (mut word, mut quote) = (String::new(), None);
        while let Some(character) = self.rest().chars().next() {
            let rest = self.rest();
            let mut length = character.len_utf8();
            match (quote, character) {
                (_, '$' | '<') if let Some(template) = self.template_length() => {
                    length = template;
                    word.push_str(&rest[..length]);
                }
                (None, ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>') => break,
                (None, '"' | '\'') => quote = Some(character),
                (Some(open), _) if open == character => quote = None,
                (None | Some('"'), '\\') => {
                    let escaped = rest[1..].chars().next();
                    length += escaped.map_or(0, char::len_utf8);
                    word.extend(escaped.filter(|&escaped| escaped != '\n'));
                }
                (None | Some('"'), '$') if rest.starts_with("$(") => {
                    let inside = &rest[2..2 + balanced_length(&rest[2..])];
                    substitutions.push(inside);
                    length = rest.len().min(inside.len() + 3);
                    word.push_str(&rest[..length]);
                }
                _ => word.push(character),
            }
            self.at += length;
        }
        word
    }
}

/// The length of `text` up to the `)` that closes a `(` before it.
fn balanced_length(text: &str) -> usize {
    let mut depth = 1usize;
    let closes = |byte| {
        depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
        depth == 0
    };
    text.bytes().position(closes).unwrap_or(text.len())
}
