//! Reads `go.mod`.

use std::collections::BTreeMap;

use codegenie_sdk::{Refusal, Repo, Report, caps, path};

use crate::replacements::Replacements;
use crate::syntax::{Directive, each_directive};

pub(crate) const FILE: &str = "go.mod";
/// From this release on, the file lists every module that the build needs.
const FIRST_WHOLE_RELEASE: (u32, u32) = (1, 17);

/// By folder. A broken file has none.
pub(crate) type Modules<'a> = BTreeMap<&'a str, Option<Module>>;

#[derive(Default)]
pub(crate) struct Module {
    pub(crate) name: Option<String>,
    release: Option<(u32, u32)>,
    pub(crate) requirements: Vec<Requirement>,
    pub(crate) replacements: Replacements,
}

pub(crate) struct Requirement {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) is_direct: bool,
    pub(crate) line: u32,
}

impl Module {
    /// Go takes a file that names no release for one of 1.16.
    pub(crate) fn may_omit_indirect(&self) -> bool {
        !self.requirements.is_empty() && self.release < Some(FIRST_WHOLE_RELEASE)
    }
}

/// The file's entry in [`Modules`].
pub(crate) fn read<'a>(repo: &impl Repo, report: &mut Report, file: &'a str) -> (&'a str, Option<Module>) {
    let folder = path::parent(file);
    let module = repo.read_text(file, caps::FILE).and_then(|text| parse(folder, &text));
    (folder, report.accept("go_mod", file, module))
}

fn parse(folder: &str, text: &str) -> Result<Module, Refusal> {
    let mut module = Module::default();
    let read = each_directive(text, |directive| {
        match (directive.verb, directive.arguments.as_slice()) {
            ("module", [name]) => module.name = Some(name.to_string()),
            ("module", _) => return Err(directive.misused("PATH")),
            ("go", _) => module.release = Some(release(&directive).ok_or_else(|| directive.misused("1.23"))?),
            ("require", _) => module.requirements.push(requirement(&directive)?),
            ("replace", _) => module.replacements.add(folder, &directive)?,
            ("exclude" | "godebug" | "ignore" | "retract" | "tool" | "toolchain", _) => {}
            _ => return Err(directive.unknown()),
        }
        Ok(())
    });
    read.map_err(|refusal| refusal.or_merge_conflict(text))?;
    Ok(module)
}

/// The first two numbers of `1.21`, `1.21.3` or `1.21rc1`.
fn release(directive: &Directive) -> Option<(u32, u32)> {
    let [written] = directive.arguments.as_slice() else { return None };
    let (major, rest) = written.split_once('.')?;
    let minor = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

fn requirement(directive: &Directive) -> Result<Requirement, Refusal> {
    let (name, version) = match directive.arguments.as_slice() {
        [name, version] if !name.is_empty() && !version.is_empty() && !version.starts_with('=') => (name, version),
        _ => return Err(directive.misused("MODULE VERSION")),
    };
    let mut remarks = directive.comment.split_whitespace();
    let is_indirect =
        matches!((remarks.next(), remarks.next()), (Some("indirect"), None) | (Some("indirect;"), Some(_)));
    Ok(Requirement {
        name: name.to_string(),
        version: version.to_string(),
        is_direct: !is_indirect,
        line: directive.line,
    })
}
