//! Stands between a running probe and its [`Answers`], and notes every question.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use codegenie_repo::Content;
use codegenie_sandbox::{Host, Refusal};
use codegenie_sdk::RefusalKind;

use crate::answers::{Answer, Answers, Question};

const MAX_REFUSALS_KEPT: usize = 20;

#[derive(Default)]
pub(crate) struct Record {
    pub(crate) questions: Vec<(Question, String)>,
    pub(crate) files_read: BTreeSet<String>,
    /// The first paths that it was not granted, each with the way to allow it.
    pub(crate) refused: BTreeMap<String, String>,
    seen: HashSet<(Question, blake3::Hash)>,
}

pub(crate) struct Recorder {
    pub(crate) answers: Answers,
    record: Mutex<Record>,
}

impl Recorder {
    pub(crate) fn new(answers: Answers) -> Self {
        Self { answers, record: Mutex::default() }
    }

    pub(crate) fn finish(&self) -> Record {
        std::mem::take(&mut self.record())
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A question that got two answers is noted twice, so that no replay can match it.
    fn note<A: Answer>(&self, answer: A, question: Question) -> A {
        let digest = answer.digest();
        let mut record = self.record();
        if record.seen.insert((question.clone(), digest)) {
            record.questions.push((question, digest.to_hex().to_string()));
        }
        answer
    }

    fn noted_read(&self, path: &str, max_bytes: u64) -> Result<Content, Refusal> {
        let answer = self.answers.read(path, max_bytes);
        if answer.is_ok() {
            self.record().files_read.insert(path.to_owned());
        }
        if let Err(refusal) = &answer
            && refusal.kind == RefusalKind::NotGranted
            && self.record().refused.len() < MAX_REFUSALS_KEPT
        {
            self.record().refused.insert(path.to_owned(), refusal.message.clone());
        }
        self.note(answer, Question::Read(path.to_owned(), max_bytes)).map_err(lower)
    }
}

fn lower(refusal: codegenie_sdk::Refusal) -> Refusal {
    Refusal { kind: refusal.kind.name().to_owned(), line: refusal.line, message: refusal.message }
}

impl Host for Recorder {
    fn files(&self, globs: Vec<String>) -> Result<Vec<String>, Refusal> {
        let files = self.note(self.answers.files(&globs), Question::Files(globs)).map_err(lower)?;
        Ok(files.into_iter().map(str::to_owned).collect())
    }

    fn read(&self, path: String, max_bytes: u64) -> Result<Vec<u8>, Refusal> {
        Ok(self.noted_read(&path, max_bytes)?.bytes.to_vec())
    }

    fn read_json(&self, path: String, max_bytes: u64) -> Result<String, Refusal> {
        Ok(self.answers.json(&path, &self.noted_read(&path, max_bytes)?).map_err(lower)?.to_string())
    }

    fn slice(&self, probe: String) -> Option<String> {
        self.note(self.answers.slice(&probe), Question::Slice(probe)).as_deref().map(str::to_owned)
    }

    fn catalog(&self, name: String) -> Option<String> {
        self.note(self.answers.catalog(&name), Question::Catalog(name)).as_deref().map(str::to_owned)
    }

    fn tool_version(&self, tool: String) -> Option<String> {
        self.note(self.answers.tool_version(&tool), Question::ToolVersion(tool)).as_deref().map(str::to_owned)
    }

    fn config(&self) -> String {
        self.note(self.answers.config(), Question::Config).to_string()
    }
}
