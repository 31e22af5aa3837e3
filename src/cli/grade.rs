//! `grade`.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::results::{Out, percentage, read_sheet, warn, without_empty_columns};
use super::{Console, Format, Status, shown};
use crate::grading::gradebook::{Course, Policy, Report, Student, explain, starting_policy};
use crate::grading::sheet::{self, Sheet, require_none};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::files::Batch;
use crate::support::text::{aligned, quote, suggest};

const BAR_WIDTH: usize = 40;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// CSV, TSV, xlsx, xls or ods; several are joined by id; `-` is standard input
    #[arg(default_value = "-", value_name = "SHEET")]
    sheets: Vec<PathBuf>,
    /// A policy file, or the preset `final-grade` or `resit`
    #[arg(long, value_name = "P", required_unless_present = "init")]
    policy: Option<PathBuf>,
    /// Print a policy to start from, made of the sheet's own columns
    #[arg(long, conflicts_with_all = ["policy", "explain", "feedback", "out", "format"])]
    init: bool,
    /// Show one student's whole calculation
    #[arg(long, value_name = "ID", conflicts_with = "format")]
    explain: Option<String>,
    /// Write every student's calculation to this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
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
    arguments
        .out
        .check(arguments.sheets.iter().chain(&arguments.policy))?;
    let Some(policy) = &arguments.policy else {
        let sheets = read_sheets(arguments, None)?;
        console.write(starting_policy(&sheets).ok_or_else(|| {
            Error::new(
                ErrorKind::Sheet,
                [Diagnostic::error("no column holds scores")],
            )
        })?)?;
        return Ok(Status::Fine);
    };
    let policy = Policy::load(policy)?;
    let sheets = read_sheets(arguments, policy.id.as_deref())?;
    let course = Course::new(&policy, &sheets)?;
    drop(sheets);
    let explained = arguments
        .explain
        .as_deref()
        .map(|id| find(&course.students, id))
        .transpose()?;
    let report = course.report();
    warn(course.warnings.iter().chain(&report.warnings), console);

    let mut pages = arguments.feedback.as_deref().map(Batch::new).transpose()?;
    if let Some(pages) = &mut pages {
        course
            .students
            .iter()
            .try_for_each(|student| pages.add_page(&student.id, &explain(&course, student)))?;
    }
    arguments
        .out
        .write(&report.rows, |column| report.is_figure(column), console)?;
    pages.map_or(Ok(()), Batch::commit)?;
    match (explained, arguments.format) {
        (Some(student), _) => console.write(explain(&course, student))?,
        (None, Format::Text) => console.write(as_text(&report))?,
        (None, Format::Csv) => console.write(sheet::to_csv(report.rows))?,
        (None, Format::Json) => report.rows[1..]
            .iter()
            .try_for_each(|row| console.json(&as_json(&report.rows[0], row)))?,
    }
    Ok(Status::Fine)
}

/// Reads them all even if one is broken, so that one run shows every fault.
fn read_sheets(arguments: &Arguments, id: Option<&str>) -> Result<Vec<Sheet>> {
    let options = sheet::Options {
        tab: arguments.sheet.as_deref(),
        may_lack_tab: arguments.sheets.len() > 1,
        id,
    };
    let (mut sheets, mut faults) = (Vec::new(), Vec::new());
    for path in &arguments.sheets {
        match read_sheet(path).and_then(|bytes| Sheet::parse(shown(path), &bytes, options)) {
            Ok(sheet) => sheets.push(sheet),
            Err(error) => faults.extend_from_slice(error.diagnostics()),
        }
    }
    if !faults.is_empty() {
        faults.extend(sheets.iter().flat_map(|sheet| sheet.faults.clone()));
    }
    require_none(faults)?;
    match options
        .tab
        .filter(|_| !sheets.iter().any(|sheet| sheet.has_chosen_tab))
    {
        Some(tab) => Err(Error::usage(Diagnostic::error(format!(
            "no input is a workbook with a tab named {}",
            quote(tab)
        )))),
        None => Ok(sheets),
    }
}

fn find<'s>(students: &'s [Student], id: &str) -> Result<&'s Student> {
    students
        .iter()
        .find(|student| student.id == id)
        .ok_or_else(|| {
            let advice = suggest(id, students.iter().map(|student| student.id.as_str()));
            Error::usage(
                Diagnostic::error(format!("no student has the id {}", quote(id))).note(advice),
            )
        })
}

fn as_text(report: &Report) -> String {
    let students = report.rows.len() - 1;
    let bar = |(label, count): &(String, usize)| {
        vec![
            label.clone(),
            count.to_string(),
            percentage(*count, students),
            "#".repeat((count * BAR_WIDTH).div_ceil(students)),
        ]
    };
    let charts = [&report.letters, &report.statuses]
        .into_iter()
        .filter(|tallies| !tallies.is_empty())
        .map(|tallies| aligned(&tallies.iter().map(bar).collect::<Vec<_>>()));
    [aligned(&without_empty_columns(&report.rows))]
        .into_iter()
        .chain(charts)
        .collect::<Vec<_>>()
        .join("\n")
}

/// Grades stay text, since a float would lose their exact digits.
fn as_json(header: &[String], row: &[String]) -> Value {
    let field = |(name, cell): (&String, &String)| {
        (
            name.clone(),
            if cell.is_empty() {
                Value::Null
            } else {
                cell.as_str().into()
            },
        )
    };
    Value::Object(header.iter().zip(row).map(field).collect::<Map<_, _>>())
}
