//! Finds and reads specs, and names their branches.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use codegenie_base::digest::sha256;
use codegenie_base::{Cause, Error, Result};
use codegenie_repo::Root;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Each spec's path, and what came of it.
pub type BySpec<T> = Vec<(PathBuf, Result<T>)>;

pub(crate) const BRANCH_PREFIX: &str = "codegenie/";
const FOLDER: &str = "docs/specs";
const MAX_BYTES: u64 = 256 << 10;
const MAX_TITLE: usize = 72;
const MAX_NAME: usize = 60;

#[derive(Debug)]
pub(crate) struct Spec {
    /// Absolute.
    pub(crate) path: PathBuf,
    /// Made of `a-z`, `0-9` and `-`.
    pub(crate) name: String,
    pub(crate) branch: String,
    /// One line.
    pub(crate) title: String,
    pub(crate) text: String,
}

impl Spec {
    /// Tells one text from another, whichever line endings a checkout gave it.
    pub(crate) fn digest(&self) -> String {
        format!("{:.16}", sha256(self.text.replace("\r\n", "\n").trim().as_bytes()))
    }

    /// The last line of each commit for this spec, up to the digest that ends it.
    pub(crate) fn trailer_start(&self) -> String {
        format!("Codegenie-Spec: {} ", self.name)
    }
}

/// A path may start at the current folder or at the repository, and may be a folder of specs.
pub(crate) fn find(named: &[PathBuf], root: &Root) -> Result<BySpec<Spec>> {
    let mut paths = Vec::new();
    for path in named {
        let path =
            Some(root.path().join(path)).filter(|inside| !path.exists() && inside.exists()).unwrap_or(path.clone());
        paths.extend(if path.is_dir() { in_folder(&path)? } else { vec![path] });
    }
    if named.is_empty() {
        paths = in_folder(&root.path().join(FOLDER))
            .map_err(|error| error.hint(format!("name a spec, or put some in `{FOLDER}`")))?;
    }
    let shown = |path: &Path| path.strip_prefix(root.path()).unwrap_or(path).to_owned();
    let specs: BySpec<Spec> = paths
        .iter()
        .map(|path| (shown(path), read(path, root).map_err(|cause| Error::cannot("use the spec", &shown(path), cause))))
        .collect();

    let mut by_branch = HashMap::new();
    for (path, spec) in specs.iter().filter_map(|(path, spec)| Some((path, spec.as_ref().ok()?))) {
        if let Some(other) = by_branch.insert(&spec.branch, path) {
            let message =
                format!("`{}` and `{}` would share the branch `{}`", other.display(), path.display(), spec.branch);
            return Err(Error::usage(message).hint("rename one of them"));
        }
    }
    Ok(specs)
}

/// By name, with `2-…` before `10-…`.
fn in_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|error| Error::cannot("find specs in", folder, error))?;
    let mut names: Vec<String> = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| {
        name.to_lowercase().ends_with(".md") && !name.starts_with('.') && !name.eq_ignore_ascii_case("README.md")
    });
    names.sort_by_cached_key(|name| {
        let (start, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
        (
            start.to_owned(),
            rest.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse::<u64>().ok()),
            name.clone(),
        )
    });
    if names.is_empty() {
        return Err(Error::cannot("find specs in", folder, "it has no Markdown file"));
    }
    Ok(names.iter().map(|name| folder.join(name)).collect())
}

fn read(path: &Path, root: &Root) -> Result<Spec, Cause> {
    let (found, inside) = (path.metadata()?, root.relative(path));
    // It is sent to a model, so the repository must not be able to point it at the user's files.
    if root.redirects(path) && inside.is_none() {
        return Err("it is a link that leads out of the repository".into());
    }
    if !found.is_file() || found.len() > MAX_BYTES {
        return Err(format!("it must be a file of at most {} KiB", MAX_BYTES >> 10).into());
    }
    let text = codegenie_sdk::text::decode(fs::read(path)?);
    if text.trim().is_empty() {
        return Err("it is empty".into());
    }
    let place = inside.as_deref().map_or(Path::new(path.file_name().unwrap_or_default()), |inside| {
        inside.strip_prefix(FOLDER).unwrap_or(inside)
    });
    let name = name(&place.with_extension("").to_string_lossy());
    Ok(Spec {
        path: path.canonicalize()?,
        branch: format!("{BRANCH_PREFIX}{name}"),
        title: title(&text).unwrap_or(name.clone()),
        name,
        text,
    })
}

fn name(place: &str) -> String {
    let mut words: Vec<String> = place
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect();
    // What is left out must still tell two specs apart.
    if words.is_empty() || !place.is_ascii() || place.len() > MAX_NAME {
        words.insert(0, format!("{:.8}", sha256(place.as_bytes())));
    }
    format!("{:.MAX_NAME$}", words.join("-"))
}

/// The text of the first heading.
fn title(markdown: &str) -> Option<String> {
    let events = Parser::new_ext(markdown, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    let heading = events
        .skip_while(|event| !matches!(event, Event::Start(Tag::Heading { .. })))
        .take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => text.into_string(),
        Event::SoftBreak => " ".to_owned(),
        _ => String::new(),
    };
    let title = heading.map(text).collect::<String>().replace(char::is_control, " ");
    Some(format!("{:.MAX_TITLE$}", title.trim())).filter(|title| !title.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_the_first_real_heading() {
        assert_eq!(
            title("---\nowner: x\n---\n```\n# no\n```\nAdd `sum` *now*\n===\n# Later").as_deref(),
            Some("Add sum now")
        );
        assert_eq!(title("Only prose"), None);
    }

    #[test]
    fn any_file_name_gives_a_branch_name_of_its_own() {
        assert_eq!(["01 Add_Sum", "--force", "a/b..lock"].map(name), ["01-add-sum", "force", "a-b-lock"]);
        assert_ne!(name("認証"), name("検索"));
    }
}
