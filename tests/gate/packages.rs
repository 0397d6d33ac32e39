//! Hashes, commits and names of packages.

use super::*;

#[test]
fn a_hash_in_go_sum_is_reported_there() {
    let module = "module shop\ngo 1.22\nrequire example.test/ink v1.0.0\n";
    let sums = |hash: &str| format!("example.test/a v1.0.0 h1:A=\nexample.test/ink v1.0.0 h1:{hash}=\n");
    let found = verdict(&[("go.mod", module), ("go.sum", &sums("AAAA"))], &[("go.sum", &sums("BBBB"))]);
    assert_eq!(found, ["high package.integrity_changed go.sum:2"]);
}

#[test]
fn one_more_wheel_is_milder_than_a_swapped_or_dropped_hash() {
    let pin = |hashes: &str| {
        let hashes = hashes.chars().map(|digit| format!(" --hash=sha256:{}", digit.to_string().repeat(64)));
        format!("flask==3.0{}\n", hashes.collect::<String>())
    };
    for (hashes, severity) in [("ab", "medium"), ("b", "high"), ("", "high")] {
        let expected = format!("{severity} package.integrity_changed requirements.txt:1");
        assert_eq!(edit("requirements.txt", &pin("a"), &pin(hashes)), [expected], "{hashes}");
    }
}

#[test]
fn another_commit_is_milder_than_another_repository() {
    let needs =
        |place: &str| json!({"dependencies": {"ink": format!("git+https://git.example.test/{place}")}}).to_string();
    for (place, severity) in [("acme/ink.git#b2", "medium"), ("other/ink.git#a1", "high")] {
        let expected = format!("{severity} package.source_changed package.json:1");
        assert_eq!(edit("package.json", &needs("acme/ink.git#a1"), &needs(place)), [expected]);
    }
}

#[test]
fn a_submodule_at_another_commit_is_a_change() {
    let scratch = pull_request(&[], &[]);
    for digit in ["a", "b"] {
        scratch.git(&format!("update-index --add --cacheinfo 160000,{},lib", digit.repeat(40)));
        scratch.git("commit -qm bump");
    }
    assert_eq!(alarms(&judged(&scratch, "diff HEAD~ HEAD")), ["medium package.integrity_changed lib"]);
}

#[test]
fn a_name_one_slip_from_a_well_known_or_a_used_one_is_suspected() {
    let adding = |name: &str| edit("requirements.txt", "acme-ledger\n", &format!("acme-ledger\n{name}\n"));
    for name in ["reqeusts", "acme-legder"] {
        assert_eq!(adding(name), ["medium package.lookalike_added requirements.txt:2"]);
    }
    assert_eq!(adding("requests"), NOTHING);
}

#[test]
fn a_yarn_patch_is_judged_as_a_file_and_not_by_its_checksum() {
    let lockfile = |plain: &str, patched: &str| {
        let patch = "leaf@patch:leaf@npm%3A1.0.0#./leaf.patch";
        format!(
            "__metadata:\n  version: 8\n\
             'leaf@npm:1.0.0':\n  version: 1.0.0\n  resolution: 'leaf@npm:1.0.0'\n  checksum: 10c0/{plain}\n\
             '{patch}':\n  version: 1.0.0\n  resolution: '{patch}::version=1.0.0'\n  checksum: 10c0/{patched}\n"
        )
    };
    let changing = |plain, patched| {
        verdict(
            &[("package.json", "{}"), ("yarn.lock", &lockfile("aa", "bb"))],
            &[("yarn.lock", &lockfile(plain, patched))],
        )
    };
    assert_eq!(changing("aa", "cc"), NOTHING);
    assert_eq!(changing("cc", "bb"), ["high package.integrity_changed yarn.lock:3"]);
}

#[test]
fn pnpms_mark_on_an_optional_package_is_no_install_script() {
    let lockfile = |more: &str| {
        format!("lockfileVersion: '6.0'\npackages:\n  /leaf@1.0.0:\n    resolution: {{integrity: sha512-AAAA}}\n{more}")
    };
    let marking = |more: &str| {
        verdict(&[("package.json", "{}"), ("pnpm-lock.yaml", &lockfile(""))], &[("pnpm-lock.yaml", &lockfile(more))])
    };
    assert_eq!(marking("    requiresBuild: true\n"), ["high package.install_script_added pnpm-lock.yaml:3"]);
    assert_eq!(marking("    requiresBuild: true\n    optional: true\n"), NOTHING);
}

#[test]
fn without_a_hash_the_whole_address_counts() {
    let lockfile = |version: &str, owner: &str, digit: &str| {
        let url = format!("https://git.example.test/repos/{owner}/ink/zipball/{}", digit.repeat(40));
        let package = json!({"name": "acme/ink", "version": version, "dist": {"url": url}, "notification-url": "a"});
        json!({"packages": [package]}).to_string()
    };
    for (versions, owner, expected) in [
        (["v1.0", "v1.1"], "acme", None),
        (["v1.0", "v1.1"], "other", Some("high package.source_changed")),
        (["v1.0", "v1.0"], "acme", Some("high package.integrity_changed")),
        (["dev-main", "dev-main"], "acme", Some("medium package.integrity_changed")),
    ] {
        let base = [("composer.json", "{}"), ("composer.lock", &lockfile(versions[0], "acme", "a"))];
        let found = verdict(&base, &[("composer.lock", &lockfile(versions[1], owner, "b"))]);
        assert_eq!(found, Vec::from_iter(expected.map(|expected| format!("{expected} composer.lock:1"))));
    }
}
