//! The mistakes of a class, for the teacher's terminal.

use judge::{ClassResults, FailureGroup};
use support::lang::Lang;
use support::text::{counted, escape, listed};

use super::block::block_near;
use super::counterexample;

/// A paragraph for each bug, after an empty line.
pub(super) fn paragraphs(class: &ClassResults) -> String {
    let groups = class.failure_groups();
    String::from_iter(groups.iter().map(|group| format!("\n{}", failures(group))))
}

fn failures(group: &FailureGroup<'_>) -> String {
    let found = group.counterexample;
    let ids = group.members.iter().map(|student| &student.id);
    let ids = escape(listed(ids, "and"));
    let tests = counted(group.failed, "test");
    let mut text = match group.members.len() {
        1 => format!("{ids} fails {tests}, and on:\n"),
        _ => format!("{ids} fail {tests} in the same way, and on:\n"),
    };
    // What was printed differs from student to student.
    for side in counterexample::sides(Lang::En, found).iter().take(2) {
        text += &block_near(Lang::En, &side.heading, &side.text, side.line);
    }
    text + &format!("  {}\n", found.describe(Lang::En))
}
