//! Fills in shell-style variables, as Dockerfiles and compose files write them.

/// Values that are built from each other can double at every step.
const MAX_LENGTH: usize = 4096;
const MAX_NESTING: usize = 8;

/// Fills in `$A`, `${A}`, `${A:-default}`, `${A:+other}` and `${A:?message}`, the last three also
/// without the colon. A variable that `value` doesn't know, and that has no default, stays as written.
pub fn expand<'a>(text: &str, value: impl Fn(&str) -> Option<&'a str>) -> String {
    nested(text, &value, 0)
}

fn nested<'a>(mut text: &str, value: &impl Fn(&str) -> Option<&'a str>, depth: usize) -> String {
    let mut expanded = String::new();
    while let Some(at) = text.find('$').filter(|_| depth < MAX_NESTING && expanded.len() < MAX_LENGTH) {
        let (inside, length) = reference(&text[at + 1..]);
        let (name, modifier) = inside.split_at(name_length(inside));
        let (known, operation) = match modifier.strip_prefix(':') {
            Some(operation) => (value(name).filter(|value| !value.is_empty()), operation),
            None => (value(name), modifier),
        };
        let replacement = match (operation.split_at_checked(1), known) {
            _ if name.is_empty() => None,
            (Some(("-", word)), None) | (Some(("+", word)), Some(_)) => Some(nested(word, value, depth + 1)),
            (Some(("+", _)), None) => Some(String::new()),
            (Some(("-" | "?", _)), known) => known.map(str::to_owned),
            (_, known) => known.filter(|_| operation.is_empty()).map(str::to_owned),
        };
        expanded.push_str(&text[..at]);
        expanded.push_str(replacement.as_deref().unwrap_or(&text[at..=at + length]));
        text = &text[at + 1 + length..];
    }
    expanded + text
}

fn name_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

/// What follows a `$`: the reference without its braces, and its length with them.
fn reference(text: &str) -> (&str, usize) {
    let Some(inside) = text.strip_prefix('{') else { return (&text[..name_length(text)], name_length(text)) };
    let mut open = 1usize;
    let closes = |byte| {
        open = open + usize::from(byte == b'{') - usize::from(byte == b'}');
        open == 0
    };
    inside.bytes().position(closes).map_or(("", text.len()), |end| (&inside[..end], end + 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(text: &str) -> String {
        expand(text, |name| {
            [("A", "a"), ("EMPTY", "")].into_iter().find(|(known, _)| *known == name).map(|(_, value)| value)
        })
    }

    #[test]
    fn fills_in_values_and_defaults() {
        assert_eq!(filled("$A/${A}x ${B:-${A}b} ${EMPTY:-c} ${EMPTY-c}. ${A:+d}${B:+e} ${A?no}"), "a/ax ab c . d a");
    }

    #[test]
    fn what_is_unknown_stays_as_written() {
        for text in ["$B ${B} ${B:?no}", "${A%.*}", "$ $$ ${", "${é}"] {
            assert_eq!(filled(text), text);
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn text_that_names_no_variable_is_unchanged(text in "[${}:+é-]{0,16}") {
            proptest::prop_assert_eq!(filled(&text), text);
        }
    }
}
