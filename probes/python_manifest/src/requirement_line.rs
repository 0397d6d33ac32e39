//! The lines of pip's requirements files.

use codegenie_sdk::text::excerpt;
use codegenie_sdk::{Confidence, Report};

use crate::address::is_archive;
use crate::requirement::Requirement;

/// A line, joined with the next wherever it ends in `\`.
pub(crate) struct LogicalLine<'a> {
    /// That of its first part.
    pub(crate) number: u32,
    pub(crate) content: String,
    /// What follows `#`.
    pub(crate) comment: Option<&'a str>,
}

pub(crate) enum Line<'a> {
    Include(&'a str),
    Constraint(&'a str),
    Index(&'a str),
    /// A further place to look for packages in.
    ExtraIndex,
    Requirement(Written<'a>),
    Setting,
}

/// A requirement, a path or an address, and the options after it.
pub(crate) struct Written<'a> {
    pub(crate) text: &'a str,
    options: &'a str,
}

pub(crate) fn logical_lines(text: &str) -> Vec<LogicalLine<'_>> {
    let mut lines = Vec::<LogicalLine<'_>>::new();
    let mut continued = false;
    for (line, number) in text.lines().zip(1..) {
        // A `#` inside an address starts no comment.
        let mut marks = line.match_indices('#').map(|(at, _)| at);
        let mark = marks.find(|at| line[..*at].chars().next_back().is_none_or(char::is_whitespace));
        let comment = mark.map(|at| &line[at + 1..]);
        let content = line[..mark.unwrap_or(line.len())].trim_end();
        let part = content.strip_suffix('\\').unwrap_or(content);
        match lines.last_mut().filter(|_| continued) {
            Some(joined) => {
                joined.content.push_str(part);
                joined.comment = comment;
            }
            None => lines.push(LogicalLine { number, content: part.to_owned(), comment }),
        }
        continued = content.ends_with('\\');
    }
    lines
}

impl<'a> Line<'a> {
    pub(crate) fn of(line: &'a str) -> Self {
        let line = line.trim();
        let value = |short: &str, long: &str| {
            let rest = line
                .strip_prefix(long)
                .filter(|rest| rest.starts_with([' ', '\t', '=']))
                .or_else(|| line.strip_prefix(short))?;
            Some(rest.trim_start_matches([' ', '\t', '=']).trim_matches(['"', '\'']))
        };
        if let Some(file) = value("-r", "--requirement") {
            Self::Include(file)
        } else if let Some(file) = value("-c", "--constraint") {
            Self::Constraint(file)
        } else if let Some(text) = value("-e", "--editable") {
            Self::Requirement(Written { text, options: "" })
        } else if let Some(index) = value("-i", "--index-url") {
            Self::Index(index.split_whitespace().next().unwrap_or(index))
        } else if value("-f", "--find-links").is_some() || line.starts_with("--extra-index-url") {
            Self::ExtraIndex
        } else if line.is_empty() || line.starts_with('-') {
            Self::Setting
        } else {
            let options = line.match_indices("--").find(|(at, _)| line[..*at].ends_with(char::is_whitespace));
            let (text, options) = line.split_at(options.map_or(line.len(), |(at, _)| at));
            Self::Requirement(Written { text: text.trim_end(), options })
        }
    }
}

impl Written<'_> {
    fn start(&self) -> &str {
        self.text.split(['@', ';', ' ', '[', '<', '>', '=']).next().unwrap_or(self.text)
    }

    fn is_location(&self) -> bool {
        let start = self.start();
        start.contains(['/', '\\', ':']) || start.starts_with(['.', '$']) || is_archive(start)
    }

    /// A folder is part of the repository, not a dependency of it.
    pub(crate) fn is_folder(&self) -> bool {
        let start = self.start();
        self.is_location() && !is_archive(start) && (start.starts_with("file:") || !start.contains([':', '$']))
    }

    pub(crate) fn is_malformed(&self) -> bool {
        !self.is_location() && Requirement::parse(self.text).is_err()
    }

    /// pip splits options as a shell does, and takes any start of an option's name that no other has.
    pub(crate) fn hashes(&self) -> Vec<String> {
        let options = self.options.replace(['"', '\'', '\\'], "");
        let words: Vec<&str> = options.split([' ', '\t', '=']).filter(|word| !word.is_empty()).collect();
        let is_hash_option = |word: &str| word.starts_with("--h") && "--hash".starts_with(word);
        words.windows(2).filter(|pair| is_hash_option(pair[0])).map(|pair| pair[1].to_owned()).collect()
    }

    /// pip also takes a bare path or address, which has a name only if it ends in `#egg=name`.
    pub(crate) fn parse(&self) -> Option<Requirement> {
        if !self.is_location() {
            return Requirement::parse(self.text).ok();
        }
        let (address, rest) = self.text.split_once("#egg=").or_else(|| self.text.split_once("&egg="))?;
        let named = Requirement::parse(rest.split('&').next()?).ok()?;
        Some(Requirement { specifier: Some(address.to_owned()), ..named })
    }

    /// Like [`Self::parse`], and reports what is lost.
    pub(crate) fn read(&self, report: &mut Report, subject: &str, place: (&str, u32)) -> Option<Requirement> {
        if !self.is_location() {
            return Requirement::read(self.text, report, subject, place);
        }
        let named = self.parse();
        if named.is_none() && !self.is_folder() {
            let text = self.text;
            let message =
                format!("`{}` has no package name, and is left out; write it as `name @ address`", excerpt(text));
            report.warn("requirements.unnamed", place, message).lower(Confidence::Medium);
        }
        named
    }
}
