//! A reader for each format. Those that are plain trees need only the catalog.

mod bundler;
mod gitmodules;
mod go;
mod gradle;
mod gradle_expression;
mod jvm_options;
mod maven;
mod npmrc;
mod nuget;
mod pip;
mod python_ini;
mod terraform;

use codegenie_sdk::{Node, Refusal, json, jsonc, path, toml, yaml};

use crate::catalog::Tool;
use crate::files::Format;
use crate::recorder::{ARRIVES, ARRIVES_OR_GOES, Recorder};
use crate::references::Family;
use crate::search::check_tree;
use crate::variables::Definition;

pub(crate) fn read(format: Format, text: &str, recorder: &mut Recorder) -> Result<(), Refusal> {
    let catalog = recorder.catalog;
    match format {
        Format::PackageJson if !catalog.may_apply(Tool::PackageJson, text) => {}
        Format::CargoToml if !catalog.may_apply(Tool::CargoToml, text) => {}
        Format::Conda if !catalog.may_apply(Tool::Conda, text) => {}
        Format::Npmrc => npmrc::read(text, recorder),
        Format::Yarnrc => npmrc::read_yarnrc(text, recorder),
        Format::YarnrcYml => yarnrc_yml(text, recorder)?,
        Format::PnpmWorkspace => pnpm_workspace(&yaml::parse(text)?, recorder),
        Format::PackageJson => check_tree(Tool::PackageJson, &package_json(text)?, recorder),
        Format::Bunfig => check_tree(Tool::Bun, &toml::parse(text)?, recorder),
        Format::Requirements | Format::Constraints => pip::read(format, text, recorder)?,
        Format::PythonIni => python_ini::read(text, 1, recorder),
        Format::Pyproject => pyproject(&toml::parse(text)?, recorder),
        Format::Pipfile | Format::PythonToml => check_tree(Tool::Python, &toml::parse(text)?, recorder),
        Format::ToxToml => python_ini::read_tox_table(&toml::parse(text)?, recorder),
        Format::UvToml => check_tree(Tool::Uv, &toml::parse(text)?, recorder),
        Format::Conda => check_tree(Tool::Conda, &yaml::parse(text)?, recorder),
        Format::CargoToml => check_tree(Tool::CargoToml, &toml::parse(text)?, recorder),
        Format::CargoConfig => cargo_config(&toml::parse(text)?, recorder),
        Format::GoMod => go::read(text, recorder),
        Format::Pom | Format::MavenSettings => maven::read(format, text, recorder)?,
        Format::MavenConfig => jvm_options::read_maven_config(text, recorder),
        Format::Gradle => gradle::read(text, recorder)?,
        Format::GradleProperties => jvm_options::read_gradle_properties(text, recorder),
        Format::NugetConfig => nuget::read_config(text, recorder)?,
        Format::Msbuild => nuget::read_project(text, recorder)?,
        Format::MsbuildResponse => nuget::read_response(text, recorder),
        Format::Paket => nuget::read_paket(text, recorder),
        Format::Gemfile => bundler::read(text, recorder),
        Format::BundlerConfig => check_tree(Tool::Bundler, &yaml::parse(text)?, recorder),
        Format::ComposerJson => check_tree(Tool::Composer, &json::parse(text)?, recorder),
        Format::Gitmodules => gitmodules::read(text, recorder),
        Format::Terraform => terraform::read(text, recorder)?,
        Format::TerraformJson => check_tree(Tool::Terraform, &json::parse(text)?, recorder),
    }
    for (written, line) in std::mem::take(&mut recorder.pip_options) {
        pip::option_line(&written, line, recorder);
    }
    Ok(())
}

/// With which other files a format shares its variables.
pub(crate) fn family(format: Format) -> Option<Family> {
    match format {
        Format::Pom | Format::MavenSettings | Format::MavenConfig => Some(Family::Maven),
        Format::Gradle | Format::GradleProperties => Some(Family::Gradle),
        Format::Msbuild => Some(Family::Msbuild),
        Format::Gemfile => Some(Family::Bundler),
        _ => None,
    }
}

/// The variables that a file defines.
pub(crate) fn definitions(format: Format, file: &str, text: &str) -> Result<Vec<Definition>, Refusal> {
    Ok(match format {
        Format::Pom | Format::MavenSettings => maven::parse(format, text)?.iter().flat_map(maven::properties).collect(),
        Format::MavenConfig => jvm_options::maven_properties(text),
        Format::Gradle => gradle::definitions_in(file, text)?,
        Format::GradleProperties => jvm_options::properties(text),
        Format::Msbuild => nuget::properties_in(text)?,
        Format::Gemfile => bundler::definitions_in(text),
        _ => Vec::new(),
    })
}

/// Bun allows comments in it.
fn package_json(text: &str) -> Result<Node<'_>, Refusal> {
    json::parse(text).or_else(|refusal| jsonc::parse(text).map_err(|_| refusal))
}

/// Under its old header, Yarn reads the file in its old syntax.
fn yarnrc_yml(text: &str, recorder: &mut Recorder) -> Result<(), Refusal> {
    if text.lines().take_while(|line| line.starts_with('#')).any(|line| line.to_lowercase().contains("lockfile")) {
        npmrc::read_yarn_lines(Tool::Yarn, text, recorder);
    }
    check_tree(Tool::Yarn, &yaml::parse(text)?, recorder);
    Ok(())
}

/// An entry of `registries` may be keyed by its address, and list what is sent there.
fn pnpm_workspace(root: &Node, recorder: &mut Recorder) {
    check_tree(Tool::Npm, root, recorder);
    for (address, registry) in root["registries"].entries().filter(|(_, registry)| registry.text().is_none()) {
        let routes = [("scopes", ARRIVES_OR_GOES), ("packages", ARRIVES_OR_GOES), ("prefix", ARRIVES)];
        if routes.iter().all(|(key, _)| registry[key].one_or_many().is_empty()) {
            recorder.listed_source(registry.line(), "registries", address);
        }
        for (key, events) in routes {
            for route in registry[key].one_or_many().iter().filter_map(Node::text) {
                if recorder.has_room_for(&[address]) {
                    recorder.source(registry.line(), &format!("registries.{route}"), address, events);
                }
            }
        }
    }
}

fn pyproject(root: &Node, recorder: &mut Recorder) {
    check_tree(Tool::Python, root, recorder);
    check_tree(Tool::Uv, &root["tool"]["uv"], recorder);
    python_ini::read_tox_table(&root["tool"]["tox"], recorder);
}

fn cargo_config(root: &Node, recorder: &mut Recorder) {
    check_tree(Tool::Cargo, root, recorder);
    for included in root["include"].one_or_many() {
        if let Some(written) = included.as_str().or(included["path"].as_str()) {
            recorder.include(path::parent(recorder.file), written, Format::CargoConfig);
        }
    }
}
