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

/// What to do besides checking.
#[derive(Clone, Copy, Default)]
pub struct Inspection<'a> {
    /// Where to write the strict form of an input that has only slips.
    pub fix_into: Option<&'a Path>,
    pub wants_coverage: bool,
}

pub enum Finding {
    /// The coverage is empty unless it was wanted.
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

impl LoadedSpec {
    /// Checks `input`, which its faults call `name`.
    pub fn inspect(
        &self,
        mut input: Replay<'_>,
        name: &str,
        inspection: Inspection<'_>,
    ) -> Result<Finding> {
        let check = |input: &mut dyn Read| {
            if inspection.wants_coverage {
                return validate::coverage(self.format(), input);
            }
            validate::strictly(self.format(), input).map(|()| Coverage::default())
        };
        let finding = match inspection.fix_into {
            None => self.read_once(input, check).map(Finding::Valid),
            Some(path) => forgiving(self.format(), &mut input, |input, form| {
                let coverage = self.read(input, check)?;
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
