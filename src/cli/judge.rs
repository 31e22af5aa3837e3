//! `judge`: judges one program or a class.

use std::path::{Path, PathBuf};

use super::search_arguments::SearchArguments;
use super::{Console, Format, SpecArgument, Status, about, is_stdin, open_input};
use crate::engine::Spec;
use crate::grading::sheet::{self, Sheet};
use crate::judge::{
    self, ClassResults, Judge, Observer, Person, SavedCases, Stage, Suite, TestName, Warning,
};
use crate::report::judging::{self as report, JudgeCommand, diagnostics};
use crate::support::error::Result;
use crate::support::files::Batch;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// A source in C, C++, Python, Java or Rust; an executable; or a class's folder
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    #[command(flatten)]
    search: SearchArguments,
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
    /// Write a page for each student to this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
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
        self.progress_bar(report::words::stage(stage), done, total);
    }
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    let spec = arguments.spec.load(console)?;
    let saved_cases = if arguments.save {
        Some(SavedCases::of(&spec).map_err(diagnostics::error)?)
    } else {
        None
    };
    let mut students = judge::students(&arguments.programs).map_err(diagnostics::error)?;
    if let Some(roster) = &arguments.roster {
        for finding in judge::identify(&mut students, &read_roster(roster)?) {
            console.report(&diagnostics::roster_finding(&finding));
        }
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
    suite.warn_of_weakness(console);
    judge::warn_if_unconfined(console);
    let paths = &arguments.programs;
    let mut class = judge::examine_class(&judge, &suite, paths, &students, console)?;
    if arguments.hunt {
        let hunt = judge::hunt(&judge, &mut suite, &mut class, paths, generation, console)?;
        let said = report::words::hunt(&hunt);
        match arguments.format {
            Format::Text => console.line(format_args!("{said}\n"))?,
            Format::Json | Format::Csv => console.tell(said),
        }
    }

    if let Some(folder) = &arguments.feedback {
        write_feedback(folder, &class, &spec, &suite, &arguments.command())?;
    }
    if let Some(saved_cases) = saved_cases {
        saved_cases.add(&class, |input| console.tell(report::words::saved(input)))?;
    }
    print(&class, &spec, arguments, console)?;
    Ok(Status::of(class.passed()))
}

fn read_roster(path: &Path) -> Result<Vec<Person>> {
    let sheet = Sheet::read(path, sheet::Options::default())?;
    let mut people = Vec::new();
    for person in sheet.people()? {
        people.push(Person {
            id: person.id,
            name: person.name,
            logins: person.logins,
        });
    }
    Ok(people)
}

fn test_name(path: &Path) -> TestName {
    if is_stdin(path) {
        TestName::StandardInput
    } else {
        TestName::File(path.to_owned())
    }
}

fn read_input(spec: &Spec, path: &Path) -> Result<Vec<u8>> {
    let mut input = open_input(path)?;
    spec.strict_form(&mut input).map_err(about(path))
}

fn write_feedback(
    folder: &Path,
    class: &ClassResults,
    spec: &Spec,
    suite: &Suite,
    command: &JudgeCommand<'_>,
) -> Result<()> {
    let mut batch = Batch::new(folder)?;
    for result in &class.students {
        let page = report::program::feedback(result, spec, suite, command);
        batch.add_page(&result.student.id, &page)?;
    }
    batch.commit()
}

fn print(
    class: &ClassResults,
    spec: &Spec,
    arguments: &Arguments,
    console: &mut Console,
) -> Result<()> {
    match arguments.format {
        Format::Json => {
            for result in &class.students {
                console.json(&report::records::json(result))?;
            }
            Ok(())
        }
        Format::Csv => {
            let item = arguments.item.as_deref().unwrap_or(spec.name());
            console.write(report::records::csv(class, item))
        }
        Format::Text => match &class.students[..] {
            // A folder is a class, even of one.
            [only] if !arguments.programs[0].is_dir() => {
                console.write(report::program::summary(only, &arguments.command()))
            }
            _ => console.write(report::class::summary(class)),
        },
    }
}
