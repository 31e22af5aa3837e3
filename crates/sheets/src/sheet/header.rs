//! Finding the header among a sheet's first rows, and recognising a platform's export by it.
//!
//! The usual titles of ids and names are here, and the platforms' profiles in `platforms.toml`.

use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex};
use serde::Deserialize;
use support::diagnostic::Diagnostic;

use super::ColumnRole;
use super::row::{Row, is_figure};
use super::title::{Phrases, words_key};

/// How many rows may come before the header.
pub(super) const SEARCHED_ROWS: usize = 50;

/// These are titles of a column that tells students apart. The first that a sheet has gives the
/// ids.
pub(super) const IDS: Phrases = Phrases(
    "ra, matricula, sis user id, org defined id, id number, numero de identificacao, sid, \
     student id, student number, n usp, no usp, numero usp, roll, roll no, roll number, id, \
     id do aluno, registro, matric, codigo, numero",
);
pub(super) const LOGINS: Phrases = Phrases(
    "username, login, sis login id, usuario, identificacao de usuario, nome de usuario, email, \
     email address, endereco de email, correio eletronico, file id, net id, user",
);
/// The titles that give the ids only where there is no login.
pub(super) const RARE_IDS: Phrases = Phrases(
    "no matricula, no de matricula, numero de matricula, registro academico, prontuario, dre, \
     student no, user id, external id, custom id, zip grade id",
);
pub(super) const FULL_NAMES: Phrases = Phrases("full name, nome completo");
/// The titles of a whole name, or of the part of it that no other column has.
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

/// What a column with this `title` says of a person, if it is a usual title for ids, for logins or
/// for whole names.
pub fn personal_role(title: &str) -> Option<ColumnRole> {
    let roles = [
        (IDS, ColumnRole::Id),
        (LOGINS, ColumnRole::Identifier),
        (FULL_NAMES, ColumnRole::Name),
    ];
    let key = words_key(title);
    let (_, role) = roles.into_iter().find(|(titles, _)| titles.has(&key))?;
    Some(role)
}

/// The position of the header: the first of the rows that have the most words. If some rows have a
/// usual title for an id or a name, it is one of those.
pub(super) fn find(rows: &[Row], id: Option<&str>) -> Option<usize> {
    let words = |row: &Row| row.filled().filter(|(_, text)| !is_figure(text)).count();
    // A heading such as `Name, Prof. Lima` has words too, but a row of titles follows it.
    let is_heading = |position: usize| match &rows[position..] {
        [row, next, ..] if has_usual_title(row, id) => {
            row.cells.len() <= 2 && words(next) + usize::from(has_usual_title(next, id)) > 2
        }
        [row, next, student, ..] => {
            let is_full =
                words(next) >= student.cells.len() && words(student) < student.cells.len();
            is_full && words(next) > 1 && row.cells[0].column == next.cells[0].column
        }
        _ => false,
    };
    let searched = || 0..rows.len().min(SEARCHED_ROWS);
    let rank = |&at: &usize| (has_usual_title(&rows[at], id), words(&rows[at]));
    // They are reversed, so that a tie goes to the earlier row.
    let candidates = searched().rev().filter(|&position| !is_heading(position));
    let fullest = candidates.max_by_key(rank)?;
    if !has_usual_title(&rows[fullest], id) && !is_unlike_rows_below(&rows[fullest..]) {
        return None;
    }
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
    let id = id.map(words_key).filter(|id| !id.is_empty());
    title_keys(row).take(1000).any(|key| {
        let mut lists = [IDS, LOGINS, RARE_IDS, FULL_NAMES, NAMES, FIRST_NAMES].into_iter();
        lists.any(|titles| titles.has(&key)) || id.as_ref() == Some(&key)
    })
}

