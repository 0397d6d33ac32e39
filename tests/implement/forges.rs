//! What `gh` and `glab` are told, and whether the real ones take it.

use super::*;

/// What the real program says to these arguments, with no network.
fn real(project: &Project, words: &[String]) -> String {
    let mut command = project.scratch.command("bwrap");
    command
        .args(["--dev-bind", "/", "/", "--unshare-net"])
        .args(words)
        .env("GLAB_CHECK_UPDATE", "false")
        .env("GITLAB_HOST", "gitlab.example.test");
    Run::of(command.envs(["GH_ENTERPRISE_TOKEN", "GITLAB_TOKEN"].map(|name| (name, "x")))).stderr
}

#[test]
#[ignore = "needs bubblewrap, gh and glab"]
fn the_real_gh_and_glab_take_every_call_and_text_reaches_them_as_data() {
    for (host, program, verbs) in [
        ("github.example.test", "gh", "list create ready list ready edit"),
        ("gitlab.example.test", "glab", "list create update list update update"),
    ] {
        let (project, title) = (Project::new(), "--web $(touch x); 'y");
        project.git(&format!("remote set-url origin https://me:pw@{host}/a/b.git"));
        project.git(&format!("config url.../remote.git.insteadOf https://me:pw@{host}/a/b.git"));
        project.write("docs/specs/sum.md", format!("# {title}\n"));
        project.model([write("sum.js", RIGHT)]).implement("--push-pr --no-reflect").succeeds();
        assert!(!project.is_draft());
        project.model([write("sum.js", WRONG)]).implement("--push-pr --verify-passes 0").exits(1, "");
        assert!(project.is_draft() && project.forge_verbs() == verbs, "{}", project.forge_verbs());
        assert!(project.forge_calls()[1].windows(2).any(|pair| pair == ["--title", title]));

        project.git("config --remove-section url.../remote.git");
        // Each gets as far as asking the server, which one with a wrong flag doesn't.
        let asks_server =
            |words: &[String]| ["connecting", "unreachable"].iter().any(|sign| real(&project, words).contains(sign));
        let check = |words: Vec<String>| {
            assert_eq!([&words[0], &words[words.len() - 1]], [program, &format!("https://{host}/a/b")]);
            assert!(asks_server(&words), "{words:?}: {}", real(&project, &words));
            assert!(!asks_server(&[words, vec!["--wrong".to_owned()]].concat()));
        };
        // Side by side, since glab tries again for some seconds.
        std::thread::scope(|scope| {
            project.forge_calls().into_iter().for_each(|words| _ = scope.spawn(|| check(words)))
        });
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_forge_that_is_logged_out_is_found_before_the_model_is_asked() {
    for (forge, program) in [("github", "gh"), ("gitlab", "glab")] {
        let project = Project::new();
        project.program(&format!("../bin/{program}"), "echo 'You are not logged in.' >&2; exit 1");
        project
            .implement(&format!("--push-pr --forge {forge}"))
            .exits(1, "You are not logged in.")
            .exits(1, &format!("run `{program} auth login`"));
        assert!(project.asked().is_empty() && project.git("branch --list codegenie/*").is_empty());
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_lapsed_spare_account_does_not_keep_a_working_one_out() {
    let project = Project::new();
    project.program("../bin/gh", &format!("test \"$1\" != auth || exit 1\n{FORGE}"));
    project.model([write("sum.js", RIGHT)]).implement("--push-pr --no-reflect").succeeds();
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn an_ssh_alias_is_looked_up_and_not_taken_for_a_host() {
    let project = Project::new();
    let remote = "git@github.example.test-work:a/b.git";
    project.git(&format!("remote set-url origin {remote}"));
    project.git(&format!("config url.../remote.git.insteadOf {remote}"));
    project
        .program("../bin/ssh", r#"test "$*" = "-G -- github.example.test-work" && echo hostname github.example.test"#);
    project.model([write("sum.js", RIGHT)]).implement("--push-pr --no-reflect").succeeds();
    assert_eq!(project.read("../home/logins"), "[\"gh\",\"auth\",\"status\",\"--hostname\",\"github.example.test\"]\n");
    assert_eq!(project.forge_calls()[1].last().unwrap(), "https://github.example.test/a/b");
}
