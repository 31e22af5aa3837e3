//! Finding the header among a sheet's first rows, and the titles that make a row one.

use super::row::{Row, is_figure};
use super::title::{Pattern, Phrases, Title, Words};
use crate::support::diagnostic::Diagnostic;

/// How many rows may come before the header.
pub(super) const SEARCHED_ROWS: usize = 50;

/// Titles of a column that tells students apart. The first that a sheet has gives the ids.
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
pub(super) const NAMES: Phrases = Phrases(
    "name, full name, student, student name, nome, nome completo, nome do aluno, aluno, aluno a, \
     estudante, discente, nome do a aluno a, nome do estudante, nome do discente, alunos, \
     first name, primeiro nome, given name",
);
pub(super) const LAST_NAMES: Phrases =
    Phrases("last name, surname, sobrenome, apelido, family name");

/// The position of the header: the fullest of the first rows that name an id or a student, or an
/// earlier one that has some of the same titles.
pub(super) fn find(rows: &[Row], id: Option<&str>) -> Option<usize> {
    let id = id.map(Pattern::new);
    let mut candidates: Vec<usize> = (0..rows.len().min(SEARCHED_ROWS))
        .filter(|&position| could_be_header(&rows[position], id.as_ref()))
        .collect();
    // `Name, Prof. Lima` is a heading if a row of titles comes right after it.
    let all = candidates.clone();
    candidates.retain(|&position| {
        let is_title = |(_, text): (usize, &str)| text.len() > 1 && !is_figure(text);
        let next = all.contains(&(position + 1)).then(|| &rows[position + 1]);
        rows[position].filled().count() > 2
            || !next.is_some_and(|next| next.filled().count() > 1 && next.filled().all(is_title))
    });
    // A student may be called `Aluno`, but then has scores in the row.
    let titles = |&position: &usize| {
        let cells = || rows[position].filled();
        let words = cells().filter(|(_, text)| !is_figure(text));
        (words.count(), cells().count())
    };
    // Reversed, so that a tie goes to the earlier row.
    let fullest = candidates.iter().copied().rev().max_by_key(titles)?;
    let header = Header::new(&rows[fullest]);
    let is_like_it = |&position: &usize| position == fullest || header.is_like(&rows[position]);
    candidates.into_iter().find(is_like_it)
}

fn could_be_header(row: &Row, id: Option<&Pattern>) -> bool {
    row.filled().take(1000).any(|(_, text)| {
        let title = Title::new(text);
        id.is_some_and(|id| id.fit(&title).is_some()) || names_a_person(title.words.key())
    })
}

fn names_a_person(key: &str) -> bool {
    [IDS, LOGINS, RARE_IDS, NAMES]
        .iter()
        .any(|titles| titles.has(key))
}

/// What tells a second header from a student.
pub(super) struct Header {
    /// Of the titles that are no figures, sorted.
    keys: Vec<String>,
}

impl Header {
    pub(super) fn new(row: &Row) -> Self {
        let mut keys: Vec<String> = title_keys(row).collect();
        keys.sort_unstable();
        Self { keys }
    }

    /// Whether `row` has two of this header's titles, and one of them names a person.
    pub(super) fn is_like(&self, row: &Row) -> bool {
        let shared = title_keys(row).filter(|key| self.keys.binary_search(key).is_ok());
        let shared: Vec<String> = shared.collect();
        shared.len() >= 2 && shared.iter().any(|key| names_a_person(key))
    }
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
    let fault = Diagnostic::error(
        "found no header: no column has a title such as `id`, `RA`, `Matrícula`, `email` or `name`",
    );
    fault.note(
        "give the ids' column one of those titles, or name it in the policy, as in `id = \"Code\"`",
    )
}
