//! What goes back to a Moodle assignment: the grading worksheet, and the zip of feedback files.

mod rows;
mod worksheet;

pub(crate) use worksheet::{Entry, Worksheet};

use crate::judge::Student;
use crate::support::bundle::Bundle;
use crate::support::diagnostic::Diagnostic;
use crate::support::files;
use crate::support::text::{first_few, quote};

/// Each student's page, under a name from which Moodle can tell whose it is.
pub(crate) fn feedback_files<'a>(
    pages: impl Iterator<Item = (&'a Student, String)>,
    warnings: &mut Vec<Diagnostic>,
) -> Bundle {
    let mut bundle = Bundle::default();
    let mut unnumbered = Vec::new();
    for (student, page) in pages {
        let stem = if student.participant.is_empty() {
            unnumbered.push(quote(&student.id));
            plain_name(&student.id)
        } else {
            format!(
                "{}_{}_assignsubmission_file_feedback",
                plain_name(&student.name),
                student.participant
            )
        };
        let mut name = format!("{stem}.txt");
        let mut copy = 1;
        while bundle.has(&name) {
            copy += 1;
            name = format!("{stem}-{copy}.txt");
        }
        bundle.add(name, page);
    }
    if !unnumbered.is_empty() {
        let message = format!(
            "Moodle will skip the feedback of {}, for want of a participant number",
            first_few(&unnumbered)
        );
        warnings.push(
            Diagnostic::warning(message).note(
                "Moodle's own download and `--worksheet` give one, except to the default group",
            ),
        );
    }
    bundle
}

/// Moodle splits a file's name at each `_`.
fn plain_name(name: &str) -> String {
    let name = files::safe_name(name).replace('_', " ");
    match name
        .trim_start_matches(|first: char| !first.is_alphanumeric())
        .trim_end()
    {
        "" => "Participant".to_owned(),
        name => name.to_owned(),
    }
}
