//! One student's whole calculation, in a form that the teacher can send.

use super::course::{Course, Student};
use super::solver::{GroupResult, Outcome, Reason, Standing, Status, counted};
use crate::grading::sheet::Score;
use crate::support::number::Number;
use crate::support::text::{aligned, escape, listed};

/// Exact if four places are enough, and else cut there and marked.
fn figure(number: &Number) -> String {
    match number.places().filter(|&places| places <= 4) {
        Some(places) => number.with_places(places),
        None => format!("{}…", number.with_places(4)),
    }
}

pub(crate) fn explain(course: &Course<'_>, student: &Student) -> String {
    let (page, outcome) = (Page { course, student }, course.solve(student));
    let mut paragraphs = vec![escape(format!("{} {}", student.id, student.name).trim_end()) + "\n"];
    if let Some(before) = &outcome.before {
        paragraphs.extend(
            before
                .groups
                .iter()
                .enumerate()
                .map(|(group, result)| page.group(group, result)),
        );
        paragraphs.push(page.mean(before));
        paragraphs.extend(page.resit(before, outcome.after.as_ref()));
    }
    paragraphs.push(page.conclusion(&outcome));
    paragraphs.join("\n")
}

struct Page<'a> {
    course: &'a Course<'a>,
    student: &'a Student,
}

