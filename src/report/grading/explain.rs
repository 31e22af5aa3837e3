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

use super::figures::{self, final_grade};
use crate::grading::gradebook::calculation::{
    Calculation, Conclusion, GroupStep, ItemStep, Mean, MeanStep, Origin, ResitEffect, ResitStep,
};
use crate::grading::gradebook::{Group, Policy};
use crate::support::lang::Lang;
use crate::support::number::Number;
use crate::support::text::{aligned, escape};

fn figure(lang: Lang, number: &Number) -> String {
    lang.decimal(figures::figure(number))
}

pub(crate) fn explain(calculation: &Calculation<'_>) -> String {
    let policy = calculation.policy;
    let student = calculation.student;
    let heading = format!("{} {}", student.id, student.name);

    // Each paragraph ends its last line.
    let mut paragraphs = vec![escape(heading.trim_end()) + "\n"];
    if let Some(steps) = &calculation.steps {
        for step in &steps.groups {
            paragraphs.push(group(policy, step));
        }
        paragraphs.push(weighted_mean(policy, &steps.mean));
        if let Some(step) = &steps.resit {
            paragraphs.push(resit(policy, step));
        }
    }
    paragraphs.push(result(calculation));
    paragraphs.join("\n")
}

fn group(policy: &Policy, step: &GroupStep<'_>) -> String {
    let lang = policy.lang;
    let name = escape(&step.group.name.value);
    let weight = lang.weight(figure(lang, &step.group.weight));
    let rows: Vec<Vec<String>> = step.items.iter().map(|item| item_row(lang, item)).collect();
    let items = aligned(&rows);
    let sum = group_sum(policy, step);
    format!("{name}, {weight}\n{items}  {sum}\n")
}

fn item_row(lang: Lang, step: &ItemStep<'_>) -> Vec<String> {
    let score = step
        .score
        .as_ref()
        .map_or("-".to_owned(), |score| figure(lang, score));
    vec![
        format!("  {}", step.item.title),
        lang.part_of(score, figure(lang, &step.item.max)),
        item_remarks(lang, step).join("; "),
    ]
}

fn item_remarks(lang: Lang, step: &ItemStep<'_>) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(weight) = &step.item.weight {
        remarks.push(lang.weight(figure(lang, weight)));
    }
    match step.origin {
        Origin::Sheet => {}
        Origin::Resit => remarks.push(lang.taken_from_resit()),
        Origin::BlankAsZero => remarks.push(lang.blank_as_zero()),
        Origin::BlankLeftOut => remarks.push(lang.blank_left_out()),
        Origin::Excused => remarks.push(lang.excused()),
    }
    if step.item.is_bonus {
        remarks.push(lang.bonus());
    }
    if step.is_dropped {
        remarks.push(lang.dropped());
    }
    remarks
}

fn group_sum(policy: &Policy, step: &GroupStep<'_>) -> String {
    let lang = policy.lang;
    let Some(grade) = &step.grade else {
        return lang.empty_group();
    };
    let mut sum = format!(
        "{} / {} × {} = {}",
        figure(lang, &step.points),
        figure(lang, &step.possible),
        figure(lang, &policy.scale),
        figure(lang, grade)
    );
    if let Some(divide_by) = &step.group.divide_by {
        sum += &format!(" ({})", lang.denominator(lang.items(divide_by.value)));
    }
    if step.is_capped {
        sum += &format!(" ({})", lang.capped());
    }
    sum
}

fn weighted_mean(policy: &Policy, step: &MeanStep<'_>) -> String {
    let lang = policy.lang;
    if step.terms.len() <= 1 {
        return mean(policy, "", &step.mean);
    }
    let mut terms = Vec::new();
    for term in &step.terms {
        terms.push(format!(
            "{} × {}",
            figure(lang, term.weight),
            figure(lang, &term.grade)
        ));
    }
    let working = format!(
        "({}) / {} = ",
        terms.join(" + "),
        figure(lang, &step.total_weight)
    );
    mean(policy, &working, &step.mean)
}

/// `working` is what comes before the mean itself.
fn mean(policy: &Policy, working: &str, mean: &Mean) -> String {
    let lang = policy.lang;
    let mut text = lang.mean(format!("{working}{}\n", figure(lang, &mean.unrounded)));
    if let Some(step) = &policy.round {
        let rounded = figure(lang, &mean.rounded);
        text += &lang.rounded(figure(lang, step), rounded);
        text.push('\n');
    }
    text
}

fn resit(policy: &Policy, step: &ResitStep<'_>) -> String {
    let lang = policy.lang;
    let effect = match &step.effect {
        ResitEffect::Unused => lang.resit_unused() + "\n",
        ResitEffect::NoHigher => lang.resit_no_higher() + "\n",
        ResitEffect::Averaged {
            before,
            grade,
            mean: after,
        } => {
            let working = format!(
                "({} + {}) / 2 = ",
                figure(lang, before),
                figure(lang, grade)
            );
            mean(policy, &working, after)
        }
        ResitEffect::Replaced {
            group: changed,
            mean,
        } => {
            format!(
                "\n{}\n{}",
                group(policy, changed),
                weighted_mean(policy, mean)
            )
        }
    };
    let score = lang.part_of(figure(lang, step.score), figure(lang, step.max));
    format!("{}\n{effect}", lang.resit(score))
}

/// The final grade, what passing takes, and whether the student has passed.
fn result(calculation: &Calculation<'_>) -> String {
    let policy = calculation.policy;
    let lang = policy.lang;
    let mut lines = Vec::new();
    lines.push(match &calculation.final_grade {
        Some(mean) => lang.final_grade(lang.decimal(final_grade(policy, mean))),
        None => lang.no_final_grade(),
    });
    if let Some(letter) = calculation.letter {
        lines.push(lang.letter(letter));
    }
    if let Some(attendance) = &policy.attendance {
        let absences = figure(lang, &calculation.student.absences);
        let allowed = figure(lang, &attendance.max_absences);
        lines.push(lang.absences(absences, allowed));
    }
    if !calculation.below_minimum.is_empty() {
        lines.push(minimums(lang, &calculation.below_minimum));
    }
    if let Some(line) = pass_mark(policy) {
        lines.push(line);
    }
    if let Some(reached) = &calculation.conclusion {
        lines.push(conclusion(lang, reached));
    }
    lines.iter().map(|line| escape(line) + "\n").collect()
}

fn minimums(lang: Lang, groups: &[&Group]) -> String {
    let mut minimums = Vec::new();
    for group in groups {
        if let Some(minimum) = &group.minimum {
            minimums.push(lang.minimum_in(figure(lang, minimum), &group.name.value));
        }
    }
    lang.passing_takes(lang.all_of(minimums))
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

fn conclusion(lang: Lang, conclusion: &Conclusion<'_>) -> String {
    match conclusion {
        Conclusion::Passed => lang.passed(),
        Conclusion::Needs(score) => lang.needs(lang.decimal(score.with_places(2))),
        Conclusion::TooManyAbsences => lang.too_many_absences(),
        Conclusion::TooLowForResit { from } => lang.no_resit_below(figure(lang, from)),
        Conclusion::Hopeless => lang.hopeless(),
        Conclusion::Failed => lang.failed(),
    }
}
