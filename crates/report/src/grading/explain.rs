//! One student's whole calculation, as a page that the teacher can send.
//!
//! ```text
//! 007 Zoé
//!
//! Exams, weight 7
//!   P1  6 of 10
//!   P2  0 of 10  blank, counts as 0
//!   6 / 20 × 10 = 3
//!
//! Mean: 3
//!
//! Final grade: 3.00
//! ```

use sheets::gradebook::{
    Course, CourseStudent, FailReason, GradeStanding, GroupResult, ItemGroup, PassStatus, Policy,
    ResitRule, StudentOutcome,
};
use sheets::sheet::CellScore;
use support::lang::Lang;
use support::number::Number;
use support::text::{aligned, escape};

use super::final_grade;

fn figure(lang: Lang, number: &Number) -> String {
    lang.decimal(super::figure(number))
}

pub fn explain(course: &Course<'_>, student: &CourseStudent) -> String {
    let outcome = course.solve(student);
    let heading = format!("{} {}", student.id, student.name);

    // Each paragraph ends its last line.
    let mut paragraphs = vec![escape(heading.trim_end()) + "\n"];
    if let Some(before) = &outcome.before {
        for (position, result) in before.groups.iter().enumerate() {
            paragraphs.push(group(course, student, position, result));
        }
        paragraphs.push(weighted_mean(course.policy, before));
        paragraphs.extend(resit(course, student, before, outcome.after.as_ref()));
    }
    paragraphs.push(result(course, student, &outcome));
    paragraphs.join("\n")
}

fn group(
    course: &Course<'_>,
    student: &CourseStudent,
    position: usize,
    result: &GroupResult,
) -> String {
    let (lang, group) = (course.policy.lang, &course.policy.groups[position]);
    let mut rows = Vec::new();
    let items = course.items[position].iter().zip(&student.scores[position]);
    for (at, (item, score)) in items.enumerate() {
        let replaced = result.replaced.as_ref().filter(|own| own.item == at);
        // The origin says where the points come from, unless that is the sheet.
        let (points, origin) = match (replaced, score, group.counted(score)) {
            (Some(replaced), ..) => (Some(&replaced.score), Some(lang.taken_from_resit())),
            (_, CellScore::Points(_), points) => (points, None),
            (_, CellScore::Excused, _) => (None, Some(lang.excused())),
            (_, CellScore::Blank, None) => (None, Some(lang.blank_left_out())),
            (_, CellScore::Blank, zero) => (zero, Some(lang.blank_as_zero())),
        };
        let points = points.map_or("-".to_owned(), |points| figure(lang, points));
        let weight = item.weight.as_ref().map(|weight| figure(lang, weight));
        let remarks = [
            weight.map(|weight| lang.weight(weight)),
            origin,
            item.is_bonus.then(|| lang.bonus()),
            result.dropped.contains(&at).then(|| lang.dropped()),
        ];
        rows.push(vec![
            format!("  {}", item.title),
            lang.part_of(points, figure(lang, &item.max)),
            Vec::from_iter(remarks.into_iter().flatten()).join("; "),
        ]);
    }
    let name = escape(&group.name.value);
    let weight = lang.weight(figure(lang, &group.weight));
    let sum = group_sum(course, position, result);
    format!("{name}, {weight}\n{}  {sum}\n", aligned(&rows))
}

fn group_sum(course: &Course<'_>, position: usize, result: &GroupResult) -> String {
    let policy = course.policy;
    let (lang, group) = (policy.lang, &policy.groups[position]);
    let Some(grade) = &result.grade else {
        return lang.empty_group();
    };
    let [points, possible] = course
        .points(position, result)
        .map(|points| figure(lang, &points));
    let [scale, grade] = [&policy.scale, grade].map(|number| figure(lang, number));
    let mut sum = format!("{points} / {possible} × {scale} = {grade}");
    if let Some(divide_by) = &group.divide_by {
        sum += &format!(" ({})", lang.denominator(lang.items(divide_by.value)));
    }
    if group.is_capped && result.total.points > result.total.possible {
        sum += &format!(" ({})", lang.capped());
    }
    sum
}

fn weighted_mean(policy: &Policy, standing: &GradeStanding) -> String {
    let lang = policy.lang;
    let term = |(group, result): (&ItemGroup, &GroupResult)| {
        let grade = figure(lang, result.grade.as_ref()?);
        Some(format!("{} × {grade}", figure(lang, &group.weight)))
    };
    let terms = Vec::from_iter(policy.groups.iter().zip(&standing.groups).filter_map(term));
    if terms.len() <= 1 {
        return mean(policy, "", standing);
    }
    let total = figure(lang, &standing.total_weight);
    let working = format!("({}) / {total} = ", terms.join(" + "));
    mean(policy, &working, standing)
}

