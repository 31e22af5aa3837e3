//! An export that is being put together: what it is made of, its files, and what it says of all
//! that a platform cannot take.
//!
//! A loss that would fail a right program, or change a score, is a *difference*: the export is
//! refused unless the teacher allows it. Any other loss gets a warning.

use engine::spec::{CompareMode, Limits, Output};
use judge::{Division, Scheme, Suite, TestName};
use run::LoadedSpec;
use support::bundle::Bundle;
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::files;
use support::lang::Lang;
use support::number::Number;
use support::text::{counted, first_few, quote};

use crate::platform::ExportPlatform;
use crate::program::contest_languages;
use crate::refusal;
use crate::statement::{RenderedStatement, Statement, StatementText};

/// The files for a platform, with what the teacher is to be told of them.
pub struct Export<'a> {
    pub(crate) platform: ExportPlatform,
    pub(crate) spec: &'a LoadedSpec,
    pub(crate) suite: &'a Suite,
    pub(crate) scheme: Option<&'a Scheme>,
    pub(crate) lang: Lang,
    pub(crate) statement: Statement,
    /// The spec's `[output]`, with `tokens` in the place of `lenient`.
    pub(crate) rules: Output,
    /// The tests that the platform gets, with the samples first.
    pub tests: Vec<ExportedTest>,
    pub(crate) files: Bundle,
    pub warnings: Vec<Diagnostic>,
    /// What the teacher has still to know or do.
    pub notes: Vec<String>,
    /// The ways in which the platform would grade differently.
    pub(crate) differences: Vec<Loss>,
}

/// One test of an export.
pub struct ExportedTest {
    /// The test's place in the suite.
    pub(crate) position: usize,
    /// The quoted path of a golden case. A generated test has none.
    pub(crate) golden: Option<String>,
    pub(crate) is_sample: bool,
    pub(crate) input: Vec<u8>,
    pub(crate) answer: Vec<u8>,
    /// The other right answers.
    pub(crate) alternatives: Vec<Vec<u8>>,
    /// The answer with a built-in's rounding ties taken the other way. Each word may come from either.
    pub(crate) variants: Vec<Vec<u8>>,
}

impl ExportedTest {
    pub(crate) fn has_one_answer(&self) -> bool {
        self.alternatives.is_empty() && self.variants.is_empty()
    }

    pub(crate) fn answers(&self) -> impl Iterator<Item = &[u8]> {
        std::iter::once(&self.answer)
            .chain(&self.alternatives)
            .map(Vec::as_slice)
    }
}

