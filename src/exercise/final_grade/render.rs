//! The results as the output, and as their working.

use support::text::listed;

use super::solver::{DIVISOR, Letter, Percent, Results, StudentGrade, Total};
use crate::exercise::grade::Fixed;
use crate::exercise::write_line;

pub(super) fn output(results: &Results, out: &mut Vec<u8>) {
    write(results, half_to_even, out);
}

pub(super) fn variant(results: &Results, out: &mut Vec<u8>) {
    write(results, half_to_odd, out);
}

fn half_to_even(percent: Percent) -> Fixed<1> {
    let (Percent::Nearest(rounded) | Percent::Tie { even: rounded, .. }) = percent;
    rounded
}

fn half_to_odd(percent: Percent) -> Fixed<1> {
    let (Percent::Nearest(rounded) | Percent::Tie { odd: rounded, .. }) = percent;
    rounded
}

fn write(results: &Results, round: fn(Percent) -> Fixed<1>, out: &mut Vec<u8>) {
    for StudentGrade {
        ra, mean, letter, ..
    } in &results.students
    {
        write_line(&format!("{ra} {mean} {letter:?}"), out);
    }
    write_line("", out);
    for Total {
        letter,
        count,
        percent,
    } in &results.totals
    {
        write_line(&format!("{letter:?} {count} {}", round(*percent)), out);
    }
}

pub(super) fn explanation(results: &Results) -> Vec<String> {
    let mut lines = Vec::new();
    for StudentGrade {
        ra,
        best,
        mean,
        letter,
    } in &results.students
    {
        lines.push(format!("RA {ra}"));
        lines.extend(best.explain("EP"));
        lines.push(format!("  mean     {} / {DIVISOR} = {mean}", best.sum()));
        lines.push(format!("  letter   {letter:?}: {}", means_of(*letter)));
        lines.push(String::new());
    }
    let class_size = results.students.len();
    for Total {
        letter,
        count,
        percent,
    } in &results.totals
    {
        lines.push(format!(
            "{letter:?}: {count} of {class_size} = {}%",
            half_to_even(*percent)
        ));
    }
    lines
}

/// "at least 7.00 and below the 8.50 of A"
fn means_of(letter: Letter) -> String {
    let mut bounds = Vec::new();
    if letter != Letter::F {
        bounds.push(format!("at least {}", letter.cut_off()));
    }
    let better = Letter::BEST_FIRST
        .into_iter()
        .take_while(|&other| other != letter);
    if let Some(next) = better.last() {
        bounds.push(format!("below the {} of {next:?}", next.cut_off()));
    }
    listed(bounds, "and")
}
