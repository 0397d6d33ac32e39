//! Reads the examples out of a page of the manual, and holds them to what the binary prints.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::{Scratch, project};

pub struct Page(String);

impl Page {
    pub fn read(path: &str) -> Self {
        Self(std::fs::read_to_string(project(path)).unwrap())
    }

    /// What stands under a heading of the second level.
    pub fn section(&self, heading: &str) -> Self {
        let mut sections = self.0.split("\n## ");
        Self(sections.find(|section| section.lines().next() == Some(heading)).unwrap().to_owned())
    }

    /// The text of each code block in `language`.
    pub fn blocks(&self, language: &str) -> Vec<String> {
        let mut blocks = Vec::new();
        let mut is_inside = false;
        for event in Parser::new(&self.0) {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) if *name == *language => {
                    is_inside = true;
                    blocks.push(String::new());
                }
                Event::Text(text) if is_inside => blocks.last_mut().unwrap().push_str(&text),
                Event::End(TagEnd::CodeBlock) => is_inside = false,
                _ => {}
            }
        }
        blocks
    }
}

impl Scratch {
    /// Runs each `$ codegenie` line of a console block, and asserts that the block shows its stdout and then its stderr.
    #[track_caller]
    pub fn assert_prints(&self, console: &str) {
        let mut printed = String::new();
        for line in console.lines().filter_map(|line| line.strip_prefix("$ codegenie ")) {
            let run = self.run(line);
            printed += &format!("$ codegenie {line}\n{}{}", run.stdout, run.stderr);
        }
        assert!(!printed.is_empty() && printed == console, "the manual should show:\n{printed}");
    }
}
