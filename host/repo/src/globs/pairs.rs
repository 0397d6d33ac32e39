//! Rules out most files for a glob in one step.
//!
//! The probes of a run put some fifty sets of globs to every file, and few files have the letters for any.

/// The pairs of neighbouring bytes in a text, in any letter case. Many pairs share a bit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pairs(u128);

impl Pairs {
    /// Rules nothing out.
    pub(super) const ALL: Self = Self(u128::MAX);

    pub(crate) fn of(text: &str) -> Self {
        Self::within([text.as_bytes()])
    }

    /// Those within each of `runs`.
    pub(super) fn within<'a>(runs: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let bit = |pair: &[u8]| (u32::from_le_bytes([pair[0], pair[1], 0, 0]) | 0x2020).wrapping_mul(0x9e37_79b1) >> 25;
        Self(runs.into_iter().flat_map(|run| run.windows(2)).fold(0, |bits, pair| bits | 1 << bit(pair)))
    }

    pub(super) fn include(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}
