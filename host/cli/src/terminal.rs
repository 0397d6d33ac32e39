//! Writes to the terminal. Whatever came from a repository or a probe passes through [`printable`].

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
pub(crate) use codegenie_base::text::printable;
pub(crate) use codegenie_base::words::{counted, grouped, scaled};
use codegenie_base::{Error, Result, words};
use codegenie_document::{Diagnostic, Level, UnreadFile};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::logging;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const LABEL: Style = AnsiColor::Cyan.on_default();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const ERROR: Style = AnsiColor::Red.on_default().bold();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default().bold();

pub(crate) const ALL_IN_JSON: &str = "; `--format json` has all";

/// Prints text that may hold styles, which are dropped unless stdout is a terminal.
pub(crate) fn print_styled(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text)
}

/// Prints data, byte for byte.
pub fn print(text: &str) -> Result<()> {
    write(io::stdout().lock(), text)
}

fn write(mut stdout: impl Write, text: &str) -> Result<()> {
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        // A reader such as `head` has all that it wanted.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failed("cannot write to stdout").because(error))
        }
        _ => Ok(()),
    }
}

/// There is nowhere to report a failure to write here.
pub(crate) fn print_to_stderr(text: &str) {
    let _ = anstream::stderr().lock().write_all(text.as_bytes());
}

/// Shows that something slow is going on, until it is dropped. A log gets one line.
pub(crate) fn spinner(message: &str) -> ProgressBar {
    if !io::stderr().is_terminal() && !logging::is_json() {
        print_to_stderr(&(printable(message) + "\n"));
    }
    let spinner = progress(None, "{spinner} {msg} ({elapsed})").with_message(printable(message));
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// A bar on stderr, if that is a terminal. It vanishes when it is dropped.
pub(crate) fn progress(length: Option<u64>, template: &str) -> ProgressBar {
    let bar = if logging::is_json() {
        ProgressBar::hidden()
    } else {
        length.map_or_else(ProgressBar::no_length, ProgressBar::new)
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

pub(crate) fn report_error(error: &Error) {
    if logging::is_json() {
        return tracing::error!(event = "error", message = %error, hint = error.hint);
    }
    let hint =
        error.hint.as_ref().map_or(String::new(), |hint| format!("  {LABEL}hint:{LABEL:#} {}\n", printable(hint)));
    print_to_stderr(&format!("{ERROR}error:{ERROR:#} {}\n{hint}", printable(&error.to_string())));
}

/// Tells how things stand, on stderr.
pub fn note(message: &str) {
    if logging::is_json() {
        return tracing::info!(event = "note", message);
    }
    print_to_stderr(&(printable(message) + "\n"));
}

/// Tells of something that the command goes on in spite of.
pub fn warn(message: &str) {
    if logging::is_json() {
        return tracing::warn!(event = "warning", message);
    }
    print_to_stderr(&format!("{WARNING}warning:{WARNING:#} {}\n", printable(message)));
}

/// The lines of the first `limit` items, and one that counts the rest.
pub(crate) fn first_lines<T>(items: &[T], limit: usize, indent: &str, line: impl Fn(&T) -> String) -> String {
    let (shown, more) = words::cut(items, limit);
    shown.iter().map(line).chain([more_line(more, indent)]).collect()
}

pub(crate) fn more_line(more: Option<String>, indent: &str) -> String {
    more.map_or(String::new(), |more| format!("{indent}{DIM}… {more}{ALL_IN_JSON}{DIM:#}\n"))
}

/// The section that ends a report which left files out.
pub(crate) fn not_read(files: &[UnreadFile]) -> String {
    let lines: String =
        codegenie_report::not_read::lines(files).iter().map(|line| format!("  {}\n", printable(line))).collect();
    if lines.is_empty() { lines } else { format!("\n{WARNING}Not read{WARNING:#}\n{lines}") }
}

fn place(path: &str, line: Option<u32>) -> String {
    let line = line.map_or(String::new(), |line| format!(":{line}"));
    format!("{BOLD}{}{line}{BOLD:#}: ", printable(path))
}

/// A diagnostic as one line, and a second if there is a way out to suggest.
pub(crate) fn diagnostic_lines(diagnostic: &Diagnostic) -> String {
    let (style, severity) = match diagnostic.severity {
        Level::Error => (ERROR, "error"),
        Level::Warning => (WARNING, "warning"),
    };
    let place = diagnostic.path.as_ref().map_or(String::new(), |path| place(path, diagnostic.line));
    let hint = hint(diagnostic).map_or(String::new(), |hint| format!("  {LABEL}hint:{LABEL:#} {hint}\n"));
    format!(
        "{style}{severity}:{style:#} {place}{} {DIM}[{}]{DIM:#}\n{hint}",
        printable(&diagnostic.message),
        diagnostic.id
    )
}

fn hint(diagnostic: &Diagnostic) -> Option<String> {
    let limit = match diagnostic.id.as_str() {
        "probe.fuel_exhausted" => "fuel",
        "probe.memory_exceeded" => "memory_bytes",
        "probe.timed_out" => "timeout_seconds",
        _ => return None,
    };
    Some(format!(
        "raise `limits.{limit}` for it in your configuration, or leave it out with `--skip {}`",
        diagnostic.probe.as_ref()?
    ))
}
