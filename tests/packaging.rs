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

#[test]
fn the_action_judges_a_pull_requests_merge_without_checking_it_out() {
    let scratch = Scratch::healthy();
    scratch.commit();
    scratch.git("checkout -q -b proposal");
    let head = scratch.scripts(json!({"build": "tsc", "postinstall": "x"})).commit();
    scratch.git("checkout -q main");
    scratch.write("Dockerfile", "FROM moved-on").commit();
    scratch.git("merge -q --no-edit proposal");
    scratch.git("update-ref refs/pull/7/merge HEAD");

    let act = |fail_on: &str, head: &str| {
        let mut script = scratch.command(project("packaging/pull-request"));
        script
            .current_dir(&scratch.home)
            .env("RUNNER_TEMP", &scratch.home)
            .env("CODEGENIE", BINARY)
            .env("FAIL_ON", fail_on);
        script
            .env("REMOTE", format!("file://{}", scratch.repo.display()))
            .env("NUMBER", "7")
            .env("HEAD_SHA", head)
            .env("TOKEN", "none");
        Run::of(script.env("GITHUB_STEP_SUMMARY", "summary").env("GITHUB_OUTPUT", "outputs"))
    };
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
