//! What every export is made of, and the warnings that several platforms share.

use std::path::{Path, PathBuf};

use super::statement::Statement;
use crate::engine::Spec;
use crate::judge::{Scheme, Suite, with_neighbours};
use crate::spec::language::Language;
use crate::spec::{Comparison, Output};
use crate::support::bundle::Bundle;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::lang::Lang;
use crate::support::number::Number;
use crate::support::text::counted;

pub(crate) struct Material<'a> {
    pub(super) spec: &'a Spec,
    pub(super) lang: Lang,
    pub(super) statement: Statement,
    pub(super) rules: Output,
    pub(super) scheme: Option<Scheme>,
    /// The samples first.
    pub cases: Vec<Case>,
    pub warnings: Vec<Diagnostic>,
    /// What the teacher has still to know or do.
    pub notes: Vec<String>,
    platform: &'static str,
}

pub(crate) struct Case {
    /// In the suite.
    pub(super) position: usize,
    pub(super) is_sample: bool,
    pub(super) input: Vec<u8>,
    pub(super) answer: Vec<u8>,
}

pub(crate) struct Export {
    pub(super) files: Bundle,
    /// The one file that the platform takes, if it takes no archive.
    pub(super) main: &'static str,
}

impl From<Bundle> for Export {
    fn from(files: Bundle) -> Self {
        Self { files, main: "" }
    }
}

/// What the cases are worth, on a platform that has no groups.
pub(super) enum Marks {
    Equal,
    AllOrNothing,
    /// One for each case.
    Weights(Vec<Number>),
}

impl<'a> Material<'a> {
    pub(crate) fn new(
        spec: &'a Spec,
        suite: &Suite,
        scheme: Option<Scheme>,
        lang: Lang,
        platform: &'static str,
    ) -> Result<Self> {
        let mut cases = Vec::new();
        for (position, test) in suite.tests.iter().enumerate() {
            cases.push(Case {
                position,
                is_sample: test.is_sample(),
                input: files::read(&test.input)?,
                answer: test.expected.output.clone(),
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
            platform,
        };
        let has_one_answer = |case: &Case| suite.tests[case.position].expected.variants.is_empty();
        material.keep(
            "a rounding tie, of which it would accept only one side",
            has_one_answer,
        )?;
        if material.rules.comparison == Comparison::Lenient {
            material.rules.comparison = Comparison::Tokens;
            material.warn(format!("{platform} has no lenient comparison, and will compare words: tell your students to print no prompts or labels"));
        }
        if manifest.is_final_newline_optional {
            material.warn(format!(
                "{platform} will not try each input without its last line end too"
            ));
        }
        Ok(material)
    }

    pub(crate) fn warn(&mut self, message: impl AsRef<str>) {
        self.warnings.push(Diagnostic::warning(message));
    }

    pub(super) fn title(&self) -> String {
        let title = self.spec.title().unwrap_or(self.spec.name());
        title.replace(char::is_control, " ")
    }

    /// Leaves out the cases that do not `fit`, for having this `flaw`.
    pub(super) fn keep(&mut self, flaw: &str, fits: impl FnMut(&Case) -> bool) -> Result<()> {
        let before = self.cases.len();
        self.cases.retain(fits);
        let platform = self.platform;
        if self.cases.is_empty() {
            return Err(Error::usage(Diagnostic::error(format!(
                "no test is left for {platform}, for having {flaw}"
            ))));
        }
        if self.cases.len() < before {
            let tests = counted(before - self.cases.len(), "test");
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
            |case| is_plain(&case.input) && is_plain(&case.answer),
        )
    }

    /// Wide enough that the names sort in order.
    pub(super) fn numbered(&self) -> impl Iterator<Item = (String, &Case)> {
        let width = self.cases.len().to_string().len().max(3);
        self.cases
            .iter()
            .zip(1..)
            .map(move |(case, number)| (format!("{number:0width$}"), case))
    }

    pub(super) fn marks(&mut self) -> Marks {
        let Some(scheme) = &self.scheme else {
            return Marks::Equal;
        };
        let groups = &scheme.groups;
        if groups.iter().all(|group| {
            self.cases
                .iter()
                .all(|case| group.tests.contains(&case.position))
        }) {
            return Marks::AllOrNothing;
        }
        let weight = |case: &Case| {
            let own = groups
                .iter()
                .find(|group| group.tests == [case.position] && !group.yields_to_constant)?;
            Some(own.weight.clone())
        };
        if let Some(weights) = self.cases.iter().map(weight).collect::<Option<Vec<_>>>()
            && weights.len() == groups.len()
        {
            return Marks::Weights(weights);
        }
        self.warn(format!(
            "{} has no groups of tests, so `[score]` is dropped: each test is worth the same",
            self.platform
        ));
        Marks::Equal
    }

    /// The full score. With no scheme each case is a point.
    pub(super) fn points(&self) -> Number {
        match &self.scheme {
            Some(scheme) => scheme.points.clone(),
            None => Number::int(self.cases.len() as i64),
        }
    }

    pub(super) fn warn_of_loss_in_html(&mut self) {
        if let Some(loss) = self.statement.loss_in_html() {
            self.warn(loss);
        }
    }

    pub(super) fn warn_if_scored(&mut self) {
        if self.scheme.is_some() {
            self.warn("the package is pass or fail, so `[score]` is dropped");
        }
    }

    /// For a platform that builds and runs programs in its own way.
    pub(super) fn warn_of_languages(&mut self) {
        let languages = &self.spec.manifest().languages;
        if Language::ALL
            .iter()
            .any(|&language| *languages.commands(language) != language.default_commands())
        {
            self.warn(format!(
                "`[languages]` is dropped: {} has its own commands and time factors",
                self.platform
            ));
        }
    }

    /// For a platform that fails a program for its exit code.
    pub(super) fn warn_of_exit_code(&mut self) {
        if self.spec.manifest().ignores_exit_code {
            self.warn(format!(
                "`ignore_exit_code` is dropped: {} may fail a program that does not exit with 0",
                self.platform
            ));
        }
    }

    /// For a platform that counts in whole seconds.
    pub(super) fn whole_seconds(&mut self) -> u64 {
        let seconds = self.spec.manifest().limits.cpu.as_secs_f64();
        if seconds.fract() > 0.0 {
            self.warn(format!(
                "{} counts whole seconds, so the time limit is {} s",
                self.platform,
                seconds.ceil()
            ));
        }
        seconds.ceil() as u64
    }
}

/// One of the spec's own programs, by names that are from its folder. The file `path` comes first.
pub(super) fn program_files(path: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    if path.is_dir() {
        let inside = |file: PathBuf| (file.strip_prefix(path).unwrap_or(&file).to_owned(), file);
        return Ok(files::files_under(path)?.into_iter().map(inside).collect());
    }
    let mut found = vec![(files::name_of(path).into(), path.to_owned())];
    let language = Language::of(path);
    for file in with_neighbours(&[path.to_owned()]).unwrap_or_default() {
        let is_header = ["h", "hpp"]
            .iter()
            .any(|extension| files::has_extension(&file, extension));
        let is_module = language == Some(Language::Python) && Language::of(&file) == language;
        if (is_header || is_module) && !files::is_same(&file, path) {
            found.push((files::name_of(&file).into(), file));
        }
    }
    Ok(found)
}
