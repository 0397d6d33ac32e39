//! Reads what the specification forbids and the parsers of Kubernetes, Compose and the CI services
//! accept: too little indentation inside brackets or quotes, and a comment that touches its value.
//!
//! Only spaces are added, and only where they mean nothing, so values and line numbers are kept.

use saphyr_parser::ScanError;

use super::Reader;
use crate::Node;

/// Each repair parses the file again, so together they may parse this many bytes.
const MAX_REPARSED: usize = 8 << 20;
const PADDING: &str = "                                ";

/// The documents of `text`, if such slips are all that is wrong with it.
pub(super) fn read(text: &str, mut error: ScanError) -> Option<Vec<Node<'static>>> {
    let (mut text, mut reparsed) = (text.to_owned(), 0);
    while reparsed < MAX_REPARSED {
        repair(&mut text, &error)?;
        reparsed += text.len();
        let mut reader = Reader::new(&text);
        match reader.documents() {
            Ok(documents) => return Some(documents.into_iter().map(Node::into_owned).collect()),
            Err(_) => error = reader.stumble?,
        }
    }
    None
}

fn repair(text: &mut String, error: &ScanError) -> Option<()> {
    let line: usize = text.split_inclusive('\n').take(error.marker().line().saturating_sub(1)).map(str::len).sum();
    let at = line + text[line..].char_indices().nth(error.marker().col())?.0;
    match error.info() {
        "invalid indentation" | "invalid indentation in flow construct" => text.insert_str(line, PADDING),
        "invalid indentation in quoted scalar" => {
            let end = at + quoted_length(&text[at..])?;
            let padded = text[at..end].replace('\n', &format!("\n{PADDING}"));
            text.replace_range(at..end, &padded);
        }
        _ if text[at..].starts_with('#') && text[..at].ends_with(['"', '\'', ']', '}']) => text.insert(at, ' '),
        _ => return None,
    }
    Some(())
}

/// The length of the quoted string at the start of `text`, without its closing quote.
fn quoted_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        match (*bytes.first()?, &bytes[at.min(bytes.len())..]) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
            (quote, [next, ..]) if *next == quote => return Some(at),
            (_, []) => return None,
            _ => at += 1,
        }
    }
}
