//! Reading a cases file as VPL's evaluator does.

use super::RELATIVE_TOLERANCE;
use super::pattern::pattern;
use crate::exchange::exercise::Exercise;
use crate::spec::{Comparison, Output};
use crate::support::number::Number;
use crate::support::text::quote;

const DEFAULT_POINTS: Number = Number::int(10);

#[derive(Default)]
struct Case {
    name: String,
    input: String,
    outputs: Vec<String>,
    reduction: Option<String>,
    is_hidden: bool,
    /// A tag that a spec has nothing for.
    unsupported: Option<String>,
}

/// `None` if `text` has no case with an output.
pub(in crate::exchange) fn import(text: &str) -> Option<Exercise> {
    let cases = cases(&text.replace('\r', ""));
    cases.iter().find(|case| !case.outputs.is_empty())?;
    let mut exercise = Exercise::default();
    let mut kept = Vec::new();
    let mut with_alternatives = Vec::new();
    let mut with_slips = Vec::new();
    for (case, number) in cases.iter().zip(1..) {
        let name = if case.name.is_empty() {
            format!("case {number}")
        } else {
            quote(&case.name)
        };
        match case.answer() {
            Ok(answer) => {
                exercise.add_case(!case.is_hidden, case.input.clone(), answer);
                kept.push(case);
            }
            Err(reason) => exercise.warn(format!("{name} is left out: it {reason}")),
        }
        if case.outputs.iter().any(|output| has_stray_line(output)) {
            with_slips.push(name.clone());
        }
        if case.outputs.len() > 1 && case.exported_rules().is_none() {
            with_alternatives.push(name);
        }
    }
    exercise.warn_of(
        "VPL accepts any of a case's outputs, and a spec only one, so the others are dropped",
        &with_alternatives,
    );
    exercise.warn_of(
        "a comment or a tag has become part of the answer, as it does in VPL; remove it from",
        &with_slips,
    );
    exercise.end_answers();
    compare(&mut exercise, &kept);
    score(&mut exercise, &kept);
    Some(exercise)
}

/// The letters before the first `=`, and what follows it.
fn tag(line: &str) -> (String, &str) {
    let (name, value) = line.split_once('=').unwrap_or_default();
    let letters = name.chars().filter(char::is_ascii_alphabetic);
    (
        letters.map(|letter| letter.to_ascii_lowercase()).collect(),
        value,
    )
}

fn cases(text: &str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    let mut case = Case::default();
    let mut has_begun = false;
    let mut input_end = "";
    let mut output_end = "";
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let (name, first) = tag(line);
        // It runs to its marker, or with none, to the next tag that ends a value.
        let mut value = |marker: &str| {
            let mut value = String::new();
            let mut next = Some(first);
            while let Some(line) = next {
                if let Some((last, _)) = line.split_once(marker).filter(|_| !marker.is_empty()) {
                    return value + last;
                }
                value += &format!("{line}\n");
                next = lines.next_if(|line| !marker.is_empty() || !ends_value(&name, &tag(line).0));
            }
            if name == "output" {
                value.pop();
            }
            value
        };
        match name.as_str() {
            "case" => {
                if has_begun {
                    cases.push(std::mem::take(&mut case));
                }
                case.name = first.trim().to_owned();
            }
            "input" => case.input += &value(input_end),
            "output" => case.outputs.push(value(output_end)),
            "gradereduction" => case.reduction = Some(first.trim().to_owned()),
            "failmessage" => case.is_hidden = !first.trim().is_empty(),
            "inputend" => input_end = first.trim(),
            "outputend" => output_end = first.trim(),
            "programtorun" | "programarguments" | "expectedexitcode" | "variation"
                if !first.trim().is_empty() =>
            {
                case.unsupported = Some(line.trim().to_owned());
            }
            _ => {}
        }
        has_begun |= ["case", "input", "output", "gradereduction"].contains(&name.as_str());
    }
    cases.extend(has_begun.then_some(case));
    cases
}

fn ends_value(own_tag: &str, tag: &str) -> bool {
    ["case", "output", "gradereduction"].contains(&tag) || (own_tag == "output" && tag == "input")
}

/// Whether it seems to have run on into what was not meant to be part of it.
fn has_stray_line(output: &str) -> bool {
    let is_stray = |line: &str| {
        line.starts_with("# ") || line.starts_with("//") || tag(line).0 == "failmessage"
    };
    exact(output).is_none() && !is_pattern(output) && output.lines().skip(1).any(is_stray)
}

fn exact(output: &str) -> Option<&str> {
    output.trim_ascii().strip_prefix('"')?.strip_suffix('"')
}

