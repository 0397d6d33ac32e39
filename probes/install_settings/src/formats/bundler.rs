//! The sources of a Gemfile, found without running it.

use std::collections::BTreeSet;

use codegenie_sdk::path;

use crate::files::Format;
use crate::recorder::{ARRIVES, Recorder};
use crate::references::Family;
use crate::rules;
use crate::variables::{Definition, Variables};

/// How many tokens of a `git_source` block or an option are searched for its address.
const MAX_BLOCK: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    Word(&'a str),
    Text(&'a str),
    Symbol(char),
    /// The end of a statement.
    End,
}

impl<'a> Token<'a> {
    fn name(self) -> Option<&'a str> {
        match self {
            Self::Word(name) | Self::Text(name) => Some(name).filter(|name| name.len() <= 200),
            _ => None,
        }
    }
}

pub(crate) fn read(text: &str, recorder: &mut Recorder) {
    let tokens = tokens(text);
    let variables = Variables::new(Family::Bundler, definitions(&tokens));
    own_sources(&tokens, recorder);
    let mut at = 0;
    while let Some(&(token, line)) = tokens.get(at) {
        at += 1;
        let rest = &tokens[at..];
        match (token, rest) {
            // An assignment, a block's parameter or a receiver.
            (Token::Word("source"), [(Token::Symbol('='), _), (next, _), ..]) if *next != Token::Symbol('>') => {}
            (Token::Word("source"), [(Token::Symbol('.' | '|' | ')'), _), ..]) => {}
            (Token::Word("source"), _) | (Token::Text("source"), [(Token::Symbol(':' | '='), _), ..]) => {
                let argument = argument(rest);
                at += argument.len();
                for written in texts(argument) {
                    variables.listed_source(line, "source", &written, recorder);
                }
            }
            (Token::Word("git_source"), _) => git_source(rest, line, recorder),
            (Token::Word("eval_gemfile"), _) => {
                if let Some(file) = first_text(rest) {
                    recorder.include(path::parent(recorder.file), file, Format::Gemfile);
                }
            }
            (Token::Word("plugin"), _) => {
                if let Some(name) = first_text(rest).map(|name| recorder.public_text(name)) {
                    let message = format!("Bundler installs and loads the plugin {name}");
                    recorder.add(rules::MANAGER_CODE, line, &format!("plugin {name}"), &name, ARRIVES, message);
                }
            }
            _ => {}
        }
    }
}

/// Each gem or plugin with an option such as `git:`, and each block such as `git "address" do`.
fn own_sources(tokens: &[(Token, u32)], recorder: &mut Recorder) {
    let mut options = BTreeSet::from(["bitbucket", "gist", "git", "github", "gitlab", "path"]);
    for statement in tokens.split(|(token, _)| *token == Token::End) {
        let name_after = |methods: &[&str]| {
            let at =
                statement.iter().position(|(token, _)| matches!(token, Token::Word(word) if methods.contains(word)))?;
            statement[at + 1..].iter().find_map(|(token, _)| token.name())
        };
        options.extend(name_after(&["git_source"]));
        let gem = name_after(&["gem", "plugin"]);
        for (at, &(token, line)) in statement.iter().enumerate() {
            let Some(option) = token.name().filter(|name| options.contains(name)) else { continue };
            let value = match &statement[at + 1..] {
                [(Token::Symbol(':'), _), value @ ..]
                | [(Token::Symbol('='), _), (Token::Symbol('>'), _), value @ ..]
                    if gem.is_some() =>
                {
                    value
                }
                value if at == 0 && first_text(value).is_some() => value,
                _ => continue,
            };
            let place = texts(argument(&value[..value.len().min(MAX_BLOCK)])).join(" ");
            match option {
                "path" => recorder.replaced_by_folder(line, gem.unwrap_or(&place), &place),
                "git" => recorder.replaced(line, gem.unwrap_or(&place), &place),
                _ => recorder.replaced_remotely(line, gem.unwrap_or(&place), &format!("{option}:{place}")),
            }
        }
    }
}

pub(crate) fn definitions_in(text: &str) -> Vec<Definition> {
    definitions(&tokens(text))
}

fn definitions(tokens: &[(Token, u32)]) -> Vec<Definition> {
    let mut definitions = Vec::new();
    for statement in tokens.split(|(token, _)| *token == Token::End) {
        if let [(Token::Word(name), line), (Token::Symbol('='), _), value @ ..] = statement
            && name.len() <= 200
        {
            let define = |value| Definition { name: (*name).to_owned(), value, line: *line };
            definitions.extend(texts(value).into_iter().map(define));
        }
    }
    definitions
}

fn first_text<'a>(tokens: &[(Token<'a>, u32)]) -> Option<&'a str> {
    match tokens {
        [(Token::Text(text), _), ..] | [(Token::Symbol('('), _), (Token::Text(text), _), ..] => Some(text),
        _ => None,
    }
}

