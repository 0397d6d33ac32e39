//! Works on many items side by side. The work may block, so each call has threads of its own.

use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

/// The result for each item, in the items' order.
pub fn map<T: Sync, R: Send>(items: &[T], threads: usize, work: impl Fn(&T) -> R + Sync) -> Result<Vec<R>> {
    try_map(items, threads, |item| Ok(work(item)))
}

/// Like [`map`], but no item is started after one has failed.
pub fn try_map<T: Sync, R: Send>(items: &[T], threads: usize, work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    // A bridge hands out one item at a time, so that none waits behind a slow one.
    let numbered = items.iter().enumerate().par_bridge().map(|(index, item)| Ok((index, work(item)?)));
    let mut done = pool(threads.min(items.len()))?.install(|| numbered.collect::<Result<Vec<_>>>())?;
    done.sort_by_key(|(index, _)| *index);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

fn pool(threads: usize) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.max(1)).build();
    pool.map_err(|error| Error::failed("cannot start threads").because(error))
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn items_run_side_by_side_and_keep_their_order() {
        let all_four = Barrier::new(4);
        let doubled = map(&[1, 2, 3, 4, 5, 6, 7, 8], 4, |number| {
            all_four.wait();
            number * 2
        });
        assert_eq!(doubled.unwrap(), [2, 4, 6, 8, 10, 12, 14, 16]);
    }
}
