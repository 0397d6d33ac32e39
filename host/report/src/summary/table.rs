//! Lays out labels, and beside them text that wraps. All text is made printable here.

use anstyle::Style;
use codegenie_base::text::printable;
use codegenie_document::Severity;
use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

use crate::highlights::Row;

const MARGIN: &str = "  ";
const LABEL_WIDTH: usize = 12;
/// Sets off the rest of a row from the next row under the same label.
const HANGING: &str = "  ";

/// How the parts look. By default, plain.
#[derive(Default)]
pub struct Styles {
    /// A row's label, and the severity of a low finding.
    pub label: Style,
    /// A remark beside a command.
    pub remark: Style,
    /// The severity of a high finding.
    pub high: Style,
    /// That of a medium one.
    pub medium: Style,
}

pub(super) struct Table<'a> {
    styles: &'a Styles,
    text_width: usize,
    lines: Vec<String>,
}

impl<'a> Table<'a> {
    pub(super) fn new(width: usize, styles: &'a Styles) -> Self {
        Self { styles, text_width: width.saturating_sub(MARGIN.len() + LABEL_WIDTH), lines: Vec::new() }
    }

    pub(super) fn rows(&mut self, rows: impl IntoIterator<Item = Row>) {
        for (label, text) in rows {
            if let Some(text) = text {
                self.wrap(label, &printable(&text));
            }
        }
    }

    /// The remark is a shell's comment, so that the line can be pasted whole. It goes below if it doesn't fit beside.
    pub(super) fn command(&mut self, step: &str, command: &str, remark: Option<&str>) {
        let label = format!("  {step}");
        let command = printable(command);
        let Some(remark) = remark else { return self.wrap(&label, &command) };
        let style = self.styles.remark;
        let remark = format!("  {style}# {}{style:#}", printable(remark));
        if display_width(&command) + display_width(&remark) <= self.text_width {
            self.wrap(&label, &(command + &remark));
        } else {
            self.wrap(&label, &command);
            self.wrap("", &remark);
        }
    }

    pub(super) fn finding(&mut self, label: &str, severity: Severity, text: &str) {
        let style = match severity {
            Severity::High => self.styles.high,
            Severity::Medium => self.styles.medium,
            Severity::Low => self.styles.label,
        };
        self.wrap(label, &format!("{style}{}:{style:#} {}", severity.name(), printable(text)));
    }

    pub(super) fn skip_line(&mut self) {
        self.lines.push(String::new());
    }

    pub(super) fn finish(self) -> String {
        format!("{}\n", self.lines.join("\n").trim_end())
    }

    /// A word is never split. A path then stays whole, and no line starts with a `::` that [`printable`] let pass.
    fn wrap(&mut self, label: &str, text: &str) {
        let options = Options::new(self.text_width)
            .subsequent_indent(HANGING)
            .break_words(false)
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation)
            .wrap_algorithm(WrapAlgorithm::FirstFit);
        let style = self.styles.label;
        for (index, line) in textwrap::wrap(text, options).iter().enumerate() {
            let label = if index == 0 { label } else { "" };
            self.lines.push(format!("{MARGIN}{style}{label:LABEL_WIDTH$}{style:#}{line}"));
        }
    }
}