/// The tokens up to the end of the first argument.
fn argument<'t, 'a>(tokens: &'t [(Token<'a>, u32)]) -> &'t [(Token<'a>, u32)] {
    let mut depth = 0;
    let end = tokens.iter().enumerate().position(|(at, (token, _))| {
        depth += i32::from(*token == Token::Symbol('(')) - i32::from(*token == Token::Symbol(')'));
        let is_comma = *token == Token::Symbol(',') && depth <= 0 && at > 0;
        is_comma || matches!(token, Token::End | Token::Symbol('{') | Token::Word("do" | "if" | "unless"))
    });
    &tokens[..end.unwrap_or(tokens.len())]
}

/// The strings of an expression, with `${name}` for a variable. Only `+` joins two.
fn texts(expression: &[(Token, u32)]) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    for (at, (token, _)) in expression.iter().enumerate() {
        let before = at.checked_sub(1).map(|before| expression[before].0);
        let is_receiver = matches!(expression.get(at + 1), Some((Token::Symbol('.' | '['), _)));
        let piece = match token {
            Token::Text(text) => with_dollars(text),
            Token::Word(word) if !is_receiver && before != Some(Token::Symbol('.')) => format!("${{{word}}}"),
            _ => continue,
        };
        match texts.last_mut().filter(|_| matches!(before, Some(Token::Symbol('+') | Token::Text(_)))) {
            Some(last) => last.push_str(&piece),
            None => texts.push(piece),
        }
    }
    texts
}

/// In an address, the `#` of Ruby's `#{name}` would start a fragment.
fn with_dollars(text: &str) -> String {
    text.replace("#{", "${")
}

/// `git_source(:name) { |repo| "address" }` says where each gem with the option `name:` comes from.
fn git_source(rest: &[(Token, u32)], line: u32, recorder: &mut Recorder) {
    let mut tokens = rest.iter().take(MAX_BLOCK).map(|(token, _)| *token);
    let Some(Token::Word(name) | Token::Text(name)) = tokens.find(|token| !matches!(token, Token::Symbol(_))) else {
        return;
    };
    for token in tokens.take_while(|token| !matches!(token, Token::Symbol('}') | Token::Word("end" | "git_source"))) {
        if let Token::Text(written) = token
            && written.contains(':')
            && recorder.has_room_for(&[name])
        {
            recorder.source(line, &format!("git_source {name}"), &with_dollars(written), ARRIVES);
        }
    }
}

/// No string reaches past its line, so a quote that is misread can't hide the rest of the file.
fn tokens(text: &str) -> Vec<(Token<'_>, u32)> {
    let mut tokens = Vec::new();
    let mut in_comment = false;
    for (written, line) in text.lines().zip(1..) {
        in_comment = written.starts_with("=begin") || (in_comment && !written.starts_with("=end"));
        let mut rest = if in_comment { "" } else { written.trim_start() };
        while let Some((token, length)) = next_token(rest) {
            tokens.push((token, line));
            rest = rest[length..].trim_start();
        }
        match tokens.last() {
            Some((Token::Symbol('\\'), _)) => drop(tokens.pop()),
            Some((Token::Symbol(',' | '(' | '+' | '=' | '>' | ':' | '|' | '.'), _)) => {}
            _ => tokens.push((Token::End, line)),
        }
    }
    tokens
}

fn next_token(text: &str) -> Option<(Token<'_>, usize)> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let first = text.chars().next().filter(|first| *first != '#')?;
    let percent = text.strip_prefix('%').map(|rest| rest.strip_prefix(['q', 'Q']).unwrap_or(rest));
    let opening = percent.filter(|rest| rest.starts_with(['(', '[', '{', '<', '|', '!']));
    Some(match (first, opening) {
        ('"' | '\'', _) => string(text, 0),
        (_, Some(rest)) => string(text, text.len() - rest.len()),
        (';', _) => (Token::End, 1),
        _ if is_word(first) => {
            let length = text.find(|letter| !is_word(letter)).unwrap_or(text.len());
            (Token::Word(&text[..length]), length)
        }
        _ => (Token::Symbol(first), first.len_utf8()),
    })
}

/// The string whose opening quote is at `start`.
fn string(text: &str, start: usize) -> (Token<'_>, usize) {
    let bytes = text.as_bytes();
    let close = b"([{<".iter().position(|open| *open == bytes[start]).map_or(bytes[start], |at| b")]}>"[at]);
    let mut depth = 0usize;
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 1,
            b'{' if close != b'\'' && bytes[at - 1] == b'#' => depth += 1,
            b'}' if depth > 0 => depth -= 1,
            _ if byte == close && depth == 0 => return (Token::Text(&text[start + 1..at]), at + 1),
            _ => {}
        }
        at += 1;
    }
    (Token::Text(&text[start + 1..]), text.len())
}
