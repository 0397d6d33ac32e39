//! `packages.config`: a flat list, in which a project declares its indirect packages too.

use codegenie_probe_common::xml::{self, Element};
use codegenie_sdk::Refusal;

use crate::reference::Reference;

pub fn parse(path: &str, text: &str) -> Result<Vec<Reference>, Refusal> {
    let reference = |element: &Element| {
        let name = element.attribute("id").ok_or_else(|| Refusal::malformed(element.line, "a package has no id"))?;
        Ok(Reference {
            name: name.to_owned(),
            specifier: element.attribute("version").map(str::to_owned),
            file: path.to_owned(),
            line: Some(element.line),
            version_file: None,
            is_certain: true,
            has_certain_version: true,
        })
    };
    xml::parse(text, "packages")?.children_named("package").map(reference).collect()
}
