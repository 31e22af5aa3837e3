//! Writing a cases file. It has no escapes, so each value ends at a marker that is in no test.

use engine::spec::Output;
use run::LoadedSpec;
use support::error::Result;
use support::number::Number;

use super::{FILE, RELATIVE_TOLERANCE, STATEMENT, pattern};
use crate::export::{Export, ExportedTest, Loss, Weighting};
use crate::program::contest_languages;
use crate::scripts::VPL_CHECKER;
use crate::{is_integer, is_real, refusal};

/// This many generated tests leave each case about four seconds.
pub(crate) const MOST_GENERATED_TESTS: u64 = 55;
/// The cases share these seconds under the default time limit. With under two each, everyone fails.
const SECONDS: usize = 245;
/// This is half of the lines that VPL feeds its terminal in a second at best.
const LINES_A_SECOND: usize = 100;
const MAX_LINE_BYTES: usize = 4095;
const MAX_OUTPUT_BYTES: usize = 128 << 10;
/// The longest answer that becomes a regular expression, which is slow to compile.
const MAX_PATTERN_BYTES: usize = 8 << 10;

/// Whether `spec` has the checker that an import wrote, so that its answers are in VPL's notation.
pub(crate) fn has_own_checker(spec: &LoadedSpec) -> bool {
    let checker = spec.manifest().output.checker.as_ref();
    checker.is_some_and(|file| {
        std::fs::read(&file.path).is_ok_and(|text| text == VPL_CHECKER.as_bytes())
    })
}

