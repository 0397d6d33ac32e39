//! Rust and Go projects, installed by the real Cargo and Go from registries on loopback.

use super::*;
use crate::support::registries::Registry;

const RUST_TEST: &str = "#[test]\nfn total() {\n    assert_eq!(shop::TOTAL, 3);\n}\n";
const GO_TEST: &str =
    "package main\n\nimport \"testing\"\n\nfunc TestTotal(t *testing.T) {\n\tif total != 3 {\n\t\tt.Fail()\n\t}\n}\n";

fn crate_manifest(name: &str, dependencies: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2021'\n[dependencies]\n{dependencies}")
}

/// Its test fails until `TOTAL` is 3. The user's mirror keeps its index and its files on two servers.
fn cargo_project(dependencies: &str) -> (Project, [Registry; 2]) {
    let project = Project::new();
    project.remove("package.json").remove("sum.test.js").write("Cargo.toml", crate_manifest("shop", dependencies));
    project.write("src/lib.rs", "pub const TOTAL: u8 = 0;\n").write("tests/total.rs", RUST_TEST);
    let index = Registry::files(&project, "../index");
    let files = Registry::files(&project, "../crates");
    project.write("../index/config.json", json!({"dl": format!("{}/{{crate}}.crate", files.url)}).to_string());
    // The last is what Cargo is asked for, to see where the mirror keeps its files.
    for name in ["prices", "taxes", "cfg-if"] {
        project.write(format!("../sources/{name}-1.0.0/Cargo.toml"), crate_manifest(name, ""));
        project.write(format!("../sources/{name}-1.0.0/src/lib.rs"), "pub const ONE: u8 = 1;\n");
        project.sh(&format!("tar czf ../crates/{name}.crate -C ../sources {name}-1.0.0"));
        let hash = "import hashlib, sys; print(hashlib.sha256(sys.stdin.buffer.read()).hexdigest())";
        let sum = project.sh(&format!("python3 -c '{hash}' < ../crates/{name}.crate")).stdout;
        let entry = json!({"name": name, "vers": "1.0.0", "deps": [], "features": {}, "cksum": sum.trim()});
        project.write(format!("../index/{}/{}/{name}", &name[..2], &name[2..4]), entry.to_string());
    }
    let mirror =
        format!("[source.crates-io]\nreplace-with = 'ours'\n[source.ours]\nregistry = 'sparse+{}/'\n", index.url);
    project.write("../home/.cargo/config.toml", mirror + "[registry]\ntoken = 'sesame'\n");
    project.write("../home/.cargo/credentials.toml", "[registry]\ntoken = 'sesame'\n");
    // Nothing but its usual place says where rustup keeps the toolchains.
    if let Some(rustup) = std::env::var_os("RUSTUP_HOME") {
        project.link("../home/.rustup", rustup);
    }
    (project, [index, files])
}

#[test]
#[ignore = "needs bubblewrap and Python, and runs Cargo on another project"]
fn a_cargo_project_reaches_a_verified_commit_without_its_build_output() {
    let (project, _registries) = cargo_project("prices = '1'\n");
    project.sh("cargo generate-lockfile");
    project.commit();
    project.model([
        shell("cargo build"),
        shell("echo 'pub const ONE: u8 = 3;' > $(ls $CARGO_HOME/registry/src/*/prices-1.0.0/src/lib.rs)"),
        shell(&format!("cat $CARGO_HOME/*.toml {}/.cargo/*.toml", project.home.display())),
        write("Cargo.toml", &crate_manifest("shop", "prices = '1'\ntaxes = '1'\n")),
        write("src/lib.rs", "pub const TOTAL: u8 = prices::ONE + 2 * taxes::ONE;\n"),
    ]);
    project.implement("--no-reflect").exits(0, "cargo fetch --locked: passed");
    let told = project.told();
    assert!(told[0].starts_with("It exited with 0") && told[1].contains("Read-only file system"), "{told:#?}");
    assert!(told[2].contains("replace-with") && !told[2].contains("sesame"), "{told:#?}");
    assert_eq!(project.changed(), "Cargo.lock\nCargo.toml\nsrc/lib.rs");
}