/// Whether the first of `rows` has words over a column of numbers, addresses or single letters. In
/// a sheet with no header it is only one more student.
fn is_unlike_rows_below(rows: &[Row]) -> bool {
    let is_value = |text: &str| is_figure(text) || text.contains('@') || text.len() == 1;
    let is_over_values = |(column, title): (usize, &str)| {
        let below = rows[1..].iter().take(SEARCHED_ROWS);
        let below = below
            .map(|row| row.text(column))
            .filter(|text| !text.is_empty());
        !is_value(title) && 2 * below.clone().filter(|text| is_value(text)).count() > below.count()
    };
    let first = &rows[0].cells[0].text;
    let has_id = is_figure(first) || rows[0].filled().any(|(_, text)| text.contains('@'));
    rows[0].cells.len() > 1 && !has_id && rows[0].filled().any(is_over_values)
}

fn title_keys(row: &Row) -> impl Iterator<Item = String> {
    let titles = row.filled().filter(|(_, text)| !is_figure(text));
    titles.map(|(_, text)| words_key(text))
}

/// The fault of a sheet in which [`find`] finds nothing.
pub(super) fn missing(rows: &[Row]) -> Diagnostic {
    if rows.is_empty() {
        return Diagnostic::error("the sheet is empty");
    }
    Diagnostic::error("found no header: no row has titles for the columns")
        .note("give the sheet a first row such as `id,name,P1,P2`")
}

static PLATFORMS: LazyLock<Vec<PlatformProfile>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Profiles {
        platform: Vec<PlatformProfile>,
    }
    let profiles = toml::from_str::<Profiles>(include_str!("platforms.toml"));
    profiles.expect("the profiles are valid").platform
});

/// What one platform's exports look like. The file of profiles explains each field.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlatformProfile {
    pub name: String,
    header: LazyRegex,
    pub(super) item: LazyRegex,
    pub(super) totals: LazyRegex,
    pub(super) doubtful: LazyRegex,
    pub(super) details: LazyRegex,
    pub(super) test_student: LazyRegex,
    pub(super) has_preamble: bool,
    pub(super) has_backslash_quotes: bool,
}

/// A regular expression that is compiled when it is first used. An empty one matches nothing.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(super) struct LazyRegex {
    pattern: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl LazyRegex {
    /// The groups of a match with all of `text`.
    pub(super) fn captures<'t>(&self, text: &'t str) -> Option<Captures<'t>> {
        self.regex("^(?:", ")$")?.captures(text)
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        let regex = self.regex("^(?:", ")$");
        regex.is_some_and(|regex| regex.is_match(text))
    }

    fn regex(&self, before: &str, after: &str) -> Option<&Regex> {
        let compile = || {
            let regex = Regex::new(&format!("(?i){before}{}{after}", self.pattern));
            regex.expect("the profiles are valid")
        };
        (!self.pattern.is_empty()).then(|| self.compiled.get_or_init(compile))
    }
}

impl PlatformProfile {
    /// The platform whose export begins with `rows`, of which the first is the header.
    pub(super) fn recognise(rows: &[Row]) -> Option<&'static Self> {
        const ROWS_SHOWN: usize = 3;
        let line = |texts: &mut dyn Iterator<Item = (usize, &str)>| {
            let cells = texts.map(|(_, text)| Vec::from_iter(text.split_whitespace()).join(" "));
            cells.collect::<Vec<_>>().join("\t")
        };
        let next_rows = || rows.iter().skip(1).take(ROWS_SHOWN);
        let mut top = line(&mut rows.first()?.filled());
        top += "\n";
        top += &line(&mut next_rows().filter_map(|row| row.filled().next()));
        top += "\n";
        top += &line(&mut next_rows().take(1).flat_map(Row::filled));
        let fits = |platform: &&Self| {
            let header = platform.header.regex("", "");
            header.is_some_and(|header| header.is_match(&top))
        };
        PLATFORMS.iter().find(fits)
    }
}

#[cfg(test)]
mod tests {
    use super::PLATFORMS;

    #[test]
    fn every_rule_compiles_and_only_the_header_is_required() {
        for platform in PLATFORMS.iter() {
            assert!(platform.header.regex("", "").is_some(), "{}", platform.name);
            let titles = [&platform.item, &platform.totals, &platform.doubtful];
            for rule in titles
                .into_iter()
                .chain([&platform.details, &platform.test_student])
            {
                assert!(!rule.matches(""), "{}", rule.pattern);
            }
        }
    }
}
