//! How the repository is checked, packed and deployed.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_base::Result;
use codegenie_document::Document;
use codegenie_document::slices::ci::Pipelines;
use codegenie_document::slices::deployment::{Deployments, Kind, Workload};
use codegenie_document::slices::dockerfile::{Dockerfiles, File};
use codegenie_document::slices::purpose::Purpose;

use super::row::{Medium, Row, join, some};

pub(crate) fn rows(document: &Document, medium: Medium) -> Result<Vec<Row>> {
    let deployments = document.slice::<Deployments>()?;
    let dockerfiles = document.slice::<Dockerfiles>()?.map(|slice| slice.files).unwrap_or_default();
    let workloads = deployments.as_ref().map_or(&[][..], |slice| &slice.workloads);

    let mut rows = vec![("CI", document.slice()?.map(|slice| ci(&slice, medium)))];
    rows.extend(deployments.iter().flat_map(|slice| deployment(slice, medium)));
    rows.push(("Images", images(&dockerfiles, medium)));
    rows.push(("Dev only", not_shipped(workloads, &dockerfiles, medium)));
    Ok(rows)
}

fn ci(ci: &Pipelines, medium: Medium) -> String {
    let sizes = [
        some(ci.workflow_files.len(), "workflow"),
        some(ci.references_secrets.len(), "secret"),
        some(ci.actions.iter().filter(|action| !action.pinned).count(), "unpinned action"),
        ci.builds_image.then(|| "builds an image".to_owned()),
    ];
    let providers = medium.quote_all(ci.provider.iter().chain(&ci.additional_providers));
    join([providers, join(sizes, ", ")], ": ").unwrap_or_else(|| "none found".to_owned())
}

/// The slice's own types and ports count compose files of every purpose.
fn deployment(deployment: &Deployments, medium: Medium) -> [Row; 3] {
    let (shipped, local): (Vec<_>, Vec<_>) = deployment.workloads.iter().partition(|one| one.purpose.is_none());
    let ships_compose = local.is_empty() || shipped.iter().any(|workload| workload.is_compose());
    let types = deployment.types.iter().filter(|kind| ships_compose || !matches!(kind, Kind::Compose));
    let types = medium.list(types.map(|kind| kind.name().to_owned()));
    let sizes = [
        some(deployment.charts.len(), "chart"),
        some(deployment.kustomizations.len(), "kustomization"),
        some(shipped.len(), "workload"),
        some(deployment.terraform_files.len(), "Terraform file"),
    ];
    let platforms = medium.quote_all(&deployment.platforms).map(|names| format!("set up for {names}"));
    let found = join([join([types, join(sizes, ", ")], ": "), platforms], "; ");

    let environments = medium.quote_all(deployment.environments.iter().map(|environment| &environment.name));
    let chart = [
        deployment.chart_path.as_ref().map(|path| medium.quote(path)),
        deployment.image_reference.as_ref().map(|image| format!("runs {}", medium.quote(&image.value))),
        environments.map(|names| format!("in {names}")),
    ];
    let containers = shipped.iter().flat_map(|workload| &workload.containers);
    let ports: BTreeSet<_> = containers.flat_map(|container| &container.ports).collect();
    [
        ("Deployment", found.or_else(|| Some("none found".to_owned()))),
        ("  chart", join(chart, " ")),
        ("  ports", medium.list(ports.into_iter().map(u16::to_string))),
    ]
}

fn images(files: &[File], medium: Medium) -> Option<String> {
    let shipped: Vec<_> = files.iter().filter(|file| file.purpose.is_none()).collect();
    // A digest would fill the line.
    let bases: BTreeSet<&str> = shipped.iter().filter_map(|file| file.image.base_image.split('@').next()).collect();
    join([some(shipped.len(), "Dockerfile"), medium.quote_all(bases)], ", on ")
}

/// `development: compose.yaml, dev/Dockerfile; test: e2e/compose.yaml`.
fn not_shipped(workloads: &[Workload], dockerfiles: &[File], medium: Medium) -> Option<String> {
    let compose_files = workloads.iter().filter_map(|workload| Some((workload.purpose?, &workload.path)));
    let dockerfiles = dockerfiles.iter().filter_map(|file| Some((file.purpose?, &file.path)));
    let mut paths: BTreeMap<Purpose, BTreeSet<&String>> = BTreeMap::new();
    for (purpose, path) in compose_files.chain(dockerfiles) {
        paths.entry(purpose).or_default().insert(path);
    }
    let groups =
        paths.into_iter().map(|(purpose, paths)| Some(format!("{}: {}", purpose.name(), medium.quote_all(paths)?)));
    join(groups, "; ")
}
