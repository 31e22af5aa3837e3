//! `mark`: scores from a class's multiple-choice answers and a key.

use std::path::PathBuf;

use report::grading::{Account, MarkReport};
use sheets::marking::{AnswerFile, Key, Marking};
use sheets::sheet::{self, Setting};
use support::error::Result;
use support::output::{InputFiles, Outputs};

use super::results::{Out, read_sheet, warn};
use super::{Console, Exit, TableFormat};
use crate::exercise::optical_mark::marking::{self, DEFAULT_THRESHOLD};

#[derive(clap::Args)]
pub(super) struct MarkArguments {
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
    /// The workbook's tab, by name or number [default: the one with the answers]
    #[arg(long, value_name = "TAB")]
    sheet: Option<String>,
    /// The column that says who sat which version [default: one titled like `Version`]
    #[arg(long, value_name = "TITLE")]
    version_column: Option<String>,
    /// The column of the students' ids [default: one titled or filled like that]
    #[arg(long, value_name = "TITLE")]
    id_column: Option<String>,
    /// Leave out the columns with this title, which may have a `*`
    #[arg(long, value_name = "TITLE")]
    exclude_column: Vec<String>,
    /// Leave out the row with this label or id, or one such as `row 14`
    #[arg(long, value_name = "ROW")]
    ignore_row: Vec<String>,
    /// Take this row for a student, though it looks like a label
    #[arg(long, value_name = "ROW")]
    student_row: Vec<String>,
    /// Take the cells that a short row lacks at its end for blanks
    #[arg(long)]
    pad_rows: bool,
    /// Show what every row and column is taken for, and why
    #[arg(long, conflicts_with_all = ["out", "format"])]
    inspect: bool,
    #[command(flatten)]
    out: Out,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = TableFormat::Text)]
    format: TableFormat,
}

pub(super) fn run(arguments: &MarkArguments, console: &mut Console) -> Result<Exit> {
    let mut outputs = Outputs::sparing(InputFiles::from_iter([&arguments.file, &arguments.key]));
    arguments.out.name_in(&mut outputs)?;
    let key = Key::load(&arguments.key)?;
    let answers = read_answers(arguments, &key)?;
    let account = Account::new(answers.sheet.as_slice(), &answers.uses, &[]);
    if arguments.inspect {
        console.write(account.in_full())?;
    }
    sheet::require_none(answers.faults)?;
    if arguments.inspect {
        warn(&answers.warnings, console);
        return Ok(Exit::Fine);
    }
    if answers.sheet.is_some() {
        console.tell(account.in_brief());
    }
    drop(answers.sheet);
    let marking = Marking::new(&key, &answers.papers);

    let item = arguments.item.as_ref().unwrap_or(&key.name);
    let report = MarkReport::new(&marking, item);
    warn(report.warnings().iter().chain(&answers.warnings), console);
    arguments
        .out
        .write(&report.table, outputs.open()?, console)?;
    match arguments.format {
        TableFormat::Text => console.write(report.into_text())?,
        TableFormat::Csv => console.write(report.table.to_csv(arguments.out.csv.style()))?,
        TableFormat::Json => report.to_json().try_for_each(|row| console.json(&row))?,
    }
    Ok(Exit::Fine)
}

fn read_answers<'k>(arguments: &MarkArguments, key: &'k Key) -> Result<AnswerFile<'k>> {
    let lists = [
        (Setting::Id, Vec::from_iter(arguments.id_column.clone())),
        (Setting::ExcludeColumns, arguments.exclude_column.clone()),
        (Setting::IgnoreRows, arguments.ignore_row.clone()),
        (Setting::StudentRows, arguments.student_row.clone()),
    ];
    let padding = arguments.pad_rows.then(|| (Setting::PadRows, Vec::new()));
    let options = sheet::SheetOptions {
        tab: arguments.sheet.clone(),
        settings: lists.into_iter().chain(padding).collect(),
        asker: sheet::Asker::Flags,
        ..sheet::SheetOptions::default()
    };
    let (file, bytes) = read_sheet(&arguments.file)?;
    let version_column = arguments.version_column.as_deref();
    let reader = marking::reader(arguments.threshold);
    AnswerFile::read(file, &bytes, &options, key, version_column, reader)
}
