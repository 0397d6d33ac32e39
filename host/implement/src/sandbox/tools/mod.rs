//! The user's registries, mirrors, proxy and certificates, as each package manager gets them: without credentials.
//!
//! Only the keys that `tools.yaml` names are taken from the user's files.

mod xml;

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;
use std::sync::LazyLock;

use codegenie_base::{Error, Result};
use codegenie_config::programs::Programs;
use regex::Regex;
use serde::Deserialize;

use super::network::{Place, places_in};
use crate::fields::{self, Fields, Format, Patterns};

pub(super) static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| fields::table(include_str!("tools.yaml")));

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tool {
    pub(super) name: String,
    /// Whether commands other than the install get the user's settings too.
    pub(super) is_always_set: bool,
    /// For every command.
    pub(super) variables: BTreeMap<String, String>,
    /// For the install. One that names our proxy is left out where there is none.
    pub(super) online: BTreeMap<String, String>,
    /// For the other commands.
    pub(super) offline: BTreeMap<String, String>,
    /// A folder of the store that the tool must be able to write.
    pub(super) copied: Option<Copied>,
    /// The user's variables that it gets.
    passed: Patterns,
    /// Those that name a proxy for this tool alone.
    proxy_variables: Vec<String>,
    files: Vec<File>,
    xml_files: Vec<xml::File>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Copied {
    pub(super) folder: String,
    /// What the tool only reads.
    pub(super) linked: Patterns,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    /// The first that exists counts. Each may start with `~` or a variable.
    from: Vec<String>,
    /// In the command's home.
    to: String,
    format: Format,
    /// Whether it holds nothing private, and is taken whole.
    is_verbatim: bool,
    keys: Patterns,
    except: Patterns,
    proxy: Patterns,
    no_proxy: Patterns,
}

/// A file of settings that a command gets.
pub(super) struct Written {
    pub(super) path: &'static str,
    pub(super) online: String,
    pub(super) offline: String,
    /// For an install that has no proxy of ours.
    pub(super) direct: String,
}

/// What the user has set for one tool.
pub(super) struct Settings {
    pub(super) tool: &'static Tool,
    pub(super) variables: Vec<(String, String)>,
    pub(super) files: Vec<Written>,
    /// It may hold a password, so no command gets it.
    pub(super) proxy: Option<String>,
    pub(super) no_proxy: Vec<String>,
}

/// Takes the user, the password and the query out of each address.
pub(super) fn without_credentials(text: &str) -> String {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"://(?:[^/\s"'<]*@)?([^\s"'<?,|]*)(?:\?[^\s"'<,|]*)?"#).expect("the pattern is valid")
    });
    ADDRESS.replace_all(text, "://$1").into_owned()
}

/// A path that starts with `~` or with a variable. None if that is not set.
pub(super) fn expand(written: &str) -> Option<PathBuf> {
    let (first, rest) = written.split_once('/').unwrap_or((written, ""));
    let start = match (first, first.strip_prefix('$')) {
        ("~", _) => env::home_dir()?,
        (_, Some(name)) => env::var_os(name).filter(|value| !value.is_empty())?.into(),
        _ => return Some(written.into()),
    };
    Some(if rest.is_empty() { start } else { start.join(rest) })
}

/// The first of `places` that can be read, and that no repository controls.
fn read_first(places: &[String], programs: &Programs) -> Option<(PathBuf, String)> {
    let mut paths = places.iter().filter_map(|written| expand(written)).filter(|path| programs.is_outside(path));
    paths.find_map(|path| Some((path.clone(), codegenie_sdk::text::decode(std::fs::read(path).ok()?))))
}

impl File {
    fn proxy_in(&self, fields: &Fields) -> Option<String> {
        let proxies = fields::only(fields, &self.proxy);
        let is_set = |value: &&str| !["", "false", "null"].contains(value);
        fields::strings(&proxies).into_iter().find(is_set).map(str::to_owned)
    }
}