fn is_pattern(output: &str) -> bool {
    output
        .trim_ascii()
        .strip_prefix('/')
        .is_some_and(|rest| rest.len() > 1 && rest.contains('/'))
}

impl Case {
    fn output(&self) -> Option<&String> {
        self.outputs.iter().find(|output| !is_pattern(output))
    }

    /// Or why it has none.
    fn answer(&self) -> Result<String, String> {
        if let Some(line) = &self.unsupported {
            return Err(format!("has {}", quote(line)));
        }
        let output = match self.output() {
            Some(output) => output.trim_ascii(),
            None if self.outputs.is_empty() => return Err("has no output".to_owned()),
            None => return Err("has only a regular expression, which gives no answer".to_owned()),
        };
        // A star allows anything before the answer.
        let output = output.strip_prefix('*').unwrap_or(output).trim_ascii();
        match exact(output) {
            Some(text) => Ok(text.to_owned()),
            None if output.contains(char::is_alphanumeric) => Ok(output.to_owned()),
            None => Err(
                "has an output with no quotes and no words, so VPL checks next to nothing"
                    .to_owned(),
            ),
        }
    }

    /// The comparison, if its second output is the pattern that `export` writes for one.
    fn exported_rules(&self) -> Option<Output> {
        let [first, second] = &self.outputs[..] else {
            return None;
        };
        let answer = exact(first)?;
        let comparisons = [Comparison::Exact, Comparison::Lines, Comparison::Tokens];
        let mut candidates = comparisons.into_iter().flat_map(|comparison| {
            [false, true].map(|ignores_case| Output {
                comparison,
                ignores_case,
                ..Output::default()
            })
        });
        candidates.find(|rules| pattern(answer, rules).as_ref() == Some(second))
    }
}

fn compare(exercise: &mut Exercise, cases: &[&Case]) {
    let outputs = || cases.iter().filter_map(|case| case.output());
    let mut rules = Output::default();
    if outputs().any(|output| exact(output).is_none()) {
        rules.comparison = Comparison::Lenient;
        rules.ignores_case = true;
        let is_real = |word: &str| word.contains('.') && Number::parse(word).is_some();
        let is_numbers = |output: &&String| {
            output
                .split_whitespace()
                .all(|word| word == "*" || Number::parse(word).is_some())
        };
        if outputs()
            .filter(is_numbers)
            .any(|output| output.split_whitespace().any(is_real))
        {
            rules.relative = Number::parse(RELATIVE_TOLERANCE);
            // Where 0 is expected, VPL takes it to be absolute.
            let is_zero = |word: &str| is_real(word) && Number::parse(word) == Some(Number::ZERO);
            if outputs().any(|output| output.split_whitespace().any(is_zero)) {
                rules.absolute = rules.relative.clone();
            }
        }
        exercise.warn("some outputs have no quotes, so the spec has `compare = \"lenient\"`: like VPL it allows prompts, but it minds signs and extra values");
    } else if let Some(exported) = cases.iter().find_map(|case| case.exported_rules()) {
        rules = exported;
    } else if outputs()
        .filter_map(|output| exact(output))
        .any(|text| !text.is_empty() && !text.ends_with('\n'))
    {
        // There the last line end may be left out.
        rules.comparison = Comparison::Lines;
    }
    exercise.compare_by(&rules);
}

/// With no reductions each case is an equal share, as it is with no `[score]`.
fn score(exercise: &mut Exercise, cases: &[&Case]) {
    if cases.iter().all(|case| case.reduction.is_none()) {
        return;
    }
    let hundred = Number::int(100);
    let reduction =
        |case: &&Case| Number::parse(case.reduction.as_ref()?.trim_end_matches('%').trim());
    let reductions: Option<Vec<Number>> = cases.iter().map(reduction).collect();
    let percentages = cases
        .iter()
        .flat_map(|case| &case.reduction)
        .filter(|text| text.ends_with('%'))
        .count();
    let reductions = reductions.filter(|all| {
        all.iter().all(|one| *one > Number::ZERO) && [0, cases.len()].contains(&percentages)
    });
    let Some(reductions) = reductions else {
        return exercise.warn(
            "the grade reductions are of mixed kinds, and are dropped: each test is worth the same",
        );
    };
    if percentages > 0 && reductions.iter().all(|reduction| *reduction >= hundred) {
        return exercise.score_all_or_nothing(&DEFAULT_POINTS);
    }
    let total: Number = reductions.iter().sum();
    if percentages == 0 || (&total - &hundred).abs() > Number::ONE {
        exercise.warn("the grade reductions are taken for weights, which gives VPL's grades only if they add up to the whole grade");
    }
    let points = if percentages > 0 {
        DEFAULT_POINTS
    } else {
        total
    };
    exercise.score_each_case(&points, reductions);
}
