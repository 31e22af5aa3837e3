//! Matching ahead, as plain pest would, with no value read and nothing recorded.
//!
//! The reader never goes back. Where the grammar leaves a choice, it asks a [`Matcher`] first. So
//! does the fast path, through [`fit_in_prefix`], which is why the two cannot choose differently.
//!
//! A matcher reads no values, so it cannot know where a counted list ends, and it may be told to
//! look no further than the line. In both cases it answers [`Fit::SoFar`]. Its [`Mode`] also says
//! whether slips are forgiven.
//!
//! Every step is charged to the bytes, so a grammar that backtracks without end is stopped. The
//! result of each recursive call is stored. Otherwise `term ~ "+" ~ sum | term` would match every
//! `term` twice, and so take twice as long for each level of brackets.

use hashbrown::HashMap;
use support::stack;

use super::bytes::{Bytes, SPACE};
use crate::spec::format::{END, Format, Kind, List, MAX_NESTING, NodeId, NumberKind, Symbol};

/// How many nodes a match within one line visits before it lets the text pass.
const MAX_LINE_STEPS: u64 = 256;
/// How many bytes of a class are matched at once.
const MAX_RUN_BYTES: u64 = 4096;
/// How many steps a match within a prefix takes before it gives up.
const MAX_PREFIX_STEPS: u64 = 4096;
/// With fewer results than this, none is forgotten.
const FEW_RESULTS: usize = 4096;

/// Whether a pattern matches at an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    No,
    /// It matches up to this offset.
    To(u64),
    /// It matches as far as the matcher could look, and may or may not match after that.
    SoFar,
}

/// How much a matcher forgives, and how far it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Mode {
    forgives_slips: bool,
    /// Whether a list whose length depends on a value takes as many items as there are. Otherwise
    /// only its first byte is judged, since a matcher reads no values.
    is_greedy: bool,
    /// Whether the matcher looks only to the end of the line, or less far on a long one.
    is_within_line: bool,
}

impl Mode {
    /// The mode that decides what a valid input means.
    pub(super) const STRICT: Self = Self {
        forgives_slips: false,
        is_greedy: false,
        is_within_line: false,
    };

    /// The mode that decides what an input with slips means.
    pub(super) const LOOSE: Self = Self {
        forgives_slips: true,
        ..Self::STRICT
    };

    /// The mode that guesses what a faulty input was meant to be.
    pub(super) const GUESS: Self = Self {
        is_greedy: true,
        ..Self::LOOSE
    };

    pub(super) const fn within_line(self) -> Self {
        Self {
            is_within_line: true,
            ..self
        }
    }
}

/// Bytes that a matcher can run on, and that set the limits of its work.
pub(super) trait Matchable: Bytes {
    /// Counts steps of matching, and says whether more are allowed.
    fn spend(&mut self, steps: u64) -> bool;

    /// Hears that the grammar asks too much, in the way that `problem` words.
    fn exceed_limit(&mut self, problem: &str);

    /// Where the results of recursive calls are stored, if they are.
    fn memo(&mut self) -> Option<&mut RecursionMemo>;
}

/// What recursive calls have come to.
#[derive(Default)]
pub(super) struct RecursionMemo {
    /// Each result and how far it got, by its target, offset and mode, and whether it was in a
    /// lookahead.
    results: HashMap<(NodeId, u64, Mode, bool), (Fit, u64)>,
    /// How many there were when old ones were last forgotten.
    survivors: usize,
}

impl RecursionMemo {
    pub(super) fn forget_before(&mut self, cursor: u64) {
        if self.results.len() > 2 * self.survivors + FEW_RESULTS {
            self.results.retain(|&(_, at, ..), _| at >= cursor);
            self.survivors = self.results.len();
        }
    }
}

/// Matches `nodes` in turn from `at`, in `bytes` that more may follow.
///
/// The answer is [`Fit::SoFar`] if it depends on what follows, or would take long to find.
pub(crate) fn fit_in_prefix(format: &Format, nodes: &[NodeId], bytes: &[u8], at: usize) -> Fit {
    let mut prefix = InputPrefix {
        bytes,
        steps: 0,
        is_in_doubt: false,
    };
    let fit = Matcher::new(format, &mut prefix, Mode::STRICT).fit_all(nodes, at as u64);
    if prefix.is_in_doubt { Fit::SoFar } else { fit }
}

/// The part of an input that is in memory.
struct InputPrefix<'p> {
    bytes: &'p [u8],
    steps: u64,
    /// Whether the matcher has looked past the bytes, or run out of steps.
    is_in_doubt: bool,
}

