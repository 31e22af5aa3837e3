//! Matching ahead within a slice of bytes, for a program. Where it cannot be sure, it says so, and
//! leaves the question to the reader's [`Matcher`](super::Matcher).

use support::text::first_char;

use crate::spec::format::{Format, Kind, NodeId, NumberKind};

/// A trial visits this many nodes at most.
const MAX_STEPS: u32 = 4096;

pub enum Miss {
    /// They surely do not match.
    No,
    Unsure,
}

/// Where the match ends.
type Fit = Result<usize, Miss>;

/// Matches `nodes` in turn from `at`. More may come after `bytes`.
pub fn fit(format: &Format, nodes: &[NodeId], bytes: &[u8], at: usize) -> Fit {
    let mut trial = Trial {
        format,
        bytes,
        steps: 0,
    };
    trial.all(nodes, at)
}

struct Trial<'t> {
    format: &'t Format,
    bytes: &'t [u8],
    steps: u32,
}

impl Trial<'_> {
    fn all(&mut self, nodes: &[NodeId], at: usize) -> Fit {
        nodes.iter().try_fold(at, |at, &node| self.one(node, at))
    }

    fn one(&mut self, node: NodeId, at: usize) -> Fit {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(Miss::Unsure);
        }
        let format = self.format;
        match &format.nodes[node].kind {
            Kind::Literal(literal) => literal.iter().try_fold(at, |at, &byte| {
                if self.byte(at)? == byte {
                    Ok(at + 1)
                } else {
                    Err(Miss::No)
                }
            }),
            Kind::Class(class) => {
                let character = first_char(&self.bytes[at..]).ok_or(Miss::Unsure)?;
                class
                    .contains(character)
                    .then_some(at + character.len_utf8())
                    .ok_or(Miss::No)
            }
            &Kind::Number(kind) => self.number(kind, at),
            Kind::Sequence(parts) => self.all(parts, at),
            Kind::Choice(alternatives) => {
                let mut fits = alternatives
                    .iter()
                    .map(|&alternative| self.one(alternative, at));
                fits.find(|fit| !matches!(fit, Err(Miss::No)))
                    .unwrap_or(Err(Miss::No))
            }
            &Kind::Lookahead { wanted, pattern } => match self.one(pattern, at) {
                Err(Miss::Unsure) => Err(Miss::Unsure),
                fit if fit.is_ok() == wanted => Ok(at),
                _ => Err(Miss::No),
            },
            Kind::Rule(_) | Kind::Text(_) => self.one(node + 1, at),
            &Kind::Repeat { pattern, min, max } => {
                let run = match &format.nodes[pattern].kind {
                    Kind::Class(class) => (class.ascii_run(&self.bytes[at..]) as u64).min(max),
                    _ => 0,
                };
                self.repeat(
                    [&[pattern]; 2],
                    [min.saturating_sub(run), max - run],
                    at + run as usize,
                )
            }
            &Kind::List(id) if !format.lists[id].is_driven && format.lists[id].close.is_none() => {
                let list = &format.lists[id];
                self.repeat([list.step(0), list.step(1)], [list.min, list.max], at)
            }
            Kind::EndOfInput => self.byte(at).and(Err(Miss::No)),
            Kind::List(_) | Kind::Recursion(_) | Kind::StartOfInput => Err(Miss::Unsure),
        }
    }

    fn byte(&self, at: usize) -> Result<u8, Miss> {
        self.bytes.get(at).copied().ok_or(Miss::Unsure)
    }

    /// The first of `steps` once, and then the second.
    fn repeat(&mut self, steps: [&[NodeId]; 2], [min, max]: [u64; 2], mut at: usize) -> Fit {
        for done in 0..max {
            match self.all(steps[usize::from(done > 0)], at) {
                Ok(end) if end == at => return Err(Miss::Unsure),
                Ok(end) => at = end,
                Err(Miss::No) if done >= min => break,
                miss => return miss,
            }
        }
        Ok(at)
    }

    fn digits(&self, start: usize) -> Fit {
        let mut end = start;
        while self.byte(end)?.is_ascii_digit() {
            end += 1;
        }
        if end == start { Err(Miss::No) } else { Ok(end) }
    }

    /// It is sure only of the plainest spellings.
    fn number(&self, kind: NumberKind, at: usize) -> Fit {
        if kind == NumberKind::Digits {
            return self.digits(at);
        }
        let start = at + usize::from(self.byte(at)? == b'-');
        let mut end = self.digits(start)?;
        if self.bytes[start] == b'0' && end > at + 1 && (kind.is_whole() || end > start + 1) {
            return Err(Miss::Unsure);
        }
        if !kind.is_whole() && self.bytes[end] == b'.' {
            end = self.digits(end + 1).or(Err(Miss::Unsure))?;
        }
        let has_exponent =
            kind == NumberKind::Scientific && self.bytes[end].eq_ignore_ascii_case(&b'e');
        if has_exponent {
            Err(Miss::Unsure)
        } else {
            Ok(end)
        }
    }
}
