//! Reading a list: deciding whether another item comes, and going on after a faulty one.
//!
//! A *step* is an item with its separator, and `done` is always the number of items before it.
//! Whether another step comes depends on where `done` stands in the list's bounds:
//!
//! - Below the minimum, an item is due. The list ends early only if it has plainly run out.
//! - At the maximum, the list ends. What follows is a surplus only if it can be nothing else.
//! - In between, the answer is pest's: an item comes if it matches.
//! - After a faulty `count` there are no bounds to trust, and any doubt ends the reading.
//!
//! Before each step but the first, the fast path takes as many items as it can.

use support::diagnostic::Diagnostic;

use super::bytes::{Bytes, LINE_FEED};
use super::fast_path::FastReader;
use super::faults::FaultKind;
use super::input::LOOKBEHIND;
use super::matcher::{Fit, Mode};
use super::{Flow, Halt, Reader};
use crate::input::constraints::{ItemBounds, Location, Span};
use crate::spec::format::{END, Layout, List, ListId};

/// One match of a list, which is being read.
pub(super) struct ListReader<'r, 'a> {
    reader: &'r mut Reader<'a>,
    id: ListId,
    list: &'a List,
    bounds: ItemBounds,
}

impl<'a> ListReader<'_, 'a> {
    /// Reads the list `id` at the reader's cursor.
    #[inline(never)]
    pub(super) fn read(reader: &mut Reader<'a>, id: ListId) -> Flow {
        let list = &reader.format.lists[id];
        let bounds = reader.constraints.begin_list(id, reader.input.location());
        reader.report_violations()?;
        ListReader {
            reader,
            id,
            list,
            bounds,
        }
        .steps()?;
        if let Some(close) = list.close
            && reader.constraints.items(id) > 0
        {
            reader.walk(close)?;
        }
        reader.constraints.end_list(id, reader.input.location());
        reader.report_violations()
    }

    fn steps(mut self) -> Flow {
        let mut fast_path = FastReader::open(self.reader, self.id);
        let mut last_length = 0;
        loop {
            if let Some(fast_path) = &mut fast_path {
                fast_path.run(self.reader, last_length);
            }
            let done = self.reader.constraints.items(self.id);
            if !self.has_next_item(done)? {
                return Ok(());
            }
            let before = self.here();
            self.step(done)?;
            last_length = self.here() - before;
            // A forgiven space or line end takes up no input, and so could be forgiven for ever.
            if last_length == 0 && done > 0 && !self.list.step_start(done).may_be_empty {
                return Err(self.reader.missing(self.list.node));
            }
        }
    }

    fn here(&self) -> u64 {
        self.reader.input.offset()
    }

    /// Whether to read another item. A list that ends with too few or too many is reported.
    #[inline(always)]
    fn has_next_item(&mut self, done: u64) -> Flow<bool> {
        if done == self.bounds.max {
            self.check_surplus(done)?;
            return Ok(false);
        }
        if done < self.bounds.min {
            if !self.has_run_out(done)? {
                return Ok(true);
            }
            if !self.bounds.is_known {
                return Err(Halt::File);
            }
            self.too_few_items(done, self.reader.input.location())?;
            return Ok(false);
        }
        if self.bounds.is_known {
            Ok(self.has_optional_item(done))
        } else {
            self.guess_next_item(done)
        }
    }

    fn step(&mut self, done: u64) -> Flow {
        let (reader, list) = (&mut *self.reader, self.list);
        reader.skip_stray_space(list.step_start(done))?;
        let start = reader.input.location();
        let known_faults = reader.faults.len();
        reader.constraints.begin_item(self.id);
        let flow = reader.walk_all(list.step(done));
        if reader.faults.len() == known_faults {
            return flow;
        }

        // A line that does not fit may be no item at all, but what comes after the list.
        let has_wrong_shape = reader.faults[known_faults..]
            .iter()
            .any(|fault| fault.is_of_shape() && fault.location.line == start.line);
        if has_wrong_shape && self.may_have_ended_early(done, start) {
            if !self.step_fits(done, start.offset, Mode::GUESS.within_line()) {
                self.reader.faults.truncate(known_faults);
                self.too_few_items(done, start)?;
            }
            return Err(Halt::File);
        }
        if flow == Err(Halt::Line) && list.layout == Layout::Lines {
            // The item is given up, and the list resumes on the next line.
            if self.reader.input.location().line == start.line {
                self.reader.input.skip_line();
            }
            self.mark_items_faulty(start);
            return Ok(());
        }
        flow
    }

    fn mark_items_faulty(&mut self, location: Location) {
        let item = self.reader.format.item_node(self.id);
        self.reader.constraints.mark_faulty(item, location);
    }

    /// Whether an item was due at `start`, where the input could be what follows the list.
    fn may_have_ended_early(&mut self, done: u64, start: Location) -> bool {
        let was_due = done < self.bounds.min;
        let is_in_buffer = self.here() - start.offset < LOOKBEHIND;
        self.list.layout != Layout::Inline
            && was_due
            && is_in_buffer
            && self.could_end(done, start.offset, Mode::GUESS)
    }

    /// Whether another item comes, when either answer would keep the count in bounds.
    ///
    /// For a valid input this is pest's answer: an item comes if it matches. For any other, it is
    /// the answer that leads to the better message.
    fn has_optional_item(&mut self, done: u64) -> bool {
        let (here, list) = (self.here(), self.list);
        let (start, input) = (list.step_start(done), &mut self.reader.input);
        let next = input.next();
        let may_follow = self.reader.format.nodes[list.node].follow.contains(next);
        if may_follow && !start.allows(next) && !input.is_gap(here) {
            return false;
        }
        let could_be_either = may_follow || list.close.is_some() || input.is_gap(here);
        if start.bytes.contains(next) && !could_be_either && !list.is_guarded {
            return true;
        }
        if self.could_end_here(done) {
            return self.step_fits(done, here, Mode::STRICT);
        }
        !self.is_stopped_by_guard(done) && !self.is_exhausted(done)
    }

    /// Whether a guard, such as the `!end` of `(!end ~ x)*`, rules out another item.
    fn is_stopped_by_guard(&mut self, done: u64) -> bool {
        if !self.list.is_guarded {
            return false;
        }
        let guard = self.list.step(done)[0];
        !self.reader.fits_here(guard, Mode::STRICT) && !self.reader.fits_here(guard, Mode::LOOSE)
    }

    /// Whether another item comes in a list whose count was faulty. Any doubt ends the reading.
    fn guess_next_item(&mut self, done: u64) -> Flow<bool> {
        let here = self.here();
        let has_item = self.step_fits(done, here, Mode::GUESS.within_line());
        let could_end = self.could_end(done, here, Mode::GUESS);
        if has_item == could_end {
            return Err(Halt::File);
        }
        Ok(has_item)
    }

    /// Whether the line or the file that the list lies in has nothing left for an item.
    fn is_exhausted(&mut self, done: u64) -> bool {
        let here = self.here();
        let end = self.reader.input.after_surplus(here);
        let is_blank = if self.list.layout == Layout::Inline {
            self.reader.input.is_rest_of_line_blank(here)
        } else {
            let next = self.reader.input.at(end);
            next == END || (next == LINE_FEED && self.reader.input.at(end + 1) == END)
        };
        is_blank && !self.step_fits(done, here, Mode::STRICT)
    }

    /// Whether an item that is due is plainly not there.
    fn has_run_out(&mut self, done: u64) -> Flow<bool> {
        self.reader.skip_stray_space(self.list.step_start(done))?;
        let here = self.here();
        if self.reader.input.is_gap(here) && self.is_exhausted(done) {
            return Ok(true);
        }
        let can_start = self.list.step_start(done).allows(self.reader.input.next())
            || self.reader.input.is_gap(here);
        Ok(!can_start && self.could_end(done, here, Mode::GUESS))
    }

    /// Whether the list could end at the cursor, with or without slips.
    fn could_end_here(&mut self, done: u64) -> bool {
        let here = self.here();
        self.could_end(done, here, Mode::STRICT) || self.could_end(done, here, Mode::LOOSE)
    }

    /// Whether the input could go on at `at` if the list ended there. Unless `mode` is a guess, a
    /// "no" is certain.
    fn could_end(&mut self, done: u64, at: u64, mode: Mode) -> bool {
        let mut matcher = self.reader.matcher(self.list.node, mode.within_line());
        matcher.fits_after_list(self.list, done, at)
    }

    fn step_fit(&mut self, done: u64, at: u64, mode: Mode) -> Fit {
        let mut matcher = self.reader.matcher(self.list.node, mode);
        matcher.fit_all(self.list.step(done), at)
    }

    fn step_fits(&mut self, done: u64, at: u64, mode: Mode) -> bool {
        self.step_fit(done, at, mode) != Fit::No
    }

    /// Reports that the list ends at `location`, after only `found` items.
    #[cold]
    fn too_few_items(&mut self, found: u64, location: Location) -> Flow {
        self.mark_items_faulty(location);
        let diagnostic = self.reader.constraints.wording().too_few(self.id, found);
        self.count_fault(found, location, diagnostic)?;
        // After missing lines, nothing says which of the later ones are what they seem.
        if self.list.layout != Layout::Inline {
            return Err(Halt::File);
        }
        Ok(())
    }

    /// Reports and passes over what follows a full list, if it can be nothing but more items.
    fn check_surplus(&mut self, done: u64) -> Flow {
        let start = self.list.step_start(done);
        let next = self.reader.input.next();
        let may_be_item = start.allows(next) || next != LINE_FEED;
        let is_option = self.list.max == 1 && self.list.count.is_none();
        if !may_be_item || start.may_be_empty || is_option || !self.is_surplus(done) {
            return Ok(());
        }
        self.too_many_items(done)
    }

    /// Whether an item stands at the cursor, and nothing that follows the list could.
    fn is_surplus(&mut self, done: u64) -> bool {
        !self.could_end_here(done) && self.step_fits(done, self.here(), Mode::GUESS.within_line())
    }

    #[cold]
    fn too_many_items(&mut self, allowed: u64) -> Flow {
        let input = &mut self.reader.input;
        let first = input.after_blanks(input.offset());
        let location = input.location_at(first);
        // Taken now, since a long surplus pushes its own start out of the buffer.
        let snippet = input.snippet(Span::word_at(location));
        let found = self.skip_surplus(allowed);
        let is_counted = found > allowed;

        self.mark_items_faulty(location);
        let wording = self.reader.constraints.wording();
        let diagnostic = wording.too_many(self.id, is_counted.then_some(found));
        let known_faults = self.reader.faults.len();
        let flow = self.count_fault(found, location, diagnostic);
        if let Some(fault) = self.reader.faults.get_mut(known_faults) {
            fault.snippet = snippet;
        }
        if is_counted { flow } else { Err(Halt::File) }
    }

    /// Moves over the items after the first `done`, and says how many there are in all.
    fn skip_surplus(&mut self, mut done: u64) -> u64 {
        while self.list.layout != Layout::Blocks && self.is_surplus(done) {
            match self.step_fit(done, self.here(), Mode::GUESS) {
                Fit::To(end) if end > self.here() => self.reader.input.advance_to(end),
                _ => break,
            }
            done += 1;
        }
        done
    }

    fn count_fault(&mut self, found: u64, location: Location, diagnostic: Diagnostic) -> Flow {
        let reader = &mut *self.reader;
        let summary = format!("{found} of {}", self.bounds.max);
        if self.list.is_driven && reader.constraints.is_repeat(self.list.node, summary) {
            return Ok(());
        }
        reader.report(FaultKind::Shape, Span::word_at(location), diagnostic)
    }
}
