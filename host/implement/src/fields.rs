//! Reads, narrows and writes the manifests and settings of package managers, whose keys are theirs to choose.

use codegenie_repo::Globs;
use codegenie_sdk::{jsonc, toml, yaml};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

pub(crate) type Fields = Map<String, Value>;

/// Globs in a table of ours. As keys, they have `/` between the levels, and pass through lists.
#[derive(Default)]
pub(crate) struct Patterns(Option<Globs>);

impl Patterns {
    pub(crate) fn is_match(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|globs| globs.is_match(text))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

impl<'de> Deserialize<'de> for Patterns {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let globs = Vec::<String>::deserialize(from)?;
        Globs::deferred(&globs).map(|globs| Self(Some(globs))).map_err(serde::de::Error::custom)
    }
}

/// Reads a table that is part of this program. A test of each shows that it can be read.
pub(crate) fn table<T: DeserializeOwned>(yaml: &str) -> T {
    let read = || {
        let mut value: serde_yaml::Value = serde_yaml::from_str(yaml)?;
        value.apply_merge()?;
        serde_yaml::from_value(value)
    };
    read().expect("the table is valid")
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    Json,
    #[default]
    Yaml,
    Toml,
    /// `key=value`, with or without sections.
    Ini,
    /// `key "value"`, as Yarn 1 has it.
    Yarnrc,
}

impl Format {
    pub(crate) fn parse(self, text: &str) -> Option<Fields> {
        let value = match self {
            // `tsconfig.json` has comments, and pnpm takes a manifest as JSON5 or YAML.
            Self::Json => {
                let lenient = || jsonc::parse(text).or_else(|_| yaml::parse(text)).ok().map(|node| node.to_json());
                serde_json::from_str(text).ok().or_else(lenient)?
            }
            Self::Yaml => serde_json::from_str(text).ok().or_else(|| Some(yaml::parse(text).ok()?.to_json()))?,
            Self::Toml => toml::parse(text).ok()?.to_json(),
            Self::Ini => return Some(parse_ini(text)),
            Self::Yarnrc => return Some(parse_yarnrc(text)),
        };
        if value.is_null() { Some(Fields::new()) } else { value.as_object().cloned() }
    }

    pub(crate) fn write(self, fields: &Fields) -> String {
        let lines = |line: fn(&str, &Value) -> String| fields.iter().map(|(key, value)| line(key, value)).collect();
        match self {
            Self::Json => format!("{:#}\n", Value::from(fields.clone())),
            Self::Yaml => serde_yaml::to_string(fields).unwrap_or_default(),
            Self::Toml => toml_table("", fields),
            Self::Ini => lines(ini_entry),
            Self::Yarnrc => lines(|key, value| format!("{} {value}\n", Value::from(key))),
        }
    }
}

fn significant_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with(['#', ';']))
}

fn parse_ini(text: &str) -> Fields {
    let mut entries: Vec<(Option<&str>, &str, String)> = Vec::new();
    let mut section = None;
    for line in significant_lines(text) {
        let continued =
            entries.last_mut().filter(|last| section.is_some() && last.0 == section && line.starts_with([' ', '\t']));
        let line = line.trim();
        // Python also takes a colon. npm has no sections, and colons in its keys.
        let pair = line.split_once(|c| c == '=' || (c == ':' && section.is_some()));
        let is_setting = pair.is_some_and(|(_, value)| !value.starts_with("//"));
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            section = Some(name);
        } else if let Some((_, _, value)) = continued.filter(|_| !is_setting) {
            value.extend([" ", line]);
        } else if let Some((key, value)) = pair {
            let value = value.split(" #").next().and_then(|value| value.split(" ;").next()).unwrap_or(value);
            entries.push((section, key.trim(), value.trim().trim_matches(['"', '\'']).to_owned()));
        }
    }
    let mut fields = Fields::new();
    for (section, key, value) in entries {
        let entry = Fields::from_iter([(key.to_owned(), value.trim().into())]);
        let entry = match section {
            Some(name) => Fields::from_iter([(name.to_owned(), entry.into())]),
            None => entry,
        };
        merge(&mut fields, entry);
    }
    fields
}

fn ini_entry(key: &str, value: &Value) -> String {
    match value.as_object() {
        Some(section) => format!("[{key}]\n{}", Format::Ini.write(section)),
        None => format!("{key}={}\n", value.as_str().unwrap_or_default()),
    }
}

fn parse_yarnrc(text: &str) -> Fields {
    let pairs = significant_lines(text).filter_map(|line| line.trim().split_once(' '));
    let parsed = |value: &str| serde_json::from_str(value).unwrap_or_else(|_| Value::from(value));
    pairs.map(|(key, value)| (key.trim_matches('"').to_owned(), parsed(value.trim()))).collect()
}

