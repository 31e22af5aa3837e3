//! Each answer as a line of the output, and with its reason.

use support::text::listed;

use super::ast::{Gray, Question, Sheet};
use super::solver::{Answer, Letter, THRESHOLD};

fn symbol(answer: Answer) -> u8 {
    match answer {
        Answer::Only(letter) => b'A' + letter as u8,
        Answer::Void => b'*',
    }
}

pub(super) fn output(answers: &[Answer], out: &mut Vec<u8>) {
    out.extend(answers.iter().flat_map(|&answer| [symbol(answer), b'\n']));
}

pub(super) fn explanation(sheet: &Sheet, answers: &[Answer], position: usize) -> Vec<String> {
    let mut lines = vec![format!("sheet {position}")];
    for (number, (&question, &answer)) in (1..).zip(sheet.questions.iter().zip(answers)) {
        let symbol = char::from(symbol(answer));
        lines.push(format!("  {number:>3}  {symbol}  {}", reason(question)));
    }
    lines
}

fn reason(question: Question) -> String {
    let boxes = || Letter::ALL.into_iter().zip(question.0);
    let shown = |(letter, Gray(level)): (Letter, Gray)| format!("{letter:?} ({level})");
    let filled: Vec<String> = boxes()
        .filter(|&(_, gray)| gray <= THRESHOLD)
        .map(shown)
        .collect();
    let darkest = boxes()
        .min_by_key(|&(_, gray)| gray)
        .map(shown)
        .unwrap_or_default();
    let Gray(threshold) = THRESHOLD;
    match &filled[..] {
        [] => format!("no box is {threshold} or darker; the darkest is {darkest}"),
        [only] => format!("only {only} is {threshold} or darker"),
        _ => format!(
            "more than one box is {threshold} or darker: {}",
            listed(filled, "and")
        ),
    }
}
