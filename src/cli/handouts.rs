//! The files that `judge` writes about a class: feedback, Moodle's worksheet and the page.
//!
//! A run that leaves some students unjudged takes nothing from what an earlier run gave them.

use std::fs;
use std::path::{Path, PathBuf};

use exchange::moodle::{self, Entry, Handout, Rows, Worksheet};
use judge::{ClassResults, Scheme, Score, Student, StudentResult, Suite};
use report::judging::{page, program};
use run::LoadedSpec;
use support::diagnostic::Diagnostic;
use support::error::Result;
use support::files;
use support::lang::Lang;
use support::output::{Outputs, Writer};
use support::text::escape;

use super::Console;
use super::results::read_sheet;

/// Moodle skips a row that has any record newer than the worksheet's date, as it reads that date.
const DATE_GUARD: &str =
    "when you upload it, tick \"Allow updating records that have been modified more recently\"";

#[derive(clap::Args)]
pub(super) struct HandoutArguments {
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
}

/// Opened before judging, so that a path that cannot be written shows before the work.
pub(super) struct Handouts<'a> {
    arguments: &'a HandoutArguments,
    outputs: Outputs,
    /// The whole class, of whom the run may judge only one.
    everyone: Vec<Student>,
    /// Where each one's page goes, if pages go to a folder.
    pages: Vec<PathBuf>,
    /// The worksheet, and each one's rows in it.
    worksheet: Option<(Worksheet, Vec<Rows>)>,
}

/// What the handouts tell of.
pub(super) struct Results<'a> {
    pub lang: Lang,
    pub spec: &'a LoadedSpec,
    pub suite: &'a Suite,
    pub scheme: Option<&'a Scheme>,
    pub class: &'a ClassResults,
    /// False if a hunt was cut short, since it might have lowered any score.
    pub are_scores_final: bool,
}

impl HandoutArguments {
    fn zip(&self) -> Option<&Path> {
        self.feedback
            .as_deref()
            .filter(|path| files::has_extension(path, "zip") && !path.is_dir())
    }

    /// Checks that every handout for the `students` can be written, and none over one of the
    /// `inputs`. The worksheet shows who has only a draft, and gives the others their numbers.
    pub(super) fn open<'a>(
        &'a self,
        spec: &LoadedSpec,
        inputs: impl Iterator<Item = &'a PathBuf>,
        students: &mut Vec<Student>,
        console: &mut Console,
    ) -> Result<Handouts<'a>> {
        let worksheet = self.worksheet.as_deref();
        let worksheet = worksheet
            .map(|path| join(path, students, console))
            .transpose()?;
        let folder = self.feedback.as_deref().filter(|_| self.zip().is_none());
        let mut spared = match folder {
            Some(_) => spec.own_files(&["csv", "html", "txt"]),
            None => spec.own_files(&["csv", "html", "zip"]),
        };
        spared.extend(inputs.chain(&self.worksheet));
        let mut outputs = Outputs::sparing(spared);
        let mut pages = Vec::new();
        if let Some(folder) = folder {
            outputs.folder(folder)?;
            pages = outputs.pages(folder, students.iter().map(|student| &*student.id))?;
        }
        let files = [self.zip(), self.out.as_deref(), self.report.as_deref()];
        files
            .into_iter()
            .flatten()
            .try_for_each(|path| outputs.file(path))?;
        self.out.as_deref().map(filled_earlier).transpose()?;
        Ok(Handouts {
            arguments: self,
            outputs,
            everyone: students.clone(),
            pages,
            worksheet,
        })
    }
}

fn filled_earlier(path: &Path) -> Result<Option<Worksheet>> {
    if !path.is_file() {
        return Ok(None);
    }
    let (name, bytes) = read_sheet(path)?;
    Worksheet::parse_earlier(name, &bytes)
}

