//! pip's requirements files, with `-r` followed.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::{optional, sorted};
use codegenie_sdk::{Confidence, Refusal, Repo, Report, caps, path, text};

use crate::folders::{Lists, has_usual_name};
use crate::generated::{self, Generated, Pin, Via};
use crate::hashed::Hashed;
use crate::requirement::{Declaration, Group, Requirement};
use crate::requirement_line::{Line, LogicalLine, Written, logical_lines};

const SUBJECT: &str = "requirements";

/// How many lines are tried, to tell a list of packages from prose.
const SAMPLE: usize = 20;

#[derive(Default)]
pub(crate) struct Requirements {
    /// Without the pins of generated files.
    pub(crate) declared: Vec<Declaration>,
    pub(crate) generated: Vec<Generated>,
    /// The other files that have hashes, by path.
    pub(crate) hashed: BTreeMap<String, Hashed>,
    /// Those of them that give nothing to `declared`.
    pub(crate) hashed_constraints: BTreeSet<String>,
    /// The files whose requirements are in `declared` or `generated`.
    pub(crate) files_read: Vec<String>,
    /// Those that were read only because a generated file comes from them.
    pub(crate) inputs: BTreeSet<String>,
    /// The files that it refers to, which make no project further down.
    pub(crate) claimed: BTreeSet<String>,
}

struct Reader<'a, R> {
    repo: &'a R,
    report: &'a mut Report,
    folder: &'a str,
    found: Requirements,
    seen: BTreeSet<String>,
    /// The files named with `-c`, which there limit versions and ask for nothing.
    constraints: BTreeSet<String>,
    /// The files named with `-r`.
    included: BTreeSet<String>,
}

impl Requirements {
    /// Reads a folder's `lists`, and the files that its manifests have `named`.
    pub(crate) fn read(repo: &impl Repo, report: &mut Report, folder: &str, lists: &Lists, named: &[String]) -> Self {
        let mut reader = Reader {
            repo,
            report,
            folder,
            found: Self::default(),
            seen: BTreeSet::new(),
            constraints: BTreeSet::new(),
            included: named.iter().cloned().collect(),
        };
        reader.follow(lists.usual.iter().chain(named));
        let only_limits = reader.constraints.iter().filter(|file| is_named_for_constraints(file));
        let claimed = only_limits.chain(&reader.included).cloned().collect();

        let likely = lists.likely.iter().filter(|file| !is_prose(repo, file));
        reader.follow(likely.chain(lists.possible.iter().filter(|file| is_generated(repo, file))));

        let inputs: Vec<String> = reader.found.generated.iter().filter_map(|one| one.input.clone()).collect();
        let read_before = reader.found.files_read.len();
        reader.follow(&inputs);

        let Reader { mut found, constraints, included, .. } = reader;
        found.inputs = found.files_read[read_before..].iter().cloned().collect();
        found.hashed.retain(|file, _| !found.inputs.contains(file));
        found.add_hashed_constraints(repo, constraints.iter().chain(&lists.possible));
        found.claimed = claimed;
        let only_limits = constraints.into_iter().filter(|file| is_named_for_constraints(file));
        found.claimed.extend(only_limits.chain(included).filter(|file| !has_usual_name(file)));
        found.generated.sort_by(|a, b| a.file.cmp(&b.file));
        found
    }

    /// pip checks the hashes of a constraint too. A generated file that loses its header also comes here.
    fn add_hashed_constraints<'f>(&mut self, repo: &impl Repo, files: impl Iterator<Item = &'f String>) {
        let read: BTreeSet<&String> = self.files_read.iter().collect();
        for file in sorted(files).into_iter().filter(|file| !read.contains(file)) {
            let text = repo.read_text(file, caps::FILE).ok().filter(|text| generated::header(text).is_none());
            if let Some(hashed) = text.and_then(|text| Hashed::read(&logical_lines(&text))) {
                self.hashed.insert(file.clone(), hashed);
                self.hashed_constraints.insert(file.clone());
            }
        }
    }
}

