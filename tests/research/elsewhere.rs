//! Names that the repository takes from another place than the user's registry.

use super::*;

const PRIVATE: &str = "https://private.example.test/ours";
const NOTHING: [&str; 0] = [];

fn locking(address: &str) -> Scratch {
    let scratch = declaring("a");
    let entry = json!({"version": "1.0.0", "resolved": format!("{}/a/-/a-1.0.0.tgz", address.trim_end_matches('/'))});
    let lock =
        json!({"lockfileVersion": 3, "packages": {"": {"dependencies": {"a": "^1.0.0"}}, "node_modules/a": entry}});
    scratch.write("package-lock.json", lock.to_string());
    scratch
}

#[test]
fn a_python_name_goes_only_to_the_index_that_the_repository_takes_it_from() {
    let server = Server::start(|_| Reply::status(404));
    let project = "[project]\nname = 'shop'\ndependencies = ['secret']\n";
    let poetry = "[tool.poetry.dependencies]\nsecret = '^1'\n[[tool.poetry.source]]\nname = 'a'\nurl = 'PLACE'\n";
    for (file, text) in [
        ("pyproject.toml", format!("{project}[[tool.uv.index]]\nurl = 'PLACE'\ndefault = true\n")),
        ("pyproject.toml", format!("{project}[[tool.pdm.source]]\nname = 'a'\nurl = 'PLACE'\n")),
        ("pyproject.toml", format!("{poetry}priority = 'primary'\n")),
        ("Pipfile", "[packages]\nsecret = '*'\n[[source]]\nname = 'a'\nurl = 'PLACE'\n".to_owned()),
        ("requirements.txt", "--extra-index-url PLACE\nsecret\n".to_owned()),
    ] {
        let scratch = Scratch::empty();
        scratch.write(file, text.replace("PLACE", PRIVATE));
        assert_eq!(research(&scratch, &server, "").outcome("pypi:secret"), "unavailable OTHER_REGISTRY");
        Run::of(&mut command(&scratch, &server, "--strict")).exits(7, &format!("`{file}` may take it from {PRIVATE}"));
        assert_eq!(server.take_paths(), NOTHING, "{text}");

        scratch.write(file, text.replace("PLACE", &format!("{}/simple", server.url)));
        research(&scratch, &server, "");
        assert_eq!(server.take_paths(), ["/simple/secret/"], "{text}");
    }
}

#[test]
fn a_scope_that_only_the_repository_maps_is_not_sent() {
    let server = Server::start(|request| packument(request, json!({})));
    for (file, text) in [
        (".npmrc", format!("@corp:registry={PRIVATE}\n")),
        (".yarnrc.yml", format!("npmScopes:\n  corp:\n    npmRegistryServer: {PRIVATE}\n")),
        ("bunfig.toml", format!("[install.scopes]\ncorp = '{PRIVATE}'\n")),
    ] {
        let scratch = declaring("@corp/secret open");
        scratch.write(file, text);
        assert_eq!(research(&scratch, &server, "").outcome("npm:@corp/secret"), "unavailable OTHER_REGISTRY");
        assert_eq!(server.take_paths(), ["/npm/open"], "{file}");
        research(&scratch, &server, &format!("--mirror-of {PRIVATE}"));
        assert_eq!(server.take_paths(), ["/npm/@corp%2fsecret"], "{file}");
    }
}

#[test]
fn a_lockfile_that_points_at_another_registry_keeps_its_names() {
    let server = Server::start(|request| packument(request, json!({})));
    assert_eq!(research(&locking(PRIVATE), &server, "").outcome("npm:a"), "unavailable OTHER_REGISTRY");
    assert_eq!(server.take_paths(), NOTHING);
    assert_eq!(research(&locking(&format!("{}/npm", server.url)), &server, "").outcome("npm:a"), "resolved");
}

/// The programs only print their settings. Nothing is sent to what they print.
#[test]
#[ignore = "needs npm, Yarn and pip"]
fn what_comes_from_a_public_registry_is_asked_of_the_users_mirror() {
    let server = Server::start(|_| Reply::status(404));
    let sent = |scratch: &Scratch| {
        // The user's own settings must not pass for the programs' defaults.
        scratch.write("../home/.npmrc", format!("registry={PRIVATE}\nupdate-notifier=false\n"));
        scratch.write("../home/.config/pip/pip.conf", format!("[global]\nindex-url = {PRIVATE}\n"));
        Manifest::of(command(scratch, &server, "").env_remove("CODEGENIE_NO_EXEC"));
        server.take_paths()
    };
    let blank = Scratch::empty();
    for program in ["npm", "yarn"] {
        let public = blank.tool(&format!("{program} config get registry")).succeeds().stdout;
        assert_eq!(sent(&locking(public.trim())), ["/npm/a"], "{program}");
    }
    assert_eq!(sent(&locking(PRIVATE)), NOTHING);

    let mut pip = blank.command("pip3");
    let help =
        Run::of(pip.args(["download", "--help"]).env("PIP_CONFIG_FILE", "/dev/null").env("COLUMNS", "999")).stdout;
    let public = help.split(['(', ')', ' ']).find(|word| word.ends_with("/simple")).unwrap();
    for (index, expected) in [(public, &["/simple/a/"][..]), (PRIVATE, &[])] {
        let scratch = Scratch::empty();
        scratch.write("Pipfile", format!("[packages]\na = '*'\n[[source]]\nname = 'pypi'\nurl = '{index}'\n"));
        assert_eq!(sent(&scratch), expected);
    }
}

#[test]
fn a_token_in_a_registrys_path_is_sent_and_written_nowhere() {
    let token = "Zx81Kq0PwLm3Tt7v";
    let server = Server::start(|_| {
        Reply::json(json!({"name": "a", "versions": {"1.0.0": {}}, "dist-tags": {"latest": "1.0.0"}}))
    });
    let scratch = declaring("a");
    let registry = format!("{}/{token}/npm", server.url);
    scratch.write(".npmrc", format!("registry={registry}\n"));
    let run = scratch.run(&format!("research --format json --github-api none --npm-registry {registry}")).succeeds();
    assert_eq!(server.take_paths(), [format!("/{token}/npm/a")]);
    assert_eq!(run.json()["policy"]["registryBases"]["npm"], format!("{}/REDACTED/npm/", server.url));
    scratch.assert_hidden(&run, token);
}
