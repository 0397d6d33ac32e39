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
}

pub(super) fn split(script: &str) -> Vec<Simple<'_>> {
    let mut lexer = Lexer { script, at: 0, here_documents: Vec::new(), unclosed_template: false };
    let mut commands = Vec::new();
    while lexer.at < script.len() {
        commands.extend(Some(lexer.simple()).filter(|simple| !simple.words.is_empty()));
    }
    commands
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
                    self.redirection()
                }
                [end @ (b'\n' | b';' | b'&' | b'|' | b'(' | b')'), ..] => {
                    self.at += 1;
                    if *end == b'\n' {
                        self.skip_here_documents();
                    }
                    break;
                }
                _ => {
                    let word = self.word(&mut simple.substitutions);
                    if !(written.is_empty() && KEYWORDS.contains(&word.as_str())) {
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

    fn redirection(&mut self) {
        let length = 1 + self.rest()[1..].bytes().take_while(|byte| b"<>&-".contains(byte)).count();
        let operator = &self.rest()[..length];
        self.at += length;
        self.skip_blanks();
        let target = self.word(&mut Vec::new());
        if matches!(operator, "<<" | "<<-") {
            self.here_documents.push(target);
        }
    }

    fn skip_here_documents(&mut self) {
        for end in std::mem::take(&mut self.here_documents) {
            for line in self.rest().split_inclusive('\n') {
                self.at += line.len();
                if line.trim() == end {
                    break;
                }
            }
        }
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
