//! SARIF 2.1.0, which code-scanning services show beside the lines of a pull request.

use std::collections::BTreeSet;

use codegenie_gather::output::printable;
use codegenie_gather::{Document, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Finding<'a> {
    pub(crate) rule: &'a str,
    pub(crate) path: Option<&'a str>,
    pub(crate) line: Option<u32>,
    pub(crate) level: &'static str,
    pub(crate) message: String,
}

/// The document's diagnostics. One that several probes gave is there once.
pub fn render(document: &Document) -> String {
    log(document.diagnostics.iter().map(|diagnostic| Finding {
        rule: diagnostic.id.as_str(),
        path: diagnostic.path.as_deref(),
        line: diagnostic.line,
        level: if diagnostic.severity == Severity::Error { "error" } else { "warning" },
        message: diagnostic.message.clone(),
    }))
}

pub(crate) fn log<'a>(findings: impl Iterator<Item = Finding<'a>>) -> String {
    let findings: BTreeSet<_> = findings.collect();
    let rules: BTreeSet<&str> = findings.iter().map(|finding| finding.rule).collect();
    let results = findings.iter().map(|finding| {
        // GitHub refuses a result without a location, so one about no file is about the root.
        let path = finding.path.map(|path| path.trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or(".");
        let location = json!({
            "artifactLocation": {"uri": utf8_percent_encode(path, ESCAPED_IN_PATH).to_string(), "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": finding.line.unwrap_or(1).max(1)},
        });
        // A viewer that renders Markdown prefers that form, in which the message is inert.
        let message = json!({"text": plain(&finding.message), "markdown": braces_doubled(&crate::markdown::code(&finding.message))});
        json!({"ruleId": finding.rule, "level": finding.level, "message": message, "locations": [{"physicalLocation": location}]})
    });
    let rules: Vec<_> = rules
        .iter()
        .map(|id| json!({"id": id, "shortDescription": {"text": id.replace('.', ": ").replace('_', " ")}}))
        .collect();
    crate::pretty(&json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "codegenie", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "results": results.collect::<Vec<_>>(),
        }],
    }))
}

/// Even in SARIF's plain text, `[a](b)` is a link.
fn plain(message: &str) -> String {
    braces_doubled(&printable(message).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]"))
}

/// `{0}` would be a placeholder.
fn braces_doubled(message: &str) -> String {
    message.replace('{', "{{").replace('}', "}}")
}
