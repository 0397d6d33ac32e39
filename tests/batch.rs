//! `gather --from`

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;

use serde_json::Value;

use crate::support::*;

fn by_path(run: &Run) -> BTreeMap<String, Value> {
    let lines = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.map(|line| (line["path"].as_str().unwrap().to_owned(), line)).collect()
}

#[test]
fn each_repository_gets_a_line_and_a_folder_of_its_own() {
    let scratch = Scratch::empty();
    let paths: Vec<_> = (0..12).map(|team| format!("team {team}/app")).collect();
    for (team, path) in paths.iter().enumerate() {
        scratch.write(format!("{path}/Dockerfile"), format!("FROM image{team}"));
    }
    scratch.write("list", format!("\u{feff}# ours\r\n\r\n{}\r\n", paths.join("\r\n")));
    let lines = by_path(
        &Run::of(
            scratch.codegenie("gather --from - --out ../out --jobs 3").stdin(File::open(scratch.path("list")).unwrap()),
        )
        .succeeds(),
    );
    for (team, path) in paths.iter().enumerate() {
        assert_eq!(
            Document(lines[path]["document"].clone()).slice("dockerfile")["files"][0]["base_image"],
            format!("image{team}")
        );
    }
    let folders: BTreeSet<_> = lines.values().map(|line| line["out"].as_str().unwrap()).collect();
    assert!(folders.len() == 12 && folders.iter().all(|folder| folder.starts_with("../out/app-")));
    scratch.run(&format!("audit verify {}", folders.first().unwrap())).succeeds();
}

#[test]
fn a_bad_repository_stops_no_other_and_the_worst_exit_code_wins() {
    let scratch = Scratch::empty();
    scratch.write("fine/a.js", "").write("broken/package.json", "{").link("planted/.codegenie", "/nowhere");
    scratch.write("list", "missing\nplanted\nbroken\nfine");
    let codes = |run: Run| {
        by_path(&run)
            .values()
            .map(|line| (line["exit_code"].as_u64().unwrap(), line["error"].is_string()))
            .collect::<Vec<_>>()
    };
    assert_eq!(codes(scratch.run("gather --from list").exits(5, "")), [(0, false), (0, false), (1, true), (5, true)]);
    assert_eq!(codes(scratch.run("gather --from list --strict").exits(7, ""))[0], (7, true));
    scratch.run("gather --from nothing").exits(1, "`nothing`");
    scratch.run("gather --from list --format sarif").exits(2, "lines of JSON");
}
