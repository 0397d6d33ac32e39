//! Reads TOML. Dates and times become strings.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::node::Shape;
use crate::text::Lines;
use crate::{Node, Refusal, caps};

/// Parses `text` into a tree that borrows from it.
pub fn parse(text: &str) -> Result<Node<'_>, Refusal> {
    let root = DeTable::parse(text).map_err(|error| {
        let line = Lines::new(text).at(error.span().map_or(0, |span| span.start));
        Refusal::malformed(line, format!("it is not valid TOML: {}", error.message().trim())).or_merge_conflict(text)
    })?;
    // Tables can be spread over the file, so offsets come in no order.
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    convert(Spanned::new(0..0, DeValue::Table(root.into_inner())), &line_ends, 0)
}

fn convert<'a>(value: Spanned<DeValue<'a>>, line_ends: &[usize], depth: usize) -> Result<Node<'a>, Refusal> {
    let line_at = |offset: usize| line_ends.partition_point(|&end| end < offset) as u32 + 1;
    let line = line_at(value.span().start);
    let shape = match value.into_inner() {
        DeValue::String(text) => Shape::String(text),
        DeValue::Integer(number) => Shape::Number(number.to_string().into()),
        DeValue::Float(number) => Shape::Number(number.to_string().into()),
        DeValue::Boolean(value) => Shape::Bool(value),
        DeValue::Datetime(time) => Shape::String(time.to_string().into()),
        _ if depth == caps::DEPTH => return Err(Refusal::too_deep(line)),
        DeValue::Array(items) => {
            Shape::List(items.into_iter().map(|item| convert(item, line_ends, depth + 1)).collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let entries = table.into_iter().map(|(key, value)| {
                let node = Node { line: line_at(key.span().start), ..convert(value, line_ends, depth + 1)? };
                Ok((key.into_inner(), node))
            });
            Shape::Map(entries.collect::<Result<_, _>>()?)
        }
    };
    Ok(Node { line, shape })
}
