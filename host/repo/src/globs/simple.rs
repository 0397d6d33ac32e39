//! Globs with wildcards only in the file's name, in one folder or in any. Nearly all are like that,
//! and compiling them to regular expressions would take longer than matching every path.

/// One place in a name: either of two bytes, as `[Dd]` writes it, or one byte twice.
type Place = [u8; 2];

/// `head*middle*tail`.
#[derive(Clone, Debug)]
pub(super) struct Simple {
    /// Empty, or ending in `/`. None for any.
    folder: Option<Vec<u8>>,
    head: Vec<Place>,
    /// The middle and the tail; none without a `*`.
    rest: Option<(Vec<Place>, Vec<Place>)>,
}

impl Simple {
    pub(super) fn new(glob: &str) -> Option<Self> {
        let (folder, name) =
            if glob == "**" { ("**/", "*") } else { glob.split_at(glob.rfind('/').map_or(0, |slash| slash + 1)) };
        let is_special = |byte: u8| b"*?[]{},\\".contains(&byte);
        let places = |mut text: &[u8]| {
            let mut places = Vec::with_capacity(text.len());
            loop {
                let place;
                (place, text) = match text {
                    [] => return Some(places),
                    [b'[', one, other, b']', rest @ ..] if one.is_ascii_alphabetic() && other.is_ascii_alphabetic() => {
                        ([*one, *other], rest)
                    }
                    [byte, rest @ ..] if !is_special(*byte) => ([*byte; 2], rest),
                    _ => return None,
                };
                places.push(place);
            }
        };
        let (head, rest) = match name.as_bytes().split(|byte| *byte == b'*').collect::<Vec<_>>()[..] {
            [whole] if !whole.is_empty() => (whole, None),
            [head, tail] => (head, Some((Vec::new(), places(tail)?))),
            // A long middle could be made to cost much at every place of every name.
            [head, middle, tail] if (1..=48).contains(&middle.len()) => (head, Some((places(middle)?, places(tail)?))),
            _ => return None,
        };
        let folder = match folder {
            "**/" => None,
            _ if folder.bytes().any(is_special) => return None,
            _ => Some(folder.into()),
        };
        Some(Self { folder, head: places(head)?, rest })
    }

    /// The bytes that a name must end in. None if any will do.
    pub(super) fn last(&self) -> Option<Place> {
        self.rest.as_ref().map_or(&self.head, |(_, tail)| tail).last().copied()
    }

    #[inline]
    pub(super) fn is_match(&self, folder: &[u8], name: &[u8]) -> bool {
        let fits = |places: &[Place], text: &[u8]| {
            places.iter().zip(text).all(|([one, other], byte)| byte == one || byte == other)
        };
        let name_fits = match &self.rest {
            None => name.len() == self.head.len() && fits(&self.head, name),
            Some((middle, tail)) => {
                name.len() >= self.head.len() + middle.len() + tail.len() && {
                    let (between, end) = name[self.head.len()..].split_at(name.len() - self.head.len() - tail.len());
                    fits(&self.head, name)
                        && fits(tail, end)
                        && (middle.is_empty() || between.windows(middle.len()).any(|text| fits(middle, text)))
                }
            }
        };
        name_fits && self.folder.as_ref().is_none_or(|wanted| wanted == folder)
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Globs, general};

    /// Every text of up to `length` of these parts.
    fn texts(parts: &[&str], length: usize) -> Vec<String> {
        let longer = |texts: &Vec<String>| {
            Some(texts.iter().flat_map(|text| parts.iter().map(move |part| format!("{text}{part}"))).collect())
        };
        std::iter::successors(Some(vec![String::new()]), longer).skip(1).take(length).flatten().collect()
    }

    #[test]
    fn every_short_glob_matches_what_globset_does() {
        let mut paths = texts(&["a", "B", "/", "é"], 5);
        paths.retain(|path| crate::RepoPath::new(path).is_ok());
        let mut compared = 0;
        for glob in
            texts(&["a", "B", "/", "*", "**/", "[aB]", "é"], 4).iter().filter(|glob| super::Simple::new(glob).is_some())
        {
            let (Ok(ours), theirs) = (Globs::new(&[glob]), general(glob).unwrap().compile_matcher()) else { continue };
            paths.iter().for_each(|path| assert_eq!(ours.is_match(path), theirs.is_match(path), "{glob} on {path}"));
            compared += 1;
        }
        assert!(compared > 1000);
    }
}
