//! The files that `judge` writes about a class: feedback, Moodle's worksheet and the page.

use std::path::{Path, PathBuf};

use super::Console;
use super::results::read_sheet;
use crate::engine::Spec;
use crate::exchange::moodle::{self, Entry, Worksheet};
use crate::judge::{ClassResults, Scheme, Score, Student, Suite};
use crate::report::judging::{page, program};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::files::{self, Batch, PendingFile};
use crate::support::lang::Lang;
use crate::support::text::escape;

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
    pages: Option<Batch>,
    zip: Option<PendingFile>,
    worksheet: Option<(Worksheet, PendingFile)>,
    report: Option<PendingFile>,
}

/// What the handouts tell of.
pub(super) struct Results<'a> {
    pub lang: Lang,
    pub spec: &'a Spec,
    pub suite: &'a Suite,
    pub scheme: Option<&'a Scheme>,
    pub class: &'a ClassResults,
}

impl HandoutArguments {
    fn zip(&self) -> Option<&Path> {
        self.feedback
            .as_deref()
            .filter(|path| files::has_extension(path, "zip") && !path.is_dir())
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        [self.zip(), self.out.as_deref(), self.report.as_deref()]
            .into_iter()
            .flatten()
    }

    /// No file may take the place of one of the `inputs`, or of another.
    pub(super) fn open<'a>(
        &'a self,
        spec: &Spec,
        inputs: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<Handouts<'a>> {
        let mut taken: Vec<&Path> = inputs
            .chain(&self.worksheet)
            .map(PathBuf::as_path)
            .collect();
        for path in self.files() {
            if taken
                .iter()
                .any(|&other| other == path || files::is_same(other, path))
            {
                let message = format!(
                    "cannot write {}: another argument names it too",
                    path.display()
                );
                return Err(Error::usage(Diagnostic::error(message)));
            }
            spec.refuse_to_replace(path, &["zip", "csv", "html"])?;
            taken.push(path);
        }
        let mut worksheet = None;
        if let (Some(path), Some(out)) = (&self.worksheet, &self.out) {
            let (name, bytes) = read_sheet(path)?;
            worksheet = Some((Worksheet::parse(name, &bytes)?, PendingFile::new(out)?));
        }
        let folder = self.feedback.as_deref().filter(|_| self.zip().is_none());
        Ok(Handouts {
            arguments: self,
            pages: folder.map(Batch::new).transpose()?,
            zip: self.zip().map(PendingFile::new).transpose()?,
            worksheet,
            report: self.report.as_deref().map(PendingFile::new).transpose()?,
        })
    }
}

impl Handouts<'_> {
    pub(super) fn find_rows(
        &mut self,
        students: &mut [Student],
        console: &mut Console,
    ) -> Result<()> {
        if let Some((worksheet, _)) = &mut self.worksheet {
            for warning in worksheet.join(students)? {
                console.report(&warning);
            }
        }
        Ok(())
    }

    pub(super) fn write(self, results: &Results<'_>, console: &mut Console) -> Result<()> {
        let &Results {
            lang,
            spec,
            suite,
            scheme,
            class,
        } = results;
        let pages = || {
            let students = class.students.iter();
            students.map(|result| {
                (
                    &result.student,
                    program::feedback_page(lang, result, spec, scheme),
                )
            })
        };
        let mut warnings = Vec::new();
        if let Some(mut batch) = self.pages {
            for (student, page) in pages() {
                batch.add_page(&student.id, &page)?;
            }
            batch.commit()?;
        }
        if let Some(file) = self.zip {
            moodle::feedback_files(pages(), &mut warnings).write_zip(file)?;
        }
        if let Some((worksheet, mut file)) = self.worksheet {
            let entries = class.students.iter().map(|result| {
                let examination = result.examination.as_ref().ok()?;
                Some(Entry {
                    score: Score::of(examination, scheme),
                    has_program: examination.has_program(),
                    comment: program::feedback(lang, result, scheme),
                })
            });
            file.write(&worksheet.filled(entries, &mut warnings))?;
            file.commit()?;
        }
        if let Some(mut file) = self.report {
            file.write(page::html(lang, class, spec, suite, scheme).as_bytes())?;
            file.commit()?;
        }
        for warning in &warnings {
            console.report(warning);
        }
        for path in self.arguments.files() {
            console.tell(format_args!("wrote {}", escape(path.display().to_string())));
        }
        Ok(())
    }
}
