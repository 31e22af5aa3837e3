//! What depends on the operating system: starting, confining, watching and ending a process.
//!
//! Each system has a file: `linux`, `macos` (which serves any other Unix too) and `windows`. What
//! the first two have in common is in `unix`. The crate's only `unsafe` code is in `linux.rs` and
//! `unix.rs`, for the system calls that the standard library lacks.
#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
mod linux;
#[cfg(all(unix, not(target_os = "linux")))]
mod macos;
#[cfg(not(target_os = "linux"))]
mod no_fork_server;
#[cfg(unix)]
mod unix;
#[cfg(not(unix))]
mod windows;

#[cfg(target_os = "linux")]
use linux as os;
#[cfg(all(unix, not(target_os = "linux")))]
use macos as os;
#[cfg(unix)]
use unix::process;
#[cfg(not(unix))]
use {windows as os, windows as process};

#[cfg(target_os = "linux")]
pub(super) use linux::fork_server::ForkServer;
#[cfg(not(target_os = "linux"))]
pub(super) use no_fork_server::ForkServer;
pub(super) use os::Confinement;
pub(crate) use os::confinement_gap;
pub(crate) use process::{clean_up_on_signals, end_if_interrupted, signal_name};
pub(super) use process::{make_executable, run};
#[cfg(unix)]
pub(super) use unix::relay::relay;
#[cfg(not(unix))]
pub(super) use windows::relay;

/// What a confined process is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It may change modes, since a linker must make its output executable.
    Compiler,
    Program,
}

/// Why programs cannot be fully confined here.
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "no one system has them all")]
pub(crate) enum ConfinementGap {
    NoLandlock,
    NoSeccomp,
    NotLinux,
}
