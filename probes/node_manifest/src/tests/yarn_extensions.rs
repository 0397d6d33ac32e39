//! Dependencies that Yarn adds to a package, and leaves out of its entry.

use super::*;

const LOCK: &str = r#"__metadata: {version: 8}
"got@npm:^9": {version: 9.6.0, resolution: "got@npm:9.6.0"}
"@types/keyv@npm:^3.1.1": {version: 3.1.4, resolution: "@types/keyv@npm:3.1.4"}
"@a/web@npm:^1": {version: 1.2.0, resolution: "@a/web@npm:1.2.0", dependencies: {own: "npm:^1"}}
"own@npm:^1": {version: 1.0.0, resolution: "own@npm:1.0.0"}
"own@npm:^2": {version: 2.0.0, resolution: "own@npm:2.0.0"}
"glue@npm:2": {version: 2.0.0, resolution: "glue@npm:2.0.0"}
"#;

fn extended(settings: (&str, &str)) -> Gathered {
    let manifest =
        json!({"dependencies": {"@a/web": "^1", "got": "^9"}, "devDependencies": {"glue": "2", "own": "^2"}});
    gather::<Subject>(&[("app/package.json", &manifest.to_string()), ("app/yarn.lock", LOCK), settings])
}

#[test]
fn what_an_extension_adds_ships_with_the_package_that_it_extends() {
    for file in ["app/.yarnrc.yml", ".yarnrc.yml"] {
        let found =
            extended((file, "packageExtensions: {'@a/web@^1': {dependencies: {glue: 2, own: ^2, absent: ^1}}}"));
        let expected = [
            "@a/web@1.2.0 direct > glue@2.0.0 own@1.0.0",
            "@types/keyv@3.1.4",
            "glue@2.0.0 direct",
            "got@9.6.0 direct > @types/keyv@3.1.4",
            "own@1.0.0",
            "own@2.0.0 direct dev",
        ];
        assert_eq!((packages(&found), found.ids()), (expected.map(String::from).to_vec(), vec![]));
    }
}

#[test]
fn an_extension_of_other_versions_or_a_broken_file_adds_nothing() {
    for (text, ids) in [
        ("packageExtensions: {'@a/web@<1': {dependencies: {glue: 2}}}", vec![]),
        ("packageExtensions: {", vec!["yarnrc.malformed"]),
    ] {
        let found = extended(("app/.yarnrc.yml", text));
        assert_eq!((packages(&found)[2].as_str(), found.ids()), ("glue@2.0.0 direct dev", ids));
    }
}
