//! Whose a row or a submission is: the right person or a question, and the same for `grade`,
//! `judge --roster` and `judge --worksheet`.
//!
//! The reference compares no text. It knows who wrote each mention, and which parts of their name.

use ::sheets::people::{Identity, Match, identify, read_roster};
use ::sheets::sheet::{SheetOptions, read_all};
use exchange::moodle::{self, Rows, Worksheet};
use fastrand::Rng;
use judge::{Download, Student};

use super::{graded, group};
use crate::support::Folder;

/// Each name is written in full, with no accents, and with a slip.
const FIRST_NAMES: [[&str; 3]; 4] = [
    ["Célia", "Celia", "Cleia"],
    ["Fábio", "Fabio", "Fabo"],
    ["Tobias", "Tobias", "Tobais"],
    ["Inácio", "Inacio", "Ignacio"],
];
const LAST_NAMES: [[&str; 2]; 4] = [
    ["Gonçalves", "Goncalves"],
    ["D'Ávila", "DAvila"],
    ["Okafor", "Okafor"],
    ["Torres-Reis", "Torres Reis"],
];
const PARTICLES: [&str; 4] = ["", "", "de ", "da "];
/// Files of one name are told apart by these.
const EXTENSIONS: [&str; 5] = ["sh", "py", "c", "cpp", "java"];

/// A name, as the positions of its parts in the lists above, and its particle.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Name {
    parts: [usize; 2],
    particle: &'static str,
}

impl Name {
    fn any(rng: &mut Rng) -> Self {
        Self {
            parts: [
                rng.usize(..FIRST_NAMES.len()),
                rng.usize(..LAST_NAMES.len()),
            ],
            particle: PARTICLES[rng.usize(..PARTICLES.len())],
        }
    }

    fn written(self, form: usize) -> String {
        let [first, last] = self.parts;
        let (first, last) = (FIRST_NAMES[first][form], LAST_NAMES[last][form.min(1)]);
        format!("{first} {}{last}", self.particle)
    }
}

/// What every row or submission of a class has to show whose it is.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shown {
    Name,
    Id,
    Login,
    Address,
    LoginAndName,
}

#[derive(Debug)]
struct Mention {
    /// The author's position in the class, which is past the roster's end for a stranger.
    author: usize,
    /// The person whose login it has, which is the author's unless they slipped.
    login: usize,
    name: Name,
    is_mistyped: bool,
    cells: Vec<String>,
    path: String,
}

#[derive(Debug)]
struct Class {
    roster: Vec<Name>,
    shown: Shown,
    /// Whether the roster has a column of logins, besides the addresses.
    has_logins: bool,
    /// Whether the first person has a private address, which begins with the stranger's login.
    has_private_address: bool,
    mentions: Vec<Mention>,
}

fn login(person: usize) -> String {
    format!("u{person}.x")
}

impl Class {
    fn any(rng: &mut Rng) -> Self {
        use Shown::{Address, Id, Login, LoginAndName, Name as ByName};
        let shown = rng.choice([ByName, ByName, ByName, Id, Login, Address, LoginAndName]);
        let mut class = Self {
            roster: (0..rng.usize(3..8)).map(|_| Name::any(rng)).collect(),
            has_logins: shown == Some(LoginAndName) || rng.bool(),
            shown: shown.unwrap(),
            has_private_address: rng.bool(),
            mentions: Vec::new(),
        };
        for author in 0..class.roster.len() {
            let mut name = class.roster[author];
            if rng.usize(..4) == 0 {
                name.particle = "";
            }
            for _ in 0..rng
                .choice([0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2])
                .unwrap()
            {
                class.mention(rng, author, name);
            }
        }
        // Nothing could tell a stranger from a namesake who handed in nothing.
        let stranger = Name::any(rng);
        if rng.usize(..3) == 0 && class.roster.iter().all(|own| own.parts != stranger.parts) {
            class.mention(rng, class.roster.len(), stranger);
        }
        rng.shuffle(&mut class.mentions);
        class
    }

    fn address(&self, person: usize) -> String {
        match person {
            0 if self.has_private_address => format!("{}@example.net", login(self.roster.len())),
            _ => format!("{}@example.org", login(person)),
        }
    }

