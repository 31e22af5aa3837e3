//! Reporting a list with too few or too many items: "row 3 of 3 has 4 of 5 values".

use support::diagnostic::Diagnostic;
use support::text::{counted, plural, quote};

use super::faults::Cause;
use super::matcher::{Fit, Mode};
use super::spacing::LINE_FEED;
use super::{Flow, Reader, Stop};
use crate::input::constraints::{Location, Span};
use crate::spec::format::{FILE, Layout, List, ListId, NodeId};

impl Reader<'_> {
    /// Reports that the list ends at `location`, after only `found` items.
    #[cold]
    pub(super) fn too_few_items(&mut self, id: ListId, found: u64, location: Location) -> Flow {
        let list = &self.format.lists[id];
        let bounds = self.constraints.item_bounds(id);
        let holder = self.holder_name(list);
        let noun = self.item_noun(list);
        let message = match bounds.exact() {
            Some(1) => format!("{holder} has {found} of 1 {noun}"),
            Some(count) => format!("{holder} has {found} of {count} {}", plural(&noun)),
            None => {
                let items = counted(found, &noun);
                format!(
                    "{holder} has {items}, fewer than the minimum of {}",
                    bounds.min
                )
            }
        };
        self.count_fault(id, found, location, &message)?;
        // After missing lines, nothing says which of the later ones are what they seem.
        if list.layout != Layout::Inline {
            return Err(Stop::File);
        }
        Ok(())
    }

    /// At the end of a full list, reports and passes over any items that can be nothing else.
    pub(super) fn check_surplus(&mut self, id: ListId) -> Flow {
        let list = &self.format.lists[id];
        let done = self.constraints.items(id);
        let start = list.step_start(done);
        let next = self.input.next();
        let may_be_item = start.allows(next) || next != LINE_FEED;
        let is_option = list.max == 1 && list.count.is_none();
        if !may_be_item || start.may_be_empty || is_option || !self.is_surplus(list, done) {
            return Ok(());
        }
        self.too_many_items(id, done)
    }

    /// Whether an item stands at the cursor, and nothing that follows the list could.
    fn is_surplus(&mut self, list: &List, done: u64) -> bool {
        let here = self.input.offset();
        !self.could_end_here(list, done)
            && self.step_fits(list, done, here, Mode::GUESS.within_line())
    }

    fn too_many_items(&mut self, id: ListId, allowed: u64) -> Flow {
        let list = &self.format.lists[id];
        let first = self.input.after_blanks(self.input.offset());
        let location = self.input.location_at(first);
        // Taken now, since a long surplus pushes its own start out of the buffer.
        let snippet = self.input.snippet(Span::word_at(location));
        let found = self.skip_surplus(list, allowed);
        let is_counted = found > allowed;

        let holder = self.holder_name(list);
        let noun = self.item_noun(list);
        let limit = match self.constraints.item_bounds(id).exact() {
            Some(_) => format!("the {allowed} expected"),
            None => format!("the maximum of {allowed}"),
        };
        let message = if is_counted {
            format!("{holder} has {}, more than {limit}", counted(found, &noun))
        } else {
            format!("{holder} has more {} than {limit}", plural(&noun))
        };
        let known_faults = self.faults.len();
        let flow = self.count_fault(id, found, location, &message);
        if let Some(fault) = self.faults.get_mut(known_faults) {
            fault.snippet = snippet;
        }
        if is_counted { flow } else { Err(Stop::File) }
    }

    /// Moves over the items after the first `done`, and says how many there are in all.
    fn skip_surplus(&mut self, list: &List, mut done: u64) -> u64 {
        while list.layout != Layout::Blocks && self.is_surplus(list, done) {
            let here = self.input.offset();
            let mut matcher = self.matcher(list.node, Mode::GUESS);
            match matcher.fit_all(list.step(done), here) {
                Fit::To(end) if end > here => self.input.advance_to(end),
                _ => break,
            }
            done += 1;
        }
        done
    }

    fn count_fault(&mut self, id: ListId, found: u64, location: Location, message: &str) -> Flow {
        let list = &self.format.lists[id];
        let item = self.format.uses[list.item].node;
        self.constraints.mark_faulty(item, location);
        if list.is_driven {
            let summary = format!("{found} of {}", self.constraints.item_bounds(id).max);
            if self.constraints.is_repeat(list.node, summary) {
                return Ok(());
            }
        }
        let mut diagnostic = Diagnostic::error(message);
        if let Some(count) = &list.count {
            diagnostic = diagnostic.note(self.constraints.limits_note(count));
        }
        let node = self.context_node(list);
        self.report_at(node, Cause::Shape, Span::word_at(location), diagnostic)
    }

    /// The node whose place the note gives. The message names the holder, so there is no note if
    /// nothing lies around that.
    fn context_node(&self, list: &List) -> NodeId {
        if let Some(holder) = self.holder(list) {
            let node = self.format.lists[holder].node;
            if self.format.lists_around(node).next().is_none() {
                return node;
            }
        }
        list.node
    }

    /// The outer list whose item `list` is directly part of.
    fn holder(&self, list: &List) -> Option<ListId> {
        let format = self.format;
        let mut around = format.lists_around(list.node);
        let outer = around.find(|&outer| format.lists[outer].max > 1)?;
        // A row within a block belongs to its line.
        if list.layout == Layout::Inline && format.lists[outer].layout == Layout::Blocks {
            return None;
        }
        Some(outer)
    }

    /// What has the items: "row 3 of 3", or "the file".
    fn holder_name(&self, list: &List) -> String {
        let format = self.format;
        if let Some(holder) = self.holder(list) {
            return self.constraints.item_name(holder);
        }
        if list.layout == Layout::Inline {
            return "the line".to_owned();
        }
        let mut around = format.uses_around(list.node);
        match around.find(|&outer| format.uses[outer].rule.is_some()) {
            Some(outer) if outer != FILE => quote(format.field_name(outer)),
            _ => "the file".to_owned(),
        }
    }

    /// What to call one item: "value", or "row".
    fn item_noun(&self, list: &List) -> String {
        let name = self.format.name(list.item);
        if self.format.uses[list.item].number.is_some() {
            if self.has_every_number_of_holder(list) {
                return "value".to_owned();
            }
            return format!("{} value", quote(name));
        }
        // A name such as `e` or `points` has no plural that reads well.
        if name.len() < 3 || name.ends_with('s') {
            return format!("{} item", quote(name));
        }
        name.to_owned()
    }

    fn has_every_number_of_holder(&self, list: &List) -> bool {
        let format = self.format;
        let Some(holder) = self.holder(list) else {
            return false;
        };
        let outer_item = format.uses[format.lists[holder].item].node;
        format.uses_within(outer_item).all(|id| {
            let rule = &format.uses[id];
            rule.number.is_none() || format.subtree(list.node).contains(&rule.node)
        })
    }
}
