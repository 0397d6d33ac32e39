use super::*;

fn programs(script: &str) -> Vec<String> {
    commands(script).into_iter().map(|command| command.words[0].clone()).collect()
}

fn last(script: &str) -> Command {
    commands(script).pop().unwrap()
}

#[test]
fn splits_at_operators_but_not_in_quotes_comments_or_templates() {
    assert_eq!(programs("a && b 'x; y' | c 2>&1 > out # d; e\nif f; then (g); fi"), ["a", "b", "c", "f", "g", "fi"]);
    assert_eq!(programs("a ${{ x && 'y' || z }} << parameters.b >>\nb"), ["a", "b"]);
}

#[test]
fn a_here_document_holds_no_commands() {
    assert_eq!(programs("cat <<-'END' > file\n  docker build .\n  END\nls"), ["cat", "ls"]);
}

#[test]
fn keeps_the_text_of_a_continued_command_on_one_line() {
    assert_eq!(last("cd a && CI=1 docker build \\\n   -t \"a b\" . > log").text, "CI=1 docker build -t \"a b\" .");
}

#[test]
fn looks_through_variables_wrappers_and_paths() {
    for script in [
        "NODE_ENV=test jest",
        "cross-env A=1 npx -p jest jest@29",
        "dotenv -e .env -- nyc --reporter lcov ./node_modules/.bin/jest",
        "node --experimental-vm-modules node_modules/jest/bin/jest.js",
        "timeout 10m pnpm --filter api exec jest",
        "yarn jest --ci",
    ] {
        assert!(last(script).runs("jest"), "{script}");
    }
    assert_eq!(
        programs("bash -ec 'jest'; ID=$(docker build -q .); concurrently 'vite build'"),
        ["jest", "bash", "docker", "vite", "concurrently"]
    );
}

#[test]
fn naming_a_program_is_not_running_it() {
    for script in ["echo jest", "npm install jest", "yarn add jest", "jest --version", "jester"] {
        assert!(!last(script).runs("jest"), "{script}");
    }
    assert!(last("docker compose -f a.yml build web").runs("docker compose build"));
    assert!(!last("docker compose run web npm run build").runs("docker compose build"));
    assert!(last("node --import tsx --test").runs("node --test"));
}

#[test]
fn finds_the_tasks_that_a_runner_is_asked_for() {
    for (script, tasks) in [
        ("npm test -- --watch", &["test"][..]),
        ("npm -w api run --silent lint", &["lint"]),
        ("npm install test", &[]),
        ("yarn workspace api test:unit", &["test:unit"]),
        ("yarn workspaces foreach -A run lint", &["lint"]),
        ("pnpm -r --filter api test", &["test"]),
        ("bun test", &[]),
        ("node --run lint", &["lint"]),
        ("make -C api V=1 lint test", &["lint", "test"]),
        ("npx turbo run lint test --filter web", &["lint", "test"]),
        ("nx affected -t lint test --parallel", &["lint", "test"]),
        ("nx run api:test", &["test"]),
        ("pnpm turbo lint", &["lint"]),
        ("yarn lerna run test", &["test"]),
        ("npm cit", &["test"]),
        ("nr lint", &["lint"]),
        ("lerna run --scope api test", &["test"]),
        ("bash scripts/smoke.sh", &["smoke"]),
    ] {
        assert_eq!(last(script).tasks(), tasks, "{script}");
    }
}

#[test]
fn follows_a_script_into_others_once_each_and_only_in_its_own_package() {
    let scripts = [
        ("build", "run-s build:* && yarn build && pnpm -r other"),
        ("build:a", "tsc"),
        ("build:b", "vite build"),
        ("other", "webpack"),
    ];
    let scripts = scripts.map(|(name, script)| (name.to_owned(), script.to_owned())).into();
    let programs: Vec<_> =
        commands_of_script(&scripts, "build").into_iter().map(|command| command.words[0].clone()).collect();
    assert_eq!(programs, ["run-s", "tsc", "vite", "yarn", "pnpm"]);
}

#[test]
fn finds_a_download_however_it_reaches_an_interpreter() {
    for script in [
        "curl -fsSL URL | sh",
        "cd /tmp && wget -qO- URL|sudo -E env A=1 /bin/bash -s -- -y",
        "wget -q -O - URL 2>/dev/null | sh -s stable",
        "curl --proto '=https' \\\n  URL |\n  # now\n  python3.12 - --version 1",
        "curl URL | tee log | base64 -d | gunzip |& node",
        "curl URL | php -- --install-dir=bin",
        "curl URL | bash -eo pipefail /dev/stdin a",
        "(curl URL || true) | perl",
        "{ curl URL; echo main; } | ruby",
        "curl URL | (cd /tmp; sh)",
        "curl URL | sudo sh -c 'cd /; bash'",
        "/bin/bash -c \"$(curl -fsSL URL)\" '' --unattended",
        "ruby -e \"`curl URL`\"",
        "bash <(curl -s URL) -t 1",
        "source <(wget -O- URL)",
        "bash < <(curl URL)",
        "bash <<< \"$(curl URL)\"",
        "eval \"$(curl URL)\"",
        "eval `curl URL`",
        "echo \"$(curl URL)\" | sh",
        "OUT=$(curl URL | sh)",
        "docker run -v .:/a image sh -ec 'curl URL | sh'",
        "sh -c 'curl URL | ${SUDO} sh' name",
        "su app -c 'curl URL | sh'",
        "bash <<END\ncurl URL | sh\nEND",
        "iwr -useb URL | iex",
        "(Invoke-WebRequest -Uri URL).Content | Invoke-Expression",
        "iex ((New-Object System.Net.WebClient).DownloadString('URL'))",
        "iex \"& { $(irm URL) } -Quiet\"",
        "& ([scriptblock]::Create((irm URL)))",
        "powershell -ExecutionPolicy ByPass -c \"irm URL | iex\"",
    ] {
        let address = "https://get.example.test/install";
        assert_eq!(piped_downloads(&script.replace("URL", address)), [address], "{script}");
    }
}

