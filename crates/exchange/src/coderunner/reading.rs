//! Chooses how to read a question whose tests are code.
//!
//! The sample answer passes every test on CodeRunner. So each way to read the tests is made into a spec,
//! and the first on which that answer passes too is the right one. It is confined, as a student's is.

use engine::spec::Output;
use engine::spec::interface::Family;
use engine::spec::languages::Languages;
use judge::{Options, Session, TestName};
use run::LoadedSpec;
use support::cleanup::Scratch;
use support::error::Result;
use support::lang::Lang;
use support::number::Number;
use support::text::{quote, toml_string};

use super::{QuestionType, calls, driver, key_of, preamble, solution_name};
use crate::exercise::ImportedExercise;
use crate::refusal;

const PREAMBLE_FILE: &str = "coderunner.h";

/// One test of a question.
#[derive(Clone)]
pub(super) struct QuestionTest {
    /// What a message calls it, such as `test 3`.
    pub name: String,
    pub code: String,
    pub input: String,
    pub expected: String,
    pub is_sample: bool,
    pub mark: Number,
}

/// One way to make a spec of a question's tests.
#[derive(Debug, PartialEq)]
pub(super) struct Reading {
    /// Its tables for spec.toml.
    pub tables: String,
    /// The name and the text of its driver, if it has no signature.
    pub driver: Option<(&'static str, String)>,
    /// The input and the answer that each test becomes.
    pub cases: Vec<(String, String)>,
}

impl Reading {
    /// The reading in which each test is its standard input.
    pub(super) fn of_inputs(tests: &[QuestionTest], output: &Output) -> Self {
        let mut tables = ImportedExercise::default();
        tables.compare_by(output);
        let case = |test: &QuestionTest| (test.input.clone(), test.expected.clone());
        Self {
            tables: tables.tables,
            driver: None,
            cases: tests.iter().map(case).collect(),
        }
    }

    /// Adds it to the `exercise`, and gives the name of the case of each of the `tests`.
    pub(super) fn add_to(
        &self,
        exercise: &mut ImportedExercise,
        tests: &[QuestionTest],
    ) -> Vec<String> {
        exercise.tables += &self.tables;
        if let Some((name, text)) = &self.driver {
            let language = Languages::shipped().of(name.as_ref());
            let key = language.map_or("", |own| &own.key);
            exercise.keys += &format!("driver = {{ {key} = {} }}\n", toml_string(name));
            exercise.files.add(name, text.as_str());
        }
        let names = tests
            .iter()
            .zip(self.cases.clone())
            .map(|(test, (input, answer))| exercise.add_case(test.is_sample, input, vec![answer]));
        names.collect()
    }
}

/// A question whose tests are code.
pub(super) struct CodeQuestion<'a> {
    /// Its type, or the one that its type seems to be made from.
    pub kind: QuestionType,
    /// The name of its type, if that is a site's own.
    pub own_type: Option<&'a str>,
    pub tests: &'a [QuestionTest],
    /// The sample answer, which may be empty.
    pub sample: &'a str,
    pub output: &'a Output,
}

/// What came of trying a reading.
enum Trial {
    Passed,
    /// The sample answer could not be run, for this reason.
    Untried(String),
    Failed(String),
}

