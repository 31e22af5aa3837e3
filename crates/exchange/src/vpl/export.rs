//! Writing a cases file. It has no escapes, so each value ends at a marker that is in no test.

use engine::spec::Output;
use engine::spec::language::Language;
use run::LoadedSpec;
use support::bundle::Bundle;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::number::Number;

use super::pattern::pattern;
use super::{FILE, RELATIVE_TOLERANCE, STATEMENT};
use crate::material::{Case, Export, Marks, Material};
use crate::scripts::VPL_CHECKER;

/// So that each case has about four seconds.
pub(crate) const MOST_GENERATED_TESTS: u64 = 55;
/// What the cases share, with the default time limit. With under two each, everyone fails.
const SECONDS: usize = 245;
/// Half of what its terminal is fed at best.
const LINES_A_SECOND: usize = 100;
const MAX_LINE_BYTES: usize = 4095;
const MAX_OUTPUT_BYTES: usize = 128 << 10;
/// Of an answer that becomes a regular expression, which is slow to compile.
const MAX_PATTERN_BYTES: usize = 8 << 10;

/// Whether `spec` has the checker that an import wrote, so that its answers are in VPL's notation.
pub(crate) fn has_own_checker(spec: &LoadedSpec) -> bool {
    let checker = spec.manifest().output.checker.as_ref();
    checker.is_some_and(|file| {
        std::fs::read(&file.path).is_ok_and(|text| text == VPL_CHECKER.as_bytes())
    })
}

pub(crate) fn export(material: &mut Material<'_>) -> Result<Export> {
    keep_what_fits(material)?;
    material.warn_of_unended_inputs();
    material.warn_of_commands();
    let reductions = reductions(material);
    let texts = |case: &Case| {
        let all = [&case.input[..]].into_iter().chain(case.answers());
        Vec::from_iter(all.map(|bytes| String::from_utf8_lossy(bytes).into_owned()))
    };
    let mut marker = "@@END".to_owned();
    while material
        .cases
        .iter()
        .flat_map(texts)
        .any(|text| text.contains(&marker))
    {
        marker.push('S');
    }

    let is_in_notation = has_own_checker(material.spec);
    let lang = material.lang;
    let mut text = format!("inputend={marker}\noutputend={marker}\n");
    for (position, case) in material.cases.iter().enumerate() {
        if case.is_sample {
            text += &format!("\ncase={}\n", lang.sample(position + 1));
        } else {
            // A message takes the place of the input and the answer.
            text += &format!(
                "\ncase={}\nfail message={}\n",
                lang.hidden_test(position + 1),
                lang.hidden_test_failed()
            );
        }
        if let Some(percent) = reductions.get(position) {
            text += &format!("grade reduction={percent}%\n");
        }
        let texts = texts(case);
        text += &format!("input={}{marker}\n", texts[0]);
        for answer in &texts[1..] {
            let outputs = match answer.strip_prefix("output=") {
                Some(output) if is_in_notation => vec![output.trim_end().to_owned()],
                _ => outputs(answer, &material.rules)?,
            };
            for output in outputs {
                text += &format!("output={output}{marker}\n");
            }
        }
    }
    compare_tolerance(material);
    add_notes(material);
    let mut files = Bundle::default();
    files.add(FILE, text);
    files.add(STATEMENT, material.statement_in_html()?);
    material.finish(files, FILE)
}

/// Whether a tolerance applies to this `word` of an answer, here and in VPL.
fn is_real(word: &str) -> bool {
    word.contains(['.', 'e', 'E']) && Number::parse(word).is_some()
}

fn compare_tolerance(material: &mut Material<'_>) {
    let rules = &material.rules;
    let answers = material
        .cases
        .iter()
        .flat_map(Case::answers)
        .map(String::from_utf8_lossy);
    let answers: Vec<_> = answers.collect();
    let words = || {
        answers
            .iter()
            .flat_map(|answer| answer.split_ascii_whitespace())
    };
    let is_tolerated_integer =
        |word: &str| rules.tolerates_integers && !is_real(word) && Number::parse(word).is_some();
    if !rules.has_tolerance() || !words().any(|word| is_real(word) || is_tolerated_integer(word)) {
        return;
    }
    let own = Number::parse(RELATIVE_TOLERANCE);
    let is_its_own = rules.relative == own
        && (rules.absolute.is_none() || rules.absolute == own)
        && !rules.last_digit
        && !words().any(is_tolerated_integer);
    if is_its_own {
        material.warn("VPL will ignore any words around real numbers");
    } else {
        material.differ(
            format!("VPL has a tolerance of its own, {RELATIVE_TOLERANCE} relative and only for real numbers, and would use that"),
            "make that the spec's only tolerance, or state how many decimal places to print",
        );
    }
}

