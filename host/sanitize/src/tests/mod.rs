mod ordinary;
mod planted;

use std::path::Path;

use codegenie_config::Config;
use serde_json::{Value, json};

use codegenie_base::marks::{MARK, untagged};

use crate::sanitizer::Sanitizer;

fn sanitizer() -> Sanitizer {
    Sanitizer::for_config(&Config::default(), &["/home/builder/work/shop", "/home/builder/", "/app"].map(Path::new))
        .unwrap()
}

/// Made at run time, so that no scanner takes this file for a leak.
fn token(prefix: &str, length: usize) -> String {
    prefix.chars().chain("Q7".chars().cycle().take(length)).collect()
}

#[test]
fn replaces_each_known_token_and_names_its_kind() {
    let sanitizer = sanitizer();
    let jwt = format!("{}.{}.{}", token("eyJ", 12), token("eyJ", 12), token("", 20));
    let tokens = [
        (token("ghp_", 36), "github_token"),
        (token("github_pat_", 60), "github_token"),
        (token("glpat-", 20), "gitlab_token"),
        (token("npm_", 36), "npm_token"),
        (token("pypi-AgE", 60), "pypi_token"),
        (token("sk_live_", 24), "stripe_key"),
        (token("AKIA", 16), "aws_access_key"),
        (token("AIza", 35), "google_api_key"),
        (token("xoxb-", 30), "slack_token"),
        (token("sk-ant-", 40), "model_api_key"),
        (token("dckr_pat_", 27), "docker_token"),
        (jwt, "jwt"),
    ];
    for (token, kind) in tokens {
        assert_eq!(sanitizer.text(&format!("run {token} now")), format!("run <REDACTED:{kind}> now"));
        assert_eq!(sanitizer.text(&format!("TOKEN={token}")), format!("TOKEN=<REDACTED:{kind}>"));
    }
}

#[test]
fn replaces_the_secret_alone() {
    let sanitizer = sanitizer();
    let key = ["-----BEGIN RSA ", "PRIVATE KEY-----\nabc\n-----END RSA ", "PRIVATE KEY-----"].concat();
    for (text, clean) in [
        ("psql postgres://app:p@ss@db.test/x", "psql postgres://app:<REDACTED:url_password>@db.test/x"),
        ("db --password=hunter2 --port 1", "db --password=<REDACTED:assignment> --port 1"),
        ("db --password hunter2", "db --password <REDACTED:option>"),
        ("DB_PASSWORD='two wörds' run", "DB_PASSWORD='<REDACTED:assignment>' run"),
        ("echo \"//r.test/:_authToken=abc\" > f", "echo \"//r.test/:_authToken=<REDACTED:assignment>\" > f"),
        ("curl 'https://a.test/?token=abc&x=1'", "curl 'https://a.test/?token=<REDACTED:assignment>&x=1'"),
        ("docker login -u me -p abc r.test", "docker login -u me -p <REDACTED:login_password> r.test"),
        ("curl -u me:abc a.test", "curl -u me:<REDACTED:curl_password> a.test"),
        ("-H 'Authorization: Bearer abcdefgh12345678'", "-H 'Authorization: Bearer <REDACTED:authorization>'"),
        (&format!("echo '{key}' > k"), "echo '<REDACTED:private_key>' > k"),
        ("cd /home/builder/work/shop/src", "cd <REDACTED:path>/src"),
        ("ls /home/builder", "ls <REDACTED:path>"),
    ] {
        assert_eq!(sanitizer.text(text), clean);
        assert_eq!(sanitizer.text(clean), clean, "a second pass changes nothing");
    }
}

#[test]
fn leaves_ordinary_text_alone() {
    let sanitizer = sanitizer();
    for text in [
        "reset-password",
        "js-tokens@4.0.0",
        "deploy --token=$TOKEN --password \"${PASS}\" --secret=%SECRET%",
        "TOKEN=${{ secrets.TOKEN }} API_KEY=$(cat key) SECRET=`cat key`",
        "TOKEN_FILE=/run/token PASSWORD= run",
        "echo \"TOKEN=\" >> \"$FILE\"",
        "docker login --password-stdin && docker build --secret id=npmrc,src=.npmrc --secret=id=x .",
        "git+ssh://git@git.example.test:team/repo.git",
        "https://ci:${JOB_TOKEN}@git.example.test/x",
        "http://localhost:3000/@scope/name",
        "docker run -u 1000:1000 -p 80:80 image",
        "npm_config_registry npm_package_version",
        "src/home/builder/index.js ./home/builder /home/builders /app/server.js",
    ] {
        assert_eq!(sanitizer.text(text), text);
    }
}

#[test]
fn keys_that_become_equal_get_a_suffix_within_their_own_object() {
    let (a, b) = (token("ghp_", 36), token("ghp_", 38));
    let text = json!({&a: 1, "inner": {&b: 3}, &b: 2}).to_string();
    let clean: Value = serde_json::from_str(&sanitizer().json(text)).unwrap();
    let mark = "<REDACTED:github_token>";
    assert_eq!(clean, json!({mark: 1, "inner": {mark: 3}, format!("{mark}#2"): 2}));
}

#[test]
fn an_escape_does_not_hide_a_secret() {
    let text = format!(r#"["x\n\u0067{}"]"#, token("hp_", 36));
    assert_eq!(sanitizer().json(text), r#"["x\n<REDACTED:github_token>"]"#);
}

#[test]
fn a_long_message_is_cut_after_its_secrets_are_gone() {
    let text = format!("{} {} and more", "x".repeat(80), token("ghp_", 36));
    let cut = sanitizer().shortened(&text, 100);
    assert!(cut.ends_with('…') && !cut.contains("Q7"), "{cut}");
}

#[test]
fn the_search_of_a_whole_document_misses_no_string_that_needs_a_change() {
    let (sanitizer, secret) = (sanitizer(), token("ghp_", 36));
    let strings = ["plain", &secret, "/home/builder/a", "a\n--password\tb", "x://a:b@c", "é", "PASSWORD=a", "plain"];
    let escaped = json!(strings).to_string().replace("ghp_", r"\u0067hp_").replace("/home", r"\/home");
    for text in [json!(strings).to_string(), escaped] {
        let rewritten: Value = serde_json::from_str(&sanitizer.json(text)).unwrap();
        assert_eq!(rewritten, json!(strings.map(|string| sanitizer.text(string))));
        assert_eq!(rewritten.to_string().matches(MARK).count(), 5);
    }
}

#[test]
fn a_secret_far_into_a_message_that_shrinks_is_not_cut_first() {
    let text = format!("{} {}", token("ghp_", 1580), token("npm_", 36));
    assert_eq!(sanitizer().shortened(&text, 100), "<REDACTED:github_token> <REDACTED:npm_token>");
}

#[test]
fn tags_tell_apart_the_secrets_of_a_list_and_of_a_continued_line() {
    let sanitizer = sanitizer().tagging(true);
    let clean =
        |secret| sanitizer.json(json!([["db", "--password", secret], format!("mysql \\\n -p{secret}")]).to_string());
    let [one, two] = ["one", "two"].map(|secret| serde_json::from_str::<[Value; 2]>(&clean(secret)).unwrap());
    assert!(one[0] != two[0] && one[1] != two[1]);
    assert_eq!(clean("one"), clean("one"));
    assert_eq!(untagged(&clean("one")), untagged(&clean("two")));
}
