//! How the repository is checked, packed and deployed.

use std::collections::BTreeSet;

use codegenie_document::slices::ci::Pipelines;
use codegenie_document::slices::deployment::Deployments;
use codegenie_document::slices::dockerfile::Dockerfiles;

use super::row::{Row, join, list, some};

pub(super) fn ci(ci: Pipelines) -> Vec<Row> {
    let sizes = [
        some(ci.workflow_files.len(), "workflow"),
        some(ci.references_secrets.len(), "secret"),
        some(ci.actions.iter().filter(|action| !action.pinned).count(), "unpinned action"),
    ];
    let providers = list(ci.provider.iter().chain(&ci.additional_providers));
    vec![
        ("CI", join([providers, join(sizes, ", ")], ": ").or_else(|| Some("none".to_owned()))),
        ("  tests", ci.unit_test_command),
        ("  lints", ci.lint_command),
        ("  builds", ci.image_build_command),
    ]
}

pub(super) fn deployment(deployment: Deployments) -> Vec<Row> {
    let sizes = [
        some(deployment.charts.len(), "chart"),
        some(deployment.kustomizations.len(), "kustomization"),
        some(deployment.workloads.len(), "workload"),
        some(deployment.terraform_files.len(), "Terraform file"),
    ];
    let types = list(deployment.types.iter().map(|kind| kind.name()));
    let platforms = list(&deployment.platforms).map(|names| format!("set up for {names}"));
    let found = join([join([types, join(sizes, ", ")], ": "), platforms], "; ");
    let chart = [
        deployment.chart_path,
        deployment.image_reference.map(|image| format!("runs {}", image.value)),
        list(deployment.environments.iter().map(|environment| &environment.name)).map(|names| format!("in {names}")),
    ];
    vec![
        ("Deployment", found.or_else(|| Some("none".to_owned()))),
        ("  chart", join(chart, " ")),
        ("  ports", list(&deployment.exposed_ports)),
    ]
}

pub(super) fn images(Dockerfiles { files }: Dockerfiles) -> Vec<Row> {
    // A digest would fill the line.
    let bases: BTreeSet<&str> = files.iter().filter_map(|file| file.image.base_image.split('@').next()).collect();
    vec![("Images", join([some(files.len(), "Dockerfile"), list(bases)], ", on "))]
}
