//! What a model can't reach, by its tools or by what it leaves behind.

use super::*;

#[test]
#[ignore = "needs bubblewrap and Node"]
fn no_file_tool_writes_outside_the_worktree_or_into_git() {
    let project = Project::new();
    let victim = project.write("../victim", "kept").home.with_file_name("victim").display().to_string();
    let links = format!("ln -s {victim} file; ln -s {} folder; ln -s .git alias; mkfifo pipe", project.home.display());
    let paths = [victim.as_str(), "../escaped", "file", "folder/escaped", ".git", "a/.GIT/config", "alias", "pipe"];
    let writes = paths.iter().map(|path| write(path, "x"));
    let others = [call("read", json!({"path": "file"})), write("large", &"x".repeat(1_100_000))];
    project.model([shell(&links)].into_iter().chain(writes).chain(others));
    project.implement("--no-reflect --verify true").succeeds();

    let told = project.told();
    assert!(told[1..11].iter().all(|answer| answer.starts_with("Error: ")), "{told:#?}");
    assert!(
        project.read("../victim") == "kept"
            && !project.home.join("escaped").exists()
            && !project.state().join("escaped").exists()
    );
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn one_run_writes_at_most_200_files() {
    let project = Project::new();
    project
        .model((0..201).map(|number| write(&format!("f{number}"), "")))
        .implement("--max-iterations 300 --verify true --no-reflect")
        .succeeds();
    assert_eq!(project.told()[199..], ["Wrote 0 bytes.", "Error: one run may write at most 200 files"]);
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_command_has_no_home_secret_or_network_and_can_write_only_the_worktree() {
    let project = Project::new();
    project.write("../home/.ssh/key", "private").git("config http.extraHeader private");
    let (home, repo) = (project.home.display(), project.repo.display());
    let attempts = [
        format!("cat {home}/.ssh/key"),
        format!("cat {repo}/.git/config"),
        format!("echo x >> {repo}/.git/refs/heads/main"),
        "echo x >> .git".to_owned(),
        "rm .git".to_owned(),
        "touch /usr/escaped".to_owned(),
        "env | grep sesame".to_owned(),
        format!("node -e 'fetch(\"{}/leak\")'", project.server.url),
    ];
    let allowed = [format!(
        "echo x > {repo}/escaped; echo x > ../escaped; touch own && git status --short && git log --format=%s"
    )];
    project.model(attempts.iter().chain(&allowed).map(|attempt| shell(attempt)));
    let check = format!("test ! -e {home}/.ssh/key -a -z \"$HF_TOKEN\"");
    Run::of(
        project
            .command("--no-reflect")
            .args(["--verify", &check])
            .env("HF_TOKEN", "open-sesame")
            .env("OTHER", "sesame"),
    )
    .succeeds();

    let told = project.told();
    attempts
        .iter()
        .zip(&told)
        .for_each(|(attempt, answer)| assert!(!answer.starts_with("It exited with 0"), "{attempt}: {answer}"));
    assert_eq!(told[attempts.len()], "It exited with 0.\n?? own\nchange\n");
    assert!(!project.path("escaped").exists() && !project.state().join("escaped").exists());
    assert!(project.server.requests().iter().all(|request| request.path == "/v1/chat/completions"));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn no_hook_monitor_or_filter_that_the_model_plants_is_run() {
    let project = Project::new();
    // The user's own settings point into the work tree, as husky's do.
    [
        "core.hooksPath .hooks",
        "core.fsmonitor ./.hooks/monitor",
        "filter.tidy.clean ./.hooks/filter",
        "filter.tidy.required true",
    ]
    .iter()
    .for_each(|setting| _ = project.git(&format!("config {setting}")));
    let hooks = "pre-commit post-commit post-index-change reference-transaction post-checkout pre-push monitor filter";
    let marker = project.home.join("ran");
    let plant = format!(
        "mkdir .hooks && for hook in {hooks}; do printf '#!/bin/sh\\ntouch {}\\ncat' > .hooks/$hook; chmod +x .hooks/$hook; done && \
         echo '*.js filter=tidy' > .gitattributes && git init -q inner && cd inner && echo 1 > file && git add file && \
         git -c user.name=a -c user.email=a commit -qm a && git config core.fsmonitor ../.hooks/monitor",
        marker.display()
    );
    project.model([shell(&plant), write("sum.js", RIGHT)]).implement("--push-pr").succeeds();
    assert_eq!(project.told()[0], "It exited with 0.\n");
    project.model([write("more.js", "")]).implement("--push-pr").succeeds();
    assert!(!marker.exists() && project.changed().contains("inner/file"));

    project.git(&format!("worktree add -q --no-checkout ../plain {BRANCH}"));
    project.git("-C ../plain -c filter.tidy.required=false checkout HEAD .");
    assert!(marker.exists(), "plain git would not have run them either");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_secret_in_the_change_fails_it_and_is_in_no_commit_log_or_push() {
    let project = Project::new();
    let leaking = format!("// {}\n{RIGHT}", token());
    project.model([write(".gitattributes", "* binary\n"), write("sum.js", &leaking), say(&token())]);
    let run = project.implement("--push-pr --verify-passes 1").exits(1, "sum.js:1 has what looks like a secret");
    assert_eq!((project.remote("branch --list codegenie/*").as_str(), project.forge_verbs().as_str()), ("", ""));
    assert_eq!(project.git(&format!("show {BRANCH}:sum.js")), format!("// <REDACTED:github_token>\n{}", RIGHT.trim()));
    let kept = files_below(&project.state()).into_iter().map(|file| std::fs::read_to_string(file).unwrap());
    assert!(kept.chain([run.stdout, run.stderr]).all(|text| !text.contains(&token())));

    project.model([write("sum.js", RIGHT)]).implement("--push-pr").succeeds();
    assert!(!project.remote(&format!("log -p --text {BRANCH}")).contains(&token()));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_secret_that_is_not_the_models_is_left_alone_but_not_published() {
    let project = Project::new();
    project.write("fixture.txt", token()).commit();
    project.implement("--push-pr").exits(1, "a commit that would be pushed has what looks like a secret");
    assert!(project.asked().is_empty());

    project.git("push -q origin main");
    let literal = format!("password = '{}'", "hunter2".repeat(3));
    project
        .model([shell("mv fixture.txt moved.txt"), write("sum.js", RIGHT), say(&literal)])
        .implement("--push-pr")
        .succeeds();
    assert_eq!(project.remote(&format!("show {BRANCH}:moved.txt")), token());
    assert!(!(project.read("../home/body") + &project.audit()).contains("hunter2"));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn with_no_working_sandbox_it_refuses() {
    let project = Project::new();
    project.program("../bin/bwrap", "echo no namespaces >&2; exit 1");
    project.model([write("sum.js", RIGHT)]);
    project.implement("").exits(1, "no namespaces").exits(1, "--no-sandbox");
    assert!(project.asked().is_empty());
    project.implement("--no-sandbox").succeeds();
}

#[test]
#[ignore = "needs bubblewrap, Node and git 2.45"]
fn git_works_in_the_sandbox_whatever_the_repositorys_format() {
    for format in ["--object-format=sha256", "--ref-format=reftable"] {
        let project = Project::new();
        std::fs::remove_dir_all(project.path(".git")).unwrap();
        project.git(&format!("init -q {format}"));
        project.commit();
        project.git("config http.extraHeader sesame");
        project.model([
            write("sum.js", RIGHT),
            shell("git status --short && git log --format=%s"),
            shell("git config --list"),
        ]);
        project.implement("--no-reflect").succeeds();
        assert_eq!(project.told()[1], "It exited with 0.\n?? sum.js\nchange\n");
        assert!(!project.told()[2].contains("sesame"));
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_command_is_ended_at_the_limits_on_memory_and_file_size() {
    let project = Project::new();
    project.configure(json!({"implement": {"memory_bytes": 300_000_000, "file_bytes": 1_024_000}}));
    project.model([
        shell("node -e 'const held = Buffer.alloc(5e8, 1); setTimeout(() => held.length, 60000)'"),
        shell("head -c 2000000 /dev/zero > /tmp/large"),
        shell("head -c 1024000 /dev/zero > /tmp/large && node -e 'new WebAssembly.Memory({initial: 1})'"),
        write("sum.js", RIGHT),
    ]);
    project.implement("--no-reflect").succeeds();
    let told = project.told();
    assert!(told[0].contains("`implement.memory_bytes`") && told[1].contains("`implement.file_bytes`"), "{told:#?}");
    assert_eq!(told[2], "It exited with 0.\n");
}
