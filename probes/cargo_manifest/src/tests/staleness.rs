//! Lockfiles whose versions fit, and which are out of date all the same.

use super::*;

fn messages(found: Gathered) -> Vec<String> {
    found.diagnostics.into_iter().map(|one| one.message).collect()
}

#[test]
fn a_package_that_is_locked_from_another_place_is_unmet_unless_it_is_patched() {
    let git = |reference| format!("oar = {{ git = 'https://git.example.test/Oar.git', {reference} }}");
    let patched = format!("oar = '1'\n[patch.crates-io]\n{}", git("branch = 'a/b'"));
    for (declared, source, unmet) in [
        (git("branch = 'a/b'"), GIT, None),
        (git("tag = 'v2'"), GIT, Some("oar@git+https://git.example.test/Oar.git?tag=v2")),
        (git("rev = 'abc'"), REGISTRY, Some("oar@git+https://git.example.test/Oar.git?rev=abc")),
        ("oar = '1'".to_owned(), GIT, Some("oar@1")),
        ("oar = '1'".to_owned(), "", Some("oar@1")),
        (patched, GIT, None),
    ] {
        let found = gather::<Subject>(&[
            ("Cargo.toml", &manifest("boat", &format!("[dependencies]\n{declared}"))),
            ("Cargo.lock", &lock(&[("boat 0.0.0", "", &["oar"]), ("oar 1.0.0", source, &[])])),
        ]);
        let expected = unmet.map(|wanted| format!("it lacks what Cargo.toml declares: {wanted}"));
        assert_eq!(messages(found), expected.as_slice(), "{declared}");
    }
}

#[test]
fn a_path_dependency_that_is_no_member_must_have_what_it_always_needs() {
    let declared = "[dependencies]\nnail = '2'\nglue = '1'\nwax = { version = '1', optional = true }\n\
        [dev-dependencies]\nsaw = '1'";
    assert_eq!(
        messages(workspace_with(&[("crates/apart/Cargo.toml", &manifest("apart", declared))])),
        ["glue@1", "nail@2"].map(|wanted| format!("it lacks what crates/apart/Cargo.toml declares: {wanted}"))
    );
    let own = lock(&[("apart 0.0.0", "", &["nail"]), ("nail 2.0.0", REGISTRY, &[])]);
    let apart = manifest("apart", "[dependencies]\nnail = '2'");
    assert!(workspace_with(&[("crates/apart/Cargo.toml", &apart), ("crates/apart/Cargo.lock", &own)]).ids().is_empty());
}
