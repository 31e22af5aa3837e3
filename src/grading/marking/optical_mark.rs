//! All that marking takes from the optical-mark exercise: its input format, and its rule for which
//! boxes are filled in.

use super::letters::Letters;
use crate::engine::Spec;
use crate::exercise::optical_mark::ast::{Gray, Question, Sheet};
use crate::exercise::optical_mark::solver::THRESHOLD;
use crate::input::fix::forgiving;
use crate::input::{Replay, parse};
use crate::support::error::{Error, ErrorKind, Result};

/// The lightest grey level that counts as filled in, unless the teacher says otherwise.
pub(crate) const DEFAULT_THRESHOLD: u8 = THRESHOLD.0;

/// The grey levels of one question's five boxes, from 0 for black to 255 for white.
pub(super) type Levels = [u8; 5];

pub(super) fn filled(levels: Levels, threshold: u8) -> Letters {
    let bits = Question(levels.map(Gray)).filled(Gray(threshold));
    Letters::from_bits(bits.into())
}

/// For each answer sheet in `bytes`, the levels of each question.
pub(super) fn answer_sheets(file: &str, bytes: &[u8]) -> Result<Vec<Vec<Levels>>> {
    let spec = Spec::built_in("optical-mark")?;
    let read = forgiving(spec.format(), &mut Replay::of_stream(bytes), |input, _| {
        let mut sheets = Vec::new();
        parse::each(spec.format(), input, "sheet", |sheet| {
            sheets.push(levels(&sheet))
        })?;
        Ok(sheets)
    });
    let blame_sheet = |error: Error| Error::new(ErrorKind::Sheet, error.diagnostics().to_vec());
    read.map_err(|error| blame_sheet(error).in_file(file))
}

fn levels(sheet: &Sheet) -> Vec<Levels> {
    let levels = |Question(boxes): &Question| boxes.map(|Gray(level)| level);
    sheet.questions.iter().map(levels).collect()
}
