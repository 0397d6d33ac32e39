//! The options in `.mvn/maven.config` and `.mvn/jvm.config`, and the properties in `gradle.properties`.

use crate::catalog::Tool;
use crate::files::{self, Format};
use crate::recorder::{ARRIVES, Recorder};
use crate::search::check_key;
use crate::variables::Definition;
use crate::words;

/// The options that name a file of settings. The longer come first, since a value may follow without a space.
const SETTINGS: &[&str] =
    &["--global-settings", "--install-settings", "--project-settings", "--settings", "-gs", "-is", "-ps", "-s"];

pub(crate) fn read_maven_config(text: &str, recorder: &mut Recorder) {
    check_properties(maven_properties(text), recorder);
    let mut arguments = arguments(text).into_iter();
    while let Some((argument, line)) = arguments.next() {
        if argument == "-c" || argument == "--lax-checksums" {
            check_key(Tool::Jvm, "", "lax-checksums", "true", line, recorder);
        } else if let Some(agent) = argument.strip_prefix("-javaagent:") {
            check_key(Tool::Jvm, "", "javaagent", agent, line, recorder);
        } else if let Some(attached) = SETTINGS.iter().find_map(|option| argument.strip_prefix(option)) {
            let written = value_of(attached, &mut arguments);
            recorder.source(line, "--settings", &written, ARRIVES);
            let file = written.strip_prefix("${").and_then(|rest| rest.split_once("}/")).map_or(&*written, |it| it.1);
            recorder.include(files::project_folder(recorder.file), file, Format::MavenSettings);
        }
    }
}

pub(crate) fn read_gradle_properties(text: &str, recorder: &mut Recorder) {
    for Definition { name, value, line } in properties(text) {
        if name == "org.gradle.jvmargs" {
            let options = maven_properties(&value).into_iter().map(|option| Definition { line, ..option });
            check_properties(options.collect(), recorder);
        }
        check_key(Tool::Jvm, "", name.strip_prefix("systemProp.").unwrap_or(&name), &value, line, recorder);
    }
}

fn check_properties(properties: Vec<Definition>, recorder: &mut Recorder) {
    for Definition { name, value, line } in properties {
        check_key(Tool::Jvm, "", &name, &value, line, recorder);
    }
}

/// Each `-Dname=value`.
pub(crate) fn maven_properties(text: &str) -> Vec<Definition> {
    let mut properties = Vec::new();
    let mut arguments = arguments(text).into_iter();
    while let Some((argument, line)) = arguments.next() {
        if let Some(attached) = argument.strip_prefix("-D").or_else(|| argument.strip_prefix("--define")) {
            let written = value_of(attached, &mut arguments);
            let (name, value) = written.split_once('=').unwrap_or((&written, "true"));
            properties.push(Definition { name: name.to_owned(), value: value.to_owned(), line });
        }
    }
    properties
}

fn arguments(text: &str) -> Vec<(String, u32)> {
    let lines = text.lines().zip(1..).filter(|(written, _)| !written.starts_with('#'));
    lines.flat_map(|(written, line)| words::split(written).into_iter().map(move |word| (word, line))).collect()
}

fn value_of(attached: &str, rest: &mut impl Iterator<Item = (String, u32)>) -> String {
    match attached.trim_start_matches('=') {
        "" => rest.next().map(|(word, _)| word).unwrap_or_default(),
        value => value.to_owned(),
    }
}

/// The entries of a Java properties file.
pub(crate) fn properties(text: &str) -> Vec<Definition> {
    let mut properties = Vec::new();
    let mut lines = text.lines().map(str::trim_start).zip(1..);
    while let Some((written, line)) = lines.next() {
        if written.is_empty() || written.starts_with(['#', '!']) {
            continue;
        }
        let mut joined = written.to_owned();
        let mut last = written;
        while last.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1 {
            joined.pop();
            last = lines.next().map_or("", |(next, _)| next);
            joined.push_str(last);
        }
        let (name, value) = joined.split_at(joined.find(['=', ':', ' ', '\t']).unwrap_or(joined.len()));
        let value = value.trim_start().trim_start_matches(['=', ':']).trim();
        properties.push(Definition { name: unescaped(name), value: unescaped(value), line });
    }
    properties
}

fn unescaped(written: &str) -> String {
    let mut pieces = written.split('\\');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let code = piece.strip_prefix('u').and_then(|rest| u32::from_str_radix(rest.get(..4)?, 16).ok());
        let letter = code.and_then(char::from_u32);
        text.extend(letter);
        text.push_str(if letter.is_some() { &piece[5..] } else { piece });
    }
    text
}
