//! Matches workspace globs as minimatch and picomatch do: with braces and `!(…)` groups, and with
//! wildcards that pass over hidden folders. No Rust glob library has the groups.
//!
//! Matching tracks the set of positions reached, so no pattern makes it backtrack.

use std::collections::BTreeMap;

use codegenie_sdk::text::excerpt;
use codegenie_sdk::{Refusal, RefusalKind, path};

use crate::sorted;

/// What braces may add to the number of globs.
const MAX_EXPANSIONS: usize = 1000;
const MAX_LENGTH: usize = 1000;
/// Each level of groups multiplies the work by the length of a name.
const MAX_NESTING: usize = 2;
/// Of the globs whose first wildcard is in the same folder. Each is tried on everything below that folder.
const MAX_OF_A_FOLDER: usize = 256;

/// What a later glob can do about a `!` one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Negation {
    /// Nothing, as in pnpm.
    Final,
    /// Cancel it by naming something that it excludes, as in npm.
    Revocable,
}

/// The globs of one workspace.
#[derive(Debug, Default)]
pub struct WorkspaceGlobs {
    included: GlobIndex,
    excluded: GlobIndex,
}

/// Globs by the folder that their plain names lead to, so that a folder meets only those that may match it.
#[derive(Debug, Default)]
struct GlobIndex(BTreeMap<String, Vec<Glob>>);

impl WorkspaceGlobs {
    /// Reads globs that start at `folder`.
    pub fn new(folder: &str, written: &[String], negation: Negation) -> Result<Self, Refusal> {
        let (mut globs, mut budget) = (Self::default(), MAX_EXPANSIONS);
        for text in written {
            let too_complex = || {
                Refusal::new(RefusalKind::Malformed, format!("the workspace glob `{}` is too complex", excerpt(text)))
            };
            let marks = text.len() - text.trim_start_matches('!').len();
            // The `!` of a leading `!(x)` opens a group.
            let marks = if text[marks..].starts_with('(') { marks.saturating_sub(1) } else { marks };
            let pattern = Some(text[marks..].replace('\\', "/"))
                .filter(|pattern| pattern.len() <= MAX_LENGTH)
                .ok_or_else(too_complex)?;
            for pattern in expand_braces(pattern, &mut budget).ok_or_else(too_complex)? {
                let (base, rest) = split_base(folder, &pattern);
                let Some(base) = base else { continue };
                let glob = Glob::new(&base, rest).ok_or_else(too_complex)?;
                if marks % 2 == 1 {
                    globs.excluded.add(glob)?;
                    continue;
                }
                if negation == Negation::Revocable {
                    globs.excluded.remove_matching(&path::resolve(&base, rest).unwrap_or_default());
                }
                globs.included.add(glob)?;
            }
        }
        Ok(globs)
    }

    /// Whether they make `folder` a member.
    pub fn select(&self, folder: &str) -> bool {
        self.included.matches(folder, false) && !self.excluded.matches(folder, true)
    }

    /// The members among `folders`. Both lists are sorted. Only the folders that a glob leads to are looked at.
    pub fn members<'a>(&self, folders: &[&'a str]) -> Vec<&'a str> {
        let mut candidates = Vec::new();
        for (base, globs) in &self.included.0 {
            candidates.extend(folders.binary_search(&base.as_str()).map(|at| folders[at]));
            if globs.iter().any(|glob| !glob.segments.is_empty()) {
                let prefix = path::join(base, "");
                let rest = &folders[folders.partition_point(|folder| *folder < prefix.as_str())..];
                candidates.extend(rest.iter().take_while(|folder| folder.starts_with(&prefix)));
            }
        }
        let mut members = sorted(candidates);
        members.retain(|folder| self.select(folder));
        members
    }
}

impl GlobIndex {
    fn add(&mut self, glob: Glob) -> Result<(), Refusal> {
        let globs = self.0.entry(glob.base.clone()).or_default();
        if globs.contains(&glob) {
            return Ok(());
        }
        if globs.len() == MAX_OF_A_FOLDER {
            let message =
                format!("more than {MAX_OF_A_FOLDER} workspace globs have a wildcard in `{}`", excerpt(&glob.base));
            return Err(Refusal::new(RefusalKind::Malformed, message));
        }
        globs.push(glob);
        Ok(())
    }

