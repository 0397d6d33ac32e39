//! What each class of setting in the catalog means, as findings.

use codegenie_sdk::{Node, path};

use crate::catalog::Effect;
use crate::recorder::{ARRIVES, ARRIVES_OR_GOES, CHANGES_OR_GOES, GOES, Recorder};
use crate::words::{fits, folded};
use crate::{address, composer, replacements, rules};

/// A value, or one item of a list of them.
pub(crate) struct Setting<'a> {
    pub(crate) keys: &'a [&'a str],
    pub(crate) value: Option<&'a str>,
    /// What it holds, if it is no plain value.
    pub(crate) table: &'a Node<'a>,
    pub(crate) line: u32,
}

impl Setting<'_> {
    /// As it is written: a safeguard that is respelled so that its tool overlooks it is then gone.
    fn name(&self) -> String {
        let public = |key: &&str| if key.contains("//") { address::public(key) } else { (*key).to_owned() };
        self.keys.iter().map(public).collect::<Vec<_>>().join(".")
    }

    fn last_key(&self) -> &str {
        self.keys.last().copied().unwrap_or_default()
    }
}

pub(crate) fn record(effect: Effect, except: &[String], setting: &Setting, recorder: &mut Recorder) {
    if !recorder.has_room_for(setting.keys) {
        return;
    }
    let is_harmless = |word: &str| except.iter().any(|pattern| fits(&folded(pattern), &folded(word)));
    match (effect, setting.value.map(str::trim)) {
        (Effect::Index, None) => index(setting, recorder),
        (Effect::Replacement, None) => replacements::table(setting.last_key(), setting.table, recorder),
        (Effect::ComposerRepositories, None) => composer::repositories(setting.table, recorder),
        // To npm, a switch without a value is on.
        (Effect::AllBuilds, Some("")) => permission(effect, setting, "true", recorder),
        (Effect::Unverified, Some("")) => check(effect, setting, "", recorder),
        (_, Some(value)) if !value.split_whitespace().all(is_harmless) => {
            source(effect, setting, value, recorder);
            check(effect, setting, value, recorder);
            permission(effect, setting, value, recorder);
            code(effect, setting, value, recorder);
        }
        _ => {}
    }
}

/// Where packages come from.
fn source(effect: Effect, setting: &Setting, value: &str, recorder: &mut Recorder) {
    let name = setting.name();
    let line = setting.line;
    match effect {
        Effect::DefaultSource => recorder.source(line, &name, value, ARRIVES_OR_GOES),
        Effect::Source => recorder.source(line, &name, value, ARRIVES),
        Effect::ListedSource | Effect::Addresses | Effect::Index => {
            for word in value.split_whitespace().filter(|word| effect != Effect::Addresses || word.contains("://")) {
                recorder.listed_source(line, &name, word);
            }
        }
        Effect::BuiltInSource => {
            let message = format!("`{name}()` lets packages come from one of Gradle's built-in repositories");
            recorder.add(rules::BUILT_IN_REGISTRY, line, &name, &name, ARRIVES, message);
        }
        Effect::DefaultOff => recorder.default_off(line, &name),
        Effect::PipOptions => recorder.pip_options.push((value.to_owned(), line)),
        Effect::TerraformSource if !value.starts_with("./") && !value.starts_with("../") => {
            let name = name.strip_suffix(".source").unwrap_or(&name);
            let place = address::place(value);
            let message = format!("`{name}` comes from {place}, and runs with Terraform's credentials");
            recorder.add(rules::TERRAFORM_SOURCE, line, name, &place, ARRIVES, message);
        }
        Effect::NpmOverride => replacements::npm(setting.last_key(), value, line, recorder),
        Effect::PythonOverride if value.contains('/') => recorder.replaced(line, setting.last_key(), value),
        Effect::Requirement => replacements::requirement(value, line, recorder),
        Effect::Folder if setting.last_key() == "paths" => recorder.replaced_by_folder(line, value, value),
        Effect::Folder => recorder.replaced_by_folder(line, &name, value),
        _ => {}
    }
}

