//! What goes back to a Moodle assignment: the grading worksheet, and the zip of feedback files.
//!
//! `worksheet` reads the worksheet, `rows` finds each submission's rows in it, and `fill` enters the
//! grades. A run may judge only part of a class, so each student's [`Handout`] says whether it is to
//! replace what an earlier run gave them.

mod fill;
mod rows;
mod worksheet;

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use fill::{GradeEntry, fill};
use judge::{ClassResults, Standing, Student, StudentResult};
pub use rows::{Rows, join, leave_out_drafts};
use support::bundle::Bundle;
use support::diagnostic::Diagnostic;
use support::files;
use support::text::{first_few, quote};
pub use worksheet::Worksheet;
use zip::ZipArchive;

/// What a run has to hand out to one student.
pub enum Handout<T> {
    /// It takes the place of anything earlier.
    Finished(T),
    /// The student was not judged, or not in full, so it is used only if there is nothing earlier.
    Provisional(T),
    /// The run was not about this student.
    Absent,
}

impl<T> Handout<T> {
    pub fn map<U>(self, make: impl FnOnce(T) -> U) -> Handout<U> {
        self.and_then(|own| Some(make(own)))
    }

    pub fn and_then<U>(self, make: impl FnOnce(T) -> Option<U>) -> Handout<U> {
        let made = match self {
            Self::Finished(own) => make(own).map(Handout::Finished),
            Self::Provisional(own) => make(own).map(Handout::Provisional),
            Self::Absent => None,
        };
        made.unwrap_or(Handout::Absent)
    }

    /// Gives its own content if that is finished, or else the `earlier` one, or else what it has.
    pub(crate) fn or_earlier(self, earlier: impl FnOnce() -> Option<T>) -> Option<T> {
        match self {
            Self::Finished(own) => Some(own),
            Self::Provisional(own) => earlier().or(Some(own)),
            Self::Absent => earlier(),
        }
    }
}

/// What `class` has for each of `everyone`, of whom the run may have judged only some.
pub fn handouts<'a>(
    class: &'a ClassResults,
    everyone: &'a [Student],
    are_scores_final: bool,
) -> impl Iterator<Item = Handout<&'a StudentResult>> {
    // The results are in the same order as the students.
    let mut results = class.students.iter().peekable();
    everyone.iter().map(move |student| {
        match results.next_if(|result| result.student.program == student.program) {
            Some(result) if are_scores_final && result.standing() != Standing::NotJudged => {
                Handout::Finished(result)
            }
            Some(result) => Handout::Provisional(result),
            None => Handout::Absent,
        }
    })
}

const ENDING: &str = "_assignsubmission_file_feedback";
/// A page that Gabarito wrote is far shorter than this.
const MAX_PAGE_BYTES: u64 = 1 << 20;

/// Each student's page, under a name from which Moodle can tell whose it is. Whoever has no
/// finished one keeps the page that they have in the `earlier` zip.
pub fn feedback_files<'a>(
    pages: impl Iterator<Item = (&'a Student, Handout<String>)>,
    earlier: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Bundle {
    let mut earlier = EarlierZip::open(earlier);
    let mut bundle = Bundle::default();
    let mut uses: HashMap<String, usize> = HashMap::new();
    let mut unnumbered = Vec::new();
    for (student, page) in pages {
        let stem = match &*student.participant {
            "" => plain_name(&student.id),
            number => format!("{}_{number}{ENDING}", plain_name(&student.name)),
        };
        let copies = uses.entry(stem.clone()).or_default();
        *copies += 1;
        let name = match *copies {
            1 => format!("{stem}.txt"),
            copy => format!("{stem}-{copy}.txt"),
        };
        let page = page.map(String::into_bytes);
        if let Some(page) = page.or_earlier(|| earlier.as_mut()?.page(&name)) {
            if student.participant.is_empty() {
                unnumbered.push(quote(student.label()));
            }
            bundle.add(name, page);
        }
    }
    if !unnumbered.is_empty() {
        let message = format!(
            "Moodle will skip the feedback of {}, for want of a participant number",
            first_few(&unnumbered)
        );
        let advice =
            "Moodle's own download and `--worksheet` give one, except to the default group";
        warnings.push(Diagnostic::warning(message).note(advice));
    }
    bundle
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// Moodle splits a file's name at each `_`.
fn plain_name(name: &str) -> String {
    let name = files::safe_name(name).replace('_', " ");
    let name = name.trim_start_matches(|first: char| !first.is_alphanumeric());
    match name.trim_end() {
        "" => "Participant".to_owned(),
        name => name.to_owned(),
    }
}

struct EarlierZip {
    archive: ZipArchive<File>,
    /// The position of each page, by its [`owner`].
    positions: HashMap<String, usize>,
}

impl EarlierZip {
    fn open(path: &Path) -> Option<Self> {
        let mut archive = ZipArchive::new(File::open(path).ok()?).ok()?;
        let mut positions = HashMap::new();
        for position in 0..archive.len() {
            let name = files::decode(archive.by_index_raw(position).ok()?.name_raw());
            positions.insert(owner(&name).to_owned(), position);
        }
        Some(Self { archive, positions })
    }

    fn page(&mut self, name: &str) -> Option<Vec<u8>> {
        let file = self.archive.by_index(*self.positions.get(owner(name))?);
        let mut file = file.ok()?.take(MAX_PAGE_BYTES);
        let mut page = Vec::new();
        file.read_to_end(&mut page).ok()?;
        Some(page)
    }
}

/// The part of a page's name that tells whose it is. A roster may respell what comes before it.
fn owner(name: &str) -> &str {
    name.split_once('_').map_or(name, |(_, numbered)| numbered)
}
