//! What a build takes from outside, and whom the image runs as.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::slices::dockerfile::Stage;
use codegenie_probe_common::address::without_secrets;
use codegenie_probe_common::shell::piped_downloads;
use codegenie_sdk::Report;
use codegenie_sdk::findings::{Event, Finding};
use parse_dockerfile::{AddInstruction, Command, Flag, HealthcheckArguments, Instruction, Source};

use crate::here_documents::Scripts;
use crate::{directives, graph, rules};

/// Docker's own frontend, which is what reads a file without a `# syntax=` too.
const USUAL_FRONTEND: &str = "docker/dockerfile";
/// So many letters and digits in a row are no word or version.
const TOKEN_LENGTH: usize = 20;

/// Collects the findings of one file while its instructions are followed.
pub(crate) struct Risks<'a> {
    file: &'a str,
    escape: char,
    scripts: Scripts,
    /// What `# syntax=`, `--from` and `from=` name, stages included, each with its line.
    sources: Vec<(String, u32)>,
    /// The first of each kind and subject.
    findings: BTreeMap<(&'static str, String), Finding>,
}

impl<'a> Risks<'a> {
    pub(crate) fn new(file: &'a str, text: &str, scripts: Scripts) -> Self {
        let sources = directives::frontend(text).into_iter().collect();
        Self { file, escape: directives::escape(text), scripts, sources, findings: BTreeMap::new() }
    }

    /// `expand` fills in the variables that the instruction sees.
    pub(crate) fn inspect(&mut self, instruction: &Instruction<'_>, line: u32, expand: &dyn Fn(&str) -> String) {
        let mut scripts = Vec::from_iter(self.scripts.remove(&line));
        match instruction {
            Instruction::Onbuild(later) => self.inspect(&later.instruction, line, expand),
            Instruction::Copy(copy) => {
                self.sources.extend(values(&copy.options, "from").map(|from| (expand(&from), line)))
            }
            Instruction::Add(add) => self.add(add, line, expand),
            Instruction::Run(run) => {
                for mount in values(&run.options, "mount") {
                    let fields = mount.split(',').filter_map(|field| field.split_once('='));
                    let from = fields.filter(|(key, _)| key.eq_ignore_ascii_case("from"));
                    self.sources.extend(from.map(|(_, from)| (expand(from), line)));
                }
                scripts.push(self.script(&run.arguments));
            }
            Instruction::Cmd(cmd) => scripts.push(self.script(&cmd.arguments)),
            Instruction::Entrypoint(entrypoint) => scripts.push(self.script(&entrypoint.arguments)),
            Instruction::Healthcheck(check) => {
                if let HealthcheckArguments::Cmd { arguments, .. } = &check.arguments {
                    scripts.push(self.script(arguments));
                }
            }
            _ => {}
        }
        for address in scripts.iter().flat_map(|script| piped_downloads(script)) {
            let risk = "is run as it is downloaded, so whoever controls it controls the image";
            self.download(rules::PIPED_DOWNLOAD, &expand(&address), line, risk);
        }
    }

    /// Takes the `USER` that the final image ends with.
    pub(crate) fn final_user(&mut self, user: &str, line: u32) {
        let name = user.split(':').next().unwrap_or_default();
        if matches!(name, "root" | "") || name.parse() == Ok(0) {
            let message = "the image runs as root, so a flaw in its program gives away the whole container";
            self.keep(rules::ROOT_USER, "", line, message.to_owned(), Event::New);
        } else {
            self.keep(
                rules::USER_DROPPED,
                "",
                line,
                format!("the image runs as `{user}`, and not as root"),
                Event::Gone,
            );
        }
    }

    /// Gives the outside images that the build takes files from, or is read by.
    pub(crate) fn report(mut self, stages: &[Stage], report: &mut Report) -> Vec<String> {
        let names: BTreeSet<String> =
            stages.iter().filter_map(|stage| stage.name.as_deref()).map(str::to_lowercase).collect();
        let is_stage = |from: &str| {
            matches!(from, "" | "scratch") || from.parse::<usize>().is_ok() || names.contains(&from.to_lowercase())
        };
        // One use without a digest undoes the pins of the others.
        let mut repositories = BTreeMap::<String, (u32, bool)>::new();
        self.sources.retain(|(from, _)| !is_stage(from));
        for (image, line) in &self.sources {
            let (repository, _, digest) = graph::parts(image);
            repositories.entry(repository.to_owned()).or_insert((*line, true)).1 &= digest.is_some();
        }
        for (repository, (line, is_pinned)) in repositories {
            if repository != USUAL_FRONTEND {
                let message =
                    format!("the build uses the outside image `{repository}`, whose publisher can change the result");
                self.keep(rules::OUTSIDE_SOURCE, &repository, line, message, Event::New);
            }
            if is_pinned {
                let message = format!("the outside image `{repository}` is pinned to a digest");
                self.keep(rules::SOURCE_UNPINNED, &repository, line, message, Event::Gone);
            }
        }
        for finding in self.findings.into_values() {
            report.add_finding(finding);
        }
        self.sources
            .into_iter()
            .map(|(image, _)| image)
            .filter(|image| graph::parts(image).0 != USUAL_FRONTEND)
            .collect()
    }

