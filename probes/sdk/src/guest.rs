//! Joins the SDK's traits to the generated WIT bindings. Only `export_probe!` should name this.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use codegenie_facts::findings::Findings;

use crate::{Confidence, Context, Diagnostic, Probe, Refusal, RefusalKind, Repo, Report, Severity};
use bindings::codegenie::probe::{context, repo, types};

#[allow(unsafe_code, clippy::all, clippy::undocumented_unsafe_blocks, reason = "generated")]
pub mod bindings {
    wit_bindgen::generate!({ path: "../../wit", world: "probe", pub_export_macro: true });
}

pub struct Exported<P>(PhantomData<P>);

impl<P: Probe> bindings::Guest for Exported<P> {
    fn describe() -> String {
        serde_json::to_string(&P::manifest()).unwrap_or_else(|error| panic!("{error}"))
    }

    fn gather() -> Result<types::Output, String> {
        run::<P>().map_err(|error| error.to_string())
    }
}

fn run<P: Probe>() -> crate::Result<types::Output> {
    // The instance is thrown away whole, which is quicker than freeing a graph piece by piece.
    let mut report = ManuallyDrop::new(Report::default());
    let slice = P::gather(&Imports, &mut report)?;
    let findings = Findings { findings: std::mem::take(&mut report.findings).into_iter().collect() };
    Ok(types::Output {
        slice: serde_json::to_string(&slice)?,
        confidence: match report.confidence() {
            Confidence::High => types::Confidence::High,
            Confidence::Medium => types::Confidence::Medium,
            Confidence::Low => types::Confidence::Low,
        },
        diagnostics: report.diagnostics().cloned().map(lower).collect(),
        raw: report.take_raw()?,
        extra: (!findings.findings.is_empty()).then(|| serde_json::to_string(&findings)).transpose()?,
    })
}

fn lower(Diagnostic { place, id, severity, message }: Diagnostic) -> types::Diagnostic {
    let severity = match severity {
        Severity::Warning => types::Severity::Warning,
        Severity::Error => types::Severity::Error,
    };
    types::Diagnostic { severity, id, path: place.path, line: place.line, message }
}

fn lift(refusal: repo::Refusal) -> Refusal {
    Refusal { kind: RefusalKind::from_name(&refusal.kind), line: refusal.line, message: refusal.message }
}

struct Imports;

impl Repo for Imports {
    fn files(&self, globs: &[&str]) -> Result<Vec<String>, Refusal> {
        let globs: Vec<String> = globs.iter().map(|&glob| glob.to_owned()).collect();
        repo::files(&globs).map_err(lift)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Vec<u8>, Refusal> {
        repo::read(path, max_bytes).map_err(lift)
    }

    fn read_json(&self, path: &str, max_bytes: u64) -> Result<String, Refusal> {
        repo::read_json(path, max_bytes).map_err(lift)
    }
}

impl Context for Imports {
    fn slice(&self, probe: &str) -> Option<String> {
        context::slice(probe)
    }

    fn catalog(&self, name: &str) -> Option<String> {
        context::catalog(name)
    }

    fn tool_version(&self, tool: &str) -> Option<String> {
        context::tool_version(tool)
    }

    fn config(&self) -> String {
        context::config()
    }
}
