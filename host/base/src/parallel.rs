//! Works on many items side by side. The work may block, so each call has threads of its own.

use std::sync::{Condvar, Mutex, PoisonError};
use std::{panic, thread};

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

/// Both results. If no thread can be started, one piece of work follows the other.
pub fn both<A: Send, B>(first: impl Fn() -> A + Sync, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, &first);
        let second = second();
        let joined = helper.map(|helper| helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        (joined.unwrap_or_else(|_| first()), second)
    })
}

fn pool(threads: usize) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.max(1)).build();
    pool.map_err(|error| Error::failed("cannot start threads").because(error))
}

/// Lets only so many threads work at once.
pub struct Turns {
    free: Mutex<usize>,
    freed: Condvar,
}

/// The right to work, until it is dropped.
pub struct Turn<'a>(&'a Turns);

impl Turns {
    /// All are free.
    pub fn new(count: usize) -> Self {
        Self { free: Mutex::new(count), freed: Condvar::new() }
    }

    /// Waits until one is free.
    pub fn take(&self) -> Turn<'_> {
        let free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        *self.freed.wait_while(free, |free| *free == 0).unwrap_or_else(PoisonError::into_inner) -= 1;
        Turn(self)
    }

    /// None if all are taken.
    pub fn try_take(&self) -> Option<Turn<'_>> {
        let mut free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        *free = free.checked_sub(1)?;
        Some(Turn(self))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.0.free.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.0.freed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn both_pieces_run_side_by_side() {
        let barrier = Barrier::new(2);
        let meet = |number| {
            barrier.wait();
            number
        };
        assert_eq!(both(|| meet(1), || meet(2)), (1, 2));
    }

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
