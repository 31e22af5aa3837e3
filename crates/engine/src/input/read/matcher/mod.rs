//! Matching ahead of the cursor, as plain pest would, with no value read and nothing recorded.
//!
//! The reader never goes back. Where the grammar leaves a choice, it asks a [`Matcher`] first.

mod follow;
mod recursion;

pub(super) use super::fit::{Fit, Mode};

use super::Reader;
use super::fit::{CountedLists, Extent, Slips};
use super::input::Input;
use super::spacing::{LiteralByte, SPACE};
use crate::spec::format::{Class, END, Format, Kind, List, NodeId, NumberKind, Symbol};

/// How many nodes a match within one line visits before it lets the text pass.
const MAX_LINE_STEPS: u64 = 256;
/// How many bytes of a class are matched at once.
const MAX_RUN_BYTES: u64 = 4096;

/// One turn of a repetition.
struct Run {
    fit: Fit,
    /// How many times the pattern matched, if it did.
    matches: u64,
}

pub(super) struct Matcher<'m, 'a> {
    format: &'a Format,
    input: &'m mut Input<'a>,
    mode: Mode,
    line_steps: u64,
    in_lookahead: bool,
    /// How many recursive calls are open.
    nesting: u64,
    /// The end of the furthest token that matched.
    pub furthest: u64,
}

impl<'a> Reader<'a> {
    /// A matcher that blames `node` if it has to look too far.
    pub(super) fn matcher(&mut self, node: NodeId, mode: Mode) -> Matcher<'_, 'a> {
        self.input.matching = node;
        Matcher::new(self.format, &mut self.input, mode)
    }

    pub(super) fn fit_here(&mut self, node: NodeId, mode: Mode) -> Fit {
        let here = self.input.offset();
        self.matcher(node, mode).fit(node, here)
    }

    pub(super) fn fits_here(&mut self, node: NodeId, mode: Mode) -> bool {
        self.fit_here(node, mode) != Fit::No
    }

    /// Whether the step after `done` items of a list matches at `at`.
    pub(super) fn step_fits(&mut self, list: &List, done: u64, at: u64, mode: Mode) -> bool {
        self.matcher(list.node, mode).fit_all(list.step(done), at) != Fit::No
    }

    /// Whether the input could go on at `at` if a list ended there. Unless `mode` is a guess, a
    /// "no" is certain.
    pub(super) fn could_end(&mut self, list: &List, done: u64, at: u64, mode: Mode) -> bool {
        let mut matcher = self.matcher(list.node, mode.within_line());
        matcher.fits_after_list(list, done, at)
    }
}

impl<'m, 'a> Matcher<'m, 'a> {
    pub(super) fn new(format: &'a Format, input: &'m mut Input<'a>, mode: Mode) -> Self {
        Self {
            format,
            input,
            mode,
            line_steps: 0,
            in_lookahead: false,
            nesting: 0,
            furthest: 0,
        }
    }

