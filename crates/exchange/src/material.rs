//! What every export is made of, and what it says of all that a platform cannot take.
//!
//! A loss that would fail a right program, or change a score, is a *difference*: the export is
//! refused unless the teacher allows it. Any other loss gets a warning.

use engine::spec::language::Language;
use engine::spec::{Comparison, Output};
use judge::{Scheme, Suite, TestName};
use run::LoadedSpec;
use support::bundle::Bundle;
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::files;
use support::lang::Lang;
use support::number::Number;
use support::text::{counted, first_few, quote};

use super::statement::{Form, Rendered, Statement};

pub struct Material<'a> {
    pub(super) spec: &'a LoadedSpec,
    pub(super) lang: Lang,
    pub(super) statement: Statement,
    pub(super) rules: Output,
    pub(super) scheme: Option<Scheme>,
    /// The samples come first.
    pub cases: Vec<Case>,
    pub warnings: Vec<Diagnostic>,
    /// What the teacher has still to know or do.
    pub notes: Vec<String>,
    /// Whether the export is written even if it would grade differently.
    pub allows_differences: bool,
    /// Each way in which it would, with what the teacher can do about that.
    differences: Vec<(String, &'static str)>,
    pub(super) platform: &'static str,
}

pub struct Case {
    /// Its place in the suite.
    pub(super) position: usize,
    /// The quoted path of a golden case. A generated test has none.
    pub(super) golden: Option<String>,
    pub(super) is_sample: bool,
    pub(super) input: Vec<u8>,
    pub(super) answer: Vec<u8>,
    /// The other right answers.
    pub(super) alternatives: Vec<Vec<u8>>,
    /// The answer with a built-in's rounding ties taken the other way. Each word may come from either.
    pub(super) variants: Vec<Vec<u8>>,
}

impl Case {
    pub(super) fn has_one_answer(&self) -> bool {
        self.alternatives.is_empty() && self.variants.is_empty()
    }

    pub(super) fn answers(&self) -> impl Iterator<Item = &[u8]> {
        std::iter::once(&self.answer)
            .chain(&self.alternatives)
            .map(Vec::as_slice)
    }
}

pub struct Export {
    pub(super) files: Bundle,
    /// The one file that the platform takes, if it takes no archive.
    pub(super) main: &'static str,
}

/// What the cases are worth, on a platform that has no groups.
pub(super) enum Marks {
    Equal,
    AllOrNothing,
    /// Failing a case takes its weight off the total.
    Weights {
        weights: Vec<Number>,
        total: Number,
    },
}

