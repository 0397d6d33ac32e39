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

proptest::proptest! {
    #![proptest_config(crate::testing::seeded())]
    #[test]
    fn any_text_gives_commands_that_have_a_program(script in r#"(npm|yarn|nx|sh|run|env|-c|-t|\$\{\{|\}\}|[ \n;&|()<>'"$#\\=é2.]){0,24}"#) {
        for command in commands(&script) {
            proptest::prop_assert!(!command.words.is_empty() && command.tasks().len() <= script.len());
        }
    }
}
