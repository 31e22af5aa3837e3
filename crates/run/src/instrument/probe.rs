//! The places in a solution that are watched, what a run shows of them, and how each can be changed.
//!
//! The `harness` runs the copy that has them. A request's settings are `PROBES MUTANT REPLACEMENT DELAY
//! STEP_LIMIT`. The mutant's probe is -1 for the solution as it is, and the replacement is then the code
//! of any `Arithmetic`. A reply's report is a line with the number of steps, and then a line
//! `PROBE OUTCOMES HITS LEFT RIGHT` for each reading.

use std::str::FromStr;

use index_vec::define_index_type;
use serde::{Deserialize, Serialize};

use super::Arithmetic;
use crate::harness::Reply;
use crate::{Ending, Run};

define_index_type! {
    pub struct ProbeId = u32;
}

/// A set of the ways in which two sides can compare. A comparison is the set for which it holds:
/// `<=` is `LESS | EQUAL`. Anything else counts as `GREATER` when it is true or is reached.
pub(super) type Outcomes = u8;
pub const LESS: Outcomes = 1;
pub const EQUAL: Outcomes = 2;
pub const GREATER: Outcomes = 4;
const NEVER: Outcomes = 0;
const ALWAYS: Outcomes = LESS | EQUAL | GREATER;

const OPERATORS: [(&str, Outcomes); 6] = [
    ("<", LESS),
    ("<=", LESS | EQUAL),
    ("==", EQUAL),
    ("!=", LESS | GREATER),
    (">=", GREATER | EQUAL),
    (">", GREATER),
];

/// The outcomes for which `operator` holds, if it is a comparison.
pub(super) fn outcomes_of(operator: &str) -> Option<Outcomes> {
    // JavaScript's `===` and `!==` have one more sign.
    let operator = operator
        .get(..2)
        .filter(|_| operator.ends_with("=="))
        .unwrap_or(operator);
    let known = OPERATORS.iter().find(|(own, _)| *own == operator);
    known.map(|&(_, outcomes)| outcomes)
}

#[derive(Clone, Debug, Deserialize)]
pub struct Probe {
    pub line: usize,
    /// The column in bytes, counted from 1.
    pub column: usize,
    pub kind: ProbeKind,
    /// The source of what it watches.
    pub text: String,
    /// The outcomes for which it holds.
    pub holds: Outcomes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProbeKind {
    Statement,
    /// A statement that no program could do without, such as a `return` or a read.
    Essential,
    Condition,
    Comparison,
    Number,
    Text,
}

/// The solution with one probe changed.
#[derive(Clone, Copy, Debug)]
pub struct Mutant {
    pub probe: ProbeId,
    /// The outcomes for which the probe holds instead. A number goes down for `LESS`, or else up.
    pub replacement: Outcomes,
    /// The outcomes on which it parts from the solution.
    pub differs_on: Outcomes,
    /// How often the probe is passed as it stands, before the change begins.
    pub delay: u64,
}

/// What a mutant does to its probe.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    Dropped,
    AlwaysTrue,
    AlwaysFalse,
    Operator { from: String, to: String },
    OneLess,
    OneMore,
    Misspelt,
}

impl Probe {
    pub fn is_statement(&self) -> bool {
        matches!(self.kind, ProbeKind::Statement | ProbeKind::Essential)
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.kind, ProbeKind::Number | ProbeKind::Text)
    }

    pub fn mutants(&self, id: ProbeId) -> Vec<Mutant> {
        let is_ordering = self.holds & LESS != 0 && self.holds & GREATER == 0
            || self.holds & LESS == 0 && self.holds & GREATER != 0;
        let replacements = match self.kind {
            ProbeKind::Essential => vec![],
            ProbeKind::Statement | ProbeKind::Text => vec![NEVER],
            ProbeKind::Comparison if is_ordering => vec![self.holds ^ EQUAL, NEVER, ALWAYS],
            ProbeKind::Comparison | ProbeKind::Condition => vec![NEVER, ALWAYS],
            ProbeKind::Number => vec![LESS, EQUAL],
        };
        let mutant = |replacement| Mutant {
            probe: id,
            replacement,
            differs_on: replacement ^ self.holds,
            delay: 0,
        };
        replacements.into_iter().map(mutant).collect()
    }

    pub fn change(&self, mutant: Mutant) -> Change {
        let operator = |outcomes| {
            let known = OPERATORS.iter().find(|(_, own)| *own == outcomes);
            known.map(|&(operator, _)| operator.to_owned())
        };
        match (
            self.kind,
            operator(self.holds).zip(operator(mutant.replacement)),
        ) {
            (ProbeKind::Statement | ProbeKind::Essential, _) => Change::Dropped,
            (ProbeKind::Text, _) => Change::Misspelt,
            (ProbeKind::Number, _) if mutant.replacement == LESS => Change::OneLess,
            (ProbeKind::Number, _) => Change::OneMore,
            (_, Some((from, to))) => Change::Operator { from, to },
            (_, None) if mutant.replacement == NEVER => Change::AlwaysFalse,
            (_, None) => Change::AlwaysTrue,
        }
    }
}

