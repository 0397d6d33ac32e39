//! No argument leads out of the served folders.

use std::os::unix::fs::symlink;

use super::*;

const OUTSIDE: &str = "outside the served folders";

fn advisory() -> Value {
    let ranges = json!([{"type": "ECOSYSTEM", "events": [{"introduced": "0"}]}]);
    json!({"id": "GHSA-aaaa-bbbb-cccc", "affected": [{"package": {"ecosystem": "npm", "name": "ms"}, "ranges": ranges}]})
}

#[test]
fn every_path_is_refused_alike_whether_or_not_something_is_there() {
    let mut client = Client::new();
    client.store("shop-private", &facts(["ms"]));
    client.write("shop/sbom.json", r#"{"artifacts": []}"#);
    symlink("../shop-private", client.path("shop/link")).unwrap();
    symlink("../nothing", client.path("shop/dangling")).unwrap();
    let absolute = client.path("shop-private").display().to_string();

    for folder in ["..", "../shop-private", "../nothing", &absolute, "link", "link/..", "link/nothing", "dangling"] {
        let file = format!("{folder}/{FACTS}");
        for (tool, arguments) in [
            ("brief", json!({"path": folder})),
            ("build_plan", json!({"path": folder})),
            ("slice", json!({"path": folder})),
            ("why", json!({"path": folder, "package": "ms"})),
            ("why", json!({"advisories": folder})),
            ("why", json!({"advisories": file})),
            ("why", json!({"package": "ms", "sbom": file})),
            ("why", json!({"package": "ms", "sbom": "sbom.json", "base_sbom": file})),
            ("diff", json!({"path": folder, "base": "HEAD"})),
            ("diff", json!({"base": format!("dir:{folder}")})),
            ("diff", json!({"base": "dir:.", "head": format!("context:{folder}")})),
            ("diff", json!({"base": "dir:.", "advisories": file})),
        ] {
            client.refuses(tool, arguments, OUTSIDE);
        }
    }
}

#[test]
fn any_way_to_a_served_folder_will_do() {
    let mut client = Client::serving(&["shop", "other"]);
    client.store("other", &facts(["debug"]));
    symlink("../other", client.path("shop/link")).unwrap();
    for path in ["../other", "link", "link/", client.path("other").to_str().unwrap()] {
        assert_eq!(client.json("why", json!({"path": path, "package": "debug"}))["data"]["outcome"], "found");
    }
}

#[test]
fn a_folder_of_advisories_may_hold_no_link_that_leads_out() {
    let mut client = Client::new();
    client.write("shop/osv/npm/one.json", advisory());
    symlink("npm/one.json", client.path("shop/osv/same.json")).unwrap();
    assert_eq!(client.json("why", json!({"advisories": "osv"}))["data"]["outcome"], "found");

    client.write("private.json", advisory());
    symlink("../../../private.json", client.path("shop/osv/npm/two.json")).unwrap();
    client.refuses("why", json!({"advisories": "osv"}), OUTSIDE);
    client.refuses("diff", json!({"base": "dir:.", "advisories": "osv"}), OUTSIDE);
}

#[test]
fn a_revision_needs_its_git_directory_to_be_served() {
    let revision = json!({"base": "old"});
    let mut client = Client::serving(&["shop", "main", "part/worktrees/shop"]);
    client.store("shop/old", &facts(["ms"]));
    for directory in [".git", ".git/worktrees/shop", "main/.git/worktrees/shop", "main/.git/modules/shop"] {
        client.write(&format!("{directory}/HEAD"), "");
    }
    client.refuses("diff", revision.clone(), "git directory is outside");
    client.refuses("diff", json!({"base": "dir:old", "head": "old"}), "git directory is outside");
    client.call("diff", json!({"base": "dir:old"})).unwrap();

    for directory in ["../.git/worktrees/shop", "../part/worktrees/shop", "../nothing"] {
        client.write("shop/.git", format!("gitdir: {directory}\n"));
        client.refuses("diff", revision.clone(), "git directory is outside");
    }
    for directory in ["../main/.git/worktrees/shop", "../main/.git/modules/shop"] {
        client.write("shop/.git", format!("gitdir: {directory}\n"));
        client.call("diff", revision.clone()).unwrap();
    }
}
