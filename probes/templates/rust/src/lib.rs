//! Counts the `TODO` markers in a repository's Markdown files.

use codegenie_sdk::{Host, Manifest, Probe, Report, Result, caps, export_probe};
use schemars::JsonSchema;
use serde::Serialize;

const MARKDOWN: &[&str] = &["**/*.md"];

pub struct Todos;

export_probe!(Todos);

/// The facts. The slice's schema is derived from this type and its doc comments.
#[derive(Serialize, JsonSchema)]
pub struct Slice {
    total: usize,
    /// The files that have a marker.
    files: Vec<File>,
}

#[derive(Serialize, JsonSchema)]
struct File {
    path: String,
    count: usize,
}

impl Probe for Todos {
    type Slice = Slice;

    fn manifest() -> Manifest {
        let description = "Counts TODO markers in Markdown files";
        Manifest::new("example.template", env!("CARGO_PKG_VERSION"), description)
            .slice_of::<Slice>("template_slice")
            .applies_when(MARKDOWN)
            .reads(MARKDOWN)
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<Slice> {
        let mut files = Vec::new();
        for path in host.files(MARKDOWN)? {
            // A file that can't be read becomes a diagnostic, and costs no other.
            let text = report.accept("markdown", &path, host.read_text(&path, caps::FILE));
            let count = text.unwrap_or_default().matches("TODO").count();
            if count > 0 {
                files.push(File { path, count });
            }
        }
        let total = files.iter().map(|file| file.count).sum();
        Ok(Slice { total, files })
    }
}

#[cfg(test)]
mod tests {
    use codegenie_sdk::testing::MemoryRepo;

    #[test]
    fn counts_markers_only_in_markdown() {
        let repo = MemoryRepo::new().file("a.md", "TODO TODO").file("b.rs", "TODO");
        assert_eq!(repo.gather::<super::Todos>().slice["total"], 2);
    }
}