    fn matches(&self, folder: &str, hidden_too: bool) -> bool {
        let mut globs = path::ancestors(folder).filter_map(|base| self.0.get(base)).flatten();
        globs.any(|glob| glob.matches(folder, hidden_too))
    }

    fn remove_matching(&mut self, folder: &str) {
        for base in path::ancestors(folder) {
            if let Some(globs) = self.0.get_mut(base) {
                globs.retain(|glob| !glob.matches(folder, true));
            }
        }
    }
}

/// The folder that a glob's leading `./` and `../` lead to, unless it is outside the repository.
fn split_base<'a>(folder: &str, pattern: &'a str) -> (Option<String>, &'a str) {
    let pattern = pattern.trim_start_matches('/');
    let steps: usize = pattern
        .split_inclusive('/')
        .take_while(|part| matches!(part.trim_end_matches('/'), "" | "." | ".."))
        .map(str::len)
        .sum();
    (path::resolve(folder, &pattern[..steps]), &pattern[steps..])
}

fn expand_braces(pattern: String, budget: &mut usize) -> Option<Vec<String>> {
    let (mut pending, mut done) = (vec![pattern], Vec::new());
    while let Some(pattern) = pending.pop() {
        // The last `{` before a `}` opens an innermost pair.
        let pair = pattern.match_indices('}').find_map(|(close, _)| {
            let open = pattern[..close].rfind('{')?;
            (pattern[open..close].contains(',') && !pattern[open..close].contains('}')).then_some((open, close))
        });
        let Some((open, close)) = pair else {
            done.push(pattern);
            continue;
        };
        for choice in pattern[open + 1..close].split(',') {
            *budget = budget.checked_sub(1)?;
            pending.push([&pattern[..open], choice, &pattern[close + 1..]].concat());
        }
    }
    Some(done)
}

#[derive(Debug, PartialEq)]
struct Glob {
    /// The folder in which its first wildcard stands, or the one that it names.
    base: String,
    segments: Vec<Segment>,
}

#[derive(Debug, PartialEq)]
enum Segment {
    Exact(String),
    AnyDepth,
    Pattern(Vec<Token>),
}

#[derive(Debug, PartialEq)]
enum Token {
    Literal(char),
    AnyOne,
    AnyRun,
    Class { negated: bool, ranges: Vec<(char, char)> },
    Group { operator: char, choices: Vec<Vec<Token>> },
}

impl Glob {
    fn new(base: &str, pattern: &str) -> Option<Self> {
        let segments = pattern.split('/').filter(|part| !matches!(*part, "" | ".")).map(|part| match part {
            "**" => Some(Segment::AnyDepth),
            _ if !part.contains(['*', '?', '[', '(']) => Some(Segment::Exact(part.to_owned())),
            _ => tokens(&mut part.chars().collect::<Vec<_>>().as_slice(), 0).map(Segment::Pattern),
        });
        let mut glob = Self { base: base.to_owned(), segments: Vec::new() };
        for segment in segments {
            match segment? {
                Segment::Exact(name) if glob.segments.is_empty() => glob.base = path::join(&glob.base, &name),
                segment => glob.segments.push(segment),
            }
        }
        Some(glob)
    }

    fn matches(&self, folder: &str, hidden_too: bool) -> bool {
        let Some(rest) = path::below(&self.base, folder) else { return false };
        if self.segments.is_empty() {
            return rest == ".";
        }
        let names: Vec<&str> = rest.split('/').filter(|name| *name != ".").collect();
        let visible = |name: &str| hidden_too || !name.starts_with('.');
        let mut reached = only(0, names.len());
        for segment in &self.segments {
            reached = match segment {
                Segment::Exact(exact) => advance(&reached, |at| names[at] == exact),
                Segment::AnyDepth => spread(reached, |at| visible(names[at])),
                Segment::Pattern(tokens) => advance(&reached, |at| {
                    let name: Vec<char> = names[at].chars().collect();
                    (visible(names[at]) || tokens.first() == Some(&Token::Literal('.')))
                        && follow(tokens, &name, only(0, name.len()))[name.len()]
                }),
            };
        }
        reached[names.len()]
    }
}

