//! What Ctrl-C and its kin do to this process. Only the `gabarito` command calls this.
#![deny(unsafe_code)]

use std::thread;

use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;
pub(crate) use signal_hook::low_level::signal_name;
use support::cleanup;

use super::{end_group, is_ignored};

/// From now on, Ctrl-C and its kin remove every process and temporary file before they end this
/// process. `hold` is asked first, and may say that a signal is to end nothing yet.
pub fn clean_up_on_signals(hold: impl Fn(i32) -> bool + Send + 'static) {
    cleanup::start_record();
    let mut heeded = vec![SIGINT, SIGTERM, SIGQUIT];
    // Under `nohup`, a hang-up is meant to go unheard.
    if !is_ignored(SIGHUP) {
        heeded.push(SIGHUP);
    }
    let Ok(mut signals) = Signals::new(heeded) else {
        return;
    };
    thread::spawn(move || {
        for signal in &mut signals {
            if !hold(signal) {
                end_by_signal(signal);
            }
        }
    });
}

/// Removes every process and temporary file, and ends this process by `signal`.
pub fn end_by_signal(signal: i32) {
    let exit = || drop(emulate_default_handler(signal));
    cleanup::sweep(|group| _ = end_group(group), exit);
}
