//! Multiple-choice answers, as typed by hand or exported by a form or a scanner.

use fastrand::Rng;
use report::grading::MarkReport;
use sheets::marking::{AnswerFile, Key, MarkReader, Marking};
use sheets::sheet::{Asker, CsvStyle, SheetOptions, require_none};
use support::diagnostic::Source;
use support::error::Result;

use super::class::{self, Identity};
use super::{Case, Names, one_in, pick};
use crate::grading::{Row, rows};

const QUESTIONS: [&str; 6] = [
    "What percentage of air is oxygen?",
    "Which gives the final score",
    "7 is prime?",
    "Name the total order",
    "What does feedback do?",
    "Which version came first?",
];
const OPTIONS: [&str; 5] = [
    "iron",
    "it melts; then it boils",
    "neon, a noble gas",
    "3, 4 or 5",
    "none",
];

/// The boxes that a student ticked for one question.
type Ticks = Vec<u8>;

pub(super) fn dress(rng: &mut Rng, kind: Names) -> Case {
    let students = class::students(rng, kind);
    let questions = rng.usize(2..=QUESTIONS.len());
    let keys: Vec<Vec<u8>> = (0..pick(rng, &[1, 1, 2, 3]))
        .map(|_| (0..questions).map(|_| rng.u8(b'A'..=b'E')).collect())
        .collect();
    let versions: Vec<usize> = students.iter().map(|_| rng.usize(..keys.len())).collect();
    let papers: Vec<Vec<Ticks>> = versions
        .iter()
        .map(|&version| {
            keys[version]
                .iter()
                .map(|&right| ticks(rng, right))
                .collect()
        })
        .collect();

    let identity = Identity::any(rng);
    let mut identities = vec![identity];
    if identity != Identity::Name && one_in(rng, 2) {
        identities.push(Identity::Name);
    }
    let mut table = class::roll(rng, &students, &identities);
    if one_in(rng, 3) {
        table.add(
            pick(rng, &["Turma", "Group"]),
            (0..).map(|student| ["A", "B"][student % 2].to_owned()),
        );
    }
    let names = pick(
        rng,
        &[["A", "B", "C"], ["1", "2", "3"], ["Azul", "Rosa", "Verde"]],
    );
    if keys.len() > 1 {
        let title = pick(rng, &["Key Version", "Versão", "Tipo de prova"]);
        table.add(
            title,
            versions.iter().map(|&version| names[version].to_owned()),
        );
    }

    let style = rng.usize(..5);
    if style < 2 {
        table.fill("Timestamp", "3/9/2026 10:02:11");
        table.fill("Score", "2 / 4");
    }
    let mut key_row = Vec::new();
    for (question, number) in (0..questions).zip(1..) {
        let title = match style {
            0 => QUESTIONS[question].to_owned(),
            1 => format!("{number}. {}", QUESTIONS[question]),
            2 => format!("Stu{number}"),
            3 => format!("Questão {number}"),
            _ => format!("q{number}"),
        };
        let cells = papers.iter().map(|paper| cell(&paper[question], style < 2));
        key_row.push((
            table.add(&title, cells),
            char::from(keys[0][question]).to_string(),
        ));
        if style == 2 {
            table.fill(&format!("PriKey{number}"), "A");
            table.fill(&format!("Points{number}"), "1");
            table.fill(&format!("Mark{number}"), "C");
        }
    }
    if style > 2 && keys.len() == 1 && one_in(rng, 2) {
        table
            .above
            .push(table.labelled(pick(rng, &["GABARITO", "Answer key"]), key_row));
    }

    let mut key = "version 1\n".to_owned();
    for (letters, name) in keys.iter().zip(names) {
        if keys.len() > 1 {
            key += &format!("[{name}]\n");
        }
        key += &format!("{}\n", String::from_utf8_lossy(letters));
    }
    let (bytes, shown) = table.save(rng);
    let score = |student: usize| {
        let answers = papers[student].iter().zip(&keys[versions[student]]);
        answers
            .filter(|&(ticks, &right)| *ticks == [right])
            .count()
            .to_string()
    };
    let expected = students.iter().enumerate();
    Case {
        results: marked(&key, &bytes),
        column: "score",
        expected: expected
            .map(|(position, student)| (identity.of(student), score(position)))
            .collect(),
        shown: shown + &key,
    }
}

/// The results that `mark` gives for a sheet of letters, worked out in process.
fn marked(key: &str, bytes: &[u8]) -> Result<Vec<Row>> {
    let key = Key::parse("score", &Source::new("key", key))?;
    let options = SheetOptions {
        asker: Asker::Flags,
        ..SheetOptions::default()
    };
    let reader = MarkReader {
        threshold: 0,
        filled: |_, _| panic!("a letter was taken for grey levels"),
        answer_sheets: |_| panic!("a sheet was taken for optical-mark input"),
    };
    let answers = AnswerFile::read("answers".to_owned(), bytes, &options, &key, None, reader)?;
    require_none(answers.faults)?;
    let marking = Marking::new(&key, &answers.papers);
    Ok(rows(
        MarkReport::new(&marking, &key.name)
            .table
            .to_csv(CsvStyle::Plain),
    ))
}

fn ticks(rng: &mut Rng, right: u8) -> Ticks {
    match rng.usize(..10) {
        0 => Vec::new(),
        1 => (b'A'..=b'E').collect(),
        2 => (b'A'..=b'E')
            .filter(|&letter| letter == right || rng.bool())
            .collect(),
        3..6 => vec![rng.u8(b'A'..=b'E')],
        _ => vec![right],
    }
}

fn cell(ticks: &Ticks, has_texts: bool) -> String {
    if !has_texts {
        return String::from_utf8_lossy(ticks).into_owned();
    }
    let option = |&letter: &u8| {
        format!(
            "{}) {}",
            char::from(letter),
            OPTIONS[usize::from(letter - b'A')]
        )
    };
    ticks.iter().map(option).collect::<Vec<_>>().join(", ")
}
