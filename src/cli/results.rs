//! What `grade` and `mark` share: reading sheets, warning within reason, and writing a table to a file.

use std::path::{Path, PathBuf};

use super::{Console, is_stdin, open_input, shown};
use crate::grading::sheet;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::files;
use crate::support::text::{counted, escape};

const MAX_WARNINGS: usize = 100;

pub(super) fn read_sheet(path: &Path) -> Result<Vec<u8>> {
    let mut input = open_input(path)?;
    input.read_only_once();
    files::read_at_most(input, Path::new(&shown(path)), sheet::MAX_BYTES)
}

pub(super) fn warn<'d>(warnings: impl IntoIterator<Item = &'d Diagnostic>, console: &mut Console) {
    let mut warnings = warnings.into_iter();
    warnings
        .by_ref()
        .take(MAX_WARNINGS)
        .for_each(|warning| console.report(warning));
    if let more @ 1.. = warnings.count() {
        console.tell(format_args!("… and {}", counted(more, "more warning")));
    }
}

/// The `--out` argument.
#[derive(clap::Args)]
pub(super) struct Out {
    /// Also write the table to this .csv or .xlsx file
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

impl Out {
    /// Refuses a file of another kind, or one of the `inputs` under any name.
    pub(super) fn check<'p>(&self, inputs: impl IntoIterator<Item = &'p PathBuf>) -> Result<()> {
        let Some(out) = &self.out else { return Ok(()) };
        let refuse = |reason: &str| {
            Err(Error::usage(Diagnostic::error(format!(
                "cannot write {}: {reason}",
                out.display()
            ))))
        };
        if inputs.into_iter().any(|input| {
            files::is_same(
                if is_stdin(input) {
                    Path::new("/dev/stdin")
                } else {
                    input
                },
                out,
            )
        }) {
            return refuse("it is one of the inputs");
        }
        if files::has_extension(out, "csv") || files::has_extension(out, "xlsx") {
            Ok(())
        } else {
            refuse("its name must end in .csv or .xlsx")
        }
    }

    pub(super) fn write(
        &self,
        rows: &[Vec<String>],
        is_figure: impl Fn(usize) -> bool,
        console: &mut Console,
    ) -> Result<()> {
        let Some(out) = &self.out else { return Ok(()) };
        let failed = |cause| {
            Error::new(
                ErrorKind::Io,
                [Diagnostic::error(format!(
                    "cannot write {}: {cause}",
                    out.display()
                ))],
            )
        };
        files::write(
            out,
            if files::has_extension(out, "xlsx") {
                sheet::to_xlsx(rows, is_figure).map_err(failed)?
            } else {
                sheet::to_csv(rows.iter().cloned())
            },
        )?;
        console.tell(format_args!("wrote {}", escape(out.display().to_string())));
        Ok(())
    }
}

/// `rows` less the columns in which no student has anything.
pub(super) fn without_empty_columns(rows: &[Vec<String>]) -> Vec<Vec<String>> {
    let used: Vec<usize> = (0..rows[0].len())
        .filter(|&column| rows[1..].iter().any(|row| !row[column].is_empty()))
        .collect();
    rows.iter()
        .map(|row| used.iter().map(|&column| row[column].clone()).collect())
        .collect()
}

/// To one decimal, half up.
pub(super) fn percentage(part: usize, whole: usize) -> String {
    let tenths = (2000 * part + whole) / (2 * whole.max(1));
    format!("{}.{}%", tenths / 10, tenths % 10)
}
