//! Keeps counterexamples, or a whole suite, as golden cases: `data/secret/counterexample-001.in` or
//! `suite-001.in`, and its `.ans`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use run::{LoadedSpec, Solver};
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files;
use support::output::Outputs;

use crate::class::ClassResults;
use crate::compare::Expected;
use crate::golden::Golden;
use crate::suite::Suite;

const SUITE_PREFIX: &str = "suite-";

/// Where a spec's new golden cases go.
pub struct SavedCases<'s> {
    spec: &'s LoadedSpec,
    folder: PathBuf,
    outputs: Outputs,
}

impl<'s> SavedCases<'s> {
    /// Fails for a built-in or a read-only spec, so that this is known before anyone is judged.
    pub fn of(spec: &'s LoadedSpec) -> Result<Self> {
        let Some(home) = spec.folder() else {
            let advice = format!(
                "`gabarito new DIR --from {}` makes a copy that keeps the built-in solver; use that",
                spec.name()
            );
            let refusal = Diagnostic::error("`--save` cannot add to a built-in exercise");
            return Err(Error::usage(refusal.note(advice)));
        };
        let folder = home.join("data/secret");
        let mut outputs = Outputs::default();
        outputs.folder(&folder)?;
        Ok(Self {
            spec,
            folder,
            outputs,
        })
    }

    /// Also fails if a suite is saved already, since that must stay as it is.
    pub fn for_suite(spec: &'s LoadedSpec) -> Result<Self> {
        let saved = Self::of(spec)?;
        require_no_suite(&saved.folder)?;
        Ok(saved)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes all the generated tests or none, and says how many. One that needs `double` is not
    /// among them, since a golden case excuses nobody. Nor is one that accepts two roundings,
    /// unless a built-in will supply the other.
    pub fn add_suite(self, suite: &Suite) -> Result<usize> {
        let is_built_in = matches!(self.spec.solver, Some(Solver::BuiltIn(_)));
        let is_plain =
            |answer: &Expected| !answer.needs_double && (is_built_in || answer.variants.is_empty());
        let tests = || suite.generated().filter(|test| is_plain(&test.expected));
        let count = tests().count();
        let width = count.to_string().len().max(3);
        let mut writer = self.outputs.open()?;
        // Another command may have saved one during the search.
        require_no_suite(&self.folder)?;
        for (number, test) in (1..).zip(tests()) {
            let stem = self.folder.join(format!("{SUITE_PREFIX}{number:0width$}"));
            writer.add_new(&stem.with_extension("ans"), &test.expected.output)?;
            writer.add_new(&stem.with_extension("in"), &files::read(&test.input)?)?;
        }
        writer.commit()?;
        Ok(count)
    }

    /// Writes each counterexample that is not yet a golden case, and returns their inputs' files.
    pub fn add_counterexamples(self, class: &ClassResults) -> Result<Vec<PathBuf>> {
        let mut writer = self.outputs.open()?;
        let golden = Golden::all(self.spec)?;
        let mut known: HashSet<Vec<u8>> = golden.into_iter().map(|case| case.input).collect();
        let found = class
            .examined()
            .filter_map(|(_, examination)| examination.counterexample())
            .filter(|found| known.insert(found.input.bytes().into_owned()));
        let free_inputs = (1..)
            .map(|number| self.folder.join(format!("counterexample-{number:03}.in")))
            .filter(|input| !input.exists() && !input.with_extension("ans").exists());
        let mut saved = Vec::new();
        for (found, input) in found.zip(free_inputs) {
            writer.add_new(&input.with_extension("ans"), &found.expected.bytes())?;
            writer.add_new(&input, &found.input.bytes())?;
            saved.push(input);
        }
        writer.commit()?;
        Ok(saved)
    }
}

fn require_no_suite(folder: &Path) -> Result<()> {
    let is_of_suite = |path: &PathBuf| files::name_of(path).starts_with(SUITE_PREFIX);
    let entries = files::entries(folder).unwrap_or_default();
    if entries.iter().any(is_of_suite) {
        let message = format!("a suite is already saved in {}", folder.display());
        let advice = "to replace it, first remove its `suite-*` files";
        return Err(Error::usage(Diagnostic::error(message).note(advice)));
    }
    Ok(())
}
