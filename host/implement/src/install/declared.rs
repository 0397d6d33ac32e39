//! How the dependencies that a change declares differ from the base's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use codegenie_base::digest::sha256;
use codegenie_document::slices::build_plan::Plan;
use codegenie_sdk::text::{decode, excerpt};
use serde_json::Value;

use super::recipe::{Manifest, Recipe};
use crate::fields::{self, Fields};
use crate::git::Worktree;

/// Of one project. It is empty if they don't differ.
#[derive(Default)]
pub(super) struct Declared {
    /// Each manifest or lockfile that differs: the base's, with the change's dependencies. None if it is gone.
    pub(super) files: Vec<(PathBuf, Option<Vec<u8>>)>,
    /// Equal for equal declarations.
    pub(super) digest: String,
    /// What it adds that would run code during the install.
    pub(super) risks: Vec<String>,
}

/// The path from the root of a file in the project's folder.
pub(super) fn in_project(project: &Plan, name: &str) -> PathBuf {
    if project.path == "." { name.into() } else { Path::new(&project.path).join(name) }
}

impl Declared {
    /// `projects` are all of the repository's, since one may depend on another by its path.
    pub(super) fn of(
        project: &Plan,
        projects: &[Plan],
        worktree: &Worktree<'_>,
        base: &str,
        changed: &[PathBuf],
    ) -> Self {
        let recipe = Recipe::of(&project.manager);
        let siblings = projects.iter().filter(|other| other.manager == project.manager);
        let is_near = |path: &Path| {
            let is_at_root_of = |other: &Plan| path.with_file_name("") == in_project(other, "");
            path.starts_with(in_project(project, "")) || siblings.clone().any(is_at_root_of)
        };
        let whole = Manifest::default();
        let mut declared = Self::default();
        for path in changed.iter().filter(|path| is_near(path)) {
            let is_lockfile = recipe.lockfiles.iter().any(|name| in_project(project, name) == *path);
            if let Some(manifest) = recipe.manifest(&path.to_string_lossy()).or(is_lockfile.then_some(&whole)) {
                declared.add(manifest, path, worktree.blob(base, path), worktree.blob("", path));
            }
        }
        declared
    }

    fn add(&mut self, manifest: &Manifest, path: &Path, old: Option<Vec<u8>>, new: Option<Vec<u8>>) {
        let old_declaration = old.as_deref().map(|bytes| manifest.declaration(bytes));
        let new_declaration = new.as_deref().map(|bytes| manifest.declaration(bytes));
        if old_declaration == new_declaration {
            return;
        }
        self.digest += &sha256(format!("{path:?}{new_declaration:?}").as_bytes());
        let risks = manifest.risks(&old_declaration.unwrap_or_default(), &new_declaration.unwrap_or_default());
        self.risks.extend(risks.iter().map(|risk| format!("{} adds `{}`", path.display(), excerpt(risk))));
        self.files.push((path.to_owned(), new.map(|new| manifest.blend(old.as_deref(), new))));
    }
}

impl Manifest {
    /// None if the whole file counts, or it can't be read.
    pub(super) fn fields(&self, bytes: &[u8]) -> Option<Fields> {
        if self.keys.is_empty() { None } else { self.format.parse(&decode(bytes.to_vec())) }
    }

    fn declaration(&self, bytes: &[u8]) -> String {
        match self.fields(bytes) {
            Some(all) => Value::from(fields::only(&all, &self.keys)).to_string(),
            None => decode(bytes.to_vec()),
        }
    }

    /// A file with keys that can't be read may still mean something to its manager, which must not be shown it.
    fn blend(&self, old: Option<&[u8]>, new: Vec<u8>) -> Vec<u8> {
        if self.keys.is_empty() {
            return new;
        }
        let Some(new) = self.fields(&new) else { return old.unwrap_or_default().to_vec() };
        let mut blended = fields::without(&old.and_then(|old| self.fields(old)).unwrap_or_default(), &self.keys);
        fields::merge(&mut blended, fields::only(&new, &self.keys));
        self.format.write(&blended).into_bytes()
    }

    fn risks(&self, old: &str, new: &str) -> Vec<String> {
        let found = |text: &str| -> BTreeSet<String> {
            let refused = self.refused.iter().flat_map(|refused| refused.0.find_iter(text)).map(|found| found.as_str());
            let is_code = |line: &&str| self.plain.as_ref().is_some_and(|plain| !plain.0.is_match(line));
            refused.chain(text.split(['\n', '\r']).map(str::trim).filter(is_code)).map(str::to_owned).collect()
        };
        found(new).difference(&found(old)).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declared(manager: &str, path: &str, old: &str, new: &str) -> Declared {
        let mut declared = Declared::default();
        declared.add(Recipe::of(manager).manifest(path).unwrap(), path.as_ref(), Some(old.into()), Some(new.into()));
        declared
    }

    #[test]
    fn only_the_dependencies_are_taken_from_the_change() {
        let manifest = |dependency: &str, backend: &str| {
            format!("[project]\ndependencies = ['{dependency}']\n[build-system]\nbuild-backend = '{backend}'\n")
        };
        assert!(declared("uv", "pyproject.toml", &manifest("a", "ours"), &manifest("a", "theirs")).files.is_empty());
        let Declared { files, risks, .. } =
            declared("uv", "pyproject.toml", &manifest("a", "ours"), &manifest("added", "theirs"));
        let blended = decode(files[0].1.clone().unwrap());
        assert!(
            blended.contains("added") && blended.contains("ours") && !blended.contains("theirs") && risks.is_empty()
        );
    }

    #[test]
    fn what_would_run_code_is_told_from_what_only_names_a_package() {
        let cases = [
            (
                "pip",
                "requirements.txt",
                "a[b]>=1; os_name == 'posix' # c\nd==1 \\\n --hash=sha256:00\n-r more.txt\n-e .",
                "--no-binary a",
            ),
            ("pip", "requirements/dev.txt", "a==1 --hash=sha256:00", "a @ git+https://git.example.test/a"),
            ("pip", "setup.py", "install_requires=['a>=1', \"b\"],\n'c',", "import os"),
            (
                "poetry",
                "pyproject.toml",
                "tool.poetry.dependencies.a = '1'",
                "tool.poetry.dependencies.a.git = 'https://git.example.test/a'",
            ),
            (
                "pnpm",
                "package.json",
                r#"{"packageManager": "pnpm@10.1.0", "dependencies": {"a": "file:a"}}"#,
                r#"{"dependencies": {"a": "a/b"}}"#,
            ),
            (
                "npm",
                "package.json",
                r#"{"repository": "git+https://git.example.test/a"}"#,
                r#"{"packageManager": "npm@https://a.example.test"}"#,
            ),
            ("maven", "pom.xml", "<dependencies></dependencies>", "<build><extensions/></build>"),
            ("dotnet", "a.csproj", r#"<PackageReference Include="A" Version="1" />"#, r#"<Exec Command="a" />"#),
        ];
        for (manager, path, harmless, risky) in cases {
            assert_eq!(declared(manager, path, "", harmless).risks, [""; 0]);
            assert_eq!(declared(manager, path, "", risky).risks.len(), 1, "{risky}");
            assert_eq!(declared(manager, path, risky, &format!("{risky}\n")).risks, [""; 0]);
        }
    }
}
