//! Files that are known by their names to be templates of YAML or JSON.

use codegenie_probe_common::fixtures::Fixtures;
use codegenie_sdk::{Host, Result, path};

/// These are grants too, so no catalog can hold them.
pub(crate) const GLOBS: &[&str] = &[
    "**/*.j2",
    "**/*.jinja",
    "**/*.jinja2",
    "**/*.tpl",
    "**/*.tmpl",
    "**/*.gotmpl",
    "**/*.tftpl",
    "**/*.template",
    "**/*.yaml.*",
    "**/*.yml.*",
];

/// What is left beside a file that was edited, signed or packed.
const NO_TEMPLATES: [&str; 10] = ["bak", "orig", "rej", "swp", "md", "sig", "asc", "gz", "enc", "snap"];

pub(crate) fn list(host: &impl Host, fixtures: &Fixtures) -> Result<Vec<String>> {
    let mut files = host.files(GLOBS)?;
    files.retain(|file| may_give_manifest(path::file_name(file)) && !fixtures.hold(file));
    Ok(files)
}

/// `pod.yaml.j2` and `pod.j2` may, and `page.html.j2` may not.
fn may_give_manifest(name: &str) -> bool {
    let Some((rendered, extension)) = name.rsplit_once('.') else { return false };
    let is_data = |extension| matches!(extension, "yaml" | "yml" | "json");
    !name.starts_with('.')
        && !is_data(extension)
        && !NO_TEMPLATES.contains(&extension)
        && rendered.rsplit_once('.').is_none_or(|(_, inner)| is_data(inner))
}
