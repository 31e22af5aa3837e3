//! `mark`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::json;

use super::results::{Out, percentage, read_sheet, warn, without_empty_columns};
use super::{Console, Format, Status, shown};
use crate::exercise::THRESHOLD;
use crate::grading::marking::{Doubt, Key, Marked, Paper, Papers, Question, Spread};
use crate::grading::sheet;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::Result;
use crate::support::number::Number;
use crate::support::text::{aligned, listed};

const COUNTS: [&str; 4] = ["right", "wrong", "blank", "double"];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A sheet with a row for each student, or optical-mark input; `-` is standard input
    #[arg(default_value = "-", value_name = "SHEET")]
    file: PathBuf,
    /// The right answers: letters such as ABDCE, or a key file
    #[arg(long, value_name = "K")]
    key: PathBuf,
    /// The lightest grey level that counts as filled in
    #[arg(long, value_name = "N", default_value_t = THRESHOLD)]
    threshold: u8,
    /// The name of the score's column [default: the key's]
    #[arg(long, value_name = "NAME")]
    item: Option<String>,
    /// The workbook's tab, by name or number [default: the first with a header]
    #[arg(long, value_name = "TAB")]
    sheet: Option<String>,
    #[command(flatten)]
    out: Out,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

fn plain(number: &Number) -> String {
    number.with_places(number.places().unwrap_or_default())
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    arguments.out.check([&arguments.file, &arguments.key])?;
    let key = Key::load(&arguments.key)?;
    let options = sheet::Options {
        tab: arguments.sheet.as_deref(),
        ..sheet::Options::default()
    };
    let Papers { papers, warnings } = Papers::read(
        shown(&arguments.file),
        &read_sheet(&arguments.file)?,
        options,
        key.questions.len(),
        arguments.threshold,
    )?;
    let marked: Vec<Marked> = papers.iter().map(|paper| key.mark(paper)).collect();
    let spreads = key.spreads(&papers, &marked);
    warn(doubts(&key, &spreads).iter().chain(&warnings), console);

    let total = plain(&key.total());
    let header = [
        sheet::score_columns(arguments.item.as_ref().unwrap_or(&key.name)),
        COUNTS.map(str::to_owned).to_vec(),
    ]
    .concat();
    let row = |(paper, marked): (&Paper, &Marked)| {
        [
            vec![
                paper.id.clone(),
                paper.name.clone(),
                plain(&marked.score),
                total.clone(),
            ],
            marked.counts.map(|count| count.to_string()).to_vec(),
        ]
        .concat()
    };
    let mut rows: Vec<Vec<String>> = [header]
        .into_iter()
        .chain(papers.iter().zip(&marked).map(row))
        .collect();
    arguments.out.write(&rows, |column| column >= 2, console)?;
    match arguments.format {
        Format::Csv => console.write(sheet::to_csv(rows))?,
        Format::Text => {
            (rows[0][2], rows[0][3]) = ("score".to_owned(), "of".to_owned());
            console.write(format!(
                "{}\n{}",
                aligned(&without_empty_columns(&rows)),
                aligned(&question_table(&key, &spreads, papers.len()))
            ))?;
        }
        Format::Json => {
            for (
                paper,
                Marked {
                    score,
                    counts: [right, wrong, blank, double],
                },
            ) in papers.iter().zip(&marked)
            {
                console.json(&json!({"id": paper.id, "name": paper.name, "score": plain(score), "max": total, "right": right, "wrong": wrong, "blank": blank, "double": double}))?;
            }
            for (
                (
                    question,
                    Spread {
                        right,
                        letters,
                        blank,
                        double,
                        doubt,
                    },
                ),
                number,
            ) in key.questions.iter().zip(&spreads).zip(1..)
            {
                console.json(&json!({"question": number, "key": accepted(question), "right": right, "answers": letters, "blank": blank, "double": double, "suspect": doubt.is_some()}))?;
            }
        }
    }
    Ok(Status::Fine)
}

fn accepted(question: &Question) -> String {
    if question.is_annulled() {
        "annulled".to_owned()
    } else {
        listed(question.accepted.each(), "or")
    }
}

fn doubts(key: &Key, spreads: &[Spread]) -> Vec<Diagnostic> {
    let warning = |((question, spread), number): ((&Question, &Spread), usize)| {
        let Doubt {
            best,
            right,
            favourite,
        } = spread.doubt.as_ref()?;
        let warning = Diagnostic::warning(format!(
            "the key is probably wrong for question {number}: it says {}, and the best students chose {favourite}",
            accepted(question)
        ));
        Some(warning.note(format!("{right} of the best {best} agree with the key")))
    };
    key.questions
        .iter()
        .zip(spreads)
        .zip(1..)
        .filter_map(warning)
        .collect()
}

fn question_table(key: &Key, spreads: &[Spread], students: usize) -> Vec<Vec<String>> {
    let letters: BTreeSet<char> = ('A'..='E')
        .chain(
            spreads
                .iter()
                .flat_map(|spread| spread.letters.keys().copied()),
        )
        .collect();
    let header = ["question", "key", "right"]
        .map(str::to_owned)
        .into_iter()
        .chain(letters.iter().map(char::to_string))
        .chain(["blank", "double", ""].map(str::to_owned));
    let row = |((question, spread), number): ((&Question, &Spread), usize)| {
        let right = if question.is_annulled() {
            "-".to_owned()
        } else {
            percentage(spread.right, students)
        };
        let counts = letters
            .iter()
            .map(|letter| spread.letters.get(letter).copied().unwrap_or(0))
            .chain([spread.blank, spread.double]);
        let flag = if spread.doubt.is_some() {
            "check the key"
        } else {
            ""
        };
        [number.to_string(), accepted(question), right]
            .into_iter()
            .chain(counts.map(|count| count.to_string()))
            .chain([flag.to_owned()])
            .collect()
    };
    [header.collect()]
        .into_iter()
        .chain(key.questions.iter().zip(spreads).zip(1..).map(row))
        .collect()
}
