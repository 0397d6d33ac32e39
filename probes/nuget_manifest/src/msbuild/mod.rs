//! As much of MSBuild as it takes to tell a project's packages. Nothing is run, and conditions are taken as true.

mod evaluation;
mod file;
mod items;
mod library;
mod properties;

use std::rc::Rc;

use codegenie_sdk::{Refusal, Repo, Report, caps, path};

use crate::reference::Reference;
use evaluation::Evaluation;
use file::BuildFile;
pub use library::Library;

const SUBJECT: &str = "msbuild";

/// A project file with what it imports. Paths start at the repository's root.
#[derive(Debug)]
pub struct ProjectFile {
    pub path: String,
    /// What it is called in another project's lockfile.
    pub name: String,
    pub license: Option<String>,
    pub references: Vec<Reference>,
    pub project_references: Vec<String>,
    /// Itself and each file that it imports.
    pub files: Vec<String>,
}

impl ProjectFile {
    pub fn read(repo: &impl Repo, report: &mut Report, library: &Library, file: &str) -> Option<Self> {
        let parsed = repo.read_text(file, caps::MANIFEST).and_then(|text| BuildFile::parse(file, &text));
        let evaluated = parsed.and_then(|own| Self::evaluate(repo, report, library, Rc::new(own)));
        report.accept(SUBJECT, file, evaluated)
    }

    fn evaluate(repo: &impl Repo, report: &mut Report, library: &Library, own: Rc<BuildFile>) -> Result<Self, Refusal> {
        let evaluation = Evaluation::load(repo, report, library, Rc::clone(&own))?;
        let name = evaluation.property("PackageId").or_else(|| evaluation.property("AssemblyName"));
        let (references, project_references) = items::references(&evaluation, report)?;
        Ok(Self {
            path: own.path.clone(),
            name: name.unwrap_or_else(|| stem(&own.path).to_owned()),
            license: evaluation.property("PackageLicenseExpression"),
            references,
            project_references,
            files: evaluation.imports.iter().map(|import| import.file.path.clone()).collect(),
        })
    }
}

/// A file's name without its ending.
pub fn stem(file: &str) -> &str {
    let name = path::file_name(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
