//! `solve` forgives how an input was typed, and never what it says.

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use super::inputs::{Input, any_input};
use super::solve;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Habit {
    Crlf,
    Bom,
    Utf16Le,
    Utf16Be,
    Tabs,
    ExtraSpaces,
    EmptyLines,
    NoFinalNewline,
    DecimalCommas,
    ShortDecimals,
    LeadingZeros,
    OneLine,
}

use Habit::*;

const HABITS: &[Habit] = &[
    Crlf,
    Bom,
    Utf16Le,
    Utf16Be,
    Tabs,
    ExtraSpaces,
    EmptyLines,
    NoFinalNewline,
    DecimalCommas,
    ShortDecimals,
    LeadingZeros,
    OneLine,
];

/// Wrong as a grade, as an RA and as a grey level.
const WRONG_VALUES: &[&str] = &["256", "10.01", "-1", "7.125", "x"];

#[derive(Clone, Debug)]
struct Typist(Vec<Habit>);

impl Typist {
    fn has(&self, habit: Habit) -> bool {
        self.0.contains(&habit)
    }

    fn solve(&self, input: &Input) -> Result<String, String> {
        solve(input.exercise, &self.encode(&self.text(input)))
    }

    fn text(&self, input: &Input) -> String {
        let newline = if self.has(Crlf) { "\r\n" } else { "\n" };
        let between = if self.has(OneLine) { " " } else { newline };
        let lines: Vec<_> = input.lines.iter().map(|line| self.line(line)).collect();
        let mut text = lines.join(between) + newline;
        if self.has(EmptyLines) {
            text = newline.to_owned() + &text.replace(newline, &newline.repeat(2));
        }
        if self.has(NoFinalNewline) {
            text.truncate(text.trim_end_matches(newline).len());
        }
        text
    }

    fn line(&self, values: &[String]) -> String {
        // The `0` that ends optical-mark is a literal of its grammar, with no other spelling.
        let values: Vec<_> = match values {
            [end] if end == "0" => vec![end.clone()],
            _ => values.iter().map(|value| self.value(value)).collect(),
        };
        let gap = if self.has(Tabs) { "\t" } else { " " };
        if self.has(ExtraSpaces) {
            format!(" {}  ", values.join(&format!("{gap} ")))
        } else {
            values.join(gap)
        }
    }

    fn value(&self, value: &str) -> String {
        let mut value = value.to_owned();
        if self.has(ShortDecimals) && value.contains('.') {
            value = value.trim_end_matches('0').trim_end_matches('.').into();
        }
        if self.has(DecimalCommas) {
            value = value.replace('.', ",");
        }
        if self.has(LeadingZeros) && !value.starts_with('-') {
            value.insert(0, '0');
        }
        value
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        if self.has(Utf16Le) {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.has(Utf16Be) {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else if self.has(Bom) {
            marked.into()
        } else {
            text.into()
        }
    }
}

fn typist() -> impl Strategy<Value = Typist> {
    subsequence(HABITS, 0..=HABITS.len()).prop_map(Typist)
}

/// An input and the index of one of its rows of values.
fn input_and_row() -> impl Strategy<Value = (Input, usize)> {
    (any_input(), any::<Index>()).prop_filter_map("no rows", |(input, which)| {
        let rows = rows(&input);
        if rows.is_empty() {
            return None;
        }
        Some((input, *which.get(&rows)))
    })
}

fn rows(input: &Input) -> Vec<usize> {
    let lines = 0..input.lines.len();
    lines.filter(|&line| input.lines[line].len() > 1).collect()
}

proptest! {
    #![proptest_config(crate::support::cases(256))]

    #[test]
    fn each_habit_is_forgiven(input in any_input()) {
        let output = Ok(input.output());
        for &habit in HABITS {
            prop_assert_eq!(&Typist(vec![habit]).solve(&input), &output, "{:?}", habit);
        }
    }

    #[test]
    fn habits_are_forgiven_together(input in any_input(), typist in typist()) {
        prop_assert_eq!(typist.solve(&input), Ok(input.output()));
    }

    #[test]
    fn a_wrong_value_is_refused(
        (mut input, row) in input_and_row(),
        column: Index,
        wrong in select(WRONG_VALUES),
        typist in typist(),
    ) {
        *column.get_mut(&mut input.lines[row]) = wrong.into();
        prop_assert_eq!(typist.solve(&input).ok(), None);
    }

    #[test]
    fn a_missing_value_is_refused(
        (mut input, row) in input_and_row(),
        column: Index,
        typist in typist(),
    ) {
        // On one line, a gap in an earlier sheet can shift the rest into another valid input.
        let row = if typist.has(OneLine) { rows(&input).pop().unwrap() } else { row };
        let values = &mut input.lines[row];
        values.remove(column.index(values.len()));
        prop_assert_eq!(typist.solve(&input).ok(), None);
    }

    #[test]
    fn a_missing_last_row_is_refused((mut input, _) in input_and_row(), typist in typist()) {
        input.lines.remove(rows(&input).pop().unwrap());
        prop_assert_eq!(typist.solve(&input).ok(), None);
    }

    #[test]
    fn a_value_after_the_end_is_refused(mut input in any_input(), typist in typist()) {
        input.lines.push(vec!["7".into()]);
        prop_assert_eq!(typist.solve(&input).ok(), None);
    }
}