impl Page<'_> {
    fn group(&self, position: usize, result: &GroupResult) -> String {
        let (policy, items) = (self.course.policy, &self.course.items[position]);
        let group = &policy.groups[position];
        let mut rows = Vec::new();
        for (index, (item, score)) in items.iter().zip(&self.student.scores[position]).enumerate() {
            let replacement = result
                .replaced
                .as_ref()
                .filter(|(replaced, _)| *replaced == index)
                .map(|(_, score)| score);
            let remarks = [
                item.weight
                    .as_ref()
                    .map(|weight| format!("weight {}", figure(weight))),
                replacement.map(|_| "from the resit".to_owned()),
                (*score == Score::Blank && replacement.is_none()).then(|| {
                    if group.skips_blanks {
                        "blank, left out"
                    } else {
                        "blank, counts as 0"
                    }
                    .to_owned()
                }),
                (*score == Score::Excused).then(|| "excused, left out".to_owned()),
                item.is_bonus.then(|| "bonus".to_owned()),
                result
                    .dropped
                    .contains(&index)
                    .then(|| "dropped".to_owned()),
            ];
            let shown = replacement
                .or(counted(group, score))
                .map_or("-".to_owned(), figure);
            rows.push(vec![
                format!("  {}", item.title),
                format!("{shown} of {}", figure(&item.max)),
                remarks.into_iter().flatten().collect::<Vec<_>>().join("; "),
            ]);
        }
        // Weighted items were put on a common scale, which means nothing to a reader.
        let unit = items
            .iter()
            .find_map(|item| (&item.worth * &item.max).divide(item.weight.as_ref()?))
            .unwrap_or(Number::ONE);
        let [points, possible] = [&result.total.points, &result.total.possible]
            .map(|amount| figure(&amount.divide(&unit).unwrap_or(Number::ZERO)));
        let is_capped = group.is_capped && result.total.points > result.total.possible;
        let remarks = [
            group
                .divide_by
                .as_ref()
                .map(|divide_by| format!(" (the denominator is {} items)", divide_by.value)),
            is_capped.then(|| " (capped)".to_owned()),
        ];
        let sum = result.grade.as_ref().map_or(
            "nothing counts here, so the group is left out".to_owned(),
            |grade| {
                format!(
                    "{points} / {possible} × {} = {}{}",
                    figure(&policy.scale),
                    figure(grade),
                    remarks.into_iter().flatten().collect::<String>()
                )
            },
        );
        format!(
            "{}, weight {}\n{}  {sum}\n",
            escape(&group.name.value),
            figure(&group.weight),
            aligned(&rows)
        )
    }

    fn rounding(&self, standing: &Standing) -> String {
        self.course
            .policy
            .round
            .as_ref()
            .map_or(String::new(), |step| {
                format!(
                    "Rounded to the nearest {}: {}\n",
                    figure(step),
                    figure(&standing.mean)
                )
            })
    }

    fn mean(&self, standing: &Standing) -> String {
        let graded = || {
            self.course
                .policy
                .groups
                .iter()
                .zip(&standing.groups)
                .filter_map(|(group, result)| Some((&group.weight, result.grade.as_ref()?)))
        };
        let terms: Vec<String> = graded()
            .map(|(weight, grade)| format!("{} × {}", figure(weight), figure(grade)))
            .collect();
        let weights = graded().fold(Number::ZERO, |sum, (weight, _)| &sum + weight);
        let working = if terms.len() > 1 {
            format!("({}) / {} = ", terms.join(" + "), figure(&weights))
        } else {
            String::new()
        };
        format!(
            "Mean: {working}{}\n{}",
            figure(&standing.unrounded),
            self.rounding(standing)
        )
    }

    fn resit(&self, before: &Standing, after: Option<&Standing>) -> Option<String> {
        let (resit, score) = self
            .course
            .policy
            .resit
            .as_ref()
            .zip(self.student.resit.as_ref())?;
        let working = match (after, resit.replaces) {
            (None, _) => "It does not count.\n".to_owned(),
            (Some(after), None) => format!(
                "Mean: ({} + {}) / 2 = {}\n{}",
                figure(&before.mean),
                figure(&self.course.on_scale(score)),
                figure(&after.unrounded),
                self.rounding(after)
            ),
            (Some(after), Some(group)) if after.groups[group].replaced.is_some() => {
                format!(
                    "\n{}\n{}",
                    self.group(group, &after.groups[group]),
                    self.mean(after)
                )
            }
            (Some(_), Some(_)) => "It is no higher than what it would replace.\n".to_owned(),
        };
        Some(format!(
            "Resit: {} of {}\n{working}",
            figure(score),
            figure(&self.course.resit_max)
        ))
    }

    fn conclusion(&self, outcome: &Outcome<'_>) -> String {
        let (course, policy) = (self.course, self.course.policy);
        let mut lines = vec![outcome.last().map_or(
            "There is no final grade, since no work counts.".to_owned(),
            |last| format!("Final grade: {}", course.shown_mean(&last.mean)),
        )];
        lines.extend(outcome.letter.map(|letter| format!("Letter: {letter}")));
        lines.extend(policy.attendance.iter().map(|attendance| {
            format!(
                "Absences: {}, of {} allowed",
                figure(&self.student.absences),
                figure(&attendance.max_absences)
            )
        }));
        let minimums = outcome
            .last()
            .into_iter()
            .flat_map(|last| course.below_minimum(last))
            .filter_map(|group| {
                Some(format!(
                    "{} in {}",
                    figure(group.minimum.as_ref()?),
                    group.name.value
                ))
            });
        lines.extend(
            Some(listed(minimums, "and"))
                .filter(|minimums| !minimums.is_empty())
                .map(|minimums| format!("Passing takes at least {minimums}.")),
        );
        lines.extend(policy.pass.iter().map(|pass| {
            match policy.resit.as_ref().filter(|resit| resit.pass != *pass) {
                Some(resit) => format!(
                    "The pass mark is {}, or {} after a resit.",
                    figure(pass),
                    figure(&resit.pass)
                ),
                None => format!("The pass mark is {}.", figure(pass)),
            }
        }));
        let from = policy
            .resit
            .as_ref()
            .and_then(|resit| resit.from.as_ref())
            .filter(|from| {
                outcome
                    .before
                    .as_ref()
                    .is_some_and(|before| before.mean < **from)
            });
        lines.extend(match (&outcome.status, from) {
            (Status::Unjudged, _) => None,
            (Status::Passed, _) => Some("Passed.".to_owned()),
            (Status::Resit { needs }, _) => Some(format!(
                "Not passed yet: a score of {} on the resit would pass.",
                needs.with_places(2)
            )),
            (Status::Failed(Reason::Absence), _) => {
                Some("Failed, for too many absences.".to_owned())
            }
            (Status::Failed(_), Some(from)) => {
                Some(format!("Failed. There is no resit below {}.", figure(from)))
            }
            (Status::Failed(_), _) if policy.resit.is_some() && outcome.after.is_none() => {
                Some("Failed. No score on the resit would be enough.".to_owned())
            }
            (Status::Failed(_), _) => Some("Failed.".to_owned()),
        });
        lines.iter().map(|line| escape(line) + "\n").collect()
    }
}
