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

/// Like [`folded`], but a break between digits stays, so that `1.2` is not `12`.
fn key(title: &str) -> String {
    let words = title
        .split(|character: char| character.is_whitespace() || character.is_ascii_punctuation())
        .map(folded)
        .filter(|word| !word.is_empty());
    words.fold(String::new(), |key, word| {
        let parts_digits = key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric);
        key + if parts_digits { "." } else { "" } + &word
    })
}

/// `title` without an LMS's `(Real)`, `(90101)` or `[Total Pts: 10]` at its end, and also without its `Tarefa:`.
fn undecorated(title: &str) -> [&str; 2] {
    let is_decoration = |inside: &str| {
        [
            "real",
            "pts",
            "pt",
            "points",
            "pontos",
            "max",
            "totalptsscore",
            "",
        ]
        .contains(&folded(inside).replace(char::is_numeric, "").as_str())
    };
    let bare = title.rsplit_once(['(', '[']).filter(|(before, inside)| {
        !before.trim().is_empty() && inside.contains([')', ']']) && is_decoration(inside)
    });
    let bare = bare.map_or(title, |(before, _)| before).trim();
    [
        bare,
        bare.split_once(':')
            .map(|(_, after)| after.trim())
            .filter(|after| !after.is_empty())
            .unwrap_or(bare),
    ]
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub index: usize,
    pub title: String,
    /// The title with no decoration.
    pub short: String,
    keys: Vec<String>,
    /// Whether it tells who the student is, or is a by-product of the export.
    pub is_extra: bool,
}

impl Column {
    pub(super) fn new(index: usize, title: &str, alias: Option<&str>) -> Self {
        let [bare, short] = undecorated(alias.unwrap_or(title));
        let mut keys: Vec<String> = [title, bare, short]
            .into_iter()
            .map(key)
            .filter(|key| !key.is_empty())
            .collect();
        keys.dedup();
        let is_among = |titles: &[&str]| {
            keys.first()
                .is_some_and(|key| titles.contains(&key.as_str()))
        };
        let has_extra_part = keys
            .first()
            .is_some_and(|key| EXTRA_PARTS.iter().any(|part| key.contains(part)));
        let is_extra = keys.is_empty()
            || has_extra_part
            || [&IDS[..], &LOGINS, &NAMES, &LAST_NAMES, &EXTRAS]
                .into_iter()
                .any(is_among);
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
        self.keys
            .first()
            .and_then(|key| key.strip_suffix("maxpoints"))
            .is_some_and(|of| item.keys.iter().any(|key| key == of))
    }
}

/// A column's name, in which `*` stands for any text.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(Vec<String>);

impl Pattern {
    pub(crate) fn new(name: &str) -> Self {
        Self(name.split('*').map(key).collect())
    }

    pub(crate) fn is_wild(&self) -> bool {
        self.0.len() > 1
    }

    /// A `*` finds only columns that may be grades.
    pub(crate) fn matches(&self, column: &Column) -> bool {
        let fits = |key: &String| match &self.0[..] {
            [first, middle @ .., last] => {
                let rest = key
                    .strip_prefix(first.as_str())
                    .and_then(|rest| rest.strip_suffix(last.as_str()));
                rest.and_then(|rest| {
                    middle
                        .iter()
                        .try_fold(rest, |rest, part| Some(rest.split_once(part.as_str())?.1))
                })
                .is_some()
            }
            parts => parts == std::slice::from_ref(key),
        };
        column.keys.iter().any(fits) && !(self.is_wild() && column.is_extra)
    }
}
