//! A folder of inputs and their outputs, told apart by a word of their paths: `1.in` and `1.out`,
//! `input1.txt` and `output1.txt`, `in/a` and `out/a`, or `01` and `01.a`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::exercise::{Case, Exercise, refusal};
use crate::spec::language::Language;
use crate::spec::{Comparison, Output};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::{folded, quote};

const INPUTS: [&str; 8] = [
    "in", "inp", "input", "inputs", "stdin", "entrada", "entradas", "dat",
];
const OUTPUTS: [&str; 19] = [
    "out", "output", "outputs", "stdout", "ans", "answer", "answers", "sol", "res", "exp",
    "expected", "saida", "saidas", "resposta", "ok", "gab", "gabarito", "esperado", "esperada",
];
const SAMPLES: [&str; 6] = [
    "sample", "samples", "example", "examples", "exemplo", "exemplos",
];

#[derive(Default)]
struct Pair {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    /// No word says what these are.
    unmarked: Vec<PathBuf>,
}

pub(super) fn import(folder: &Path) -> Result<Exercise> {
    let shown = |path: &PathBuf| {
        quote(
            path.strip_prefix(folder)
                .unwrap_or(path)
                .to_string_lossy()
                .as_bytes(),
        )
    };
    let mut exercise = Exercise::default();
    let mut unpaired = Vec::new();
    let mut converted = Vec::new();
    for (words, mut pair) in pairs(folder)? {
        if pair.inputs.is_empty() {
            pair.inputs = std::mem::take(&mut pair.unmarked);
        }
        unpaired.extend(pair.unmarked.iter().map(shown));
        if pair.inputs.is_empty() || pair.outputs.is_empty() {
            unpaired.extend(pair.inputs.iter().chain(&pair.outputs).map(shown));
            continue;
        }
        let mut read = |path: &PathBuf| {
            let bytes = files::read(path)?;
            if str::from_utf8(&bytes).is_err() {
                converted.push(shown(path));
            }
            Ok::<_, Error>(files::with_plain_line_ends(files::decode(&bytes).into()))
        };
        let mut content = |paths: &[PathBuf]| {
            let text = read(&paths[0])?;
            for other in &paths[1..] {
                if read(other)? != text {
                    let message = format!(
                        "{} and {} are of one test, and differ",
                        shown(&paths[0]),
                        shown(other)
                    );
                    return Err(refusal(message).note("remove or rename one of them"));
                }
            }
            Ok(text)
        };
        let case = Case {
            name: free_name(&words, &exercise.cases),
            input: content(&pair.inputs)?,
            answer: Some(content(&pair.outputs)?),
        };
        exercise.cases.push(case);
    }
    exercise.warn_of(
        "left out, as no part of a pair such as `1.in` and `1.out`",
        &unpaired,
    );
    exercise.warn_of("converted to UTF-8, from UTF-16 or Latin-1", &converted);
    exercise.compare_by(&Output {
        comparison: Comparison::Lines,
        ..Output::default()
    });
    Ok(exercise)
}

/// By the words that their paths share.
fn pairs(folder: &Path) -> Result<BTreeMap<Vec<String>, Pair>> {
    let mut pairs: BTreeMap<Vec<String>, Pair> = BTreeMap::new();
    for path in files::files_under(folder)? {
        let inside = path.strip_prefix(folder).unwrap_or(&path);
        if inside.starts_with("__MACOSX") {
            continue;
        }
        let mut words = words(&inside.to_string_lossy());
        if files::has_extension(&path, "txt") {
            words.pop();
        } else if files::has_extension(&path, "a") {
            words.pop();
            words.push(OUTPUTS[0].to_owned());
        }
        let is_output = |word: &String| OUTPUTS.contains(&&*folded(word));
        let has_role = |word: &String| is_output(word) || INPUTS.contains(&&*folded(word));
        let is_source = Language::of(&path).is_some();
        let role = words.iter().rfind(|word| has_role(word)).map(is_output);
        words.retain(|word| is_source || !has_role(word));
        let pair = pairs.entry(words).or_default();
        match role {
            Some(true) if !is_source => pair.outputs.push(path),
            Some(false) if !is_source => pair.inputs.push(path),
            _ => pair.unmarked.push(path),
        }
    }
    Ok(pairs)
}

/// The runs of letters, and those of digits. A capital starts a new one.
fn words(path: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in path.split(|character: char| character.is_ascii() && !character.is_alphanumeric()) {
        let characters: Vec<char> = part.chars().collect();
        let runs = characters.chunk_by(|one, next| {
            one.is_ascii_digit() == next.is_ascii_digit()
                && !(one.is_lowercase() && next.is_uppercase())
        });
        words.extend(runs.map(String::from_iter));
    }
    words
}

fn free_name(words: &[String], taken: &[Case]) -> String {
    let is_sample = words.iter().any(|word| SAMPLES.contains(&&*folded(word)));
    let folder = if is_sample { "sample" } else { "secret" };
    let own = words.iter().map(|word| folded(word));
    let own: Vec<String> = own
        .skip_while(|word| word == "data" || word == folder)
        .collect();
    let stem = if own.is_empty() {
        "1".to_owned()
    } else {
        files::safe_name(&own.join("-"))
    };
    let mut name = format!("{folder}/{stem}");
    let mut copy = 1;
    while taken.iter().any(|case| case.name == name) {
        copy += 1;
        name = format!("{folder}/{stem}_{copy}");
    }
    name
}
