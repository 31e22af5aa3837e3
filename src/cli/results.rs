//! What the commands that read or write sheets share: warnings, `--csv-style` and `--out`.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use report::grading::ResultTable;
use sheets::sheet::{self, CsvStyle};
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::files;
use support::output::{Outputs, Writer};
use support::text::{counted, escape};

use super::{Console, open_input, shown};

const MAX_WARNINGS: usize = 100;

/// The name to show for the file, and its bytes.
pub(super) fn read_sheet(path: &Path) -> Result<(String, Vec<u8>)> {
    let mut input = open_input(path)?;
    input.read_only_once();
    let file = shown(path);
    let bytes = files::read_at_most(input, Path::new(&file), sheet::MAX_BYTES)?;
    Ok((file, bytes))
}

/// Prints the first warnings, and counts the rest.
pub(super) fn warn<'d>(warnings: impl IntoIterator<Item = &'d Diagnostic>, console: &mut Console) {
    let mut warnings = warnings.into_iter();
    for warning in warnings.by_ref().take(MAX_WARNINGS) {
        console.report(warning);
    }
    let more = warnings.count();
    if more > 0 {
        console.tell(format_args!("… and {}", counted(more, "more warning")));
    }
}

/// The `--csv-style` argument.
#[derive(clap::Args)]
pub(super) struct Csv {
    /// `pt` writes CSV for a spreadsheet in Portuguese: a BOM, semicolons, decimal commas
    #[arg(long, value_name = "STYLE", default_value = "plain", value_parser = ["plain", "pt"])]
    csv_style: String,
}

impl Csv {
    pub(super) fn style(&self) -> CsvStyle {
        match self.csv_style.as_str() {
            "pt" => CsvStyle::Portuguese,
            _ => CsvStyle::Plain,
        }
    }
}

/// The `--out` argument.
#[derive(clap::Args)]
pub(super) struct Out {
    /// Also write the table to this .csv or .xlsx file
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub csv: Csv,
}

impl Out {
    /// Names the file among the `outputs`, unless it is of another kind.
    pub(super) fn name_in(&self, outputs: &mut Outputs) -> Result<()> {
        let Some(out) = &self.out else { return Ok(()) };
        outputs.file(out)?;
        if !files::has_extension(out, "csv") && !files::has_extension(out, "xlsx") {
            let reason = "its name must end in .csv or .xlsx";
            return Err(Error::usage(cannot_write(out, reason)));
        }
        Ok(())
    }

    /// Writes `table`, together with whatever else `writer` holds.
    pub(super) fn write(
        &self,
        table: &ResultTable,
        mut writer: Writer,
        console: &mut Console,
    ) -> Result<()> {
        if let Some(out) = &self.out {
            let bytes = if files::has_extension(out, "xlsx") {
                let failed = |cause| Error::new(ErrorKind::Io, [cannot_write(out, cause)]);
                table.to_xlsx().map_err(failed)?
            } else {
                table.to_csv(self.csv.style())
            };
            writer.add(out, bytes)?;
        }
        console.tell_kept(&writer.commit()?);
        if let Some(out) = &self.out {
            console.tell(format_args!("wrote {}", escape(out.display().to_string())));
        }
        Ok(())
    }
}

fn cannot_write(out: &Path, reason: impl Display) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {reason}", out.display()))
}
