//! Who is in a class, and the columns that say so.

use fastrand::Rng;

use super::files::Table;
use super::{Names, one_in, pick};

const FIRST_NAMES: [&str; 8] = [
    "Ana", "Bruno", "Célia", "Davi", "Elisa", "Fábio", "Gil", "Hana",
];
const LAST_NAMES: [&str; 5] = ["Lima", "de Souza", "Okafor", "D'Ávila", "Tanaka"];
/// Real names that read like labels, each with a login.
const HOSTILE: [(&str, &str, &str); 8] = [
    ("Maria", "Soma", "soma"),
    ("Max", "Oberlane", "max"),
    ("Min", "Haeryu", "min"),
    ("Sokha", "Mean", "mean"),
    ("Máximo", "Peso", "peso"),
    ("Alicia", "Key", "akey"),
    ("Jorge", "Best", "best"),
    ("Nuno", "Maior", "nmaior"),
];

#[derive(Clone)]
pub(super) struct Student {
    pub first_name: String,
    pub last_name: String,
    pub login: String,
    pub number: String,
}

impl Student {
    pub(super) fn name(&self) -> String {
        format!("{} {}", self.first_name, self.last_name)
    }

    pub(super) fn email(&self) -> String {
        format!("{}@example.org", self.login)
    }
}

pub(super) fn students(rng: &mut Rng, kind: Names) -> Vec<Student> {
    let mut names = Vec::new();
    for first in FIRST_NAMES {
        for (position, last) in LAST_NAMES.into_iter().enumerate() {
            let letters = first.chars().filter(char::is_ascii).collect::<String>();
            let login = format!(
                "{}{}",
                letters.to_lowercase(),
                "lsodt".as_bytes()[position] as char
            );
            names.push((first, last, login));
        }
    }
    rng.shuffle(&mut names);
    let size = pick(rng, &[2, 3, 4, 6, 12, 25, 40]);
    names.truncate(size);
    for (first, last, login) in HOSTILE {
        if kind == Names::Hostile && one_in(rng, 6) {
            names.push((first, last, login.to_owned()));
        }
    }
    rng.shuffle(&mut names);

    let prefix = pick(rng, &["", "2026", "000", "KV"]);
    let student = |((first, last, login), number): ((&str, &str, String), u32)| Student {
        first_name: first.to_owned(),
        last_name: last.to_owned(),
        login,
        number: format!("{prefix}{}", 100 + 7 * number),
    };
    names.into_iter().zip(1..).map(student).collect()
}

/// What gives a sheet its ids.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Identity {
    Number,
    Login,
    Email,
    Name,
}

impl Identity {
    pub(super) fn any(rng: &mut Rng) -> Self {
        use Identity::{Email, Login, Name, Number};
        pick(rng, &[Number, Number, Number, Login, Email, Name])
    }

    pub(super) fn of(self, student: &Student) -> String {
        match self {
            Self::Number => student.number.clone(),
            Self::Login => student.login.clone(),
            Self::Email => student.email(),
            Self::Name => student.name(),
        }
    }

    pub(super) fn title(self, rng: &mut Rng) -> &'static str {
        match self {
            Self::Number => pick(rng, &["RA", "Matrícula", "id", "Student ID", "ID number"]),
            Self::Login => pick(rng, &["username", "Login", "Usuário"]),
            Self::Email => pick(rng, &["email", "Email Address", "E-mail"]),
            Self::Name => pick(rng, &["Nome", "Name", "Aluno", "Full name"]),
        }
    }
}

/// A table with a column for each of `identities`, and perhaps one that numbers the rows.
pub(super) fn roll(rng: &mut Rng, students: &[Student], identities: &[Identity]) -> Table {
    let mut table = Table::new(students.len());
    if one_in(rng, 4) {
        let numbers = (1..=students.len()).map(|number| number.to_string());
        table.add(pick(rng, &["Nº", "#", "Ordem", "Posição", ""]), numbers);
    }
    table.label_column = table.width();
    for &identity in identities {
        table.add(
            identity.title(rng),
            students.iter().map(|student| identity.of(student)),
        );
    }
    if one_in(rng, 2) {
        table.label_column = table.width() - 1;
    }
    table
}
