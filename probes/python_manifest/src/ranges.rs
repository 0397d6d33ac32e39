//! Ranges of versions, as PEP 440 or Poetry writes them.

use pep508_rs::pep440_rs::{Version, VersionSpecifier};

/// Whether `version` fits `specifier`. What can't be judged, such as an address, fits.
pub(crate) fn admits(specifier: Option<&str>, version: &str) -> bool {
    let Some((specifier, version)) = specifier.zip(version.parse::<Version>().ok()) else { return true };
    let mut alternatives = specifier.split('|').filter(|alternative| !alternative.is_empty()).peekable();
    alternatives.peek().is_none() || alternatives.any(|alternative| all_hold(alternative, &version).unwrap_or(true))
}

/// Poetry joins clauses with a space as well as a comma, and allows one after an operator.
fn all_hold(clauses: &str, version: &Version) -> Option<bool> {
    let mut holds = true;
    let mut rest = clauses.trim_start_matches([' ', ',']);
    while !rest.is_empty() {
        let (operator, operand) = rest.split_at(rest.find(|c| !"<>=!~^".contains(c))?);
        let operand = operand.trim_start();
        let (operand, later) = operand.split_once([' ', ',']).unwrap_or((operand, ""));
        holds &= clause_holds(operator, operand, version)?;
        rest = later.trim_start_matches([' ', ',']);
    }
    Some(holds)
}

fn clause_holds(operator: &str, operand: &str, version: &Version) -> Option<bool> {
    let holds = |clause: String| Some(clause.parse::<VersionSpecifier>().ok()?.contains(version));
    match operator {
        "" | "=" if operand == "*" => Some(true),
        "" | "=" => holds(format!("=={}", operand.replace(".x", ".*"))),
        "^" | "~" => {
            let lowest: Version = operand.parse().ok()?;
            let numbers = lowest.release();
            // `^` fixes the numbers up to the first that is not zero, and `~` the first two.
            let fixed = match operator {
                "^" => numbers.iter().position(|number| *number != 0).map_or(numbers.len(), |at| at + 1),
                _ => numbers.len().min(2),
            };
            let own = version.release().iter().chain(std::iter::repeat(&0));
            Some(holds(format!(">={lowest}"))? && own.take(fixed).eq(&numbers[..fixed]))
        }
        _ => holds(format!("{operator}{operand}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_range_has_its_bounds() {
        for (range, inside, outside) in [
            (">=1.2,<2,!=1.5", "1.9", "1.5"),
            ("~=1.2", "1.9", "2.0"),
            ("==2.0", "2.0.0+cpu", "2.0.1"),
            ("^1.2", "1.9", "2.0"),
            ("^1.2", "1.2", "1.1"),
            ("^0.2.1", "0.2.9", "0.3"),
            ("^0.0.3", "0.0.3", "0.0.4"),
            ("^ 0", "0.9", "1"),
            ("~1.2", "1.2.9", "1.3"),
            ("~1", "1.9", "2"),
            ("1.2", "1.2.0", "1.2.1"),
            ("1.x", "1.7", "2"),
            (">= 1 < 2", "1.5", "2"),
            ("^1 || ^3", "3.1", "2"),
        ] {
            assert_eq!([admits(Some(range), inside), admits(Some(range), outside)], [true, false], "{range}");
        }
        for unjudged in ["*", "", "https://files.example.test/a.zip", "../kit", ">="] {
            assert!(admits(Some(unjudged), "1"), "{unjudged}");
        }
    }
}
