//! Matches the globs that people usually write, as they stand.
//!
//! A run meets some hundreds, and each only a few times. Making regular expressions of them took a quarter of a warm run.

use super::Pairs;

/// Past these, a glob could be slow to match by going back over it.
const MAX_LENGTH: usize = 128;
const MAX_ALTERNATIVES: usize = 8;
const ANY_FOLDERS: &[u8] = b"**";

/// A glob without braces.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    /// What every match ends in, if that is one byte.
    last: Option<u8>,
    text: Box<[u8]>,
    /// Where its last part starts.
    name_at: usize,
    /// Where the text starts that every match ends in.
    end_at: usize,
    /// What every match has.
    pairs: Pairs,
}

/// Any number of them.
#[derive(Clone, Debug, Default)]
pub(super) struct Plain {
    by_last_byte: Vec<Pattern>,
    open_ended: Vec<Pattern>,
}

/// Adds the patterns that `glob` stands for, and says whether it is plain enough.
pub(super) fn add(patterns: &mut Vec<Pattern>, glob: &str) -> bool {
    let mut take = |texts: &[&str]| {
        let are_plain =
            glob.len() <= MAX_LENGTH && texts.len() <= MAX_ALTERNATIVES && texts.iter().all(|text| is_plain(text));
        patterns.extend(texts.iter().filter(|_| are_plain).map(|text| Pattern::new(text)));
        are_plain
    };
    let Some((start, rest)) = glob.split_once('{') else { return take(&[glob]) };
    let Some((choices, end)) = rest.split_once('}') else { return false };
    // An empty choice could join two stars into one `**`.
    let stands_apart = !(start.ends_with('*') || end.starts_with('*') || start.contains('['));
    let texts: Vec<String> = choices.split(',').map(|choice| [start, choice, end].concat()).collect();
    stands_apart
        && !choices.contains(['*', '/', '[', ']'])
        && take(&texts.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Whether it has only text, `*`, `?`, lists of letters such as `[Dd]`, and `**` for whole folders.
fn is_plain(text: &str) -> bool {
    let is_list = |after: &str| {
        after
            .split_once(']')
            .is_some_and(|(list, _)| !list.is_empty() && list.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    };
    let parts = || text.as_bytes().split(|byte| *byte == b'/');
    let is_part =
        |part: &[u8]| part == ANY_FOLDERS || !(part.is_empty() || part.windows(2).any(|two| two == ANY_FOLDERS));
    !text.bytes().any(|byte| matches!(byte, b'{' | b'}' | b'\\'))
        && text.split('[').skip(1).all(is_list)
        && parts().all(is_part)
        && !parts().zip(parts().skip(1)).any(|pair| pair == (ANY_FOLDERS, ANY_FOLDERS))
}

impl Plain {
    pub(super) fn new(patterns: Vec<Pattern>) -> Self {
        let (mut by_last_byte, open_ended): (Vec<_>, _) = patterns.into_iter().partition(|one| one.last.is_some());
        by_last_byte.sort_by_key(|one| one.last);
        Self { by_last_byte, open_ended }
    }

    /// `pairs` must include those of `path`.
    pub(super) fn is_match(&self, path: &str, pairs: Pairs) -> bool {
        let path = path.as_bytes();
        let last = path.last().copied();
        let from_first = &self.by_last_byte[self.by_last_byte.partition_point(|one| one.last < last)..];
        let fits = |one: &Pattern| pairs.include(one.pairs) && one.is_match(path);
        from_first.iter().take_while(|one| one.last == last).any(fits) || self.open_ended.iter().any(fits)
    }
}

impl Pattern {
    fn new(text: &str) -> Self {
        let after = |signs: &[u8]| text.bytes().rposition(|byte| signs.contains(&byte)).map_or(0, |at| at + 1);
        let end_at = after(b"*?]/");
        let last = text[end_at..].bytes().last();
        Self { last, name_at: after(b"/"), end_at, pairs: certain_pairs(text.as_bytes()), text: text.as_bytes().into() }
    }

    /// The end of the path rules most out, and the rest of the file's name most of those left.
    fn is_match(&self, path: &[u8]) -> bool {
        let (folders, own_name) = self.text.split_at(self.name_at);
        let end = &self.text[self.end_at..];
        let Some(rest) = path.strip_suffix(end) else { return false };
        let name = rest.rsplit(|byte| *byte == b'/').next().unwrap_or(rest);
        (own_name == ANY_FOLDERS || fits_name(&own_name[..own_name.len() - end.len()], name))
            && (folders == b"**/" || fits_path(&self.text, path))
    }
}

/// Those of the text between its wildcards and slashes, in which `[Dd]` is a letter.
fn certain_pairs(mut pattern: &[u8]) -> Pairs {
    let mut signs = Vec::with_capacity(pattern.len());
    while let [first, ..] = pattern {
        let choices = first_sign(pattern);
        let only = choices.first().filter(|one| choices.iter().all(|other| other.eq_ignore_ascii_case(one)));
        signs.push(*only.unwrap_or(&b'*'));
        pattern = &pattern[if *first == b'[' { choices.len() + 2 } else { 1 }..];
    }
    Pairs::within(signs.split(|sign| matches!(sign, b'*' | b'/')))
}

/// The first part, and the others if there are any.
fn first_part(path: &[u8]) -> (&[u8], Option<&[u8]>) {
    path.iter().position(|byte| *byte == b'/').map_or((path, None), |slash| (&path[..slash], Some(&path[slash + 1..])))
}

/// On a mismatch, only the last `**` takes one more folder, so the cost is at most the product of the depths.
fn fits_path(mut pattern: &[u8], mut path: &[u8]) -> bool {
    let mut last_any = None;
    loop {
        let step = match (first_part(pattern), first_part(path)) {
            ((ANY_FOLDERS, None), _) => return true,
            ((ANY_FOLDERS, Some(rest)), (_, below)) => {
                last_any = Some((pattern, below));
                Some((rest, path))
            }
            ((own, None), (name, None)) if fits_name(own, name) => return true,
            ((own, Some(rest)), (name, Some(below))) if fits_name(own, name) => Some((rest, below)),
            _ => None,
        };
        (pattern, path) = match (step, last_any) {
            (Some(next), _) => next,
            (None, Some((from_any, Some(below)))) => (from_any, below),
            (None, _) => return false,
        };
    }
}

/// The bytes that the start of `pattern` matches; none for a `?`, which matches any.
fn first_sign(pattern: &[u8]) -> &[u8] {
    match pattern {
        [b'[', list @ ..] => list.split(|byte| *byte == b']').next().unwrap_or_default(),
        [] | [b'?', ..] => &[],
        _ => &pattern[..1],
    }
}

/// On a mismatch, only the last star takes one more byte, so the cost is at most the product of the lengths.
fn fits_name(mut pattern: &[u8], mut name: &[u8]) -> bool {
    let mut last_star = None;
    loop {
        let step = match (pattern, name) {
            ([], []) | ([b'*'], _) => return true,
            ([b'*', rest @ ..], _) => {
                // It takes at least all that the next sign can't.
                let next = first_sign(rest);
                let Some(skipped) = name.iter().position(|byte| next.is_empty() || next.contains(byte)) else {
                    return false;
                };
                last_star = Some((pattern, &name[skipped..]));
                Some((rest, &name[skipped..]))
            }
            ([b'[', ..], [byte, after @ ..]) => {
                let list = first_sign(pattern);
                list.contains(byte).then(|| (&pattern[list.len() + 2..], after))
            }
            ([own, rest @ ..], [byte, after @ ..]) if own == byte || *own == b'?' => Some((rest, after)),
            _ => None,
        };
        (pattern, name) = match (step, last_star) {
            (Some(next), _) => next,
            (None, Some((from_star, [_, shorter @ ..]))) => (from_star, shorter),
            (None, _) => return false,
        };
    }
}
