//! Skims a Jenkinsfile for its stages and `sh` steps. It is a Groovy program, so only running it
//! would tell what it really does.

use codegenie_sdk::Confidence;
use codegenie_sdk::text::Lines;

use super::Reader;
use crate::pipeline::{Format, Job, Source, Workflow};

/// How many tokens may stand between `sh` and its `script:` argument.
const MAX_ARGUMENT_TOKENS: usize = 16;

#[derive(PartialEq)]
enum Token<'a> {
    Word(&'a str),
    /// The inside of a string, still escaped.
    Text(&'a str),
    Mark(char),
}

pub(super) fn read(reader: &mut Reader<'_>, text: &str) -> Workflow {
    use Token::{Mark, Text, Word};
    let message = "it is a program, so only its literal `sh` steps were picked out";
    reader.report.warn("ci.jenkinsfile_skimmed", &reader.entry, message).lower(Confidence::Low);

    let tokens: Vec<Token<'_>> = tokens(text).collect();
    let mut jobs: Vec<Job> = Vec::new();
    let mut scripts = Vec::new();
    let mut lines = Lines::new(text);
    for at in 0..tokens.len() {
        match &tokens[at..tokens.len().min(at + MAX_ARGUMENT_TOKENS)] {
            [Word("stage"), Mark('('), Text(name), ..] | [Word("stage"), Text(name), ..] => jobs.push(Job::new(name)),
            [Word("image" | "docker"), Mark('('), Text(image), ..] | [Word("image" | "docker"), Text(image), ..] => {
                reader.note_image(image)
            }
            [Word(step @ ("sh" | "bat" | "powershell" | "pwsh")), arguments @ ..]
                if let Some(script) = script(arguments) =>
            {
                scripts.push((lines.at(script.as_ptr().addr() - text.as_ptr().addr()), unescaped(script)));
                if *step == "sh" {
                    jobs.extend(jobs.is_empty().then(|| Job::new("pipeline")));
                    jobs.last_mut().into_iter().for_each(|job| job.run(&unescaped(script), None));
                }
            }
            _ => {}
        }
    }
    reader.sources.insert(reader.entry.clone(), Source::new(Format::Jenkinsfile(scripts), text));
    Workflow { jobs, ..Workflow::default() }
}

/// The script among the arguments of `sh`: the first one, or the one named `script`.
fn script<'a>(arguments: &[Token<'a>]) -> Option<&'a str> {
    use Token::{Mark, Text, Word};
    let mut rest = arguments.strip_prefix(&[Mark('(')]).unwrap_or(arguments);
    loop {
        match rest {
            [Text(script), ..] | [Word("script"), Mark(':'), Text(script), ..] => return Some(script),
            [Word(_), Mark(':'), _, Mark(','), more @ ..] => rest = more,
            _ => return None,
        }
    }
}

fn tokens(mut rest: &str) -> impl Iterator<Item = Token<'_>> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let Some((open, close)) =
                [("//", "\n"), ("#!", "\n"), ("/*", "*/")].into_iter().find(|(open, _)| rest.starts_with(open))
            else {
                break;
            };
            rest = rest[open.len()..].split_once(close).map_or("", |(_, after)| after);
        }
        let first = rest.chars().next()?;
        let (token, length) = match ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| rest.starts_with(quote)) {
            Some(quote) => {
                let inside = string(&rest[quote.len()..], quote);
                (Token::Text(inside), rest.ceil_char_boundary(inside.len() + 2 * quote.len()))
            }
            None if is_word(first) => {
                let length = rest.find(|next| !is_word(next)).unwrap_or(rest.len());
                (Token::Word(&rest[..length]), length)
            }
            None => (Token::Mark(first), first.len_utf8()),
        };
        rest = &rest[length..];
        Some(token)
    })
}

/// The text up to the closing quote. A single quote ends with its line, so that a stray one costs no more.
fn string<'a>(text: &'a str, quote: &str) -> &'a str {
    let mut escaped = false;
    let end = text.char_indices().find(|&(at, character)| {
        let ends = !escaped && (text[at..].starts_with(quote) || (character == '\n' && quote.len() == 1));
        escaped = !escaped && character == '\\';
        ends
    });
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

fn unescaped(text: &str) -> String {
    let mut characters = text.chars().peekable();
    let next = || match characters.next()? {
        '\\' => Some(characters.next_if(|next| matches!(next, '\\' | '\'' | '"' | '$')).unwrap_or('\\')),
        other => Some(other),
    };
    std::iter::from_fn(next).collect()
}
