//! Making an exercise of a cases file.

use engine::spec::{CompareMode, Output};
use support::error::Result;
use support::number::Number;
use support::text::{quote, toml_string};

use super::{CasesFile, OutputKind, RELATIVE_TOLERANCE, VplCase, pattern, tag};
use crate::exercise::ImportedExercise;
use crate::scripts::VPL_CHECKER;
use crate::{is_real, non_negative, refusal};

const DEFAULT_POINTS: Number = Number::int(10);
const HUNDRED: Number = Number::int(100);
const CHECKER: &str = "check.py";

/// The right answers of each case.
type CaseAnswers = Vec<Vec<String>>;

/// Reads a cases file, and gives `None` if `text` has no case with an output.
pub(crate) fn import(text: &str) -> Result<Option<ImportedExercise>> {
    let CasesFile { cases, unknown } = CasesFile::parse(text);
    if cases.iter().all(|case| case.outputs.is_empty()) {
        return Ok(None);
    }
    let mut with_slips = Vec::new();
    let mut unchecked = Vec::new();
    for (case, number) in cases.iter().zip(1..) {
        let name = match case.name.is_empty() {
            true => format!("case {number}"),
            false => format!("the case {}", quote(&case.name)),
        };
        let refuse = |fault: &str| {
            Err(refusal(format!("{name} has {fault}"))
                .note("remove that case to import the others"))
        };
        if let Some(line) = &case.unsupported {
            return refuse(&format!("{}, which a spec has nothing for", quote(line)));
        }
        if case.outputs.is_empty() {
            return refuse("no output");
        }
        let has_no_words = |output: &String| {
            OutputKind::of(output) == OutputKind::Other
                && !output.contains(|own: char| own.is_alphanumeric() || "\"/".contains(own))
        };
        if case.outputs.iter().any(has_no_words) {
            unchecked.push(name.clone());
        }
        if case.outputs.iter().any(|output| has_stray_line(output)) {
            with_slips.push(name);
        }
    }
    let mut exercise = ImportedExercise::default();
    let unknown: Vec<String> = unknown.iter().map(quote).collect();
    exercise.warn_of(
        "ignoring these lines, whose tags VPL does not know",
        &unknown,
    );
    exercise.warn_of(
        "a comment or a tag has become part of the answer, as it does in VPL; remove it from",
        &with_slips,
    );
    exercise.warn_of("an output with no quotes and no words checks next to nothing, here as in VPL; put it in quotes in", &unchecked);

    let answers = compare(&mut exercise, &cases);
    for (case, answers) in cases.iter().zip(answers) {
        let own = exercise.add_case(case.fail_message.is_empty(), case.input.clone(), answers);
        for (what, text) in [("name", &case.name), ("fail message", &case.fail_message)] {
            if !text.is_empty() {
                let text = toml_string(text);
                exercise.comment(&format!("In VPL, {own} had the {what} {text}."));
            }
        }
    }
    score(&mut exercise, &cases)?;
    Ok(Some(exercise))
}

/// Whether `output` seems to have run on into what was not meant to be part of it.
fn has_stray_line(output: &str) -> bool {
    let is_stray = |line: &str| {
        line.starts_with("# ") || line.starts_with("//") || tag(line).0 == "failmessage"
    };
    OutputKind::of(output) == OutputKind::Loose && output.lines().skip(1).any(is_stray)
}

/// Sets the comparison, and gives the answers in the form that it needs.
fn compare(exercise: &mut ImportedExercise, cases: &[VplCase]) -> CaseAnswers {
    let each_output = |answer: fn(&String) -> String| {
        let answers = |case: &VplCase| case.outputs.iter().map(answer).collect();
        CaseAnswers::from_iter(cases.iter().map(answers))
    };
    if let Some((rules, answers)) = as_exact(cases).or_else(|| as_exported(cases)) {
        exercise.compare_by(&rules);
        return answers;
    }
    let mut outputs = cases.iter().flat_map(|case| &case.outputs);
    if outputs.all(|output| OutputKind::of(output) == OutputKind::Loose) {
        exercise.compare_by(&lenient(cases));
        exercise.warn("the outputs have no quotes, so the spec has `compare = \"lenient\"`: like VPL it allows prompts, but it minds signs and extra values");
        return each_output(|output| format!("{}\n", output.trim_ascii()));
    }
    exercise.files.add(CHECKER, VPL_CHECKER);
    exercise.add_table("[output]", [format!("checker = \"{CHECKER}\"")]);
    exercise
        .comment("Each answer is an output in VPL's own notation, so no `solution` can be named.");
    each_output(|output| format!("output={}\n", output.trim_ascii()))
}

