//! All that marking takes from the optical-mark exercise: its input format, and its rule for which
//! boxes are filled in.

use engine::input::fix::forgiving;
use engine::input::{Replay, parse};
use sheets::marking::{Levels, MarkReader};
use support::error::Result;

use super::ast::{Gray, Question, Sheet};
use super::solver::THRESHOLD;
use crate::Spec;

/// The lightest grey level that counts as filled in, unless the teacher says otherwise.
pub(crate) const DEFAULT_THRESHOLD: u8 = THRESHOLD.0;

pub(crate) fn reader(threshold: u8) -> MarkReader {
    MarkReader {
        threshold,
        filled: |levels, threshold| Question(levels.map(Gray)).filled(Gray(threshold)),
        answer_sheets,
    }
}

fn answer_sheets(bytes: &[u8]) -> Result<Vec<Vec<Levels>>> {
    let spec = Spec::built_in("optical-mark")?.loaded;
    forgiving(spec.format(), &mut Replay::of_stream(bytes), |input, _| {
        let mut sheets = Vec::new();
        parse::each(spec.format(), input, "sheet", |sheet| {
            sheets.push(levels(&sheet))
        })?;
        Ok(sheets)
    })
}

fn levels(sheet: &Sheet) -> Vec<Levels> {
    let levels = |Question(boxes): &Question| boxes.map(|Gray(level)| level);
    sheet.questions.iter().map(levels).collect()
}
