//! Reads JSON with comments and trailing commas, as `tsconfig.json` and `bun.lock` are written.

use jsonc_parser::ast::{ObjectPropName, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions};

use crate::node::Shape;
use crate::text::Lines;
use crate::{Node, Refusal, caps};

const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Parses `text` into a tree that borrows from it. A file with only comments is null.
pub fn parse(text: &str) -> Result<Node<'_>, Refusal> {
    crate::quick::json::read(text, true).map_or_else(|| parse_in_general(text), Ok)
}

pub(crate) fn parse_in_general(text: &str) -> Result<Node<'_>, Refusal> {
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &DIALECT).map_err(|error| {
        let line = error.line_display() as u32;
        match error.kind() {
            ParseErrorKind::NestingDepthExceeded => Refusal::too_deep(line),
            cause => {
                Refusal::malformed(line, format!("it is not valid JSON with comments: {cause}")).or_merge_conflict(text)
            }
        }
    })?;
    parsed.value.map_or(Ok(Node::default()), |root| convert(root, &mut Lines::new(text), 0))
}

fn convert<'a>(value: Value<'a>, lines: &mut Lines<'_>, depth: usize) -> Result<Node<'a>, Refusal> {
    let line = lines.at(value.start());
    let shape = match value {
        Value::NullKeyword(_) => Shape::Null,
        Value::BooleanLit(literal) => Shape::Bool(literal.value),
        Value::NumberLit(literal) => Shape::Number(literal.value.into()),
        Value::StringLit(literal) => Shape::String(literal.value),
        _ if depth == caps::DEPTH => return Err(Refusal::too_deep(line)),
        Value::Array(array) => Shape::List(
            array.elements.into_iter().map(|item| convert(item, lines, depth + 1)).collect::<Result<_, _>>()?,
        ),
        Value::Object(object) => {
            let mut entries = Vec::with_capacity(object.properties.len());
            for property in object.properties {
                let line = lines.at(property.range.start);
                let key = match property.name {
                    ObjectPropName::String(name) => name.value,
                    ObjectPropName::Word(name) => name.value.into(),
                };
                entries.push((key, Node { line, ..convert(property.value, lines, depth + 1)? }));
            }
            return Ok(Node::map(line, entries));
        }
    };
    Ok(Node { line, shape })
}
