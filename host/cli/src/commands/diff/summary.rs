//! A comparison, for a terminal.

use codegenie_diff::{Change, Diff, UnjudgedPlace};

use crate::terminal::{self, BOLD, DIM, ERROR, LABEL, WARNING, printable};

const MAX_PER_KIND: usize = 20;
const MAX_LINE: usize = 300;

pub(super) fn render(diff: &Diff) -> String {
    let mut text = format!("{BOLD}{}{BOLD:#}\n", diff.headline());
    for changes in diff.by_kind(|change| change.fails).iter().chain(&diff.by_kind(|change| !change.fails)) {
        let Change { kind, fails, help, .. } = changes[0];
        let style = if *fails { ERROR } else { LABEL };
        text += &format!("\n{style}{}{style:#} {DIM}({}){DIM:#}\n", kind.name(), kind.severity.name());
        text += &terminal::first_lines(changes, MAX_PER_KIND, "  ", |change| change_line(change));
        if *fails && *help != kind.description {
            text += &format!("  {LABEL}hint:{LABEL:#} {}\n", printable(help));
        }
    }
    if !diff.unjudged.is_empty() {
        text += &format!("\n{WARNING}Cannot be judged{WARNING:#}\n");
        text += &terminal::first_lines(&diff.unjudged_places(), MAX_PER_KIND, "  ", unjudged_line);
    }
    text + &terminal::not_read(&diff.not_read)
}

fn change_line(change: &Change) -> String {
    let line = change.line.map_or(String::new(), |line| format!(":{line}"));
    let verdict = match &change.accepted {
        Some(reason) => format!("  accepted: {}", printable(&format!("{reason:.MAX_LINE$}"))),
        None if change.fails => format!("  --accept {}", change.id),
        None => String::new(),
    };
    let message = printable(&format!("{:.MAX_LINE$}", change.described()));
    format!("  {message}  {DIM}{}{line}{verdict}{DIM:#}\n", printable(&change.path))
}

fn unjudged_line(place: &UnjudgedPlace<'_>) -> String {
    format!("  {}: {}  {DIM}{}{DIM:#}\n", place.kinds(), printable(place.reason), printable(place.path))
}