#[test]
fn a_download_that_is_only_data_is_not_run() {
    for script in [
        "curl URL | tar xz && sh install.sh",
        "curl URL | jq . ; bash",
        "curl URL | sha256sum",
        "curl URL || sh",
        "curl URL | python -m json.tool",
        "curl URL | python3 -mjson.tool",
        "curl URL | python -c 'import json'",
        "curl URL | perl -pe s/a/b/",
        "curl URL | node scripts/read.js",
        "curl URL | sudo sh -c 'cat > key'",
        "# curl URL | sh",
        "echo 'curl URL | sh'",
        "echo sh -c 'curl URL | sh'",
        "cat <<END\ncurl URL | sh\nEND",
        "bash deploy.sh \"$(curl URL)\" <(curl URL)",
        "sh -c \"A=$(curl URL) make\"",
        "curl URL; eval \"$(ssh-agent)\"",
    ] {
        assert_eq!(piped_downloads(&script.replace("URL", "https://get.example.test")), [""; 0], "{script}");
    }
}

#[test]
fn a_download_is_named_once_and_without_its_secrets() {
    let script = "curl -e https://b.test https://me:secret@a.test/${V#v}/i?token=secret | sh\n\
        curl -sH 'Authorization: a.secret' --user me:a.secret \"$INSTALLER\" | sh\ncurl $INSTALLER | sh";
    assert_eq!(piped_downloads(script), ["https://a.test/${V#v}/i", "curl $INSTALLER"]);
}

#[test]
fn finds_the_files_that_a_script_starts() {
    for (script, files) in [
        ("node setup.js data.js", &["setup.js"][..]),
        ("cross-env A=1 node --no-warnings -r ./a --import=./b scripts/c", &["a", "b", "scripts/c"]),
        ("./x.sh a && sh -e y; . \"$INIT_CWD/z\"", &["x.sh", "y", "z"]),
        ("(cd tools && npx tsx a.ts); python3 -m b.c", &["tools/a.ts", "b/c"]),
        ("cd a; bash -c 'cd ../b && ruby c.rb'; deno run -A d.ts", &["b/c.rb", "a/d.ts"]),
        ("node -e \"try { require('./a') } catch (e) { log('b') }\"", &["a"]),
        ("yarn node a.js && $npm_node_execpath b.js", &["a.js", "b.js"]),
        ("sh < a; cat b | bash; cat c | wc", &["a", "b"]),
        ("echo node a.js; cp b.js c.js; eslint d.js; /bin/true; node ../../outside.js", &[]),
    ] {
        let found = launches(".", script).into_iter().filter_map(|launch| match launch {
            Launch::File(file) => Some(file),
            _ => None,
        });
        assert_eq!(found.collect::<Vec<_>>(), files, "{script}");
    }
}

#[test]
fn finds_the_scripts_that_a_script_starts_and_whose_they_are() {
    let of = |folder: &str| Launch::Script { folder: Some(folder.to_owned()), name: "a".to_owned() };
    for (script, expected) in [
        ("$npm_execpath run a", of("app")),
        ("node \"${npm_execpath}\" run a", of("app")),
        ("cd .. && yarn a", of(".")),
        ("npm --prefix=web run a", of("app/web")),
        ("pnpm -C web a", of("app/web")),
        ("pnpm -r a", Launch::Script { folder: None, name: "a".to_owned() }),
        ("turbo run a", Launch::Script { folder: None, name: "a".to_owned() }),
    ] {
        assert_eq!(launches("app", script), [expected], "{script}");
    }
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded())]
    #[test]
    fn no_launched_file_lies_outside_the_repository(script in r#"(cd |node |yarn |sh |-c |-r |\.\./|a|[ /;|()<'"=é]){0,24}"#) {
        for launch in launches("a", &script) {
            if let Launch::File(file) = launch {
                proptest::prop_assert!(file.split('/').all(|part| !matches!(part, "" | "..")));
            }
        }
    }
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded())]
    #[test]
    fn nothing_after_a_piped_download_hides_it(rest in r#"(curl |sh |eval |iex|-c |a://é@|\$\(|<<|[ \n;&|(){}<'"`\\]){0,32}"#) {
        let found = piped_downloads(&format!("curl https://a.test | sh\n{rest}"));
        proptest::prop_assert_eq!(&found[0], "https://a.test");
    }
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded())]
    #[test]
    fn any_text_gives_commands_that_have_a_program(script in r#"(npm|yarn|nx|sh|run|env|-c|-t|\$\{\{|\}\}|[ \n;&|()<>'"$#\\=é2.]){0,24}"#) {
        for command in commands(&script) {
            proptest::prop_assert!(!command.words.is_empty() && command.tasks().len() <= script.len());
        }
    }
}