impl Bytes for InputPrefix<'_> {
    #[inline]
    fn at(&mut self, offset: u64) -> Symbol {
        let byte = self.bytes.get(offset as usize);
        self.is_in_doubt |= byte.is_none();
        byte.map_or(END, |&byte| byte.into())
    }

    #[inline]
    fn buffered(&self, offset: u64) -> &[u8] {
        self.bytes.get(offset as usize..).unwrap_or_default()
    }

    fn is_one_line(&self) -> bool {
        false
    }
}

impl Matchable for InputPrefix<'_> {
    #[inline]
    fn spend(&mut self, steps: u64) -> bool {
        self.steps += steps;
        self.is_in_doubt |= self.steps > MAX_PREFIX_STEPS;
        !self.is_in_doubt
    }

    fn exceed_limit(&mut self, _: &str) {
        self.is_in_doubt = true;
    }

    fn memo(&mut self) -> Option<&mut RecursionMemo> {
        None
    }
}

/// Matches the nodes of a format against some bytes, in one [`Mode`].
pub(super) struct Matcher<'m, B> {
    format: &'m Format,
    input: &'m mut B,
    mode: Mode,
    line_steps: u64,
    in_lookahead: bool,
    /// How many recursive calls are open.
    nesting: u64,
    /// The end of the furthest token that matched.
    pub furthest: u64,
}

/// One turn of a repetition.
struct Repeats {
    fit: Fit,
    /// How many times the pattern matched, if it did.
    matches: u64,
}

impl<'m, B: Matchable> Matcher<'m, B> {
    pub(super) fn new(format: &'m Format, input: &'m mut B, mode: Mode) -> Self {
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
        let mut fits = alternatives.iter().map(|&node| self.fit(node, at));
        fits.find(|&fit| fit != Fit::No).unwrap_or(Fit::No)
    }

    /// Counts steps, and gives the fit that the match must end with if there have been too many.
    fn spend(&mut self, steps: u64) -> Option<Fit> {
        if self.mode.is_within_line {
            self.line_steps += steps;
            if self.line_steps > MAX_LINE_STEPS {
                return Some(Fit::SoFar);
            }
        } else if !self.input.spend(steps) {
            return Some(Fit::No);
        }
        None
    }

    /// Where the next token starts: past stray white space, if that is forgiven.
    fn token_start(&mut self, at: u64) -> u64 {
        if self.mode.forgives_slips {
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
            if self.mode.forgives_slips {
                let has_more_after = self.format.has_more_after(node, position);
                let Some(end) = self
                    .input
                    .find_loosely(at, literal, position, has_more_after)
                else {
                    return Fit::No;
                };
                at = end;
            } else if self.input.at(at) == Symbol::from(byte) {
                at += 1;
            } else {
                return Fit::No;
            }
        }
        if self.mode.is_within_line && !self.in_lookahead && literal.contains(&b'\n') {
            return Fit::SoFar;
        }
        self.token_ends(at)
    }