/// Reads up to the end, or to the `|` or `)` of the group at `depth`.
fn tokens(rest: &mut &[char], depth: usize) -> Option<Vec<Token>> {
    let mut read = Vec::new();
    loop {
        let (token, after) = match **rest {
            [] => return Some(read),
            ['|' | ')', ..] if depth > 0 => return Some(read),
            [operator @ ('!' | '@' | '?' | '*' | '+'), '(', ..] if rest.contains(&')') => {
                *rest = &rest[1..];
                let mut choices = Vec::new();
                while let ['(' | '|', after @ ..] = *rest {
                    *rest = Some(after).filter(|_| depth < MAX_NESTING)?;
                    choices.push(tokens(rest, depth + 1)?);
                }
                (Token::Group { operator, choices }, rest.get(1..)?)
            }
            ['[', ..] if let Some(close) = rest.iter().skip(2).position(|&c| c == ']') => {
                (class(&rest[1..close + 2]), &rest[close + 3..])
            }
            ['*', ..] => (Token::AnyRun, &rest[1..]),
            ['?', ..] => (Token::AnyOne, &rest[1..]),
            [other, ..] => (Token::Literal(other), &rest[1..]),
        };
        read.push(token);
        *rest = after;
    }
}

fn class(mut inside: &[char]) -> Token {
    let negated = matches!(inside, ['!' | '^', _, ..]);
    inside = &inside[usize::from(negated)..];
    let mut ranges = Vec::new();
    while let [first, ..] = *inside {
        let (last, length) = if let [_, '-', last, ..] = *inside { (last, 3) } else { (first, 1) };
        ranges.push((first, last));
        inside = &inside[length..];
    }
    Token::Class { negated, ranges }
}

/// For each position in a name, whether matching can stand there.
type Reached = Vec<bool>;

fn only(position: usize, length: usize) -> Reached {
    (0..=length).map(|at| at == position).collect()
}

/// Takes exactly one step from each position, where `fits` allows.
fn advance(reached: &Reached, fits: impl Fn(usize) -> bool) -> Reached {
    (0..reached.len()).map(|at| at > 0 && reached[at - 1] && fits(at - 1)).collect()
}

/// Takes any number of steps.
fn spread(mut reached: Reached, fits: impl Fn(usize) -> bool) -> Reached {
    for at in 1..reached.len() {
        reached[at] |= reached[at - 1] && fits(at - 1);
    }
    reached
}

