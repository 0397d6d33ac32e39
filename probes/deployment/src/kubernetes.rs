//! The workloads in a Kubernetes manifest.

use codegenie_probe_common::sorted;
use codegenie_sdk::{Confidence, Node, Report};

use codegenie_facts::slices::deployment::{Container, SecurityContext, Workload};

/// The lists of a pod, in the order in which they start, each with whether it holds init containers.
const SECTIONS: [(&str, bool); 2] = [("initContainers", true), ("containers", false)];

/// The API groups of Argo and Tekton, whose containers stand in no pod, and the keys that hold those.
const PIPELINE_GROUPS: [&str; 3] = ["argoproj.io", "tekton.dev", "triggers.tekton.dev"];
const STEP_KEYS: [&str; 8] =
    ["container", "containers", "initContainers", "script", "sidecars", "spec", "steps", "stepTemplate"];

pub(crate) fn collect(file: &str, document: &Node<'_>, workloads: &mut Vec<Workload>, report: &mut Report) {
    collect_object(file, document, "", workloads, report);
}

pub(crate) fn report_template(file: &str, report: &mut Report) {
    let message = "it is a template, and is not rendered, so its workloads are left out";
    report.warn("deployment.template_unrendered", file, message).lower(Confidence::Medium);
}

/// The items of a list such as `PodList` may leave their kind out, and so have an `implied_kind`.
fn collect_object(
    file: &str,
    object: &Node<'_>,
    implied_kind: &str,
    workloads: &mut Vec<Workload>,
    report: &mut Report,
) {
    let kind = object["kind"].as_str().unwrap_or(implied_kind);
    let (members, member_kind) = match kind.strip_suffix("List") {
        Some(member_kind) => (object["items"].items(), member_kind),
        None if kind == "Template" => (object["objects"].items(), ""),
        None if kind.is_empty() || kind == "CustomResourceDefinition" => return,
        None => (&[][..], ""),
    };
    for member in members {
        collect_object(file, member, member_kind, workloads, report);
    }
    let mut pods = Vec::new();
    for key in ["spec", "template"] {
        find_pods(&object[key], &mut pods);
    }
    let mut pods: Vec<_> = pods.into_iter().map(|pod| (pod, containers(pod).collect::<Vec<_>>())).collect();
    let group = object["apiVersion"].as_str().and_then(|version| version.split('/').next());
    if pods.is_empty() && group.is_some_and(|group| PIPELINE_GROUPS.contains(&group)) {
        let mut steps = Vec::new();
        find_steps("spec", &object["spec"], &mut steps);
        pods.extend((!steps.is_empty()).then_some((&object["spec"], steps)));
    }
    for (pod, containers) in pods {
        // An unquoted `{{ image }}` is valid YAML, for a map in a map.
        if containers.iter().any(|(node, _)| node["image"].is_map()) {
            report_template(file, report);
        }
        workloads.push(Workload {
            path: file.to_owned(),
            kind: kind.to_owned(),
            name: object["metadata"]["name"].to_text(),
            purpose: None,
            security_context: security_context(pod),
            containers: containers.into_iter().map(|(node, init)| container(node, init)).collect(),
        });
    }
}

/// Pods are known by their shape, since any operator may define a kind that has one.
fn find_pods<'n, 'a>(node: &'n Node<'a>, pods: &mut Vec<&'n Node<'a>>) {
    // With no image at all, it is a patch for a workload elsewhere.
    if containers(node).any(|(container, _)| !container["image"].is_null()) {
        pods.push(node);
        return;
    }
    for (_, inner) in node.entries() {
        find_pods(inner, pods);
    }
    // In a list, only what calls itself a template or a pod counts: the rules of a policy have the shape too.
    for (key, inner) in node.items().iter().flat_map(Node::entries) {
        if matches!(key, "template" | "spec" | "podSpec") || key.ends_with("Template") || key.ends_with("TemplateSpec")
        {
            find_pods(inner, pods);
        }
    }
}

/// `node` stands under `key`. Each step comes with whether it is an init container.
fn find_steps<'n, 'a>(key: &str, node: &'n Node<'a>, steps: &mut Vec<(&'n Node<'a>, bool)>) {
    for one in node.one_or_many() {
        if STEP_KEYS.contains(&key) && !one["image"].is_null() {
            steps.push((one, key == "initContainers"));
        }
        for (key, inner) in one.entries() {
            find_steps(key, inner, steps);
        }
    }
}

fn containers<'n, 'a>(pod: &'n Node<'a>) -> impl Iterator<Item = (&'n Node<'a>, bool)> {
    SECTIONS.into_iter().flat_map(|(key, init)| pod[key].one_or_many().iter().map(move |node| (node, init)))
}

fn container(node: &Node<'_>, init: bool) -> Container {
    let sources = node["envFrom"].items().iter().flat_map(|source| [&source["configMapRef"], &source["secretRef"]]);
    Container {
        name: node["name"].to_text(),
        image: node["image"].to_text(),
        init,
        ports: sorted(node["ports"].items().iter().filter_map(|port| port["containerPort"].text()?.parse().ok())),
        env: sorted(node["env"].items().iter().filter_map(variable_name)),
        env_from: sorted(sources.filter_map(|source| source["name"].to_text())),
        security_context: security_context(node),
    }
}

/// No name has a `=`, so what follows one is a value in the wrong place.
fn variable_name(variable: &Node<'_>) -> Option<String> {
    variable["name"].text()?.split('=').next().map(str::to_owned)
}

fn security_context(owner: &Node<'_>) -> Option<SecurityContext> {
    let settings = owner["securityContext"].entries().map(|(key, value)| (key.to_owned(), value.to_json()));
    Some(settings.collect::<SecurityContext>()).filter(|settings| !settings.is_empty())
}
