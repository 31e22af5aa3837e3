//! Columns, and how a name finds one whatever its case, spacing, accents or decoration.

use crate::support::text::folded;

/// Folded titles of an id's column, the most telling first.
pub(super) const IDS: [&str; 20] = [
    "ra",
    "matricula",
    "sisuserid",
    "idnumber",
    "numerodeidentificacao",
    "sid",
    "studentid",
    "studentnumber",
    "nusp",
    "nousp",
    "numerousp",
    "roll",
    "rollno",
    "rollnumber",
    "id",
    "iddoaluno",
    "registro",
    "matric",
    "codigo",
    "numero",
];
pub(super) const LOGINS: [&str; 11] = [
    "username",
    "login",
    "sisloginid",
    "usuario",
    "identificacaodeusuario",
    "nomedeusuario",
    "email",
    "emailaddress",
    "enderecodeemail",
    "correioeletronico",
    "fileid",
];
pub(super) const NAMES: [&str; 13] = [
    "name",
    "fullname",
    "student",
    "studentname",
    "nome",
    "nomecompleto",
    "nomedoaluno",
    "aluno",
    "alunoa",
    "estudante",
    "discente",
    "firstname",
    "primeironome",
];
pub(super) const LAST_NAMES: [&str; 4] = ["lastname", "surname", "sobrenome", "apelido"];

/// Titles of what an export or gabarito itself adds, which are no grades of their own.
const EXTRAS: [&str; 27] = [
    "section",
    "sectionname",
    "sections",
    "turma",
    "institution",
    "instituicao",
    "department",
    "departamento",
    "timestamp",
    "carimbodedatahora",
    "inputpath",
    "outputpath",
    "integrationid",
    "verdict",
    "reason",
    "right",
    "wrong",
    "blank",
    "double",
    "resultado",
    "sit",
    "situacao",
    "media",
    "mean",
    "letter",
    "status",
    "needs",
];
const EXTRA_PARTS: [&str; 15] = [
    "maxpoints",
    "submissiontime",
    "lateness",
    "currentscore",
    "finalscore",
    "currentpoints",
    "finalpoints",
    "currentgrade",
    "coursetotal",
    "totaldocurso",
    "lastdownloaded",
    "ultimodownload",
    "feedback",
    "percentage",
    "porcentagem",
];

/// What an LMS puts in brackets after a title, folded and less its digits.
const DECORATIONS: [&str; 8] = [
    "real",
    "pts",
    "pt",
    "points",
    "pontos",
    "max",
    "totalptsscore",
    "",
];

/// Like [`folded`], but a break between digits stays, so that `1.2` is not `12`.
fn key(title: &str) -> String {
    let is_break = |character: char| character.is_whitespace() || character.is_ascii_punctuation();
    let mut key = String::new();
    for word in title.split(is_break).map(folded) {
        if key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            key.push('.');
        }
        key += &word;
    }
    key
}

/// `title` without an LMS's `(Real)`, `(90101)` or `[Total Pts: 10]` at its end.
fn without_suffix(title: &str) -> &str {
    if let Some((before, inside)) = title.rsplit_once(['(', '['])
        && !before.trim().is_empty()
        && inside.contains([')', ']'])
        && DECORATIONS.contains(&folded(inside).replace(char::is_numeric, "").as_str())
    {
        return before.trim();
    }
    title.trim()
}

/// `title` without an LMS's `Tarefa:` at its start.
fn without_prefix(title: &str) -> &str {
    match title.split_once(':') {
        Some((_, after)) if !after.trim().is_empty() => after.trim(),
        _ => title,
    }
}

/// Whether a column with this key tells who the student is, or is a by-product of the export.
fn is_extra(key: &str) -> bool {
    let lists = [&IDS[..], &LOGINS, &NAMES, &LAST_NAMES, &EXTRAS];
    let is_listed = lists.iter().any(|titles| titles.contains(&key));
    is_listed || EXTRA_PARTS.iter().any(|part| key.contains(part))
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub index: usize,
    pub title: String,
    /// The title with no decoration.
    pub short: String,
    /// The keys that find it, from that of the whole title to that of the short one.
    keys: Vec<String>,
    /// Whether it tells who the student is, or is a by-product of the export.
    pub is_extra: bool,
}

impl Column {
    pub(super) fn new(index: usize, title: &str, alias: Option<&str>) -> Self {
        let bare = without_suffix(alias.unwrap_or(title));
        let short = without_prefix(bare);
        let mut keys: Vec<String> = [title, bare, short]
            .into_iter()
            .map(key)
            .filter(|key| !key.is_empty())
            .collect();
        keys.dedup();
        let is_extra = keys.first().is_none_or(|key| is_extra(key));
        Self {
            index,
            title: title.to_owned(),
            short: short.to_owned(),
            keys,
            is_extra,
        }
    }

    pub(super) fn is_titled(&self, folded_title: &str) -> bool {
        self.keys.first().is_some_and(|key| key == folded_title)
    }

    pub(super) fn is_login(&self) -> bool {
        LOGINS.iter().any(|login| self.is_titled(login))
    }

    /// Whether this is the `<item> - Max Points` of `item`.
    pub(super) fn is_maximum_of(&self, item: &Self) -> bool {
        let Some(of) = self
            .keys
            .first()
            .and_then(|key| key.strip_suffix("maxpoints"))
        else {
            return false;
        };
        item.keys.iter().any(|key| key == of)
    }
}

/// A column's name, in which `*` stands for any text.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// The keys of the text around each `*`.
    parts: Vec<String>,
}

impl Pattern {
    pub(crate) fn new(name: &str) -> Self {
        Self {
            parts: name.split('*').map(key).collect(),
        }
    }

    pub(crate) fn is_wild(&self) -> bool {
        self.parts.len() > 1
    }

    /// A `*` finds only columns that may be grades.
    pub(crate) fn matches(&self, column: &Column) -> bool {
        if self.is_wild() && column.is_extra {
            return false;
        }
        column.keys.iter().any(|key| self.matches_key(key))
    }

    fn matches_key(&self, key: &str) -> bool {
        let [first, middle @ .., last] = self.parts.as_slice() else {
            return self.parts == [key];
        };
        let after_first = key.strip_prefix(first.as_str());
        let Some(mut rest) = after_first.and_then(|rest| rest.strip_suffix(last.as_str())) else {
            return false;
        };
        for part in middle {
            let Some((_, after)) = rest.split_once(part.as_str()) else {
                return false;
            };
            rest = after;
        }
        true
    }
}
