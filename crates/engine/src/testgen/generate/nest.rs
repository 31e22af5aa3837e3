//! How far a recursive part that is being made up has come, and how large it is to be.

use super::analysis::Nest;
use crate::spec::format::TotalId;

/// How the spare size is shared out among parts side by side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// The first takes all.
    Deep,
    /// One of the first few takes all.
    Comb,
    Balanced,
    Random,
    /// Each takes a little.
    Flat,
}

#[derive(Clone, Copy)]
pub(super) struct Growth<'g> {
    pub nest: &'g Nest<'g>,
    /// If it is not measured in characters: the total, and its value at the start.
    pub count: Option<(TotalId, u64)>,
    /// Where the nest begins in the input.
    pub start: usize,
    pub form: Form,
    pub deepest: u64,
    /// The size that the whole is to have.
    pub size: u64,
    /// The size that is wanted by the end of the part being written.
    pub wanted: u64,
    /// The size that must not be passed by then.
    pub limit: u64,
}
