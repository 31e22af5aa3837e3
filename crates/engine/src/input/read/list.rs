//! Reading a list: deciding whether another item comes, and going on after a faulty one.
//!
//! A *step* is an item with its separator. `done` is always the number of items before it.

use support::backoff::Backoff;

use super::input::LOOKBEHIND;
use super::matcher::Mode;
use super::spacing::LINE_FEED;
use super::{Flow, Reader, Stop};
use crate::input::constraints::{ItemBounds, Location};
use crate::spec::format::{END, Layout, List, ListId};

impl Reader<'_> {
    #[inline(never)]
    pub(super) fn list(&mut self, id: ListId) -> Flow {
        let list = &self.format.lists[id];
        let bounds = self.constraints.begin_list(id, self.input.location());
        self.report_violations()?;
        let has_fast_path = bounds.is_known && self.open_fast_path(id);
        let mut backoff = Backoff::default();
        let mut last_length = 0;
        loop {
            // The fast path knows only the later steps, which may differ from the first.
            let earlier = self.constraints.items(id);
            if has_fast_path && earlier > 0 && backoff.is_due() {
                self.run_fast_path(id, last_length);
                backoff.note(self.constraints.items(id) > earlier);
            }
            let done = self.constraints.items(id);
            if !self.has_next_item(id, done, bounds)? {
                break;
            }
            let before = self.input.offset();
            self.step(id)?;
            last_length = self.input.offset() - before;
            // A forgiven space or line end takes up no input, and so could be forgiven for ever.
            if self.input.offset() == before && !list.step_start(done).may_be_empty && done > 0 {
                return Err(self.missing(list.node));
            }
        }
        if let Some(close) = list.close
            && self.constraints.items(id) > 0
        {
            self.walk(close)?;
        }
        self.constraints.end_list(id, self.input.location());
        self.report_violations()
    }

    /// Whether to read another item. A list that ends with too few or too many is reported.
    #[inline(always)]
    fn has_next_item(&mut self, id: ListId, done: u64, bounds: ItemBounds) -> Flow<bool> {
        let list = &self.format.lists[id];
        if done == bounds.max {
            self.check_surplus(id)?;
            return Ok(false);
        }
        if done < bounds.min {
            if !self.has_run_out(list, done)? {
                return Ok(true);
            }
            if !bounds.is_known {
                return Err(Stop::File);
            }
            self.too_few_items(id, done, self.input.location())?;
            return Ok(false);
        }
        if bounds.is_known {
            Ok(self.has_optional_item(list, done))
        } else {
            self.guess_next_item(list, done)
        }
    }

    fn step(&mut self, id: ListId) -> Flow {
        let list = &self.format.lists[id];
        let done = self.constraints.items(id);
        self.skip_stray_space(list.step_start(done))?;
        let start = self.input.location();
        let known_faults = self.faults.len();
        self.constraints.begin_item(id);
        let flow = self.walk_all(list.step(done));
        if self.faults.len() == known_faults {
            return flow;
        }

        // A line that does not fit may be no item at all, but what comes after the list.
        let has_wrong_shape = self.faults[known_faults..]
            .iter()
            .any(|fault| fault.is_of_shape() && fault.location.line == start.line);
        if has_wrong_shape && self.may_have_ended_early(id, done, start) {
            if !self.step_fits(list, done, start.offset, Mode::GUESS.within_line()) {
                self.faults.truncate(known_faults);
                self.too_few_items(id, done, start)?;
            }
            return Err(Stop::File);
        }
        if flow == Err(Stop::Line) && list.layout == Layout::Lines {
            self.skip_faulty_line(list, start);
            return Ok(());
        }
        flow
    }

    /// Whether an item was due at `start`, where the input could be what follows the list.
    fn may_have_ended_early(&mut self, id: ListId, done: u64, start: Location) -> bool {
        let list = &self.format.lists[id];
        let was_due = done < self.constraints.item_bounds(id).min;
        let is_in_buffer = self.input.offset() - start.offset < LOOKBEHIND;
        list.layout != Layout::Inline
            && was_due
            && is_in_buffer
            && self.could_end(list, done, start.offset, Mode::GUESS)
    }

    /// Gives up on the item that began at `start`, so that the list resumes on the next line.
    fn skip_faulty_line(&mut self, list: &List, start: Location) {
        if self.input.location().line == start.line {
            self.input.skip_line();
        }
        let item = self.format.uses[list.item].node;
        self.constraints.mark_faulty(item, start);
    }

    /// Whether another item comes, when either answer would keep the count in bounds.
    ///
    /// For a valid input this is pest's answer: an item comes if it matches. For any other, it is
    /// the answer that leads to the better message.
    fn has_optional_item(&mut self, list: &List, done: u64) -> bool {
        let here = self.input.offset();
        let next = self.input.next();
        let may_follow = self.format.nodes[list.node].follow.contains(next);
        if may_follow && !list.step_start(done).allows(next) && !self.input.is_gap(here) {
            return false;
        }
        let could_be_either = may_follow || list.close.is_some() || self.input.is_gap(here);
        if list.step_start(done).bytes.contains(next) && !could_be_either && !list.is_guarded {
            return true;
        }
        if self.could_end_here(list, done) {
            return self.step_fits(list, done, here, Mode::STRICT);
        }
        !self.is_stopped_by_guard(list, done) && !self.is_exhausted(list, done)
    }

    /// Whether the list could end at the cursor, with or without slips.
    pub(super) fn could_end_here(&mut self, list: &List, done: u64) -> bool {
        let here = self.input.offset();
        self.could_end(list, done, here, Mode::STRICT)
            || self.could_end(list, done, here, Mode::LOOSE)
    }

    /// Whether a guard, such as the `!end` of `(!end ~ x)*`, rules out another item.
    fn is_stopped_by_guard(&mut self, list: &List, done: u64) -> bool {
        if !list.is_guarded {
            return false;
        }
        let guard = list.step(done)[0];
        !self.fits_here(guard, Mode::STRICT) && !self.fits_here(guard, Mode::LOOSE)
    }

    /// Whether another item comes in a list whose count was faulty. Any doubt ends the reading.
    fn guess_next_item(&mut self, list: &List, done: u64) -> Flow<bool> {
        let here = self.input.offset();
        let has_item = self.step_fits(list, done, here, Mode::GUESS.within_line());
        let could_end = self.could_end(list, done, here, Mode::GUESS);
        if has_item == could_end {
            return Err(Stop::File);
        }
        Ok(has_item)
    }

    /// Whether the line or the file that the list lies in has nothing left for an item.
    fn is_exhausted(&mut self, list: &List, done: u64) -> bool {
        let here = self.input.offset();
        let end = self.input.after_surplus(here);
        let is_blank = if list.layout == Layout::Inline {
            self.input.is_rest_of_line_blank(here)
        } else {
            let next = self.input.at(end);
            next == END || (next == LINE_FEED && self.input.at(end + 1) == END)
        };
        is_blank && !self.step_fits(list, done, here, Mode::STRICT)
    }

    /// Whether an item that is due is plainly not there.
    fn has_run_out(&mut self, list: &List, done: u64) -> Flow<bool> {
        self.skip_stray_space(list.step_start(done))?;
        let here = self.input.offset();
        if self.input.is_gap(here) && self.is_exhausted(list, done) {
            return Ok(true);
        }
        let can_start = list.step_start(done).allows(self.input.next()) || self.input.is_gap(here);
        Ok(!can_start && self.could_end(list, done, here, Mode::GUESS))
    }
}
