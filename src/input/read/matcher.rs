//! Matching ahead of the cursor, as plain pest would, with no value read and nothing recorded.

use super::Reader;
use super::input::Input;
use crate::spec::format::{Class, END, Format, Kind, List, ListId, NodeId, Symbol};
use crate::support::text::first_char;

/// How many nodes a glance visits before it lets the text pass.
const GLANCE_STEPS: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    No,
    /// It matches up to this offset.
    To(u64),
    /// It matches as far as this manner of matching looks.
    SoFar,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mode {
    /// Slips are forgiven.
    loose: bool,
    /// A counted list takes as many items as there are, rather than ending the look.
    greedy: bool,
    /// The look ends with the line, or sooner on a long one.
    glance: bool,
}

impl Mode {
    /// Decides what a valid input means.
    pub(super) const STRICT: Self = Self {
        loose: false,
        greedy: false,
        glance: false,
    };
    pub(super) const LOOSE: Self = Self {
        loose: true,
        ..Self::STRICT
    };
    /// Guesses what a faulty input was meant to be.
    pub(super) const GUESS: Self = Self {
        greedy: true,
        ..Self::LOOSE
    };

    pub(super) const fn at_a_glance(self) -> Self {
        Self {
            glance: true,
            ..self
        }
    }
}

pub(super) struct Matcher<'m, 'a> {
    format: &'a Format,
    input: &'m mut Input<'a>,
    mode: Mode,
    glance_steps: u64,
    in_lookahead: bool,
    /// The end of the furthest token that matched.
    pub furthest: u64,
}

impl<'a> Reader<'a> {
    /// A matcher working on behalf of `node`.
    pub(super) fn matcher(&mut self, node: NodeId, mode: Mode) -> Matcher<'_, 'a> {
        self.input.matching = node;
        Matcher::new(self.format, &mut self.input, mode)
    }

    pub(super) fn fit_here(&mut self, node: NodeId, mode: Mode) -> Fit {
        let here = self.input.offset();
        self.matcher(node, mode).fit(node, here)
    }

    /// Whether the step after `done` items of a list matches at `at`.
    pub(super) fn step_fits(&mut self, list: &List, done: u64, at: u64, mode: Mode) -> bool {
        self.matcher(list.node, mode).fit_all(list.step(done), at) != Fit::No
    }

    /// Whether the input could go on at `at` if a list ended there. Unless `mode` is a guess, a
    /// "no" is certain.
    pub(super) fn could_end(&mut self, list: &List, done: u64, at: u64, mode: Mode) -> bool {
        self.matcher(list.node, mode.at_a_glance())
            .fits_after_list(list, done > 0, at)
    }
}

impl<'m, 'a> Matcher<'m, 'a> {
    pub(super) fn new(format: &'a Format, input: &'m mut Input<'a>, mode: Mode) -> Self {
        Self {
            format,
            input,
            mode,
            glance_steps: 0,
            in_lookahead: false,
            furthest: 0,
        }
    }

    pub(super) fn fit_all(&mut self, nodes: &[NodeId], mut at: u64) -> Fit {
        for &node in nodes {
            match self.fit(node, at) {
                Fit::To(end) => at = end,
                other => return other,
            }
        }
        Fit::To(at)
    }

