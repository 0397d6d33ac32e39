use super::*;

const PRIVATE: &str = "https://private.example.test/ours";
const PROJECT: &str = "[project]\nname = 'shop'\nversion = '1'\ndependencies = ['secret']\n";
const POETRY: &str = "[tool.poetry]\nname = 'shop'\n[tool.poetry.dependencies]\nsecret = '^1'\n";
const PACKAGE: &str = r#"{"dependencies": {"@corp/secret": "1", "plain": "1"}}"#;
const NOTHING: [&str; 0] = [];

/// The names that the registry hears of. `PLACE` in a file stands for `place`, or else for that registry.
fn sent(files: &[(&str, &str)], place: Option<&str>, mirror_of: &[String]) -> Vec<String> {
    let server = Server::start(|_| Reply::status(404));
    let folder = if files.iter().any(|(file, _)| file.ends_with("package.json")) { "npm" } else { "simple" };
    let own = format!("{}/{folder}", server.url);
    let texts: Vec<String> = files.iter().map(|(_, text)| text.replace("PLACE", place.unwrap_or(&own))).collect();
    let files: Vec<_> = files.iter().zip(&texts).map(|((file, _), text)| (*file, text.as_str())).collect();
    run(&snapshot(&files), &server, &Options { mirror_of, ..Options::default() });
    server.take_paths().iter().map(|path| path.split('/').nth(2).unwrap().replace("%2f", "/")).collect()
}

#[track_caller]
fn assert_sent_only_to_its_place(files: &[(&str, &str)], open: &[&str], all: &[&str]) {
    assert_eq!(sent(files, Some(PRIVATE), &[]), open, "{files:?}");
    assert_eq!(sent(files, None, &[]), all, "{files:?}");
    assert_eq!(sent(files, Some(PRIVATE), &[PRIVATE.to_owned()]), all, "{files:?}");
}

#[test]
fn a_python_name_goes_only_to_the_index_that_the_repository_names() {
    for (file, start, setting) in [
        ("pyproject.toml", PROJECT, "[[tool.uv.index]]\nurl = 'PLACE'\ndefault = true"),
        ("pyproject.toml", PROJECT, "[[tool.uv.index]]\nname = 'ours'\nurl = 'PLACE'"),
        ("pyproject.toml", PROJECT, "[tool.uv]\nextra-index-url = ['PLACE']"),
        (
            "pyproject.toml",
            PROJECT,
            "[tool.uv]\nindex = [{name = 'a', url = 'PLACE', explicit = true}]\nsources.secret.index = 'a'",
        ),
        ("pyproject.toml", PROJECT, "[[tool.pdm.source]]\nname = 'pypi'\nurl = 'PLACE'"),
        ("pyproject.toml", POETRY, "[[tool.poetry.source]]\nname = 'a'\nurl = 'PLACE'\npriority = 'primary'"),
        (
            "pyproject.toml",
            POETRY,
            "[tool.poetry]\nsource = [{name = 'PyPI'}, {name = 'a', url = 'PLACE', priority = 'supplemental'}]",
        ),
        ("Pipfile", "[packages]\nsecret = '*'\n", "[[source]]\nname = 'pypi'\nurl = 'PLACE'"),
        ("requirements.txt", "secret\n", "--index-url PLACE"),
        ("requirements.txt", "secret\n", "--extra-index-url PLACE/"),
        ("requirements.txt", "secret\n", "-f PLACE"),
    ] {
        // A table may be opened only once.
        let text = match setting.strip_prefix("[tool.poetry]\n") {
            Some(keys) => start.replacen('\n', &format!("\n{keys}\n"), 1),
            None => format!("{start}{setting}"),
        };
        assert_sent_only_to_its_place(&[(file, &text)], &[], &["secret"]);
    }
    assert_sent_only_to_its_place(
        &[("a/pyproject.toml", PROJECT), ("uv.toml", "index-url = 'PLACE'")],
        &[],
        &["secret"],
    );
    let included = [("a/requirements.txt", "-r ../ci/index.txt\nsecret"), ("ci/index.txt", "-i PLACE")];
    assert_sent_only_to_its_place(&included, &[], &["secret"]);
}

