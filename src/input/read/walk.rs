//! Reading each kind of node but numbers and lists.

use super::matcher::{Fit, Mode};
use super::{Flow, Reader, Stop};
use crate::input::constraints::{Occurrence, Slot};
use crate::spec::expr::{Failure, Value};
use crate::spec::format::{END, Kind, NodeId, Start, Symbol, UseId};

impl Reader<'_> {
    pub(super) fn walk(&mut self, node: NodeId) -> Flow {
        match self.recorder {
            None => self.consume(node),
            Some(_) => self.record(node),
        }
    }

    pub(super) fn consume(&mut self, node: NodeId) -> Flow {
        match &self.format.nodes[node].kind {
            Kind::Literal(bytes) => self.literal(node, bytes),
            Kind::Sequence(nodes) => nodes.iter().try_for_each(|&node| self.walk(node)),
            Kind::Choice(alternatives) => self.choice(node, alternatives),
            &Kind::Rule(id) => self.rule(id),
            &Kind::List(id) => self.list(id),
            &Kind::Number(kind) => self.number(node, kind),
            Kind::Text(_) | Kind::Class(_) | Kind::Repeat { .. } => self.text(node),
            Kind::EndOfInput => {
                self.approach(&self.format.nodes[node].start)?;
                if self.input.next() == END {
                    Ok(())
                } else {
                    Err(self.data_after_end(node))
                }
            }
            Kind::StartOfInput => Ok(()),
            Kind::Lookahead { .. } => match self.fit_here(node, Mode::STRICT) {
                Fit::No
                    if self.fit_here(node, Mode::LOOSE) == Fit::No || !self.is_past_saving() =>
                {
                    Err(self.ruled_out(node))
                }
                _ => Ok(()),
            },
        }
    }

    /// Whether a strict verdict no longer hangs on what is read next.
    fn is_past_saving(&self) -> bool {
        self.input.is_fixing() || !self.faults.is_empty()
    }

    /// Passes over stray white space, if that is all that keeps the next thing from starting.
    #[inline]
    pub(super) fn approach(&mut self, start: &Start) -> Flow {
        if start.allows(self.input.next()) {
            return Ok(());
        }
        let end = self.input.after_surplus(self.input.offset());
        if end == self.input.offset() || !start.allows(self.input.at(end)) {
            return Ok(());
        }
        self.spacing_slip(end, None)
    }

    fn rule(&mut self, id: UseId) -> Flow {
        let rule = &self.format.uses[id];
        self.approach(&self.format.nodes[rule.node].start)?;
        let (location, characters, hold) = (
            self.input.location(),
            self.input.characters(),
            self.input.hold,
        );
        if rule.keeps_text {
            self.input.hold.get_or_insert(location.offset);
        }
        self.constraints.enter(id);
        let flow = self.walk(rule.body);
        let end = self.input.offset();
        let text = rule
            .keeps_text
            .then(|| self.input.slice(location.offset, end).into());
        self.input.hold = hold;
        flow?;

        if rule.number.is_some() {
            (self.number.text, self.number.characters) = (text, end - self.number.location.offset);
            self.constraints.leave(id, &mut self.number);
        } else if rule.is_watched() {
            let value = text
                .clone()
                .map_or(Slot::Nothing, |text| Slot::Value(Value::Text(text)));
            let characters = self.input.characters() - characters;
            self.constraints.leave(
                id,
                &mut Occurrence {
                    location,
                    end,
                    characters,
                    value,
                    text,
                    is_in_range: true,
                },
            );
        }
        self.report_violations()
    }

    fn literal(&mut self, node: NodeId, bytes: &[u8]) -> Flow {
        let start = self.input.location();
        for (position, &byte) in bytes.iter().enumerate() {
            let at = self.input.offset();
            if self.input.at(at) == Symbol::from(byte) {
                self.input.advance_to(at + 1);
                continue;
            }
            match self.input.find_loosely(
                at,
                bytes,
                position,
                self.format.has_more_after(node, position),
            ) {
                Some(end) => self.spacing_slip(end, Some(byte))?,
                None => return Err(self.wrong_literal(node, start, byte)),
            }
        }
        Ok(())
    }

    fn choice(&mut self, node: NodeId, alternatives: &[NodeId]) -> Flow {
        let format = self.format;
        self.approach(&format.nodes[node].start)?;
        let (here, next) = (self.input.offset(), self.input.next());
        let candidates = || {
            alternatives
                .iter()
                .copied()
                .filter(|&alternative| format.nodes[alternative].start.allows(next))
        };
        // A lone candidate needs no trial, however long it is.
        if let (Some(only), None) = (candidates().next(), candidates().nth(1))
            && !matches!(format.nodes[only].kind, Kind::Literal(_))
        {
            return self.walk(only);
        }
        let strict =
            candidates().find(|&alternative| self.fit_here(alternative, Mode::STRICT) != Fit::No);
        let chosen = strict.or_else(|| {
            alternatives
                .iter()
                .copied()
                .find(|&alternative| self.fit_here(alternative, Mode::LOOSE) != Fit::No)
        });
        let mut progress = |alternative: &NodeId| {
            let mut matcher = self.matcher(node, Mode::LOOSE);
            matcher.fit(*alternative, here);
            matcher.furthest
        };
        // With none that fits, the one that gets furthest can name the fault best.
        match chosen.or_else(|| {
            alternatives
                .iter()
                .rev()
                .copied()
                .max_by_key(&mut progress)
                .filter(|best| progress(best) > here)
        }) {
            Some(alternative) => self.walk(alternative),
            None => Err(self.missing(node)),
        }
    }

    fn text(&mut self, node: NodeId) -> Flow {
        let place = &self.format.nodes[node];
        self.approach(&place.start)?;
        let start = self.input.location();
        let is_whole = self.stream(node);
        // A stranger right after it is blamed on the text, unless that could not have been longer.
        if is_whole
            && (place.follow.contains(self.input.next())
                || self.input.is_gap(self.input.offset())
                || self.is_one_character(node))
        {
            return Ok(());
        }
        // After a faulty `n`, text of that length may well be missing.
        let length = self
            .format
            .number_rules(node)
            .find_map(|rule| self.format.uses[rule].length.as_ref());
        if self.input.is_gap(self.input.offset())
            && length.is_some_and(|length| {
                length.value.interval(&self.constraints) == Err(Failure::Faulty)
            })
        {
            return Err(Stop::File);
        }
        Err(self.wrong_text(node, start))
    }

    /// Matches text a piece at a time, so that its length is not limited by the window.
    fn stream(&mut self, node: NodeId) -> bool {
        match &self.format.nodes[node].kind {
            &Kind::Text(pattern) => self.stream(pattern),
            Kind::Sequence(nodes) => nodes.iter().all(|&node| self.stream(node)),
            &Kind::Repeat { pattern, min, max } => {
                let mut done = 0;
                while done < max {
                    done += self.skip_ascii_run(pattern, max - done);
                    if done == max || !self.take(pattern) {
                        break;
                    }
                    done += 1;
                }
                done >= min
            }
            _ => self.take(node),
        }
    }

    fn skip_ascii_run(&mut self, pattern: NodeId, most: u64) -> u64 {
        let Kind::Class(class) = &self.format.nodes[pattern].kind else {
            return 0;
        };
        let bytes = self.input.buffered(self.input.offset());
        let bytes = &bytes[..bytes.len().min(usize::try_from(most).unwrap_or(usize::MAX))];
        // Line ends are left to `take`, which counts them.
        let line = if class.contains('\n') {
            &bytes[..memchr::memchr(b'\n', &bytes[..bytes.len().min(256)])
                .unwrap_or(bytes.len().min(256))]
        } else {
            bytes
        };
        let length = class.ascii_run(line);
        self.input.advance_in_line(length);
        length as u64
    }

    fn take(&mut self, node: NodeId) -> bool {
        let Fit::To(end) = self.fit_here(node, Mode::STRICT) else {
            return false;
        };
        self.input.advance_to(end);
        true
    }
}