    pub(super) fn fit(&mut self, node: NodeId, at: u64) -> Fit {
        if let Some(fit) = self.spend(1) {
            return fit;
        }
        let format = self.format;
        match &format.nodes[node].kind {
            Kind::Literal(bytes) => self.literal(node, bytes, at),
            &Kind::Number(kind) => {
                let end = match self.mode.loose {
                    true => {
                        let start = self.input.after_surplus(at);
                        self.input
                            .spelling(start, kind, &format.nodes[node].follow)
                            .map(|spelling| spelling.end)
                    }
                    false => self.input.strict_number(at, kind),
                };
                end.map_or(Fit::No, |end| self.reach(end))
            }
            Kind::StartOfInput => Fit::To(at),
            Kind::EndOfInput => {
                let at = if self.mode.loose {
                    self.input.after_surplus(at)
                } else {
                    at
                };
                if self.input.at(at) == END {
                    Fit::To(at)
                } else {
                    Fit::No
                }
            }
            Kind::Sequence(nodes) => self.fit_all(nodes, at),
            Kind::Choice(nodes) => nodes
                .iter()
                .map(|&node| self.fit(node, at))
                .find(|&fit| fit != Fit::No)
                .unwrap_or(Fit::No),
            &Kind::Lookahead { wanted, pattern } => self.lookahead(wanted, pattern, at),
            Kind::Rule(_) => self.fit(node + 1, at),
            &Kind::List(id) => self.list(id, at),
            &Kind::Text(pattern) => self.text(pattern, at),
            Kind::Class(class) => self.input.member(class, at).map_or(Fit::No, Fit::To),
            &Kind::Repeat { pattern, min, max } => self.repeat(min, max, at, |this, done, at| {
                this.run(pattern, max - done, at)
            }),
        }
    }

    /// `Some` if the match must end here.
    fn spend(&mut self, steps: u64) -> Option<Fit> {
        if self.mode.glance {
            self.glance_steps += steps;
            return (self.glance_steps > GLANCE_STEPS).then_some(Fit::SoFar);
        }
        (!self.input.spend(steps)).then_some(Fit::No)
    }

    fn reach(&mut self, end: u64) -> Fit {
        if !self.in_lookahead {
            self.furthest = self.furthest.max(end);
        }
        Fit::To(end)
    }

    fn literal(&mut self, node: NodeId, bytes: &[u8], mut at: u64) -> Fit {
        for (position, &byte) in bytes.iter().enumerate() {
            let end = match self.mode.loose {
                true => self.input.find_loosely(
                    at,
                    bytes,
                    position,
                    self.format.has_more_after(node, position),
                ),
                false => (self.input.at(at) == Symbol::from(byte)).then_some(at + 1),
            };
            let Some(end) = end else { return Fit::No };
            at = end;
        }
        if self.mode.glance && !self.in_lookahead && bytes.contains(&b'\n') {
            Fit::SoFar
        } else {
            self.reach(at)
        }
    }

    fn lookahead(&mut self, wanted: bool, pattern: NodeId, at: u64) -> Fit {
        let was_in_lookahead = std::mem::replace(&mut self.in_lookahead, true);
        let fit = self.fit(pattern, at);
        self.in_lookahead = was_in_lookahead;
        match fit {
            Fit::SoFar => fit,
            _ if wanted == (fit != Fit::No) => Fit::To(at),
            _ => Fit::No,
        }
    }

    /// Text is a value, so nothing inside it is forgiven.
    fn text(&mut self, pattern: NodeId, at: u64) -> Fit {
        let loose = std::mem::take(&mut self.mode.loose);
        let is_astray = loose && !self.format.nodes[pattern].start.allows(self.input.at(at));
        let start = if is_astray {
            self.input.after_surplus(at)
        } else {
            at
        };
        let fit = self.fit(pattern, start);
        self.mode.loose = loose;
        if let Fit::To(end) = fit {
            self.reach(end)
        } else {
            fit
        }
    }

    /// Up to `most` matches of `pattern` at once if it is a class, or else one; and how many that was.
    fn run(&mut self, pattern: NodeId, most: u64, at: u64) -> (Fit, u64) {
        if let Kind::Class(class) = &self.format.nodes[pattern].kind {
            let bytes = self.input.buffered(at);
            let length = class.ascii_run(&bytes[..bytes.len().min(most.min(4096) as usize)]) as u64;
            if length > 0 {
                return (
                    self.spend(1 + length / 8).unwrap_or(Fit::To(at + length)),
                    length,
                );
            }
        }
        (self.fit(pattern, at), 1)
    }