impl CodeQuestion<'_> {
    /// Chooses a reading, and gives the `exercise` the sample answer and what that needs.
    pub(super) fn read(&self, exercise: &mut ImportedExercise) -> Result<Reading> {
        let family = self.kind.family;
        let (reading, trial) = self.choose(exercise)?;
        match (trial, self.own_type.map(quote)) {
            (Trial::Untried(why), Some(name)) => {
                let message = format!("the type {name} is a site's own, and nothing shows how it runs tests, since {why}");
                let advice = format!("if it runs each after the answer, change `coderunnertype` to `{}`", self.kind.name);
                return Err(refusal(message).note(advice));
            }
            (Trial::Untried(why), None) => exercise.warn(format!("no program was tried on the new spec, since {why}")),
            (_, Some(name)) => exercise.warn(format!(
                "the type {name} is read as `{}`, so any checks of its own, such as of style, are left out",
                self.kind.name
            )),
            (_, None) => {}
        }
        add_preamble(exercise, family);
        let name = solution_name(family);
        match reading.driver {
            _ if self.sample.trim().is_empty() => {}
            Some(_) => exercise
                .files
                .add(format!("submissions/accepted/{name}"), self.sample),
            None => {
                exercise.files.add(name, self.sample);
                exercise.offer_solution(name);
            }
        }
        Ok(reading)
    }

    fn choose(&self, exercise: &mut ImportedExercise) -> Result<(Reading, Trial)> {
        let family = self.kind.family;
        let readings = calls::readings(self.tests, family, self.sample, self.output);
        let mut why = readings.as_ref().err().cloned();
        for reading in readings.unwrap_or_default() {
            match self.trial(&reading, &exercise.tables)? {
                Trial::Failed(fault) => {
                    why = why.or(Some(format!("with the tests read as calls, {fault}")))
                }
                trial => return Ok((reading, trial)),
            }
        }
        let why = why.unwrap_or_default();
        let is_method = self.kind.name == "java_method";
        let Some(reading) = driver::reading(self.tests, family, is_method, self.output) else {
            let advice =
                "only calls can be imported in JavaScript; write a spec with a `[function]`";
            return Err(refusal(why).note(advice));
        };
        match self.trial(&reading, &exercise.tables)? {
            Trial::Failed(fault) => Err(refusal(fault).note(
                "each test is run by itself after the answer's definitions, with no template and no support files",
            )),
            trial => {
                exercise.warn(format!("{why}, so a driver runs each test's code, and no more tests can be generated"));
                Ok((reading, trial))
            }
        }
    }

    /// Judges the sample answer on the spec of this `reading`, which also has these `limits`.
    fn trial(&self, reading: &Reading, limits: &str) -> Result<Trial> {
        let mut exercise = ImportedExercise::default();
        exercise.tables += limits;
        add_preamble(&mut exercise, self.kind.family);
        let names = reading.add_to(&mut exercise, self.tests);
        let folder = Scratch::new()?;
        exercise.into_spec(None)?.files.store_in(&folder)?;
        let Ok(spec) = LoadedSpec::load(folder.path(), &[]) else {
            return Ok(Trial::Failed(format!(
                "{} cannot take their types",
                self.kind.family.name()
            )));
        };
        for (test, (input, _)) in self
            .tests
            .iter()
            .zip(&reading.cases)
            .filter(|_| reading.driver.is_none())
        {
            if !spec.faults_of(input.as_bytes())?.is_empty() {
                return Ok(Trial::Failed(format!(
                    "{} has a value that a signature cannot",
                    test.name
                )));
            }
        }
        if self.sample.trim().is_empty() {
            return Ok(Trial::Untried(
                "the question has no sample answer".to_owned(),
            ));
        }
        let apart = Scratch::new()?;
        let sample = apart
            .path()
            .join(apart.store(solution_name(self.kind.family), self.sample.as_bytes())?);
        let examination = match Session::new(&spec, Options::default()).judge(sample) {
            Ok(examination) => examination,
            Err(error) => {
                let cause = error.to_string();
                let cause = cause
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("error: ");
                return Ok(Trial::Untried(format!(
                    "the sample answer cannot be run here ({cause})"
                )));
            }
        };
        if examination.passed() == examination.tests() {
            return Ok(Trial::Passed);
        }
        let origin = examination.counterexample().map(|own| &own.origin);
        let is_origin = |case: &String| matches!(origin, Some(TestName::File(path)) if path.ends_with(format!("{case}.in")));
        let mut named = self.tests.iter().zip(&names);
        let test = named.find(|(_, case)| is_origin(case));
        let test = test.map_or("its tests", |(test, _)| &test.name);
        let reason = examination.reason(Lang::En).unwrap_or_default();
        Ok(Trial::Failed(format!(
            "the sample answer fails {test}: {reason}"
        )))
    }
}

/// CodeRunner includes some headers before an answer in C or C++, so students leave them out.
fn add_preamble(exercise: &mut ImportedExercise, family: Family) {
    let (key, text) = (key_of(family), preamble(family));
    if let Some(language) = Languages::shipped().get(key).filter(|_| !text.is_empty()) {
        let command = format!(
            "{} -include {PREAMBLE_FILE}",
            language.commands[0].compile.join(" ")
        );
        let heading = format!(
            "# As on CodeRunner, an answer need not include the usual headers.\n[languages.{key}]"
        );
        exercise.add_table(&heading, [format!("compile = {}", toml_string(&command))]);
        exercise.files.add(PREAMBLE_FILE, text);
    }
}
