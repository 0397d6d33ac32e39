//! What the model is told of the project before it begins.

use super::*;

fn instructions(project: &Project) -> String {
    project.model([Reply::status(402)]).implement("").exits(1, "answered 402");
    let instructions = project.asked()[0]["messages"][0]["content"].as_str().unwrap().to_owned();
    project.run(&format!("implement --abandon {}", project.id())).succeeds();
    project.git(&format!("branch -D {BRANCH}"));
    instructions
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn the_guide_for_agents_comes_from_the_base_commit_and_is_bounded() {
    let project = Project::new();
    project.write("CLAUDE.md", "Indent with tabs.").commit();
    project.write("CLAUDE.md", "Not committed.");
    assert!(instructions(&project).contains("Indent with tabs."));

    project.write("docs/rules.md", format!("Use two spaces.\n{}The end.", "Be brief.\n".repeat(20_000)));
    project.link("AGENTS.md", "docs/rules.md").commit();
    let told = instructions(&project);
    assert!(told.contains("Use two spaces.") && told.contains("It is cut here") && told.len() < 60_000);
    assert!(!told.contains("The end.") && !told.contains("Not committed."));

    project.write("../private.md", "My diary.").remove("AGENTS.md").link("AGENTS.md", "../private.md").commit();
    let told = instructions(&project);
    assert!(!told.contains("My diary.") && told.contains("Not committed."));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn the_advice_on_dependencies_is_for_the_projects_own_manager() {
    let project = Project::new();
    project.remove("package.json").remove("sum.test.js");
    project.write("core/Cargo.toml", "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    project.write("core/src/lib.rs", "").write("core/AGENTS.md", "No panics.").commit();
    // The brief is written before any toolchain is looked for.
    project.model([Reply::status(402)]).implement("--verify true").exits(1, "");
    let told = std::fs::read_to_string(project.state().join("brief.md")).unwrap();
    let advice = "`core` is built with cargo, and declares its dependencies in Cargo.toml. Read its AGENTS.md";
    assert!(told.contains(advice) && !told.contains("package.json"), "{told}");
}