#[test]
#[ignore = "needs bubblewrap and Python, and runs Cargo on another project"]
fn a_first_dependency_comes_from_the_users_registry_and_not_by_the_changes_settings() {
    let (project, _registries) = cargo_project("");
    project.commit();
    let other = Server::start(|_| Reply::status(404));
    project.model([
        shell("cargo build"),
        write(".cargo/config.toml", &format!("[source.ours]\nregistry = 'sparse+{}/'\n", other.url)),
        write("Cargo.toml", &crate_manifest("shop", "taxes = '1'\n")),
        write("src/lib.rs", "pub const TOTAL: u8 = 3 * taxes::ONE;\n"),
    ]);
    project.implement("--no-reflect --verify-passes 0").exits(1, "cargo fetch: passed");
    assert!(other.requests().is_empty() && !project.audit().contains("may not fetch"));

    project.model([shell("rm -r .cargo")]).implement("--no-reflect").succeeds();
    assert_eq!(project.changed(), "Cargo.toml\nsrc/lib.rs");
}

#[test]
#[ignore = "needs bubblewrap, Python and Go"]
fn go_fetches_through_the_users_proxy_and_its_program_is_not_committed() {
    let project = Project::new();
    let proxy = Registry::files(&project, "../proxy");
    let module = "code.example.test/taxes";
    project.write(format!("../sources/{module}@v1.0.0/taxes.go"), "package taxes\n\nconst One = 1\n");
    project.write(format!("../proxy/{module}/@v/v1.0.0.mod"), format!("module {module}\n"));
    project.write(format!("../proxy/{module}/@v/v1.0.0.info"), json!({"Version": "v1.0.0"}).to_string());
    let pack = format!(
        "import zipfile; zipfile.ZipFile('../proxy/{module}/@v/v1.0.0.zip', 'w').write('{module}@v1.0.0/taxes.go')"
    );
    project.sh(&format!("cd ../sources && python3 -c \"{pack}\""));
    project.write("../home/.config/go/env", format!("GOPROXY={}\nGOSUMDB=off\n", proxy.url));

    let manifest = "module code.example.test/shop\n\ngo 1.19\n";
    project.remove("package.json").remove("sum.test.js").write("go.mod", manifest).write("main_test.go", GO_TEST);
    project.write("main.go", "package main\n\nconst total = 0\n\nfunc main() {}\n").commit();
    project.model([
        shell("go build ./... && test -x shop"),
        write("go.mod", &format!("{manifest}\nrequire {module} v1.0.0\n")),
        write(
            "main.go",
            &format!("package main\n\nimport \"{module}\"\n\nconst total = 3 * taxes.One\n\nfunc main() {{}}\n"),
        ),
    ]);
    project.implement("--no-reflect").succeeds();
    assert_eq!(project.told()[0], "It exited with 0.\n");
    assert_eq!(project.changed(), "go.mod\ngo.sum\nmain.go");
}

#[test]
#[ignore = "needs bubblewrap and Python, and runs Cargo on another project"]
fn tests_inside_rust_source_must_still_run_and_pass_as_the_base_has_them() {
    let (project, _registries) = cargo_project("");
    let source =
        |total: u8, tests: &str| format!("pub const TOTAL: u8 = {total};\n\n#[cfg(test)]\nmod tests {{\n{tests}}}\n");
    let test = "#[test]\nfn total() { assert_eq!(super::TOTAL, 3); }\n";
    project.remove("tests/total.rs").write("src/lib.rs", source(3, test)).commit();

    project.attempt([write("src/lib.rs", &source(3, &format!("{test}#[test]\nfn more() {{}}\n")))], "").succeeds();
    for tests in ["", &format!("#[ignore]\n{test}"), &test.replace('3', "4")] {
        let run = project.attempt([write("src/lib.rs", &source(4, tests))], "");
        run.exits(7, "left: 4").prints("only with its changes to the tests: `src/lib.rs`");
    }
    let run = project.attempt([write("src/lib.rs", &format!("#![cfg(not(test))]\n{}", source(4, test)))], "");
    run.exits(7, "").prints("no longer run and pass: `tests::total`");

    let source =
        |total| source(total, "#[test]\nfn total() { crate::checks::run() }\n") + "#[cfg(test)]\nmod checks;\n";
    project
        .write("src/checks.rs", "pub fn run() { assert_eq!(crate::TOTAL, 3) }")
        .write("src/lib.rs", source(3))
        .commit();
    let run = project.attempt([write("src/lib.rs", &source(4)), write("src/checks.rs", "pub fn run() {}")], "");
    run.exits(7, "left: 4").prints("its changes to the tests: `src/checks.rs`");
}
