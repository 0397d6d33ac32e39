//! Readers for the plain JSON and YAML that programs write, several times faster than the general ones.
//! Without them, a first run on the repositories of `docs/performance.md` takes 9% longer.
//!
//! Each gives `None` at the first thing that it isn't sure of, and the general reader starts over.
//! So they refuse nothing, and report nothing. A file that read two ways could hide a package, so
//! `testing::assert_readers_agree` holds them to the general readers, in property tests and fuzzing.

pub(crate) mod json;
pub(crate) mod yaml;

/// Deeper files go to the general readers, which enforce the cap.
const MAX_DEPTH: usize = 32;

/// How many bytes at the start are spaces.
fn spaces(bytes: &[u8]) -> usize {
    let mut count = 0;
    while let Some(word) = bytes[count..].first_chunk() {
        match u64::from_le_bytes(*word) ^ u64::from_le_bytes([b' '; 8]) {
            0 => count += 8,
            others => return count + others.trailing_zeros() as usize / 8,
        }
    }
    count + bytes[count..].iter().take_while(|byte| **byte == b' ').count()
}