    fn mention(&mut self, rng: &mut Rng, author: usize, name: Name) {
        // `Fabo` is too short to be told from another name, so it is never beside a login.
        let is_mistyped = rng.usize(..15) == 0 && (self.shown == Shown::Name || name.parts[0] != 1);
        let mut text = name.written(if is_mistyped { 2 } else { rng.usize(..2) });
        match (rng.usize(..4), text.split_once(' ')) {
            (0, _) => text = text.to_uppercase(),
            (1, Some((first, last))) => text = format!("{last}, {first}"),
            _ => {}
        }
        let other = rng.usize(..self.roster.len());
        let is_slip = self.shown == Shown::LoginAndName && rng.usize(..10) == 0;
        let is_slip = is_slip && self.roster[other].parts != name.parts;
        let owner = if is_slip { other } else { author };
        let cells = match self.shown {
            Shown::Name => vec![text],
            Shown::Id => vec![format!("{}{}", &"00"[..rng.usize(..3)], 71_000 + author)],
            Shown::Login => vec![login(owner).to_uppercase()],
            Shown::Address => vec![self.address(author)],
            Shown::LoginAndName => vec![login(owner), text],
        };
        let count = self.mentions.len();
        let is_same = |one: &&Mention| one.cells[0].to_lowercase() == cells[0].to_lowercase();
        let path = match &cells[..] {
            [login, name] => format!("{name} {count} {login}/2026-03-09-14-05-59/a.sh"),
            _ => format!(
                "{}.{}",
                cells[0],
                EXTENSIONS[self.mentions.iter().filter(is_same).count()]
            ),
        };
        self.mentions.push(Mention {
            author,
            login: owner,
            name,
            is_mistyped,
            cells,
            path,
        });
    }

    /// The roster, in a form that also serves as Moodle's worksheet.
    fn worksheet(&self) -> String {
        let title = if self.has_logins {
            "Username"
        } else {
            "Marker"
        };
        let mut sheet = format!(
            "Identifier,Full name,ID number,Email address,{title},Status,Grade,Maximum Grade\n"
        );
        for (person, name) in self.roster.iter().enumerate() {
            let (name, id, address) = (name.written(0), 71_000 + person, self.address(person));
            let login = if self.has_logins {
                login(person)
            } else {
                String::new()
            };
            sheet += &format!(
                "Participant {},{name},00{id},{address},{login},Submitted,,10\n",
                500 + person
            );
        }
        sheet
    }

    /// Everyone on the roster whom a careful reader could take `mention` for.
    fn candidates(&self, mention: &Mention) -> Vec<usize> {
        let is_listed_in_full = |person: usize| {
            let own = self.roster[person];
            let spells_it = |other: &Mention| other.name == own && !other.is_mistyped;
            !own.particle.is_empty() && self.mentions.iter().any(spells_it)
        };
        let everyone = 0..self.roster.len();
        let has_name = |&one: &usize| self.roster[one].parts == mention.name.parts;
        let namesakes = Vec::from_iter(everyone.clone().filter(has_name));
        let (exact, others): (Vec<usize>, Vec<usize>) = namesakes
            .iter()
            .partition(|&&one| self.roster[one] == mention.name);
        let is_told =
            !mention.name.particle.is_empty() || others.into_iter().all(is_listed_in_full);
        let spells_another =
            !mention.is_mistyped && !exact.is_empty() && !exact.contains(&mention.login);
        let is_hidden = mention.author == 0 && self.has_private_address && !self.has_logins;
        match self.shown {
            Shown::Name if mention.is_mistyped => Vec::new(),
            Shown::Name if is_told && !exact.is_empty() => exact,
            Shown::Name => namesakes,
            Shown::Login if is_hidden => Vec::new(),
            Shown::LoginAndName if spells_another => Vec::new(),
            _ if mention.login != mention.author => Vec::new(),
            _ => everyone.filter(|&one| one == mention.author).collect(),
        }
    }

    /// The person whom each mention surely is. Two mentions of one person are both questions.
    fn reference(&self) -> Vec<Option<usize>> {
        let all = Vec::from_iter(self.mentions.iter().map(|mention| self.candidates(mention)));
        let sure = |own: &Vec<usize>| {
            let is_alone = all.iter().filter(|other| *other == own).count() == 1;
            (own.len() == 1 && is_alone).then(|| own[0])
        };
        all.iter().map(sure).collect()
    }

    /// What `judge` finds for each mention with `--roster`, and with `--worksheet`.
    fn judged(&self) -> [Vec<Option<usize>>; 2] {
        let folder = Folder::new();
        for mention in &self.mentions {
            folder.write(&format!("class/{}", mention.path), "#!/bin/sh\n");
        }
        let spec = gabarito::Spec::built_in("resit").unwrap();
        let mut download = Download::read(&[folder.path("class")], spec.as_ref(), &[])
            .ok()
            .unwrap();
        let position = |student: &Student| {
            let path = |mention: &Mention| folder.path("class").join(&mention.path);
            self.mentions
                .iter()
                .position(|mention| path(mention).starts_with(&student.program))
        };
        download.students.sort_by_key(position);
        let (file, bytes) = ("roster.csv".to_owned(), self.worksheet().into_bytes());

        let worksheet = Worksheet::parse(file.clone(), &bytes).unwrap();
        let own = |rows: Rows| match rows {
            Rows::Own(row) => Some(row),
            _ => None,
        };
        let by_worksheet =
            match moodle::join(&worksheet, &mut download.students.clone(), &mut Vec::new()) {
                Ok(rows) => rows.into_iter().map(own).collect(),
                Err(_) => vec![None; self.mentions.len()],
            };

        let roster = read_roster(file, &bytes).unwrap();
        judge::identify(&mut download, &roster);
        let person = |student: &Student| {
            roster
                .iter()
                .position(|one| one.participant == student.participant)
        };
        [download.students.iter().map(person).collect(), by_worksheet]
    }

