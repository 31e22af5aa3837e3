//! Which values have been read by a given moment, and how long the reader must keep them.
//!
//! A value that is read inside a list expires when the list's next item begins.

use std::ops::Range;

use support::diagnostic::Diagnostic;
use support::text::quote;

use crate::spec::format::{
    Format, Kind, ListId, NodeId, PoolId, RuleId, Series, SeriesId, TotalId, TotalOf, UseId,
};

/// When an expression is worked out.
#[derive(Clone, Copy)]
pub(super) enum Moment {
    Before(NodeId),
    AtEndOf(UseId),
}

impl Format {
    /// The node that the reader is at.
    pub(super) fn node_at(&self, moment: Moment) -> NodeId {
        match moment {
            Moment::Before(node) => node,
            Moment::AtEndOf(id) => self.uses[id].node,
        }
    }

    /// The places where `rule` may have been read by `moment`.
    pub(super) fn read_by(&self, rule: RuleId, moment: Moment) -> Vec<UseId> {
        let is_read = |&id: &UseId| self.is_read_by(self.uses[id].node, moment);
        self.uses_of(rule).filter(is_read).collect()
    }

    /// The lists around `place` that can have a second item, innermost first.
    pub(super) fn repeating_lists_around(&self, place: UseId) -> Vec<ListId> {
        let lists = self.lists_around(self.uses[place].node);
        lists.filter(|&list| self.lists[list].max > 1).collect()
    }

    fn is_read_by(&self, node: NodeId, moment: Moment) -> bool {
        let here = self.node_at(moment);
        if self.is_within(node, here) {
            return matches!(moment, Moment::AtEndOf(_));
        }
        let ends_earlier = self.nodes[node].end <= here;
        ends_earlier && !self.are_alternatives(node, here)
    }

    /// Whether the two lie in different alternatives of one choice.
    fn are_alternatives(&self, one: NodeId, other: NodeId) -> bool {
        let common = self
            .ancestors(one)
            .find(|&outer| self.is_within(other, outer));
        common.is_some_and(|common| matches!(self.nodes[common].kind, Kind::Choice(_)))
    }

    pub(super) fn not_yet_read(&self, rule: RuleId, span: &Range<usize>) -> Diagnostic {
        let message = format!("{} is used before it has a value", quote(&self.rules[rule]));
        let is_ever_read = self.uses_of(rule).next().is_some();
        let advice = if is_ever_read {
            "a key can use only what is read before it; \
             to relate a later value, `assert` on a rule that holds both"
        } else {
            "`file` never reads it, except perhaps in a lookahead"
        };
        self.manifest.error(span, message).note(advice)
    }

    /// Has the reader keep the text at `place`, unless its value is a number.
    pub(super) fn keep_if_text(&mut self, place: UseId) {
        let rule = &mut self.uses[place];
        if rule.number.is_none() {
            rule.keeps_text = true;
        }
    }

    /// Has the reader keep the latest value of `rule`, until it expires.
    pub(super) fn keep_latest(&mut self, rule: RuleId) {
        let places: Vec<UseId> = self.uses_of(rule).collect();
        for place in places {
            if self.uses[place].is_stored {
                continue;
            }
            self.uses[place].is_stored = true;
            self.keep_if_text(place);
            let lists: Vec<ListId> = self.lists_around(self.uses[place].node).collect();
            for list in lists {
                add_once(&mut self.lists[list].expiring, rule);
            }
        }
    }

    /// Has the reader keep the value of `rule` for one more item of `list`.
    pub(super) fn keep_previous(&mut self, rule: RuleId, list: ListId) {
        self.keep_latest(rule);
        add_once(&mut self.lists[list].recalled, rule);
    }

    /// Has the reader keep a running `total` of the values at `sources`.
    pub(super) fn keep_total(&mut self, total: TotalOf, sources: &[UseId]) -> TotalId {
        if let Some(id) = self.totals.position(|known| *known == total) {
            return id;
        }
        let within = total.within;
        let id = self.totals.push(total);
        self.uses[within].resets.push(id);
        for &source in sources {
            self.uses[source].feeds.push(id);
        }
        id
    }

    /// Has the reader keep every value of a rule in a list.
    pub(super) fn keep_series(&mut self, series: Series) -> SeriesId {
        if let Some(id) = self.series.position(|known| *known == series) {
            return id;
        }
        let id = self.series.push(series);
        let list_node = self.lists[series.list].node;
        for place in self.uses_within(list_node).collect::<Vec<_>>() {
            if self.uses[place].rule == Some(series.rule) {
                self.uses[place].series.push(id);
                self.keep_if_text(place);
            }
        }
        self.lists[series.list].series.push(id);
        for outer in self.lists_around(list_node).collect::<Vec<_>>() {
            self.lists[outer].expiring_series.push(id);
        }
        id
    }

    /// A pool of the live values that `sources` hold, as seen from `user`.
    pub(super) fn add_pool(&mut self, rule: RuleId, sources: &[UseId], user: NodeId) -> PoolId {
        let pool = self.pools.push(rule);
        for &source in sources {
            self.uses[source].pools.push(pool);
            self.keep_if_text(source);
        }
        let lists: Vec<ListId> = self.lists_around(user).collect();
        for list in lists {
            let list_node = self.lists[list].node;
            let is_in_list = |&source: &UseId| self.is_within(self.uses[source].node, list_node);
            if sources.iter().any(is_in_list) {
                self.lists[list].expiring_pools.push(pool);
            }
        }
        pool
    }
}

fn add_once(rules: &mut Vec<RuleId>, rule: RuleId) {
    if !rules.contains(&rule) {
        rules.push(rule);
    }
}
