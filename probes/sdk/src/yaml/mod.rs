//! Reads YAML 1.2, with aliases expanded and `<<` merged, in memory proportional to the file.

mod mend;

use std::collections::{BTreeMap, BTreeSet};

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, StrInput, Tag};

use crate::node::{Entry, Shape};
use crate::yaml_scalar::{key_text, plain};
use crate::{Node, Refusal, RefusalKind, caps};

/// Anchors and aliases may copy this much, plus [`EXPANSION_FACTOR`] times the file's size.
const EXPANSION_ALLOWANCE: usize = 8 << 20;
const EXPANSION_FACTOR: usize = 4;
/// What a node weighs apart from its text.
const NODE_WEIGHT: usize = 32;

/// Parses the first document that has content. A file without one is null.
pub fn parse(text: &str) -> Result<Node<'_>, Refusal> {
    Ok(parse_all(text)?.into_iter().next().unwrap_or_default())
}

/// Parses every document that has content.
pub fn parse_all(text: &str) -> Result<Vec<Node<'_>>, Refusal> {
    crate::quick::yaml::read(text).map_or_else(|| parse_in_general(text), Ok)
}

pub(crate) fn parse_in_general(text: &str) -> Result<Vec<Node<'_>>, Refusal> {
    let mut reader = Reader::new(text);
    reader.documents().or_else(|refusal| {
        let mended = reader.stumble.and_then(|error| mend::read(text, error));
        mended.ok_or_else(|| refusal.or_merge_conflict(text))
    })
}

