//! Dependencies, installed in the sandbox by the real package managers from a real registry.

use super::*;
use crate::support::registries::Registry;

fn manifest(dependencies: Value) -> String {
    let test = "test -d node_modules/new/ -a ! -e node_modules/new/ran -a ! -e node_modules/old/tampered";
    json!({"name": "shop", "scripts": {"test": test}, "dependencies": dependencies}).to_string()
}

#[test]
#[ignore = "needs bubblewrap, verdaccio, npm, pnpm and Yarn"]
fn only_the_install_has_the_network_and_it_runs_no_script_unless_allowed() {
    let project = Project::new();
    let _registry = Registry::verdaccio(&project);
    for name in ["old", "new"] {
        project.publish(json!({"name": name, "version": "1.0.0", "scripts": {"install": "touch ran"}}));
    }
    let both = manifest(json!({"old": "1", "new": "1"}));
    for (manager, lockfile) in [("pnpm", "pnpm-lock.yaml"), ("yarn", "yarn.lock"), ("npm", "package-lock.json")] {
        project.tool("rm -f pnpm-lock.yaml yarn.lock").succeeds();
        project
            .write("package.json", manifest(json!({"old": "1"})))
            .tool(&format!("{manager} install --ignore-scripts"))
            .succeeds();
        project.tool("rm -r node_modules").succeeds();
        project.write(format!("docs/specs/{manager}.md"), "# Use `new`").commit();

        project.model([shell("ls node_modules/*/*"), write("package.json", &both)]);
        project
            .implement(&format!("docs/specs/{manager}.md --no-reflect"))
            .exits(0, &format!("{manager} run test: passed"));
        assert_eq!(project.told()[0], "It exited with 0.\nnode_modules/old/package.json\n");
        let changed = project.git(&format!("diff --name-only main codegenie/{manager}"));
        assert!(changed.lines().count() == 2 && changed.contains(lockfile), "{changed}");
    }
    project
        .model([write("node_modules/old/tampered", "")])
        .implement("docs/specs/npm.md --no-reflect --verify-passes 0")
        .succeeds();
    let mut allowed = project.model([]).command("docs/specs/npm.md --no-reflect --allow-install-scripts");
    Run::of(allowed.args(["--verify", "test -e node_modules/new/ran"])).succeeds();
}
