//! All that marking takes from the optical-mark exercise: its input format, and its rule for which
//! boxes are filled in.

use super::letters::Letters;
use crate::engine::Spec;
use crate::exercise;
use crate::input::Replay;
use crate::input::fix::forgiving;
use crate::support::error::{Error, ErrorKind, Result};

/// The lightest grey level that counts as filled in, unless the teacher says otherwise.
pub(crate) const DEFAULT_THRESHOLD: u8 = exercise::THRESHOLD;

/// The grey levels of one question's five boxes, from 0 for black to 255 for white.
pub(super) type Levels = [exercise::Gray; exercise::LETTERS.len()];

pub(super) fn filled(levels: Levels, threshold: u8) -> Letters {
    let bits = exercise::Question(levels).filled(threshold);
    Letters::from_bits(bits.into())
}

/// For each answer sheet in `bytes`, the levels of each question.
pub(super) fn answer_sheets(file: &str, bytes: &[u8]) -> Result<Vec<Vec<Levels>>> {
    let spec = Spec::built_in("optical-mark")?;
    let read = forgiving(spec.format(), &mut Replay::of_stream(bytes), |input, _| {
        exercise::answer_sheets(spec.format(), input)
    });
    let blame_sheet = |error: Error| Error::new(ErrorKind::Sheet, error.diagnostics().to_vec());
    let sheets = read.map_err(|error| blame_sheet(error).in_file(file))?;

    let levels = |sheet: Vec<exercise::Question>| sheet.iter().map(|question| question.0).collect();
    Ok(sheets.into_iter().map(levels).collect())
}
