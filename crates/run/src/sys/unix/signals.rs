//! What Ctrl-C and its kin do to this process.
#![deny(unsafe_code)]

use std::thread;

use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;
pub(crate) use signal_hook::low_level::signal_name;

use super::{end_group, is_ignored};
use support::{cleanup, interrupt};

/// From now on, Ctrl-C and its kin remove every process and temporary file before they end this
/// process.
pub fn clean_up_on_signals() {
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
            if !interrupt::hold(signal) {
                end_by(signal);
            }
        }
    });
}

/// Ends this process by any signal that was held back.
pub fn end_if_interrupted() {
    if let Some(signal) = interrupt::release() {
        end_by(signal);
    }
}

fn end_by(signal: i32) {
    let exit = || drop(emulate_default_handler(signal));
    cleanup::sweep(|group| _ = end_group(group), exit);
}
