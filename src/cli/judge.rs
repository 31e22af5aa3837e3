//! `judge`: judges one program or a class.

use std::path::{Path, PathBuf};

use exchange::moodle::{self, Worksheet};
use judge::{
    self, ClassResults, Download, Judge, Observer, SavedCases, Scheme, Stage, Suite, TestName,
    Warning,
};
use report::judging::{self, JudgeCommand, diagnostics, notices};
use run::LoadedSpec;
use sheets::people::read_roster;
use support::error::Result;
use support::interrupt;

use super::handouts::{HandoutArguments, Results};
use super::lang_argument::LangArgument;
use super::results::{Csv, read_sheet};
use super::search_arguments::SearchArguments;
use super::{Console, Format, SpecArgument, Status, about, is_stdin, open_input};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// A source in C, C++, Python, Java or Rust; an executable; or a class's folder or zip
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    #[command(flatten)]
    search: SearchArguments,
    /// Judge only the student with this id, of a class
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
    /// The name of the score's column in CSV [default: the spec's]
    #[arg(long, value_name = "NAME")]
    item: Option<String>,
    #[command(flatten)]
    handouts: HandoutArguments,
    #[command(flatten)]
    lang: LangArgument,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    csv: Csv,
}

impl Arguments {
    fn command(&self) -> JudgeCommand<'_> {
        JudgeCommand {
            spec: &self.spec.spec,
            input: self.input.as_deref(),
            generation: self.search.generation(),
            hunts: self.hunt,
        }
    }
}

impl Observer for Console {
    fn warn(&mut self, warning: Warning) {
        self.report(&diagnostics::warning(warning));
    }

    fn progress(&mut self, stage: Stage, done: usize, total: usize) {
        self.progress_bar(judging::words::stage(stage), done, total);
    }
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    let spec = arguments.spec.load(console)?;
    let saved_cases = if arguments.save {
        Some(SavedCases::of(&spec).map_err(diagnostics::error)?)
    } else {
        None
    };
    let inputs = arguments
        .programs
        .iter()
        .chain(&arguments.roster)
        .chain(&arguments.input);
    let mut download = read_class(arguments, console)?;
    let students = &mut download.students;
    let handouts = arguments.handouts.open(&spec, inputs, students, console)?;
    download
        .settle(arguments.only.as_deref())
        .map_err(diagnostics::error)?;
    for line in notices::left_out(&download.left_out) {
        console.tell(line);
    }

    let judge = Judge::new(&spec);
    let generation = arguments.search.generation();
    if arguments.hunt {
        spec.require_solver()?;
    }
    let mut suite = match &arguments.input {
        Some(path) => Suite::single(&judge, test_name(path), &read_input(&spec, path)?)?,
        None => Suite::standard(&judge, generation, console).map_err(diagnostics::error)?,
    };
    suite.warn_of_weakness(&spec, console);
    let mut scheme = None;
    if arguments.input.is_none() {
        scheme = Scheme::new(&judge, &suite, console).map_err(diagnostics::error)?;
    }

    interrupt::defer();
    let paths = &arguments.programs;
    let mut class = judge::examine_class(&judge, &suite, paths, &download.students, console)?;
    if let Some(error) = class.total_trouble() {
        return Err(error.clone());
    }
    let mut are_scores_final = !arguments.hunt;
    if arguments.hunt && !class.is_partial() {
        let hunt = judge::hunt(&judge, &mut suite, &mut class, paths, generation, console)?;
        are_scores_final = hunt.is_finished || hunt.targets == 0;
        if hunt.tests > 0 {
            scheme = Scheme::new(&judge, &suite, console).map_err(diagnostics::error)?;
        }
        let said = judging::words::hunt(&hunt);
        match arguments.format {
            Format::Text => console.line(format_args!("{said}\n"))?,
            Format::Json | Format::Csv => console.tell(said),
        }
    }

    let doubts = class.doubts(&suite)?;
    for notice in doubts
        .iter()
        .map(notices::doubt)
        .chain(notices::of_class(&class))
    {
        console.report(&notice);
    }
    let results = Results {
        lang: arguments.lang.or(spec.manifest().lang),
        spec: &spec,
        suite: &suite,
        scheme: scheme.as_ref(),
        class: &class,
        are_scores_final,
    };
    print(&results, arguments, console)?;
    console.flush()?;
    handouts.write(&results, console)?;
    if let Some(saved_cases) = saved_cases {
        for input in saved_cases.add(&class)? {
            console.tell(judging::words::saved(&input));
        }
    }
    Ok(Status::of(class.passed()))
}

fn read_class(arguments: &Arguments, console: &mut Console) -> Result<Download> {
    let mut download = Download::read(&arguments.programs).map_err(diagnostics::error)?;
    let Some(roster) = &arguments.roster else {
        return Ok(download);
    };
    let (file, bytes) = read_sheet(roster)?;
    for warning in judge::identify(&mut download, &read_roster(file.clone(), &bytes)?) {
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

fn test_name(path: &Path) -> TestName {
    if is_stdin(path) {
        TestName::StandardInput
    } else {
        TestName::File(path.to_owned())
    }
}

fn read_input(spec: &LoadedSpec, path: &Path) -> Result<Vec<u8>> {
    let mut input = open_input(path)?;
    spec.strict_form(&mut input).map_err(about(path))
}

fn tell_choices(class: &ClassResults, console: &mut Console) {
    for line in notices::choices(class) {
        console.tell(line);
    }
}

fn print(results: &Results<'_>, arguments: &Arguments, console: &mut Console) -> Result<()> {
    let &Results {
        lang,
        spec,
        scheme,
        class,
        ..
    } = results;
    match arguments.format {
        Format::Json => {
            for result in &class.students {
                console.json(&judging::records::json(result, scheme))?;
            }
            Ok(())
        }
        Format::Csv => {
            let item = arguments.item.as_deref().unwrap_or(spec.name());
            tell_choices(class, console);
            console.write(judging::records::csv(
                class,
                scheme,
                item,
                arguments.csv.style(),
            ))
        }
        Format::Text => match &class.students[..] {
            // A folder is a class, even of one.
            [only] if only.student.is_named() || arguments.only.is_some() => console.write(
                judging::program::summary(lang, only, scheme, &arguments.command()),
            ),
            _ => {
                tell_choices(class, console);
                console.write(judging::class::summary(class, scheme))
            }
        },
    }
}
