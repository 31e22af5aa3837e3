//! The keys of rules that call themselves, and of the rules inside those.

use std::ops::Range;

use support::text::quote;

use super::Binder;
use crate::spec::format::{Format, Kind, List, ListId, MAX_NESTING, Result, UseId};

impl Binder<'_> {
    /// The recursive calls of the rule that are a list's item.
    pub(super) fn recursive_items(&self) -> Vec<ListId> {
        let format = &*self.format;
        let calls = format.uses.indices();
        let calls = calls.filter(|&id| format.uses[id].calls_again == Some(self.rule));
        calls.filter_map(|id| format.list_of(id)).collect()
    }

    /// A recursive call gets only the `count`. The other keys are checked where it leads.
    pub(super) fn bind_recursive_calls(&mut self) -> Result<()> {
        let keys = self.keys;
        if let Some(count) = &keys.count {
            for list in self.recursive_items() {
                self.bind_count(count, list)?;
            }
        }
        let Some(depth) = &keys.depth else {
            return Ok(());
        };
        let format = &*self.format;
        let targets = format
            .recursions()
            .filter_map(|(_, target)| format.as_use(target));
        let mut targets: Vec<UseId> = targets.collect();
        targets.retain(|&id| format.uses[id].rule == Some(self.rule));
        if targets.is_empty() {
            let message = format!(
                "`depth` is for a rule that calls itself, and {} does not",
                self.name()
            );
            let advice = "of rules that call each other, it goes on the one that is read first";
            return Err(self.error(depth, message).note(advice));
        }
        if depth.value > MAX_NESTING {
            return Err(self.error(depth, format!("`depth` is limited to {MAX_NESTING}")));
        }
        for id in targets {
            self.format.uses[id].depth = Some(depth.value);
        }
        Ok(())
    }
}

/// Refuses the keys at `span` if they remember something for each level of a recursion, where one
/// memory would have to serve all the levels that are open.
pub(super) fn check_levels(format: &Format, span: &Range<usize>) -> Result<()> {
    let lists = format.lists.iter().filter(|list| remembers(list));
    let holders = format
        .totals
        .iter()
        .map(|total| format.uses[total.within].node);
    let mut nodes = lists.map(|list| list.node).chain(holders);
    let Some(node) = nodes.find(|&node| format.is_reentered(node)) else {
        return Ok(());
    };
    let what = match format.nodes[node].kind {
        Kind::Rule(id) => format!("a total inside {}", quote(format.name(id))),
        _ => format!("comparing the items of {}", quote(format.written(node))),
    };
    let message = format!("{what} is not possible, since it nests inside itself");
    let advice =
        "ask it of a rule around the recursion, as in `assert = \"distinct(x) == count(x)\"`";
    Err(format.manifest.error(span, message).note(advice))
}

fn remembers(list: &List) -> bool {
    list.graph.is_some()
        || list.polygon.is_some()
        || !list.memories.is_empty()
        || !list.recalled.is_empty()
        || !list.expiring_pools.is_empty()
        || !list.delayed_pools.is_empty()
        || !list.series.is_empty()
        || !list.expiring_series.is_empty()
}