/// An index that only serves the packages that name it is another risk than one that serves all.
fn index(setting: &Setting, recorder: &mut Recorder) {
    let table = setting.table;
    let is_explicit = table["explicit"].as_bool() == Some(true) || table["priority"].as_str() == Some("explicit");
    let Some(url) = table["url"].text() else {
        // Poetry names the default index without an address.
        if let Some(name) = table["name"].text().filter(|_| !is_explicit) {
            recorder.listed_source(setting.line, &setting.name(), name);
        }
        return;
    };
    let address = address::public(url);
    let name = match table["name"].text() {
        Some(name) => format!("{} {name}", setting.name()),
        None => address::without_scheme(&address).to_owned(),
    };
    let (value, events, packages) = if is_explicit {
        (format!("{address} (explicit)"), ARRIVES, "the packages that name it")
    } else {
        (address.clone(), ARRIVES_OR_GOES, "any package")
    };
    let message = format!("an index lets {packages} come from {address}");
    recorder.add(rules::REGISTRY_SET, table["url"].line(), &name, &value, events, message);
}

/// How what arrives is verified.
fn check(effect: Effect, setting: &Setting, value: &str, recorder: &mut Recorder) {
    let name = setting.name();
    let line = setting.line;
    match effect {
        Effect::Unverified => {
            let message = format!("`{name}` turns off a check that packages are the ones that were asked for");
            recorder.add(rules::VERIFICATION_OFF, line, &name, "off", ARRIVES, message);
        }
        Effect::Verified => {
            let message = format!("`{name}` refuses packages that can't be verified");
            recorder.add(rules::VERIFICATION_OFF, line, &name, "on", GOES, message);
        }
        Effect::TrustedHost => {
            for host in value.split_whitespace().map(address::public) {
                let message = format!("`{name}` accepts packages from {host} without a valid certificate");
                recorder.add(rules::VERIFICATION_OFF, line, &host, "trusted", ARRIVES, message);
            }
        }
        Effect::Certificate => {
            let message = format!("`{name}` changes which certificates are trusted when packages are fetched");
            recorder.add(rules::VERIFICATION_OFF, line, &name, &recorder.public_text(value), ARRIVES, message);
            if !value.contains("BEGIN") {
                recorder.name_files(rules::VERIFICATION_OFF, &name, value);
            }
        }
        _ => {}
    }
}

/// Which packages may run code.
fn permission(effect: Effect, setting: &Setting, value: &str, recorder: &mut Recorder) {
    let name = setting.name();
    let line = setting.line;
    match (effect, value) {
        (Effect::ScriptsOff, "true") | (Effect::ScriptsOn, "false") => {
            let message = format!("`{name}` keeps packages from running code when they are installed");
            recorder.add(rules::IGNORE_SCRIPTS, line, &name, "scripts off", GOES, message);
        }
        // A change to this spelling counts, since other managers read `.npmrc` too.
        (Effect::ScriptsOff, _) if is_loosely_true(recorder.file, value) => {
            let message =
                format!("`{name}` keeps scripts off for npm and pnpm, but other managers may only take `true`");
            recorder.add(rules::IGNORE_SCRIPTS, line, &name, "scripts off for npm and pnpm", CHANGES_OR_GOES, message);
        }
        (Effect::ScriptsOff | Effect::ScriptsOn | Effect::AllBuilds, _) => {
            let is_plain = matches!(value, "true" | "false");
            let lets = if is_plain { "lets" } else { "is neither `true` nor `false`, and so may let" };
            let message = format!("`{name}` {lets} packages run code when they are installed");
            recorder.add(rules::IGNORE_SCRIPTS, line, &name, "scripts on", ARRIVES, message);
        }
        (Effect::WheelsOnly, _) if value.contains(":all:") => {
            let message = format!("`{name}` keeps packages from running their build code when they are installed");
            recorder.add(rules::IGNORE_SCRIPTS, line, &name, "scripts off", GOES, message);
        }
        (Effect::AllowedBuild | Effect::DeniedBuild, _) => {
            for package in value.split(',') {
                build(package.trim(), effect == Effect::AllowedBuild, line, recorder);
            }
        }
        (Effect::BuildSwitch, _) => {
            let package = setting.keys.iter().rev().find(|key| **key != "built").copied().unwrap_or("built");
            build(package, value != "false", line, recorder);
        }
        _ => {}
    }
}

