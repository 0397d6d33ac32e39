//! `find` says of each repository what `why` says in it.

use std::collections::BTreeSet;

use super::*;

/// The outcome, and each package with whether it is for development, its chain and the manifest at its start.
type Said = (String, BTreeSet<String>);

fn by_why(scratch: &Scratch, repo: &str, asked: &str) -> Said {
    let mut why = scratch.codegenie(&format!("why --repo {repo} --format json"));
    let answers = Run::of(why.arg(asked)).succeeds().json();
    let is_found = answers["outcome"] == "found";
    let origins = items(&answers["results"]).iter().map(|one| &one["provenance"]);
    let packages = origins.filter(|one| is_found && one["kind"] != "unknown").map(|one| {
        let chain = one.get("chain").cloned().unwrap_or_else(|| json!([one["package"]]));
        let manifest = if items(&one["declarations"]).is_empty() { &Value::Null } else { &one["manifest_path"] };
        json!([one["dev"], chain, manifest]).to_string()
    });
    (answers["outcome"].as_str().unwrap().to_owned(), packages.collect())
}

fn by_find(found: &Value, repo: &str) -> Said {
    let own = |list: &str| items(&found[list]).iter().filter(|one| one["repo"] == repo).collect::<Vec<_>>();
    let packages =
        own("results").into_iter().map(|one| json!([one["dev"], one["chain"], one["manifest_path"]]).to_string());
    let packages: BTreeSet<String> = packages.collect();
    let outcome = match (packages.is_empty(), own("not_covered").is_empty()) {
        (false, _) => "found",
        (true, true) => "absent",
        (true, false) => "cannot_tell",
    };
    (outcome.to_owned(), packages)
}

fn assert_agree(scratch: &Scratch, repos: &[&str], questions: &[&str]) -> BTreeSet<String> {
    for repo in repos {
        scratch.commit_in(repo);
    }
    scratch.run(&format!("fleet add {}", repos.join(" "))).succeeds();
    scratch.run("fleet sync").succeeds();
    let mut outcomes = BTreeSet::new();
    for asked in questions {
        let found = Run::of(scratch.codegenie("fleet find --format json").arg(asked)).succeeds().json();
        for repo in repos {
            let said = by_find(&found, repo);
            assert_eq!(said, by_why(scratch, repo, asked), "`{asked}` in {repo}");
            outcomes.insert(said.0);
        }
    }
    outcomes
}

#[test]
fn for_every_package_of_the_fixtures() {
    let scratch = Scratch::empty();
    let repos = [&FIXTURES[..], &["mixed_estate"]].concat();
    for repo in &repos {
        scratch.sh(&format!("cp -R {} . && rm -rf {repo}/.codegenie", project("fixtures").join(repo).display()));
    }
    assert_eq!(assert_agree(&scratch, &repos, &["*", "pkg:npm/left-pad", "left-pad"]).len(), 3);
}

#[test]
fn for_every_way_to_name_one() {
    let scratch = Scratch::empty();
    let manifest =
        json!({"dependencies": {"redis": "^4", "old-lodash": "npm:lodash@3"}, "devDependencies": {"@types/a": "1"}});
    let packages = json!({
        "": manifest,
        "node_modules/redis": {"version": "4.6.0", "dependencies": {"JSONStream": "1"}},
        "node_modules/JSONStream": {"version": "1.3.5"},
        "node_modules/old-lodash": {"name": "lodash", "version": "3.10.1"},
        "node_modules/@types/a": {"version": "1.0.0", "dev": true},
    });
    scratch
        .write("node/package.json", manifest.to_string())
        .write("node/package-lock.json", json!({"lockfileVersion": 3, "packages": packages}).to_string())
        .write("node/Dockerfile", "FROM node:18-slim\n")
        .write("node/compose.yaml", "services:\n  cache: {image: 'redis:7'}\n  own: {image: '${REGISTRY}/tools'}\n")
        .write(format!("node/{WORKFLOW}"), "on: push\njobs:\n  unit:\n    steps:\n      - uses: actions/cache@v4\n");
    scratch.write("images/compose.yaml", "services:\n  cache: {image: 'redis:4.6.0'}\n");
    let modules = ["example.test/net v1.0.0", "example.test/net/http v1.2.0"].map(|line| format!("require {line}\n"));
    scratch.write("go/go.mod", format!("module example.test/app\ngo 1.22\n{}", modules.concat()));
    scratch.write("loose/requirements.txt", "Flask_Login==0.6.3\nidna>=3\n");
    let artifact = "<groupId>org.example</groupId><artifactId>log-core</artifactId><version>2.14.1</version>";
    let pom = "<groupId>a</groupId><artifactId>b</artifactId><version>1</version>";
    scratch.write(
        "loose/pom.xml",
        format!("<project>{pom}<dependencies><dependency>{artifact}</dependency></dependencies></project>"),
    );

    let questions = [
        "redis",
        "redis@4",
        "redis:7",
        "redis:4.6.0",
        "redis 4.6.0",
        "pkg:docker/redis",
        "pkg:npm/jsonstream",
        "old-lodash",
        "old-lodash@4",
        "lodash@<4",
        "@types/*",
        "*Stream",
        "actions/cache@v4",
        "actions/cache@4.1.0",
        "node:18-slim",
        "node:18",
        "node:20",
        "node:18*",
        "library/node",
        "tools",
        "example.test/net/html",
        "example.test/net/http/cookies",
        "example.test/net/http/cookies@1.0.0",
        "stdlib",
        "flask-login==0.6.3",
        "idna",
        "idna@3.6",
        "idna@<3",
        "log-core",
        "org.example:log-core:2.14.1",
        "pkg:maven/org.example/log-core@2.15.0",
    ];
    assert_eq!(assert_agree(&scratch, &["go", "images", "loose", "node"], &questions).len(), 3);
    assert_eq!(by_why(&scratch, "node", "node:20").0, "absent");
    assert_eq!(by_why(&scratch, "node", "node:18").0, "cannot_tell");
    assert_eq!(by_why(&scratch, "node", "node:18*").0, "found");
}

#[test]
fn for_the_images_and_actions_of_a_build() {
    let scratch = Scratch::empty();
    let job = "container: tools:1\n    services: {db: {image: 'db:2'}}\n    steps: [{uses: 'docker://linter:3'}]";
    scratch
        .write(
            format!("app/{WORKFLOW}"),
            format!("on: push\njobs:\n  a:\n    {job}\n  b:\n    uses: acme/flows/x.yml@v1\n"),
        )
        .write("app/action.yml", "runs: {using: composite, steps: [{uses: acme/kit/setup@v2}]}\n")
        .write("app/Dockerfile", "FROM scratch\nCOPY --from=files:4 /a /a\nCOPY --from=context /b /b\n")
        .write("other/.gitlab-ci.yml", "unit: {image: 'runner:5', script: [make]}\n");
    let named =
        ["tools:1", "db:2", "pkg:docker/linter", "files:4", "acme/flows/x.yml@v1", "acme/kit/setup", "acme/kit"];
    assert_agree(&scratch, &["app", "other"], &[&named[..], &["pkg:docker/runner"]].concat());
    for asked in named {
        assert_eq!(by_why(&scratch, "app", asked).0, "found", "{asked}");
    }
    assert_eq!(by_why(&scratch, "app", "context").0, "absent");
    assert_eq!(by_why(&scratch, "other", "pkg:docker/runner").0, "cannot_tell");
}
