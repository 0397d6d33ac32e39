//! One project, `.props` or `.targets` file as it is written, indexed so that many projects can share it.

use std::rc::Rc;

use codegenie_probe_common::FastMap;
use codegenie_probe_common::xml::{self, Element};
use codegenie_sdk::Refusal;

#[derive(Debug, Default)]
pub struct BuildFile {
    pub path: String,
    pub bytes: usize,
    /// Each definition in order, by name in lower case.
    pub properties: FastMap<String, Vec<Statement<String>>>,
    pub imports: Vec<Statement<String>>,
    /// The items that each project has to go through: those that add a reference, or whose name holds a property.
    pub items: Vec<Statement<Item>>,
    /// The others, by name in lower case. They matter only to a project that refers to that name.
    pub items_by_name: FastMap<String, Vec<Statement<Item>>>,
    statements: usize,
}

#[derive(Debug)]
pub struct Statement<T> {
    /// How many statements of the file come before it.
    pub order: usize,
    pub line: u32,
    pub is_conditional: bool,
    pub value: T,
}

#[derive(Debug)]
pub struct Item {
    pub kind: Kind,
    pub operation: Operation,
    pub name: String,
    /// Shared among the names of one list.
    pub version: Option<Rc<str>>,
    pub version_override: Option<Rc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Package,
    CentralVersion,
    Project,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Include,
    Update,
    Remove,
}

impl BuildFile {
    pub fn parse(path: &str, text: &str) -> Result<Self, Refusal> {
        let mut file = Self { path: path.to_owned(), bytes: text.len(), ..Self::default() };
        file.add_children(&xml::parse(text, "Project")?, false);
        Ok(file)
    }

    fn add_children(&mut self, parent: &Element, is_conditional: bool) {
        for element in &parent.children {
            let is_conditional = is_conditional || element.name == "Choose" || element.attribute("Condition").is_some();
            match (parent.name.as_str(), element.name.as_str()) {
                ("PropertyGroup", name) => {
                    let definition = self.statement(element, is_conditional, element.text.clone());
                    self.properties.entry(name.to_ascii_lowercase()).or_default().push(definition);
                }
                ("ItemGroup", _) => self.add_item(element, is_conditional),
                // With `Sdk`, the path is one of that SDK's.
                (_, "Import") if element.attribute("Sdk").is_none() => {
                    let target = element.attribute("Project").unwrap_or_default().to_owned();
                    let import = self.statement(element, is_conditional, target);
                    self.imports.push(import);
                }
                (_, "PropertyGroup" | "ItemGroup" | "ImportGroup" | "Choose" | "When" | "Otherwise") => {
                    self.add_children(element, is_conditional);
                }
                _ => {}
            }
        }
    }

    fn add_item(&mut self, element: &Element, is_conditional: bool) {
        let kind = match element.name.to_ascii_lowercase().as_str() {
            "packagereference" | "globalpackagereference" => Kind::Package,
            "packageversion" => Kind::CentralVersion,
            "projectreference" => Kind::Project,
            _ => return,
        };
        let operations =
            [("Include", Operation::Include), ("Update", Operation::Update), ("Remove", Operation::Remove)];
        let written = operations.into_iter().find_map(|(name, operation)| Some((element.attribute(name)?, operation)));
        let Some((names, operation)) = written else { return };
        let version = metadata(element, "Version");
        let version_override = metadata(element, "VersionOverride");
        let is_conditional = is_conditional || element.children.iter().any(|one| one.attribute("Condition").is_some());
        for name in split_list(names) {
            let item = Item {
                kind,
                operation,
                name: name.to_owned(),
                version: version.clone(),
                version_override: version_override.clone(),
            };
            let statement = self.statement(element, is_conditional, item);
            if name.contains('$') || (operation == Operation::Include && kind != Kind::CentralVersion) {
                self.items.push(statement);
            } else {
                self.items_by_name.entry(name.to_ascii_lowercase()).or_default().push(statement);
            }
        }
    }

    fn statement<T>(&mut self, element: &Element, is_conditional: bool, value: T) -> Statement<T> {
        self.statements += 1;
        Statement { order: self.statements - 1, line: element.line, is_conditional, value }
    }
}

/// Metadata is an attribute or a child.
fn metadata(element: &Element, name: &str) -> Option<Rc<str>> {
    let child = element.children.iter().rfind(|child| child.name.eq_ignore_ascii_case(name));
    let text = child.map(|child| child.text.as_str()).or_else(|| element.attribute(name))?;
    (!text.is_empty()).then(|| text.into())
}

pub fn split_list(list: &str) -> impl Iterator<Item = &str> {
    list.split(';').map(str::trim).filter(|name| !name.is_empty())
}
