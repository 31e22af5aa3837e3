//! Reading a list's items with its program.
//!
//! The state is saved only once for a stretch of items. When the program gives up on one, the
//! stretch is undone and run again without it, which keeps all undoing out of the loop.

use support::text::is_continuation;

use super::Reader;
use super::scanner::Scanner;
use crate::input::constraints::machine::Machine;
use crate::input::constraints::{Constraints, Location};
use crate::spec::format::fast_path::Program;
use crate::spec::format::{ByteSet, ListId};

/// The most that is run twice.
const STRETCH_BYTES: usize = 2048;
/// A short list may end soon, so its first stretch is short too.
const FIRST_STRETCH_BYTES: usize = 64;

impl Reader<'_> {
    pub(super) fn run_program(&mut self, id: ListId, program: &Program, room: u64) {
        let origin = self.input.location();
        let constraints = &mut self.constraints;
        let Some(mut machine) = Machine::load(program, id, constraints, origin.offset, 0) else {
            return;
        };
        let format = self.format;
        let (length, lines) = self.input.with_padding(|bytes| {
            let mut scanner = Scanner {
                format,
                bytes,
                position: 0,
                line: origin.line,
            };
            run_stretches(
                &mut machine,
                &mut scanner,
                constraints,
                &program.follow,
                room,
            );
            let Scanner {
                position: end,
                line,
                ..
            } = scanner;
            if end > 0 {
                machine.unload(constraints, bytes, |at| {
                    locate(at, &bytes[..end], line, origin)
                });
            }
            (end, line - origin.line)
        });
        self.input.advance_over(length, lines);
    }
}

fn run_stretches(
    machine: &mut Machine<'_>,
    scanner: &mut Scanner<'_>,
    constraints: &mut Constraints<'_>,
    follow: &ByteSet,
    mut room: u64,
) {
    let mut stretch = FIRST_STRETCH_BYTES;
    while room > 0 {
        let start = *scanner;
        machine.save(constraints);
        let outcome = run(
            machine,
            scanner,
            constraints,
            room,
            start.position + stretch,
        );
        let is_whole = outcome.is_ok() && scanner.is_past_item(follow);
        let mut redo =
            |machine: &mut Machine<'_>, constraints: &mut Constraints<'_>, items: u64| {
                *scanner = start;
                machine.restore(constraints);
                let again = run(machine, scanner, constraints, items, usize::MAX);
                debug_assert_eq!(again, Ok(items));
                items == 0 || scanner.is_past_item(follow)
            };
        let (Ok(mut taken) | Err(mut taken)) = outcome;
        if !is_whole {
            while !redo(machine, constraints, taken) {
                taken -= 1;
            }
        }
        let sound = machine.hand_over_pairs(taken, constraints);
        if sound < taken {
            redo(machine, constraints, sound);
        }
        if !is_whole || sound < taken {
            return;
        }
        room -= sound;
        stretch = STRETCH_BYTES.min(2 * stretch);
    }
}

/// A function of its own, with a copy of the scanner, so that its position stays in a register.
#[inline(never)]
fn run(
    machine: &mut Machine<'_>,
    scanner: &mut Scanner<'_>,
    constraints: &mut Constraints<'_>,
    most: u64,
    limit: usize,
) -> Result<u64, u64> {
    let mut copy = *scanner;
    let outcome = machine.run(&mut copy, constraints, most, limit);
    *scanner = copy;
    outcome
}

/// Of the position `at` in `bytes`, which begin at `origin` and end on the line `last_line`.
fn locate(at: usize, bytes: &[u8], last_line: u64, origin: Location) -> Location {
    let (before, after) = bytes.split_at(at);
    let (first_column, in_line) = match memchr::memrchr(b'\n', before) {
        Some(line_end) => (1, &before[line_end + 1..]),
        None => (origin.column, before),
    };
    let mut characters = in_line.len();
    if !in_line.is_ascii() {
        characters -= in_line
            .iter()
            .filter(|&&byte| is_continuation(byte))
            .count();
    }
    Location {
        offset: origin.offset + at as u64,
        line: last_line - memchr::memchr_iter(b'\n', after).count() as u64,
        column: first_column + characters as u64,
    }
}
