//! Lets long work hear of Ctrl-C, and hand over what it has finished before the process ends.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32};

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
/// Or 0.
static SIGNAL: AtomicI32 = AtomicI32::new(0);

/// From now on, the first signal only makes [`is_pending`] true.
pub fn defer() {
    IS_DEFERRED.store(true, SeqCst);
}

/// Says whether `signal` is held back. A second one never is.
#[cfg(unix)]
pub fn hold(signal: i32) -> bool {
    IS_DEFERRED.load(SeqCst) && SIGNAL.swap(signal, SeqCst) == 0
}

pub fn is_pending() -> bool {
    SIGNAL.load(SeqCst) != 0
}

/// Defers no more, and gives the signal that was held back, if any.
#[cfg(unix)]
pub fn release() -> Option<i32> {
    IS_DEFERRED.store(false, SeqCst);
    is_pending().then(|| SIGNAL.load(SeqCst))
}
