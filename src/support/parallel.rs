//! Working on every core while keeping results in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// Runs `work` on each item, and hands the results to `deliver` in the items' order. An error from
/// `deliver` ends the work.
pub(crate) fn in_order<'a, T: Sync, R: Send, E>(
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
    mut deliver: impl FnMut(&'a T, R) -> Result<(), E>,
) -> Result<(), E> {
    if let [only] = items {
        return deliver(only, work(only));
    }
    let workers = thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(items.len());
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..workers {
            let (sender, next, work) = (sender.clone(), &next, &work);
            scope.spawn(move || {
                let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                positions
                    .take_while(|&position| position < items.len())
                    .try_for_each(|position| sender.send((position, work(&items[position]))).ok())
            });
        }
        drop(sender);
        let (mut waiting, mut due) = (BTreeMap::new(), 0);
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