#[test]
fn a_setting_holds_back_only_the_names_that_it_can_serve() {
    let explicit = format!("{PROJECT}[[tool.uv.index]]\nurl = 'PLACE'\nexplicit = true");
    assert_eq!(sent(&[("pyproject.toml", &explicit)], Some(PRIVATE), &[]), ["secret"]);
    assert_eq!(
        sent(&[("pyproject.toml", PROJECT), ("pip.conf", "[global]\nproxy = PLACE")], Some(PRIVATE), &[]),
        ["secret"]
    );
    let two = [("a/requirements.txt", "-i PLACE\nsecret"), ("b/requirements.txt", "open\nsecret")];
    assert_eq!(sent(&two, Some(PRIVATE), &[]), ["open"]);
    let tied = format!("{explicit}\nname = 'a'\n[tool.uv.sources]\nsecret.index = 'a'")
        .replace("['secret']", "['open', 'secret']");
    let with_another =
        format!("{tied}\n[[tool.uv.index]]\nname = 'b'\nurl = 'https://b.example.test'\nexplicit = true");
    assert_sent_only_to_its_place(&[("pyproject.toml", &with_another)], &["open"], &["open", "secret"]);
    let undefined = "[tool.poetry]\nsource = [{name = 'PyPI'}]\ndependencies.secret = {version = '1', source = 'a'}";
    assert_eq!(sent(&[("pyproject.toml", undefined)], None, &[]), NOTHING);
    let from_git = format!("{explicit}\n[tool.uv.sources]\nsecret.git = 'https://git.example.test/a'");
    assert_eq!(sent(&[("pyproject.toml", &from_git)], None, &[]), NOTHING);
}

#[test]
fn a_python_lockfile_says_where_each_package_is_from() {
    let project = "[project]\nname = 'shop'\nversion = '1'\ndependencies = ['open', 'secret']\n";
    let entry = |name: &str, rest: &str| format!("[[package]]\nname = '{name}'\nversion = '1'\n{rest}\n");
    let from =
        |url: &str| format!("source.registry = 'PLACE'\nsdist = {{ url = '{url}/a-1.tar.gz', hash = 'sha256:00' }}");
    let uv = [
        "version = 1\n".to_owned(),
        entry("shop", "source.virtual = '.'\ndependencies = [{name = 'open'}, {name = 'secret'}]"),
        entry("open", &from(&format!("https://files.example.test/packages/ab/cd/{:060}", 0))),
        entry("secret", &from("PLACE")),
    ];
    assert_sent_only_to_its_place(
        &[("pyproject.toml", project), ("uv.lock", &uv.concat())],
        &["open"],
        &["open", "secret"],
    );

    let poetry = format!("{POETRY}open = '*'\n[[tool.poetry.source]]\nname = 'a'\nurl = 'PLACE'");
    let lock = entry("open", "") + &entry("secret", "source = {type = 'legacy', url = 'PLACE'}");
    let lock = lock + "[metadata]\nlock-version = '2.0'";
    assert_sent_only_to_its_place(
        &[("pyproject.toml", &poetry), ("poetry.lock", &lock)],
        &["open"],
        &["open", "secret"],
    );
}

#[test]
fn an_npm_name_goes_only_to_the_registry_that_the_repository_names() {
    let lock = r#"{"lockfileVersion": 3, "packages": {"": {}, "node_modules/plain": {"version": "1.0.0"},
        "node_modules/@corp/secret": {"version": "1.0.0", "resolved": "PLACE/@corp/secret/-/secret-1.0.0.tgz"}}}"#;
    for (file, text, open) in [
        (".npmrc", "@corp:registry=PLACE", &["plain"][..]),
        (".npmrc", "registry=PLACE/", &[]),
        (".yarnrc", "registry \"PLACE\"", &[]),
        (".yarnrc.yml", "npmScopes: {corp: {npmRegistryServer: 'PLACE'}}", &["plain"]),
        (".yarnrc.yml", "npmRegistryServer: PLACE", &[]),
        ("bunfig.toml", "[install.scopes]\n'@corp' = { url = 'PLACE' }", &["plain"]),
        ("bunfig.toml", "[install]\nregistry = 'PLACE'", &[]),
        ("pnpm-workspace.yaml", "registries: {'@corp': 'PLACE'}", &["plain"]),
        ("package-lock.json", lock, &["plain"]),
    ] {
        assert_sent_only_to_its_place(&[("package.json", PACKAGE), (file, text)], open, &["@corp/secret", "plain"]);
    }
    let apart = [("a/package.json", PACKAGE), ("ab/.npmrc", "registry=PLACE"), (".npmrc", "electron_mirror=PLACE")];
    assert_eq!(sent(&apart, Some(PRIVATE), &[]), ["@corp/secret", "plain"]);
}

#[test]
fn settings_that_were_not_read_hold_every_name_back() {
    assert_eq!(sent(&[("package.json", PACKAGE), (".yarnrc.yml", "npmScopes: [")], None, &[]), NOTHING);

    let server = Server::start(|_| Reply::status(404));
    let mut snapshot = snapshot(&[("package.json", PACKAGE)]);
    snapshot.document.probe_status.remove("install_settings");
    let manifest = run(&snapshot, &server, &Options::default());
    assert_eq!(server.take_paths(), NOTHING);
    assert_eq!(codes(&manifest, "npm:plain"), [Code::OtherRegistry]);
    assert_eq!(manifest.unasked().len(), 2);
}