fn join(
    path: &Path,
    students: &mut Vec<Student>,
    console: &mut Console,
) -> Result<(Worksheet, Vec<Rows>)> {
    let (name, bytes) = read_sheet(path)?;
    let worksheet = Worksheet::parse(name, &bytes)?;
    let mut warnings = Vec::from_iter(moodle::leave_out_drafts(&worksheet, students)?);
    let rows = moodle::join(&worksheet, students, &mut warnings)?;
    warnings.iter().for_each(|warning| console.report(warning));
    Ok((worksheet, rows))
}

impl Handouts<'_> {
    pub(super) fn write(self, results: &Results<'_>, console: &mut Console) -> Result<()> {
        let (arguments, everyone) = (self.arguments, &self.everyone);
        let handouts = || moodle::handouts(results.class, everyone, results.are_scores_final);
        let pages = || handouts().map(|handout| handout.map(|result| results.page(result)));
        let mut writer = self.outputs.open()?;
        let mut warnings = Vec::new();
        let mut written = Vec::new();

        for (path, page) in self.pages.iter().zip(pages()) {
            match page {
                Handout::Finished(page) => writer.add(path, page)?,
                Handout::Provisional(page) if !path.exists() => writer.add(path, page)?,
                _ => {}
            }
        }
        if let Some(path) = arguments.zip() {
            let files = moodle::feedback_files(everyone.iter().zip(pages()), path, &mut warnings);
            files.write_zip(path, &mut writer)?;
            written.push(path.display().to_string());
        }
        if let (Some((worksheet, rows)), Some(path)) = (&self.worksheet, &arguments.out) {
            let entries =
                handouts().map(|handout| handout.and_then(|result| results.entry(result)));
            let earlier = filled_earlier(path)?;
            let entries = rows.iter().zip(entries);
            writer.add(
                path,
                moodle::fill(worksheet, entries, earlier.as_ref(), &mut warnings),
            )?;
            written.push(format!("{}; {DATE_GUARD}", path.display()));
        }
        if let Some(path) = &arguments.report {
            let is_of_everyone = results.class.students.len() == everyone.len();
            let path = results.write_report(path, is_of_everyone, &mut writer, &mut warnings)?;
            written.push(path.display().to_string());
        }

        let kept = writer.commit()?;
        warnings.iter().for_each(|warning| console.report(warning));
        console.tell_kept(&kept);
        for what in written {
            console.tell(format_args!("wrote {}", escape(what)));
        }
        Ok(())
    }
}

impl Results<'_> {
    fn page(&self, result: &StudentResult) -> String {
        program::feedback_page(self.lang, result, self.spec, self.scheme)
    }

    /// `None` for someone who was not judged.
    fn entry(&self, result: &StudentResult) -> Option<Entry> {
        let examination = result.examination.as_ref().ok()?;
        if !examination.has_program() {
            return Some(Entry::NoProgram);
        }
        Some(Entry::Graded {
            score: Score::of(examination, self.scheme),
            feedback: program::feedback(self.lang, result, self.scheme),
        })
    }

    /// Writes the page of the class to `path`, or beside it if the page there has results that this
    /// one lacks. Its figures are of the whole class, so the two cannot be merged. Returns the path.
    fn write_report(
        &self,
        path: &Path,
        is_of_everyone: bool,
        writer: &mut Writer,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<PathBuf> {
        let html = page::html(self.lang, self.class, self.spec, self.suite, self.scheme);
        let students = page::students_in(&html);
        let is_lost = |(who, was_judged): (&str, bool)| match students.get(who) {
            Some(&is_judged) => was_judged && !(is_judged && self.are_scores_final),
            None => was_judged && !is_of_everyone,
        };
        let earlier = fs::read_to_string(path).unwrap_or_default();
        let mut target = path.to_owned();
        if page::students_in(&earlier).into_iter().any(is_lost) {
            let message = format!(
                "{} has results that this run lacks, so it stays",
                path.display()
            );
            warnings.push(Diagnostic::warning(message));
            let real = files::real_path(path).unwrap_or(target);
            target = files::relative(&real).with_extension("partial.html");
        }
        writer.add(&target, &html)?;
        Ok(target)
    }
}
