//! Finds the file and the line of a change whose facts have none.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use codegenie_base::marks::MARK;

use crate::change::Change;
use crate::edits::{Edits, lines_only_in};

/// The bytes that are searched over all changes. Without a bound, that would be changes times files.
const MAX_SEARCHED: usize = 256 << 20;

/// A file's lines, each with its number in the head.
struct Lines {
    /// Those that the base lacks.
    added: Vec<(u32, String)>,
    /// Those that the head lacks, with their numbers in the base.
    removed: Vec<(u32, String)>,
    whole: String,
}

struct Locator<'a> {
    edits: &'a Edits<'a>,
    lines: HashMap<String, Rc<Lines>>,
    edited: HashMap<String, Rc<[&'a str]>>,
    searched: usize,
}

/// Call it with the worst changes first.
pub(crate) fn all(changes: &mut [Change], edits: &Edits<'_>) {
    let mut locator = Locator { edits, lines: HashMap::new(), edited: HashMap::new(), searched: 0 };
    let mut added_or_removed = None;
    for change in changes.iter_mut().filter(|change| change.line.is_none()) {
        let is_of_no_file = |change: &Change| change.path == "." && change.seen_by.is_some();
        let files = if is_of_no_file(change) {
            &added_or_removed.get_or_insert_with(|| on_one_side_only(edits))[..]
        } else {
            &[]
        };
        // A count has no text to look for, and changes with the list of files.
        let is_count = change.clues.is_empty() && !files.is_empty();
        if !is_count && let Some(file) = locator.edited_file(change) {
            change.path = file.to_owned();
        }
        if is_of_no_file(change) {
            let named = files.iter().find(|file| change.clues.iter().any(|clue| file.ends_with(clue.as_str())));
            change.path = named.or(files.first().filter(|_| files.len() == 1)).map_or(".", |file| file).to_owned();
        } else {
            change.line = locator.line(change);
        }
    }
}

fn on_one_side_only<'a>(edits: &Edits<'a>) -> Vec<&'a str> {
    const ENOUGH: usize = 100;
    let Some((base, head)) = edits.base.files.zip(edits.head.files) else { return Vec::new() };
    let [old, new] = [base, head].map(|files| files.paths().iter().map(String::as_str).collect::<HashSet<_>>());
    let all = head.paths().iter().chain(base.paths()).map(String::as_str);
    all.filter(|file| old.contains(file) != new.contains(file)).take(ENOUGH).collect()
}

impl<'a> Locator<'a> {
    /// A fact may come from another file than the one that it is about, as a workflow's from a local action.
    fn edited_file(&mut self, change: &Change) -> Option<&'a str> {
        let probe = change.seen_by.as_ref().filter(|_| self.edits.is_edited(&change.path) != Some(true))?;
        let edited = Rc::clone(self.edited.entry(probe.clone()).or_insert_with(|| self.edits.edited_of(probe).into()));
        for clue in clues(change) {
            for file in edited.iter() {
                let Some(lines) = self.lines(file) else { break };
                if lines.added.iter().chain(&lines.removed).any(|(_, line)| line.contains(clue)) {
                    return Some(file);
                }
            }
        }
        let is_below = |file: &&&str| file.strip_prefix(&change.path).is_some_and(|rest| rest.starts_with('/'));
        let is_vague = self.edits.head.has(&change.path) == Some(false);
        edited.iter().find(is_below).or(edited.first().filter(|_| is_vague)).copied()
    }

    fn line(&mut self, change: &Change) -> Option<u32> {
        let lines = self.lines(&change.path)?;
        let among = |lines: &[(u32, String)], clue| lines.iter().find(|(_, line)| line.contains(clue)).map(|one| one.0);
        let anywhere = |clue| (1..).zip(lines.whole.lines()).find(|(_, line)| line.contains(clue)).map(|one| one.0);
        let first_edit = || lines.added.first().or(lines.removed.first()).map(|one| one.0);
        let last = lines.whole.lines().count().max(1) as u32;
        let found = clues(change).find_map(|clue| among(&lines.added, clue).or_else(|| among(&lines.removed, clue)));
        found.or_else(|| clues(change).find_map(anywhere)).or_else(first_edit).map(|line| line.min(last))
    }

    /// None once enough has been searched.
    fn lines(&mut self, file: &str) -> Option<Rc<Lines>> {
        if self.searched > MAX_SEARCHED {
            return None;
        }
        let lines = self.lines.entry(file.to_owned()).or_insert_with(|| Rc::new(Lines::of(self.edits, file)));
        self.searched += lines.whole.len() + 1024;
        Some(Rc::clone(lines))
    }
}

impl Lines {
    fn of(edits: &Edits<'_>, file: &str) -> Self {
        let as_text = |text: Option<String>| text.filter(|text| !text.contains('\0')).unwrap_or_default();
        let old = as_text(edits.base.text(file));
        let whole = as_text(edits.head.text(file));
        let owned = |lines: Vec<(u32, &str)>| lines.into_iter().map(|(at, line)| (at, line.to_owned())).collect();
        Self { added: owned(lines_only_in(&whole, &old)), removed: owned(lines_only_in(&old, &whole)), whole }
    }
}

/// Each as far as one line of the file could hold it.
fn clues(change: &Change) -> impl Iterator<Item = &str> {
    let unredacted = change.clues.iter().filter_map(|clue| clue.split(MARK).next()?.lines().next());
    unredacted.filter(|clue| !clue.is_empty())
}
