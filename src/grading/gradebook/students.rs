//! Joins the rows of the sheets by id, and reads each student's scores.

use std::collections::{HashMap, HashSet};

use super::course::{Binder, Item, Place, Student};
use crate::grading::sheet::{Row, Score};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::text::{counted, listed, quote};

/// How many students one warning names.
const MOST_NAMED: usize = 10;

impl<'a> Binder<'a> {
    /// For each student, the row in each sheet.
    pub(super) fn join(&mut self) -> Vec<Vec<Option<&'a Row>>> {
        let (sheets, mut students): (_, Vec<Vec<Option<&Row>>>) = (self.sheets, Vec::new());
        let (mut by_id, mut by_number): (HashMap<&str, usize>, HashMap<&str, Option<usize>>) =
            Default::default();
        for (position, sheet) in sheets.iter().enumerate() {
            let own_ids: HashSet<&str> = sheet
                .rows
                .iter()
                .map(|row| sheet.id(row))
                .filter(|_| position > 0)
                .collect();
            let mut lost_zeros = Vec::new();
            for row in &sheet.rows {
                let id = sheet.id(row);
                let number = Some(id.trim_start_matches('0'))
                    .filter(|_| id.bytes().all(|byte| byte.is_ascii_digit()));
                // A spreadsheet drops the leading zeros of an id that it takes for a number.
                let is_free = |&student: &usize| {
                    students[student][position].is_none()
                        && !own_ids.contains(self.id(&students[student]))
                };
                let by_value = number
                    .filter(|_| !by_id.contains_key(id))
                    .and_then(|number| *by_number.get(number)?)
                    .filter(is_free);
                lost_zeros.extend(by_value.map(|_| id));
                let student = by_id
                    .get(id)
                    .copied()
                    .filter(|&student| students[student][position].is_none())
                    .or(by_value)
                    .unwrap_or_else(|| {
                        students.push(vec![None; sheets.len()]);
                        by_id.insert(id, students.len() - 1);
                        number.into_iter().for_each(|number| {
                            _ = by_number
                                .entry(number)
                                .and_modify(|known| *known = None)
                                .or_insert(Some(students.len() - 1))
                        });
                        students.len() - 1
                    });
                students[student][position] = Some(row);
            }
            if !lost_zeros.is_empty() {
                self.warnings.push(
                    Diagnostic::warning(format!(
                        "these ids match those of another sheet but for leading zeros: {}",
                        some_of(&lost_zeros)
                    ))
                    .in_file(&sheet.file),
                );
            }
        }
        for (position, sheet) in sheets.iter().enumerate() {
            let absent: Vec<&str> = students
                .iter()
                .filter(|rows| rows[position].is_none())
                .map(|rows| self.id(rows))
                .collect();
            if !absent.is_empty() {
                let warning = Diagnostic::warning(format!(
                    "{} lacks {} of the other sheets: {}",
                    sheet.file,
                    counted(absent.len(), "student"),
                    some_of(&absent)
                ));
                self.warnings
                    .push(warning.note("its items count as blank for them"));
            }
        }
        students
    }

    /// The longest spelling of the id, which has its leading zeros.
    fn id(&self, rows: &[Option<&'a Row>]) -> &'a str {
        let spellings = self
            .sheets
            .iter()
            .zip(rows)
            .filter_map(|(sheet, row)| Some(sheet.id((*row)?)));
        spellings.max_by_key(|id| id.len()).unwrap_or_default()
    }

    /// The first name that a sheet gives.
    fn name(&self, rows: &[Option<&Row>]) -> String {
        let mut names = self
            .sheets
            .iter()
            .zip(rows)
            .filter_map(|(sheet, row)| Some(sheet.name((*row)?)));
        names.find(|name| !name.is_empty()).unwrap_or_default()
    }

    fn score(
        &mut self,
        rows: &[Option<&Row>],
        (sheet, column): Place,
        max: Option<&Number>,
    ) -> Score {
        let (Some(row), sheet) = (rows[sheet], &self.sheets[sheet]) else {
            return Score::Blank;
        };
        let score = sheet
            .score(row, column, max.unwrap_or(&Number::ZERO))
            .map_err(|fault| self.faults.push(fault))
            .unwrap_or(Score::Blank);
        if let (Score::Points(points), Some(max)) = (&score, max)
            && points > max
            && *max > Number::ZERO
        {
            self.warnings.push(sheet.at(
                row.number,
                column,
                Diagnostic::warning(format!("the score {points} is above its maximum of {max}")),
            ));
        }
        score
    }

    pub(super) fn student(
        &mut self,
        rows: &[Option<&'a Row>],
        items: &[Vec<Item>],
        resit: Option<(Place, &Number)>,
        absences: Option<Place>,
    ) -> Option<Student> {
        let mut scores = Vec::with_capacity(items.len());
        for (group, items) in self.policy.groups.iter().zip(items) {
            let own: Vec<Score> = items
                .iter()
                .map(|item| self.score(rows, item.place, Some(&item.max)))
                .collect();
            for (item, _) in items.iter().zip(&own).filter(|(item, score)| {
                group.divide_by.is_some() && !item.is_bonus && **score == Score::Excused
            }) {
                let fault = Diagnostic::error(format!(
                    "work cannot be excused in the group {}: its `divide_by` fixes the denominator",
                    quote(&group.name.value)
                ));
                self.faults.extend(
                    rows[item.place.0]
                        .map(|row| self.sheets[item.place.0].at(row.number, item.place.1, fault)),
                );
            }
            scores.push(own);
        }
        let points = |score: Score| {
            if let Score::Points(points) = score {
                Some(points)
            } else {
                None
            }
        };
        let resit = resit.and_then(|(place, max)| points(self.score(rows, place, Some(max))));
        let absences = absences
            .and_then(|place| points(self.score(rows, place, None)))
            .unwrap_or(Number::ZERO);
        self.faults.is_empty().then(|| Student {
            id: self.id(rows).to_owned(),
            name: self.name(rows),
            scores,
            resit,
            absences,
        })
    }

    pub(super) fn warn_of_empty_columns(&mut self, items: &[Vec<Item>], students: &[Student]) {
        for (group, items) in items.iter().enumerate() {
            for (position, item) in items.iter().enumerate() {
                let (sheet, title) = (
                    &self.sheets[item.place.0],
                    quote(&self.column(item.place).title),
                );
                let warning = if students
                    .iter()
                    .all(|student| !matches!(student.scores[group][position], Score::Points(_)))
                {
                    let effect = if self.policy.groups[group].skips_blanks {
                        "it is left out"
                    } else {
                        "each blank counts as zero"
                    };
                    Diagnostic::warning(format!("nobody has a grade in {title}; {effect}"))
                } else if sheet.looks_stale(item.place.1) {
                    Diagnostic::warning(format!(
                        "every formula in {title} shows 0, and may never have been worked out"
                    ))
                    .note("open the workbook and save it again")
                } else {
                    continue;
                };
                self.warnings.push(warning.in_file(&sheet.file));
            }
        }
    }
}

/// The first few of `ids`.
pub(super) fn some_of(ids: &[&str]) -> String {
    let more = (ids.len() > MOST_NAMED).then(|| format!("{} more", ids.len() - MOST_NAMED));
    listed(
        ids.iter()
            .take(MOST_NAMED)
            .map(|id| (*id).to_owned())
            .chain(more),
        "and",
    )
}
