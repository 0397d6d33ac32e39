//! Puts a stranger's text into Markdown.

use codegenie_base::text::printable;
use codegenie_base::words;

const MAX_CHARACTERS: usize = 300;

/// `text` as a code span, the one place where no link, tag or mention is recognised.
pub fn code(text: &str) -> String {
    let cut = if text.chars().nth(MAX_CHARACTERS).is_some() { "…" } else { "" };
    let text = printable(&format!("{text:.MAX_CHARACTERS$}{cut}"));
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let pad = if text.is_empty() || text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// Lines of `text` as a fenced block, in which nothing is recognised either.
pub fn block(text: &str) -> String {
    let text: String = text.lines().map(|line| printable(&line.replace('\t', "    ")) + "\n").collect();
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}text\n{text}{fence}\n")
}

/// `path:line`, as code.
pub fn place(path: Option<&str>, line: Option<u32>) -> String {
    code(&format!("{}{}", path.unwrap_or("."), line.map_or(String::new(), |line| format!(":{line}"))))
}

/// A list of at most `limit` items. Lists, since a table would end a cell at a `|` even in code.
pub fn list(items: impl Iterator<Item = String>, limit: usize) -> String {
    let items: Vec<String> = items.collect();
    let (shown, more) = words::cut(&items, limit);
    shown.iter().chain(&more).map(|item| format!("- {item}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_end_its_code_span() {
        assert_eq!(["a", "", "a``b", "`", "a\n\nb"].map(code), ["`a`", "`  `", "```a``b```", "`` ` ``", "`a\\n\\nb`"]);
    }
}
