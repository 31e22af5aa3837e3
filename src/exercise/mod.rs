//! The three built-in exercises. Each has a typed input, a pure solver, and renderers for its result.

mod final_grade;
mod optical_mark;
mod resit;

use std::fmt;
use std::io::Read;

pub(crate) use optical_mark::{Gray, LETTERS, Question, THRESHOLD};

use crate::input::read::{self, Records, Task};
use crate::input::require_none;
use crate::spec::format::Format;
use crate::spec::{Embedded, embed};
use crate::support::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Output,
    /// The output with the other neighbour at every tie.
    Variant,
    Explanation,
}

/// One self-contained part of an input, as its exercise's own types.
trait Exercise: Sized {
    /// The grammar's rule for such a part.
    const RULE: &str;

    /// From the numbers that the reader found in it; `None` if they break the types' invariants.
    fn from_numbers(numbers: &[i64]) -> Option<Self>;

    fn write_output(&self, out: &mut Vec<u8>);

    /// What else a program may print, token for token.
    fn write_variant(&self, out: &mut Vec<u8>) {
        self.write_output(out);
    }

    /// The working, for the part at `position` from 1.
    fn explain(&self, position: usize) -> Vec<String>;
}

/// An exercise that ships with its solver.
#[derive(Debug)]
pub(crate) struct BuiltIn {
    pub files: Embedded,
    answer: fn(&Format, &mut dyn Read, Wanted) -> Result<Vec<u8>>,
}

static BUILT_INS: [BuiltIn; 3] = [
    BuiltIn {
        files: embed!("final-grade", "$CARGO_MANIFEST_DIR/spec/final-grade"),
        answer: render::<final_grade::Class>,
    },
    BuiltIn {
        files: embed!("optical-mark", "$CARGO_MANIFEST_DIR/spec/optical-mark"),
        answer: render::<optical_mark::Sheet>,
    },
    BuiltIn {
        files: embed!("resit", "$CARGO_MANIFEST_DIR/spec/resit"),
        answer: render::<resit::Cases>,
    },
];

impl BuiltIn {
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
        format: &Format,
        input: &mut dyn Read,
        wanted: Wanted,
    ) -> Result<Vec<u8>> {
        (self.answer)(format, input, wanted)
    }
}

/// The questions of each sheet of an optical-mark input.
pub(crate) fn answer_sheets(format: &Format, input: &mut dyn Read) -> Result<Vec<Vec<Question>>> {
    let mut sheets = Vec::new();
    each_part(format, input, |sheet: optical_mark::Sheet| {
        sheets.push(sheet.questions)
    })
    .map(|()| sheets)
}

fn each_part<E: Exercise>(
    format: &Format,
    input: &mut dyn Read,
    mut take: impl FnMut(E),
) -> Result<()> {
    let mut deliver = |numbers: &[i64]| {
        take(E::from_numbers(numbers).expect("the spec's bounds are those of the types"))
    };
    let records = format.rule_named(E::RULE).map(|rule| Records {
        rule,
        deliver: &mut deliver,
    });
    require_none(
        read::read(
            format,
            input,
            Task {
                records,
                ..Task::default()
            },
        )?
        .faults,
    )
}

fn render<E: Exercise>(format: &Format, input: &mut dyn Read, wanted: Wanted) -> Result<Vec<u8>> {
    let (mut out, mut position) = (Vec::new(), 0);
    each_part(format, input, |part: E| {
        position += 1;
        match wanted {
            Wanted::Output => part.write_output(&mut out),
            Wanted::Variant => part.write_variant(&mut out),
            Wanted::Explanation => write_lines(part.explain(position), &mut out),
        }
    })?;
    Ok(out)
}

fn write_lines(lines: impl IntoIterator<Item = String>, out: &mut Vec<u8>) {
    for line in lines {
        out.extend(line.bytes().chain([b'\n']));
    }
}

/// A grade from 0 to 10, in hundredths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Grade(u32);

impl Grade {
    fn all<const N: usize>(hundredths: &[i64]) -> Option<[Self; N]> {
        let grade = |&hundredths: &i64| {
            u32::try_from(hundredths)
                .ok()
                .filter(|&hundredths| hundredths <= 1000)
                .map(Self)
        };
        hundredths
            .iter()
            .map(grade)
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&decimal(self.0, 2))
    }
}

/// The grades with their positions from 1, best first. Of equal ones the later comes last.
fn ranked<const N: usize>(grades: [Grade; N]) -> [(usize, Grade); N] {
    let mut ranked = std::array::from_fn(|index| (index + 1, grades[index]));
    ranked.sort_by_key(|&(_, grade)| std::cmp::Reverse(grade));
    ranked
}

/// In hundredths.
fn sum(grades: &[(usize, Grade)]) -> u32 {
    grades.iter().map(|(_, grade)| grade.0).sum()
}

/// "a + b + c = sum"
fn addition(grades: &[(usize, Grade)]) -> String {
    let terms: Vec<String> = grades.iter().map(|(_, grade)| grade.to_string()).collect();
    format!("{} = {}", terms.join(" + "), decimal(sum(grades), 2))
}

/// `units / 10^places`, with all those places.
fn decimal(units: u32, places: u32) -> String {
    let one = 10u32.pow(places);
    format!(
        "{}.{:0width$}",
        units / one,
        units % one,
        width = places as usize
    )
}
