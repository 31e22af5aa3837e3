//! ICPC's problem packages, in the legacy version and in 2025-09.

mod export;
mod import;
mod jury;
mod submissions;
mod validator;
mod yaml;

pub(super) use export::export;
pub(super) use import::{import, is_package};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    Legacy,
    /// 2025-09, or a draft of it.
    Current,
}
