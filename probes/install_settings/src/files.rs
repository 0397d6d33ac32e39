//! Which files hold settings, and in what format.

use std::collections::BTreeSet;

use codegenie_probe_common::fixtures::{Fixtures, Vendors};
use codegenie_sdk::{Host, Result, path};

#[rustfmt::skip]
pub(crate) const GLOBS: &[&str] = &[
    "**/.npmrc", "**/.yarnrc", "**/.yarnrc.yml", "**/pnpm-workspace.yaml", "**/package.json", "**/bunfig.toml",
    "**/.bunfig.toml",
    "**/*requirements*.txt", "**/*requirements*.in", "**/requirements*.lock", "**/*constraints*.txt",
    "**/*requirements*/**/*.txt", "**/requirements/*.in", "**/pip.conf", "**/pip.ini", "**/setup.cfg", "**/tox.ini",
    "**/pyproject.toml", "**/uv.toml", "**/Pipfile", "**/poetry.toml", "**/pdm.toml", "**/pixi.toml", "**/tox.toml",
    "**/environment*.yml", "**/environment*.yaml", "**/conda.yml", "**/conda.yaml", "**/.condarc",
    "**/Cargo.toml", "**/.cargo/config.toml", "**/.cargo/config", "**/go.mod", "**/go.work",
    "**/pom.xml", "**/*settings*.xml", "**/.mvn/maven.config", "**/.mvn/jvm.config",
    "**/*.gradle", "**/*.gradle.kts", "**/gradle.properties",
    "**/[Nn][Uu][Gg][Ee][Tt].[Cc][Oo][Nn][Ff][Ii][Gg]", "**/*.csproj", "**/*.fsproj", "**/*.vbproj", "**/*.vcxproj",
    "**/*.proj", "**/*.props", "**/*.targets", "**/Directory.Build.rsp", "**/MSBuild.rsp", "**/paket.dependencies",
    "**/Gemfile", "**/gems.rb", "**/*.gemfile", "**/.bundle/config", "**/.gemrc",
    "**/composer.json", "**/.gitmodules",
    "**/*.tf", "**/*.tofu", "**/*.tf.json", "**/*.tofu.json", "**/terragrunt.hcl",
];

/// The usual names of the files that those may include.
const INCLUDED: &[&str] = &[
    "**/*.txt",
    "**/*.in",
    "**/*.pip",
    "**/*.toml",
    "**/*.xml",
    "**/*.config",
    "**/Gemfile*",
    "**/*.rb",
    "**/*.groovy",
    "**/*.kts",
];

pub(crate) const READS: &[&str] = &{
    let mut all = [""; GLOBS.len() + INCLUDED.len()];
    let (known, included) = all.split_at_mut(GLOBS.len());
    known.copy_from_slice(GLOBS);
    included.copy_from_slice(INCLUDED);
    all
};

/// Folders that hold installed packages wherever they are.
const INSTALLED: &[&str] = &["site-packages", "dist-packages", "bower_components", ".terraform", ".terragrunt-cache"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    Npmrc,
    Yarnrc,
    YarnrcYml,
    PnpmWorkspace,
    PackageJson,
    Bunfig,
    Requirements,
    Constraints,
    PythonIni,
    Pyproject,
    Pipfile,
    PythonToml,
    ToxToml,
    UvToml,
    Conda,
    CargoToml,
    CargoConfig,
    GoMod,
    Pom,
    MavenSettings,
    MavenConfig,
    Gradle,
    GradleProperties,
    NugetConfig,
    Msbuild,
    MsbuildResponse,
    Paket,
    Gemfile,
    BundlerConfig,
    ComposerJson,
    Gitmodules,
    Terraform,
    TerraformJson,
}

pub(crate) fn find(host: &impl Host) -> Result<Vec<(String, Format)>> {
    let fixtures = Fixtures::load(host)?;
    let mut files = host.files(GLOBS)?;
    files.extend(compiled_requirements(host)?);
    let vendors = Vendors::beside(&files);
    let is_installed = |file: &str| vendors.hold(file) || file.split('/').any(|name| INSTALLED.contains(&name));
    let own: BTreeSet<&String> = files.iter().filter(|file| !fixtures.hold(file) && !is_installed(file)).collect();
    Ok(own.into_iter().map(|file| (file.clone(), Format::of(file))).collect())
}

