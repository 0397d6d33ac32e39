//! The release tarball, and the script behind the GitHub Action.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::json;

use crate::support::*;

const NOBODY: u32 = 65534;

#[test]
fn the_tarball_works_elsewhere_with_no_tools_and_no_privilege() {
    let scratch = Scratch::fixture("node_typescript_helm");
    Run::of(Command::new(project("packaging/tarball")).current_dir(project("")).arg(BINARY).arg(&scratch.home))
        .succeeds();
    let unpack = "shasum -a 256 -c ./*.sha256 || sha256sum -c ./*.sha256; tar -xzf ./*.tar.gz --strip-components 1; chmod -R a+rwX ..";
    Run::of(scratch.command("sh").current_dir(&scratch.home).args(["-ec", unpack])).succeeds();
    for file in [
        "share/man/man1/codegenie-diff.1",
        "share/bash-completion/completions/codegenie",
        "share/zsh/site-functions/_codegenie",
    ] {
        assert!(scratch.read(&format!("../home/{file}")).replace('\\', "").contains("--fail-on"), "{file}");
    }

    let mut gather = scratch.command(scratch.home.join("bin/codegenie"));
    if scratch.home.metadata().unwrap().uid() == 0 {
        gather.uid(NOBODY).gid(NOBODY).env("LLVM_PROFILE_FILE", "/dev/null");
    }
    Run::of(gather.arg("gather").env("PATH", "")).succeeds().prints("pnpm install --frozen-lockfile");
}

/// A repository with pull request 7, which adds a `postinstall` script, and the commit at its head.
fn pull_request() -> (Scratch, String) {
    let scratch = Scratch::healthy();
    scratch.commit();
    scratch.git("checkout -q -b proposal");
    let head = scratch.scripts(json!({"build": "tsc", "postinstall": "x"})).commit();
    scratch.git("checkout -q main");
    scratch.write("Dockerfile", "FROM moved-on").commit();
    scratch.git("merge -q --no-edit proposal");
    scratch.git("update-ref refs/pull/7/merge HEAD");
    (scratch, head)
}

/// The action's script, which waits for nothing.
fn action(scratch: &Scratch, head: &str) -> Command {
    let mut script = scratch.command(project("packaging/pull-request"));
    script.current_dir(&scratch.home).env("RUNNER_TEMP", &scratch.home).env("GITHUB_WORKSPACE", &scratch.repo);
    script.env("CODEGENIE", BINARY).env("MERGE_WAIT", "0").env("TOKEN", "none");
    script.env("REMOTE", format!("file://{}", scratch.repo.display())).env("NUMBER", "7").env("HEAD_SHA", head);
    script.env("GITHUB_STEP_SUMMARY", "summary").env("GITHUB_OUTPUT", "outputs");
    script
}

#[test]
fn the_action_judges_a_pull_requests_merge_without_checking_it_out() {
    let (scratch, head) = pull_request();
    let act = |fail_on: &str, head: &str| Run::of(action(&scratch, head).env("FAIL_ON", fail_on));
    act("", &head).succeeds();
    act("image.changed", &head).succeeds();
    act("ci.*,script.*", &head).exits(7, "script.lifecycle_changed");
    act("", &"0".repeat(40)).exits(1, "merge conflict");
    assert!(scratch.read("../home/summary").contains("postinstall"));
    assert!(
        scratch
            .read(scratch.read("../home/outputs").lines().last().unwrap().strip_prefix("sarif=").unwrap())
            .contains("\"error\"")
    );
}

#[test]
fn the_action_waits_for_a_merge_that_is_late() {
    let (scratch, head) = pull_request();
    scratch.git("update-ref -d refs/pull/7/merge");
    Run::of(&mut action(&scratch, &head)).exits(1, "has made no merge");

    // The first pause brings the merge of an earlier push, and the second the right one.
    let pause = "case $1 in 1) to=main~1 ;; *) to=main ;; esac\n\
        git -C \"$GITHUB_WORKSPACE\" update-ref refs/pull/7/merge $to\n\
        echo $1 >>pauses";
    scratch.program("../home/late/sleep", pause);
    let path = format!("{}:{}", scratch.home.join("late").display(), std::env::var("PATH").unwrap());
    let patient = |head: &str| Run::of(action(&scratch, head).env("PATH", &path).env("MERGE_WAIT", "50"));
    patient(&head).succeeds();
    assert_eq!(scratch.read("../home/pauses"), "1\n2\n");

    scratch.remove("../home/pauses");
    patient(&"0".repeat(40)).exits(1, "merge conflict");
    assert_eq!(scratch.read("../home/pauses"), "1\n2\n4\n8\n16\n16\n3\n");
}

#[test]
fn the_action_tells_a_failure_to_fetch_from_a_conflict() {
    let (scratch, head) = pull_request();
    let nowhere = format!("file://{}", scratch.path("gone").display());
    Run::of(action(&scratch, &head).env("REMOTE", nowhere)).exits(1, "could not fetch");
}

#[test]
fn the_action_passes_on_what_is_accepted_and_never_the_pull_requests_own_file() {
    let (scratch, head) = pull_request();
    scratch.program("../home/echo", r#"echo "sees [$(ls -A)] $*""#);
    let act = |name: &str, value: &str| Run::of(action(&scratch, &head).env("CODEGENIE", "./echo").env(name, value));
    act("ACCEPT", "a1, b2\n--c3 *").succeeds().prints("--accept=a1 --accept=b2 --accept=--c3 --accept=* ");

    scratch.link("ci", &scratch.home);
    let workspace = scratch.repo.display();
    for path in ["ci/ok.yaml".to_owned(), format!("{workspace}/ci/ok.yaml"), format!("{workspace}//ci/ok.yaml")] {
        act("ACCEPT_FILE", &path).succeeds().prints("sees [] ").prints("--accept-file=ci/ok.yaml ");
    }
    let outside = format!("{}/ok.yaml", scratch.home.display());
    act("ACCEPT_FILE", &outside).succeeds().prints(&format!("--accept-file={outside} "));
    act("ACCEPT_FILE", "../../../repo/ok.yaml").exits(1, "accept-file must be");
}
