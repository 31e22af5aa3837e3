//! pest_vm as a second opinion on the same grammar text.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use pest_vm::Vm;
use proptest::prelude::*;

use super::outcome;
use crate::input::read::{Match, Task};
use crate::spec::format::Format;

/// A byte that no input has.
const FENCE: u8 = 1;

/// Each rule's name and the text it matched.
type Tree = Vec<(String, String)>;

/// `None` if pest refuses the grammar.
fn machine(grammar: &str) -> Option<Rc<Vm>> {
    thread_local! {
        static MACHINES: RefCell<HashMap<String, Option<Rc<Vm>>>> = RefCell::default();
    }
    // Modifiers only hide rules from pest's tree, and the reader always goes on to the end.
    let visible = ["_{", "@{", "${"]
        .iter()
        .fold(grammar.to_owned(), |text, modifier| {
            text.replace(modifier, "{")
        });
    // An empty string after each repetition keeps pest's optimiser from rearranging it.
    let visible = visible.replace(")*", ")* ~ \"\"");
    let whole = format!(
        "{}\n{visible}\nwhole_input = _{{ file ~ EOI }}",
        include_str!("../../../../grammar/prelude.pest")
    );
    MACHINES.with_borrow_mut(|machines| {
        if machines.len() > 200 {
            machines.clear();
        }
        let build = |whole: &String| {
            pest_meta::parse_and_optimize(whole)
                .ok()
                .map(|(_, rules)| Rc::new(Vm::new(rules)))
        };
        machines.entry(whole).or_insert_with_key(build).clone()
    })
}

fn pest_tree(machine: &Vm, input: &[u8]) -> Option<Tree> {
    let pairs = machine
        .parse("whole_input", str::from_utf8(input).ok()?)
        .ok()?;
    Some(
        pairs
            .flatten()
            .map(|pair| {
                (
                    pair.as_rule().to_owned(),
                    pair.as_str().replace(char::from(FENCE), ""),
                )
            })
            .collect(),
    )
}

fn accepted(format: &Format, input: &[u8]) -> Option<Vec<Match>> {
    outcome(
        format,
        input,
        Task {
            wants_tree: true,
            ..Task::default()
        },
    )
    .filter(|outcome| outcome.faults.is_empty())
    .map(|outcome| outcome.tree)
}

/// The reader's tree must be pest's, less the rules inside text and numbers.
fn check_trees(
    format: &Format,
    matches: &[Match],
    input: &[u8],
    mut theirs: Tree,
) -> Result<(), TestCaseError> {
    let name =
        |found: &Match| Some(format.rules[format.uses[format.as_use(found.node)?].rule?].clone());
    let text = |found: &Match| String::from_utf8_lossy(&input[found.start..found.end]).into_owned();
    let mut ours: Tree = matches
        .iter()
        .filter_map(|found| Some((name(found)?, text(found))))
        .collect();
    // A rule with keys is never part of a text, so pest and the reader must see it equally often.
    let is_always_seen = |rule: &str| {
        let mut places = format
            .uses
            .iter()
            .filter(|place| place.rule == format.rule_named(rule));
        let is_prelude = ["int", "digits", "decimal"].contains(&rule);
        rule != "EOI"
            && !is_prelude
            && places.any(|place| {
                place.number.is_some()
                    || place.is_watched()
                    || format.has_line_end(place.node)
                        && format
                            .uses_within(place.body)
                            .any(|inner| format.uses[inner].number.is_some())
            })
    };
    let mut rest = theirs.iter();
    prop_assert!(
        ours.iter().all(|own| rest.any(|other| other == own)),
        "{ours:?} is not within {theirs:?}"
    );
    ours.retain(|(rule, _)| is_always_seen(rule));
    theirs.retain(|(rule, _)| is_always_seen(rule));
    prop_assert_eq!(ours, theirs);
    Ok(())
}

/// A format with no keys accepts exactly what pest does, but for carriage returns.
pub(super) fn check_plain(format: &Format, input: &[u8]) -> Result<(), TestCaseError> {
    let Some(machine) = machine(&format.grammar.text).filter(|_| !input.contains(&b'\r')) else {
        return Ok(());
    };
    match (accepted(format, input), pest_tree(&machine, input)) {
        (Some(matches), Some(theirs)) => check_trees(format, &matches, input, theirs),
        (None, None) => Ok(()),
        (_, theirs) => Err(TestCaseError::fail(format!(
            "pest accepts {:?}: {}\n{}",
            String::from_utf8_lossy(input),
            theirs.is_some(),
            format.grammar.text
        ))),
    }
}

/// pest cannot count, so a fence after each counted list, in the grammar and in the input, tells it
/// where the reader ended that list. Says whether the input was accepted, and so compared.
pub(super) fn check_fenced(format: &Format, input: &[u8]) -> Result<bool, TestCaseError> {
    let Some(matches) = accepted(format, input) else {
        return Ok(false);
    };
    let is_counted = |node: usize| {
        format
            .as_list(node)
            .is_some_and(|list| format.lists[list].count.is_some())
    };

    let spans = (0..format.nodes.len())
        .filter(|&node| is_counted(node))
        .map(|node| format.nodes[node].span.clone());
    let mut insertions: Vec<(usize, &str)> = spans
        .flat_map(|span| [(span.start, "("), (span.end, " ~ \"\\x01\")")])
        .collect();
    insertions.sort_unstable();
    insertions.dedup();
    let mut grammar = format.grammar.text.clone();
    insertions
        .iter()
        .rev()
        .for_each(|&(at, text)| grammar.insert_str(at, text));
    let machine = machine(&grammar.replace("ANY", "(!\"\\x01\" ~ ANY)"))
        .expect("pest takes the fenced grammar");

    let mut ends: Vec<usize> = matches
        .iter()
        .filter(|found| is_counted(found.node))
        .map(|found| found.end)
        .collect();
    ends.sort_unstable();
    let mut fenced = input.to_vec();
    ends.iter().rev().for_each(|&end| fenced.insert(end, FENCE));

    let theirs = pest_tree(&machine, &fenced).ok_or_else(|| {
        TestCaseError::fail(format!(
            "pest rejects {:?}\n{grammar}",
            String::from_utf8_lossy(&fenced)
        ))
    })?;
    check_trees(format, &matches, input, theirs).map(|()| true)
}
