//! What `validate` finds in one file, which it may also fix.

use std::io::{self, Read};
use std::path::Path;

use engine::input::constraints::Coverage;
use engine::input::fix::{Form, forgiving};
use engine::input::{Replay, validate};
use support::diagnostic::Diagnostic;
use support::error::{ErrorKind, Result};
use support::output::{KeptCopy, Outputs};

use super::LoadedSpec;

/// A strict check of one input, with what to do besides.
#[derive(Clone, Copy, Default)]
pub struct Inspection<'a> {
    /// Where to write the strict form of an input that has only slips.
    pub fix_into: Option<&'a Path>,
    pub wants_coverage: bool,
}

/// What an [`Inspection`] found.
pub enum Finding {
    /// The input is valid. Its coverage is empty unless that was wanted.
    Valid(Coverage),
    Fixed(Coverage, Vec<KeptCopy>),
    Invalid(Vec<Diagnostic>),
}

impl Finding {
    pub fn faults(&self) -> &[Diagnostic] {
        match self {
            Self::Valid(_) | Self::Fixed(..) => &[],
            Self::Invalid(faults) => faults,
        }
    }

    pub fn coverage(&self) -> Option<&Coverage> {
        match self {
            Self::Valid(coverage) | Self::Fixed(coverage, _) => Some(coverage),
            Self::Invalid(_) => None,
        }
    }
}

impl Inspection<'_> {
    /// Checks `input` against a `spec`. Its faults call it `name`.
    pub fn run(self, spec: &LoadedSpec, mut input: Replay<'_>, name: &str) -> Result<Finding> {
        let check = |input: &mut dyn Read| {
            if self.wants_coverage {
                return validate::coverage(spec.format(), input);
            }
            validate::strictly(spec.format(), input).map(|()| Coverage::default())
        };
        let finding = match self.fix_into {
            None => spec.read_once(input, check).map(Finding::Valid),
            Some(path) => forgiving(spec.format(), &mut input, |input, form| {
                let coverage = spec.read(input, check)?;
                if form == Form::Original {
                    return Ok(Finding::Valid(coverage));
                }
                Ok(Finding::Fixed(coverage, replace(path, input)?))
            }),
        };
        match finding.map_err(|error| error.in_file(name)) {
            Err(error) if error.kind() == ErrorKind::InvalidInput => {
                Ok(Finding::Invalid(error.diagnostics().to_vec()))
            }
            finding => finding,
        }
    }
}

/// Rewriting the input is what was asked for here, so it is not spared, but kept.
fn replace(path: &Path, content: &mut Replay<'_>) -> Result<Vec<KeptCopy>> {
    content.rewind()?;
    let mut outputs = Outputs::default();
    outputs.file(path)?;
    let mut writer = outputs.open()?;
    writer.add_with(path, |file| io::copy(content, file).map(drop))?;
    writer.commit()
}
