//! What Ctrl-C does. As a rule it ends the command at once, with nothing left behind. While a class is
//! judged it only cancels the session, so that the finished results are still handed over.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32};

use run::Cancel;

#[derive(Default)]
pub(super) struct Interrupt {
    /// The switch that a deferred signal trips.
    pub cancel: Cancel,
    is_deferred: AtomicBool,
    /// The signal that was deferred, or 0 if none has been.
    signal: AtomicI32,
}

impl Interrupt {
    /// Installs the process's signal handler.
    pub(super) fn catch() -> Arc<Self> {
        let interrupt = Arc::new(Self::default());
        let own = interrupt.clone();
        run::clean_up_on_signals(move |signal| {
            // A second signal is never deferred.
            let is_held = own.is_deferred.load(SeqCst) && own.signal.swap(signal, SeqCst) == 0;
            if is_held {
                own.cancel.cancel();
            }
            is_held
        });
        interrupt
    }

    /// From now on, the first signal only cancels.
    pub(super) fn defer(&self) {
        self.is_deferred.store(true, SeqCst);
    }

    /// Ends this process by any signal that was deferred.
    pub(super) fn end_if_deferred(&self) {
        self.is_deferred.store(false, SeqCst);
        if let signal @ 1.. = self.signal.load(SeqCst) {
            run::end_by_signal(signal);
        }
    }
}
