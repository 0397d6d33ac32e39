//! What is known from a file's mere name, and from sample environment files.

use codegenie_probe_common::fixtures::Fixtures;
use codegenie_probe_common::{accept_or_skip, sorted};
use codegenie_sdk::{Host, Report, Result, caps, path};
use serde::Deserialize;

pub(crate) fn platforms(host: &impl Host, fixtures: &Fixtures) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Platform {
        name: String,
        file_names: Vec<String>,
    }
    let catalog: Vec<Platform> = host.catalog_entries("platforms")?;
    let files = fixtures.named(host, catalog.iter().flat_map(|platform| &platform.file_names))?;
    let is_present = |platform: &Platform| {
        files.iter().any(|file| platform.file_names.iter().any(|name| name == path::file_name(file)))
    };
    Ok(sorted(catalog.into_iter().filter(is_present).map(|platform| platform.name)))
}

pub(crate) fn sample_env_vars(host: &impl Host, report: &mut Report, fixtures: &Fixtures) -> Result<Vec<String>> {
    let files = fixtures.named(host, [".env.example", ".env.sample", ".env.template"])?;
    let texts = files.iter().filter_map(|file| {
        accept_or_skip(report, "deployment", "deployment.parse_error", file, host.read_text(file, caps::FILE))
    });
    Ok(sorted(texts.flat_map(|text| variable_names(&text))))
}

fn variable_names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    // The lines of a quoted value, such as a key in base64, can look like assignments.
    let mut open_quote = None;
    for line in text.lines().map(str::trim) {
        if let Some(quote) = open_quote {
            open_quote = open_quote.filter(|_| !line.contains(quote));
        } else if let Some((name, value)) = line.strip_prefix("export ").unwrap_or(line).split_once('=') {
            let (name, value) = (name.trim(), value.trim_start());
            if name.starts_with(|first: char| !first.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            {
                names.push(name.to_owned());
                open_quote =
                    value.chars().next().filter(|&quote| matches!(quote, '"' | '\'') && !value[1..].contains(quote));
            }
        }
    }
    names
}
