//! `judge`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::verdicts::{self, Page};
use super::{Console, Format, SpecArgument, Status, about, open_input, shown};
use crate::engine::Spec;
use crate::grading::sheet::{self, Sheet};
use crate::judge::{self, Examination, Examiner, Golden, Judge, Student, Suite, Verdict};
use crate::run::Confinement;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::files::Batch;
use crate::support::parallel;
use crate::support::text::{escape, quote, shell_word};

pub(super) const DEFAULT_TESTS: u64 = 200;
pub(super) const DEFAULT_SEED: u64 = 1;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// A source in C, C++, Python, Java or Rust; an executable; or a class's folder
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// How many tests to generate, after the golden cases
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TESTS, value_parser = clap::value_parser!(u64).range(..=1_000_000))]
    tests: u64,
    /// The seed of the generated tests
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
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

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    let spec = arguments.spec.load(console)?;
    let save_to = arguments.save.then(|| own_folder(&spec)).transpose()?;
    let mut students = judge::students(&arguments.programs)?;
    if let Some(roster) = &arguments.roster {
        let people = Sheet::read(roster, sheet::Options::default())?.people()?;
        judge::identify(&mut students, &people)
            .iter()
            .for_each(|warning| console.report(warning));
    }
    let judge = Judge::new(&spec);
    let suite = suite(&judge, arguments, console)?;
    let examinations = examine_all(&judge, &suite, &arguments.programs, &students, console)?;

    let repeat = |student: &Student| {
        // A folder would be taken for a class.
        let file = student.only_file()?;
        let command = format!(
            "gabarito judge {} {}",
            shell_word(&arguments.spec.spec),
            shell_word(&file)
        );
        let whole = arguments.input.as_ref().map_or(
            format!("--tests {} --seed {}", arguments.tests, arguments.seed),
            |input| format!("--input {}", shell_word(input)),
        );
        Some((command, whole))
    };
    let pages: Vec<Page<'_>> = students
        .iter()
        .zip(&examinations)
        .map(|(student, examination)| Page {
            student,
            examination,
            suite: &suite,
            repeat: repeat(student),
        })
        .collect();
    if let Some(folder) = &arguments.feedback {
        let mut batch = Batch::new(folder)?;
        pages
            .iter()
            .try_for_each(|page| batch.add_page(&page.student.id, &page.feedback(&spec)))?;
        batch.commit()?;
    }
    if let Some(folder) = save_to {
        save(&spec, folder, &examinations, console)?;
    }
    match (arguments.format, &pages[..]) {
        (Format::Json, _) => pages
            .iter()
            .try_for_each(|page| console.json(&as_json(page)))?,
        (Format::Csv, _) => console.write(as_csv(
            &pages,
            arguments.item.as_deref().unwrap_or(spec.name()),
        ))?,
        (Format::Text, [only]) if !arguments.programs[0].is_dir() => {
            console.write(only.summary())?
        }
        (Format::Text, _) => console.write(verdicts::class_summary(&pages))?,
    }
    Ok(Status::of(examinations.iter().all(|examination| {
        examination.verdict == Verdict::Accepted
    })))
}

fn own_folder(spec: &Spec) -> Result<&Path> {
    let Some(folder) = spec.folder() else {
        let advice = format!(
            "`gabarito new DIR --from {}` makes a copy that keeps the built-in solver; judge with that",
            spec.name()
        );
        return Err(Error::usage(
            Diagnostic::error("`--save` cannot add to a built-in exercise").note(advice),
        ));
    };
    Ok(folder)
}

fn suite(judge: &Judge<'_>, arguments: &Arguments, console: &mut Console) -> Result<Suite> {
    let mut suite = Suite::new()?;
    if let Some(path) = &arguments.input {
        let input = judge
            .spec
            .strict_form(&mut open_input(path)?)
            .map_err(about(path))?;
        suite.add(shown(path), &input, judge.expected(&input)?)?;
        return Ok(suite);
    }
    suite.add_golden(judge)?;
    if suite.tests.is_empty() {
        judge.spec.require_solver()?;
    }
    add_generated(&mut suite, judge, arguments.tests, arguments.seed, console)?;
    if suite.tests.is_empty() {
        return Err(Error::usage(Diagnostic::error(format!(
            "there is no test to run: {} has no golden case",
            quote(judge.spec.name())
        ))));
    }
    Ok(suite)
}

