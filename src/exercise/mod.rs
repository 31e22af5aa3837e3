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

use engine::input::parse;
use engine::spec::format::Format;
use engine::spec::{BuiltIn, Wanted};
use final_grade::FinalGrade;
use include_dir::include_dir;
use optical_mark::OpticalMark;
use resit::Resit;
use serde::de::DeserializeOwned;
use support::error::Result;

/// Embeds `spec/NAME/` and `grammar/NAME.pest`. `include_dir!` takes nothing but a literal, so the
/// folder is spelled out.
macro_rules! built_in {
    ($exercise:ty, $name:literal, $folder:tt) => {
        BuiltIn {
            name: $name,
            manifest: include_str!(concat!("../../spec/", $name, "/spec.toml")),
            grammar: include_str!(concat!("../../grammar/", $name, ".pest")),
            statement: include_str!(concat!("../../spec/", $name, "/statement.md")),
            folder: include_dir!($folder),
            answer: answer::<$exercise>,
        }
    };
}

pub(crate) static BUILT_INS: &[BuiltIn] = &[
    built_in!(
        FinalGrade,
        "final-grade",
        "$CARGO_MANIFEST_DIR/spec/final-grade"
    ),
    built_in!(
        OpticalMark,
        "optical-mark",
        "$CARGO_MANIFEST_DIR/spec/optical-mark"
    ),
    built_in!(Resit, "resit", "$CARGO_MANIFEST_DIR/spec/resit"),
];

pub(crate) fn named(name: &str) -> Option<&'static BuiltIn> {
    BUILT_INS.iter().find(|built_in| built_in.name == name)
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    BUILT_INS.iter().map(|built_in| built_in.name)
}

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
