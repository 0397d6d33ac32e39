//! NuGet's sources: in `nuget.config`, in MSBuild's files, and in `paket.dependencies`.

use codegenie_probe_common::xml::{self, Element};
use codegenie_sdk::{Refusal, path};

use crate::catalog::Tool;
use crate::files::Format;
use crate::recorder::{ARRIVES, ARRIVES_OR_GOES, Recorder};
use crate::references::Family;
use crate::search::check_key;
use crate::variables::{Definition, Variables};
use crate::words;

/// In lower case, like every name of a property here.
const SOURCE_PROPERTIES: &[&str] = &[
    "restoresources",
    "restoreadditionalprojectsources",
    "restorefallbackfolders",
    "restoreadditionalprojectfallbackfolders",
    "restoreconfigfile",
];

pub(crate) fn read_config(text: &str, recorder: &mut Recorder) -> Result<(), Refusal> {
    for section in &xml::parse(text, "configuration")?.children {
        if recorder.has_room_for(&[&section.name]) {
            for item in &section.children {
                config_item(&section.name, item, recorder);
            }
        }
    }
    Ok(())
}

fn config_item(section: &str, item: &Element, recorder: &mut Recorder) {
    let key = item.attribute("key").unwrap_or_default();
    let value = item.attribute("value").unwrap_or_default();
    match (section.to_ascii_lowercase().as_str(), item.name.to_ascii_lowercase().as_str()) {
        ("packagesources", "clear") => recorder.default_off(item.line, &format!("{section} <{} />", item.name)),
        ("packagesources", "remove") | ("disabledpackagesources", "add") => {
            recorder.default_off(item.line, &format!("{section} {} {key}", item.name));
        }
        ("packagesources" | "fallbackpackagefolders", "add") => {
            recorder.source(item.line, &format!("{section} {key}"), value, ARRIVES);
            for (name, value) in &item.attributes {
                check_key(Tool::Nuget, key, name, value, item.line, recorder);
            }
        }
        ("packagesourcemapping", "packagesource") if recorder.has_room_for(&[key]) => {
            for package in &item.children {
                if let Some(pattern) = package.attribute("pattern") {
                    recorder.source(package.line, &format!("{section} {pattern}"), key, ARRIVES_OR_GOES);
                }
            }
        }
        ("config", "add") => check_key(Tool::Nuget, "", key, value, item.line, recorder),
        _ => {}
    }
}

pub(crate) fn read_project(text: &str, recorder: &mut Recorder) -> Result<(), Refusal> {
    let lowered = text.to_ascii_lowercase();
    if !SOURCE_PROPERTIES.iter().any(|name| lowered.contains(name)) {
        return Ok(());
    }
    check_properties(properties_in(text)?, recorder);
    Ok(())
}

/// The arguments that MSBuild adds to every command, such as `-p:a=1;b=2`.
pub(crate) fn read_response(text: &str, recorder: &mut Recorder) {
    let mut properties = Vec::new();
    for (written, line) in text.lines().zip(1..).filter(|(written, _)| !written.trim_start().starts_with('#')) {
        for argument in words::split(&written.replace('\\', "/")) {
            let switch = argument.split_once(':').filter(|(switch, _)| {
                ["p", "property", "rp", "restoreproperty"]
                    .contains(&switch.trim_start_matches(['-', '/']).to_lowercase().as_str())
            });
            let mut name = String::new();
            for part in switch.into_iter().flat_map(|(_, settings)| settings.split([';', ','])) {
                let named = part.split_once('=').filter(|(name, _)| name.len() <= 200 && !name.contains('/'));
                if let Some((own, _)) = named {
                    name = own.to_lowercase();
                }
                let value = named.map_or(part, |(_, value)| value).replace("%3B", ";").replace("%3b", ";");
                properties.push(Definition { name: name.clone(), value, line });
            }
        }
    }
    check_properties(properties, recorder);
}

fn check_properties(properties: Vec<Definition>, recorder: &mut Recorder) {
    let is_source = |property: &Definition| SOURCE_PROPERTIES.contains(&property.name.as_str());
    let (sources, others): (Vec<_>, Vec<_>) = properties.into_iter().partition(is_source);
    let variables = Variables::new(Family::Msbuild, others);
    for Definition { name, value, line } in sources {
        let own = format!("$({name})");
        for written in value.split(';').map(str::trim).filter(|written| !written.eq_ignore_ascii_case(&own)) {
            variables.listed_source(line, &name, written, recorder);
        }
        if name == "restoreconfigfile" {
            let file = value.replace("$(MSBuildThisFileDirectory)", "./");
            recorder.include(path::parent(recorder.file), &file, Format::NugetConfig);
        }
    }
}

pub(crate) fn properties_in(text: &str) -> Result<Vec<Definition>, Refusal> {
    let root = xml::parse(text, "Project")?;
    let mut properties = Vec::new();
    let mut pending = vec![&root];
    while let Some(element) = pending.pop() {
        if element.name.eq_ignore_ascii_case("PropertyGroup") {
            properties.extend(element.children.iter().map(|property| Definition {
                name: property.name.to_ascii_lowercase(),
                value: property.text.clone(),
                line: property.line,
            }));
        } else {
            pending.extend(element.children.iter().rev());
        }
    }
    Ok(properties)
}

/// A user and a password may follow the address.
pub(crate) fn read_paket(text: &str, recorder: &mut Recorder) {
    for (written, line) in text.lines().zip(1..) {
        if let [keyword, address, ..] = &words::split(&written.replace('\\', "/"))[..]
            && keyword.eq_ignore_ascii_case("source")
        {
            recorder.listed_source(line, "source", address);
        }
    }
}
