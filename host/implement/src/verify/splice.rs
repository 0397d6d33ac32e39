//! Puts the base's tests into a changed Rust file, where they lie beside the code.

use std::ops::Range;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// These end an item at its first pair of braces. Others, such as `use`, go on to a semicolon.
const WITH_BODY: [&str; 7] = ["fn", "mod", "impl", "struct", "enum", "trait", "macro_rules"];

/// `new` with the test items of `old` in place of its own. None if they are the same, or either is not Rust.
pub(super) fn with_tests_of(old: &str, new: &str) -> Option<String> {
    let kept: Vec<&str> = test_items(old)?.into_iter().map(|range| &old[range]).collect();
    let own = test_items(new)?;
    if own.iter().map(|range| &new[range.clone()]).eq(kept.iter().copied()) {
        return None;
    }
    let (mut parts, mut kept, mut end) = (Vec::new(), kept.into_iter(), 0);
    for range in own {
        parts.extend([&new[end..range.start], kept.next().unwrap_or_default()]);
        end = range.end;
    }
    parts.push(&new[end..]);
    let text = parts.concat();
    Some([text.trim_end()].into_iter().chain(kept).collect::<Vec<_>>().join("\n\n") + "\n")
}

/// Whether `text` has `#[cfg(test)] mod NAME;`.
pub(super) fn declares_for_tests(text: &str, name: &str) -> bool {
    let declaration = format!("mod {name};");
    test_items(text).into_iter().flatten().any(|range| text[range].ends_with(&declaration))
}

/// The items at the top of a file that are tests, or are compiled only for them, each with its attributes.
fn test_items(text: &str) -> Option<Vec<Range<usize>>> {
    let tokens: Vec<TokenTree> = text.parse::<TokenStream>().ok()?.into_iter().collect();
    let mut items = Vec::new();
    let mut rest = &tokens[..];
    while let Some(first) = rest.first() {
        let (mut length, mut is_test) = (0, false);
        while let [TokenTree::Punct(mark), TokenTree::Group(attribute), ..] = &rest[length..]
            && mark.as_char() == '#'
        {
            is_test |= marks_a_test(&attribute.stream().to_string().replace(' ', ""));
            length += 2;
        }
        length = if is_test { length + item_length(&rest[length..]) } else { length.max(1) };
        if is_test {
            items.push(first.span().byte_range().start..rest[length - 1].span().byte_range().end);
        }
        rest = &rest[length..];
    }
    // The library keeps every text that it has read.
    proc_macro2::extra::invalidate_current_thread_spans();
    Some(items)
}

fn marks_a_test(attribute: &str) -> bool {
    let name = attribute.split('(').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default();
    let is_required =
        |conditions: &str| conditions.split([',', ')']).next() == Some("test") || conditions.ends_with(",test))");
    ["test", "rstest", "test_case"].contains(&name)
        || attribute == "cfg(test)"
        || attribute.strip_prefix("cfg(all(").is_some_and(is_required)
}

fn item_length(tokens: &[TokenTree]) -> usize {
    let mut has_body = false;
    let end = tokens.iter().position(|token| match token {
        TokenTree::Punct(mark) if mark.as_char() == ';' => true,
        TokenTree::Group(group) => has_body && group.delimiter() == Delimiter::Brace,
        other => {
            // A `!` calls a macro.
            has_body |= WITH_BODY.iter().chain(&["!"]).any(|word| other.to_string() == *word);
            false
        }
    });
    let Some(end) = end else { return tokens.len() };
    let has_semicolon = matches!(tokens.get(end + 1), Some(TokenTree::Punct(mark)) if mark.as_char() == ';');
    end + 1 + usize::from(has_semicolon)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD_TESTS: &str = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { assert_eq!(\"}\", f()); }\n}\n";

    #[test]
    fn the_new_code_gets_the_old_tests_wherever_its_own_went() {
        let old = format!("fn f() {{ old }}\n\n{OLD_TESTS}");
        let expected = format!("/// é\nfn f() {{ new }}\n\n{OLD_TESTS}");
        for own in ["", "\n#[cfg(test)]\nmod tests {}\n", "\n/// Own\n#[ignore]\n#[tokio::test]\nasync fn a() {}\n"] {
            assert_eq!(with_tests_of(&old, &format!("/// é\nfn f() {{ new }}\n{own}")).unwrap(), expected, "{own}");
        }
        assert_eq!(with_tests_of(&old, &expected), None);
    }

    #[test]
    fn each_kind_of_item_ends_where_it_should() {
        let tests = [
            "#[cfg(test)] use a::{b, c};",
            "#[cfg(all(test, unix))] mod more;",
            "#[cfg(test)] const A: B = B { c: 1 };",
            "#[test] fn a() -> impl A<B = u8> {}",
            "#[cfg(test)] proptest! { fn a() {} }",
        ];
        let others = "\n#[cfg(not(test))] fn b() {}\n#[cfg(any(test, unix))] const C: &str = \"#[test]\";\n";
        let text = format!("#![deny(warnings)]\n{}", tests.join(others));
        let found: Vec<_> = test_items(&text).unwrap().into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, tests);
    }
}
