//! Where an image could be without any slice naming it plainly.

use codegenie_document::Status;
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
    for DeployedImage { place, written } in evidence.deployed.images.iter().filter(|image| may_be(image, asked)) {
        let details = format!("`{place}` names the image `{written:.200}`, which may be `{asked}`");
        doubts.push(Doubt::new(Cause::VersionNotJudged, details).at(place));
    }
    for app in evidence.apps.iter().filter(|app| app.project.ecosystem.name == ECOSYSTEM) {
        for (importer, image) in app.project.declared().filter(|(_, one)| asked.may_respell_image(&one.name)) {
            let place = app.project.manifest(importer, image);
            let details = format!("`{place}` names the image `{:.200}`, which may be `{asked}`", image.name);
            doubts.push(Doubt::new(Cause::VersionNotJudged, details).at(place));
        }
    }
    doubts
}

/// A chart or a template could name any image. That would doubt every bare name, so it counts only for a purl.
fn unread(evidence: &Evidence<'_>, is_image_asked: bool) -> Vec<Doubt> {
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
    for one in document.diagnostics.iter().filter(|one| one.probe.as_ref().is_some_and(|own| own.as_str() == probe)) {
        let Some(file) = &one.path else { continue };
        doubts
            .push(Doubt::new(Cause::ProbeFailed, format!("`{file}` may name other images: {}", one.message)).at(file));
    }
    doubts
}

/// Whether a variable leaves its name open, and what is written holds the last part of `asked`.
fn may_be(image: &DeployedImage, asked: &Asked) -> bool {
    let words = image.written.split(|one: char| !one.is_ascii_alphanumeric() && !"._-".contains(one));
    let mut words = words.map(|word| word.trim_start_matches('-'));
    name_and_version(&image.written).is_none() && (asked.is_of(ECOSYSTEM) || words.any(|word| asked.ends_in(word)))
}