struct Anchored<'a> {
    node: Node<'a>,
    weight: usize,
    height: usize,
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: BTreeMap<usize, Anchored<'a>>,
    budget: usize,
    /// The weight of all that was built so far. An anchor weighs the difference across it.
    weight: usize,
    /// The greatest depth reached within the node being built.
    deepest: usize,
    /// The syntax error that ended the reading.
    stumble: Option<ScanError>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        let budget = EXPANSION_ALLOWANCE + text.len().saturating_mul(EXPANSION_FACTOR);
        Self {
            parser: Parser::new_from_str(text),
            anchors: BTreeMap::new(),
            budget,
            weight: 0,
            deepest: 0,
            stumble: None,
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, u32), Refusal> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, span.start.line() as u32)),
            Some(Err(error)) if error.info().contains("recursion limit") => {
                Err(Refusal::too_deep(error.marker().line() as u32))
            }
            Some(Err(error)) => {
                let refusal =
                    Refusal::malformed(error.marker().line() as u32, format!("it is not valid YAML: {}", error.info()));
                self.stumble = Some(error);
                Err(refusal)
            }
            None => Ok((Event::StreamEnd, 1)),
        }
    }

    fn documents(&mut self) -> Result<Vec<Node<'a>>, Refusal> {
        let mut documents = Vec::new();
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return Ok(documents),
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (event, line) => documents.extend(Some(self.node(event, line, 0)?).filter(|node| !node.is_null())),
            }
        }
    }

    fn node(&mut self, event: Event<'a>, line: u32, depth: usize) -> Result<Node<'a>, Refusal> {
        let (weight_before, deepest_before) = (self.weight, std::mem::replace(&mut self.deepest, depth));
        self.weight = self.weight.saturating_add(NODE_WEIGHT);
        let (node, anchor, tag) = match event {
            Event::Alias(anchor) => (self.alias(anchor, line, depth)?, 0, None),
            Event::Scalar(text, style, anchor, tag) => {
                self.weight = self.weight.saturating_add(text.len());
                let quoted = style != ScalarStyle::Plain || tag.as_ref().is_some_and(|tag| tag.suffix == "str");
                (Node { line, shape: if quoted { Shape::String(text) } else { plain(text) } }, anchor, tag)
            }
            Event::SequenceStart(..) | Event::MappingStart(..) if depth == caps::DEPTH => {
                return Err(Refusal::too_deep(line));
            }
            Event::SequenceStart(anchor, tag) => (self.list(line, depth + 1)?, anchor, tag),
            Event::MappingStart(anchor, tag) => (self.map(line, depth + 1)?, anchor, tag),
            _ => return Err(Refusal::malformed(line, "it is not valid YAML: a value is missing")),
        };
        let node = match tag {
            Some(tag) => tagged(node, &tag)?,
            None => node,
        };
        if anchor != 0 {
            let weight = self.weight - weight_before;
            self.spend(weight, line)?;
            self.anchors.insert(anchor, Anchored { node: node.clone(), weight, height: self.deepest - depth });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, line: u32, depth: usize) -> Result<Node<'a>, Refusal> {
        let Some(&Anchored { weight, height, .. }) = self.anchors.get(&anchor) else {
            return Err(Refusal::malformed(line, "an alias refers to the value that holds it"));
        };
        if depth + height > caps::DEPTH {
            return Err(Refusal::too_deep(line));
        }
        self.spend(weight, line)?;
        self.weight = self.weight.saturating_add(weight);
        self.deepest = depth + height;
        Ok(Node { line, shape: self.anchors[&anchor].node.shape.clone() })
    }

    fn spend(&mut self, weight: usize, line: u32) -> Result<(), Refusal> {
        self.budget = self.budget.checked_sub(weight).ok_or_else(|| Refusal {
            line: Some(line),
            ..Refusal::new(RefusalKind::DepthCapExceeded, "its aliases expand out of all proportion to its size")
        })?;
        Ok(())
    }

    fn list(&mut self, line: u32, depth: usize) -> Result<Node<'a>, Refusal> {
        self.deepest = depth;
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Node { line, shape: Shape::List(items) }),
                (event, line) => items.push(self.node(event, line, depth)?),
            }
        }
    }

    fn map(&mut self, line: u32, depth: usize) -> Result<Node<'a>, Refusal> {
        self.deepest = depth;
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        loop {
            let (event, key_line) = self.next()?;
            if matches!(event, Event::MappingEnd) {
                break;
            }
            let merges = matches!(&event, Event::Scalar(text, ScalarStyle::Plain, ..) if text == "<<");
            let key = self.node(event, key_line, depth)?;
            let (event, value_line) = self.next()?;
            let value = self.node(event, value_line, depth)?;
            if merges {
                collect_merged(value, &mut merged);
            } else {
                entries.push((key_text(key), Node { line: key_line, ..value }));
            }
        }
        if !merged.is_empty() {
            // The map's own keys win, then those of earlier sources.
            let mut taken: BTreeSet<_> = entries.iter().map(|(key, _)| key.clone()).collect();
            entries.extend(merged.into_iter().filter(|(key, _)| taken.insert(key.clone())));
        }
        Ok(Node::map(line, entries))
    }
}

fn collect_merged<'a>(source: Node<'a>, merged: &mut Vec<Entry<'a>>) {
    match source.shape {
        Shape::Map(entries) => merged.extend(entries),
        Shape::List(sources) => sources.into_iter().for_each(|source| collect_merged(source, merged)),
        _ => {}
    }
}

/// Keeps an application's own tag, and refuses `!!` tags that ask for an object to be built.
fn tagged<'a>(node: Node<'a>, tag: &Tag) -> Result<Node<'a>, Refusal> {
    const DATA_TAGS: [&str; 13] =
        ["binary", "bool", "float", "int", "map", "merge", "null", "omap", "pairs", "seq", "set", "str", "timestamp"];
    if !tag.handle.starts_with("tag:yaml.org") {
        Ok(Node { line: node.line, shape: Shape::Tagged(Box::new((tag.suffix.clone(), node))) })
    } else if DATA_TAGS.contains(&tag.suffix.as_str()) {
        Ok(node)
    } else {
        Err(Refusal::malformed(node.line, format!("the tag `!!{}` is not plain data", tag.suffix)))
    }
}
