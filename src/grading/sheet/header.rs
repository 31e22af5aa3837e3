//! Finding the header among a sheet's first rows, and the usual titles of ids and names.

use super::row::{Row, is_figure};
use super::title::{Phrases, Words};
use crate::support::diagnostic::Diagnostic;

/// How many rows may come before the header.
pub(super) const SEARCHED_ROWS: usize = 50;

/// These are titles of a column that tells students apart. The first that a sheet has gives the ids.
pub(super) const IDS: Phrases = Phrases(
    "ra, matricula, sis user id, org defined id, id number, numero de identificacao, sid, \
     student id, student number, n usp, no usp, numero usp, roll, roll no, roll number, id, \
     id do aluno, registro, matric, codigo, numero",
);
pub(super) const LOGINS: Phrases = Phrases(
    "username, login, sis login id, usuario, identificacao de usuario, nome de usuario, email, \
     email address, endereco de email, correio eletronico, file id, net id, user",
);
/// These give the ids only where there is no login.
pub(super) const RARE_IDS: Phrases = Phrases(
    "no matricula, no de matricula, numero de matricula, registro academico, prontuario, dre, \
     student no, user id, external id, custom id, zip grade id",
);
pub(super) const FULL_NAMES: Phrases = Phrases("full name, nome completo");
/// Each of these is the whole name, or the part of it that no other column has.
pub(super) const NAMES: Phrases = Phrases(
    "name, student, student name, nome, nome do aluno, aluno, aluno a, estudante, discente, \
     nome do a aluno a, nome do estudante, nome do discente, alunos, nombre, nom, 氏名, 名前",
);
pub(super) const FIRST_NAMES: Phrases =
    Phrases("first name, primeiro nome, given name, vorname, prenom, 名");
pub(super) const LAST_NAMES: Phrases = Phrases(
    "last name, surname, sobrenome, apelido, family name, nachname, apellido, apellidos, cognome, \
     nom de famille, 姓",
);

/// The position of the header: the first of the rows that have the most words. If some rows have a
/// usual title for an id or a name, it is one of those.
pub(super) fn find(rows: &[Row], id: Option<&str>) -> Option<usize> {
    let has_usual_title = |row: &Row| has_usual_title(row, id);
    let searched = || 0..rows.len().min(SEARCHED_ROWS);
    let words = |&position: &usize| {
        let cells = rows[position].filled();
        cells.filter(|(_, text)| !is_figure(text)).count()
    };
    // A heading such as `Name, Prof. Lima` has a usual title too, but a row of titles follows it.
    let is_heading = |position: usize| {
        let next = rows.get(position + 1).map_or(0, |_| words(&(position + 1)));
        rows[position].filled().count() <= 2
            && (next > 2 || next == 2 && has_usual_title(&rows[position + 1]))
    };
    let usual = searched().filter(|&position| has_usual_title(&rows[position]));
    let usual: Vec<usize> = usual.filter(|&position| !is_heading(position)).collect();
    // Each is reversed, so that a tie goes to the earlier row.
    let fullest = usual.iter().copied().rev().max_by_key(words).or_else(|| {
        let is_above_titles = |&position: &usize| match &rows[position..] {
            [row, next, student, ..] => {
                let first_column = |row: &Row| row.cells[0].column;
                first_column(row) == first_column(next)
                    && words(&(position + 1)) >= student.filled().count().max(2)
                    && words(&(position + 2)) < student.filled().count()
            }
            _ => false,
        };
        let headers = searched().filter(|position| !is_above_titles(position));
        let fullest = headers.rev().max_by_key(words)?;
        is_unlike_rows_below(&rows[fullest..]).then_some(fullest)
    })?;
    // A header that comes again lower down may have more titles there.
    let titles: Vec<String> = title_keys(&rows[fullest]).collect();
    let is_like_it = |&position: &usize| {
        let shared = title_keys(&rows[position]).filter(|key| titles.contains(key));
        rows[position].filled().next() == rows[fullest].filled().next() && shared.count() > 1
    };
    Some(searched().take(fullest).find(is_like_it).unwrap_or(fullest))
}

/// Whether `row` has a usual title for ids or names, or the title `id` that the teacher gave.
pub(super) fn has_usual_title(row: &Row, id: Option<&str>) -> bool {
    let id = id.map(Words::new).filter(|id| !id.key().is_empty());
    title_keys(row).take(1000).any(|key| {
        let mut lists = [IDS, LOGINS, RARE_IDS, FULL_NAMES, NAMES, FIRST_NAMES].into_iter();
        lists.any(|titles| titles.has(&key)) || id.as_ref().is_some_and(|id| id.key() == key)
    })
}

/// Whether the first of `rows` has words over a column of numbers, addresses or single letters. In a
/// sheet with no header it is only one more student.
fn is_unlike_rows_below(rows: &[Row]) -> bool {
    let is_value = |text: &str| is_figure(text) || text.contains('@') || text.len() == 1;
    let is_over_values = |&(column, text): &(usize, &str)| {
        let below = rows[1..]
            .iter()
            .take(SEARCHED_ROWS)
            .map(|row| row.text(column));
        let (values, others): (Vec<&str>, Vec<&str>) = below
            .filter(|text| !text.is_empty())
            .partition(|text| is_value(text));
        !is_value(text) && values.len() > others.len()
    };
    let begins_with_id = rows[0]
        .filled()
        .next()
        .is_some_and(|(_, text)| is_figure(text));
    let has_address = rows[0].filled().any(|(_, text)| text.contains('@'));
    rows[0].filled().count() > 1
        && !begins_with_id
        && !has_address
        && rows[0].filled().any(|title| is_over_values(&title))
}

fn title_keys(row: &Row) -> impl Iterator<Item = String> {
    let titles = row.filled().filter(|(_, text)| !is_figure(text));
    titles.map(|(_, text)| Words::new(text).key().to_owned())
}

/// The fault of a sheet in which [`find`] finds nothing.
pub(super) fn missing(rows: &[Row]) -> Diagnostic {
    if rows.is_empty() {
        return Diagnostic::error("the sheet is empty");
    }
    Diagnostic::error("found no header: no row has titles for the columns")
        .note("give the sheet a first row such as `id,name,P1,P2`")
}
