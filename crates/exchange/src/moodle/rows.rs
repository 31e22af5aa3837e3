//! Which rows of a worksheet each submission's grade goes to.

use std::collections::HashMap;

use judge::Student;
use sheets::people::{Identity, Person, identify};
use support::diagnostic::Diagnostic;
use support::error::Result;
use support::text::{first_few, quote};
use unicode_normalization::UnicodeNormalization;

use super::one_line;
use super::worksheet::{Field, Participant, Worksheet};

/// Moodle leaves these out of a file's name, and Windows the last two.
const NOT_IN_NAMES: &str = "&<>\"`|':\\/*?";

/// The positions of the rows that one submission is for.
pub enum Rows {
    Own(usize),
    Members(Vec<usize>),
    Unsure,
}

impl Rows {
    pub(super) fn all(&self) -> &[usize] {
        match self {
            Self::Own(row) => std::slice::from_ref(row),
            Self::Members(rows) => rows,
            Self::Unsure => &[],
        }
    }
}

/// Takes out of `students` those whose files are in the download though they never submitted them.
pub fn leave_out_drafts(
    sheet: &Worksheet,
    students: &mut Vec<Student>,
) -> Result<Option<Diagnostic>> {
    let is_draft = |rows: Rows| {
        !rows.all().is_empty() && rows.all().iter().all(|&row| sheet.rows[row].is_draft())
    };
    let mut are_drafts = find(sheet, students).into_iter().map(is_draft);
    let drafts = students.extract_if(.., |_| are_drafts.next() == Some(true));
    let drafts = Vec::from_iter(drafts.map(|student| quote(student.label())));
    let advice = "to judge one, empty its `Status` in the worksheet";
    if students.is_empty() {
        let fault = Diagnostic::error("there are only drafts, which were never submitted");
        return Err(sheet.fault(fault.note(advice)));
    }
    let warning = Diagnostic::warning_of("drafts that were never submitted are left out", &drafts);
    Ok(warning.map(|warning| warning.note(advice)))
}

/// Finds each student's rows. It gives them the ids and addresses that their own row has, and a
/// participant number if they have none.
pub fn join(
    sheet: &Worksheet,
    students: &mut [Student],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Rows>> {
    let joined = find(sheet, students);
    let mut unmatched = Vec::new();
    let mut renumbered = Vec::new();
    for (student, rows) in students.iter_mut().zip(&joined) {
        match *rows {
            Rows::Unsure => unmatched.push(quote(student.label())),
            Rows::Members(_) => {}
            Rows::Own(row) => {
                let Person { id, logins, .. } = sheet.rows[row].person();
                let logins = logins.into_iter().chain([id]);
                student
                    .roster_logins
                    .extend(logins.filter(|own| !own.is_empty()));
                let number = sheet.rows[row].number();
                if !student.participant.is_empty() && student.participant != number {
                    renumbered.push(quote(student.label()));
                } else if !has_groups(sheet) {
                    // With groups, Moodle would send the feedback to the group of that number.
                    student.participant = number.to_owned();
                }
            }
        }
    }
    if !renumbered.is_empty() {
        let names = first_few(&renumbered);
        let message = format!("the download has other participant numbers for {names}");
        let advice = "each assignment has numbers of its own: download this one's worksheet";
        return Err(sheet.fault(Diagnostic::error(message).note(advice)));
    }
    if unmatched.len() == students.len() {
        let message = "no submission is of anyone in this worksheet";
        let advice = "`--roster` can join your own names for them to Moodle's";
        return Err(sheet.fault(Diagnostic::error(message).note(advice)));
    }
    let message = "no grade is entered for those with no sure row in the worksheet";
    warnings.extend(Diagnostic::warning_of(message, &unmatched));
    Ok(joined)
}

fn has_groups(sheet: &Worksheet) -> bool {
    let has_group = |row: &Participant| !row.cell(Field::Group).is_empty();
    sheet.rows.iter().any(has_group)
}

/// The rows of each of the `students`.
fn find(sheet: &Worksheet, students: &[Student]) -> Vec<Rows> {
    let people: Vec<Person> = sheet.rows.iter().map(Participant::person).collect();
    let groups = Vec::from_iter(sheet.rows.iter().map(|row| row.cell(Field::Group)));
    let has_groups = has_groups(sheet);
    let folders = Vec::from_iter(groups.iter().map(|group| names_in_download(group)));
    let identities = Vec::from_iter(students.iter().map(known_identity));
    let own_rows = identify(&people, &Vec::from_iter(&identities));
    let mut found = Vec::new();
    for (student, own) in students.iter().zip(own_rows) {
        let name = as_in_download(&student.identity.name);
        let members: Vec<usize> = (0..groups.len())
            .filter(|&row| !name.is_empty() && folders[row].contains(&name))
            .collect();
        // A group's number may be some participant's too, and a row with no name cannot tell.
        let may_be_group = |row: usize| {
            has_groups && people[row].name.is_empty() && !student.identity.is_anonymous()
        };
        found.push(match (members.first(), own.sure()) {
            (Some(&first), _) if members.iter().all(|&row| groups[row] == groups[first]) => {
                Rows::Members(members)
            }
            (None, Some(row)) if !may_be_group(row) => Rows::Own(row),
            _ => Rows::Unsure,
        });
    }
    let mut claims: HashMap<usize, usize> = HashMap::new();
    for &row in found.iter().flat_map(Rows::all) {
        *claims.entry(row).or_default() += 1;
    }
    for rows in &mut found {
        if rows.all().iter().any(|row| claims[row] > 1) {
            *rows = Rows::Unsure;
        }
    }
    found
}

/// Moodle escapes a group's name as HTML before it makes a folder of it, and once did not.
fn names_in_download(group: &str) -> [String; 2] {
    let escaped = group
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    [as_in_download(&escaped), as_in_download(group)]
}

fn as_in_download(group: &str) -> String {
    let is_kept = |&character: &char| !NOT_IN_NAMES.contains(character);
    let kept: String = group.nfc().filter(is_kept).collect();
    one_line(&kept.replace('_', " "))
}

/// Who the download says that `student` is, with what `--roster` has added to that.
fn known_identity(student: &Student) -> Identity {
    let mut identity = student.identity.clone();
    if identity.name.is_empty() && !student.name.is_empty() {
        identity.name = student.name.clone();
        identity.number = student.participant.clone();
        identity.logins.push(student.id.clone());
    }
    identity
}
