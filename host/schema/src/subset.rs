//! The part of JSON Schema that an outside probe may use: nothing that fetches, recurses or multiplies.

use std::collections::HashMap;

use serde_json::Value;

const MAX_WEIGHT: usize = 10_000;
const MAX_DEPTH: usize = 64;
const MAX_PATTERNS: usize = 64;
const MAX_PATTERN_LENGTH: usize = 512;

const WITHOUT_SCHEMAS: &str = "type enum const required minItems maxItems uniqueItems minProperties maxProperties \
    minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum \
    title description default examples format deprecated $comment";

/// Checks a schema. Gives the most errors that explaining one bad value can make the validator build.
pub(crate) fn check(schema: &Value) -> Result<usize, String> {
    if !schema.is_object() {
        return Err("it is not an object".to_owned());
    }
    let mut walk = Walk { root: schema, definitions: HashMap::new(), patterns: 0, branches: false };
    let size = walk.schema(schema, 0)?;
    // The validator may look at a definition that nothing refers to.
    for (name, _) in schema.get("$defs").and_then(Value::as_object).into_iter().flatten() {
        walk.definition(name, 0)?;
    }
    Ok(if walk.branches { size.weight } else { 0 })
}

/// Of a schema with each reference written out.
#[derive(Clone, Copy)]
struct Size {
    weight: usize,
    height: usize,
}

struct Walk<'a> {
    root: &'a Value,
    /// None while the definition is being walked.
    definitions: HashMap<&'a str, Option<Size>>,
    patterns: usize,
    branches: bool,
}

impl<'a> Walk<'a> {
    fn schema(&mut self, schema: &'a Value, depth: usize) -> Result<Size, String> {
        let mut size = Size { weight: 1, height: 1 };
        within_limits(size, depth)?;
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            let parts = match keyword.as_str() {
                "$ref" => {
                    let name = value.as_str().and_then(|reference| reference.strip_prefix("#/$defs/"));
                    vec![self.definition(name.ok_or("a `$ref` must have the form `#/$defs/name`")?, depth + 1)?]
                }
                "$defs" | "$schema" if std::ptr::eq(schema, self.root) => Vec::new(),
                _ => self
                    .subschemas(keyword, value)?
                    .into_iter()
                    .map(|inner| self.schema(inner, depth + 1))
                    .collect::<Result<_, _>>()?,
            };
            for part in parts {
                size = within_limits(
                    Size { weight: size.weight + part.weight, height: size.height.max(part.height + 1) },
                    depth,
                )?;
            }
        }
        Ok(size)
    }

    fn subschemas(&mut self, keyword: &str, value: &'a Value) -> Result<Vec<&'a Value>, String> {
        self.branches |= matches!(keyword, "anyOf" | "oneOf");
        let entries = value.as_object().into_iter().flatten();
        match keyword {
            "items" | "additionalProperties" | "propertyNames" | "not" => Ok(vec![value]),
            "prefixItems" | "allOf" | "anyOf" | "oneOf" => Ok(value.as_array().into_iter().flatten().collect()),
            "properties" => Ok(entries.map(|(_, inner)| inner).collect()),
            "patternProperties" => entries.map(|(pattern, inner)| self.pattern(pattern).map(|()| inner)).collect(),
            "pattern" => self.pattern(value.as_str().unwrap_or_default()).map(|()| Vec::new()),
            _ if WITHOUT_SCHEMAS.split_whitespace().any(|known| known == keyword) => Ok(Vec::new()),
            _ => Err(format!("the keyword `{keyword:.40}` may not be used")),
        }
    }

    fn definition(&mut self, name: &'a str, depth: usize) -> Result<Size, String> {
        // An escape would let the validator follow the reference somewhere else than this does.
        let definition = self
            .root
            .get("$defs")
            .and_then(|definitions| definitions.get(name))
            .filter(|_| !name.contains(['/', '~', '%']));
        let definition = definition.ok_or_else(|| format!("`$defs` has no plain name `{name:.40}`"))?;
        if let Some(known) = self.definitions.get(name) {
            return known.ok_or_else(|| format!("the definition `{name:.40}` refers to itself"));
        }
        self.definitions.insert(name, None);
        let size = self.schema(definition, depth)?;
        self.definitions.insert(name, Some(size));
        Ok(size)
    }

    fn pattern(&mut self, pattern: &str) -> Result<(), String> {
        self.patterns += 1;
        if self.patterns > MAX_PATTERNS || pattern.len() > MAX_PATTERN_LENGTH {
            return Err(format!("it has more than {MAX_PATTERNS} patterns, or one of over {MAX_PATTERN_LENGTH} bytes"));
        }
        Ok(())
    }
}

fn within_limits(size: Size, depth: usize) -> Result<Size, String> {
    if size.weight > MAX_WEIGHT || depth + size.height > MAX_DEPTH {
        return Err(format!(
            "with its references written out, it has more than {MAX_WEIGHT} parts or {MAX_DEPTH} levels"
        ));
    }
    Ok(size)
}
