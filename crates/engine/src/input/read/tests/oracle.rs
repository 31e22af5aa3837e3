//! pest_vm as a second opinion on the same grammar text.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use pest::iterators::Pair;
use pest_vm::Vm;
use proptest::prelude::*;

use super::tree;
use crate::input::read::Detail;
use crate::input::tree::Node;
use crate::spec::format::{Format, NodeId};

/// A byte that no input has.
const FENCE: u8 = 1;

/// A node in a form that both parsers can give.
#[derive(Debug, PartialEq)]
struct Plain {
    rule: String,
    text: String,
    children: Vec<Plain>,
}

impl Plain {
    fn of_node(node: Node<'_>) -> Self {
        Self {
            rule: node.rule().to_owned(),
            text: node.text().to_owned(),
            children: node.children().map(Self::of_node).collect(),
        }
    }

    fn of_pair(pair: Pair<'_, &str>) -> Self {
        let is_node = |pair: &Pair<'_, &str>| {
            !["int", "digits", "decimal", "scientific", "EOI"].contains(&pair.as_rule())
        };
        Self {
            rule: pair.as_rule().to_owned(),
            text: pair.as_str().replace(char::from(FENCE), ""),
            children: pair
                .into_inner()
                .filter(is_node)
                .map(Self::of_pair)
                .collect(),
        }
    }
}

/// pest's machine for `grammar`, unless pest refuses that.
fn machine(grammar: &str) -> Option<Rc<Vm>> {
    thread_local! {
        static MACHINES: RefCell<HashMap<String, Option<Rc<Vm>>>> = RefCell::default();
    }
    // An empty string after each repetition keeps pest's optimiser from rearranging it.
    let grammar = grammar.replace(")*", ")* ~ \"\"");
    let prelude = include_str!("../../../../../../grammar/prelude.pest");
    // The reader always goes on to the end.
    let whole = format!("{prelude}\n{grammar}\nwhole_input = _{{ file ~ EOI }}");
    let build = |whole: &String| {
        let (_, rules) = pest_meta::parse_and_optimize(whole).ok()?;
        Some(Rc::new(Vm::new(rules)))
    };
    MACHINES.with_borrow_mut(|machines| {
        if machines.len() > 200 {
            machines.clear();
        }
        machines.entry(whole).or_insert_with_key(build).clone()
    })
}

fn pest_tree(machine: &Vm, input: &[u8]) -> Option<Plain> {
    let text = str::from_utf8(input).ok()?;
    let mut pairs = machine.parse("whole_input", text).ok()?;
    pairs.next().map(Plain::of_pair)
}

/// Whether an exponent may be past the reader's limit, which pest does not have.
fn has_long_exponent(input: &[u8]) -> bool {
    let mut exponents = input.split(|byte| b"eE".contains(byte)).skip(1);
    exponents.any(|exponent| {
        let unsigned = exponent.iter().skip_while(|byte| b"+-".contains(byte));
        unsigned.take_while(|byte| byte.is_ascii_digit()).count() > 3
    })
}

/// A format with no keys accepts what pest does, but for carriage returns, and gives pest's tree.
pub(super) fn check_plain(format: &Arc<Format>, input: &[u8]) -> Result<(), TestCaseError> {
    let Some(machine) = machine(&format.grammar.text) else {
        return Ok(());
    };
    if input.contains(&b'\r') || has_long_exponent(input) {
        return Ok(());
    }
    let ours = tree(format, input, Detail::EveryRule).map(|tree| Plain::of_node(tree.root()));
    let shown = String::from_utf8_lossy(input);
    prop_assert_eq!(
        ours,
        pest_tree(&machine, input),
        "{:?}\n{}",
        shown,
        format.grammar.text
    );
    Ok(())
}

/// pest cannot count, so a fence after each counted list, in the grammar and in the input, tells it
/// where the reader ended that list. Says whether the input was accepted, and so compared.
pub(super) fn check_fenced(format: &Arc<Format>, input: &[u8]) -> Result<bool, TestCaseError> {
    let Some(tree) = tree(format, input, Detail::EveryRule) else {
        return Ok(false);
    };
    let grammar = fenced_grammar(format);
    let machine = machine(&grammar).expect("pest takes the fenced grammar");

    let lists = tree.parts().filter(|part| is_counted(format, part.node()));
    let mut ends: Vec<usize> = lists.map(|list| list.span().end).collect();
    ends.sort_unstable();
    let mut fenced = input.to_vec();
    for &end in ends.iter().rev() {
        fenced.insert(end, FENCE);
    }
    let ours = Some(Plain::of_node(tree.root()));
    let shown = String::from_utf8_lossy(&fenced);
    prop_assert_eq!(
        ours,
        pest_tree(&machine, &fenced),
        "{:?}\n{}",
        shown,
        grammar
    );
    Ok(true)
}

fn is_counted(format: &Format, node: NodeId) -> bool {
    format
        .as_list(node)
        .is_some_and(|list| format.lists[list].count.is_some())
}

fn fenced_grammar(format: &Format) -> String {
    let mut insertions = Vec::new();
    for node in format.nodes.indices() {
        if !is_counted(format, node) {
            continue;
        }
        let span = &format.nodes[node].span;
        insertions.extend([(span.start, "("), (span.end, " ~ \"\\x01\")")]);
    }
    insertions.sort_unstable();
    insertions.dedup();
    let mut grammar = format.grammar.text.clone();
    for &(at, text) in insertions.iter().rev() {
        grammar.insert_str(at, text);
    }
    grammar.replace("ANY", "(!\"\\x01\" ~ ANY)")
}
