//! Reads XML into a tree with lines, and bounds what build files that refer to each other expand to.
//!
//! No entity that a document declares is ever expanded, so neither a bomb nor an outside file can get in.

use std::borrow::Cow;

use codegenie_sdk::text::Lines;
use codegenie_sdk::{Refusal, RefusalKind, caps};

const MAX_NODES: u32 = 1_000_000;
/// The parser compares each attribute of an element, and each namespace, with all the others.
const MAX_ATTRIBUTES: usize = 256;
const MAX_PREFIXES: usize = 64;
const MAX_NAMESPACES: usize = 4096;

/// An element. Names have no namespace prefix.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Element {
    /// Its tag.
    pub name: String,
    /// The line on which it starts, counted from 1.
    pub line: u32,
    /// Its own text, trimmed. A reference to an entity other than XML's five stays as written.
    pub text: String,
    /// Each attribute's name and value.
    pub attributes: Vec<(String, String)>,
    /// The elements in it, in order.
    pub children: Vec<Element>,
}

impl Element {
    /// The first child called `name`.
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The children called `name`.
    pub fn children_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The text of the first child called `name`, unless it has none.
    pub fn text_of(&self, name: &str) -> Option<&str> {
        self.child(name).map(|child| child.text.as_str()).filter(|text| !text.is_empty())
    }

    /// The trimmed value of the attribute called `name` in any case, unless it is empty.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }
}

/// Parses a document whose outermost element must be called `root`.
pub fn parse(text: &str, root: &str) -> Result<Element, Refusal> {
    check_width(text)?;
    let escaped = escape_entities(text);
    // XML allows nothing before its declaration, but build tools forgive a blank line.
    let body = escaped.trim_start();
    let lines_skipped = Lines::new(&escaped).at(escaped.len() - body.len()) - 1;
    let options = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(body, options)
        .map_err(|error| refusal(&error, text, lines_skipped).or_merge_conflict(text))?;
    let element = convert(document.root_element(), &mut Lines::new(body), lines_skipped, 1)?;
    if element.name != root {
        return Err(Refusal::malformed(element.line, format!("its outermost element is not <{root}>")));
    }
    Ok(element)
}

/// Refuses what would cost the parser quadratic time. No tag holds a second `<`, so these counts are never too low.
fn check_width(text: &str) -> Result<(), Refusal> {
    let refuse = |offset, message| Err(over_cap(Lines::new(text).at(offset), message));
    for (marker, most) in [("xmlns:", MAX_PREFIXES), ("xmlns", MAX_NAMESPACES)] {
        if let Some(offset) = memchr::memmem::find_iter(text.as_bytes(), marker).nth(most) {
            return refuse(offset, format!("it declares more than {most} namespaces"));
        }
    }
    let mut attributes = 0;
    for offset in memchr::memchr2_iter(b'<', b'=', text.as_bytes()) {
        if text.as_bytes()[offset] == b'<' {
            attributes = 0;
        } else if text[offset + 1..].trim_start().starts_with(['"', '\'']) {
            attributes += 1;
        }
        if attributes > MAX_ATTRIBUTES {
            return refuse(offset, format!("an element has more than {MAX_ATTRIBUTES} attributes"));
        }
    }
    Ok(())
}

/// Makes plain text of each reference to a named entity that XML does not define. That also lets HTML's through,
/// which Maven allows in people's names.
fn escape_entities(text: &str) -> Cow<'_, str> {
    let mut escaped = String::new();
    let mut copied = 0;
    for offset in memchr::memchr_iter(b'&', text.as_bytes()) {
        let rest = &text[offset + 1..];
        if !["#", "amp;", "lt;", "gt;", "quot;", "apos;"].iter().any(|known| rest.starts_with(known)) {
            escaped.push_str(&text[copied..offset]);
            escaped.push_str("&amp;");
            copied = offset + 1;
        }
    }
    if copied == 0 { text.into() } else { (escaped + &text[copied..]).into() }
}

fn convert(node: roxmltree::Node, lines: &mut Lines, lines_skipped: u32, depth: usize) -> Result<Element, Refusal> {
    let line = lines.at(node.range().start) + lines_skipped;
    if depth > caps::DEPTH {
        return Err(over_cap(line, format!("it nests deeper than {} levels", caps::DEPTH)));
    }
    let mut text = String::new();
    let mut children = Vec::new();
    for child in node.children() {
        if child.is_element() {
            children.push(convert(child, lines, lines_skipped, depth + 1)?);
        } else if let Some(piece) = child.text().filter(|_| child.is_text()) {
            text.push_str(if text.is_empty() { piece.trim_start() } else { piece });
        }
    }
    text.truncate(text.trim_end().len());
    let attributes = node.attributes().map(|attribute| (attribute.name().into(), attribute.value().into())).collect();
    Ok(Element { name: node.tag_name().name().into(), line, text, attributes, children })
}