/// Takes outputs that are all in quotes. VPL allows a last line end that such a text lacks.
fn as_exact(cases: &[VplCase]) -> Option<(Output, CaseAnswers)> {
    let mut answers = CaseAnswers::new();
    for case in cases {
        let mut accepted: Vec<String> = Vec::new();
        for output in &case.outputs {
            let OutputKind::Exact(text) = OutputKind::of(output) else {
                return None;
            };
            let ended = (!text.is_empty() && !text.ends_with('\n')).then(|| format!("{text}\n"));
            for text in ended.into_iter().chain([text.to_owned()]) {
                if !accepted.contains(&text) {
                    accepted.push(text);
                }
            }
        }
        answers.push(accepted);
    }
    let is_either_way = |accepted: &Vec<String>| {
        let mut cut = accepted.iter().filter_map(|text| text.strip_suffix('\n'));
        cut.all(|cut| !cut.ends_with('\n') && accepted.iter().any(|other| other == cut))
    };
    let ignores_final_newline = answers.iter().all(is_either_way);
    if ignores_final_newline {
        for accepted in &mut answers {
            accepted.retain(|text| text.is_empty() || text.ends_with('\n'));
        }
    }
    let rules = Output {
        ignores_final_newline,
        ..Output::default()
    };
    Some((rules, answers))
}

/// Takes the outputs that `export` writes: each answer in quotes, and then a pattern for it.
fn as_exported(cases: &[VplCase]) -> Option<(Output, CaseAnswers)> {
    let comparisons = [CompareMode::Exact, CompareMode::Lines, CompareMode::Tokens];
    let mut candidates = comparisons.into_iter().flat_map(|comparison| {
        [false, true].map(|ignores_case| Output {
            comparison,
            ignores_case,
            ..Output::default()
        })
    });
    candidates.find_map(|rules| {
        let answer = |pair: &[String]| match (OutputKind::of(&pair[0]), pair.get(1)?) {
            (OutputKind::Exact(text), second) if pattern(text, &rules)? == *second => {
                Some(text.to_owned())
            }
            _ => None,
        };
        let answers = cases
            .iter()
            .map(|case| case.outputs.chunks(2).map(answer).collect());
        let answers = answers.collect::<Option<CaseAnswers>>()?;
        Some((rules, answers))
    })
}

fn lenient(cases: &[VplCase]) -> Output {
    let mut reals = Vec::new();
    for output in cases.iter().flat_map(|case| &case.outputs) {
        let words = output.split_whitespace();
        if words.clone().all(|word| Number::parse(word).is_some()) {
            reals.extend(words.filter(|word| is_real(word)).filter_map(Number::parse));
        }
    }
    let tolerance = |applies: bool| applies.then(|| Number::parse(RELATIVE_TOLERANCE))?;
    Output {
        comparison: CompareMode::Lenient,
        ignores_case: true,
        relative: tolerance(!reals.is_empty()),
        // Where 0 is expected, VPL takes it to be absolute.
        absolute: tolerance(reals.contains(&Number::ZERO)),
        ..Output::default()
    }
}

/// A case that fails takes its reduction off the grade, or else an equal share of it.
fn score(exercise: &mut ImportedExercise, cases: &[VplCase]) -> Result<()> {
    let stated = || cases.iter().flat_map(|case| &case.reduction);
    if stated().next().is_none() {
        return Ok(());
    }
    let in_points = stated().filter(|text| !text.ends_with('%')).count();
    let share = HUNDRED
        .divide(&Number::int(cases.len() as i64))
        .unwrap_or(HUNDRED);
    let reduction = |case: &VplCase| {
        let Some(text) = &case.reduction else {
            return Ok(share.clone());
        };
        non_negative(text.trim_end_matches('%').trim()).ok_or_else(|| {
            refusal(format!(
                "the grade reduction {} is not a number, 0 or more",
                quote(text)
            ))
        })
    };
    let reductions: Vec<Number> = cases.iter().map(reduction).collect::<Result<_>>()?;
    let sum: Number = reductions.iter().sum();
    if in_points == cases.len() {
        exercise.warn(format!("the file does not say the activity's maximum grade; if it is not {sum}, set `points` and `total_weight` to it"));
        return exercise.score_each_case(&sum, Some(sum.clone()), reductions);
    }
    // A reduction of 0 is the same in points and in percent.
    let is_in_points = |(case, reduction): (&VplCase, &Number)| {
        *reduction != Number::ZERO && case.reduction.iter().any(|text| !text.ends_with('%'))
    };
    if cases.iter().zip(&reductions).any(is_in_points) {
        let message = "only some grade reductions are in points, and the file does not say the activity's maximum grade";
        return Err(refusal(message).note(
            "write each of them as a percentage of that grade, such as `grade reduction = 25%`",
        ));
    }
    if reductions.iter().all(|reduction| *reduction >= HUNDRED) {
        exercise.score_all_or_nothing(&DEFAULT_POINTS);
        return Ok(());
    }
    // Thirds are written as 33.33 or 33.34.
    let is_whole = (&sum - &HUNDRED).abs() <= Number::scaled(2, 2);
    exercise.score_each_case(&DEFAULT_POINTS, (!is_whole).then_some(HUNDRED), reductions)
}
