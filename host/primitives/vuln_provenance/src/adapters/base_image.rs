//! What came with the base image: its system packages, their files, and what its maker installed besides.

use super::vendored;
use crate::dockerfile::Dockerfile;
use crate::evidence::Evidence;
use crate::image::{Arrival, Image, Side};
use crate::provenance::{BaseImage, Confidence, DistroPackage, Provenance, Reason};
use crate::sbom::Artifact;
use crate::subject::Subject;

const SQUASHED: &str = "the SBOM's scope is squashed, so the layer is only the last that rewrote the package \
                        database; `--scope deep-squashed` gives the one that added the package";

pub(super) fn system_packages(evidence: &Evidence<'_>, subject: &Subject) -> Vec<Provenance> {
    let packages = evidence.copies(subject).filter_map(|(image, copy)| Some((image, image.system_package(copy)?)));
    packages
        .flat_map(|(image, package)| match image.arrival(package) {
            Err(unknown) => vec![*unknown],
            Ok(arrival) if arrival.side == Side::App => vec![installed(evidence, package, &arrival)],
            Ok(arrival) => answer(evidence, image, Some(package), arrival),
        })
        .collect()
}

pub(super) fn preinstalled(evidence: &Evidence<'_>, subject: &Subject) -> Vec<Provenance> {
    let arrivals = vendored::unowned_copies(evidence, subject)
        .filter_map(|(image, copy)| Some((image, image.arrival(copy).ok()?)));
    let in_base = arrivals.filter(|(_, arrival)| arrival.side == Side::Base);
    in_base.flat_map(|(image, arrival)| answer(evidence, image, None, arrival)).collect()
}

fn installed(evidence: &Evidence<'_>, package: &Artifact, arrival: &Arrival<'_>) -> Provenance {
    let Artifact { name, version, .. } = package;
    let file =
        evidence.dockerfile.base_stage().map_or("the Dockerfile".to_owned(), |stage| format!("`{}`", stage.path));
    let what = format!("{file} installs or upgrades `{name}` {version}, in the layer {}", arrival.layer);
    Provenance::unknown(Reason::InstalledByAppLayer, [vec![what], arrival.doubts.clone()].concat().join("; "))
}

fn answer(
    evidence: &Evidence<'_>,
    image: &Image<'_>,
    package: Option<&Artifact>,
    arrival: Arrival<'_>,
) -> Vec<Provenance> {
    let Arrival { side, layer, doubts: mut notes } = arrival;
    let failure = match &evidence.dockerfile {
        Dockerfile::Unreadable(cause) => Some(Provenance::unknown(Reason::DockerfileParseFailed, cause)),
        _ => None,
    };
    notes.extend(failure.as_ref().map(|_| "the Dockerfile can't be read, so the stage is not known".to_owned()));
    let stage = evidence.dockerfile.base_stage();
    notes.extend(stage.and_then(|stage| stage.note.clone()));
    let confidence = match side {
        // With no base image to compare with and no `FROM`, nothing says that there is one.
        Side::Either if failure.is_some() => return failure.into_iter().collect(),
        Side::Either if stage.is_some_and(|stage| stage.from == "scratch") => Confidence::Unavailable,
        _ => Confidence::unless(&notes),
    };
    if side == Side::Either && !image.is_first_layer(layer) {
        notes.push("it is not in the first layer, so the app's own Dockerfile may have installed it".to_owned());
    }
    notes.extend((package.is_some() && image.sbom.is_squashed()).then(|| SQUASHED.to_owned()));

    let pinned = || Some(stage?.from.split_once('@')?.1.to_owned());
    let record = BaseImage {
        image_digest: image.base.and_then(|base| base.source.metadata.manifest_digest.clone()).or_else(pinned),
        layer_digest: layer.to_owned(),
        distro_pkg: package.map(|package| DistroPackage {
            name: package.name.clone(),
            version: package.version.clone(),
            distro: Some(image.sbom.distro.id.clone()).filter(|id| !id.is_empty()),
        }),
        stage: stage.map(|stage| stage.stage.clone()),
        dockerfile: stage.map(|stage| stage.path.clone()),
        from: stage.map(|stage| stage.from.clone()),
        confidence,
        notes,
    };
    [Provenance::BaseImage(record)].into_iter().chain(failure).collect()
}
