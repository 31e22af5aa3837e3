//! A folder of inputs and their outputs, told apart by a word of their paths: `1.in` and `1.out`,
//! `input1.txt` and `output1.txt`, `in/a` and `out/a`, or `01` and `01.a`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use engine::spec::languages::Languages;
use engine::spec::{CompareMode, Output, case_of_alternative};
use support::error::Result;
use support::files;
use support::text::folded;

use super::exercise::{ImportedCase, ImportedExercise};
use super::ledger::shown;
use super::{case_folder, has_extension_among, refusal};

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
const STATEMENT_FOLDERS: [&str; 5] = [
    "statement",
    "statements",
    "statement-sections",
    "enunciado",
    "enunciados",
];
const DOCUMENTS: [&str; 13] = [
    "tex", "md", "rst", "html", "htm", "pdf", "doc", "docx", "odt", "png", "jpg", "jpeg", "svg",
];

/// The files whose paths name one test.
#[derive(Default)]
struct PairFiles {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    /// The further right outputs.
    alternatives: Vec<PathBuf>,
    /// The files that are named like the test, and are no part of one.
    others: Vec<PathBuf>,
    /// The files in whose paths no word says what they are.
    unmarked: Vec<PathBuf>,
}

pub(super) fn import(folder: &Path) -> Result<ImportedExercise> {
    let shown = |path: &PathBuf| shown(folder, path);
    let mut exercise = ImportedExercise::default();
    let mut unpaired = Vec::new();
    let mut names = BTreeSet::new();
    for (words, mut pair) in pairs(folder)? {
        if pair.inputs.is_empty() {
            pair.inputs = std::mem::take(&mut pair.unmarked);
        }
        unpaired.extend(pair.unmarked.iter().chain(&pair.others).map(shown));
        if pair.inputs.is_empty() || pair.outputs.is_empty() {
            let parts = [pair.inputs, pair.outputs, pair.alternatives].concat();
            unpaired.extend(parts.iter().map(shown));
            continue;
        }
        let mut content = |paths: &[PathBuf]| {
            let text = exercise.ledger.text(&paths[0])?;
            for other in &paths[1..] {
                if exercise.ledger.text(other)? != text {
                    let (first, other) = (shown(&paths[0]), shown(other));
                    let message = format!("{first} and {other} are of one test, and differ");
                    return Err(refusal(message).note(
                        "remove one of them; a second right answer is named like `1.alt.ans`",
                    ));
                }
            }
            Ok(text)
        };
        let input = content(&pair.inputs)?;
        let mut answers = vec![content(&pair.outputs)?];
        for alternative in pair.alternatives.chunks(1) {
            answers.push(content(alternative)?);
        }
        let name = free_name(&words, &mut names);
        exercise.cases.push(ImportedCase {
            name,
            input,
            answers,
        });
    }
    exercise.ledger.take(folder);
    exercise.warn_of(
        "left out, as no part of a pair such as `1.in` and `1.out`",
        &unpaired,
    );
    exercise.compare_by(&Output {
        comparison: CompareMode::Lines,
        ..Output::default()
    });
    Ok(exercise)
}

/// Whether the file at this path is a program or a part of the statement, whatever its name says.
fn is_no_test(inside: &Path) -> bool {
    let is_of_statement =
        |folder: &Path| STATEMENT_FOLDERS.contains(&&*files::name_of(folder).to_lowercase());
    Languages::shipped().of(inside).is_some()
        || Languages::shipped().is_header(inside)
        || has_extension_among(inside, &DOCUMENTS)
        || inside.ancestors().skip(1).any(is_of_statement)
}

/// Sorts the files under `folder` by the words that their paths share.
fn pairs(folder: &Path) -> Result<BTreeMap<Vec<String>, PairFiles>> {
    let mut pairs: BTreeMap<Vec<String>, PairFiles> = BTreeMap::new();
    for path in files::files_under(folder)? {
        let inside = path.strip_prefix(folder).unwrap_or(&path);
        let as_answer = if files::has_extension(inside, "out") {
            inside.with_extension("ans")
        } else {
            inside.to_owned()
        };
        let input = if path.with_extension("in").exists() {
            None
        } else {
            case_of_alternative(&as_answer)
        };
        let mut words = words(&input.as_deref().unwrap_or(inside).to_string_lossy());
        if files::has_extension(&path, "txt") {
            words.pop();
        } else if files::has_extension(&path, "a") {
            words.pop();
            words.push(OUTPUTS[0].to_owned());
        }
        let is_output = |word: &String| OUTPUTS.contains(&&*folded(word));
        let has_role = |word: &String| is_output(word) || INPUTS.contains(&&*folded(word));
        let role = words.iter().rfind(|word| has_role(word)).map(is_output);
        words.retain(|word| !has_role(word));
        let pair = pairs.entry(words).or_default();
        match role {
            _ if is_no_test(inside) => pair.others.push(path),
            _ if input.is_some() => pair.alternatives.push(path),
            Some(true) => pair.outputs.push(path),
            Some(false) => pair.inputs.push(path),
            None => pair.unmarked.push(path),
        }
    }
    Ok(pairs)
}

/// Cuts `path` into runs of letters and runs of digits. A capital starts a new run.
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

fn free_name(words: &[String], taken: &mut BTreeSet<String>) -> String {
    let is_sample = words.iter().any(|word| SAMPLES.contains(&&*folded(word)));
    let folder = case_folder(is_sample);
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
    while !taken.insert(name.clone()) {
        copy += 1;
        name = format!("{folder}/{stem}_{copy}");
    }
    name
}
