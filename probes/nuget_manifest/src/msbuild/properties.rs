//! Fills in `$(Properties)`, each as it stood where it is used. A value is worked out only when it is needed.

use codegenie_probe_common::split_at_marker;
use codegenie_sdk::{Refusal, RefusalKind, Report, path};

use super::evaluation::{END, Evaluation, ROOT, locate};
use super::file::BuildFile;
use super::stem;

/// How many properties one value may go through, and how long it may get.
const MAX_REFERENCES: usize = 128;
const MAX_BYTES: usize = 8192;

/// The filling in of one value.
struct Expansion<'a> {
    evaluation: &'a Evaluation<'a>,
    references: usize,
}

impl Evaluation<'_> {
    /// The final value of a property, if the repository gives all of it.
    pub fn property(&self, name: &str) -> Option<String> {
        let value = Expansion { evaluation: self, references: 0 }.value(&self.project, name, END).ok()??;
        Some(value).filter(|value| !value.is_empty() && !value.contains("$("))
    }

    /// `text` of `file` with the properties that are defined before `position`. Any other stays as written, since
    /// an SDK or the command line may define it. So does a text that expands too far, which costs no other.
    pub fn expand_or_report(
        &self,
        report: &mut Report,
        file: &BuildFile,
        line: u32,
        text: &str,
        position: &[usize],
    ) -> Result<String, Refusal> {
        Expansion { evaluation: self, references: 0 }.expand(file, text, position).or_else(|refusal| {
            self.spend(text.len())?;
            report.error("msbuild.depth_cap_exceeded", (&file.path, line), refusal.message);
            Ok(text.to_owned())
        })
    }
}

impl Expansion<'_> {
    fn expand(&mut self, file: &BuildFile, text: &str, position: &[usize]) -> Result<String, Refusal> {
        self.evaluation.spend(text.len())?;
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, inside, after)) = next_reference(rest) {
            self.references += 1;
            if self.references > MAX_REFERENCES || expanded.len() > MAX_BYTES {
                return Err(Refusal::new(RefusalKind::DepthCapExceeded, "its properties expand too far"));
            }
            let value = match inside.strip_prefix("[MSBuild]::") {
                Some(call) => self.call(file, call, position)?,
                None => self.value(file, inside.trim(), position)?,
            };
            expanded.push_str(before);
            expanded.push_str(value.as_deref().unwrap_or(&rest[before.len()..rest.len() - after.len()]));
            rest = after;
        }
        Ok(expanded + rest)
    }

    fn value(&mut self, file: &BuildFile, name: &str, position: &[usize]) -> Result<Option<String>, Refusal> {
        let name = name.to_ascii_lowercase();
        let evaluation = self.evaluation;
        if let Some(value) = reserved(&name, &file.path, &evaluation.project.path) {
            return Ok(Some(value));
        }
        let definitions = evaluation.imports.iter().filter_map(|import| {
            let all = import.file.properties.get(&name)?;
            let last = all[..all.partition_point(|one| import.position_of(one).as_slice() < position)].last()?;
            Some((import.position_of(last), &import.file, &last.value))
        });
        let latest = definitions.max_by(|a, b| a.0.cmp(&b.0));
        latest.map(|(position, file, text)| self.expand(file, text, &position)).transpose()
    }

    /// The two functions by which a file imports its namesake from a higher folder.
    fn call(&mut self, file: &BuildFile, call: &str, position: &[usize]) -> Result<Option<String>, Refusal> {
        let Some((function, arguments)) = call.strip_suffix(')').and_then(|call| call.split_once('(')) else {
            return Ok(None);
        };
        let arguments = self.expand(file, arguments, position)?;
        let arguments: Vec<&str> = arguments.split(',').map(|one| one.trim().trim_matches(['\'', '"', '`'])).collect();
        let above = |name: &str, start: &str| {
            let found = self.evaluation.library.nearest(&locate(path::parent(&file.path), start)?, name)?;
            Some(found.path.as_str())
        };
        let found = match (function.to_ascii_lowercase().as_str(), arguments.as_slice()) {
            ("getpathoffileabove", [name]) => above(name, "."),
            ("getpathoffileabove", [name, start]) => above(name, start),
            ("getdirectorynameoffileabove", [start, name]) => above(name, start).map(path::parent),
            _ => None,
        };
        Ok(found.map(|found| format!("{ROOT}{found}")))
    }
}

/// The text before the first `$(…)`, inside it, and after it.
fn next_reference(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = split_at_marker(text, "$(")?;
    let mut depth = 1;
    let end = rest.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })?;
    Some((before, &rest[..end], &rest[end + 1..]))
}

/// The properties that MSBuild itself defines from the paths of the file and the project.
fn reserved(name: &str, file: &str, project: &str) -> Option<String> {
    Some(match name {
        "msbuildthisfile" => path::file_name(file).to_owned(),
        "msbuildthisfilename" => stem(file).to_owned(),
        "msbuildthisfiledirectory" => format!("{ROOT}{}/", path::parent(file)),
        "msbuildprojectname" => stem(project).to_owned(),
        "msbuildprojectdirectory" => format!("{ROOT}{}", path::parent(project)),
        _ => return None,
    })
}
