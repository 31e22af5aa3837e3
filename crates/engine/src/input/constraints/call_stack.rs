//! The open calls of a machine's subroutine.
//!
//! A call that was given up on, as at the end of the buffer, is left to the walk. The lists inside it
//! have programs too, which would meet the calls inside that one and give up on each in turn. So
//! the starts of all the open calls are noted, and no program makes those calls again.

use super::Constraints;
use crate::spec::format::MAX_NESTING;
use crate::spec::format::fast_path::{Distance, Subroutine};

#[derive(Default)]
pub(super) struct CallStack {
    /// Where each call began, and the jump back from it.
    frames: Vec<(usize, Distance)>,
    /// The registers of each caller, one after another.
    saved: Vec<i64>,
    /// How many calls may be open.
    room: u64,
    /// The position of the next call that has been given up on.
    pub barrier: Option<usize>,
}

impl CallStack {
    /// A stack for tokens whose first byte is at the offset `origin`.
    pub(super) fn new(subroutine: &Subroutine, constraints: &Constraints<'_>, origin: u64) -> Self {
        let deepest = constraints.format.uses[subroutine.rule]
            .depth
            .unwrap_or(MAX_NESTING);
        let room = deepest.saturating_sub(constraints.depth(subroutine.rule));
        let abandoned = constraints.abandoned_calls.range(origin..).next();
        Self {
            room: room.min(MAX_NESTING - constraints.nesting),
            barrier: abandoned.map(|offset| (offset - origin) as usize),
            ..Self::default()
        }
    }

    #[inline(never)]
    pub(super) fn call(
        &mut self,
        position: usize,
        back: Distance,
        registers: &[i64],
    ) -> Option<()> {
        if self.frames.len() as u64 == self.room || self.barrier == Some(position) {
            return None;
        }
        self.frames.push((position, back));
        self.saved.extend_from_slice(registers);
        Some(())
    }

    /// Gives the caller its `registers` again, and returns the jump back to it.
    #[inline(never)]
    pub(super) fn come_back(
        &mut self,
        subroutine: &Subroutine,
        registers: &mut [i64],
    ) -> Option<Distance> {
        let (_, back) = self.frames.pop()?;
        let start = self.saved.len() - registers.len();
        let callers = &mut self.saved[start..];
        for &total in &subroutine.totals {
            callers[usize::from(total)] = registers[usize::from(total)];
        }
        registers.copy_from_slice(callers);
        self.saved.truncate(start);
        Some(back)
    }

    /// Leaves the open calls to the walk.
    pub(super) fn abandon(&mut self, constraints: &mut Constraints<'_>, origin: u64) {
        let abandoned = &mut constraints.abandoned_calls;
        while abandoned.first().is_some_and(|&offset| offset < origin) {
            abandoned.pop_first();
        }
        abandoned.extend(
            self.frames
                .drain(..)
                .map(|(position, _)| origin + position as u64),
        );
        self.saved.clear();
    }
}
