//! Optical marks: the one dark box of each question.
//!
//! See `spec/optical-mark/statement.md`.

mod ast;
#[cfg(feature = "cli")]
pub(crate) mod marking;
mod render;
mod solver;

use super::Exercise;

pub(super) struct OpticalMark;

impl Exercise for OpticalMark {
    const RECORD: &str = "sheet";
    type Record = ast::Sheet;
    type Answer = Vec<solver::Answer>;

    fn solve(record: &Self::Record) -> Self::Answer {
        solver::solve(record)
    }

    fn render(answer: &Self::Answer, out: &mut Vec<u8>) {
        render::output(answer, out);
    }

    fn explain(sheet: &Self::Record, answers: &Self::Answer, position: usize) -> Vec<String> {
        render::explanation(sheet, answers, position)
    }
}
