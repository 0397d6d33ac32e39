//! Turns a file's bytes into text, however an editor saved it, and finds places and quotes in it.

/// Half of what the host keeps of a message, so that the cause still fits after a quote.
const EXCERPT_BYTES: usize = 500;

/// Decodes UTF-8, or UTF-16 that has a byte order mark, and makes every line end `\n`.
///
/// It can't fail: a stray byte becomes U+FFFD.
pub fn decode(bytes: Vec<u8>) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        return text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text.into_owned()
}

/// The start of `text`, to quote in a message. Use it in place of a cut such as `{text:.80}`.
///
/// It keeps only whole words: the host knows a secret by its shape, which half of one doesn't have.
pub fn excerpt(text: &str) -> String {
    if text.len() <= EXCERPT_BYTES {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(EXCERPT_BYTES)];
    format!("{}…", start.trim_end_matches(|character: char| !character.is_ascii_whitespace()))
}

/// The line on which git began a merge conflict, if it did.
pub fn merge_marker(text: &str) -> Option<u32> {
    let starts_line = |&at: &usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
    let offset = memchr::memmem::find_iter(text.as_bytes(), b"<<<<<<< ").find(starts_line)?;
    Some(Lines::new(text).at(offset))
}

/// Finds the line of a byte offset, reading the text only once if the offsets ascend.
#[derive(Debug)]
pub struct Lines<'a> {
    text: &'a [u8],
    offset: usize,
    line: u32,
}

impl<'a> Lines<'a> {
    /// Starts at the top of `text`.
    pub fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), offset: 0, line: 1 }
    }

    /// The line that holds `offset`, counted from 1.
    pub fn at(&mut self, offset: usize) -> u32 {
        let offset = offset.min(self.text.len());
        let between = &self.text[offset.min(self.offset)..offset.max(self.offset)];
        let breaks = memchr::memchr_iter(b'\n', between).count() as u32;
        self.line = if offset < self.offset { self.line - breaks } else { self.line + breaks };
        self.offset = offset;
        self.line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let saved = "a: é\r\nb\r";
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let marked = format!("\u{feff}{saved}");
        let forms = [
            marked.clone().into_bytes(),
            saved.into(),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
        ];
        for form in forms {
            assert_eq!(decode(form), "a: é\nb\n");
        }
    }

    #[test]
    fn a_stray_byte_costs_one_character() {
        assert_eq!(decode(b"a: \xe9\nb".to_vec()), "a: \u{fffd}\nb");
    }

    #[test]
    fn an_excerpt_never_ends_inside_a_word() {
        let address = format!("https://me:{}@example.test", "é".repeat(100));
        assert_eq!(excerpt(&address), address);
        assert_eq!(excerpt(&[address.as_str(); 3].join(" ")), format!("{address} {address} …"));
        assert_eq!(excerpt(&address.repeat(3)), "…");
    }

    #[test]
    fn finds_lines_in_any_order() {
        let mut lines = Lines::new("a\nb\nc");
        assert_eq!([4, 0, 2, 99].map(|offset| lines.at(offset)), [3, 1, 2, 3]);
    }

    #[test]
    fn a_merge_marker_starts_a_line() {
        assert_eq!(merge_marker("a <<<<<<< b\n<<<<<<< HEAD\n"), Some(2));
        assert_eq!(merge_marker("a <<<<<<< b\n"), None);
    }
}