fn follow(tokens: &[Token], name: &[char], start: Reached) -> Reached {
    tokens.iter().fold(start, |reached, token| match token {
        Token::Literal(literal) => advance(&reached, |at| name[at] == *literal),
        Token::AnyOne => advance(&reached, |_| true),
        Token::AnyRun => spread(reached, |_| true),
        Token::Class { negated, ranges } => {
            advance(&reached, |at| ranges.iter().any(|&(first, last)| (first..=last).contains(&name[at])) != *negated)
        }
        Token::Group { operator, choices } => {
            let mut ends = if matches!(operator, '?' | '*') { reached.clone() } else { vec![false; reached.len()] };
            for from in 0..reached.len() {
                if reached[from] || (ends[from] && matches!(operator, '*' | '+')) {
                    let each: Vec<Reached> =
                        choices.iter().map(|choice| follow(choice, name, only(from, name.len()))).collect();
                    (from..ends.len())
                        .for_each(|to| ends[to] |= each.iter().any(|choice| choice[to]) != (*operator == '!'));
                }
            }
            ends
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FOLDERS: [&str; 8] =
        ["apps", "apps/.cache", "apps/api", "apps/api/demo", "apps/old", "apps/web2", "libs/ui", "tools"];

    fn selected_from(folder: &str, globs: &[&str], negation: Negation) -> Vec<&'static str> {
        let globs: Vec<String> = globs.iter().map(|&glob| glob.to_owned()).collect();
        let globs = WorkspaceGlobs::new(folder, &globs, negation).unwrap();
        let members = globs.members(&FOLDERS);
        assert!(FOLDERS.iter().all(|folder| globs.select(folder) == members.contains(folder)));
        members
    }

    fn selected(globs: &[&str]) -> Vec<&'static str> {
        selected_from(".", globs, Negation::Final)
    }

    #[test]
    fn wildcards_stop_at_a_slash_and_pass_over_hidden_folders() {
        assert_eq!(selected(&["./apps/*/"]), ["apps/api", "apps/old", "apps/web2"]);
        assert_eq!(selected(&["apps/**", "!**/api/**"]), ["apps", "apps/old", "apps/web2"]);
        assert_eq!(selected(&["apps/.*"]), ["apps/.cache"]);
    }

    #[test]
    fn braces_classes_and_groups_work() {
        assert_eq!(selected(&["{libs/*,{tools,none}}"]), ["libs/ui", "tools"]);
        assert_eq!(selected(&["apps/we?[0-9]", "apps/[!a-n]ld"]), ["apps/old", "apps/web2"]);
        assert_eq!(selected(&["apps/!(old|web*)"]), ["apps/api"]);
        assert_eq!(selected(&["!(apps)/*"]), ["libs/ui"]);
        assert_eq!(selected(&["t+(o)l?(s|x)", "@(libs)/u*(i)"]), ["libs/ui", "tools"]);
    }

    #[test]
    fn a_glob_may_reach_beside_its_project_but_not_out_of_the_repository() {
        assert_eq!(selected_from("tools", &["../libs/*", "../../*"], Negation::Final), ["libs/ui"]);
    }

    #[test]
    fn only_npm_lets_a_later_glob_take_an_exclusion_back() {
        let globs = ["libs/*", "!apps/**", "apps/old"];
        assert_eq!(selected_from(".", &globs, Negation::Revocable), ["apps/old", "libs/ui"]);
        assert_eq!(selected(&globs), ["libs/ui"]);
    }

    #[test]
    fn a_brace_bomb_is_refused_and_a_star_bomb_just_fails_to_match() {
        assert!(WorkspaceGlobs::new(".", &["{a,b}".repeat(40)], Negation::Final).is_err());
        let stars = WorkspaceGlobs::new(".", &["*a".repeat(100) + "b"], Negation::Final).unwrap();
        assert!(!stars.select(&"a".repeat(250)));
    }

    #[test]
    fn members_that_are_listed_one_by_one_have_no_limit_and_wildcards_in_one_folder_do() {
        let folders = sorted((0..20_000).map(|number| format!("libs/m{number}")));
        let excluded = (0..20_000).map(|number| format!("!libs/m{number}/demo/*"));
        let written: Vec<String> = excluded.chain(folders.iter().cloned()).collect();
        let folders: Vec<&str> = folders.iter().map(String::as_str).collect();
        assert_eq!(WorkspaceGlobs::new(".", &written, Negation::Revocable).unwrap().members(&folders), folders);

        let wild: Vec<String> = (0..=MAX_OF_A_FOLDER).map(|number| format!("libs/m{number}-*")).collect();
        assert!(WorkspaceGlobs::new(".", &wild[1..], Negation::Final).is_ok());
        let refusal = WorkspaceGlobs::new(".", &wild, Negation::Final).unwrap_err();
        assert_eq!(refusal.message, "more than 256 workspace globs have a wildcard in `libs`");
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn only_what_lies_under_a_literal_start_is_selected(tail in r"[a!@*?+(|){,}\[\]/é-]{0,14}") {
            if let Ok(globs) = WorkspaceGlobs::new(".", &[format!("libs/{tail}")], Negation::Revocable) {
                proptest::prop_assert!(FOLDERS.iter().all(|folder| folder.starts_with("libs") || !globs.select(folder)));
            }
        }
    }
}
