//! Reading a list: where it ends, and what to say when it has too few or too many items.

use super::input::LOOKBEHIND;
use super::matcher::{Fit, Mode};
use super::spacing::LINE_FEED;
use super::{Flow, Reader, Stop};
use crate::input::constraints::Location;
use crate::spec::format::{END, FILE, Layout, List, ListId, NodeId};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{counted, plural, quote};

impl Reader<'_> {
    #[inline(never)]
    pub(super) fn list(&mut self, id: ListId) -> Flow {
        let list = &self.format.lists[id];
        let item_bounds = self.constraints.begin_list(id, self.input.location());
        self.report_violations()?;
        let has_fast_path = item_bounds.is_known && self.open_fast_path(id);
        loop {
            if has_fast_path && (self.constraints.items(id) > 0 || list.steps[0] == list.steps[1]) {
                self.run_fast_path(id)?;
            }
            let done = self.constraints.items(id);
            if done == item_bounds.max {
                self.check_surplus(id)?;
                break;
            }
            if done < item_bounds.min {
                if self.has_run_out(list, done)? {
                    if !item_bounds.is_known {
                        return Err(Stop::File);
                    }
                    self.shortfall(id, done, self.input.location())?;
                    break;
                }
            } else if !(if item_bounds.is_known {
                self.wants_item(list, done)
            } else {
                self.guess_item(list, done)?
            }) {
                break;
            }
            let before = self.input.offset();
            self.step(id)?;
            // A forgiven space or line end takes up no input, and so could be forgiven for ever.
            if self.input.offset() == before && !list.step_start(done).may_be_empty && done > 0 {
                return Err(self.missing(list.node));
            }
        }
        if let Some(close) = list.close.filter(|_| self.constraints.items(id) > 0) {
            self.walk(close)?;
        }
        self.constraints.end_list(id, self.input.location());
        self.report_violations()
    }

    fn step(&mut self, id: ListId) -> Flow {
        let list = &self.format.lists[id];
        let done = self.constraints.items(id);
        self.approach(list.step_start(done))?;
        let (start, known_faults) = (self.input.location(), self.faults.len());
        self.constraints.begin_item(id);
        let flow = list.step(done).iter().try_for_each(|&node| self.walk(node));
        if self.faults.len() == known_faults {
            return flow;
        }

        // A line that does not fit may be no item at all, but what comes after the list.
        let is_misshapen = self.faults[known_faults..]
            .iter()
            .any(|fault| fault.is_of_shape() && fault.location.line == start.line);
        if is_misshapen
            && list.layout != Layout::Inline
            && done < self.constraints.item_bounds(id).min
            && self.input.offset() - start.offset < LOOKBEHIND
            && self.could_end(list, done, start.offset, Mode::GUESS)
        {
            if !self.step_fits(list, done, start.offset, Mode::GUESS.at_a_glance()) {
                self.faults.truncate(known_faults);
                self.shortfall(id, done, start)?;
            }
            return Err(Stop::File);
        }
        if flow == Err(Stop::Line) && list.layout == Layout::Lines {
            if self.input.location().line == start.line {
                self.input.skip_line();
            }
            self.constraints
                .mark_faulty(self.format.uses[list.item].node, start);
            return Ok(());
        }
        flow
    }

    /// Whether another item comes, when either answer would keep the count in bounds.
    ///
    /// For a valid input this is pest's answer: an item comes if it matches. For any other, it is
    /// the answer that leads to the better message.
    fn wants_item(&mut self, list: &List, done: u64) -> bool {
        let (here, next) = (self.input.offset(), self.input.next());
        let could_be_either = self.format.nodes[list.node].follow.contains(next)
            || list.close.is_some()
            || self.input.is_gap(here);
        if list.step_start(done).bytes.contains(next) && !could_be_either && !list.is_guarded {
            return true;
        }
        if [Mode::STRICT, Mode::LOOSE]
            .into_iter()
            .any(|mode| self.could_end(list, done, here, mode))
        {
            return self.step_fits(list, done, here, Mode::STRICT);
        }
        let lead = list.step(done)[0];
        let is_barred = list.is_guarded
            && [Mode::STRICT, Mode::LOOSE]
                .into_iter()
                .all(|mode| self.fit_here(lead, mode) == Fit::No);
        !is_barred && !self.is_exhausted(list, done)
    }

    /// Like `wants_item`, for a list whose count was faulty. It goes on only where there is no doubt.
    fn guess_item(&mut self, list: &List, done: u64) -> Flow<bool> {
        let here = self.input.offset();
        let has_item = self.step_fits(list, done, here, Mode::GUESS.at_a_glance());
        if has_item == self.could_end(list, done, here, Mode::GUESS) {
            Err(Stop::File)
        } else {
            Ok(has_item)
        }
    }

    /// Whether the line or the file that the list lies in has nothing left for an item.
    fn is_exhausted(&mut self, list: &List, done: u64) -> bool {
        let here = self.input.offset();
        let end = self.input.after_surplus(here);
        let is_blank = match list.layout {
            Layout::Inline => self.input.is_rest_of_line_blank(here),
            _ => {
                self.input.at(end) == END
                    || (self.input.at(end) == LINE_FEED && self.input.at(end + 1) == END)
            }
        };
        is_blank && !self.step_fits(list, done, here, Mode::STRICT)
    }

    /// Whether an item that is due is plainly not there.
    fn has_run_out(&mut self, list: &List, done: u64) -> Flow<bool> {
        self.approach(list.step_start(done))?;
        let here = self.input.offset();
        if self.input.is_gap(here) && self.is_exhausted(list, done) {
            return Ok(true);
        }
        let can_start = list.step_start(done).allows(self.input.next()) || self.input.is_gap(here);
        Ok(!can_start && self.could_end(list, done, here, Mode::GUESS))
    }

    /// Reports that the list ends at `location`, after only `found` items.
    #[cold]
    fn shortfall(&mut self, id: ListId, found: u64, location: Location) -> Flow {
        let (list, item_bounds) = (&self.format.lists[id], self.constraints.item_bounds(id));
        let (subject, noun) = self.holder_and_noun(list);
        let message = match item_bounds.min == item_bounds.max {
            true => {
                format!(
                    "{subject} has {found} of {} {}",
                    item_bounds.min,
                    if item_bounds.min == 1 {
                        noun
                    } else {
                        plural(&noun)
                    }
                )
            }
            false => format!(
                "{subject} has {}, fewer than the minimum of {}",
                counted(found, &noun),
                item_bounds.min
            ),
        };
        self.count_fault(id, found, location, &message)?;
        // After missing lines, nothing says which of the later ones are what they seem.
        if list.layout == Layout::Inline {
            Ok(())
        } else {
            Err(Stop::File)
        }
    }

    /// At the end of a full list, reports and passes over any items that can be nothing else.
    fn check_surplus(&mut self, id: ListId) -> Flow {
        let list = &self.format.lists[id];
        let promised = self.constraints.items(id);
        let may_be_item =
            list.step_start(promised).allows(self.input.next()) || self.input.next() != LINE_FEED;
        if !may_be_item
            || list.step_start(promised).may_be_empty
            || (list.max == 1 && list.count.is_none())
            || !self.is_surplus(list, promised)
        {
            return Ok(());
        }
        let first = self.input.after_blanks(self.input.offset());
        let location = self.input.location_at(first);
        let snippet = self.input.snippet(first, first);
        let mut found = promised;
        while list.layout != Layout::Blocks && self.is_surplus(list, found) {
            let here = self.input.offset();
            match self
                .matcher(list.node, Mode::GUESS)
                .fit_all(list.step(found), here)
            {
                Fit::To(end) if end > here => self.input.advance_to(end),
                _ => break,
            }
            found += 1;
        }

        let ((subject, noun), item_bounds) =
            (self.holder_and_noun(list), self.constraints.item_bounds(id));
        let allowed = if item_bounds.min == item_bounds.max {
            format!("the {promised} expected")
        } else {
            format!("the maximum of {promised}")
        };
        let message = match found > promised {
            true => format!(
                "{subject} has {}, more than {allowed}",
                counted(found, &noun)
            ),
            false => format!("{subject} has more {} than {allowed}", plural(&noun)),
        };
        let known_faults = self.faults.len();
        let flow = self.count_fault(id, found, location, &message);
        // A long surplus has pushed its own start out of the buffer.
        if let Some(fault) = self.faults.get_mut(known_faults) {
            fault.snippet = snippet;
        }
        if found > promised {
            flow
        } else {
            Err(Stop::File)
        }
    }

    fn is_surplus(&mut self, list: &List, done: u64) -> bool {
        let here = self.input.offset();
        !self.could_end(list, done, here, Mode::STRICT)
            && !self.could_end(list, done, here, Mode::LOOSE)
            && self.step_fits(list, done, here, Mode::GUESS.at_a_glance())
    }

    fn count_fault(&mut self, id: ListId, found: u64, location: Location, message: &str) -> Flow {
        let list = &self.format.lists[id];
        self.constraints
            .mark_faulty(self.format.uses[list.item].node, location);
        if list.is_driven
            && self.constraints.is_repeat(
                list.node,
                format!("{found} of {}", self.constraints.item_bounds(id).max),
            )
        {
            return Ok(());
        }
        let working = list.count.as_ref().map_or(String::new(), |count| {
            self.constraints.working_if_variable(count)
        });
        // The message names the holder, so the note says only what lies around that, if anything does.
        let named = self.holder(list).filter(|&(_, outer)| {
            self.format
                .lists_around(self.format.lists[outer].node)
                .next()
                .is_none()
        });
        self.shape_fault(
            named.map_or(list.node, |(_, outer)| self.format.lists[outer].node),
            location,
            0,
            Diagnostic::error(message).note(working),
        )
    }

    /// The item of an outer list that `list` is directly part of, and that outer list.
    fn holder(&self, list: &List) -> Option<(NodeId, ListId)> {
        let format = self.format;
        let outer = format
            .lists_around(list.node)
            .find(|&outer| format.lists[outer].max > 1)?;
        let is_same_scale =
            list.layout != Layout::Inline || format.lists[outer].layout != Layout::Blocks;
        is_same_scale.then_some((format.uses[format.lists[outer].item].node, outer))
    }

    /// What has the items, and what to call one: "row 3 of 3" and "value".
    fn holder_and_noun(&self, list: &List) -> (String, String) {
        let format = self.format;
        let (item, holder) = (&format.uses[list.item], self.holder(list));
        let subject = match (holder, list.layout) {
            (Some((_, outer)), _) => self.constraints.item_name(outer),
            (None, Layout::Inline) => "the line".to_owned(),
            (None, _) => match format
                .uses_around(list.node)
                .find(|&outer| format.uses[outer].rule.is_some())
            {
                Some(outer) if outer != FILE => quote(format.field_name(outer)),
                _ => "the file".to_owned(),
            },
        };
        let is_only_number = |node: NodeId| {
            format.uses_within(node).all(|id| {
                format.uses[id].number.is_none()
                    || format.subtree(list.node).contains(&format.uses[id].node)
            })
        };
        let noun = match item.number {
            Some(_) if holder.is_some_and(|(node, _)| is_only_number(node)) => "value".to_owned(),
            Some(_) => format!("{} value", quote(format.name(list.item))),
            // A name such as `e` or `points` has no plural that reads well.
            None if format.name(list.item).len() < 3 || format.name(list.item).ends_with('s') => {
                format!("{} item", quote(format.name(list.item)))
            }
            None => format.name(list.item).to_owned(),
        };
        (subject, noun)
    }
}
