//! `sync`: what is fetched and gathered, and what becomes of a remote that fails.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use super::*;

fn gathered(run: Run) -> Value {
    fields(&run.json()["gathered"], &["repo"])
}

fn lodash(scratch: &Scratch) -> Value {
    fields(&scratch.fleet("find lodash")["results"], &["repo", "version"])
}

#[test]
fn only_a_moved_head_is_fetched_and_gathered() {
    let scratch = synced();
    let commit = scratch.remote("old", "4.17.19");
    let log = scratch.path("../log");
    let run = Run::of(&mut scratch.with_git(&format!("echo \"$*\" >> {}", log.display()), "fleet sync --format json"));
    assert_eq!(
        run.succeeds().json(),
        json!({"unchanged": 1, "gathered": [{"repo": "old", "commit": commit}], "failed": []})
    );
    let log = fs::read_to_string(log).unwrap();
    assert_eq!((log.matches(" ls-remote ").count(), log.matches(" fetch ").count()), (2, 1), "{log}");
    assert_eq!(lodash(&scratch), json!([["new", "4.17.21"], ["old", "4.17.19"]]));
    assert_eq!(scratch.fleet("find lodash@4.17.19")["results"][0]["commit"], commit);
}

#[test]
fn the_log_has_each_outcome_in_fields() {
    let scratch = synced();
    let commit = scratch.remote("old", "4.17.19");
    scratch.run("fleet add gone").succeeds();
    let log = scratch.run("fleet sync --log-format json").stderr;
    let events = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut events: Vec<Value> = events.filter(|event| event["event"] == "fleet.synced").collect();
    events.sort_by_key(|event| event["outcome"].to_string());
    assert!(events[0]["cause"].is_string(), "{log}");
    assert_eq!(
        fields(&json!(events), &["outcome", "commit"]),
        json!([["failed", null], ["gathered", commit], ["unchanged", null]])
    );
}

#[test]
fn a_head_that_is_forced_back_or_on_another_branch_is_followed() {
    let scratch = synced();
    scratch.git("-C old checkout -q --orphan next");
    scratch.remote("old", "3.0.0");
    scratch.run("fleet sync").succeeds();
    assert_eq!(lodash(&scratch)[1], json!(["old", "3.0.0"]));
    scratch.git("-C old checkout -q main");
    scratch.run("fleet sync old").succeeds().prints("Synced 1 repository: 1 gathered");
    assert_eq!(lodash(&scratch)[1], json!(["old", "4.17.20"]));
}

#[test]
fn a_mirror_is_shallow_and_drops_the_objects_of_earlier_heads() {
    let scratch = Scratch::empty();
    scratch.remote("app", "1.0.0");
    scratch.run("fleet add app").succeeds();
    for minor in 1..=23 {
        scratch.remote("app", &format!("1.{minor}.0"));
        scratch.run("fleet sync --only node_manifest").succeeds();
    }
    let files = files_below(&scratch.path(MIRRORS));
    assert!(files.iter().filter(|file| file.extension().is_some_and(|end| end == "pack")).count() < 5, "{files:?}");
    let mirror = files.iter().find(|file| file.ends_with("shallow")).unwrap().parent().unwrap();
    assert_eq!(scratch.git(&format!("--git-dir {} rev-list --all --count", mirror.display())), "1");
}

