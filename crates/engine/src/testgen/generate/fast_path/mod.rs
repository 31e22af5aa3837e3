//! Writing many items of a list in one loop, with the list's fast path.
//!
//! `bulk` writes rows and cells that no key relates. Any other item is written by running the
//! list's program with a `writer`, which draws each value from its `source`. The builder writes
//! the first item, and whichever the fast path cannot.

mod bulk;
mod source;
mod writer;

use super::builder::Builder;
use super::choices::TRIES;
use super::units::push_start;
use crate::input::constraints::machine::Machine;
use crate::input::constraints::{Location, PREFETCHED_EDGES};
use crate::input::read::trial::{self, Miss};
use crate::spec::format::fast_path::{Program, Separator};
use crate::spec::format::{FastPath, ListId};
use writer::Writer;

/// A program takes a while to set up, and its values come less near to what asserts allow.
const FEWEST_FOR_PROGRAM: u64 = 200;
/// After so many items the builder writes one, which may lie right at the bound of an assert.
const STRETCH: u64 = 1024;

impl Builder<'_> {
    /// Writes some of the `left` items of a list that has begun, and says how many.
    pub(super) fn write_fast(&mut self, id: ListId, left: u64) -> u64 {
        let written = match &self.format.lists[id].fast_path {
            _ if self.growth.is_some() => None,
            Some(FastPath::Row(row)) => self.write_rows(id, row, left),
            Some(FastPath::Cells(cells)) => self.write_cells(id, cells, left),
            Some(FastPath::Program(program))
                if self.context.lists[id].length >= FEWEST_FOR_PROGRAM =>
            {
                // The last item must settle whatever the list as a whole is to meet.
                self.run_program(id, program, STRETCH.min(left - 1), left)
            }
            _ => None,
        };
        written.unwrap_or(0)
    }

    fn run_program(&mut self, id: ListId, program: &Program, most: u64, left: u64) -> Option<u64> {
        let format = self.format;
        let sources = self.sources(id, program)?;
        let step = format.lists[id].step(1);
        let guards = &step[..step
            .iter()
            .take_while(|&&node| format.is_lookahead(node))
            .count()];
        let context = &mut self.context;
        let constraints = &mut context.constraints;
        let mut machine = Machine::load(program, id, constraints, 0, self.out.len())?;
        let earlier_failures = self.choices.failures;
        let mut writer = Writer {
            analysis: context.analysis,
            choices: &mut self.choices,
            out: &mut self.out,
            list: id,
            plan: &context.lists[id],
            sources: &sources,
            later: left - 1,
            hint: None,
        };
        let mut done = 0;
        while done < most && writer.choices.failures < earlier_failures + TRIES {
            let start = writer.out.len();
            if done % PREFETCHED_EDGES as u64 == 0 {
                let position = (writer.plan.length - writer.later - 1) as usize;
                let coming = writer.plan.edges.get(position..).unwrap_or_default();
                constraints.prefetch_edges(id, &coming[..coming.len().min(PREFETCHED_EDGES)]);
            }
            machine.save(constraints);
            let is_sound = machine.run(&mut writer, constraints, 1, usize::MAX).is_ok()
                && (guards.is_empty()
                    || !matches!(trial::fit(format, guards, writer.out, start), Err(Miss::No)))
                && machine.hand_over_pairs(1, constraints) == 1;
            if is_sound {
                done += 1;
                writer.later -= 1;
                writer.hint = None;
                writer.choices.failures = earlier_failures;
            } else {
                machine.restore(constraints);
                writer.out.truncate(start);
                writer.choices.failures += 1;
            }
        }
        self.choices.failures = earlier_failures;
        if done > 0 {
            let locate = |at: usize| Location {
                offset: at as u64,
                line: 1,
                column: 1,
            };
            machine.unload(constraints, &self.out, locate);
        }
        Some(done)
    }
}

#[inline]
fn push_separator(out: &mut Vec<u8>, separator: Separator) {
    push_start(out, separator.word, separator.length.into());
}
