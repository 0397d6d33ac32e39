//! Composer's version constraints, as far as they are plain numbers.

const OPERATORS: &[&str] = &[">=", "<=", "!=", "==", ">", "<", "=", "^", "~"];

/// Composer pads every version to four numbers.
type Numbers = [u64; 4];

/// The one version that a constraint allows, as written.
pub(crate) fn exact(constraint: &str) -> Option<&str> {
    let version = without_stability(constraint.trim()).trim_start_matches('=').trim_start();
    let (release, suffix) = version.split_once(['-', '+']).unwrap_or((version, ""));
    let is_fixed =
        suffix.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".+-".contains(&byte)) && !suffix.ends_with("dev");
    (is_fixed && numbers(release).is_some()).then_some(version)
}

/// Whether `version` meets `constraint`; none where that takes more than numbers, as for a branch or a beta.
pub(crate) fn allows(constraint: &str, version: &str) -> Option<bool> {
    let (version, _) = numbers(version)?;
    let mut is_allowed = false;
    for alternative in constraint.split('|').filter(|alternative| !alternative.is_empty()) {
        let mut words = alternative.split([' ', ',']).filter(|word| !word.is_empty()).map(without_stability);
        let mut meets_all = true;
        while let Some(word) = words.next() {
            let operator = OPERATORS.iter().copied().find(|operator| word.starts_with(operator)).unwrap_or_default();
            let bound = Some(&word[operator.len()..]).filter(|bound| !bound.is_empty()).or_else(|| words.next())?;
            meets_all &= meets(version, operator, bound)?;
        }
        is_allowed |= meets_all;
    }
    Some(is_allowed)
}

fn meets(version: Numbers, operator: &str, bound: &str) -> Option<bool> {
    if let Some(start) = bound.strip_suffix(".*").filter(|_| operator.is_empty()) {
        let (start, given) = numbers(start)?;
        return Some(version[..given] == start[..given]);
    }
    let (bound, given) = numbers(bound)?;
    let is_within = |fixed: usize| version >= bound && version[..fixed] == bound[..fixed];
    Some(match operator {
        ">=" => version >= bound,
        "<=" => version <= bound,
        ">" => version > bound,
        "<" => version < bound,
        "!=" => version != bound,
        "^" => is_within(bound[..given].iter().position(|number| *number > 0).map_or(given, |at| at + 1).min(3)),
        "~" => is_within((given - 1).max(1)),
        _ => version == bound,
    })
}

/// The numbers of `v1.2`, and how many are given.
fn numbers(version: &str) -> Option<(Numbers, usize)> {
    let mut numbers = Numbers::default();
    let mut given = 0;
    for part in version.strip_prefix(['v', 'V']).unwrap_or(version).split('.') {
        *numbers.get_mut(given)? = part.parse().ok()?;
        given += 1;
    }
    Some((numbers, given))
}

/// Drops a flag such as `@beta`.
fn without_stability(constraint: &str) -> &str {
    let flagged = constraint.rsplit_once('@').filter(|(_, flag)| flag.bytes().all(|byte| byte.is_ascii_alphabetic()));
    flagged.map_or(constraint, |(before, _)| before)
}