    pub(super) fn fit(&mut self, node: NodeId, at: u64) -> Fit {
        if let Some(fit) = self.spend(1) {
            return fit;
        }
        let format = self.format;
        match &format.nodes[node].kind {
            Kind::Literal(bytes) => self.literal(node, bytes, at),
            &Kind::Number(kind) => self.number(node, kind, at),
            Kind::StartOfInput => Fit::To(at),
            Kind::EndOfInput => self.end_of_input(at),
            Kind::Sequence(nodes) => self.fit_all(nodes, at),
            Kind::Choice(alternatives) => self.fit_any(alternatives, at),
            &Kind::Lookahead { wanted, pattern } => match self.look_ahead(pattern, at) {
                Fit::SoFar => Fit::SoFar,
                Fit::To(_) if wanted => Fit::To(at),
                Fit::No if !wanted => Fit::To(at),
                _ => Fit::No,
            },
            // A rule's body is the next node.
            Kind::Rule(_) => self.fit(node + 1, at),
            &Kind::List(id) => self.list(&format.lists[id], at),
            &Kind::Recursion(target) => self.recursion(target, at),
            &Kind::Text(pattern) => self.text(pattern, at),
            Kind::Class(class) => self.input.member(class, at).map_or(Fit::No, Fit::To),
            &Kind::Repeat { pattern, min, max } => self.repeat(min, max, at, |this, done, at| {
                this.run(pattern, max - done, at)
            }),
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

    fn fit_any(&mut self, alternatives: &[NodeId], at: u64) -> Fit {
        for &alternative in alternatives {
            let fit = self.fit(alternative, at);
            if fit != Fit::No {
                return fit;
            }
        }
        Fit::No
    }

    /// Counts steps. `Some` if there have been too many, and the match must end here.
    fn spend(&mut self, steps: u64) -> Option<Fit> {
        if self.mode.extent == Extent::Line {
            self.line_steps += steps;
            if self.line_steps > MAX_LINE_STEPS {
                return Some(Fit::SoFar);
            }
        } else if !self.input.spend(steps) {
            return Some(Fit::No);
        }
        None
    }

    fn forgives_slips(&self) -> bool {
        self.mode.slips == Slips::Forgiven
    }

    /// Where the next token starts: past stray white space, if that is forgiven.
    fn token_start(&mut self, at: u64) -> u64 {
        if self.forgives_slips() {
            self.input.after_surplus(at)
        } else {
            at
        }
    }

    /// Notes that a token matched up to `end`.
    fn token_ends(&mut self, end: u64) -> Fit {
        if !self.in_lookahead {
            self.furthest = self.furthest.max(end);
        }
        Fit::To(end)
    }

    fn literal(&mut self, node: NodeId, literal: &[u8], mut at: u64) -> Fit {
        for (position, &byte) in literal.iter().enumerate() {
            if self.forgives_slips() {
                let wanted = LiteralByte::new(self.format, node, literal, position);
                let Some(end) = self.input.find_loosely(at, wanted) else {
                    return Fit::No;
                };
                at = end;
            } else if self.input.at(at) == Symbol::from(byte) {
                at += 1;
            } else {
                return Fit::No;
            }
        }
        if self.mode.extent == Extent::Line && !self.in_lookahead && literal.contains(&b'\n') {
            return Fit::SoFar;
        }
        self.token_ends(at)
    }

    fn number(&mut self, node: NodeId, kind: NumberKind, at: u64) -> Fit {
        let end = if self.forgives_slips() {
            let start = self.input.after_surplus(at);
            let follow = &self.format.nodes[node].follow;
            let spelling = self.input.spelling(start, kind, follow);
            spelling.map(|spelling| spelling.end())
        } else {
            self.input.strict_number(at, kind)
        };
        end.map_or(Fit::No, |end| self.token_ends(end))
    }

    fn end_of_input(&mut self, at: u64) -> Fit {
        let at = self.token_start(at);
        if self.input.at(at) == END {
            Fit::To(at)
        } else {
            Fit::No
        }
    }

    fn look_ahead(&mut self, pattern: NodeId, at: u64) -> Fit {
        let was_in_lookahead = self.in_lookahead;
        self.in_lookahead = true;
        let fit = self.fit(pattern, at);
        self.in_lookahead = was_in_lookahead;
        fit
    }

    /// Text is a value, so nothing inside it is forgiven.
    fn text(&mut self, pattern: NodeId, mut at: u64) -> Fit {
        if self.forgives_slips() && !self.format.nodes[pattern].start.allows(self.input.at(at)) {
            at = self.input.after_surplus(at);
        }
        let slips = self.mode.slips;
        self.mode.slips = Slips::Refused;
        let fit = self.fit(pattern, at);
        self.mode.slips = slips;
        match fit {
            Fit::To(end) => self.token_ends(end),
            other => other,
        }
    }

    /// Up to `most` matches of `pattern` at once if it is a class, or else one.
    fn run(&mut self, pattern: NodeId, most: u64, at: u64) -> Run {
        if let Kind::Class(class) = &self.format.nodes[pattern].kind {
            let bytes = self.input.buffered_at_most(at, most.min(MAX_RUN_BYTES));
            let matches = class.ascii_run(bytes) as u64;
            if matches > 0 {
                let fit = self.spend(1 + matches / 8).unwrap_or(Fit::To(at + matches));
                return Run { fit, matches };
            }
        }
        let fit = self.fit(pattern, at);
        Run { fit, matches: 1 }
    }

    /// Calls `next` with the number of matches so far and their end, for as long as it matches.
    fn repeat(
        &mut self,
        min: u64,
        max: u64,
        mut at: u64,
        mut next: impl FnMut(&mut Self, u64, u64) -> Run,
    ) -> Fit {
        let mut done = 0;
        while done < max {
            let run = next(self, done, at);
            let end = match run.fit {
                Fit::To(end) => end,
                Fit::No => break,
                Fit::SoFar => return Fit::SoFar,
            };
            // An empty match could repeat for ever.
            if end == at && done >= min.max(1) {
                break;
            }
            at = end;
            done += run.matches;
        }
        if done >= min { Fit::To(at) } else { Fit::No }
    }

    fn list(&mut self, list: &List, at: u64) -> Fit {
        if list.is_driven && self.mode.counted_lists == CountedLists::Stop {
            return self.start_of_counted_list(list, at);
        }
        let items = self.repeat(list.min, list.max, at, |this, done, at| Run {
            fit: this.fit_all(list.step(done), at),
            matches: 1,
        });
        match (items, list.close) {
            (Fit::To(end), Some(close)) if end > at => self.fit(close, end),
            _ => items,
        }
    }

    /// Where the list ends depends on a value, so only its first byte can be judged.
    fn start_of_counted_list(&mut self, list: &List, at: u64) -> Fit {
        let first = list.step_start(0);
        let token_start = self.token_start(at);
        let has_blank_for_space =
            self.forgives_slips() && first.allows(SPACE) && self.input.after_blanks(at) > at;
        if has_blank_for_space
            || first.allows(self.input.at(at))
            || first.allows(self.input.at(token_start))
        {
            return Fit::SoFar;
        }
        if list.min == 0 { Fit::To(at) } else { Fit::No }
    }
}

impl Input<'_> {
    /// The end of the character at `at`, if it is in `class`.
    pub(super) fn member(&mut self, class: &Class, at: u64) -> Option<u64> {
        let character = self.char_at(at)?;
        let end = at + character.len_utf8() as u64;
        class.contains(character).then_some(end)
    }
}