impl<R: Repo> Reader<'_, R> {
    fn follow<'f>(&mut self, files: impl IntoIterator<Item = &'f String>) {
        let mut pending: Vec<String> = files.into_iter().cloned().collect();
        let mut plain = Vec::new();
        while let Some(file) = pending.pop() {
            if !self.seen.insert(file.clone()) {
                continue;
            }
            let Some(text) = self.report.accept(SUBJECT, &file, read_text(self.repo, &file)) else { continue };
            let mut generated = generated::header(&text).map(|header| Generated::new(&file, header));
            let lines = logical_lines(&text);
            let declared = self.read_lines(&file, &lines, generated.as_mut(), &mut pending);
            match generated {
                Some(generated) => {
                    self.add_generated(generated);
                    self.found.declared.extend(declared);
                    self.found.files_read.push(file);
                }
                None => plain.push((file, declared, Hashed::read(&lines))),
            }
        }
        for (file, declared, hashed) in plain {
            let only_limits = self.constraints.contains(&file) && is_named_for_constraints(&file);
            if self.included.contains(&file) || !only_limits {
                self.found.declared.extend(declared);
                self.found.hashed.extend(hashed.map(|hashed| (file.clone(), hashed)));
                self.found.files_read.push(file);
            } else {
                // A later round may include it.
                self.seen.remove(&file);
            }
        }
    }

    fn read_lines(
        &mut self,
        file: &str,
        lines: &[LogicalLine<'_>],
        mut generated: Option<&mut Generated>,
        pending: &mut Vec<String>,
    ) -> Vec<Declaration> {
        let mut declared = Vec::new();
        for &LogicalLine { number, ref content, comment } in lines {
            match (Line::of(content), generated.as_deref_mut()) {
                (Line::Include(written), _) => {
                    let included = locate(self.repo, self.report, written, (file, number));
                    self.included.extend(included.clone());
                    pending.extend(included);
                }
                (Line::Constraint(written), _) => self.constraints.extend(beside(file, written)),
                (Line::Index(index), Some(generated)) => generated.index = Some(index.to_owned()),
                (Line::ExtraIndex, Some(generated)) => generated.has_extra_index = true,
                (Line::Requirement(written), generated) => {
                    let mut requirement = written.read(self.report, SUBJECT, (file, number));
                    if let Some(generated) = generated {
                        generated.add_line(take_pin(&mut requirement, &written, number));
                    }
                    let declare = |requirement| Declaration { requirement, group: Group::Main, file: file.to_owned() };
                    declared.extend(requirement.map(declare));
                }
                _ => {}
            }
            if let Some((generated, comment)) = generated.as_deref_mut().zip(comment) {
                generated.add_comment(comment);
            }
        }
        declared
    }

    /// Finds the files that `generated` comes from.
    fn add_generated(&mut self, mut generated: Generated) {
        let named = sorted(generated.via().filter_map(|via| match via {
            Via::Input(file) => Some((true, file.clone())),
            Via::Constraint(file) => Some((false, file.clone())),
            _ => None,
        }));
        for (is_input, written) in named {
            // The path starts where the tool was run, which the file doesn't say.
            let bases = [path::parent(&generated.file), self.folder, "."];
            let mut files = bases.into_iter().filter_map(|base| path::resolve(base, &written));
            let file = files.find(|file| exists(self.repo, file));
            if is_input && written.ends_with(".in") {
                generated.named_inputs.extend(file);
            } else if is_input {
                generated.included.extend(file.filter(|file| *file != generated.file).map(|file| (written, file)));
            } else {
                self.constraints.extend(file);
            }
        }
        let input = generated.file.strip_suffix(".txt").map(|stem| format!("{stem}.in"));
        generated.input = input.filter(|input| exists(self.repo, input));
        self.found.generated.push(generated);
    }
}

/// Any other list is also installed by itself, as `requirements.txt` is although a development list has it after `-c`.
fn is_named_for_constraints(file: &str) -> bool {
    let mut words = path::file_name(file).split(|letter: char| !letter.is_ascii_alphabetic());
    words.any(|word| matches!(word, "constraint" | "constraints" | "limits" | "pins"))
        || path::file_name(path::parent(file)) == "constraints"
}

/// A range, which someone added by hand, stays a requirement.
fn take_pin(requirement: &mut Option<Requirement>, written: &Written<'_>, line: u32) -> Option<Pin> {
    let folder = || Requirement { specifier: Some(written.text.to_owned()), ..Requirement::default() };
    let pinned = requirement.take_if(|one| one.pin().is_some() || one.address().is_some());
    let requirement = pinned.or_else(|| written.is_folder().then(folder))?;
    Some(Pin { requirement, line, hashes: written.hashes(), via: Vec::new() })
}

/// The requirements file that a line of another file names. One that is missing is reported.
pub(crate) fn locate(repo: &impl Repo, report: &mut Report, written: &str, place: (&str, u32)) -> Option<String> {
    let file = beside(place.0, written).filter(|file| exists(repo, file));
    if file.is_none() {
        let message = format!("`{written}` is not in the repository, so what it requires is left out");
        report.warn("requirements.include_unresolved", place, message).lower(Confidence::Medium);
    }
    file
}

fn beside(file: &str, written: &str) -> Option<String> {
    path::resolve(path::parent(file), &written.replace('\\', "/")).filter(|_| !written.contains("://"))
}

fn exists(repo: &impl Repo, file: &str) -> bool {
    !matches!(optional(repo.read(file, 0)), Ok(None))
}

fn read_text(repo: &impl Repo, file: &str) -> Result<String, Refusal> {
    let text = repo.read_text(file, caps::FILE)?;
    match text::merge_marker(&text) {
        Some(line) => Err(Refusal::malformed(line, "").or_merge_conflict(&text)),
        None => Ok(text),
    }
}

fn is_generated(repo: &impl Repo, file: &str) -> bool {
    repo.read_text(file, caps::FILE).is_ok_and(|text| generated::header(&text).is_some())
}

/// A `product-requirements.txt` is for people. It is left unread, without an error for each of its lines.
fn is_prose(repo: &impl Repo, file: &str) -> bool {
    let Ok(text) = read_text(repo, file) else { return false };
    let lines = logical_lines(&text);
    let sample: Vec<_> = lines.iter().filter(|line| !line.content.is_empty()).take(SAMPLE).collect();
    let is_malformed = |line: &str| matches!(Line::of(line), Line::Requirement(written) if written.is_malformed());
    sample.iter().filter(|line| is_malformed(&line.content)).count() * 2 > sample.len()
}