/// What one run showed of one probe that it reached.
#[derive(Clone, Copy, Debug)]
pub struct ProbeReading {
    pub probe: ProbeId,
    pub outcomes: Outcomes,
    pub hits: u64,
    /// A comparison's two sides when they were nearest but not equal, or else two zeros.
    pub sides: [f64; 2],
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub input: &'a [u8],
    pub mutant: Option<Mutant>,
    /// How a copy that has other arithmetics is to compute.
    pub arithmetic: Option<Arithmetic>,
    /// A step is a pass over a probe. Unlike time, it is the same on every machine.
    pub step_limit: u64,
}

pub struct Response {
    pub status: Status,
    pub steps: u64,
    pub output: Vec<u8>,
    /// The readings, in the order of their probes. A mutant's run has none.
    pub readings: Vec<ProbeReading>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Exit(i32),
    Crashed,
    Unfinished,
}

impl<'a> Request<'a> {
    /// Makes a request for the solution as it is.
    pub fn new(input: &'a [u8], step_limit: u64) -> Self {
        Self {
            input,
            mutant: None,
            arithmetic: None,
            step_limit,
        }
    }

    /// What the harness is told of it, for a copy with so many `probes`.
    pub(super) fn settings(&self, probes: usize) -> String {
        let (probe, replacement, delay) = match self.mutant {
            Some(own) => (
                i64::from(own.probe.raw()),
                own.replacement.into(),
                own.delay,
            ),
            None => (-1, self.arithmetic.map_or(0, Arithmetic::code), 0),
        };
        format!(
            " {probes} {probe} {replacement} {delay} {}",
            self.step_limit
        )
    }
}

impl Response {
    /// Makes a response that says nothing but how the run ended.
    pub fn bare(status: Status, steps: u64) -> Self {
        Self {
            status,
            steps,
            output: Vec::new(),
            readings: Vec::new(),
        }
    }

    /// Takes its status and its output from a plain `run`.
    pub(super) fn take_from(&mut self, run: Run) {
        self.output = run.stdout;
        self.status = match run.ending {
            Ending::Exit(code) => Status::Exit(code),
            Ending::CpuLimit | Ending::WallLimit => Status::Unfinished,
            _ => Status::Crashed,
        };
    }

    /// Reads the `reply` to a request with this `step_limit`, unless its report is garbled.
    pub(super) fn of(reply: Reply, step_limit: u64, probes: usize) -> Option<Self> {
        let mut lines = str::from_utf8(&reply.report).ok()?.lines();
        // A count may have outgrown its type.
        let steps = lines.next()?.parse::<f64>().ok()? as u64;
        let status = match reply.code {
            _ if steps > step_limit => Status::Unfinished,
            Some(code) => Status::Exit(code),
            None => Status::Crashed,
        };
        let reading = |line: &str| {
            let mut fields = line.split(' ');
            let probe: usize = next(&mut fields).filter(|&probe| probe < probes)?;
            Some(ProbeReading {
                probe: ProbeId::new(probe),
                outcomes: next(&mut fields)?,
                hits: next(&mut fields)?,
                sides: [next(&mut fields)?, next(&mut fields)?],
            })
        };
        Some(Self {
            status,
            steps: steps.min(step_limit),
            output: reply.output,
            readings: lines.map(reading).collect::<Option<_>>()?,
        })
    }
}

fn next<'a, T: FromStr>(fields: &mut impl Iterator<Item = &'a str>) -> Option<T> {
    fields.next()?.parse().ok()
}