impl Settings {
    /// Of every tool. A file that can't be understood is an error only for the tools that are `needed`.
    pub(super) fn read_all(programs: &Programs, needed: &[&str]) -> Result<Vec<Self>> {
        let read = |tool: &'static Tool| {
            let mut settings = Self::from_variables(tool);
            match settings.add_files(programs) {
                Err(error) if needed.contains(&tool.name.as_str()) => Err(error),
                _ => Ok(settings),
            }
        };
        TOOLS.iter().map(read).collect()
    }

    fn from_variables(tool: &'static Tool) -> Self {
        let all =
            env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        let passed = all.filter(|(name, _)| tool.passed.is_match(name));
        Self {
            tool,
            variables: passed.map(|(name, value)| (name, without_credentials(&value))).collect(),
            files: Vec::new(),
            proxy: tool.proxy_variables.iter().find_map(|name| env::var(name).ok().filter(|value| !value.is_empty())),
            no_proxy: Vec::new(),
        }
    }

    fn add_files(&mut self, programs: &Programs) -> Result<()> {
        // Going on without it would send the user's private names to a public registry.
        let invalid = |path: PathBuf| {
            Error::cannot("use", &path, "it is not valid").hint("mend it, so that the install can find your registries")
        };
        for file in &self.tool.files {
            let Some((path, text)) = read_first(&file.from, programs) else { continue };
            let all = file.format.parse(&text).ok_or_else(|| invalid(path))?;
            self.proxy = self.proxy.take().or_else(|| file.proxy_in(&all));
            self.no_proxy.extend(fields::strings(&fields::only(&all, &file.no_proxy)).into_iter().map(str::to_owned));
            let kept = fields::without(&fields::only(&all, &file.keys), &file.except);
            let text = if file.is_verbatim { text } else { without_credentials(&file.format.write(&kept)) };
            self.files.push(Written { path: &file.to, online: text.clone(), offline: text.clone(), direct: text });
        }
        for file in &self.tool.xml_files {
            let found = match read_first(&file.from, programs) {
                Some((path, text)) => file.narrow(&text).map_err(|cause| invalid(path).because(cause))?,
                None if file.online.is_empty() => continue,
                None => xml::Narrowed::default(),
            };
            self.proxy = self.proxy.take().or(found.proxy);
            self.no_proxy.extend(found.no_proxy);
            let with = |added: &str| file.with(&(without_credentials(&found.kept) + added));
            self.files.push(Written {
                path: &file.to,
                online: with(&file.online),
                offline: with(&file.offline),
                direct: with(""),
            });
        }
        Ok(())
    }

    /// The proxy that a file of the repository names, if it is one of this tool's.
    pub(super) fn proxy_in(&self, path: &str, text: &str) -> Option<String> {
        let name = |path: &str| path.rsplit('/').next().map(str::to_owned);
        let file = self.tool.files.iter().find(|file| name(&file.to) == name(path))?;
        file.proxy_in(&file.format.parse(text)?)
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|(_, value)| value.as_str()).chain(self.files.iter().map(|file| file.direct.as_str()))
    }

    /// The registries that it names.
    pub(super) fn places(&self) -> Vec<Place> {
        self.texts().flat_map(places_in).collect()
    }

    /// The certificates, and the folders of packages, that it names.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        static PATH: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?:^|[\s=">']|file://)(/[^/\s"'<>,][^\s"'<>,]*)"#).expect("the pattern is valid")
        });
        self.texts().flat_map(|text| PATH.captures_iter(text)).map(|found| found[1].into()).collect()
    }

    /// The default registry that it names, if it is npm's.
    pub(super) fn npm_registry(&self) -> Option<String> {
        let variable = self.variables.iter().find(|(name, _)| name.eq_ignore_ascii_case("npm_config_registry"));
        let in_file =
            || self.files.iter().flat_map(|file| file.direct.lines()).find_map(|line| line.strip_prefix("registry="));
        let registry = variable.map(|(_, value)| value.as_str()).or_else(in_file)?;
        Some(registry.trim_end_matches('/').to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_keeps_its_place_and_loses_its_credentials() {
        let text = "a=https://me:p@ss@registry.example.test/@x/?token=1 b=\"sparse+http://t@localhost:1/\",direct";
        assert_eq!(
            without_credentials(text),
            "a=https://registry.example.test/@x/ b=\"sparse+http://localhost:1/\",direct"
        );
    }

    #[test]
    fn no_key_that_is_passed_on_holds_a_token() {
        let kept = |tool: &str, text: &str| {
            let file = &TOOLS.iter().find(|one| one.name == tool).unwrap().files[0];
            let kept = fields::only(&file.format.parse(text).unwrap(), &file.keys);
            file.format.write(&fields::without(&kept, &file.except))
        };
        let cases = [
            ("npm", "@a:registry=ours\n//registry.example.test/:_authToken=sesame\n_auth=sesame"),
            ("yarn-berry", "npmAuthToken: sesame\nnpmScopes: {a: {npmRegistryServer: ours, npmAuthIdent: sesame}}"),
            ("bun", "[install]\nregistry = {url = 'ours', token = 'sesame'}"),
            ("pip", "[global]\nindex_url = ours\nclient-cert = sesame\nproxy = sesame"),
            ("cargo", "[registry]\ntoken = 'sesame'\n[registries.a]\nindex = 'ours'\ntoken = 'sesame'"),
            (
                "bundler",
                "BUNDLE_MIRROR__HTTPS://REGISTRY__EXAMPLE__TEST/: ours\nBUNDLE_REGISTRY__EXAMPLE__TEST: sesame",
            ),
        ];
        for (tool, text) in cases {
            let kept = kept(tool, text);
            assert!(kept.contains("ours") && !kept.contains("sesame"), "{tool}: {kept}");
        }
    }
}
