//! Finds secrets in source code, where a name such as `token` mostly stands beside a variable.

use codegenie_base::marks::MARK;

use crate::sanitizer::{Sanitizer, without};
use crate::shapes::Secret;

/// The kind of a mark that sanitizing left in place of a secret.
const LEFT_MARK: &str = "mark";

impl Secret<'_> {
    /// Whether it is only the mark of a secret that was taken out before.
    pub fn is_mark(&self) -> bool {
        self.kind == LEFT_MARK
    }
}

impl Sanitizer {
    /// The secrets in source code and the marks of earlier ones, in order.
    pub fn secrets_in_source(&self, text: &str) -> Vec<Secret<'_>> {
        let mut found = self.shapes.find_in_source(text);
        found.extend(marks(text));
        found.sort_by_key(|secret| secret.span.start);
        found.dedup_by_key(|secret| secret.span.start);
        found
    }

    /// Text that may quote source code, without what either search finds.
    pub fn source(&self, text: &str) -> String {
        let secrets = self.secrets_in_source(text);
        self.text(&without(text, secrets.iter().filter(|secret| !secret.is_mark()))).into_owned()
    }
}

fn marks<'a>(text: &str) -> impl Iterator<Item = Secret<'a>> {
    text.match_indices(MARK).filter_map(|(start, _)| {
        let after = &text[start + MARK.len()..];
        let rest = after.strip_prefix(is_in_name)?.trim_start_matches(is_in_name).strip_prefix('>')?;
        Some(Secret { span: start..text.len() - rest.len(), kind: LEFT_MARK })
    })
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_is_a_secret_and_a_variable_is_not() {
        let sanitizer = Sanitizer::for_config(&codegenie_config::Config::default(), &[]).unwrap();
        let count = |line: &str| sanitizer.secrets_in_source(&line.replace('%', &"Xy7".repeat(6))).len();
        assert_eq!(
            ["const apiKey = '%';", r#"{"password": "%"}"#, "DB_PASSWORD=%", "login(token='%')"].map(count),
            [1; 4]
        );
        assert_eq!(
            [
                "Client(token=token)",
                "f(password=b64(x))",
                "const token = 'Authorization-Header';",
                "db://me:password@host"
            ]
            .map(count),
            [0; 4]
        );
    }

    #[test]
    fn test_data_and_the_definition_of_an_option_are_no_secrets() {
        let sanitizer = Sanitizer::for_config(&codegenie_config::Config::default(), &[]).unwrap();
        for line in [r#"post({"password": "test123"})"#, ".option('--token', 'Your token')", "token: base64Token,"] {
            assert!(sanitizer.secrets_in_source(line).is_empty(), "{line}");
        }
    }

    #[test]
    fn a_secret_on_a_continued_line_is_found_in_its_place() {
        let sanitizer = Sanitizer::for_config(&codegenie_config::Config::default(), &[]).unwrap();
        let script = "set -e\n\tmysql \\\n\t-phunter2 shop\n";
        let found: Vec<&str> = sanitizer.secrets_in_source(script).into_iter().map(|one| &script[one.span]).collect();
        assert_eq!(found, ["hunter2"]);
    }
}