pub(super) fn add_generated(
    suite: &mut Suite,
    judge: &Judge<'_>,
    count: u64,
    seed: u64,
    console: &mut Console,
) -> Result<()> {
    if count == 0 {
        return Ok(());
    }
    if !judge.can_solve() {
        console.report(&Diagnostic::warning(
            "with no `solution` in spec.toml, only the golden cases are run, and nothing is shrunk",
        ));
        return Ok(());
    }
    judge
        .generator
        .warning()
        .iter()
        .for_each(|warning| console.report(warning));
    suite.add_generated(judge, count, seed)
}

pub(super) fn warn_if_unconfined(console: &mut Console) {
    Confinement::gap()
        .iter()
        .for_each(|gap| console.report(&Diagnostic::warning(gap)));
}

fn examine_all(
    judge: &Judge<'_>,
    suite: &Suite,
    paths: &[PathBuf],
    students: &[Student],
    console: &mut Console,
) -> Result<Vec<Examination>> {
    warn_if_unconfined(console);
    let examiner = Examiner::new(judge, suite, paths, students.len() == 1);
    let mut examinations = Vec::new();
    console.progress(0, students.len());
    let outcome = parallel::in_order(
        students,
        |student| examiner.examine(&student.program, true),
        |_, examination| {
            examinations.push(examination?);
            console.progress(examinations.len(), students.len());
            Ok(())
        },
    );
    console.progress(students.len(), students.len());
    outcome.map(|()| examinations)
}

fn save(
    spec: &Spec,
    folder: &Path,
    examinations: &[Examination],
    console: &mut Console,
) -> Result<()> {
    let mut known: Vec<Vec<u8>> = Golden::all(spec)?
        .into_iter()
        .map(|case| case.input)
        .collect();
    let folder = folder.join("data/secret");
    let is_free = |stem: &String| {
        ["in", "ans"]
            .iter()
            .all(|extension| !folder.join(format!("{stem}.{extension}")).exists())
    };
    let mut stems = (1..)
        .map(|number| format!("counterexample-{number:03}"))
        .filter(is_free);
    for found in examinations
        .iter()
        .filter_map(|examination| examination.counterexample.as_ref())
    {
        if known.contains(&found.input) {
            continue;
        }
        let (stem, mut batch) = (stems.next().unwrap_or_default(), Batch::new(&folder)?);
        batch.add_new(&format!("{stem}.ans"), &found.expected.output)?;
        batch.add_new(&format!("{stem}.in"), &found.input)?;
        batch.commit()?;
        console.tell(format_args!(
            "saved {}",
            escape(folder.join(stem + ".in").display().to_string())
        ));
        known.push(found.input.clone());
    }
    Ok(())
}

fn as_json(page: &Page<'_>) -> serde_json::Value {
    let Page {
        student,
        examination,
        suite,
        ..
    } = page;
    let found = examination.counterexample.as_ref();
    let text =
        |bytes: Option<&Vec<u8>>| bytes.map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    json!({
        "program": student.program.to_string_lossy(),
        "verdict": examination.verdict.to_string(),
        "input": text(found.map(|found| &found.input)),
        "expected": text(found.map(|found| &found.expected.output)),
        "actual": text(found.map(|found| &found.failure.actual)),
        "id": student.id,
        "passed": examination.passed(),
        "tests": suite.tests.len(),
        "message": found.map(|found| found.failure.mismatch.reason.clone()).or(text(Some(&examination.compiler).filter(|said| !said.is_empty()))),
        "erratic": found.is_some_and(|found| found.is_erratic),
    })
}

/// The line that best sums up what a compiler said.
fn first_error(said: &str) -> &str {
    said.lines()
        .find(|line| line.to_lowercase().contains("error"))
        .or(said.lines().next())
        .unwrap_or_default()
}

fn as_csv(pages: &[Page<'_>], item: &str) -> Vec<u8> {
    let header = [
        sheet::score_columns(item),
        vec!["verdict".to_owned(), "reason".to_owned()],
    ]
    .concat();
    let row = |Page {
                   student,
                   examination,
                   suite,
                   ..
               }: &Page<'_>| {
        let reason = match &examination.counterexample {
            Some(found) => found.failure.mismatch.reason.clone(),
            None => first_error(&String::from_utf8_lossy(&examination.compiler)).to_owned(),
        };
        vec![
            student.id.clone(),
            student.name.clone(),
            examination.passed().to_string(),
            suite.tests.len().to_string(),
            examination.verdict.to_string(),
            reason,
        ]
    };
    sheet::to_csv([header].into_iter().chain(pages.iter().map(row)))
}
