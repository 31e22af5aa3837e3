//! `judge`: judges one program or a class.

use std::path::PathBuf;

use exchange::moodle::{self, Worksheet};
use judge::{ClassResults, Download, GradeHistory, Options, SavedCases, Session, TestName};
use report::judging::program::{self, JudgeCommand};
use report::judging::{self, class};
use run::LoadedSpec;
use sheets::people::read_roster;
use sheets::sheet::DecisionSheet;
use support::error::Result;
use support::lang::Lang;
use support::text::escape;

use super::lang_argument::LangArgument;
use super::results::{Csv, read_sheet};
use super::search_arguments::SearchArguments;
use super::{Console, Exit, SpecArgument, TableFormat, about, is_stdin, open_input};
use crate::workflow::handouts::{Destinations, Handouts};

#[derive(clap::Args)]
pub(super) struct JudgeArguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// A source file; an executable; or a class's folder or zip
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    #[command(flatten)]
    search: SearchArguments,
    /// Judge only the student with this id or name, of a class
    #[arg(long, value_name = "ID")]
    only: Option<String>,
    /// Search on against the programs that pass; what breaks one is a test for all
    #[arg(long, conflicts_with = "input")]
    hunt: bool,
    /// Run only this input, and shrink it if it fails; `-` is standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Keep each smallest failing input as a golden case
    #[arg(long)]
    save: bool,
    /// Find each student's id in this sheet, by name or user name
    #[arg(long, value_name = "SHEET")]
    roster: Option<PathBuf>,
    /// Follow this sheet of your own scores, files and comments, by student or by bug
    #[arg(long, value_name = "FILE")]
    decisions: Option<PathBuf>,
    /// The name of the score's column in CSV [default: the spec's]
    #[arg(long, value_name = "NAME")]
    item: Option<String>,
    /// Write a page for each student to this folder, or to this .zip for Moodle
    #[arg(long, value_name = "PATH")]
    feedback: Option<PathBuf>,
    /// Fill in this grading worksheet from Moodle
    #[arg(long, value_name = "FILE", requires = "out", conflicts_with = "input")]
    worksheet: Option<PathBuf>,
    /// Where the filled worksheet goes
    #[arg(long, value_name = "FILE", requires = "worksheet")]
    out: Option<PathBuf>,
    /// Write the class's results as one HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    lang: LangArgument,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = TableFormat::Text)]
    format: TableFormat,
    #[command(flatten)]
    csv: Csv,
}

pub(super) fn run(arguments: &JudgeArguments, console: &mut Console) -> Result<Exit> {
    let spec = arguments.spec.load(console)?;
    let lang = arguments.lang.or(spec.manifest().lang);
    let saved_cases = arguments.save.then(|| SavedCases::of(&spec)).transpose()?;
    let mut download = read_class(arguments, &spec, console)?;
    let handouts = open_handouts(arguments, &spec, lang, &mut download, console)?;
    if let Some(path) = &arguments.decisions {
        let (file, bytes) = read_sheet(path)?;
        let sheet = DecisionSheet::read(file, &bytes)?;
        for warning in download.decide(sheet, &spec, arguments.input.is_none())? {
            console.report(&warning);
        }
    }
    download.settle(arguments.only.as_deref())?;
    download.check_decisions(&spec)?;
    for line in class::left_out(&download.left_out) {
        console.tell(line);
    }

    let session = start_session(arguments, &spec, console)?;
    session.prepare()?;
    console.interrupt.defer();
    let results = session.judge_download(&download)?;
    print(&results, arguments, &spec, lang, console)?;
    console.flush()?;

    let delivery = handouts.write(&results)?;
    for warning in &delivery.warnings {
        console.report(warning);
    }
    console.tell_kept(&delivery.kept);
    for what in &delivery.written {
        console.tell(format_args!("wrote {}", escape(what)));
    }
    tell_changes(&results, arguments, &spec, &download, console);
    if let Some(saved_cases) = saved_cases {
        for input in saved_cases.add_counterexamples(&results)? {
            console.tell(format_args!("saved {}", judging::path(&input)));
        }
    }
    Ok(Exit::of(results.passed()))
}

fn read_class(
    arguments: &JudgeArguments,
    spec: &LoadedSpec,
    console: &mut Console,
) -> Result<Download> {
    let Some(roster) = &arguments.roster else {
        return Download::read(&arguments.programs, spec, &[]);
    };
    let (file, bytes) = read_sheet(roster)?;
    let people = read_roster(file.clone(), &bytes)?;
    let mut download = Download::read(&arguments.programs, spec, &people)?;
    for warning in judge::identify(&mut download, &people) {
        console.report(&warning);
    }
    // Moodle's worksheet serves as a roster, and nothing else tells a draft from a submission.
    if let Ok(worksheet) = Worksheet::parse(file, &bytes)
        && let Some(warning) = moodle::leave_out_drafts(&worksheet, &mut download.students)?
    {
        console.report(&warning);
    }
    Ok(download)
}

