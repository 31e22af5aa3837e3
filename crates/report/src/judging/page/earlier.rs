//! Reading a page that an earlier run wrote, so that a partial run does not replace it.

use std::collections::HashMap;

use judge::Student;
use support::text::escape;

/// What stands before a student's [`key`], and between it and their sign, in each release's pages.
/// Students' text cannot hold these, since its quotes are escaped.
const ROWS: [(&str, &str); 2] = [
    ("<tbody data-student=\"", "\" data-judged=\""),
    (
        "<button aria-expanded=\"false\">",
        "</button></th><td data-key=\"",
    ),
];

/// Each student in the table of a `page` that [`html`](super::html) made, and whether they were judged.
pub fn students_in(page: &str) -> HashMap<&str, bool> {
    let rows = ROWS.iter().flat_map(|&(before, between)| {
        let rows = page.split(before).skip(1);
        rows.filter_map(move |row| row.split_once(between))
    });
    rows.map(|(who, sign)| (who, !sign.starts_with('-')))
        .collect()
}

/// What a student is known by from page to page. It is the text of their row in the first release,
/// and unlike the name that is shown, it does not depend on who else is in the class.
pub(super) fn key(student: &Student) -> String {
    let name = [&student.name, &student.id][usize::from(student.name.is_empty())];
    // A download's own label has the name in it already, and a number tells namesakes apart.
    let id = match student.id.contains(&student.name) {
        true => &student.identity.number,
        false => &student.id,
    };
    match &**id {
        "" => escape(name),
        id => escape(format!("{name} ({id})")),
    }
}
