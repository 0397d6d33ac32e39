//! `pip.conf`, `setup.cfg` and `tox.ini`, and tox's settings in TOML.

use codegenie_sdk::{Node, path};

use super::pip;
use crate::catalog::Tool;
use crate::recorder::Recorder;
use crate::search::check_key;
use crate::words::{self, folded};

pub(crate) fn read(text: &str, first_line: u32, recorder: &mut Recorder) {
    let mut section = "";
    // The key whose value goes on in each line that is indented further.
    let mut open: Option<(&str, usize)> = None;
    for (written, line) in text.lines().zip(first_line..) {
        let content = written.trim();
        let indent = written.len() - written.trim_start().len();
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        if let Some((key, _)) = open.filter(|(_, key_indent)| indent > *key_indent) {
            setting(section, key, content, line, recorder);
        } else if let Some((name, _)) = content.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            section = name;
            open = None;
        } else if let Some((key, value)) = content.split_once(['=', ':']) {
            open = Some((key.trim(), indent));
            setting(section, key.trim(), value.trim(), line, recorder);
        }
    }
}

fn setting(section: &str, key: &str, value: &str, line: u32, recorder: &mut Recorder) {
    if !recorder.has_room_for(&[key]) {
        return;
    }
    let is_pip_config = path::file_name(recorder.file).starts_with("pip.");
    match folded(key).as_str() {
        "deps" | "constraints" => pip::option_line(&from_root(without_factors(value)), line, recorder),
        "installcommand" | "commands" | "commandspre" | "commandspost" => {
            command(&words::split(&from_root(value)), line, recorder);
        }
        "setenv" => {
            if let Some((name, value)) = without_factors(value).split_once('=') {
                check_key(Tool::Pip, "setenv", name.trim(), value, line, recorder);
            }
        }
        // Other tools keep their settings in setup.cfg and tox.ini, under names like pip's.
        _ if is_pip_config || matches!(section, "easy_install" | "options" | "tox" | "tox:tox") => {
            check_key(Tool::Pip, section, key, value, line, recorder);
        }
        _ => {}
    }
}

/// Drops a condition such as `py312,lint:`.
fn without_factors(value: &str) -> &str {
    let is_condition = |start: &str| !start.starts_with('-') && !start.contains(['=', '/']);
    value.split_once(": ").filter(|(start, _)| is_condition(start)).map_or(value, |(_, rest)| rest.trim_start())
}

fn from_root(value: &str) -> String {
    value.replace("{toxinidir}", ".").replace("{tox_root}", ".").replace("{/}", "/")
}

/// Only in `pip install` do `-i` and `-f` name an index.
fn command(words: &[String], line: u32, recorder: &mut Recorder) {
    let is_install = |pair: &[String]| pair[0].trim_end_matches('3').ends_with("pip") && pair[1] == "install";
    if let Some(at) = words.windows(2).position(is_install) {
        pip::options(&words[at + 2..], line, recorder);
    }
}

pub(crate) fn read_tox_table(tox: &Node, recorder: &mut Recorder) {
    if let Some(ini) = tox["legacy_tox_ini"].as_str() {
        read(ini, tox["legacy_tox_ini"].line() + 1, recorder);
    }
    let named = tox["env"].entries().map(|(_, environment)| environment);
    for environment in named.chain([&tox["env_run_base"], &tox["env_pkg_base"]]) {
        for dependency in environment["deps"].one_or_many() {
            pip::option_line(&from_root(dependency.text().unwrap_or_default()), dependency.line(), recorder);
        }
        for (name, value) in environment["set_env"].entries().chain(environment["setenv"].entries()) {
            check_key(Tool::Pip, "setenv", name, value.text().unwrap_or_default(), value.line(), recorder);
        }
        let commands = ["commands", "commands_pre"].into_iter().flat_map(|key| environment[key].items());
        for words in commands.chain([&environment["install_command"]]) {
            command(&words.items().iter().filter_map(Node::to_text).collect::<Vec<_>>(), words.line(), recorder);
        }
    }
}
