//! The built-in exercises. Each has a folder with three files:
//!
//! - `ast`: the types that its input is read into, by [`Spec::parse_each`](crate::Spec::parse_each)'s way;
//! - `solver`: a pure function from those to an answer, as data;
//! - `render`: that answer as the output's bytes, and as the working that `--explain` shows.
//!
//! A new one needs such a folder, its spec, and a row in [`BUILT_INS`].

mod final_grade;
mod grade;
pub(crate) mod optical_mark;
mod resit;

use std::io::Read;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::input::parse;
use crate::spec::format::Format;
use crate::spec::{Embedded, embed};
use crate::support::error::Result;

static BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new::<final_grade::FinalGrade>(embed!(
        "final-grade",
        "$CARGO_MANIFEST_DIR/spec/final-grade"
    )),
    BuiltIn::new::<optical_mark::OpticalMark>(embed!(
        "optical-mark",
        "$CARGO_MANIFEST_DIR/spec/optical-mark"
    )),
    BuiltIn::new::<resit::Resit>(embed!("resit", "$CARGO_MANIFEST_DIR/spec/resit")),
];

/// How the three parts of an exercise fit together.
trait Exercise {
    /// The grammar's rule for a part of an input that is solved by itself.
    const RECORD: &str;
    type Record: DeserializeOwned;
    type Answer;

    fn solve(record: &Self::Record) -> Self::Answer;

    fn render(answer: &Self::Answer, out: &mut Vec<u8>);

    /// What else a program may print, token for token.
    fn render_variant(answer: &Self::Answer, out: &mut Vec<u8>) {
        Self::render(answer, out);
    }

    /// The lines of the working, for the record at `position` from 1.
    fn explain(record: &Self::Record, answer: &Self::Answer, position: usize) -> Vec<String>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Output,
    /// The output with the other neighbour at every tie.
    Variant,
    Explanation,
}

/// An exercise that ships with its solver.
#[derive(Debug)]
pub(crate) struct BuiltIn {
    pub files: Embedded,
    answer: Solver,
}

type Solver = fn(&Arc<Format>, &mut dyn Read, Wanted) -> Result<Vec<u8>>;

impl BuiltIn {
    const fn new<E: Exercise>(files: Embedded) -> Self {
        Self {
            files,
            answer: answer::<E>,
        }
    }

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        BUILT_INS
            .iter()
            .find(|built_in| built_in.files.name == name)
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        BUILT_INS.iter().map(|built_in| built_in.files.name)
    }

    /// Reads `input` strictly with `format`, which must be this exercise's own.
    pub(crate) fn answer(
        &self,
        format: &Arc<Format>,
        input: &mut dyn Read,
        wanted: Wanted,
    ) -> Result<Vec<u8>> {
        (self.answer)(format, input, wanted)
    }
}

fn answer<E: Exercise>(
    format: &Arc<Format>,
    input: &mut dyn Read,
    wanted: Wanted,
) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    let mut position = 0;
    parse::each(format, input, E::RECORD, |record: E::Record| {
        position += 1;
        let answer = E::solve(&record);
        match wanted {
            Wanted::Output => E::render(&answer, &mut out),
            Wanted::Variant => E::render_variant(&answer, &mut out),
            Wanted::Explanation => {
                for line in E::explain(&record, &answer, position) {
                    write_line(&line, &mut out);
                }
            }
        }
    })?;
    Ok(out)
}

fn write_line(line: &str, out: &mut Vec<u8>) {
    out.extend_from_slice(line.as_bytes());
    out.push(b'\n');
}
