//! ICPC's problem packages, in the legacy version and in 2025-09.

mod checker;
mod export;
mod import;
mod submissions;
mod validator;
mod yaml;

pub(super) use export::export;
pub(super) use import::{FILE, INI, import, is_package};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    Legacy,
    /// 2025-09, or a draft of it.
    Current,
}
