//! The one reader: it walks a [`Format`] over a stream of bytes.
//!
//! A *slip* is a fault of spacing, encoding or spelling that leaves every value plain. Reading
//! strictly, a slip is reported and passed over; mending, it is rewritten instead. So both ways of
//! reading recover alike, and name the same real faults.

mod decode;
mod fast_path;
mod faults;
mod input;
mod list;
mod matcher;
mod number;
mod record;
mod rules_in_text;
mod scan;
mod spacing;
mod walk;
mod wording;

#[cfg(test)]
mod tests;

use std::io::{Read, Write};

use fast_path::Columns;
use faults::Fault;
use input::{Abort, Input};
use matcher::{Fit, Matcher, Mode};
use record::Recorder;
pub(crate) use record::{Detail, Records};

use crate::input::constraints::{Constraints, Coverage, Occurrence};
use crate::spec::format::{Format, NodeId, ROOT};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Attempt, Error, Result};

/// The most faults reported for one input.
pub(crate) const MAX_FAULTS: usize = 20;

/// What to do besides looking for faults.
#[derive(Default)]
pub(crate) struct Task<'a> {
    /// Forgive slips, and write the input's strict form here.
    pub fix_into: Option<&'a mut dyn Write>,
    pub records: Option<Records<'a>>,
    pub wants_coverage: bool,
    /// How many bytes to read at a time, where a test needs the buffer to turn over often.
    pub chunk: Option<usize>,
}

pub(crate) struct Outcome {
    pub faults: Vec<Diagnostic>,
    pub coverage: Coverage,
}

/// Why the walk cannot go on from here. The fault has been reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stop {
    /// The rest of this line makes no sense, but a list of lines may resume on the next.
    Line,
    File,
}

type Flow<T = ()> = Result<T, Stop>;

struct Reader<'a> {
    format: &'a Format,
    input: Input<'a>,
    constraints: Constraints<'a>,
    faults: Vec<Fault>,
    /// The number just read, on its way out through the rules that it is.
    number: Occurrence,
    recorder: Option<Recorder<'a>>,
    /// By list: the bounds that its lane last ran with.
    columns: index_vec::IndexVec<crate::spec::format::ListId, Columns>,
}

/// Reads all of `source`, or as much as makes sense after a fault.
pub(crate) fn read(format: &Format, source: &mut dyn Read, task: Task<'_>) -> Result<Outcome> {
    let (source, encoding_fault) = decode::to_utf8(source).trying_to("read the input")?;
    let mut reader = Reader {
        format,
        input: Input::new(
            source,
            task.fix_into.map(|fixed| fixed as &mut dyn Write),
            task.chunk,
            format,
        ),
        constraints: Constraints::new(format),
        faults: Vec::new(),
        number: Occurrence::default(),
        recorder: task.records.map(Recorder::new),
        columns: format.lists.iter().map(|_| Columns::default()).collect(),
    };
    reader.constraints.coverage = task.wants_coverage.then(Coverage::default);
    // An input that was not read to its end must never pass, even if no fault is on record.
    if reader.walk(ROOT).is_err()
        && reader.faults.is_empty()
        && reader.constraints.broken_spec.is_none()
    {
        reader.missing(ROOT);
    }
    if let Some(error) = reader.recorder.take().and_then(|recorder| recorder.error) {
        return Err(error);
    }
    match reader.input.finish() {
        Some(Abort::Read(cause)) => Err(Error::io("read the input", &cause)),
        Some(Abort::Write(cause)) => Err(Error::io("write the mended input", &cause)),
        Some(Abort::Limit(node, reason)) => {
            let advice = "begin alternatives with different keywords, and guard a list's end with a lookahead such as `!end`";
            Err(Error::spec(
                format
                    .grammar
                    .error(&format.nodes[node].span, reason)
                    .note(advice),
            ))
        }
        None => match reader.constraints.broken_spec.take() {
            Some(diagnostic) if reader.faults.is_empty() => Err(Error::spec(diagnostic)),
            _ => Ok(Outcome {
                faults: reader.diagnostics(encoding_fault),

                coverage: reader.constraints.coverage.unwrap_or_default(),
            }),
        },
    }
}

/// How much of `text` the pattern at `node` matches, as pest would match it.
pub(crate) fn matched_length(format: &Format, node: NodeId, text: &[u8]) -> Option<usize> {
    let mut input = Input::new(Box::new(text), None, Some(text.len() + 1), format);
    match Matcher::new(format, &mut input, Mode::STRICT).fit(node, 0) {
        Fit::To(end) => Some(end as usize),
        _ => None,
    }
}
