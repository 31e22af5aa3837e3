//! `mark`: scores from a class's multiple-choice answers and a key.

use std::path::PathBuf;

use super::results::{Out, read_sheet, warn};
use super::{Console, Format, Status, shown};
use crate::grading::marking::{DEFAULT_THRESHOLD, Key, Marking, Papers};
use crate::grading::sheet;
use crate::report::grading::MarkReport;
use crate::support::error::Result;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A sheet with a row for each student, or optical-mark input; `-` is standard input
    #[arg(default_value = "-", value_name = "SHEET")]
    file: PathBuf,
    /// The right answers: letters such as ABDCE, or a key file
    #[arg(long, value_name = "K")]
    key: PathBuf,
    /// The lightest grey level that counts as filled in
    #[arg(long, value_name = "N", default_value_t = DEFAULT_THRESHOLD)]
    threshold: u8,
    /// The name of the score's column [default: the key's]
    #[arg(long, value_name = "NAME")]
    item: Option<String>,
    /// The workbook's tab, by name or number [default: the first with a header]
    #[arg(long, value_name = "TAB")]
    sheet: Option<String>,
    #[command(flatten)]
    out: Out,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    arguments.out.check([&arguments.file, &arguments.key])?;
    let key = Key::load(&arguments.key)?;
    let Papers { papers, warnings } = read_papers(arguments, &key)?;
    let marking = Marking::new(&key, &papers);

    let item = arguments.item.as_ref().unwrap_or(&key.name);
    let report = MarkReport::new(&marking, item);
    warn(report.warnings().iter().chain(&warnings), console);
    arguments.out.write(&report.table, console)?;
    match arguments.format {
        Format::Text => console.write(report.into_text())?,
        Format::Csv => console.write(report.table.into_csv())?,
        Format::Json => report.to_json().try_for_each(|row| console.json(&row))?,
    }
    Ok(Status::Fine)
}

fn read_papers(arguments: &Arguments, key: &Key) -> Result<Papers> {
    let options = sheet::Options {
        tab: arguments.sheet.as_deref(),
        ..sheet::Options::default()
    };
    let file = shown(&arguments.file);
    let bytes = read_sheet(&arguments.file)?;
    Papers::read(file, &bytes, options, key, arguments.threshold)
}
