//! Tells an SPDX expression from a licence that only has a name.

use ::spdx::{Expression, ParseMode};

/// No real expression is longer, and a longer name is a licence's whole text.
const MAX_LENGTH: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum License {
    /// Of licences on SPDX's list.
    Expression(String),
    /// As written. `BSD` or `Apache 2` could each be several on that list, so none is guessed.
    Name(String),
}

impl License {
    /// None for a blank.
    pub(super) fn parse(written: &str) -> Option<Self> {
        let written: String =
            written.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_LENGTH).collect();
        // Cargo's older form of a choice, and Composer's.
        let candidate =
            written.replace(" / ", "/").replace('/', " OR ").replace(" or ", " OR ").replace(" and ", " AND ");
        let mode = ParseMode { allow_deprecated: true, allow_postfix_plus_on_gpl: true, ..ParseMode::STRICT };
        let is_listed = |expression: Expression| {
            expression.requirements().all(|one| {
                one.req.license.id().is_some_and(|id| id.name != "NOASSERTION")
                    && one.req.addition.as_ref().is_none_or(|addition| addition.id().is_some())
            })
        };
        match Expression::parse_mode(&candidate, mode).is_ok_and(is_listed) {
            _ if written.is_empty() => None,
            true => Some(Self::Expression(candidate)),
            false => Some(Self::Name(written)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_on_the_list_is_an_expression() {
        for (written, expression) in [
            ("MIT", "MIT"),
            ("MIT/Apache-2.0", "MIT OR Apache-2.0"),
            ("(LGPL-2.1-only or GPL-3.0)", "(LGPL-2.1-only OR GPL-3.0)"),
            ("Apache-2.0 WITH LLVM-exception", "Apache-2.0 WITH LLVM-exception"),
        ] {
            assert_eq!(License::parse(written), Some(License::Expression(expression.to_owned())));
        }
        for name in ["BSD", "UNLICENSED", "SEE LICENSE IN docs/terms.md", "LicenseRef-own", "MIT OR"] {
            assert_eq!(License::parse(name), Some(License::Name(name.to_owned())));
        }
        assert_eq!(License::parse(" \n"), None);
    }
}