    /// A sheet with a row for each mention and its score.
    fn scores(&self) -> String {
        let titles = match self.shown {
            Shown::Name => "Nome",
            Shown::Id => "RA",
            Shown::Login => "Login",
            Shown::Address => "Email",
            Shown::LoginAndName => "Login,Nome",
        };
        let mut sheet = format!("{titles},P1\n");
        for (position, mention) in self.mentions.iter().enumerate() {
            sheet += &format!("\"{}\",{}\n", mention.cells.join("\",\""), score(position));
        }
        sheet
    }

    /// The person to whom `grade` gives each mention's score, unless it refuses.
    fn graded(&self) -> Option<Vec<Option<usize>>> {
        let policy = format!(
            "scale = 999\n{}",
            group("G", 1, "items = ['P1']; max = 999")
        );
        let rows = graded(&policy, &[self.worksheet(), self.scores()]).ok()?;
        let roster = &rows[..self.roster.len()];
        let owner = |position| roster.iter().position(|row| row["mean"] == score(position));
        Some((0..self.mentions.len()).map(owner).collect())
    }
}

/// A score that no other mention has, and that is hardly the mean or the sum of the others.
fn score(position: usize) -> String {
    format!("{}.{:02}", 3 + position * position * 2, 7 * position % 100)
}

#[test]
fn a_mention_is_the_right_person_or_a_question_in_every_command() {
    let classes = std::env::var("GABARITO_CLASSES").map_or(2000, |count| count.parse().unwrap());
    let (mut clear, mut joined) = (0, 0);
    for seed in 0..classes {
        let class = Class::any(&mut Rng::with_seed(seed));
        if class.mentions.is_empty() {
            continue;
        }
        let expected = class.reference();
        for (mention, person) in class.mentions.iter().zip(&expected) {
            assert!(
                person.is_none_or(|person| person == mention.author),
                "{class:?}"
            );
        }
        for found in class.judged() {
            assert_eq!(found, expected, "seed {seed}: {class:?}");
        }
        // `grade` asks by refusing. It must not if all is clear, unless the sheet itself is not.
        let is_clear = expected.iter().all(Option::is_some);
        clear += u64::from(is_clear);
        if let Some(found) = class.graded() {
            assert_eq!(found, expected, "seed {seed}: {class:?}");
            joined += u64::from(is_clear);
        } else if is_clear {
            let file = Ok(("scores.csv".to_owned(), class.scores()));
            let alone = read_all([file], SheetOptions::default());
            let is_sound = alone.is_ok_and(|sheets| sheets[0].faults.is_empty());
            assert!(!is_sound, "seed {seed}: {class:?}");
        }
    }
    println!("of {classes} classes, {clear} were clear and `grade` joined {joined} of those");
    assert!(4 * clear > classes && 4 * clear < 3 * classes && 4 * joined > 3 * clear);
}

/// The id that a `roster` has for the one in Moodle's download who has this `name`.
fn id_of(name: &str, roster: impl AsRef<[u8]>) -> Option<String> {
    let roster = read_roster("roster".to_owned(), roster.as_ref()).unwrap();
    let identity = Identity {
        name: name.to_owned(),
        number: "900".to_owned(),
        ..Identity::default()
    };
    let found = identify(&roster, &[&identity]);
    found
        .first()
        .and_then(Match::sure)
        .map(|person| roster[person].id.clone())
}

#[test]
fn a_group_before_a_name_is_told_from_half_a_name() {
    let roster = "RA,Nome\n101,Maria Silva\n102,Ana Maria Silva Costa\n103,Ana Lima\n";
    let names = ["Team A-Maria Silva", "A-Ana Lima", "Ana-Maria Silva"];
    let ids = names.map(|name| id_of(name, roster).unwrap_or_default());
    assert_eq!(ids, ["101", "103", ""]);
}

#[test]
fn the_tabs_of_a_roster_lose_nobody() {
    let roster = |title: &str, tabs: [[[&str; 2]; 2]; 2]| {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        for rows in tabs {
            let tab = workbook.add_worksheet();
            tab.write_row(0, 0, [title, "Nome"]).unwrap();
            tab.write_row_matrix(1, 0, rows).unwrap();
        }
        workbook.save_to_buffer().unwrap()
    };
    let first = [["1", "Ana Lima"], ["2", "Rui Paz"]];
    let numbered = roster("ID", [first, [["1", "Bia Reis"], ["2", "Davi Melo"]]]);
    assert_eq!(id_of("Davi Melo", numbered).unwrap(), "Davi Melo");

    let first = [["7001", "Ana Lima"], ["7002", "Rui Paz"]];
    let overlapping = roster("RA", [first, [["7002", "RUI PAZ"], ["7003", "Ana Lima"]]]);
    assert_eq!(id_of("Rui Paz", &overlapping).unwrap(), "7002");
    assert_eq!(id_of("Ana Lima", &overlapping), None);
}
