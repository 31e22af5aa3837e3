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

use super::figures::{figure, final_grade};
use crate::grading::gradebook::calculation::{
    Calculation, Conclusion, GroupStep, ItemStep, Mean, MeanStep, Origin, ResitEffect, ResitStep,
};
use crate::grading::gradebook::{Group, Policy};
use crate::support::text::{aligned, counted, escape, listed};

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
    let name = escape(&step.group.name.value);
    let weight = figure(&step.group.weight);
    let rows: Vec<Vec<String>> = step.items.iter().map(item_row).collect();
    let items = aligned(&rows);
    let sum = group_sum(policy, step);
    format!("{name}, weight {weight}\n{items}  {sum}\n")
}

fn item_row(step: &ItemStep<'_>) -> Vec<String> {
    let score = step.score.as_ref().map_or("-".to_owned(), figure);
    vec![
        format!("  {}", step.item.title),
        format!("{score} of {}", figure(&step.item.max)),
        item_remarks(step).join("; "),
    ]
}

fn item_remarks(step: &ItemStep<'_>) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(weight) = &step.item.weight {
        remarks.push(format!("weight {}", figure(weight)));
    }
    match step.origin {
        Origin::Sheet => {}
        Origin::Resit => remarks.push("from the resit".to_owned()),
        Origin::BlankAsZero => remarks.push("blank, counts as 0".to_owned()),
        Origin::BlankLeftOut => remarks.push("blank, left out".to_owned()),
        Origin::Excused => remarks.push("excused, left out".to_owned()),
    }
    if step.item.is_bonus {
        remarks.push("bonus".to_owned());
    }
    if step.is_dropped {
        remarks.push("dropped".to_owned());
    }
    remarks
}

fn group_sum(policy: &Policy, step: &GroupStep<'_>) -> String {
    let Some(grade) = &step.grade else {
        return "nothing counts here, so the group is left out".to_owned();
    };
    let mut sum = format!(
        "{} / {} × {} = {}",
        figure(&step.points),
        figure(&step.possible),
        figure(&policy.scale),
        figure(grade)
    );
    if let Some(divide_by) = &step.group.divide_by {
        sum += &format!(" (the denominator is {})", counted(divide_by.value, "item"));
    }
    if step.is_capped {
        sum += " (capped)";
    }
    sum
}

fn weighted_mean(policy: &Policy, step: &MeanStep<'_>) -> String {
    if step.terms.len() <= 1 {
        return mean(policy, "", &step.mean);
    }
    let mut terms = Vec::new();
    for term in &step.terms {
        terms.push(format!("{} × {}", figure(term.weight), figure(&term.grade)));
    }
    let working = format!(
        "({}) / {} = ",
        terms.join(" + "),
        figure(&step.total_weight)
    );
    mean(policy, &working, &step.mean)
}

/// `working` is what comes before the mean itself.
fn mean(policy: &Policy, working: &str, mean: &Mean) -> String {
    let mut text = format!("Mean: {working}{}\n", figure(&mean.unrounded));
    if let Some(step) = &policy.round {
        let rounded = figure(&mean.rounded);
        text += &format!("Rounded to the nearest {}: {rounded}\n", figure(step));
    }
    text
}

fn resit(policy: &Policy, step: &ResitStep<'_>) -> String {
    let effect = match &step.effect {
        ResitEffect::Unused => "It does not count.\n".to_owned(),
        ResitEffect::NoHigher => "It is no higher than what it would replace.\n".to_owned(),
        ResitEffect::Averaged {
            before,
            grade,
            mean: after,
        } => {
            let working = format!("({} + {}) / 2 = ", figure(before), figure(grade));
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
    format!(
        "Resit: {} of {}\n{effect}",
        figure(step.score),
        figure(step.max)
    )
}

/// The final grade, what passing takes, and whether the student has passed.
fn result(calculation: &Calculation<'_>) -> String {
    let policy = calculation.policy;
    let mut lines = Vec::new();
    lines.push(match &calculation.final_grade {
        Some(mean) => format!("Final grade: {}", final_grade(policy, mean)),
        None => "There is no final grade, since no work counts.".to_owned(),
    });
    if let Some(letter) = calculation.letter {
        lines.push(format!("Letter: {letter}"));
    }
    if let Some(attendance) = &policy.attendance {
        let absences = figure(&calculation.student.absences);
        let allowed = figure(&attendance.max_absences);
        lines.push(format!("Absences: {absences}, of {allowed} allowed"));
    }
    if !calculation.below_minimum.is_empty() {
        lines.push(minimums(&calculation.below_minimum));
    }
    if let Some(line) = pass_mark(policy) {
        lines.push(line);
    }
    if let Some(reached) = &calculation.conclusion {
        lines.push(conclusion(reached));
    }
    lines.iter().map(|line| escape(line) + "\n").collect()
}

fn minimums(groups: &[&Group]) -> String {
    let mut minimums = Vec::new();
    for group in groups {
        if let Some(minimum) = &group.minimum {
            minimums.push(format!("{} in {}", figure(minimum), group.name.value));
        }
    }
    format!("Passing takes at least {}.", listed(minimums, "and"))
}

fn pass_mark(policy: &Policy) -> Option<String> {
    let pass = policy.pass.as_ref()?;
    let mark = figure(pass);
    if let Some(resit) = &policy.resit
        && resit.pass != *pass
    {
        let after = figure(&resit.pass);
        return Some(format!(
            "The pass mark is {mark}, or {after} after a resit."
        ));
    }
    Some(format!("The pass mark is {mark}."))
}

fn conclusion(conclusion: &Conclusion<'_>) -> String {
    match conclusion {
        Conclusion::Passed => "Passed.".to_owned(),
        Conclusion::Needs(score) => {
            let score = score.with_places(2);
            format!("Not passed yet: a score of {score} on the resit would pass.")
        }
        Conclusion::TooManyAbsences => "Failed, for too many absences.".to_owned(),
        Conclusion::TooLowForResit { from } => {
            format!("Failed. There is no resit below {}.", figure(from))
        }
        Conclusion::Hopeless => "Failed. No score on the resit would be enough.".to_owned(),
        Conclusion::Failed => "Failed.".to_owned(),
    }
}
