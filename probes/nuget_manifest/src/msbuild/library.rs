//! The `.props` and `.targets` files of the repository, each read once however many projects import it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use codegenie_probe_common::FastMap;
use codegenie_probe_common::xml::Budget;
use codegenie_sdk::{Repo, Report, caps, path};

use super::SUBJECT;
use super::file::BuildFile;

pub struct Library {
    /// By path in lower case, since most projects are written where case does not matter.
    files: FastMap<String, SharedFile>,
    pub(super) budget: RefCell<Budget>,
}

pub(super) struct SharedFile {
    pub path: String,
    parsed: OnceCell<Option<Rc<BuildFile>>>,
}

impl Library {
    pub fn new(paths: Vec<String>) -> Self {
        let files = paths.into_iter().map(|path| (path.to_lowercase(), SharedFile { path, parsed: OnceCell::new() }));
        Self { files: files.collect(), budget: RefCell::default() }
    }

    pub(super) fn get(&self, file: &str) -> Option<&SharedFile> {
        self.files.get(&file.to_lowercase())
    }

    /// The file called `name` in `folder`, or in the nearest one above.
    pub(super) fn nearest(&self, folder: &str, name: &str) -> Option<&SharedFile> {
        path::ancestors(folder).find_map(|folder| self.get(&path::join(folder, name)))
    }
}

impl SharedFile {
    pub fn read(&self, repo: &impl Repo, report: &mut Report) -> Option<Rc<BuildFile>> {
        let parse = || {
            let text = repo.read_text(&self.path, caps::MANIFEST);
            report.accept(SUBJECT, &self.path, text.and_then(|text| BuildFile::parse(&self.path, &text))).map(Rc::new)
        };
        self.parsed.get_or_init(parse).clone()
    }
}