    fn add(&mut self, add: &AddInstruction<'_>, line: u32, expand: &dyn Fn(&str) -> String) {
        if values(&add.options, "checksum").any(|sum| !expand(&sum).is_empty()) {
            return;
        }
        for source in &add.src {
            let Source::Path(written) = source else { continue };
            let address = expand(&written.value).replace(['"', '\''], "");
            if (address.contains("://") || address.starts_with("git@")) && !is_git_commit(&address) {
                let risk = "is added without a checksum, so it can change unseen";
                self.download(rules::UNCHECKED_DOWNLOAD, &address, line, risk);
            }
        }
    }

    /// The scheme is only in the value, so that a move to https is seen as one.
    fn download(&mut self, id: &'static str, address: &str, line: u32, risk: &str) {
        let address = without_secrets(address);
        let lasting = without_versions(&address);
        let subject = lasting.split_once("://").map_or(&*lasting, |(_, rest)| rest);
        let finding = Finding::new(id, self.file, subject, format!("`{address}` {risk}")).at_line(line);
        let finding = finding.with_value(&lasting).reported_when(&[Event::New, Event::Changed]);
        self.findings.entry((id, subject.to_owned())).or_insert(finding);
    }

    fn keep(&mut self, id: &'static str, subject: &str, line: u32, message: String, event: Event) {
        let finding = Finding::new(id, self.file, subject, message).at_line(line).reported_when(&[event]);
        self.findings.insert((id, subject.to_owned()), finding);
    }

    /// The command as a shell would get it.
    fn script(&self, command: &Command<'_>) -> String {
        match command {
            Command::Exec(words) => {
                words.value.iter().map(|word| format!("'{}' ", word.value.replace('\'', r"'\''"))).collect()
            }
            Command::Shell(script) => crate::here_documents::joined(script.value.lines(), self.escape),
            _ => String::new(),
        }
    }
}

/// The values of the flags of this name, unquoted.
fn values<'f>(flags: &'f [Flag<'_>], name: &'f str) -> impl Iterator<Item = String> + 'f {
    let unquoted = |text: &str| text.replace(['"', '\'', '\\'], "");
    let named = flags.iter().filter(move |flag| unquoted(&flag.name.value) == name);
    named.filter_map(move |flag| Some(unquoted(&flag.value.as_ref()?.value)))
}

/// Whether it is `repository.git#commit[:folder]`, which is as good as a checksum.
fn is_git_commit(address: &str) -> bool {
    let Some((repository, fragment)) = address.split_once('#') else { return false };
    let commit = fragment.split(':').next().unwrap_or_default();
    let is_git = !repository.starts_with("http") || (repository.ends_with(".git") && !repository.contains('?'));
    is_git && commit.len() >= 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The address with a `*` for each `1.2.3` or `20.x` in its path. A lone number stays, since it may tell owners apart.
fn without_versions(address: &str) -> String {
    let host = address.find("://").map_or(0, |at| at + 3);
    let (start, path) = address.split_at(address[host..].find('/').map_or(address.len(), |at| host + at));
    start.to_owned() + &path.split('/').map(part_without_versions).collect::<Vec<_>>().join("/")
}

fn part_without_versions(mut rest: &str) -> String {
    // A token may have digits around a dot, and with a `*` in it the host would not know it for one.
    if rest.split(|character: char| !character.is_ascii_alphanumeric()).any(|run| run.len() >= TOKEN_LENGTH) {
        return rest.to_owned();
    }
    let mut lasting = String::new();
    while let Some(at) = rest.find(|character: char| character.is_ascii_digit()) {
        let length = rest[at..].bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
        let number = rest[at..at + length].trim_end_matches('.');
        let after = &rest[at + number.len()..];
        lasting.push_str(&rest[..at]);
        lasting.push_str(if number.contains('.') || after == ".x" { "*" } else { number });
        rest = after;
    }
    lasting + rest
}
