//! The files that `judge` writes about a class: feedback, Moodle's worksheet and the page.
//!
//! A run that leaves some students unjudged takes nothing from what an earlier run gave them.

use std::fs;
use std::path::{Path, PathBuf};

use exchange::moodle::{self, GradeEntry, Handout, Rows, Worksheet};
use judge::{ClassResults, Student, StudentResult};
use report::judging::{page, program};
use run::LoadedSpec;
use sheets::sheet;
use support::diagnostic::Diagnostic;
use support::error::Result;
use support::files;
use support::lang::Lang;
use support::output::{KeptCopy, Outputs, Writer};

/// Moodle skips a row that has any record newer than the worksheet's date, as it reads that date.
const DATE_GUARD: &str =
    "when you upload it, tick \"Allow updating records that have been modified more recently\"";

/// Where the handouts go. Each is written only if it has a place.
#[derive(Clone, Copy)]
pub(crate) struct Destinations<'a> {
    /// A folder for each student's page, or a `.zip` for Moodle.
    pub feedback: Option<&'a Path>,
    /// The filled worksheet.
    pub worksheet: Option<&'a Path>,
    /// The class's page.
    pub report: Option<&'a Path>,
}

impl<'a> Destinations<'a> {
    fn zip(self) -> Option<&'a Path> {
        let is_zip = |path: &&Path| files::has_extension(path, "zip") && !path.is_dir();
        self.feedback.filter(is_zip)
    }
}

/// The handouts of one run. They are opened before judging, so that a path that cannot be written
/// shows before the work.
pub(crate) struct Handouts<'a> {
    spec: &'a LoadedSpec,
    lang: Lang,
    destinations: Destinations<'a>,
    outputs: Outputs,
    /// The whole class, of whom the run may judge only one.
    everyone: Vec<Student>,
    /// Where each one's page goes, if pages go to a folder.
    pages: Vec<PathBuf>,
    /// The worksheet, and each one's rows in it.
    worksheet: Option<(Worksheet, Vec<Rows>)>,
}

/// What there is to say of the handouts that were written.
pub(crate) struct Delivery {
    pub warnings: Vec<Diagnostic>,
    /// The earlier files that were replaced.
    pub kept: Vec<KeptCopy>,
    /// The path of each single file, with anything that the teacher must do with it.
    pub written: Vec<String>,
}

impl<'a> Handouts<'a> {
    /// Checks that every handout for the `students` can be written, and none over one of the `inputs`.
    pub(crate) fn open(
        spec: &'a LoadedSpec,
        lang: Lang,
        destinations: Destinations<'a>,
        inputs: impl Iterator<Item = &'a PathBuf>,
        students: &[Student],
        worksheet: Option<(Worksheet, Vec<Rows>)>,
    ) -> Result<Self> {
        let zip = destinations.zip();
        let folder = if zip.is_none() {
            destinations.feedback
        } else {
            None
        };
        let mut spared = match folder {
            Some(_) => spec.own_files(&["csv", "html", "txt"]),
            None => spec.own_files(&["csv", "html", "zip"]),
        };
        spared.extend(inputs);
        let mut outputs = Outputs::sparing(spared);
        let mut pages = Vec::new();
        if let Some(folder) = folder {
            outputs.folder(folder)?;
            pages = outputs.pages(folder, students.iter().map(|student| &*student.id))?;
        }
        let files = [zip, destinations.worksheet, destinations.report];
        for path in files.into_iter().flatten() {
            outputs.file(path)?;
        }
        destinations.worksheet.map(filled_earlier).transpose()?;
        Ok(Self {
            spec,
            lang,
            destinations,
            outputs,
            everyone: students.to_vec(),
            pages,
            worksheet,
        })
    }

    pub(crate) fn write(mut self, class: &ClassResults) -> Result<Delivery> {
        let mut writer = std::mem::take(&mut self.outputs).open()?;
        let (destinations, everyone) = (self.destinations, &self.everyone);
        let handouts = || moodle::handouts(class, everyone, class.are_scores_final);
        let page = |result| program::feedback_page(self.lang, result, self.spec);
        let pages = || handouts().map(|handout| handout.map(page));
        let mut warnings = Vec::new();
        let mut written = Vec::new();

        for (path, page) in self.pages.iter().zip(pages()) {
            match page {
                Handout::Finished(page) => writer.add(path, page)?,
                Handout::Provisional(page) if !path.exists() => writer.add(path, page)?,
                _ => {}
            }
        }
        if let Some(path) = destinations.zip() {
            let files = moodle::feedback_files(everyone.iter().zip(pages()), path, &mut warnings);
            files.write_zip(path, &mut writer)?;
            written.push(path.display().to_string());
        }
        if let (Some((worksheet, rows)), Some(path)) = (&self.worksheet, destinations.worksheet) {
            let entries = handouts().map(|handout| handout.and_then(|result| self.entry(result)));
            let earlier = filled_earlier(path)?;
            let entries = rows.iter().zip(entries);
            let filled = moodle::fill(worksheet, entries, earlier.as_ref(), &mut warnings);
            writer.add(path, filled)?;
            written.push(format!("{}; {DATE_GUARD}", path.display()));
        }
        if let Some(path) = destinations.report {
            let path = self.write_report(class, path, &mut writer, &mut warnings)?;
            written.push(path.display().to_string());
        }

        let kept = writer.commit()?;
        Ok(Delivery {
            warnings,
            kept,
            written,
        })
    }

    /// What goes into a student's row of the worksheet, unless they were not judged.
    fn entry(&self, result: &StudentResult) -> Option<GradeEntry> {
        if result.open_question().is_some() {
            return Some(GradeEntry::NeedsReview);
        }
        let score = result.score()?;
        if !score.is_teachers && result.examined().is_some_and(|own| !own.has_program()) {
            return Some(GradeEntry::NoProgram);
        }
        let feedback = program::feedback_on(self.lang, result);
        Some(GradeEntry::Graded { score, feedback })
    }

    /// Writes the page of the class to `path`, or beside it if the page there has results that this
    /// one lacks. Its figures are of the whole class, so the two cannot be merged. Returns the path.
    fn write_report(
        &self,
        class: &ClassResults,
        path: &Path,
        writer: &mut Writer,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<PathBuf> {
        let html = page::html(self.lang, class, self.spec);
        let is_of_everyone = class.students.len() == self.everyone.len();
        let students = page::students_in(&html);
        let is_lost = |(who, was_judged): (&str, bool)| match students.get(who) {
            Some(&is_judged) => was_judged && !(is_judged && class.are_scores_final),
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

fn filled_earlier(path: &Path) -> Result<Option<Worksheet>> {
    if !path.is_file() {
        return Ok(None);
    }
    let bytes = files::read_at_most(files::open(path)?, path, sheet::MAX_BYTES)?;
    Worksheet::parse_earlier(path.display().to_string(), &bytes)
}
