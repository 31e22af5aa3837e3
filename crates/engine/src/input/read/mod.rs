//! The one reader: it walks a [`Format`] over a stream of bytes.
//!
//! A *slip* is a fault of spacing, encoding or spelling that leaves every value plain. Reading
//! strictly, a slip is reported and passed over; fixing, it is rewritten instead. So both ways of
//! reading recover alike, and name the same real faults.
//!
//! | Job | Files |
//! | --- | --- |
//! | Supplying bytes | `decode`, `line_ends`, `input` |
//! | Looking ahead, with the cursor left where it is | `matcher`, `spacing`, `spelling` |
//! | Reading each kind of node | `walk`, `list`, `number`, `text` |
//! | Reading many items at once | `fast_path`, `columns`, `scan`, `program`, `scanner`, `trial` |
//! | Reporting | `faults`, `syntax_faults`, `count_faults`, `wording`, `snippet` |
//! | Making a tree | `record`, `rules_in_text` |

mod columns;
mod count_faults;
mod decode;
mod fast_path;
mod faults;
mod fit;
mod input;
mod integers;
mod line_ends;
mod list;
mod matcher;
mod number;
mod program;
mod record;
mod scan;
mod scanner;
mod snippet;
mod spacing;
mod spelling;
mod syntax_faults;
mod text;
pub mod trial;
mod walk;
mod wording;

#[cfg(test)]
mod tests;

use std::io::{Read, Write};

use index_vec::IndexVec;

use columns::Columns;
use faults::Fault;
use input::{Abort, Input};
use matcher::{Fit, Matcher, Mode};
pub use record::Detail;
use record::Recorder;
pub(crate) use record::Records;

use crate::input::constraints::{Constraints, Coverage, Occurrence};
use crate::spec::format::{Format, ListId, NodeId, ROOT};
use support::diagnostic::Diagnostic;
use support::error::{Attempt, Error, Result};

/// The most faults reported for one input.
pub const MAX_FAULTS: usize = 20;

const LIMIT_ADVICE: &str = "begin alternatives with different keywords, and guard a list's end \
    with a lookahead such as `!end`";

/// What to do besides looking for faults.
#[derive(Default)]
pub struct Task<'a> {
    /// Forgive slips, and write the input's strict form here.
    pub fix_into: Option<&'a mut dyn Write>,
    pub records: Option<Records<'a>>,
    pub wants_coverage: bool,
    /// How many bytes to read at a time, where a test needs the buffer to turn over often.
    pub chunk: Option<usize>,
}

pub struct Outcome {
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
    /// By list: the bounds that its fast path last ran with.
    columns: IndexVec<ListId, Columns>,
}

/// Reads all of `source`, or as much as makes sense after a fault.
pub fn read(format: &Format, source: &mut dyn Read, task: Task<'_>) -> Result<Outcome> {
    let decoded = decode::to_utf8(source).trying_to("read the input")?;
    // The cast shortens the writer's lifetime to the reader's.
    let fix_into = task.fix_into.map(|out| out as &mut dyn Write);
    let mut reader = Reader {
        format,
        input: Input::new(decoded.source, fix_into, task.chunk, format),
        constraints: Constraints::new(format),
        faults: Vec::new(),
        number: Occurrence::default(),
        recorder: task.records.map(Recorder::new),
        columns: format.lists.iter().map(|_| Columns::default()).collect(),
    };
    if task.wants_coverage {
        reader.constraints.coverage = Some(Coverage::default());
    }
    reader.walk_file();
    reader.finish(decoded.fault)
}

impl Reader<'_> {
    fn walk_file(&mut self) {
        let has_stopped = self.walk(ROOT).is_err();
        // An input that was not read to its end must never pass, even if no fault is on record.
        if has_stopped && self.faults.is_empty() && self.constraints.broken_spec.is_none() {
            self.missing(ROOT);
        }
    }

    /// The input's faults, or an error if something other than the input is to blame.
    fn finish(mut self, encoding_fault: Option<&'static str>) -> Result<Outcome> {
        if let Some(recorder) = self.recorder.take()
            && let Some(error) = recorder.error
        {
            return Err(error);
        }
        if let Some(abort) = self.input.finish() {
            return Err(abort_error(self.format, abort));
        }
        if let Some(diagnostic) = self.constraints.broken_spec.take()
            && self.faults.is_empty()
        {
            return Err(Error::spec(diagnostic));
        }
        Ok(Outcome {
            faults: self.diagnostics(encoding_fault),
            coverage: self.constraints.coverage.unwrap_or_default(),
        })
    }
}

fn abort_error(format: &Format, abort: Abort) -> Error {
    match abort {
        Abort::Read(cause) => Error::io("read the input", &cause),
        Abort::Write(cause) => Error::io("write the mended input", &cause),
        Abort::Limit { node, reason } => {
            let diagnostic = format.grammar.error(&format.nodes[node].span, reason);
            Error::spec(diagnostic.note(LIMIT_ADVICE))
        }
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
