//! Finds the `FROM` that chose an image's base.

use codegenie_base::Result;
use codegenie_document::slices::Slice;
use codegenie_document::slices::dockerfile::{Dockerfiles, File, Stage};
use codegenie_document::{Document, Status};
use codegenie_sdk::path;

const BROKEN: [&str; 2] = ["dockerfile.malformed", "dockerfile.size_cap_exceeded"];

#[derive(Debug)]
pub(crate) enum Dockerfile {
    Absent,
    /// With the cause.
    Unreadable(String),
    Read(BaseStage),
}

#[derive(Debug)]
pub(crate) struct BaseStage {
    pub(crate) path: String,
    pub(crate) stage: String,
    pub(crate) from: String,
    /// Says that the choice among several files was a guess.
    pub(crate) note: Option<String>,
}

impl Dockerfile {
    /// Of several, the one that starts from `base`, which is what syft was asked to scan; else the main one.
    pub(crate) fn find(document: &Document, base: Option<&str>) -> Result<Self> {
        let files = document.slice::<Dockerfiles>()?.map(|slice| slice.files).unwrap_or_default();
        let faults = document.diagnostics.iter().filter(|one| BROKEN.contains(&one.id.as_str()));
        let faults: Vec<(&str, &str)> =
            faults.filter_map(|one| Some((one.path.as_deref()?, one.message.as_str()))).collect();
        let names_base = |file: &File| {
            let from = &file.image.base_image;
            base.and_then(|base| base.strip_suffix(from))
                .is_some_and(|rest| rest.is_empty() || rest.ends_with(['/', ':']))
        };
        let read = files.iter().map(|file| (!names_base(file), file.path.as_str(), Some(file)));
        let candidates = read.chain(faults.iter().map(|(path, _)| (true, *path, None)));
        let best = candidates.min_by_key(|&(is_other, path, _)| {
            (is_other, path::depth(path), !path::file_name(path).eq_ignore_ascii_case("Dockerfile"), path)
        });
        let Some((is_guess, path, file)) = best else {
            let failed = document.status(Dockerfiles::PROBE) == Some(Status::Failed);
            return Ok(if failed {
                Self::Unreadable(format!("the probe `{}` failed", Dockerfiles::PROBE))
            } else {
                Self::Absent
            });
        };
        Ok(match (faults.iter().find(|(faulty, _)| *faulty == path), file) {
            (Some((_, cause)), _) => Self::Unreadable(format!("`{path}` can't be read: {cause}")),
            (None, None) => Self::Absent,
            (None, Some(file)) => Self::Read(BaseStage {
                path: path.to_owned(),
                stage: outermost_stage(&file.stages),
                from: file.image.base_image.clone(),
                note: (is_guess && files.len() > 1)
                    .then(|| format!("of {} Dockerfiles, `{path}` is taken to be the image's", files.len())),
            }),
        })
    }

    pub(crate) fn base_stage(&self) -> Option<&BaseStage> {
        if let Self::Read(stage) = self { Some(stage) } else { None }
    }
}

/// Follows the last stage back through those that it builds on.
fn outermost_stage(stages: &[Stage]) -> String {
    let parent = |&index: &usize| {
        let from = &stages[index].from;
        stages[..index]
            .iter()
            .rposition(|stage| stage.name.as_deref().is_some_and(|name| name.eq_ignore_ascii_case(from)))
    };
    let index = std::iter::successors(stages.len().checked_sub(1), parent).last().unwrap_or(0);
    stages.get(index).and_then(|stage| stage.name.as_deref()).map_or_else(|| index.to_string(), str::to_owned)
}
