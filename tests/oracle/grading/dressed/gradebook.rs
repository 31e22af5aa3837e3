//! Scores, in a teacher's own sheet or a platform's export, in one file or two.

use fastrand::Rng;

use super::class::{self, Identity, Student};
use super::files::Table;
use super::{Case, Names, one_in, pick};
use crate::grading::graded;

/// Real titles of graded work that read like something else.
const HOSTILE: [&str; 7] = [
    "Final Score",
    "Peso",
    "Soma de matrizes",
    "Peer Feedback",
    "Max Heap",
    "Percentage of air",
    "Draft: Essay",
];

#[derive(Clone)]
struct Item {
    name: String,
    maximum: u32,
    /// Each student's, in halves of a point.
    halves: Vec<Option<u32>>,
}

impl Item {
    fn cells(&self, blank: &str, write: impl Fn(f64) -> String) -> Vec<String> {
        let cell = |halves: &Option<u32>| {
            halves.map_or(blank.to_owned(), |halves| write(f64::from(halves) / 2.0))
        };
        self.halves.iter().map(cell).collect()
    }

    fn plain(&self) -> Vec<String> {
        self.cells("", |points| points.to_string())
    }

    fn percentages(&self, sign: &str) -> Vec<String> {
        self.cells("", |points| {
            format!("{}{sign}", 100.0 * points / f64::from(self.maximum))
        })
    }

    fn points(&self) -> Vec<f64> {
        self.halves
            .iter()
            .flatten()
            .map(|&halves| f64::from(halves) / 2.0)
            .collect()
    }
}

/// For each student, the sum of `items` by `weight`.
fn totals(items: &[Item], weight: impl Fn(usize) -> f64) -> Vec<String> {
    let total = |student: usize| {
        let points = items
            .iter()
            .map(|item| f64::from(item.halves[student].unwrap_or(0)) / 2.0);
        let total: f64 = points
            .enumerate()
            .map(|(item, points)| weight(item) * points)
            .sum();
        format!("{total:.2}")
    };
    (0..items[0].halves.len()).map(total).collect()
}

pub(super) fn dress(rng: &mut Rng, kind: Names) -> Case {
    let students = class::students(rng, kind);
    let stem = pick(rng, &["HW", "Lab ", "P", "Lista ", "EP"]);
    let takes_all = one_in(rng, 2);
    let items = items(rng, kind, stem, takes_all, students.len());
    let identity = Identity::any(rng);

    let mut files = Vec::new();
    let mut shown = String::new();
    let mut maxima = Vec::new();
    let split = if one_in(rng, 3) {
        items.len() / 2
    } else {
        items.len()
    };
    let mut identities = vec![identity];
    for other in [Identity::Name, Identity::Email] {
        if !identities.contains(&other) && identity != Identity::Name && !one_in(rng, 3) {
            identities.push(other);
        }
    }
    for (file, items) in ["a", "b"]
        .into_iter()
        .zip([&items[..split], &items[split..]])
    {
        if items.is_empty() {
            continue;
        }
        let mut table = match file {
            "a" => class::roll(rng, &students, &identities),
            _ => second_roll(rng, &students, &identities),
        };
        if !add_scores(rng, &mut table, stem.trim(), items) {
            maxima.extend(
                items
                    .iter()
                    .map(|item| format!("{:?} = {}", item.name, item.maximum)),
            );
        }
        if file == "b" {
            shuffle_students(rng, &mut table);
        }
        let (bytes, text) = table.save(rng);
        files.push(bytes);
        shown += &text;
    }

    let names = match rng.usize(..3) {
        0 => items.iter().map(|item| item.name.clone()).collect(),
        _ if takes_all => vec!["*".to_owned()],
        _ => vec![format!("{stem}*")],
    };
    let maxima = maxima.join(", ");
    let policy =
        format!("[[group]]\nname = 'G'\nweight = 1\nitems = {names:?}\nmax = {{ {maxima} }}\n");
    let grade = |(position, student)| (identity.of(student), mean(&items, position));
    Case {
        results: graded(&policy, &files),
        column: "mean",
        expected: students.iter().enumerate().map(grade).collect(),
        shown: shown + &policy,
    }
}

/// Out of 10, to two places, half up.
fn mean(items: &[Item], student: usize) -> String {
    let halves: u32 = items.iter().filter_map(|item| item.halves[student]).sum();
    let possible: u32 = items.iter().map(|item| 2 * item.maximum).sum();
    let hundredths = (2000 * halves + possible) / (2 * possible);
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}

