//! `grade`: final grades from a class's sheets and a policy.

use std::path::PathBuf;

use engine::spec::BuiltIn;
use report::grading::{Account, GradeReport, explain};
use sheets::gradebook::{Binding, Policy, starting_policy};
use sheets::sheet::{self, Sheet};
use support::diagnostic::Source;
use support::error::Result;
use support::output::Outputs;

use super::lang_argument::LangArgument;
use super::results::{Out, read_sheet, warn};
use super::{Console, Exit, TableFormat};
use crate::exercise::BUILT_INS;

#[derive(clap::Args)]
pub(super) struct GradeArguments {
    /// CSV, TSV, xlsx, xls or ods; several are joined, or are sections; `-` is standard input
    #[arg(default_value = "-", value_name = "SHEET")]
    sheets: Vec<PathBuf>,
    /// A policy file, or the preset `final-grade` or `resit`
    #[arg(long, value_name = "P", required_unless_present_any = ["init", "inspect"])]
    policy: Option<PathBuf>,
    /// Print a policy to start from, made of the sheet's own columns
    #[arg(long, conflicts_with_all = ["policy", "explain", "feedback", "out", "format"])]
    init: bool,
    /// Show what every row and column is taken for, and why
    #[arg(long, conflicts_with_all = ["init", "explain", "feedback", "out", "format"])]
    inspect: bool,
    /// Show one student's whole calculation
    #[arg(long, value_name = "ID", conflicts_with = "format")]
    explain: Option<String>,
    /// Write every student's calculation to this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// The workbook's tab, by name or number [default: each section's]
    #[arg(long, value_name = "TAB")]
    sheet: Option<String>,
    #[command(flatten)]
    out: Out,
    #[command(flatten)]
    lang: LangArgument,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = TableFormat::Text)]
    format: TableFormat,
}

pub(super) fn run(arguments: &GradeArguments, console: &mut Console) -> Result<Exit> {
    let mut outputs = Outputs::sparing(arguments.sheets.iter().chain(&arguments.policy).collect());
    if let Some(folder) = &arguments.feedback {
        outputs.folder(folder)?;
    }
    arguments.out.name_in(&mut outputs)?;
    match &arguments.policy {
        Some(path) => {
            let mut policy = Policy::load(path, &presets())?;
            policy.lang = arguments.lang.or(policy.lang);
            grade(arguments, &policy, outputs, console)?;
        }
        None if arguments.inspect => inspect(arguments, console)?,
        None => init(arguments, console)?,
    }
    Ok(Exit::Fine)
}

fn init(arguments: &GradeArguments, console: &mut Console) -> Result<()> {
    let files = arguments.sheets.iter().map(|path| read_sheet(path));
    let files: Vec<_> = files.collect::<Result<_>>()?;
    console.write(starting_policy(&files, arguments.sheet.clone())?)
}

fn inspect(arguments: &GradeArguments, console: &mut Console) -> Result<()> {
    let sheets = read_sheets(arguments, sheet::SheetOptions::default())?;
    console.write(Account::new(&sheets, &[], &[]).in_full())?;
    sheet::require_none(sheets.into_iter().flat_map(|sheet| sheet.faults).collect())
}

fn grade(
    arguments: &GradeArguments,
    policy: &Policy,
    mut outputs: Outputs,
    console: &mut Console,
) -> Result<()> {
    let sheets = read_sheets(arguments, policy.sheets.clone())?;
    let binding = Binding::new(policy, &sheets);
    let account = Account::new(&sheets, &binding.uses, &binding.joins);
    if arguments.inspect {
        console.write(account.in_full())?;
        warn(&binding.course?.warnings, console);
        return Ok(());
    }
    let course = binding.course?;
    let in_brief = account.in_brief();
    drop(sheets);
    let explained = match &arguments.explain {
        Some(id) => Some(course.student(id)?),
        None => None,
    };
    let report = GradeReport::new(&course);
    console.tell(in_brief);
    warn(course.warnings.iter().chain(&report.warnings()), console);

    let mut pages = Vec::new();
    if let Some(folder) = &arguments.feedback {
        pages = outputs.pages(folder, course.students.iter().map(|student| &*student.id))?;
    }
    let mut writer = outputs.open()?;
    for (path, student) in pages.iter().zip(&course.students) {
        writer.add(path, explain(&course, student))?;
    }
    arguments.out.write(&report.table, writer, console)?;

    if let Some(student) = explained {
        return console.write(explain(&course, student));
    }
    match arguments.format {
        TableFormat::Text => console.write(report.to_text()),
        TableFormat::Csv => console.write(report.table.to_csv(arguments.out.csv.style())),
        TableFormat::Json => report.to_json().try_for_each(|row| console.json(&row)),
    }
}

fn read_sheets(arguments: &GradeArguments, mut options: sheet::SheetOptions) -> Result<Vec<Sheet>> {
    options.tab = arguments.sheet.clone();
    let files = arguments.sheets.iter().map(|path| read_sheet(path));
    sheet::read_all(files, options)
}

/// The policies that come with the built-in exercises, each under its exercise's name.
fn presets() -> Vec<(&'static str, Source)> {
    let preset = |built_in: &'static BuiltIn| {
        let text = built_in.folder.get_file("policy.toml")?.contents_utf8()?;
        let file = format!("{}/policy.toml", built_in.name);
        Some((built_in.name, Source::new(file, text)))
    };
    BUILT_INS.iter().filter_map(preset).collect()
}
