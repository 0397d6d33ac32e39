//! Walks JSON as text, for work that must not cost a tree.

/// Splits JSON into what lies before each string, and that string with its quotes. The last pair
/// has the rest of the text and an empty string. Text that is no JSON gives pairs all the same.
pub fn strings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some(start) = text.bytes().position(|byte| byte == b'"') else { return Some((text, "")) };
        let mut at = start + 1;
        while let Some(found) = text.as_bytes().get(at..).and_then(|bytes| memchr::memchr2(b'"', b'\\', bytes)) {
            at += found + 1;
            if text.as_bytes()[at - 1] == b'"' {
                rest = Some(&text[at..]);
                return Some((&text[..start], &text[start..at]));
            }
            at += 1;
        }
        Some((text, ""))
    })
}

/// How much a JSON text holds.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// How deep it nests.
    pub depth: usize,
    /// At least the number of keys and values.
    pub values: usize,
}

/// Measures JSON without parsing it.
pub fn measure(text: &str) -> Size {
    let mut size = Size::default();
    let mut depth = 0usize;
    for byte in strings(text).flat_map(|(between, _)| between.bytes()) {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        size.depth = size.depth.max(depth);
        size.values += usize::from(matches!(byte, b'[' | b'{' | b',' | b':'));
    }
    size
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_inside_a_string_is_not_structure() {
        assert_eq!(measure(r#"{"a\"[[":["\\",",{"]}"#), Size { depth: 2, values: 4 });
    }

    proptest::proptest! {
        #[test]
        fn the_pieces_of_any_text_add_up_to_it(text in r#"["\\é{a,]{0,20}"#) {
            let joined: String = strings(&text).flat_map(|(between, string)| [between, string]).collect();
            proptest::prop_assert_eq!(joined, text);
        }
    }
}
