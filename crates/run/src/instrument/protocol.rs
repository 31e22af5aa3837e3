//! What is sent to a harness, and what it sends back.
//!
//! A request is a line `PROBE REPLACEMENT STEP_LIMIT LENGTH` and then the input; the probe is -1 for
//! the solution as it is. A response is a line `STATUS STEPS READINGS LENGTH`, a line
//! `PROBE OUTCOMES HITS LEFT RIGHT` for each reading, and then the output.

use std::str::FromStr;

use super::probe::{Mutant, ProbeId, Reading};

/// The status of a run that was stopped. Any other negative one is a crash.
const OUT_OF_STEPS: i32 = -2;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub input: &'a [u8],
    pub mutant: Option<Mutant>,
    /// A step is a pass over a probe. Unlike time, it is the same on every machine.
    pub step_limit: u64,
}

pub struct Response {
    pub status: Status,
    pub steps: u64,
    pub output: Vec<u8>,
    /// In the order of their probes. A mutant's run has none.
    pub readings: Vec<Reading>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Exit(i32),
    Crashed,
    Unfinished,
}

impl<'a> Request<'a> {
    /// For the solution as it is.
    pub fn new(input: &'a [u8], step_limit: u64) -> Self {
        Self {
            input,
            mutant: None,
            step_limit,
        }
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let (probe, replacement) = match self.mutant {
            Some(mutant) => (i64::from(mutant.probe.raw()), mutant.replacement),
            None => (-1, 0),
        };
        let length = self.input.len();
        out.extend(format!("{probe} {replacement} {} {length}\n", self.step_limit).bytes());
        out.extend(self.input);
    }
}

impl Response {
    /// One that says nothing but how the run ended.
    pub fn bare(status: Status, steps: u64) -> Self {
        Self {
            status,
            steps,
            output: Vec::new(),
            readings: Vec::new(),
        }
    }

    /// Takes the next one off `rest`, unless that is cut short or garbled.
    pub(super) fn read(rest: &mut &[u8], probes: usize) -> Option<Self> {
        let mut fields = take_line(rest)?;
        let status = match next(&mut fields)? {
            OUT_OF_STEPS => Status::Unfinished,
            code @ 0.. => Status::Exit(code),
            _ => Status::Crashed,
        };
        let mut response = Self::bare(status, next(&mut fields)?);
        let readings: usize = next(&mut fields)?;
        let length: usize = next(&mut fields)?;
        for _ in 0..readings {
            let mut fields = take_line(rest)?;
            let probe: usize = next(&mut fields).filter(|&probe| probe < probes)?;
            response.readings.push(Reading {
                probe: ProbeId::new(probe),
                outcomes: next(&mut fields)?,
                hits: next(&mut fields)?,
                sides: [next(&mut fields)?, next(&mut fields)?],
            });
        }
        response.output = rest.split_off(..length)?.to_vec();
        Some(response)
    }
}

fn take_line<'a>(rest: &mut &'a [u8]) -> Option<std::str::Split<'a, char>> {
    let end = memchr::memchr(b'\n', rest)?;
    let line = rest.split_off(..=end)?;
    Some(str::from_utf8(&line[..end]).ok()?.split(' '))
}

fn next<'a, T: FromStr>(fields: &mut impl Iterator<Item = &'a str>) -> Option<T> {
    fields.next()?.parse().ok()
}
