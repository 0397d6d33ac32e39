//! Reads the user's own `.npmrc`.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;

use crate::programs::Programs;

const FILE_VARIABLES: [&str; 2] = ["NPM_CONFIG_USERCONFIG", "npm_config_userconfig"];

/// Its keys and values, with each `${NAME}` as written. `reported` is where npm says that the file is.
/// A file that is missing, or that a repository controls, has none.
pub fn read(programs: &Programs, reported: Option<&str>) -> BTreeMap<String, String> {
    let named = FILE_VARIABLES.iter().find_map(env::var_os).or_else(|| reported.map(Into::into));
    let file = named.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".npmrc")));
    let bytes = file.filter(|file| programs.is_outside(file)).and_then(|file| std::fs::read(file).ok());
    parse(&codegenie_sdk::text::decode(bytes.unwrap_or_default()))
}

/// Fills in each `${NAME}` from the environment.
pub fn expand(value: &str) -> String {
    let mut pieces = value.split("${");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').unwrap_or((piece, ""));
        expanded.extend([&env::var(name.trim_end_matches('?')).unwrap_or_default(), rest]);
    }
    expanded
}

fn parse(text: &str) -> BTreeMap<String, String> {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with(['#', ';']));
    let pairs = lines.filter_map(|line| line.split_once('='));
    pairs.map(|(key, value)| (key.trim().to_owned(), unquoted(value.trim()).to_owned())).collect()
}

fn unquoted(value: &str) -> &str {
    match value.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(['"', '\'']).next().unwrap_or_default(),
        None => value.split([';', '#']).next().unwrap_or_default().trim(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_and_quotes_are_dropped_and_variables_stay() {
        let keys = super::parse("; a=b\r\nregistry = https://registry.example.test/ # ours\r\n@x:registry='${X}#1'\n");
        let pairs: Vec<_> = keys.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
        assert_eq!(pairs, [("@x:registry", "${X}#1"), ("registry", "https://registry.example.test/")]);
    }
}