fn items(rng: &mut Rng, kind: Names, stem: &str, may_stray: bool, students: usize) -> Vec<Item> {
    let mut items = Vec::new();
    for number in 1..=rng.usize(2..=5) {
        let hostile = HOSTILE[(rng.usize(..2) + 2 * number) % HOSTILE.len()];
        let is_new = !items.iter().any(|item: &Item| item.name == hostile);
        let name = match rng.usize(..12) {
            _ if kind == Names::Ordinary => format!("{stem}{number}"),
            0 if may_stray && is_new => hostile.to_owned(),
            1 => format!("{stem}{number} {hostile}").replace(':', ""),
            _ => format!("{stem}{number}"),
        };
        let maximum = pick(rng, &[5, 10, 10, 20, 25, 40, 100]);
        let mut score = |student: usize| match rng.usize(..12) {
            0 if student > 0 => None,
            1 => Some(2 * maximum),
            _ => Some(rng.u32(0..=2 * maximum)),
        };
        let halves = (0..students).map(&mut score).collect();
        items.push(Item {
            name,
            maximum,
            halves,
        });
    }
    items
}

/// Shares only some columns with the first, and may spell them in another case.
fn second_roll(rng: &mut Rng, students: &[Student], identities: &[Identity]) -> Table {
    let mut shared = vec![pick(rng, identities)];
    if shared != [Identity::Name] && one_in(rng, 2) {
        shared.push(Identity::Name);
    }
    let mut table = class::roll(rng, students, &shared);
    if one_in(rng, 3) {
        for cell in table.students.iter_mut().flatten() {
            *cell = cell.to_uppercase();
        }
    }
    table
}

/// The rows' numbers stay in order, and so now stand beside other students.
fn shuffle_students(rng: &mut Rng, table: &mut Table) {
    let has_numbers = table.students[0][0] == "1";
    rng.shuffle(&mut table.students);
    if has_numbers {
        for (row, number) in table.students.iter_mut().zip(1..) {
            row[0] = format!("{number}");
        }
        if table.header[1] == "Nome" {
            table.header[0] = "Número".to_owned();
        }
    }
}

/// Says whether the sheet gives the maxima.
fn add_scores(rng: &mut Rng, table: &mut Table, stem: &str, items: &[Item]) -> bool {
    let sums = totals(items, |_| 1.0);
    match rng.usize(..12) {
        0 => {
            let has_twins = one_in(rng, 2);
            for item in items {
                let title = format!(
                    "{}: {}",
                    pick(rng, &["Assignment", "Tarefa", "Quiz"]),
                    item.name
                );
                table.add(
                    &format!("{title} (Real)"),
                    item.cells("-", |points| format!("{points:.2}")),
                );
                if has_twins {
                    table.add(&format!("{title} (Percentage)"), item.percentages(" %"));
                    table.fill(&format!("{title} (Letter)"), "B+");
                }
            }
            table.add(
                &format!("{stem}s total (Real)"),
                totals(
                    &items[1..].iter().chain(items).cloned().collect::<Vec<_>>(),
                    |_| 0.4,
                ),
            );
            table.add("Course total (Real)", sums);
            table.fill("Last downloaded from this course", "1767225600");
            false
        }
        1 => {
            let mut maxima = Vec::new();
            for (item, id) in items.iter().zip(48101..) {
                let column = table.add(&format!("{} ({id})", item.name), item.plain());
                maxima.push((column, format!("{}.00", item.maximum)));
            }
            for title in ["Current Score", "Unposted Final Score"] {
                maxima.push((
                    table.add(title, totals(items, |_| 1.7)),
                    "(read only)".to_owned(),
                ));
            }
            table
                .above
                .push(table.labelled("    Points Possible", maxima));
            true
        }
        2 => {
            table.add("Total [Total Pts: up to 50 Score] |48100", sums);
            for (item, id) in items.iter().zip(48101..) {
                table.add(
                    &format!("{} [Total Pts: {} Score] |{id}", item.name, item.maximum),
                    item.plain(),
                );
            }
            true
        }
        3 => {
            for item in items {
                let title = format!(
                    "{} Points Grade <Numeric MaxPoints:{} Weight:25>",
                    item.name, item.maximum
                );
                table.add(&title, item.plain());
            }
            table.add(&format!("{stem}s Subtotal Numerator"), sums);
            table.fill("Calculated Final Grade Denominator", "100");
            table.fill("End-of-Line Indicator", "#");
            true
        }
        4 => {
            for item in items {
                table.add(&item.name, item.plain());
                table.fill(
                    &format!("{} - Max Points", item.name),
                    &format!("{}.0", item.maximum),
                );
                table.fill(
                    &format!("{} - Submission Time", item.name),
                    "2026-03-02 18:11:05",
                );
                table.fill(&format!("{} - Lateness (H:M:S)", item.name), "00:00:00");
            }
            true
        }
        5 => {
            let mut subtitles = Vec::new();
            for item in items {
                let mut heading = item.name.as_str();
                if one_in(rng, 2) {
                    subtitles.push((
                        table.add(
                            heading,
                            item.cells("-", |points| (points / 2.0).to_string()),
                        ),
                        "Prova".to_owned(),
                    ));
                    subtitles.push((table.fill("", "7"), "Trabalho".to_owned()));
                    heading = "";
                }
                subtitles.push((table.add(heading, item.plain()), "Nota".to_owned()));
            }
            table.fill("Resultado", "");
            table.fill("Faltas", "4");
            table.above.push(table.labelled("", subtitles));
            false
        }
        _ => add_own_scores(rng, table, stem, items),
    }
}