fn open_handouts<'a>(
    arguments: &'a JudgeArguments,
    spec: &'a LoadedSpec,
    lang: Lang,
    download: &mut Download,
    console: &mut Console,
) -> Result<Handouts<'a>> {
    let mut worksheet = None;
    if let Some(path) = &arguments.worksheet {
        let (name, bytes) = read_sheet(path)?;
        let (sheet, students) = (Worksheet::parse(name, &bytes)?, &mut download.students);
        let mut warnings = Vec::from_iter(moodle::leave_out_drafts(&sheet, students)?);
        let rows = moodle::join(&sheet, students, &mut warnings)?;
        worksheet = Some((sheet, rows));
        warnings.iter().for_each(|warning| console.report(warning));
    }
    let destinations = Destinations {
        feedback: arguments.feedback.as_deref(),
        worksheet: arguments.out.as_deref(),
        report: arguments.report.as_deref(),
    };
    let sheets = [
        &arguments.roster,
        &arguments.input,
        &arguments.worksheet,
        &arguments.decisions,
    ];
    let inputs = arguments
        .programs
        .iter()
        .chain(sheets.into_iter().flatten());
    Handouts::open(
        spec,
        lang,
        destinations,
        inputs,
        &download.students,
        worksheet,
    )
}

fn start_session(
    arguments: &JudgeArguments,
    spec: &LoadedSpec,
    console: &Console,
) -> Result<Session> {
    let options = Options {
        generation: arguments.search.generation(),
        hunts: arguments.hunt,
        ..arguments.spec.options(console)
    };
    let session = Session::new(spec, options);
    let Some(path) = &arguments.input else {
        return Ok(session);
    };
    let name = if is_stdin(path) {
        TestName::StandardInput
    } else {
        TestName::File(path.clone())
    };
    let input = session.spec().strict_form(&mut open_input(path)?);
    session.with_input(name, &input.map_err(about(path))?)
}

/// Says whose grade has changed since the last run. One input gives no grades.
fn tell_changes(
    results: &ClassResults,
    arguments: &JudgeArguments,
    spec: &LoadedSpec,
    download: &Download,
    console: &mut Console,
) {
    if arguments.input.is_none()
        && let Some(cache) = arguments.spec.options(console).cache
        && let Some(history) = GradeHistory::open(&cache, spec, download)
        && let changes @ [_, ..] = &history.update(results)[..]
    {
        console.tell(class::changes(changes));
    }
}

fn print(
    results: &ClassResults,
    arguments: &JudgeArguments,
    spec: &LoadedSpec,
    lang: Lang,
    console: &mut Console,
) -> Result<()> {
    match (&results.hunt, arguments.format) {
        (Some(hunt), TableFormat::Text) => console.line(format_args!("{}\n", class::hunt(hunt)))?,
        (Some(hunt), TableFormat::Json | TableFormat::Csv) => console.tell(class::hunt(hunt)),
        (None, _) => {}
    }
    let doubts = Vec::from_iter(results.doubts.iter().map(|doubt| doubt.warning(results)));
    for warning in doubts.iter().chain(&class::warnings(results)) {
        console.report(warning);
    }
    if !matches!(arguments.format, TableFormat::Text)
        && let Some(warning) = class::waiting(results)
    {
        console.report(&warning);
    }
    let table = match (arguments.format, &results.students[..]) {
        (TableFormat::Json, students) => {
            return students.iter().try_for_each(|one| console.json(one));
        }
        // A folder is a class, even of one.
        (TableFormat::Text, [only]) if only.student.is_named() || arguments.only.is_some() => {
            let command = JudgeCommand {
                spec: &arguments.spec.spec,
                input: arguments.input.as_deref(),
                generation: arguments.search.generation(),
                hunts: arguments.hunt,
                decisions: arguments.decisions.as_deref(),
                roster: arguments.roster.as_deref(),
            };
            return console.write(program::summary(lang, only, &command));
        }
        (TableFormat::Text, _) => class::summary(results).into_bytes(),
        (TableFormat::Csv, _) => {
            let item = arguments.item.as_deref().unwrap_or(spec.name());
            class::csv(results, item, arguments.csv.style())
        }
    };
    for line in class::choices(results) {
        console.tell(line);
    }
    console.write(table)
}
