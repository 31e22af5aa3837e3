//! Reading an input into a tree, or record by record into the caller's own types.

use std::io::Read;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::text::{quote, suggest};

use super::read::{self, Detail, Records, Task};
use super::tree::Tree;
use super::{require_none, typed};
use crate::spec::format::{Format, RuleId};

/// The tree of a whole input, which the grammar and the keys must accept.
pub fn tree(format: &Arc<Format>, input: &mut dyn Read, detail: Detail) -> Result<Tree> {
    let mut whole = None;
    read_records(format, input, format.syntax.file, detail, &mut |tree| {
        whole = Some(tree.take());
        Ok(())
    })?;
    Ok(whole.expect("a valid input has one match of `file`"))
}

/// Reads a whole input as a `T`.
pub fn whole<T: DeserializeOwned>(format: &Arc<Format>, input: &mut dyn Read) -> Result<T> {
    typed::from_tree(&tree(format, input, Detail::Packed)?)
}

/// Calls `take` with each match of `rule` as a `T`, as soon as it has been read.
pub fn each<T: DeserializeOwned>(
    format: &Arc<Format>,
    input: &mut dyn Read,
    rule: &str,
    mut take: impl FnMut(T),
) -> Result<()> {
    let rule = node_rule(format, rule)?;
    read_records(format, input, rule, Detail::Packed, &mut |tree| {
        typed::from_tree(tree).map(&mut take)
    })
}

fn read_records(
    format: &Arc<Format>,
    input: &mut dyn Read,
    rule: RuleId,
    detail: Detail,
    deliver: &mut dyn FnMut(&mut Tree) -> Result<()>,
) -> Result<()> {
    let records = Records {
        format: format.clone(),
        rule,
        detail,
        deliver,
    };
    let task = Task {
        records: Some(records),
        ..Task::default()
    };
    require_none(read::read(format, input, task)?.faults)
}

/// The rule called `name`, if the reader can stop at each of its nodes.
fn node_rule(format: &Format, name: &str) -> Result<RuleId> {
    let refuse = |problem: &str, advice: &str| {
        let message = format!("{} {problem}", quote(name));
        Err(Error::usage(Diagnostic::error(message).note(advice)))
    };
    let makes_nodes = |rule: &RuleId| format.outline.makes_nodes(*rule);
    match format.rule_named(name).filter(makes_nodes) {
        Some(rule) if format.is_ever_in_text(rule) => refuse(
            "is part of a text, which is read as a whole",
            "take the rule around it as the record",
        ),
        Some(rule) => Ok(rule),
        None => {
            let rules = format.rules.indices().filter(makes_nodes);
            let advice = suggest(name, rules.map(|rule| format.rules[rule].as_str()));
            refuse("names no rule that makes a node", &advice)
        }
    }
}