fn toml_table(name: &str, fields: &Fields) -> String {
    let (tables, values): (Vec<_>, Vec<_>) = fields.iter().partition(|(_, value)| value.is_object());
    let mut text: String = values.into_iter().map(|entry| toml_pair(entry) + "\n").collect();
    for (key, table) in tables.into_iter().filter_map(|(key, value)| Some((key, value.as_object()?))) {
        let name = format!("{name}{}", Value::from(key.as_str()));
        text += &format!("[{name}]\n{}", toml_table(&format!("{name}."), table));
    }
    text
}

fn toml_pair((key, value): (&String, &Value)) -> String {
    format!("{} = {}", Value::from(key.as_str()), toml_value(value))
}

/// JSON's strings, numbers and booleans are TOML's too.
fn toml_value(value: &Value) -> String {
    match value {
        Value::Object(fields) => format!("{{{}}}", fields.iter().map(toml_pair).collect::<Vec<_>>().join(", ")),
        Value::Array(items) => format!("[{}]", items.iter().map(toml_value).collect::<Vec<_>>().join(", ")),
        scalar => scalar.to_string(),
    }
}

/// What lies at or below `keys`.
pub(crate) fn only(fields: &Fields, keys: &Patterns) -> Fields {
    sift(fields, "", keys, true)
}

/// The rest.
pub(crate) fn without(fields: &Fields, keys: &Patterns) -> Fields {
    sift(fields, "", keys, false)
}

fn sift(fields: &Fields, above: &str, keys: &Patterns, keeps_matches: bool) -> Fields {
    let kept = fields.iter().filter_map(|(key, value)| {
        let path = format!("{above}{key}");
        let kept = match keys.is_match(&path) {
            true => keeps_matches.then(|| value.clone()),
            false => sift_value(value, &format!("{path}/"), keys, keeps_matches),
        };
        Some((key.clone(), kept?))
    });
    kept.collect()
}

fn sift_value(value: &Value, above: &str, keys: &Patterns, keeps_matches: bool) -> Option<Value> {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            Some(sift(fields, above, keys, keeps_matches)).filter(|kept| !kept.is_empty()).map(Value::from)
        }
        Value::Array(items) if !items.is_empty() => {
            let kept: Vec<_> = items.iter().filter_map(|item| sift_value(item, above, keys, keeps_matches)).collect();
            (!kept.is_empty()).then(|| kept.into())
        }
        other => (!keeps_matches).then(|| other.clone()),
    }
}

/// Adds `more`, table by table.
pub(crate) fn merge(fields: &mut Fields, more: Fields) {
    for (key, value) in more {
        match (fields.get_mut(&key), value) {
            (Some(Value::Object(table)), Value::Object(more)) => merge(table, more),
            (_, value) => _ = fields.insert(key, value),
        }
    }
}

/// Every string, at any depth.
pub(crate) fn strings(fields: &Fields) -> Vec<&str> {
    let mut pending: Vec<&Value> = fields.values().rev().collect();
    let mut found = Vec::new();
    while let Some(value) = pending.pop() {
        match value {
            Value::Object(table) => pending.extend(table.values().rev()),
            Value::Array(items) => pending.extend(items.iter().rev()),
            scalar => found.extend(scalar.as_str()),
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn toml_that_is_written_reads_back_the_same() {
        let text = "a = 1\n[t.'x.y']\nq = \"\\\"\\n\"\n[[t.list]]\nb = [true, {c = 1.5}]\n[empty]\n";
        let fields = Format::Toml.parse(text).unwrap();
        assert_eq!(Format::Toml.parse(&Format::Toml.write(&fields)).unwrap(), fields);
    }

    #[test]
    fn keys_pass_through_lists() {
        let fields = Format::Toml.parse("token = 'a'\n[[index]]\nurl = 'b'\npassword = 'c'\n").unwrap();
        let keys = serde_json::from_value(json!(["index/url"])).unwrap();
        assert_eq!(Value::from(only(&fields, &keys)), json!({"index": [{"url": "b"}]}));
        assert_eq!(Value::from(without(&fields, &keys)), json!({"token": "a", "index": [{"password": "c"}]}));
    }

    #[test]
    fn a_value_of_pips_may_go_on_over_lines() {
        let text = "[global]\n; no = 1\nfind-links =\n  https://a.example.test\n  /wheels\ntimeout: 5\n";
        let expected = json!({"global": {"find-links": "https://a.example.test /wheels", "timeout": "5"}});
        assert_eq!(Value::from(Format::Ini.parse(text).unwrap()), expected);
    }
}
