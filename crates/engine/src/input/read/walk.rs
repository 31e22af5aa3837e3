//! Reading the input at the cursor as one node of the format.
//!
//! Rules, literals and choices are read here. Numbers, text and lists have files of their own.

use support::stack;

use super::matcher::Mode;
use super::spacing::LiteralByte;
use super::{Flow, Reader, Stop};
use crate::input::constraints::{Occurrence, Slot};
use crate::spec::expr::Value;
use crate::spec::format::{END, Kind, NodeId, Start, Symbol, UseId};

impl Reader<'_> {
    /// Reads `node`, and records its match if a tree is wanted.
    pub(super) fn walk(&mut self, node: NodeId) -> Flow {
        match self.recorder {
            None => self.consume(node),
            Some(_) => self.record(node),
        }
    }

    pub(super) fn walk_all(&mut self, nodes: &[NodeId]) -> Flow {
        for &node in nodes {
            self.walk(node)?;
        }
        Ok(())
    }

    pub(super) fn consume(&mut self, node: NodeId) -> Flow {
        match &self.format.nodes[node].kind {
            Kind::Literal(bytes) => self.literal(node, bytes),
            Kind::Sequence(nodes) => self.walk_all(nodes),
            Kind::Choice(alternatives) => self.choice(node, alternatives),
            &Kind::Rule(id) => self.rule(id),
            &Kind::List(id) => self.list(id),
            &Kind::Recursion(target) => self.recursion(target),
            &Kind::Number(kind) => self.number(node, kind),
            Kind::Text(_) | Kind::Class(_) | Kind::Repeat { .. } => self.text(node),
            Kind::StartOfInput => Ok(()),
            Kind::EndOfInput => self.end_of_input(node),
            Kind::Lookahead { .. } => self.lookahead(node),
        }
    }

    /// Passes over stray white space, if that is all that keeps the next thing from starting.
    #[inline]
    pub(super) fn skip_stray_space(&mut self, start: &Start) -> Flow {
        if start.allows(self.input.next()) {
            return Ok(());
        }
        let here = self.input.offset();
        let end = self.input.after_surplus(here);
        if end == here || !start.allows(self.input.at(end)) {
            return Ok(());
        }
        self.spacing_slip(end, None)
    }

    fn end_of_input(&mut self, node: NodeId) -> Flow {
        self.skip_stray_space(&self.format.nodes[node].start)?;
        if self.input.next() != END {
            return Err(self.data_after_end(node));
        }
        Ok(())
    }

    fn lookahead(&mut self, node: NodeId) -> Flow {
        if self.fits_here(node, Mode::STRICT) {
            return Ok(());
        }
        // A lookahead reports no slip, so to forgive one could let an invalid input pass.
        if self.fits_here(node, Mode::LOOSE) && self.is_verdict_known() {
            return Ok(());
        }
        Err(self.ruled_out(node))
    }

    /// Whether a strict verdict no longer depends on what is read next.
    fn is_verdict_known(&self) -> bool {
        self.input.is_fixing() || !self.faults.is_empty()
    }

    fn rule(&mut self, id: UseId) -> Flow {
        let rule = &self.format.uses[id];
        self.skip_stray_space(&self.format.nodes[rule.node].start)?;
        let location = self.input.location();
        let characters_before = self.input.characters();
        let outer_hold = self.input.hold;
        if rule.keeps_text {
            self.input.hold.get_or_insert(location.offset);
        }
        self.constraints.enter(id);
        let flow = self.walk(rule.body);
        let end = self.input.offset();
        let text = if rule.keeps_text {
            Some(self.input.slice(location.offset, end).into())
        } else {
            None
        };
        self.input.hold = outer_hold;
        flow?;

        if rule.number.is_some() {
            self.number.text = text;
            self.number.characters = end - self.number.location.offset;
            self.constraints.leave(id, &mut self.number);
        } else if rule.is_watched() {
            let value = match text.clone() {
                Some(text) => Slot::Value(Value::Text(text)),
                None => Slot::Nothing,
            };
            let mut occurrence = Occurrence {
                location,
                end,
                characters: self.input.characters() - characters_before,
                value,
                text,
            };
            self.constraints.leave(id, &mut occurrence);
        }
        self.report_violations()
    }

    fn recursion(&mut self, target: NodeId) -> Flow {
        let level = self.constraints.descend(target, self.input.location());
        self.report_violations()?;
        let level = level.ok_or(Stop::File)?;
        let flow = stack::deeper(|| self.walk(target));
        self.constraints.ascend(level);
        flow
    }

    fn literal(&mut self, node: NodeId, literal: &[u8]) -> Flow {
        let start = self.input.location();
        for (position, &byte) in literal.iter().enumerate() {
            let at = self.input.offset();
            if self.input.at(at) == Symbol::from(byte) {
                self.input.advance_to(at + 1);
                continue;
            }
            let wanted = LiteralByte::new(self.format, node, literal, position);
            match self.input.find_loosely(at, wanted) {
                Some(end) => self.spacing_slip(end, Some(byte))?,
                None => return Err(self.wrong_literal(node, start, byte)),
            }
        }
        Ok(())
    }

    fn choice(&mut self, node: NodeId, alternatives: &[NodeId]) -> Flow {
        self.skip_stray_space(&self.format.nodes[node].start)?;
        match self.choose(node, alternatives) {
            Some(alternative) => self.walk(alternative),
            None => Err(self.missing(node)),
        }
    }

    /// The first alternative that fits; or else the first that fits with slips; or else the best.
    fn choose(&mut self, node: NodeId, alternatives: &[NodeId]) -> Option<NodeId> {
        let format = self.format;
        let next = self.input.next();
        let can_start = |&alternative: &NodeId| format.nodes[alternative].start.allows(next);
        let candidates = || alternatives.iter().copied().filter(can_start);
        // A lone candidate needs no trial, however long it is.
        if let Some(only) = candidates().next()
            && candidates().nth(1).is_none()
            && !matches!(format.nodes[only].kind, Kind::Literal(_))
        {
            return Some(only);
        }
        for alternative in candidates() {
            if self.fits_here(alternative, Mode::STRICT) {
                return Some(alternative);
            }
        }
        for &alternative in alternatives {
            if self.fits_here(alternative, Mode::LOOSE) {
                return Some(alternative);
            }
        }
        self.furthest_alternative(node, alternatives)
    }

    /// With none that fits, the one that gets furthest can name the fault best.
    fn furthest_alternative(&mut self, node: NodeId, alternatives: &[NodeId]) -> Option<NodeId> {
        let here = self.input.offset();
        let mut progress = |alternative: NodeId| {
            let mut matcher = self.matcher(node, Mode::LOOSE);
            matcher.fit(alternative, here);
            matcher.furthest
        };
        // Backwards, so that the first wins a tie.
        let backwards = alternatives.iter().rev().copied();
        let best = backwards.max_by_key(|&alternative| progress(alternative))?;
        if progress(best) > here {
            Some(best)
        } else {
            None
        }
    }
}
