//! The resit score that a student with two zero exams needs.
//!
//! See `spec/resit/statement.md`.

mod ast;
mod render;
mod solver;

use super::Exercise;

pub(super) struct Resit;

impl Exercise for Resit {
    const RECORD: &str = "file";
    type Record = ast::Class;
    type Answer = Vec<solver::Standing>;

    fn solve(record: &Self::Record) -> Self::Answer {
        solver::solve(record)
    }

    fn render(answer: &Self::Answer, out: &mut Vec<u8>) {
        render::output(answer, out);
    }

    fn render_variant(answer: &Self::Answer, out: &mut Vec<u8>) {
        render::variant(answer, out);
    }

    fn explain(_: &Self::Record, answer: &Self::Answer, _: usize) -> Vec<String> {
        render::explanation(answer)
    }
}