/// The lines of a mean, with the `working` that leads to it.
fn mean(policy: &Policy, working: &str, standing: &GradeStanding) -> String {
    let lang = policy.lang;
    let mut text = lang.mean(format!("{working}{}\n", figure(lang, &standing.unrounded)));
    if let Some(step) = &policy.round {
        text += &lang.rounded(figure(lang, step), figure(lang, &standing.mean));
        text.push('\n');
    }
    text
}

/// What the resit changed, if the student has a score in it.
fn resit(
    course: &Course<'_>,
    student: &CourseStudent,
    before: &GradeStanding,
    after: Option<&GradeStanding>,
) -> Option<String> {
    let (policy, lang) = (course.policy, course.policy.lang);
    let score = student.resit.as_ref()?;
    let effect = match (after, policy.resit.as_ref()?.rule) {
        (None, _) => lang.resit_unused() + "\n",
        (Some(after), ResitRule::Average) => {
            let grade = figure(lang, &course.resit_grade(score));
            let working = format!("({} + {grade}) / 2 = ", figure(lang, &before.mean));
            mean(policy, &working, after)
        }
        (Some(after), ResitRule::Replaces { group: position }) => match &after.groups[position] {
            result if result.replaced.is_none() => lang.resit_no_higher() + "\n",
            result => {
                let changed = group(course, student, position, result);
                format!("\n{changed}\n{}", weighted_mean(policy, after))
            }
        },
    };
    let score = lang.part_of(figure(lang, score), figure(lang, &course.resit_max));
    Some(format!("{}\n{effect}", lang.resit(score)))
}

/// The final grade, what passing takes, and whether the student has passed.
fn result(course: &Course<'_>, student: &CourseStudent, outcome: &StudentOutcome<'_>) -> String {
    let (policy, lang) = (course.policy, course.policy.lang);
    let mut lines = vec![match outcome.last() {
        Some(last) => lang.final_grade(lang.decimal(final_grade(policy, &last.mean))),
        None => lang.no_final_grade(),
    }];
    lines.extend(outcome.letter.map(|letter| lang.letter(letter)));
    if let Some(attendance) = &policy.attendance {
        let allowed = figure(lang, &attendance.max_absences);
        lines.push(lang.absences(figure(lang, &student.absences), allowed));
    }
    lines.extend(outcome.last().and_then(|last| unmet_minimums(course, last)));
    lines.extend(pass_mark(policy));
    lines.extend(conclusion(policy, outcome));
    lines.iter().map(|line| escape(line) + "\n").collect()
}

fn unmet_minimums(course: &Course<'_>, standing: &GradeStanding) -> Option<String> {
    let lang = course.policy.lang;
    let minimum = |group: &ItemGroup| {
        Some(lang.minimum_in(figure(lang, group.minimum.as_ref()?), &group.name.value))
    };
    let minimums = Vec::from_iter(course.below_minimum(standing).filter_map(minimum));
    (!minimums.is_empty()).then(|| lang.passing_takes(lang.all_of(minimums)))
}

fn pass_mark(policy: &Policy) -> Option<String> {
    let lang = policy.lang;
    let pass = policy.pass.as_ref()?;
    let mark = figure(lang, pass);
    if let Some(resit) = &policy.resit
        && resit.pass != *pass
    {
        let after = figure(lang, &resit.pass);
        return Some(lang.pass_marks(mark, after));
    }
    Some(lang.pass_mark(mark))
}

/// The last line, unless the policy neither passes nor fails the student.
fn conclusion(policy: &Policy, outcome: &StudentOutcome<'_>) -> Option<String> {
    let (lang, resit) = (policy.lang, policy.resit.as_ref());
    let is_below = |from: &&Number| outcome.before.as_ref().is_some_and(|own| own.mean < **from);
    let unreached = resit.and_then(|resit| resit.from.as_ref()).filter(is_below);
    Some(match (&outcome.status, unreached) {
        (PassStatus::Unjudged, _) => return None,
        (PassStatus::Passed, _) => lang.passed(),
        (PassStatus::Resit { needs }, _) => lang.needs(lang.decimal(needs.with_places(2))),
        (PassStatus::Failed(FailReason::Absence), _) => lang.too_many_absences(),
        (PassStatus::Failed(_), Some(from)) => lang.no_resit_below(figure(lang, from)),
        (PassStatus::Failed(_), None) if resit.is_some() && outcome.after.is_none() => {
            lang.hopeless()
        }
        (PassStatus::Failed(_), None) => lang.failed(),
    })
}
