//! Where an image could be without any slice naming it plainly.

use codegenie_document::Status;
use codegenie_document::graph::split_id;
use codegenie_document::slices::Slice;
use codegenie_document::slices::deployment::Deployments;

use crate::asked::Asked;
use crate::deployed::{DeployedImage, ECOSYSTEM, name_and_version};
use crate::evidence::Evidence;
use crate::outcome::{Cause, Doubt};

/// Where an image that is `asked` for could be, besides those that are found.
pub(crate) fn of(evidence: &Evidence<'_>, asked: &Asked, is_found: bool) -> Vec<Doubt> {
    if !asked.could_be_of(&evidence.snapshot.ecosystems.named(ECOSYSTEM)) {
        return Vec::new();
    }
    let mut doubts = unread(evidence, asked.is_of(ECOSYSTEM));
    if is_found {
        return doubts;
    }
    for DeployedImage { place, written, .. } in open_images(evidence).filter(|image| may_be(&image.written, asked)) {
        doubts.push(Doubt::new(Cause::VersionNotJudged, format!("`{place}` {}", may_name(written, asked))).at(place));
    }
    for app in evidence.apps.iter().filter(|app| app.project.ecosystem.name == ECOSYSTEM) {
        for (importer, image) in app.project.declared() {
            let tag = image.resolved.as_deref().and_then(|id| split_id(id).1);
            if asked.may_be_image(&image.name, tag) {
                let place = app.project.manifest(importer, image);
                let details = format!("`{place}` {}", may_name(&image.name, asked));
                doubts.push(Doubt::new(Cause::VersionNotJudged, details).at(place));
            }
        }
    }
    doubts
}

/// What a file does that holds the image `written`.
pub(crate) fn may_name(written: &str, asked: &Asked) -> String {
    format!("names the image `{written:.200}`, which may be `{asked}`")
}

/// Those whose name a variable leaves open.
pub(crate) fn open_images<'e>(evidence: &'e Evidence<'_>) -> impl Iterator<Item = &'e DeployedImage> {
    evidence.deployed.images.iter().filter(|image| name_and_version(&image.written).is_none())
}

/// A chart or a template could name any image. That would doubt every bare name, so it counts only for a purl.
pub(crate) fn unread(evidence: &Evidence<'_>, is_image_asked: bool) -> Vec<Doubt> {
    let document = &evidence.snapshot.document;
    let probe = Deployments::PROBE;
    let mut doubts = Vec::new();
    if matches!(document.status(probe), Some(Status::Failed | Status::Skipped)) {
        doubts.push(Doubt::new(
            Cause::ProbeFailed,
            format!("the probe `{probe}` gave nothing, so images may be missing"),
        ));
    }
    if !is_image_asked {
        return doubts;
    }
    for chart in &evidence.deployed.charts {
        let details = format!("the chart in `{chart}` is not rendered, so only its main image is known");
        doubts.push(Doubt::new(Cause::FileNotRead, details).at(chart));
    }
    for file in &evidence.deployed.other_pipelines {
        doubts
            .push(Doubt::new(Cause::FileNotRead, format!("the images of the pipeline `{file}` are not read")).at(file));
    }
    for one in document.diagnostics.iter().filter(|one| one.probe.as_ref().is_some_and(|own| own.as_str() == probe)) {
        let Some(file) = &one.path else { continue };
        doubts
            .push(Doubt::new(Cause::ProbeFailed, format!("`{file}` may name other images: {}", one.message)).at(file));
    }
    doubts
}

/// Whether the open image `written` holds the last part of `asked`.
pub(crate) fn may_be(written: &str, asked: &Asked) -> bool {
    let words = written.split(|one: char| !one.is_ascii_alphanumeric() && !"._-".contains(one));
    asked.is_of(ECOSYSTEM) || words.map(|word| word.trim_start_matches('-')).any(|word| asked.ends_in(word))
}
