use super::watched;
use crate::rules::FILE_RUN;

fn run_by(scripts: &str, names: &str) -> String {
    watched(FILE_RUN, &[("package.json", &format!(r#"{{"main": "lib/main", "scripts": {{{scripts}}}}}"#))], names)
}

#[test]
fn only_the_scripts_that_an_install_runs_count() {
    for hook in
        ["preinstall", "install", "postinstall", "postprepare", "prepublish", "dependencies", "pnpm:devPreinstall"]
    {
        assert_eq!(run_by(&format!(r#""{hook}": "node a.js""#), "a.js b.js"), "a.js", "{hook}");
    }
    for other in ["prepack", "postpack", "prepublishOnly", "publish", "build", "test"] {
        assert_eq!(run_by(&format!(r#""{other}": "node a.js""#), "a.js"), "", "{other}");
    }
}

#[test]
fn an_extension_or_an_index_may_be_left_out() {
    let names = "a.js a.md b/index.js b/other.js lib/main.js fixtures/c.sh";
    let expected = "a.js b/index.js fixtures/c.sh lib/main.js";
    assert_eq!(run_by(r#""install": "node a && node b && node . && fixtures/c.sh && node gone""#, names), expected);
}

#[test]
fn scripts_are_followed_through_each_other_and_into_other_packages() {
    let root = r#"{"scripts": {"postinstall": "$npm_execpath run setup", "presetup": "sh a", "unused": "sh z",
        "setup": "run-s step:* postinstall && npm --prefix web run own && pnpm -r every", "step:1": "sh b"}}"#;
    let web = r#"{"scripts": {"own": "sh c", "every": "sh d", "setup": "sh z"}}"#;
    let files = [("package.json", root), ("web/package.json", web)];
    assert_eq!(watched(FILE_RUN, &files, "a b z web/c web/d web/z"), "a b web/c web/d");
}

#[test]
fn composers_hooks_run_files_and_classes() {
    let manifest = r#"{"scripts": {
        "post-install-cmd": ["@php -d a=1 bin/a", "@setup", "@auto-scripts", "@composer run-script more"],
        "post-autoload-dump": "App\\Install\\Hooks::run",
        "setup": ["bin/b --quiet", "@setup"], "more": "sh bin/c", "auto-scripts": {"cache:clear": "symfony-cmd"},
        "pre-archive-cmd": "bin/z", "test": "bin/z"}}"#;
    let names = "bin/a bin/b bin/c bin/console bin/z src/Install/Hooks.php src/Other.php vendor/a/Hooks.php";
    let expected = "bin/a bin/b bin/c bin/console src/Install/Hooks.php";
    assert_eq!(watched(FILE_RUN, &[("composer.json", manifest)], names), expected);
}