    fn repeat(
        &mut self,
        min: u64,
        max: u64,
        mut at: u64,
        mut step: impl FnMut(&mut Self, u64, u64) -> (Fit, u64),
    ) -> Fit {
        let mut done = 0;
        while done < max {
            match step(self, done, at) {
                (Fit::To(end), _) if end == at && done >= min.max(1) => break,
                (Fit::To(end), count) => (at, done) = (end, done + count),
                (Fit::No, _) => break,
                (Fit::SoFar, _) => return Fit::SoFar,
            }
        }
        if done >= min { Fit::To(at) } else { Fit::No }
    }

    fn list(&mut self, id: ListId, at: u64) -> Fit {
        let list = &self.format.lists[id];
        if list.is_driven && !self.mode.greedy {
            // Where it ends depends on a value, so only its first byte can be judged.
            let start = if self.mode.loose {
                self.input.after_surplus(at)
            } else {
                at
            };
            let is_blank = self.mode.loose
                && list.step_start(0).allows(b' '.into())
                && self.input.after_blanks(at) > at;
            if is_blank
                || [at, start]
                    .into_iter()
                    .any(|at| list.step_start(0).allows(self.input.at(at)))
            {
                return Fit::SoFar;
            }
            return if list.min == 0 { Fit::To(at) } else { Fit::No };
        }
        match (
            self.repeat(list.min, list.max, at, |this, done, at| {
                (this.fit_all(list.step(done), at), 1)
            }),
            list.close,
        ) {
            (Fit::To(end), Some(close)) if end > at => self.fit(close, end),
            (fit, _) => fit,
        }
    }

    fn fits_after_list(&mut self, list: &List, has_items: bool, at: u64) -> bool {
        self.fits_then(
            list.close.filter(|_| has_items).as_slice(),
            at,
            |this, at| this.fits_after(list.node, at),
        )
    }

    /// Whether the input at `at` fits what the format has after `node`.
    fn fits_after(&mut self, node: NodeId, at: u64) -> bool {
        let format = self.format;
        let Some(parent) = format.nodes[node].parent else {
            return true;
        };
        let later = |nodes: &'_ [NodeId]| {
            nodes
                .iter()
                .position(|&own| own == node)
                .map(|position| position + 1)
        };
        match &format.nodes[parent].kind {
            Kind::Sequence(nodes) => {
                self.fits_then(&nodes[later(nodes).unwrap_or(0)..], at, |this, at| {
                    this.fits_after(parent, at)
                })
            }
            &Kind::List(id) => {
                let list = &format.lists[id];
                match list
                    .steps
                    .iter()
                    .find_map(|step| Some(&step[later(step)?..]))
                {
                    Some(rest) => {
                        self.fits_then(rest, at, |this, at| this.fits_after_step(list, at))
                    }
                    None => self.fits_after(parent, at),
                }
            }
            _ => self.fits_after(parent, at),
        }
    }

    fn fits_after_step(&mut self, list: &List, at: u64) -> bool {
        self.fits_after_list(list, true, at)
            || (list.max > 1
                && self.fits_then(list.step(1), at, |this, at| this.fits_after_step(list, at)))
    }

    fn fits_then(
        &mut self,
        nodes: &[NodeId],
        at: u64,
        rest: impl FnOnce(&mut Self, u64) -> bool,
    ) -> bool {
        match self.fit_all(nodes, at) {
            Fit::To(end) => rest(self, end),
            fit => fit == Fit::SoFar,
        }
    }
}

impl Input<'_> {
    /// The end of the character at `at`, if it is in `class`.
    pub(super) fn member(&mut self, class: &Class, at: u64) -> Option<u64> {
        first_char(self.peek(at, 4))
            .filter(|&character| class.contains(character))
            .map(|character| at + character.len_utf8() as u64)
    }
}
