//! Reports the Dockerfiles that compose builds from and the `dockerfile` probe doesn't find.

use codegenie_probe_common::containers::names::is_found_by_name;
use codegenie_probe_common::variables;
use codegenie_sdk::{Confidence, Node, Report, path};

const NOT_READ: &str = "deployment.dockerfile_not_read";

pub(crate) fn report_unread(file: &str, name: &str, service: &Node<'_>, report: &mut Report) {
    let build = &service["build"];
    if let Some(inline) = build.get("dockerfile_inline").filter(|inline| !inline.is_null()) {
        let message = format!("`{name}` is built from an inline Dockerfile, which is not read");
        report.warn(NOT_READ, (file, inline.line()), message).lower(Confidence::Medium);
    }
    // Version 1 has the context in `build`, and `dockerfile` beside it.
    let Some(written) = build.get("dockerfile").or(service.get("dockerfile")) else { return };
    let filled = |node: &Node<'_>| node.text().map(|text| variables::expand(text, |_| None));
    let Some(dockerfile) = filled(written) else { return };
    let context = filled(build.get("context").unwrap_or(build)).unwrap_or_default();
    let folder = path::resolve(path::parent(file), &context).filter(|_| !context.contains([':', '$']));
    let located = folder.and_then(|folder| path::resolve(&folder, &dockerfile)).filter(|_| !dockerfile.contains('$'));
    if is_found_by_name(located.as_ref().unwrap_or(&dockerfile)) {
        return;
    }
    // At the Dockerfile itself where that is known, so that `diff` sees an edit of it.
    match located {
        Some(located) => report.warn(NOT_READ, &located, format!("{file} builds from it, and it is not read")),
        None => report.warn(NOT_READ, (file, written.line()), format!("the Dockerfile of `{name}` is not read")),
    }
    .lower(Confidence::Medium);
}
