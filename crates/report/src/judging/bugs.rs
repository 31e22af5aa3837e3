//! The mistakes of a class, for the teacher's terminal.

use judge::{Bug, ClassResults};
use support::lang::Lang;
use support::text::{counted, escape, listed};

use super::block::block_near;
use super::counterexample;

/// A paragraph for each bug, after an empty line.
pub(super) fn paragraphs(class: &ClassResults) -> String {
    String::from_iter(
        class
            .bugs()
            .iter()
            .map(|bug| format!("\n{}", paragraph(bug))),
    )
}

fn paragraph(bug: &Bug<'_>) -> String {
    let names = escape(listed(
        bug.members.iter().map(|student| student.label()),
        "and",
    ));
    let (id, is_alone) = (&bug.id, bug.members.len() == 1);
    if bug.example.is_missing() {
        return format!("{id}: {names}\n  {}\n", bug.describe(Lang::En));
    }
    if !bug.example.breaches().is_empty() {
        let (verb, reason) = match is_alone {
            true => ("breaks", bug.example.reason(Lang::En).unwrap_or_default()),
            false => ("break", bug.describe(Lang::En)),
        };
        return format!("{id}: {names} {verb} the rules:\n  {reason}\n");
    }
    let Some(found) = bug.counterexample() else {
        let verb = if is_alone { "does" } else { "do" };
        return format!(
            "{id}: {names} {verb} not compile:\n  {}\n",
            escape(bug.describe(Lang::En))
        );
    };
    let (fewest, most) = (*bug.failed.start(), *bug.failed.end());
    let mut tests = counted(most, "test");
    if fewest < most {
        tests = format!("{fewest} to {tests}");
    }
    let mut text = match is_alone {
        true => format!("{id}: {names} fails {tests}, and on:\n"),
        false => format!("{id}: {names} fail {tests} in the same way, and on:\n"),
    };
    // What was printed differs from student to student.
    for side in counterexample::sides(Lang::En, found).iter().take(2) {
        text += &block_near(Lang::En, &side.heading, &side.text, side.line);
    }
    // So do their files and lines.
    let reason = match is_alone {
        true => found.describe(Lang::En),
        false => bug.describe(Lang::En),
    };
    text + &format!("  {reason}\n")
}