/// VPL keeps limits and the grade in the activity's settings, and not in the cases file.
fn add_notes(material: &mut Material<'_>) {
    let cases = material.cases.len();
    let longest = Language::ALL
        .map(|language| material.spec.limits_in(language).cpu)
        .into_iter()
        .max();
    // It counts in whole seconds, so one may be lost.
    let needed = longest.unwrap_or_default().as_secs_f64().ceil() as usize + 1;
    let memory = material.spec.manifest().limits.memory >> 20;
    let shared = SECONDS / cases;
    material.notes.push(if shared < needed {
        let minutes = (needed * cases).div_ceil(60);
        format!("VPL shares its time among the cases, and its default is too short: set its time to at least {minutes} minutes, and its memory to {memory} MiB.")
    } else {
        format!("VPL gives each case {shared} s at its default of 4 minutes, whatever the spec's limit; set its memory to {memory} MiB.")
    });
    if let Some(scheme) = &material.scheme {
        let points = &scheme.points;
        material
            .notes
            .push(format!("Set the activity's maximum grade to {points}."));
    }
    material
        .notes
        .push("It ignores exit codes, and takes standard error for output.".to_owned());
    material.notes.push("The statement is no part of the cases; an `--out` that ends in `/` gets statement.html too.".to_owned());
}

fn keep_what_fits(material: &mut Material<'_>) -> Result<()> {
    material.keep_without_ties()?;
    material.keep_plain_text()?;
    let is_pattern = pattern("", &material.rules).is_some();
    let most_bytes = if is_pattern {
        MAX_PATTERN_BYTES
    } else {
        MAX_OUTPUT_BYTES
    };
    let lines = |case: &Case| {
        case.input
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::len)
            .collect::<Vec<_>>()
    };
    material.keep(
        &format!("a line of input over {MAX_LINE_BYTES} bytes"),
        |case| lines(case).iter().all(|&length| length < MAX_LINE_BYTES),
    )?;
    material.keep(
        &format!("an answer over {} KiB", most_bytes >> 10),
        |case| case.answers().all(|answer| answer.len() <= most_bytes),
    )?;
    let most_cases = SECONDS / 2;
    let seconds = SECONDS / material.cases.len().min(most_cases);
    // It counts in whole seconds, so one may be lost.
    let most_lines = LINES_A_SECOND * (seconds - 1);
    material.keep(
        &format!("over {most_lines} lines of input, which VPL types too slowly"),
        |case| lines(case).len() <= most_lines + 1,
    )?;
    let mut counted = 1..;
    material.keep(
        &format!("come after the {most_cases} that it has time for"),
        |_| counted.next() <= Some(most_cases),
    )
}

/// In percent, for each case. Empty if they are equal shares.
fn reductions(material: &mut Material<'_>) -> Vec<Number> {
    let hundred = Number::int(100);
    match material.marks() {
        Marks::Equal => Vec::new(),
        Marks::AllOrNothing => vec![hundred; material.cases.len()],
        Marks::Weights { weights, total } => {
            let shares = weights
                .iter()
                .filter_map(|weight| (&hundred * weight).divide(&total));
            shares.map(|share| share.ceil(4).trimmed()).collect()
        }
    }
}

/// Any of them may match. The first is what a student is shown.
fn outputs(answer: &str, rules: &Output) -> Result<Vec<String>> {
    let words = || answer.split_ascii_whitespace();
    let is_number = |word: &str| Number::parse(word).is_some();
    if !rules.has_tolerance() || !words().any(is_real) {
        // VPL allows a last line end that the text in quotes lacks.
        let cut = answer
            .strip_suffix('\n')
            .filter(|cut| rules.ignores_final_newline && !cut.ends_with('\n'));
        return Ok([format!("\"{}\"", cut.unwrap_or(answer))]
            .into_iter()
            .chain(pattern(answer, rules))
            .collect());
    }
    if words().all(is_number) {
        return Ok(vec![answer.to_owned()]);
    }
    let error = Diagnostic::error(
        "VPL has a tolerance only for an answer that is all numbers, and this spec's have words too",
    );
    Err(Error::usage(error.note(
        "state how many decimal places to print, and remove the tolerance",
    )))
}