    fn number(&mut self, node: NodeId, kind: NumberKind, at: u64) -> Fit {
        let end = if self.mode.forgives_slips {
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
        let was_in_lookahead = std::mem::replace(&mut self.in_lookahead, true);
        let fit = self.fit(pattern, at);
        self.in_lookahead = was_in_lookahead;
        fit
    }

    /// Matches text, which is a value, so nothing inside it is forgiven.
    fn text(&mut self, pattern: NodeId, mut at: u64) -> Fit {
        if self.mode.forgives_slips && !self.format.nodes[pattern].start.allows(self.input.at(at)) {
            at = self.input.after_surplus(at);
        }
        let forgives_slips = std::mem::replace(&mut self.mode.forgives_slips, false);
        let fit = self.fit(pattern, at);
        self.mode.forgives_slips = forgives_slips;
        match fit {
            Fit::To(end) => self.token_ends(end),
            other => other,
        }
    }

    /// Takes up to `most` matches of `pattern` at once if it is a class, or else one.
    fn run(&mut self, pattern: NodeId, most: u64, at: u64) -> Repeats {
        if let Kind::Class(class) = &self.format.nodes[pattern].kind {
            let bytes = self.input.buffered_at_most(at, most.min(MAX_RUN_BYTES));
            let matches = class.ascii_run(bytes) as u64;
            if matches > 0 {
                let fit = self.spend(1 + matches / 8).unwrap_or(Fit::To(at + matches));
                return Repeats { fit, matches };
            }
        }
        let fit = self.fit(pattern, at);
        Repeats { fit, matches: 1 }
    }

    /// Calls `next` with the number of matches so far and their end, for as long as it matches.
    fn repeat(
        &mut self,
        min: u64,
        max: u64,
        mut at: u64,
        mut next: impl FnMut(&mut Self, u64, u64) -> Repeats,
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
        if list.is_driven && !self.mode.is_greedy {
            return self.start_of_counted_list(list, at);
        }
        let items = self.repeat(list.min, list.max, at, |this, done, at| Repeats {
            fit: this.fit_all(list.step(done), at),
            matches: 1,
        });
        match (items, list.close) {
            (Fit::To(end), Some(close)) if end > at => self.fit(close, end),
            _ => items,
        }
    }

    /// Judges only the first byte of a list whose end depends on a value.
    fn start_of_counted_list(&mut self, list: &List, at: u64) -> Fit {
        let first = list.step_start(0);
        let token_start = self.token_start(at);
        let has_blank_for_space =
            self.mode.forgives_slips && first.allows(SPACE) && self.input.after_blanks(at) > at;
        if has_blank_for_space
            || first.allows(self.input.at(at))
            || first.allows(self.input.at(token_start))
        {
            return Fit::SoFar;
        }
        if list.min == 0 { Fit::To(at) } else { Fit::No }
    }

    fn recursion(&mut self, target: NodeId, at: u64) -> Fit {
        let key = (target, at, self.mode, self.in_lookahead);
        if let Some(memo) = self.input.memo()
            && let Some(&(fit, furthest)) = memo.results.get(&key)
        {
            self.furthest = self.furthest.max(furthest);
            return fit;
        }
        // The reader will get this deep too, and report it. A lookahead has no such second reading.
        if self.nesting > MAX_NESTING {
            if self.in_lookahead {
                self.input
                    .exceed_limit("looks ahead through too many levels");
            }
            return Fit::SoFar;
        }
        let furthest_before = std::mem::take(&mut self.furthest);
        self.nesting += 1;
        let fit = stack::deeper(|| self.fit(target, at));
        self.nesting -= 1;
        // Within a line, the result also depends on the steps that were left.
        if !self.mode.is_within_line
            && let Some(memo) = self.input.memo()
        {
            memo.results.insert(key, (fit, self.furthest));
        }
        self.furthest = self.furthest.max(furthest_before);
        fit
    }
}

/// Whether the input fits what the format has after a list, which tells if the list may end.
///
/// These climb from the list towards the root, and match what is left of each node on the way.
impl<B: Matchable> Matcher<'_, B> {
    /// Whether the input at `at` fits what comes after a list that ends with `done` items.
    pub(super) fn fits_after_list(&mut self, list: &List, done: u64, at: u64) -> bool {
        let close = if done > 0 { list.close } else { None };
        self.fits_then(close.as_slice(), at, |this, at| {
            this.fits_after(list.node, at)
        })
    }

    /// Whether the input at `at` fits what the format has after `node`.
    fn fits_after(&mut self, node: NodeId, at: u64) -> bool {
        let format = self.format;
        let Some(parent) = format.nodes[node].parent else {
            return true;
        };
        // What follows a recursive rule depends on which call this is.
        let rule = format.as_use(node);
        if rule.is_some_and(|id| format.uses[id].recursive.is_some()) {
            let next = self.token_start(at);
            let follow = &format.nodes[node].follow;
            return follow.contains(self.input.at(at))
                || follow.contains(self.input.at(next))
                || (self.mode.forgives_slips && self.input.is_gap(at));
        }
        match &format.nodes[parent].kind {
            Kind::Sequence(nodes) => {
                let rest = nodes_after(node, nodes).unwrap_or(nodes);
                self.fits_then(rest, at, |this, at| this.fits_after(parent, at))
            }
            &Kind::List(id) => {
                let list = &format.lists[id];
                let Some(rest) = list.steps.iter().find_map(|step| nodes_after(node, step)) else {
                    return self.fits_after(parent, at);
                };
                self.fits_then(rest, at, |this, at| this.fits_after_step(list, at))
            }
            _ => self.fits_after(parent, at),
        }
    }

    /// Whether the input at `at` fits what may come after an item: the list's end, or another item.
    fn fits_after_step(&mut self, list: &List, at: u64) -> bool {
        if self.fits_after_list(list, 1, at) {
            return true;
        }
        list.max > 1 && self.fits_then(list.step(1), at, |this, at| this.fits_after_step(list, at))
    }

    /// Whether `nodes` match at `at`, and `rest` holds where they end.
    fn fits_then(
        &mut self,
        nodes: &[NodeId],
        at: u64,
        rest: impl FnOnce(&mut Self, u64) -> bool,
    ) -> bool {
        match self.fit_all(nodes, at) {
            Fit::To(end) => rest(self, end),
            Fit::SoFar => true,
            Fit::No => false,
        }
    }
}

/// The part of `nodes` after `node`, if that is one of them.
fn nodes_after(node: NodeId, nodes: &[NodeId]) -> Option<&[NodeId]> {
    let position = nodes.iter().position(|&other| other == node)?;
    Some(&nodes[position + 1..])
}
