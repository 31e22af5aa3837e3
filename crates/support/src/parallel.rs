//! Working on every core while keeping results in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{OnceLock, mpsc};
use std::thread;

/// The number of cores that this process may use.
pub fn cores() -> usize {
    // Asking takes twenty system calls, which is much beside validating a small file.
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, NonZero::get))
}

/// Runs `work` on each item, and hands the results to `deliver` in the items' order. An error from
/// `deliver` ends the work.
pub fn in_order<'a, T: Sync, R: Send, E>(
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
    deliver: impl FnMut(&'a T, R) -> Result<(), E>,
) -> Result<(), E> {
    in_order_on(cores(), items, work, deliver)
}

/// Like [`in_order`], but on so many `threads`.
pub fn in_order_on<'a, T: Sync, R: Send, E>(
    threads: usize,
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
    mut deliver: impl FnMut(&'a T, R) -> Result<(), E>,
) -> Result<(), E> {
    let threads = threads.min(items.len());
    if threads <= 1 {
        return items.iter().try_for_each(|item| deliver(item, work(item)));
    }
    let next = AtomicUsize::new(0);
    let work_through = |sender: mpsc::Sender<(usize, R)>| {
        loop {
            let position = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(position) else {
                break;
            };
            // Nobody receives once `deliver` has failed.
            if sender.send((position, work(item))).is_err() {
                break;
            }
        }
    };
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..threads {
            let sender = sender.clone();
            scope.spawn(|| work_through(sender));
        }
        drop(sender);

        let mut waiting = BTreeMap::new();
        let mut due = 0;
        for (position, result) in results {
            waiting.insert(position, result);
            while let Some(result) = waiting.remove(&due) {
                deliver(&items[due], result)?;
                due += 1;
            }
        }
        Ok(())
    })
}

/// The result of `work` for each item, or the first error in the items' order.
pub fn map<'a, T: Sync, R: Send, E: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    map_on(cores(), items, work)
}

/// Like [`map`], but on so many `threads`.
pub fn map_on<'a, T: Sync, R: Send, E: Send>(
    threads: usize,
    items: &'a [T],
    work: impl Fn(&'a T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let mut results = Vec::new();
    in_order_on(threads, items, work, |_, result| {
        results.push(result?);
        Ok(())
    })?;
    Ok(results)
}