/// What goes wrong on a platform, and what the teacher can do about it.
pub(crate) type Loss = (String, &'static str);

/// What the tests are worth, on a platform that has no groups.
pub(crate) enum Weighting {
    Equal,
    AllOrNothing,
    /// Failing a test takes its weight off the total.
    Weights {
        weights: Vec<Number>,
        total: Number,
    },
}

impl<'a> Export<'a> {
    pub(crate) fn new(
        platform: ExportPlatform,
        spec: &'a LoadedSpec,
        suite: &'a Suite,
        scheme: Option<&'a Scheme>,
        lang: Lang,
    ) -> Result<Self> {
        let mut tests = Vec::new();
        for (position, test) in suite.tests.iter().enumerate() {
            let alternatives = test.expected.alternatives.iter();
            tests.push(ExportedTest {
                position,
                golden: match &test.name {
                    TestName::File(path) => Some(quote(path.display().to_string())),
                    _ => None,
                },
                is_sample: test.is_sample(),
                input: files::read(&test.input)?,
                answer: test.expected.output.clone(),
                variants: test.expected.variants.clone(),
                alternatives: alternatives.map(|other| other.output.clone()).collect(),
            });
        }
        tests.sort_by_key(|test| !test.is_sample);
        let mut rules = spec.manifest().output.clone();
        if rules.comparison == CompareMode::Lenient {
            rules.comparison = CompareMode::Tokens;
        }
        tests.retain(|test| !suite.tests[test.position].expected.needs_double);
        let left_out = suite.tests.len() - tests.len();
        let mut export = Self {
            platform,
            spec,
            suite,
            scheme,
            lang,
            statement: Statement::of(&spec.package)?,
            rules,
            tests,
            files: Bundle::default(),
            warnings: Vec::new(),
            notes: Vec::new(),
            differences: Vec::new(),
        };
        if left_out > 0 {
            export.tell_of_left_out(
                left_out,
                "an answer that a right `float` program may not give",
            )?;
        }
        Ok(export)
    }

    pub(crate) fn note(&mut self, line: impl Into<String>) {
        self.notes.push(line.into());
    }

    pub(crate) fn warn(&mut self, message: impl AsRef<str>) {
        self.warnings.push(Diagnostic::warning(message));
    }

    pub(crate) fn warn_with(&mut self, message: impl AsRef<str>, note: &str) {
        self.warnings.push(Diagnostic::warning(message).note(note));
    }

    /// Warns unless there are no `names`.
    pub(crate) fn warn_of(&mut self, message: &str, names: &[String]) {
        self.warnings.extend(Diagnostic::warning_of(message, names));
    }

    /// Makes each difference a warning if differences `are_allowed`, and otherwise an error.
    pub(crate) fn settle_differences(&mut self, are_allowed: bool) -> Result<()> {
        let differences = std::mem::take(&mut self.differences);
        if !are_allowed && !differences.is_empty() {
            let faults = differences.into_iter().map(|(message, advice)| {
                Diagnostic::error(message).note(format!("{advice}; or add `--allow-differences`"))
            });
            return Err(Error::new(ErrorKind::Usage, faults));
        }
        for (message, _) in differences {
            self.warn(message);
        }
        Ok(())
    }

    /// Leaves out the tests that do not `fit`, for having this `flaw`. The generated tests are only
    /// a choice among many inputs, but to lose a golden case is a difference.
    pub(crate) fn keep(
        &mut self,
        flaw: &str,
        mut fits: impl FnMut(&ExportedTest) -> bool,
    ) -> Result<()> {
        let unfit = Vec::from_iter(self.tests.extract_if(.., |test| !fits(test)));
        let golden: Vec<&String> = unfit.iter().flat_map(|test| &test.golden).collect();
        if !golden.is_empty() {
            let (platform, names) = (self.platform, first_few(&golden));
            let message = format!("{platform} cannot take {names}, for having {flaw}");
            let advice = "change or remove those tests";
            self.differences.push((message, advice));
        }
        self.tell_of_left_out(unfit.len() - golden.len(), flaw)
    }

    /// Keeps the tests that fit a platform whose file is text, and which runs no script of ours.
    pub(crate) fn keep_plain_tests(&mut self) -> Result<()> {
        // No right program fails for a tie that is left out, so that is no difference.
        let ties = self.tests.extract_if(.., |test| !test.variants.is_empty());
        let ties = ties.count();
        let flaw = "a rounding tie, of which it would accept only one side";
        self.tell_of_left_out(ties, flaw)?;

        let is_odd = |character: char| {
            (character.is_ascii_control() && !"\n\t".contains(character))
                || matches!(character, '\u{fffe}' | '\u{ffff}')
        };
        let is_plain =
            |bytes: &[u8]| str::from_utf8(bytes).is_ok_and(|text| !text.contains(is_odd));
        self.keep(
            "a CR, another control character, or bytes that are not UTF-8",
            |test| is_plain(&test.input) && test.answers().all(is_plain),
        )
    }

    fn tell_of_left_out(&mut self, tests: usize, flaw: &str) -> Result<()> {
        let reason = format!("for {}, for having {flaw}", self.platform);
        if self.tests.is_empty() {
            return Err(refusal(format!("no test is left {reason}")));
        }
        if tests > 0 {
            let message = format!("{} left out {reason}", counted(tests, "test"));
            self.warn_with(message, "a program that fails only there will pass");
        }
        Ok(())
    }

    /// Warns that the platform ends the last line of every input, if some input's is not ended.
    pub(crate) fn warn_of_unended_inputs(&mut self) {
        let last_bytes = self.tests.iter().filter_map(|test| test.input.last());
        let unended = last_bytes.filter(|&&last| last != b'\n').count();
        if unended > 0 {
            let (platform, inputs) = (self.platform, counted(unended, "input"));
            self.warn(format!("{platform} will add a last line end to {inputs}"));
        }
    }

    /// Warns that the platform counts in whole seconds, if the limit is not whole.
    pub(crate) fn warn_of_rounded_time(&mut self) {
        let (platform, limits) = (self.platform, self.spec.manifest().limits);
        let seconds = limits.cpu.as_secs_f64();
        if seconds.fract() > 0.0 {
            self.warn(format!(
                "{platform} counts whole seconds, so the limit of {seconds} s is rounded up"
            ));
        }
    }

    /// The number in the file name of the test at this `index`, wide enough to sort in order.
    pub(crate) fn number_of(&self, index: usize) -> String {
        let width = self.tests.len().to_string().len().max(3);
        format!("{:0width$}", index + 1)
    }

    /// Whether some right answer has a word that `is_such`.
    pub(crate) fn has_word(&self, is_such: fn(&str) -> bool) -> bool {
        let mut answers = self.tests.iter().flat_map(ExportedTest::answers);
        answers.any(|answer| {
            String::from_utf8_lossy(answer)
                .split_ascii_whitespace()
                .any(is_such)
        })
    }

    /// What each test is worth, or `None` if the score is no sum over tests.
    pub(crate) fn weighting(&self) -> Option<Weighting> {
        let Some(scheme) = self.scheme else {
            return Some(Weighting::Equal);
        };
        let Division::Groups(own) = &scheme.division else {
            return (self.suite.tests.len() == 1).then_some(Weighting::AllOrNothing);
        };
        let total = own.total_weight.clone();
        let mut groups = Vec::from_iter(&own.groups);
        groups.retain(|group| group.weight > Number::ZERO);
        let cost_of_failing = |test: &ExportedTest| {
            let own = groups.iter();
            let own = own.filter(|group| group.tests.binary_search(&test.position).is_ok());
            own.map(|group| &group.weight).sum()
        };
        let weights: Vec<Number> = self.tests.iter().map(cost_of_failing).collect();
        if weights.iter().all(|weight| *weight >= total) {
            return Some(Weighting::AllOrNothing);
        }
        let is_by_test = groups.iter().all(|group| group.tests.len() <= 1);
        is_by_test.then_some(Weighting::Weights { weights, total })
    }

    /// Whether the spec has a `[score]` with no groups.
    pub(crate) fn has_default_score(&self) -> bool {
        (self.scheme).is_some_and(|scheme| matches!(scheme.division, Division::Parts(_)))
    }

    /// The full score. With no scheme each test is a point.
    pub(crate) fn points(&self) -> Number {
        match self.scheme {
            Some(scheme) => scheme.points.clone(),
            None => Number::int(self.tests.len() as i64),
        }
    }

    /// The limits of a program in the language with this `key`, or the spec's own if there is none.
    pub(crate) fn limits_in(&self, key: &str) -> Limits {
        let manifest = self.spec.manifest();
        let language = manifest.languages.get(key);
        language.map_or(manifest.limits, |own| own.limits(manifest.limits))
    }

    /// The time factor of each language that other judges have.
    pub(crate) fn time_factors(&self) -> Vec<f64> {
        let languages = contest_languages(&self.spec.manifest().languages);
        languages.map(|language| language.time_factor).collect()
    }

    /// The time limit for a platform that has one for all languages, so that no right program fails.
    pub(crate) fn longest_seconds(&self) -> f64 {
        let largest = self.time_factors().into_iter().fold(0.0, f64::max);
        let limit = self.spec.manifest().limits.cpu;
        limit.mul_f64(largest).as_secs_f64()
    }

    /// The statement with no title, as HTML that needs no other file.
    pub(crate) fn statement_in_html(&mut self) -> Result<String> {
        match self.statement.text {
            StatementText::Latex(..) => {
                self.warn("the statement is in LaTeX, and is shown as its source, with no pictures")
            }
            StatementText::Pdf(_) => self.warn("the statement is a PDF, and is not exported"),
            _ => {}
        }
        let html = self.statement.html()?;
        self.warn_of_lost_files(&html, "HTML");
        Ok(html.text)
    }

    /// Adds the statement as a whole page of HTML, with this `ending` after its text.
    pub(crate) fn add_statement_page(&mut self, path: &str, ending: &str) -> Result<()> {
        let body = self.statement_in_html()? + ending;
        self.files.add(path, self.statement.page(&body, self.lang));
        Ok(())
    }

    pub(crate) fn warn_of_lost_files(&mut self, statement: &RenderedStatement, form: &str) {
        let names: Vec<String> = statement.lost.iter().map(quote).collect();
        let message = format!("the statement's {form} lacks these pictures or linked files");
        self.warn_of(&message, &names);
    }
}
