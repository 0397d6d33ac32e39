//! The files that make up one project, and the order in which their statements take effect.

use std::rc::Rc;

use codegenie_sdk::{Refusal, RefusalKind, Repo, Report, path};

use super::file::{BuildFile, Statement, split_list};
use super::library::Library;

const MAX_FILES: usize = 128;

/// Where a statement takes effect: the order of each import that leads to it, then its own. Positions sort.
pub type Position = Vec<usize>;

/// After every statement.
pub const END: &[usize] = &[usize::MAX];

pub struct Evaluation<'a> {
    pub library: &'a Library,
    pub project: Rc<BuildFile>,
    /// The project is among them.
    pub imports: Vec<Import>,
}

pub struct Import {
    pub file: Rc<BuildFile>,
    position: Position,
    pub is_conditional: bool,
}

impl Import {
    pub fn position_of<T>(&self, statement: &Statement<T>) -> Position {
        [&self.position[..], &[statement.order]].concat()
    }

    /// Whether an `<Import>` names it. MSBuild imports the others unasked.
    pub fn is_explicit(&self) -> bool {
        self.position.len() > 1
    }
}

impl<'a> Evaluation<'a> {
    pub fn load(
        repo: &impl Repo,
        report: &mut Report,
        library: &'a Library,
        project: Rc<BuildFile>,
    ) -> Result<Self, Refusal> {
        library.budget.borrow_mut().start_project(project.bytes);
        let mut nearest = |name| library.nearest(path::parent(&project.path), name)?.read(repo, report);
        let files = [
            nearest("Directory.Build.props"),
            nearest("Directory.Packages.props"),
            Some(Rc::clone(&project)),
            nearest("Directory.Build.targets"),
        ];
        let mut evaluation = Self { library, project, imports: Vec::new() };
        for (order, file) in files.into_iter().enumerate() {
            evaluation.imports.extend(file.map(|file| Import { file, position: vec![order], is_conditional: false }));
        }
        for index in 0..evaluation.imports.len() {
            evaluation.follow_imports(repo, report, index)?;
        }
        Ok(evaluation)
    }

    pub fn spend(&self, bytes: usize) -> Result<(), Refusal> {
        self.library.budget.borrow_mut().spend(bytes)
    }

    /// As in MSBuild, a file is imported once. One that is not in the repository belongs to an SDK or a package.
    fn follow_imports(&mut self, repo: &impl Repo, report: &mut Report, index: usize) -> Result<(), Refusal> {
        let importer = Rc::clone(&self.imports[index].file);
        for statement in &importer.imports {
            let position = self.imports[index].position_of(statement);
            let is_conditional = self.imports[index].is_conditional || statement.is_conditional;
            let targets = self.expand_or_report(report, &importer, statement.line, &statement.value, &position)?;
            for (order, target) in split_list(&targets).enumerate() {
                let shared = locate(path::parent(&importer.path), target).and_then(|file| self.library.get(&file));
                let unseen = shared.filter(|shared| self.imports.iter().all(|known| known.file.path != shared.path));
                let Some(file) = unseen.and_then(|shared| shared.read(repo, report)) else { continue };
                if self.imports.len() == MAX_FILES {
                    let message = format!("it imports more than {MAX_FILES} files");
                    return Err(Refusal::new(RefusalKind::DepthCapExceeded, message));
                }
                self.imports.push(Import { file, position: [&position[..], &[order]].concat(), is_conditional });
                self.follow_imports(repo, report, self.imports.len() - 1)?;
            }
        }
        Ok(())
    }
}

/// What the properties that hold a folder put in place of the repository's root.
pub const ROOT: &str = "/<repository>/";

/// Follows a path that a file in `folder` gives.
pub fn locate(folder: &str, written: &str) -> Option<String> {
    let written = written.replace('\\', "/");
    match written.strip_prefix(ROOT) {
        Some(rest) => path::resolve(".", rest.trim_start_matches('/')),
        None => path::resolve(folder, &written),
    }
}
