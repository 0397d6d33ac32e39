use super::*;

#[test]
fn an_index_is_found_in_each_spelling_that_pip_accepts() {
    for line in [
        "-i https://a.example.test/simple",
        "-ihttps://a.example.test/simple/",
        "--index-url=https://a.example.test/simple # ours",
        "--index 'https://u:${TOKEN}@a.example.test/simple'",
        "--pre --ind\\\nex-url \\\n  https://a.example.test/simple",
        "# a comment\x0c-i https://a.example.test/simple",
    ] {
        let expected = ["1 registry_set index-url = https://a.example.test/simple"];
        assert_eq!(found("api/dev-requirements.txt", line), expected, "{line}");
    }
    assert_eq!(found("requirements.txt", "# -i https://a.example.test\na==1 --hash=sha256:ab\n-e ."), NOTHING);
}

#[test]
fn includes_are_followed_once() {
    let files = [
        ("requirements.txt", "-r deps/base.txt\n-c https://c.example.test/pins.txt\n-r missing.txt"),
        ("deps/base.txt", "-r ../requirements.txt\n--extra https://a.example.test/\n--trusted-host b.example.test"),
        ("notes.txt", "-i https://d.example.test"),
    ];
    let expected = [
        "deps/base.txt registry_set a.example.test = https://a.example.test",
        "requirements.txt registry_set c.example.test/pins.txt = https://c.example.test/pins.txt",
        "deps/base.txt verification_off b.example.test = trusted",
    ];
    assert_eq!(found_in(&files), expected);
}

#[test]
fn a_lost_safeguard_of_pip_is_reported() {
    assert_eq!(reported("requirements.txt", "--require-hashes", ""), ["package.verification_off"]);
    assert_eq!(reported("requirements.txt", "--only-binary :all:", ""), ["script.ignore_scripts"]);
    assert_eq!(reported("requirements.txt", "-f https://a.example.test", "--require-hashes"), NOTHING);
}

#[test]
fn ini_files_have_indexes_in_keys_variables_and_commands() {
    let pip = "[global]\nextra_index_url =\n  https://a.example.test\n  https://b.example.test\ntimeout: 5";
    let expected = [
        "3 registry_set a.example.test = https://a.example.test",
        "4 registry_set b.example.test = https://b.example.test",
    ];
    assert_eq!(found("pip.conf", pip), expected);
    let tox = "[testenv]\ndeps =\n  lint: -f https://a.example.test\nsetenv = PIP_INDEX_URL = https://b.example.test\n\
        commands =\n  sed -i s/a/b/ x\n  pip install -i https://c.example.test x\n[other]\nproxy = d.example.test";
    let expected = [
        "3 registry_set a.example.test = https://a.example.test",
        "4 registry_set setenv.PIP_INDEX_URL = https://b.example.test",
        "7 registry_set index-url = https://c.example.test",
    ];
    assert_eq!(found("tox.ini", tox), expected);
}

#[test]
fn pyproject_has_indexes_and_sources() {
    let text = r#"build-system.requires = ["a>=1", "b @ git+https://git@b.example.test/b.git@v1"]
        [tool.uv]
        index = [{ url = "https://c.example.test", publish-url = "https://up.example.test" }]
        override-dependencies = ["d<2", "e[x] @ https://e.example.test/e-1.0-py3.whl ; os_name == 'nt'"]
        sources.f = { workspace = true }
        sources.g = [{ git = "https://g.example.test/g", tag = "v1" }]
        sources.h = { path = "../h" }
        [[tool.poetry.source]]
        name = "ours"
        url = "https://i.example.test""#;
    let expected = [
        "1 replaced_remotely b = git+https://b.example.test/b",
        "3 registry_set c.example.test = https://c.example.test",
        "4 replaced_remotely e = https://e.example.test/e-*-py3.whl",
        "6 replaced_remotely g = https://g.example.test/g",
        "7 replaced_by_folder h = ../h",
        "10 registry_set tool.poetry.source ours = https://i.example.test",
    ];
    assert_eq!(found("pyproject.toml", text), expected);
}

#[test]
fn an_index_that_starts_to_serve_every_package_is_reported() {
    let index = "[[index]]\nname = 'gpu'\nurl = 'https://a.example.test'\n";
    assert_eq!(reported("uv.toml", &format!("{index}explicit = true"), index), ["package.registry_set"]);
    let source = "[[source]]\nname = 'ours'\nurl = 'https://a.example.test'\nverify_ssl = ";
    assert_eq!(reported("Pipfile", &format!("{source}true"), &format!("{source}false")), ["package.verification_off"]);
}

#[test]
fn conda_has_channels_and_options_for_pip() {
    let text = "channels: [acme, nodefaults]\ndependencies:\n  - python\n  - pip: [a, '-i https://a.example.test']";
    let expected = ["1 registry_set acme = acme", "4 registry_set index-url = https://a.example.test"];
    assert_eq!(found("environment.yml", text), expected);
}

#[test]
fn a_constraint_with_an_address_replaces_a_package() {
    let pins = "six==1  # by a@b\nidna @ https://a.example.test/idna";
    let files = [("requirements.txt", "-c ci/pins.txt"), ("ci/pins.txt", "-r more.txt"), ("ci/more.txt", pins)];
    assert_eq!(found_in(&files), ["ci/more.txt replaced_remotely idna = https://a.example.test/idna"]);
    assert_eq!(found("constraints.txt", pins), ["2 replaced_remotely idna = https://a.example.test/idna"]);
}