fn refusal(error: &roxmltree::Error, text: &str, lines_skipped: u32) -> Refusal {
    use roxmltree::Error::{NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
    match error {
        NodesLimitReached => Refusal::new(RefusalKind::SizeCapExceeded, format!("it has over {MAX_NODES} nodes")),
        UnclosedRootNode | UnexpectedEndOfStream => {
            let last_line = Lines::new(text).at(text.trim_end().len());
            Refusal::malformed(last_line, "it is not valid XML: the file ends too early")
        }
        _ => {
            let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
            Refusal::malformed(error.pos().row + lines_skipped, format!("it is not valid XML: {cause}"))
        }
    }
}

fn over_cap(line: u32, message: String) -> Refusal {
    Refusal { line: Some(line), ..Refusal::new(RefusalKind::DepthCapExceeded, message) }
}

/// The work that is left for filling in properties and inherited entries, counted in bytes.
///
/// What many projects inherit costs the product of two sizes. So each project has a share of its own, which no other
/// can use up, and past that all draw on one reserve: the total stays linear in the input.
#[derive(Debug)]
pub struct Budget {
    share: usize,
    reserve: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { share: 0, reserve: 16 << 20 }
    }
}

impl Budget {
    /// What a step costs besides its text.
    const STEP: usize = 16;

    /// What a dependency adds to the graph besides its text.
    pub const DEPENDENCY: usize = 192;

    /// Starts on a project whose own file has `bytes`.
    pub fn start_project(&mut self, bytes: usize) {
        self.share = (32 << 10) + 16 * bytes;
    }

    /// Pays for a step that handles `bytes` of text.
    pub fn spend(&mut self, bytes: usize) -> Result<(), Refusal> {
        let cost = bytes + Self::STEP;
        let from_share = cost.min(self.share);
        let exhausted =
            || Refusal::new(RefusalKind::DepthCapExceeded, "what it inherits and refers to expands too far");
        self.reserve = self.reserve.checked_sub(cost - from_share).ok_or_else(exhausted)?;
        self.share -= from_share;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use codegenie_sdk::text;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{mutated, seeded};

    const SAMPLE: &str =
        "\n<?xml version='1.0'?>\n<a xmlns='urn:a'>\n<b K=' v '> 1<!-- c -->.<![CDATA[<2>]]> </b>\n<c/></a>";

    fn refused(text: &str) -> (RefusalKind, Option<u32>) {
        let refusal = parse(text, "a").unwrap_err();
        (refusal.kind, refusal.line)
    }

    #[test]
    fn elements_have_their_text_attributes_and_lines() {
        let root = parse(SAMPLE, "a").unwrap();
        assert_eq!([root.line, root.children[0].line, root.children[1].line], [3, 4, 5]);
        assert_eq!((root.text_of("b"), root.text_of("c")), (Some("1.<2>"), None));
        assert_eq!(root.children[0].attribute("k"), Some("v"));
    }

    #[test]
    fn declared_and_outside_entities_stay_as_written() {
        let text = r#"<!DOCTYPE a [<!ENTITY x "ha"><!ENTITY y "&x;&x;"><!ENTITY z SYSTEM "other.xml">]>
            <a k="&y;">&y; &z; &oslash; &lt;&#65;</a>"#;
        let root = parse(text, "a").unwrap();
        assert_eq!((root.text.as_str(), root.attribute("k")), ("&y; &z; &oslash; <A", Some("&y;")));
    }

    #[test]
    fn broken_files_are_refused_at_their_line() {
        for (text, line) in [("\n<a>\n</b>", 3), ("<a>\n<b>\n", 2), ("\n<b/>", 2), ("<a>\n\n<<<<<<< HEAD\n</a>", 3)] {
            assert_eq!(refused(text), (RefusalKind::Malformed, Some(line)), "{text}");
        }
    }

    #[test]
    fn deep_and_wide_files_are_refused() {
        let wide = |prefix, count| (0..count).map(|n| format!(" {prefix}{n} = 'v'")).collect::<String>();
        let deep = "<a>".repeat(200_000) + &"</a>".repeat(200_000);
        for text in [deep, format!("<a{}/>", wide("k", 300)), format!("<a{}/>", wide("xmlns:n", 70))] {
            assert_eq!(refused(&text), (RefusalKind::DepthCapExceeded, Some(1)));
        }
    }

    #[test]
    fn a_project_keeps_its_share_when_the_reserve_is_gone() {
        let mut budget = Budget::default();
        while budget.spend(1000).is_ok() {}
        budget.start_project(0);
        assert!(budget.spend(10_000).is_ok());
        assert!(budget.spend(100_000).is_err());
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_damaged_file_gives_a_line_that_it_has(bytes in mutated(SAMPLE)) {
            let text = text::decode(bytes);
            let line = parse(&text, "a").map_or_else(|refusal| refusal.line, |root| Some(root.line));
            prop_assert!((1..=text.split('\n').count()).contains(&(line.unwrap() as usize)));
        }
    }
}
