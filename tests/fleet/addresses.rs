//! `add`, `remove` and `list`.

use super::*;

#[test]
fn addresses_are_listed_as_they_were_written_and_each_only_once() {
    let scratch = Scratch::empty();
    scratch.remote("app", "4.17.21");
    let ordinary = [
        "app",
        "git@git.example.test:acme/shop.git",
        "https://acme@git.example.test/acme/site/_git/site",
        "https://git.example.test/acme/api.git",
        "ssh://git@[::1]:2222/acme/tools",
    ];
    scratch.write("list", format!("\u{feff}# ours\r\n\r\n{}\r\n", ordinary.join("\r\n")));
    scratch.run("fleet add --from list").succeeds().prints("Added 5 repositories\n");
    scratch.run("fleet add ./app/ https://git.example.test/acme/api/").succeeds().prints("the fleet had 2 already");
    assert_eq!(scratch.run("fleet list").succeeds().stdout, ordinary.join("\n") + "\n");
}

#[test]
fn one_that_could_be_an_option_or_a_helper_is_refused_and_stops_no_other() {
    let scratch = Scratch::empty();
    let bad = [
        "--upload-pack=touch ran",
        "ext::sh -c touch% ran",
        "fd::17",
        "other://git.example.test/a",
        "ssh://-oProxyCommand=touch/a",
        "ssh://%2doProxyCommand=touch/a",
        "git@-oProxyCommand=touch:a",
    ];
    scratch.write("list", bad.join("\n") + "\nhttps://git.example.test/good\n");
    let run = scratch.run("fleet add --from list").exits(2, "list:2: `ext::sh -c touch% ran` is no address");
    assert_eq!(run.stderr.matches("is no address").count(), bad.len());
    assert_eq!(scratch.run("fleet list").stdout, "https://git.example.test/good\n");
}

#[test]
fn one_that_was_written_into_the_store_is_checked_too() {
    let scratch = synced();
    let helper = format!("ext::touch {}", scratch.path("ran").display());
    scratch.database().execute("UPDATE repos SET remote = ?1 WHERE address = 'old'", [helper]).unwrap();
    scratch.git("config --global protocol.ext.allow always");
    scratch.run("fleet sync").exits(1, "git would run a helper for it");
    assert!(!scratch.path("ran").exists());
}

#[test]
fn no_credential_is_stored_or_printed() {
    let scratch = synced();
    let secret = token();
    for address in [
        format!("https://{secret}@git.example.test/a"),
        "https://me:hunter2@git.example.test/a".to_owned(),
        "https://me:hunter2/x@git.example.test/a".to_owned(),
        "https://me:12/hunter2@git.example.test/a".to_owned(),
        "https://me:hunter2?x@git.example.test/a".to_owned(),
        "https:/me:hunter2@git.example.test/a".to_owned(),
        "me:x/hunter2@git.example.test:a".to_owned(),
        "https://git.example.test/a?key=hunter2".to_owned(),
        "https://git.example.test/a?key=x@hunter2".to_owned(),
    ] {
        for command in ["add", "remove", "sync"] {
            let run = scratch.run(&format!("fleet {command} {address}")).exits(2, "holds a credential");
            assert!(!run.stderr.contains(&secret) && !run.stderr.contains("hunter2"), "{run:?}");
        }
    }
    let complains = format!("echo 'fatal: https://me:{secret}@git.example.test/a is gone' >&2; exit 128");
    let run = Run::of(&mut scratch.with_git(&complains, "fleet sync")).exits(1, "is gone");
    scratch.assert_hidden(&run, &secret);
    for file in files_below(&scratch.path("../home/.local")) {
        let bytes = std::fs::read(&file).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(&secret), "{file:?}");
    }
}

#[test]
fn a_removed_repository_leaves_no_row_and_no_mirror() {
    let scratch = synced();
    scratch.remote("old", "4.17.19");
    scratch.run("fleet sync").succeeds();
    let whole = scratch.path("old").display().to_string();
    scratch.run(&format!("fleet remove {whole} other")).exits(2, "`other` is not in the fleet").prints("Removed 1");
    assert_eq!(fields(&scratch.fleet("find lodash --ever")["results"], &["repo"]), json!([["new"]]));
    scratch.run("fleet remove new").succeeds();
    for table in ["projects", "uses", "past_uses", "blind_spots", "findings"] {
        let count: i64 =
            scratch.database().query_one(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap();
        assert_eq!(count, 0, "{table}");
    }
    assert_eq!(files_below(&scratch.path(MIRRORS)), Vec::<std::path::PathBuf>::new());
}
