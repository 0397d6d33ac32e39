//! SARIF 2.1.0, which code-scanning services show beside the lines of a pull request.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_base::text::printable;
use codegenie_base::{Result, json};
use codegenie_document::{Document, FindingKind, Level, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::markdown::code;

const DIAGNOSTIC: &str = "Something could not be read, or not in full, so facts may be missing.";
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// One result.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry<'a> {
    /// Its kind.
    pub rule: &'a str,
    /// Its file.
    pub path: Option<&'a str>,
    /// Its line.
    pub line: Option<u32>,
    /// `error`, `warning` or `note`.
    pub level: &'static str,
    /// What it is, for a person.
    pub message: String,
}

/// The document's findings and diagnostics. A diagnostic that several probes gave is there once.
pub fn render(document: &Document) -> Result<String> {
    let findings = document.risks().map(|reported| Entry {
        rule: &reported.finding.id,
        path: Some(&reported.finding.path),
        line: reported.finding.line,
        level: level(reported.severity),
        message: reported.finding.message.clone(),
    });
    let diagnostics = document.diagnostics.iter().map(|diagnostic| Entry {
        rule: diagnostic.id.as_str(),
        path: diagnostic.path.as_deref(),
        line: diagnostic.line,
        level: if diagnostic.severity == Level::Error { "error" } else { "warning" },
        message: diagnostic.message.clone(),
    });
    let kinds = document.finding_kinds();
    log(findings.chain(diagnostics), &kinds.iter().map(|(id, kind)| (id.as_str(), kind.clone())).collect())
}

/// A whole log. A rule that is not among `kinds` is taken for a diagnostic's.
pub fn log<'a>(entries: impl Iterator<Item = Entry<'a>>, kinds: &BTreeMap<&str, FindingKind>) -> Result<String> {
    let entries: BTreeSet<_> = entries.collect();
    let ids: BTreeSet<&str> = entries.iter().map(|entry| entry.rule).collect();
    let rules: Vec<Value> = ids.into_iter().map(|id| rule(id, kinds.get(id))).collect();
    json::pretty(&json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "codegenie", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "results": entries.iter().map(result).collect::<Vec<_>>(),
        }],
    }))
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low => "note",
    }
}

fn rule(id: &str, kind: Option<&FindingKind>) -> Value {
    let Some(kind) = kind else {
        return json!({
            "id": id,
            "shortDescription": {"text": id.replace('.', ": ").replace('_', " ")},
            "fullDescription": {"text": DIAGNOSTIC},
            "help": {"text": format!("The manual's page on diagnostics gives the cause of {id}, and what to do.")},
        });
    };
    json!({
        "id": id,
        "shortDescription": {"text": plain(&kind.description)},
        "fullDescription": {"text": plain(&kind.description)},
        "help": {"text": plain(kind.help.as_ref().unwrap_or(&kind.description))},
        "defaultConfiguration": {"level": level(kind.severity)},
    })
}

fn result(entry: &Entry<'_>) -> Value {
    // GitHub refuses a result without a location, so one about no file is about the root.
    let path = entry.path.map(|path| path.trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or(".");
    let location = json!({
        "artifactLocation": {"uri": utf8_percent_encode(path, ESCAPED_IN_PATH).to_string(), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": entry.line.unwrap_or(1).max(1)},
    });
    // A viewer that renders Markdown prefers that form, in which the message is inert.
    let message = json!({"text": plain(&entry.message), "markdown": braces_doubled(&code(&entry.message))});
    json!({"ruleId": entry.rule, "level": entry.level, "message": message, "locations": [{"physicalLocation": location}]})
}

/// Even in SARIF's plain text, `[a](b)` is a link.
fn plain(message: &str) -> String {
    braces_doubled(&printable(message).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]"))
}

/// `{0}` would be a placeholder.
fn braces_doubled(message: &str) -> String {
    message.replace('{', "{{").replace('}', "}}")
}