#[test]
fn other_settings_gather_again_without_a_fetch_and_show_in_the_answer() {
    let scratch = synced();
    let run = |line: &str| Run::of(&mut scratch.with_git(r#"case "$*" in *" fetch "*) exit 1; esac"#, line)).succeeds();
    assert_eq!(gathered(run("fleet sync --format json --jobs 1 --no-cache")), json!([]));
    assert_eq!(gathered(run("fleet sync old --format json --skip node_manifest")), json!([["old"]]));
    assert_eq!(scratch.states(), json!([["new", "stale"], ["old", "fresh"]]));
    let reasons = scratch.fleet("find lodash")["not_covered"].to_string();
    assert!(
        reasons.contains("other probes or settings") && reasons.contains("`node_manifest` was not run"),
        "{reasons}"
    );

    scratch.configure(json!({"exclude": ["samples"]}));
    assert_eq!(gathered(run("fleet sync --format json")), json!([["new"], ["old"]]));
    assert_eq!(scratch.fleet("find left-pad")["outcome"], "absent");
}

#[test]
fn a_repository_with_excluded_files_is_not_covered_then_or_ever() {
    let scratch = synced();
    scratch.write("new/samples/package.json", "{}").write("new/samples/main.js", "").commit_in("new");
    scratch.run("fleet sync --exclude samples").succeeds();
    let not_covered =
        |flags: &str| fields(&scratch.fleet(&format!("find left-pad {flags}"))["not_covered"], &["repo", "reason"]);
    assert_eq!(not_covered(""), json!([["new", "`samples/main.js`: it is excluded, with 1 more"]]));
    scratch.run("fleet sync").succeeds();
    assert_eq!((not_covered(""), &not_covered("--ever")[0][0]), (json!([]), &json!("new")));
}

#[test]
fn a_lost_remote_keeps_its_facts_as_stale_and_stops_no_other() {
    let scratch = synced();
    fs::rename(scratch.path("old"), scratch.path("away")).unwrap();
    scratch.git("clone -q --bare new old.git");
    scratch.remote("new", "4.17.22");
    scratch.git("init -q empty");
    scratch.run("fleet add nowhere empty").exits(0, "there is nothing at");
    scratch.run("fleet sync").exits(1, "old`: No such file").prints("1 gathered, 0 unchanged, 3 failed");
    scratch.run("fleet add away").succeeds();
    assert_eq!(
        scratch.states(),
        json!([["away", "pending"], ["empty", "failed"], ["new", "fresh"], ["nowhere", "failed"], ["old", "stale"]])
    );
    scratch.run("fleet status").succeeds().prints("it has no commit").prints("2 failed, 1 stale, 1 pending");
    assert_eq!(lodash(&scratch), json!([["new", "4.17.22"], ["old", "4.17.20"]]));
    let absent = scratch.fleet("find left-pad");
    assert_eq!(absent["outcome"], "cannot_tell");
    assert_eq!(
        fields(&absent["not_covered"], &["repo", "cause"]),
        json!([
            ["away", "never_gathered"],
            ["empty", "never_gathered"],
            ["nowhere", "never_gathered"],
            ["old", "stale"]
        ])
    );

    scratch.run("fleet remove away empty nowhere").succeeds();
    fs::rename(scratch.path("away"), scratch.path("old")).unwrap();
    scratch.run("fleet sync").succeeds().prints("2 unchanged");
    assert_eq!(scratch.fleet("find left-pad")["outcome"], "absent");
}

#[test]
fn a_mirror_that_is_gone_or_broken_is_fetched_again() {
    let scratch = synced();
    for pack in files_below(&scratch.path(MIRRORS)).iter().filter(|file| file.to_string_lossy().contains("/pack/")) {
        fs::remove_file(pack).unwrap();
    }
    scratch.run("fleet sync --skip ci").succeeds().prints("2 gathered");
    fs::remove_dir_all(scratch.path(MIRRORS)).unwrap();
    scratch.run("fleet sync").succeeds().prints("2 gathered");
    assert_eq!(lodash(&scratch), json!([["new", "4.17.21"], ["old", "4.17.20"]]));
}

#[test]
fn facts_from_a_damaged_mirror_or_a_crashed_probe_replace_none() {
    let scratch = synced();
    let blob = scratch.git("-C old rev-parse HEAD:package-lock.json");
    for index in
        files_below(&scratch.path(MIRRORS)).iter().filter(|file| file.extension().is_some_and(|end| end == "idx"))
    {
        let entries = scratch.sh(&format!("git -C old show-index < {}", index.display())).stdout;
        let Some(entry) = entries.lines().find(|line| line.contains(&blob)) else { continue };
        let offset: usize = entry.split(' ').next().unwrap().parse().unwrap();
        let mut pack = fs::read(index.with_extension("pack")).unwrap();
        pack[offset + 4..offset + 12].fill(0xff);
        scratch.write(index.with_extension("pack"), pack);
    }
    scratch.run("fleet sync --skip ci").exits(1, "old: its mirror is damaged");
    assert_eq!(lodash(&scratch), json!([["new", "4.17.21"], ["old", "4.17.20"]]));
    scratch.run("fleet sync --skip ci").succeeds().prints("1 gathered");

    scratch.remote("old", "4.17.19");
    scratch.misfit("sleep", json!({"limits": {"timeout_seconds": 1}}));
    scratch.run("fleet sync old --probe ../misfit.wasm").exits(1, "old: the probe `test.misfit` failed");
    assert_eq!((&lodash(&scratch)[1], &scratch.states()[1]), (&json!(["old", "4.17.20"]), &json!(["old", "stale"])));
}

#[test]
fn a_link_is_followed_at_each_sync() {
    let scratch = synced();
    scratch.remote("first", "1.0.0");
    scratch.link("current", "first").run("fleet add current").succeeds();
    scratch.link("current", "new").run("fleet sync").succeeds();
    assert_eq!(lodash(&scratch)[0], json!(["current", "4.17.21"]));
}

#[test]
fn a_remote_with_sha256_objects_is_gathered() {
    let scratch = Scratch::empty();
    scratch.git("init -q --object-format=sha256 app");
    let commit = scratch.remote("app", "4.17.20");
    scratch.run("fleet add app").succeeds();
    scratch.run("fleet sync").succeeds();
    assert_eq!((commit.len(), &scratch.fleet("find lodash")["results"][0]["commit"]), (64, &json!(commit)));
}

/// A script for [`Scratch::with_git`] that hangs in the fetch of `old`, with a child whose id it notes.
fn hanging(scratch: &Scratch) -> String {
    let note = scratch.path("../child").display().to_string();
    format!(r#"case "$*" in *" fetch "*/old*) sleep 600 & echo $! > {note}.new; mv {note}.new {note}; wait; esac"#)
}

fn wait_until(is_done: impl Fn() -> bool) {
    assert!((0..6000).any(|_| is_done() || (std::thread::sleep(Duration::from_millis(10)), false).1));
}

fn child_ends(scratch: &Scratch) {
    let mut ps = scratch.command("sh");
    ps.args(["-c", r#"kill -0 "$0" && ! grep -q ') Z' "/proc/$0/stat""#, scratch.read("../child").trim()]);
    let ps = std::cell::RefCell::new(ps);
    wait_until(|| Run::of(&mut ps.borrow_mut()).code != Some(0));
}

#[test]
fn a_fetch_is_limited_in_time_and_size() {
    let scratch = synced();
    scratch.remote("old", "4.17.19");
    Run::of(&mut scratch.with_git(&hanging(&scratch), "fleet sync old --fetch-timeout 3"))
        .exits(1, "`git fetch` took more than 3 s");
    child_ends(&scratch);

    scratch.sh("head -c 3000000 /dev/urandom > old/large");
    scratch.commit_in("old");
    scratch.run("fleet sync --fetch-limit 2").exits(1, "the fetch is larger than 2.0 MB");
    assert!(files_below(&scratch.path(MIRRORS)).iter().all(|file| file.metadata().unwrap().len() < 100_000));
    assert_eq!(scratch.states(), json!([["new", "fresh"], ["old", "stale"]]));
}

#[test]
fn a_kill_ends_git_too_and_the_next_sync_goes_on() {
    let scratch = synced();
    scratch.remote("old", "4.17.19");
    let mut sync = scratch.with_git(&hanging(&scratch), "fleet sync").stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| scratch.path("../child").exists());
    sync.kill().and_then(|()| sync.wait()).unwrap();
    child_ends(&scratch);
    scratch.run("fleet find lodash@4.17.19").succeeds().prints("old: stale: its head has moved");
    scratch.run("fleet sync").succeeds().prints("1 gathered, 1 unchanged");
    assert_eq!(lodash(&scratch)[1], json!(["old", "4.17.19"]));
}

#[test]
fn git_has_the_users_configuration_and_never_prompts() {
    let scratch = Scratch::empty();
    let server =
        server::Server::start(|_| server::Reply::status(401).header("WWW-Authenticate", "Basic realm=\"git\""));
    scratch.remote("app", "4.17.20");
    scratch.git(&format!("config --global url.{}/.insteadOf work:", scratch.repo.display()));
    scratch.program("../ask", &format!("touch {}; echo word", scratch.path("asked").display()));
    scratch.git(&format!("config --global core.askPass {}", scratch.path("../ask").display()));
    scratch.run(&format!("fleet add work:app {}/private.git", server.url)).succeeds();
    let mut sync = scratch.codegenie("fleet sync");
    sync.env("GIT_ASKPASS", scratch.path("../ask")).env("GIT_DIR", scratch.path("app/.git"));
    Run::of(&mut sync).exits(1, "private.git: `git ls-remote` failed").prints("1 gathered");
    assert!(!scratch.path("asked").exists());
    assert_eq!(lodash(&scratch), json!([["work:app", "4.17.20"]]));
}

#[test]
fn a_slow_sync_does_not_put_an_older_commit_over_a_later_ones_facts() {
    for (step, slow_git) in [("ls-remote", r#"git "$@";"#), ("rev-parse", "")] {
        let scratch = synced();
        scratch.remote("old", "4.17.19");
        // Once, when git has answered about 4.17.19, the remote moves on and another machine syncs it.
        let script = format!(
            r#"case "$*" in *" {step} "*) if [ -n "$SLOW" ] && mkdir {done} 2>/dev/null; then unset SLOW; {slow_git}
                (cd {old} && sed -i.bak s/4.17.19/4.17.18/ package-lock.json && git -c user.name=a -c user.email=a@example.test commit -qam later
                 {codegenie} fleet sync {old} --mirrors {elsewhere}) >&2
                [ -z '{slow_git}' ] || exit 0
            fi; esac"#,
            done = scratch.path("../done").display(),
            old = scratch.path("old").display(),
            codegenie = env!("CARGO_BIN_EXE_codegenie"),
            elsewhere = scratch.path("../elsewhere").display(),
        );
        let mut slow = scratch.with_git(&script, "fleet sync old --mirrors ../slow");
        Run::of(slow.env("SLOW", "1")).succeeds().prints("0 gathered, 1 unchanged");
        assert_eq!(lodash(&scratch)[1], json!(["old", "4.17.18"]));
        assert_eq!(scratch.fleet("find lodash@4.17.19 --ever")["results"], json!([]));
    }
}