/// As a teacher lays them out by hand.
fn add_own_scores(rng: &mut Rng, table: &mut Table, stem: &str, items: &[Item]) -> bool {
    let style = rng.usize(..10);
    let mut columns = Vec::new();
    for item in items {
        let Item { name, maximum, .. } = item;
        columns.push(match style {
            0 => table.add(&format!("{name} ({maximum})"), item.plain()),
            1 => table.add(&format!("{name} /{maximum}"), item.plain()),
            2 => table.add(&format!("{name} [{maximum} pts]"), item.plain()),
            3 => table.add(
                name,
                item.cells("", |points| format!("{points} / {maximum}")),
            ),
            4 => table.add(name, item.percentages("%")),
            _ => table.add(name, item.plain()),
        });
        if style == 5 {
            table.fill(&format!("{name} Max"), &maximum.to_string());
        }
    }
    let count = items.len() as f64;
    match rng.usize(..8) {
        _ if style == 4 || items.len() < 2 => {}
        0 => _ = table.add(&format!("{stem} Total"), totals(items, |_| 1.0)),
        1 => {
            _ = table.add(
                pick(rng, &["Soma", "Total", "Final Grade"]),
                totals(items, |_| 1.0),
            )
        }
        2 => {
            _ = table.add(
                pick(rng, &["Média", "Average"]),
                totals(items, |_| 1.0 / count),
            )
        }
        3 => _ = table.add("Nota final", totals(items, |item| 0.1 * (item + 1) as f64)),
        _ => {}
    }
    if one_in(rng, 4) {
        table.add("Faltas", (0..).map(|student| (student * 7 % 5).to_string()));
    }
    if one_in(rng, 4) {
        table.fill("Recado", "falar com a coordenação");
    }

    let row = |table: &Table, label: &str, figure: &dyn Fn(&Item) -> f64| {
        let figures = items
            .iter()
            .map(|item| ((figure(item) * 100.0).round() / 100.0).to_string());
        table.labelled(label, columns.iter().copied().zip(figures))
    };
    if one_in(rng, 6) {
        table
            .above
            .push(row(table, pick(rng, &["Peso", "Weight"]), &|item| {
                f64::from(item.maximum % 3 + 1)
            }));
    }
    let label = pick(
        rng,
        &["Points possible", "Valor", "Max", "Nota máxima", "Out of"],
    );
    let maxima = row(table, label, &|item| item.maximum.into());
    match style {
        6 => table.above.push(maxima),
        7 => table.below.push(maxima),
        _ => {}
    }
    if one_in(rng, 3) && style != 4 {
        let mean = |item: &Item| item.points().iter().sum::<f64>() / item.points().len() as f64;
        table.below.push(row(
            table,
            pick(rng, &["Média", "Class average", "Média da turma", "Mean"]),
            &mean,
        ));
        if one_in(rng, 2) {
            let labels = pick(rng, &[["Maior nota", "Menor nota"], ["Highest", "Lowest"]]);
            table.below.push(row(table, labels[0], &|item| {
                item.points().into_iter().fold(0.0, f64::max)
            }));
            table.below.push(row(table, labels[1], &|item| {
                item.points().into_iter().fold(1e9, f64::min)
            }));
        }
    }
    style < 8 && style != 4
}