pub(crate) fn export(export: &mut Export<'_>) -> Result<()> {
    let reductions = reductions(export);
    let texts = |test: &ExportedTest| {
        let all = [&test.input[..]].into_iter().chain(test.answers());
        Vec::from_iter(all.map(|bytes| String::from_utf8_lossy(bytes).into_owned()))
    };
    let mut marker = "@@END".to_owned();
    let all_texts = || export.tests.iter().flat_map(texts);
    while all_texts().any(|text| text.contains(&marker)) {
        marker.push('S');
    }

    let is_in_notation = has_own_checker(export.spec);
    let lang = export.lang;
    let mut text = format!("inputend={marker}\noutputend={marker}\n");
    for (position, test) in export.tests.iter().enumerate() {
        if test.is_sample {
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
        let texts = texts(test);
        text += &format!("input={}{marker}\n", texts[0]);
        for answer in &texts[1..] {
            let outputs = match answer.strip_prefix("output=") {
                Some(output) if is_in_notation => vec![output.trim_end().to_owned()],
                _ => outputs(answer, &export.rules)?,
            };
            for output in outputs {
                text += &format!("output={output}{marker}\n");
            }
        }
    }
    if is_tolerance_used(export) && tolerance_loss(export).is_none() {
        export.warn("VPL will ignore any words around real numbers");
    }
    add_notes(export);
    let statement = export.statement_in_html()?;
    export.files.add(FILE, text);
    export.files.add(STATEMENT, statement);
    Ok(())
}

fn is_tolerance_used(export: &Export<'_>) -> bool {
    let rules = &export.rules;
    rules.has_tolerance()
        && (export.has_word(is_real) || (rules.tolerates_integers && export.has_word(is_integer)))
}

/// What goes wrong if a tolerance is used that is not VPL's own.
pub(crate) fn tolerance_loss(export: &Export<'_>) -> Option<Loss> {
    let (rules, own) = (&export.rules, Number::parse(RELATIVE_TOLERANCE));
    let is_its_own = rules.relative == own
        && (rules.absolute.is_none() || rules.absolute == own)
        && !rules.last_digit
        && !(rules.tolerates_integers && export.has_word(is_integer));
    if is_its_own || !is_tolerance_used(export) {
        return None;
    }
    Some((
        format!(
            "VPL has a tolerance of its own, {RELATIVE_TOLERANCE} relative and only for real numbers, and would use that"
        ),
        "make that the spec's only tolerance, or state how many decimal places to print",
    ))
}

/// VPL keeps limits and the grade in the activity's settings, and not in the cases file.
fn add_notes(export: &mut Export<'_>) {
    let cases = export.tests.len();
    let manifest = export.spec.manifest();
    let languages = contest_languages(&manifest.languages);
    let longest = languages.map(|own| own.limits(manifest.limits).cpu).max();
    // It counts in whole seconds, so one may be lost.
    let needed = longest.unwrap_or_default().as_secs_f64().ceil() as usize + 1;
    let memory = manifest.limits.memory >> 20;
    let shared = SECONDS / cases;
    export.note(if shared < needed {
        let minutes = (needed * cases).div_ceil(60);
        format!("VPL shares its time among the cases, and its default is too short: set its time to at least {minutes} minutes, and its memory to {memory} MiB.")
    } else {
        format!("VPL gives each case {shared} s at its default of 4 minutes, whatever the spec's limit; set its memory to {memory} MiB.")
    });
    if let Some(scheme) = export.scheme {
        let points = &scheme.points;
        export.note(format!("Set the activity's maximum grade to {points}."));
    }
    export.note("It ignores exit codes, and takes standard error for output.");
    export.note("The statement is no part of the cases; an `--out` that ends in `/` gets statement.html too.");
}

/// Leaves out the tests that VPL cannot hold, or has no time for.
pub(crate) fn keep_what_fits(export: &mut Export<'_>) -> Result<()> {
    export.keep_plain_tests()?;
    let most_bytes = match pattern("", &export.rules) {
        Some(_) => MAX_PATTERN_BYTES,
        None => MAX_OUTPUT_BYTES,
    };
    let lines = |test: &ExportedTest| {
        Vec::from_iter(test.input.split(|&byte| byte == b'\n').map(<[u8]>::len))
    };
    export.keep(
        &format!("a line of input over {MAX_LINE_BYTES} bytes"),
        |test| lines(test).iter().all(|&length| length < MAX_LINE_BYTES),
    )?;
    export.keep(
        &format!("an answer over {} KiB", most_bytes >> 10),
        |test| test.answers().all(|answer| answer.len() <= most_bytes),
    )?;
    let most_cases = SECONDS / 2;
    let seconds = SECONDS / export.tests.len().min(most_cases);
    // It counts in whole seconds, so one may be lost.
    let most_lines = LINES_A_SECOND * (seconds - 1);
    export.keep(
        &format!("over {most_lines} lines of input, which VPL types too slowly"),
        |test| lines(test).len() <= most_lines + 1,
    )?;
    let mut counted = 1..;
    export.keep(
        &format!("come after the {most_cases} that it has time for"),
        |_| counted.next() <= Some(most_cases),
    )?;
    export.warn_of_unended_inputs();
    Ok(())
}

/// The grade reduction of each case in percent, or none if they are equal shares.
fn reductions(export: &Export<'_>) -> Vec<Number> {
    let hundred = Number::int(100);
    match export.weighting().unwrap_or(Weighting::Equal) {
        Weighting::Equal => Vec::new(),
        Weighting::AllOrNothing => vec![hundred; export.tests.len()],
        Weighting::Weights { weights, total } => {
            let shares = weights
                .iter()
                .filter_map(|weight| (&hundred * weight).divide(&total));
            shares.map(|share| share.ceil(4).trimmed()).collect()
        }
    }
}

/// The outputs that accept `answer`, any of which may match. A student is shown the first.
fn outputs(answer: &str, rules: &Output) -> Result<Vec<String>> {
    let words = || answer.split_ascii_whitespace();
    let is_number = |word: &str| Number::parse(word).is_some();
    if !rules.has_tolerance() || !words().any(is_real) {
        // VPL allows a last line end that the text in quotes lacks.
        let cut = answer
            .strip_suffix('\n')
            .filter(|cut| rules.ignores_final_newline && !cut.ends_with('\n'));
        let mut outputs = vec![format!("\"{}\"", cut.unwrap_or(answer))];
        outputs.extend(pattern(answer, rules));
        return Ok(outputs);
    }
    if words().all(is_number) {
        return Ok(vec![answer.to_owned()]);
    }
    let message = "VPL has a tolerance only for an answer that is all numbers, and this spec's have words too";
    Err(refusal(message).note("state how many decimal places to print, and remove the tolerance"))
}