impl<'a> Material<'a> {
    pub fn new(
        spec: &'a LoadedSpec,
        suite: &Suite,
        scheme: Option<Scheme>,
        lang: Lang,
        platform: &'static str,
    ) -> Result<Self> {
        let mut cases = Vec::new();
        for (position, test) in suite.tests.iter().enumerate() {
            let alternatives = test.expected.alternatives.iter();
            cases.push(Case {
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
        cases.sort_by_key(|case| !case.is_sample);
        let manifest = spec.manifest();
        let mut material = Self {
            spec,
            lang,
            statement: Statement::of(spec)?,
            rules: manifest.output.clone(),
            scheme,
            cases,
            warnings: Vec::new(),
            notes: Vec::new(),
            allows_differences: false,
            differences: Vec::new(),
            platform,
        };
        if material.rules.comparison == Comparison::Lenient {
            material.rules.comparison = Comparison::Tokens;
            material.differ(
                format!("{platform} has no lenient comparison, so a program that prints a prompt or a label would fail"),
                "set `compare = \"tokens\"`, and tell your students to print neither",
            );
        }
        if manifest.is_final_newline_optional {
            material.differ(
                format!("{platform} would not try each input without its last line end too"),
                "remove `final_newline`",
            );
        }
        if suite.has_coarse_answers(spec) {
            material.differ(
                format!("{platform} would fail a program that is more exact than the answers"),
                "print more decimal places, or widen the tolerance",
            );
        }
        if material.would_stop_solution(suite) {
            material.differ(
                format!("the solution goes past the spec's limits, so {platform} would fail right programs"),
                "raise `seconds` or `memory_mib`",
            );
        }
        Ok(material)
    }

    fn would_stop_solution(&self, suite: &Suite) -> bool {
        let (Some(limits), Some(evidence)) = (self.spec.limits_of_solution(), &suite.evidence)
        else {
            return false;
        };
        evidence.most_seconds > limits.cpu.as_secs_f64() || evidence.most_memory > limits.memory
    }

    pub fn warn(&mut self, message: impl AsRef<str>) {
        self.warnings.push(Diagnostic::warning(message));
    }

    /// Warns unless there are no `names`.
    pub(super) fn warn_of(&mut self, message: &str, names: &[String]) {
        self.warnings.extend(Diagnostic::warning_of(message, names));
    }

    /// Records a way in which the platform would grade differently.
    pub(super) fn differ(&mut self, message: String, advice: &'static str) {
        self.differences.push((message, advice));
    }

    /// Refuses the export if it has differences that are not allowed.
    pub(super) fn finish(&mut self, files: Bundle, main: &'static str) -> Result<Export> {
        let differences = std::mem::take(&mut self.differences);
        if !self.allows_differences && !differences.is_empty() {
            let fault = |(message, advice): (String, &str)| {
                Diagnostic::error(message).note(format!("{advice}; or add `--allow-differences`"))
            };
            return Err(Error::new(
                ErrorKind::Usage,
                differences.into_iter().map(fault),
            ));
        }
        for (message, _) in differences {
            self.warn(message);
        }
        Ok(Export { files, main })
    }

    /// Leaves out the cases that do not `fit`, for having this `flaw`. The generated tests are only
    /// a choice among many inputs, but to lose a golden case is a difference.
    pub(super) fn keep(&mut self, flaw: &str, mut fits: impl FnMut(&Case) -> bool) -> Result<()> {
        let unfit: Vec<Case> = self.cases.extract_if(.., |case| !fits(case)).collect();
        let golden: Vec<&String> = unfit.iter().flat_map(|case| &case.golden).collect();
        if !golden.is_empty() {
            self.differ(
                format!(
                    "{} cannot take {}, for having {flaw}",
                    self.platform,
                    first_few(&golden)
                ),
                "change or remove those tests",
            );
        }
        self.tell_of_left_out(unfit.len() - golden.len(), flaw)
    }

    /// For a platform that runs no script of ours. No right program fails for a tie that is left out.
    pub(super) fn keep_without_ties(&mut self) -> Result<()> {
        let ties = self
            .cases
            .extract_if(.., |case| !case.variants.is_empty())
            .count();
        self.tell_of_left_out(
            ties,
            "a rounding tie, of which it would accept only one side",
        )
    }

    fn tell_of_left_out(&mut self, tests: usize, flaw: &str) -> Result<()> {
        let platform = self.platform;
        if self.cases.is_empty() {
            let message = format!("no test is left for {platform}, for having {flaw}");
            return Err(Error::usage(Diagnostic::error(message)));
        }
        if tests > 0 {
            let tests = counted(tests, "test");
            let warning = Diagnostic::warning(format!(
                "{tests} left out for {platform}, for having {flaw}"
            ));
            self.warnings
                .push(warning.note("a program that fails only there will pass"));
        }
        Ok(())
    }

    /// For a platform whose files are text, in which a CR does not survive.
    pub(super) fn keep_plain_text(&mut self) -> Result<()> {
        let is_odd = |character: char| {
            (character.is_ascii_control() && !"\n\t".contains(character))
                || matches!(character, '\u{fffe}' | '\u{ffff}')
        };
        let is_plain =
            |bytes: &[u8]| str::from_utf8(bytes).is_ok_and(|text| !text.contains(is_odd));
        self.keep(
            "a CR, another control character, or bytes that are not UTF-8",
            |case| is_plain(&case.input) && case.answers().all(is_plain),
        )
    }

    /// For a platform that ends the last line of every input.
    pub(super) fn warn_of_unended_inputs(&mut self) {
        let is_unended = |case: &&Case| case.input.last().is_some_and(|&last| last != b'\n');
        let unended = self.cases.iter().filter(is_unended).count();
        if unended > 0 {
            let inputs = counted(unended, "input");
            self.warn(format!(
                "{} will add a last line end to {inputs}",
                self.platform
            ));
        }
    }

    /// For a platform that takes only one answer to a test. It would accept the alternatives that
    /// `is_same` as the first.
    pub(super) fn differ_if_several_answers(&mut self, is_same: impl Fn(&[u8], &[u8]) -> bool) {
        let has_several = |case: &&Case| case.answers().any(|other| !is_same(&case.answer, other));
        let cases = self.cases.iter().filter(has_several);
        let names: Vec<&String> = cases.flat_map(|case| &case.golden).collect();
        if !names.is_empty() {
            self.differ(
                format!(
                    "{} would accept only the first of the right answers to {}",
                    self.platform,
                    first_few(&names)
                ),
                "change the exercise so that each input has one answer",
            );
        }
    }

    /// The numbers are wide enough to sort in order.
    pub(super) fn numbered(&self) -> impl Iterator<Item = (String, &Case)> {
        let width = self.cases.len().to_string().len().max(3);
        self.cases
            .iter()
            .zip(1..)
            .map(move |(case, number)| (format!("{number:0width$}"), case))
    }

    /// `None` if the score needs groups.
    fn marks_without_groups(&self) -> Option<Marks> {
        let Some(scheme) = &self.scheme else {
            return Some(Marks::Equal);
        };
        let total = scheme.total_weight.clone();
        let groups = || {
            scheme
                .groups
                .iter()
                .filter(|group| group.weight > Number::ZERO)
        };
        let is_fatal = |case: &Case| {
            let own = groups().filter(|group| group.tests.binary_search(&case.position).is_ok());
            own.map(|group| &group.weight).sum::<Number>() >= total
        };
        if self.cases.iter().all(is_fatal) {
            return Some(Marks::AllOrNothing);
        }
        if groups().any(|group| group.tests.len() > 1 || group.yields_to_constant) {
            return None;
        }
        let weight = |case: &Case| {
            let own = groups().filter(|group| group.tests == [case.position]);
            own.map(|group| &group.weight).sum()
        };
        let weights = self.cases.iter().map(weight).collect();
        Some(Marks::Weights { weights, total })
    }

    pub(super) fn marks(&mut self) -> Marks {
        self.marks_without_groups().unwrap_or_else(|| {
            self.differ(
                format!("{} has no groups of tests, so each test would be worth the same, and not what `[score]` says", self.platform),
                "make `[score]` all or nothing, or give each test a group of its own",
            );
            Marks::Equal
        })
    }

    /// The full score. With no scheme each case is a point.
    pub(super) fn points(&self) -> Number {
        match &self.scheme {
            Some(scheme) => scheme.points.clone(),
            None => Number::int(self.cases.len() as i64),
        }
    }

    /// The statement with no title, as HTML that needs no other file.
    pub(super) fn statement_in_html(&mut self) -> Result<String> {
        match self.statement.form {
            Form::Latex(..) => {
                self.warn("the statement is in LaTeX, and is shown as its source, with no pictures")
            }
            Form::Pdf(_) => self.warn("the statement is a PDF, and is not exported"),
            _ => {}
        }
        let html = self.statement.html()?;
        self.warn_of_lost_files(&html, "HTML");
        Ok(html.text)
    }

    pub(super) fn statement_page(&mut self) -> Result<String> {
        let body = self.statement_in_html()?;
        Ok(self.statement.page(&body, self.lang))
    }

    pub(super) fn warn_of_lost_files(&mut self, statement: &Rendered, form: &str) {
        let names: Vec<String> = statement.lost.iter().map(quote).collect();
        self.warn_of(
            &format!("the statement's {form} lacks these pictures or linked files"),
            &names,
        );
    }

    /// For a platform that gives a verdict and no score.
    pub(super) fn warn_if_scored(&mut self) {
        if !matches!(
            self.marks_without_groups(),
            Some(Marks::Equal | Marks::AllOrNothing)
        ) {
            self.warn("the package is pass or fail, so `[score]` is dropped");
        }
    }

    /// For a platform that builds and runs programs in its own way.
    pub(super) fn warn_of_commands(&mut self) {
        let languages = &self.spec.manifest().languages;
        let is_changed = |language: Language| {
            let (own, usual) = (languages.commands(language), language.default_commands());
            own.compile != usual.compile || own.run != usual.run
        };
        if Language::ALL.into_iter().any(is_changed) {
            self.warn(format!(
                "the commands of `[languages]` are dropped: {} has its own",
                self.platform
            ));
        }
    }

    /// For a platform that fails a program for its exit code.
    pub(super) fn differ_in_exit_code(&mut self) {
        if self.spec.manifest().ignores_exit_code {
            self.differ(
                format!(
                    "{} may fail a program that does not exit with 0, which this spec allows",
                    self.platform
                ),
                "remove `ignore_exit_code`",
            );
        }
    }

    /// The time limit for a platform that has one for all languages, so that no right program fails.
    pub(super) fn longest_seconds(&mut self) -> f64 {
        let manifest = self.spec.manifest();
        let factors =
            Language::ALL.map(|language| manifest.languages.commands(language).time_factor);
        let largest = factors.into_iter().fold(0.0, f64::max);
        let seconds = manifest.limits.cpu.mul_f64(largest).as_secs_f64();
        if factors.iter().any(|&factor| factor != largest) {
            self.differ(
                format!("{} has one time limit, so every language would get the {seconds} s of the slowest", self.platform),
                "remove each `time_factor`",
            );
        }
        seconds
    }

    /// For a platform that counts in whole seconds.
    pub(super) fn warn_of_rounded_time(&mut self) {
        let seconds = self.spec.manifest().limits.cpu.as_secs_f64();
        if seconds.fract() > 0.0 {
            self.warn(format!(
                "{} counts whole seconds, so the limit of {seconds} s is rounded up",
                self.platform
            ));
        }
    }
}
