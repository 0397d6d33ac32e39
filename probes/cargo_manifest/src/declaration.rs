//! Reads one dependency of a `Cargo.toml`.

use codegenie_sdk::graph::DependencyType;
use codegenie_sdk::{Node, Refusal, path};

use crate::values::text;

pub(crate) struct Declaration {
    /// Its key, which may be an alias.
    pub(crate) name: String,
    pub(crate) kind: DependencyType,
    pub(crate) line: u32,
    /// Whether `request` is to come from the workspace.
    pub(crate) inherits: bool,
    pub(crate) request: Request,
}

/// What is asked for, and from where.
#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) package: String,
    pub(crate) version: Option<String>,
    pub(crate) place: Place,
    pub(crate) has_own_registry: bool,
}

#[derive(Clone)]
pub(crate) enum Place {
    Registry,
    /// With its branch, tag or revision as a query, as a lockfile has it.
    Git(String),
    /// From the repository's root. One outside it is as written.
    Folder(String),
}

impl Declaration {
    /// Reads an entry of a section of the manifest in `folder`.
    pub(crate) fn parse(folder: &str, section: DependencyType, name: &str, node: &Node) -> Result<Self, Refusal> {
        let is_optional = section == DependencyType::Runtime && node["optional"].as_bool() == Some(true);
        Ok(Self {
            name: name.to_owned(),
            kind: if is_optional { DependencyType::Optional } else { section },
            line: node.line(),
            inherits: is_inherited(node),
            request: Request::parse(folder, name, node)?,
        })
    }
}

impl Request {
    pub(crate) fn parse(folder: &str, name: &str, node: &Node) -> Result<Self, Refusal> {
        let place = match (text(&node["path"])?, text(&node["git"])?) {
            (Some(written), _) => Place::Folder(locate(folder, written)),
            (None, Some(address)) => Place::Git(git_source(address, node)?),
            (None, None) => Place::Registry,
        };
        Ok(Self {
            package: text(&node["package"])?.unwrap_or(name).to_owned(),
            version: text(if node.is_map() { &node["version"] } else { node })?.map(str::to_owned),
            place,
            has_own_registry: !node["registry"].is_null() || !node["registry-index"].is_null(),
        })
    }

    pub(crate) fn folder(&self) -> Option<&str> {
        match &self.place {
            Place::Folder(folder) => Some(folder),
            _ => None,
        }
    }

    /// Its git address, or else its version requirement.
    pub(crate) fn specifier(&self) -> Option<String> {
        match &self.place {
            Place::Git(source) => Some(format!("git+{source}")),
            _ => self.version.clone(),
        }
    }
}

fn git_source(address: &str, node: &Node) -> Result<String, Refusal> {
    for key in ["rev", "tag", "branch"] {
        if let Some(reference) = text(&node[key])? {
            return Ok(format!("{address}?{key}={reference}"));
        }
    }
    Ok(address.to_owned())
}

pub(crate) fn is_inherited(node: &Node) -> bool {
    node["workspace"].as_bool() == Some(true)
}

/// The folder that `written` leads to from `folder`, or itself if that is outside the repository.
pub(crate) fn locate(folder: &str, written: &str) -> String {
    path::resolve(folder, &written.replace('\\', "/")).unwrap_or_else(|| written.to_owned())
}
