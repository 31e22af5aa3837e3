//! What depends on the operating system: starting, confining, watching and ending a process.
//!
//! Each system has a file with its `Launcher`: `linux`, `macos` (which serves any other Unix too) and
//! `windows`. What the first two have in common is in `unix`. All of the crate's `unsafe` code is
//! here, for the system calls that no library makes safe.
#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
mod linux;
#[cfg(all(unix, not(target_os = "linux")))]
mod macos;
#[cfg(unix)]
mod unix;
#[cfg(not(unix))]
mod windows;

#[cfg(target_os = "linux")]
pub(super) use linux::{Launcher, confinement_gap, give_to_nobody};
#[cfg(all(unix, not(target_os = "linux")))]
pub(super) use macos::{Launcher, confinement_gap};
#[cfg(unix)]
pub use unix::signals::{clean_up_on_signals, end_by_signal};
#[cfg(unix)]
pub(super) use unix::{
    disk::free_bytes, disk::make_executable, relay::relay, signals::signal_name,
};
#[cfg(not(unix))]
pub(super) use windows::{
    Launcher, confinement_gap, free_bytes, make_executable, relay, signal_name,
};
#[cfg(not(unix))]
pub use windows::{clean_up_on_signals, end_by_signal};
