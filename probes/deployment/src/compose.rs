//! The services of a compose file.

use codegenie_probe_common::ports::PortBudget;
use codegenie_probe_common::{sorted, variables};
use codegenie_sdk::{Node, Report, path};

use codegenie_facts::slices::deployment::{COMPOSE_SERVICE, Container, Workload};

pub(crate) fn services(file: &str, document: &Node<'_>, budget: &mut PortBudget, report: &mut Report) -> Vec<Workload> {
    let services = document["services"].entries().filter(|(_, service)| service.is_map());
    // Other tools have a `services` map too. A file that only overrides another shows itself by name.
    let runs_something =
        services.clone().any(|(_, service)| service["image"].as_str().is_some() || !service["build"].is_null());
    if document.get("apiVersion").is_some() || !(runs_something || path::file_name(file).contains("compose")) {
        return Vec::new();
    }
    let workloads = services.map(|(name, service)| {
        let listed = service["ports"].items().iter().chain(service["expose"].items());
        let ports = listed.filter_map(|port| Some((container_side(port)?, port.line())));
        let env_files =
            service["env_file"].one_or_many().iter().filter_map(|entry| entry.get("path").unwrap_or(entry).to_text());
        let container = Container {
            name: Some(name.to_owned()),
            image: service["image"].to_text(),
            init: false,
            ports: sorted(ports.flat_map(|(written, line)| budget.expand(&written, report, (file, line)))),
            env: variable_names(&service["environment"]),
            env_from: sorted(env_files),
            security_context: None,
        };
        Workload {
            path: file.to_owned(),
            kind: COMPOSE_SERVICE.to_owned(),
            name: Some(name.to_owned()),
            security_context: None,
            containers: vec![container],
        }
    });
    workloads.collect()
}

/// The last part of `[address:][host:]container`, or the long form's `target`. A variable counts as its default.
fn container_side(port: &Node<'_>) -> Option<String> {
    let written = variables::expand(port.get("target").unwrap_or(port).text()?, |_| None);
    written.rsplit(':').next().map(str::to_owned)
}

fn variable_names(environment: &Node<'_>) -> Vec<String> {
    let listed = environment.items().iter().filter_map(|entry| entry.text()?.split('=').next());
    sorted(listed.chain(environment.entries().map(|(name, _)| name)).map(|name| name.trim().to_owned()))
}