/// npm and pnpm take nearly any word for true. They differ on `0`, so only the words that mean yes count.
fn is_loosely_true(file: &str, value: &str) -> bool {
    matches!(path::file_name(file), ".npmrc" | "pnpm-workspace.yaml")
        && ["true", "1", "yes", "on"].iter().any(|word| value.eq_ignore_ascii_case(word))
}

fn build(written: &str, is_allowed: bool, line: u32, recorder: &mut Recorder) {
    let package = if written.contains(':') { address::place(written) } else { replacements::npm_name(written).into() };
    let package = if crate::files::holds_tokens(recorder.file) { recorder.public_text(&package) } else { package };
    if !is_allowed {
        let message = format!("`{package}` is kept from running code when it is installed");
        recorder.add(rules::BUILD_ALLOWED, line, &package, "denied", GOES, message);
    } else if matches!(package.as_str(), "*" | "*/*" | "**") {
        let message = format!("`{package}` lets every package run code when it is installed");
        recorder.add(rules::IGNORE_SCRIPTS, line, &package, "scripts on", ARRIVES, message);
    } else {
        let message = format!("`{package}` may run code when it is installed");
        recorder.add(rules::BUILD_ALLOWED, line, &package, "allowed", ARRIVES, message);
    }
}

/// What the package manager itself runs.
fn code(effect: Effect, setting: &Setting, value: &str, recorder: &mut Recorder) {
    let name = setting.name();
    let line = setting.line;
    match effect {
        Effect::ConfigDependency => {
            let package = setting.keys.iter().skip_while(|key| folded(key) != "configdependencies").nth(1);
            let package = address::public(package.unwrap_or(&""));
            let message = format!("pnpm loads `{package}` as configuration, and may run its hooks before it installs");
            let version = match value.split_once('+') {
                Some((version, hash)) => format!("{} {}", recorder.public_text(version), address::fingerprint(hash)),
                None => recorder.public_text(value),
            };
            recorder.add(rules::CONFIG_DEPENDENCY, line, &package, &version, ARRIVES, message);
        }
        Effect::Command | Effect::BuildTool => {
            let id = if effect == Effect::Command { rules::INSTALLER_COMMAND } else { rules::BUILD_TOOL };
            let message = format!("`{name}` names something that is run or loaded during an install or a build");
            recorder.add(id, line, &name, &recorder.public_text(value), ARRIVES, message);
            recorder.name_files(id, &name, value);
        }
        Effect::ManagerCode => {
            let code = if value.contains("://") { address::public(value) } else { recorder.public_text(value) };
            let message = format!("`{name}` makes the package manager load {code}");
            recorder.add(rules::MANAGER_CODE, line, &format!("{name} {code}"), &code, ARRIVES, message);
            recorder.name_files(rules::MANAGER_CODE, &name, value);
        }
        Effect::ManagerAddress if value.contains(':') => {
            let written = value.split_once('@').filter(|(manager, _)| !manager.contains(':')).map_or(value, |it| it.1);
            let address = address::public(written);
            let message = format!("`{name}` makes the package manager itself come from {address}");
            recorder.add(rules::INSTALLER_COMMAND, line, &name, &address, ARRIVES, message);
        }
        _ => {}
    }
}
