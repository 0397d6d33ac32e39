//! Finds how a repository is deployed. Nothing is rendered or built: templates stay unread.

mod compose;
mod compose_builds;
mod compose_purposes;
mod compose_references;
mod compose_signs;
mod files;
mod helm;
mod json_manifests;
mod kubernetes;
mod kustomize;
mod markers;
mod outline;
mod patches;
mod templates;
#[cfg(test)]
mod tests;

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::deployment::{Deployments, Kind, Workload};
use codegenie_probe_common::containers;
use codegenie_probe_common::fixtures::{self, Fixtures};
use codegenie_probe_common::sorted;
use codegenie_sdk::{Confidence, Host, Manifest, Probe, Report, Result};

use files::Files;
use kustomize::Kustomizations;

const READS: &[&str] = &[
    "**/*.yaml",
    "**/*.yml",
    "**/*.json",
    "**/Kustomization",
    "**/.env.example",
    "**/.env.sample",
    "**/.env.template",
];

/// The probe.
pub struct Deployment;

impl Probe for Deployment {
    type Slice = Deployments;

    fn manifest() -> Manifest {
        Manifest::new(Deployments::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice(Deployments::NAME, include_str!("../../../schema/probes/deployment.schema.json"))
            .reads([READS, templates::GLOBS].concat().leak())
            .catalogs(&[
                "platforms",
                "languages",
                outline::CATALOG,
                json_manifests::CATALOG,
                containers::CATALOG,
                compose_purposes::CATALOG,
                fixtures::CATALOG,
            ])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<Deployments> {
        let fixtures = Fixtures::load(host)?;
        let mut files = Files::list(host, report, &fixtures)?;
        let charts = helm::charts(&mut files);
        let mut workloads = files.scan_all(&charts);
        let mut services = compose_references::workloads(&mut files);
        compose_purposes::mark(host, &mut files, &fixtures, &mut services)?;
        workloads.extend(services);
        workloads.sort_by(|a, b| (&a.path, &a.kind, &a.name).cmp(&(&b.path, &b.kind, &b.name)));
        let kustomize = Kustomizations::read(&mut files);
        let terraform_files = fixtures.named(host, ["*.tf"])?;

        let present = [
            (Kind::Helm, !charts.is_empty()),
            (Kind::Kustomize, !kustomize.all.is_empty()),
            (
                Kind::Raw,
                workloads
                    .iter()
                    .any(|workload| !workload.is_compose() && !kustomize.used_files.contains(&workload.path)),
            ),
            (Kind::Compose, workloads.iter().any(|workload| workload.is_compose() && workload.purpose.is_none())),
            (Kind::Terraform, !terraform_files.is_empty()),
        ];
        let types: Vec<Kind> = present.into_iter().filter_map(|(kind, present)| present.then_some(kind)).collect();
        if let ([Kind::Terraform], Some(first)) = (types.as_slice(), terraform_files.first()) {
            report
                .warn("terraform.paths_only", first, "Terraform files are listed, but not read")
                .lower(Confidence::Low);
        }

        let main_chart = charts.iter().min_by_key(|chart| codegenie_sdk::path::depth(&chart.path));
        let containers = || workloads.iter().flat_map(|workload| &workload.containers);
        Ok(Deployments {
            kind: types.first().copied().unwrap_or(Kind::None),
            types,
            chart_path: main_chart.map(|chart| chart.path.clone()),
            image_reference: main_chart.and_then(|chart| chart.image_reference.clone()),
            environments: main_chart.map(|chart| chart.environments.clone()).unwrap_or_default(),
            exposed_ports: sorted(containers().flat_map(|container| container.ports.iter().copied())),
            required_env_vars: sorted(containers().flat_map(|container| container.env.iter().cloned())),
            security_context: workloads.iter().find_map(Workload::any_security_context).cloned(),
            platforms: markers::platforms(host, &fixtures)?,
            sample_env_vars: markers::sample_env_vars(host, report, &fixtures)?,
            terraform_files,
            kustomization_resource_path_outside_repo: kustomize.leaves_repo,
            kustomizations: kustomize.all,
            charts,
            workloads,
        })
    }
}