/// Each `.in` and `.txt` that differ only in that ending, as pip-compile's input and output do.
fn compiled_requirements(host: &impl Host) -> Result<Vec<String>> {
    let inputs: BTreeSet<String> = host.files(&["**/*.in"])?.into_iter().collect();
    let outputs = if inputs.is_empty() { Vec::new() } else { host.files(&["**/*.txt"])? };
    let pair = |output: String| Some([inputs.get(&format!("{}.in", output.strip_suffix(".txt")?))?.clone(), output]);
    Ok(outputs.into_iter().filter_map(pair).flatten().collect())
}

/// Whether it is one of the files that no other probe may read.
pub(crate) fn holds_tokens(file: &str) -> bool {
    matches!(path::file_name(file), ".npmrc" | ".yarnrc")
}

/// The folder from which a file's relative paths start.
pub(crate) fn project_folder(file: &str) -> &str {
    let folder = path::parent(file);
    if matches!(path::file_name(folder), ".cargo" | ".mvn" | ".bundle") { path::parent(folder) } else { folder }
}

impl Format {
    fn of(file: &str) -> Self {
        let name = path::file_name(file);
        match (name, name.rsplit('.').next().unwrap_or(name)) {
            (".npmrc", _) => Self::Npmrc,
            (".yarnrc", _) => Self::Yarnrc,
            (".yarnrc.yml", _) => Self::YarnrcYml,
            ("pnpm-workspace.yaml", _) => Self::PnpmWorkspace,
            ("package.json", _) => Self::PackageJson,
            ("bunfig.toml" | ".bunfig.toml", _) => Self::Bunfig,
            ("pip.conf" | "pip.ini" | "setup.cfg" | "tox.ini", _) => Self::PythonIni,
            ("pyproject.toml", _) => Self::Pyproject,
            ("Pipfile", _) => Self::Pipfile,
            ("poetry.toml" | "pdm.toml" | "pixi.toml", _) => Self::PythonToml,
            ("tox.toml", _) => Self::ToxToml,
            ("uv.toml", _) => Self::UvToml,
            ("Cargo.toml", _) => Self::CargoToml,
            ("config", _) if path::parent(file).ends_with(".bundle") => Self::BundlerConfig,
            ("config" | "config.toml", _) => Self::CargoConfig,
            ("go.mod" | "go.work", _) => Self::GoMod,
            ("pom.xml", _) => Self::Pom,
            ("maven.config" | "jvm.config", _) => Self::MavenConfig,
            ("gradle.properties", _) => Self::GradleProperties,
            ("paket.dependencies", _) => Self::Paket,
            ("Gemfile" | "gems.rb", _) | (_, "gemfile") => Self::Gemfile,
            (".gemrc", _) => Self::BundlerConfig,
            ("composer.json", _) => Self::ComposerJson,
            (".gitmodules", _) => Self::Gitmodules,
            (".condarc", _) | (_, "yml" | "yaml") => Self::Conda,
            (_, "txt" | "in") if name.contains("constraints") => Self::Constraints,
            (_, "rsp") => Self::MsbuildResponse,
            (_, "txt" | "in" | "lock") => Self::Requirements,
            (_, "xml") => Self::MavenSettings,
            (_, "gradle" | "kts") => Self::Gradle,
            (_, "tf" | "tofu" | "hcl") => Self::Terraform,
            (_, "json") => Self::TerraformJson,
            _ if name.eq_ignore_ascii_case("nuget.config") => Self::NugetConfig,
            _ => Self::Msbuild,
        }
    }

    /// The first half of a diagnostic's id. Where another probe reads the same files, it is that probe's.
    pub(crate) fn subject(self) -> &'static str {
        match self {
            Self::YarnrcYml => "yarnrc",
            Self::PnpmWorkspace => "pnpm_workspace",
            Self::PackageJson => "package_json",
            Self::Requirements | Self::Constraints => "requirements",
            Self::Pyproject => "pyproject",
            Self::Pipfile => "pipfile",
            Self::CargoToml => "cargo_toml",
            Self::Pom => "pom",
            Self::Gradle => "gradle_script",
            Self::Msbuild => "msbuild",
            Self::Gemfile => "gemfile",
            Self::ComposerJson => "composer_json",
            _ => "install_settings",
        }
    }
}
