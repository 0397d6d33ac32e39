//! The workloads in a Kubernetes manifest.

use codegenie_probe_common::sorted;
use codegenie_sdk::Node;

use codegenie_facts::slices::deployment::{Container, SecurityContext, Workload};

/// The way from a workload to its pod's `spec`.
fn pod_path(kind: &str) -> Option<&'static [&'static str]> {
    match kind {
        "Pod" => Some(&["spec"]),
        "Deployment" | "StatefulSet" | "DaemonSet" | "Job" => Some(&["spec", "template", "spec"]),
        "CronJob" => Some(&["spec", "jobTemplate", "spec", "template", "spec"]),
        _ => None,
    }
}

/// Whether a line of text that may not parse gives a workload's `kind`.
pub(crate) fn names_workload(line: &str) -> bool {
    line.trim_start().strip_prefix("kind:").and_then(|kind| pod_path(kind.trim().trim_matches(['"', '\'']))).is_some()
}

pub(crate) fn collect(file: &str, document: &Node<'_>, workloads: &mut Vec<Workload>) {
    let kind = document["kind"].as_str().unwrap_or_default();
    if kind == "List" {
        document["items"].items().iter().for_each(|item| collect(file, item, workloads));
    }
    let Some(pod) = pod_path(kind).map(|keys| keys.iter().fold(document, |node, key| &node[key])) else { return };
    let sections = [("initContainers", true), ("containers", false)];
    let containers: Vec<_> = sections
        .into_iter()
        .flat_map(|(key, init)| pod[key].items().iter().map(move |node| container(node, init)))
        .collect();
    // With no image at all, it is a patch for a workload elsewhere.
    if sections.iter().flat_map(|(key, _)| pod[key].items()).any(|container| !container["image"].is_null()) {
        workloads.push(Workload {
            path: file.to_owned(),
            kind: kind.to_owned(),
            name: document["metadata"]["name"].to_text(),
            security_context: security_context(pod),
            containers,
        });
    }
}

fn container(node: &Node<'_>, init: bool) -> Container {
    let sources = node["envFrom"].items().iter().flat_map(|source| [&source["configMapRef"], &source["secretRef"]]);
    Container {
        name: node["name"].to_text(),
        image: node["image"].to_text(),
        init,
        ports: sorted(node["ports"].items().iter().filter_map(|port| port["containerPort"].text()?.parse().ok())),
        env: sorted(node["env"].items().iter().filter_map(|variable| variable["name"].to_text())),
        env_from: sorted(sources.filter_map(|source| source["name"].to_text())),
        security_context: security_context(node),
    }
}

fn security_context(owner: &Node<'_>) -> Option<SecurityContext> {
    let settings = owner["securityContext"].entries().map(|(key, value)| (key.to_owned(), value.to_json()));
    Some(settings.collect::<SecurityContext>()).filter(|settings| !settings.is_empty())
}
