//! What `--strict` counts as a package that could not be asked about.

use super::*;

#[test]
fn a_package_without_an_answer_fails_and_a_404_or_a_folder_does_not() {
    let server = Server::start(|request| match request.path.as_str() {
        "/npm/missing" => Reply::status(404),
        "/npm/broken" => Reply::status(500),
        _ => packument(request, json!({})),
    });
    let strict = |scratch: &Scratch, flags: &str| Run::of(&mut command(scratch, &server, &format!("--strict {flags}")));
    let scratch = Scratch::empty();
    scratch.write("package.json", r#"{"dependencies": {"a": "1", "missing": "1", "near": "file:../near"}}"#);
    strict(&scratch, "--offline").exits(7, "2 packages could not be asked about");
    strict(&scratch, "").succeeds();
    strict(&scratch, "--offline").succeeds();
    Run::of(command(&scratch, &server, "--strict --offline").env("SOURCE_DATE_EPOCH", "999999")).exits(7, "npm:a");

    let failed = strict(&declaring("a broken"), "").exits(7, "1 package could not be asked about: npm:broken");
    assert_eq!(Manifest(failed.json()).outcome("npm:a"), "resolved");
}

#[test]
fn an_ecosystem_without_a_registry_is_named() {
    let server = Server::start(|request| packument(request, json!({})));
    let scratch = declaring("a");
    scratch.write("Cargo.toml", "[package]\nname = 'shop'\nversion = '1.0.0'\n[dependencies]\nserde = '1'\n");
    assert_eq!(research(&scratch, &server, "").0["summary"]["ecosystemsWithoutRegistry"], json!({"cargo": 1}));
    Run::of(&mut plain_command(&scratch, &server, "--strict"))
        .exits(7, "cargo:serde")
        .prints("No registry for cargo (1 package)");

    scratch.remove("Cargo.toml").write("mix.exs", "");
    Run::of(&mut command(&scratch, &server, "--strict")).exits(7, "were not read, so their packages");
}
