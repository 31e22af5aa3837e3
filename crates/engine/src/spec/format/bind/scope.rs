//! What a name in an expression stands for, seen from one place in the tree.
//!
//! | Written    | Stands for                                              |
//! | ---------- | ------------------------------------------------------- |
//! | `x`        | the latest `x`                                          |
//! | `prev(x)`  | the `x` of the previous item of a list around the place |
//! | `index(x)` | the position in a list of `x`s around the place         |
//! | `sum(x)`   | a total of the `x`s inside a rule around the place      |
//!
//! The reader keeps no value unless it is told to, so to resolve a name is also to mark its places.
//! A value that is read inside a list expires when the list's next item begins.

use std::fmt;
use std::ops::Range;

use support::diagnostic::Diagnostic;
use support::text::quote;

use crate::spec::expr::{Name, NameQuery, TotalKind};
use crate::spec::format::{
    Format, Kind, ListId, NodeId, PoolId, Result, RuleId, Series, SeriesId, TotalId, TotalOf,
    UseId, Variable, Written,
};

pub(super) const NUMBER_ADVICE: &str =
    "a number is a rule that is `{ int }`, `{ digits }` or `{ decimal }`, and nothing more";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Number,
    Text,
    Truth,
}

impl Type {
    /// The type of the rule at `place`.
    pub(super) fn of(format: &Format, place: UseId) -> Self {
        match format.uses[place].number {
            Some(_) => Self::Number,
            None => Self::Text,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Number => "a number",
            Self::Text => "text",
            Self::Truth => "a condition",
        })
    }
}

/// The moment at which an expression is worked out.
#[derive(Clone, Copy)]
pub(super) enum Moment {
    Before(NodeId),
    AtEndOf(UseId),
}

impl Moment {
    /// The node that the reader is at.
    fn node(self, format: &Format) -> NodeId {
        match self {
            Self::Before(node) => node,
            Self::AtEndOf(id) => format.uses[id].node,
        }
    }
}

/// One key at one place.
pub(super) struct Scope<'a> {
    pub format: &'a mut Format,
    pub key: Written<()>,
    pub moment: Moment,
}

impl<'a> Scope<'a> {
    pub(super) fn new<T>(format: &'a mut Format, key: &Written<T>, moment: Moment) -> Self {
        let key = key.with(());
        Self {
            format,
            key,
            moment,
        }
    }

    pub(super) fn text(&self, span: &Range<usize>) -> &str {
        &self.key.text[span.clone()]
    }

    pub(super) fn error(&self, span: &Range<usize>, message: impl AsRef<str>) -> Diagnostic {
        self.format
            .manifest
            .error(&self.key.place_of(span), message)
    }

    /// The variable that `name` stands for, and its type. The reader will now keep its value.
    pub(super) fn resolve(&mut self, name: &Name, span: &Range<usize>) -> Result<(Variable, Type)> {
        let rule = self.rule(&name.rule);
        match name.query {
            NameQuery::Latest => self.latest(rule, span),
            NameQuery::Previous => self.previous(rule, span),
            NameQuery::Index => Ok((self.index(rule, span)?, Type::Number)),
            NameQuery::Total(total) => {
                let within = self.holder(name.within.as_deref(), rule, span)?;
                Ok((self.total(total, rule, within, span)?, Type::Number))
            }
        }
    }

    pub(super) fn rule(&self, name: &str) -> RuleId {
        let rule = self.format.rule_named(name);
        rule.expect("`keys` has checked every name")
    }

    /// The place that a total of `rule` runs over, which may be `named`.
    pub(super) fn holder(
        &self,
        named: Option<&str>,
        rule: RuleId,
        span: &Range<usize>,
    ) -> Result<UseId> {
        match named {
            Some(holder) => self.named_holder(holder, rule, span),
            None => self.implied_holder(rule, span),
        }
    }

    /// The places of `rule` inside `holder`.
    pub(super) fn sources(&self, rule: RuleId, holder: UseId) -> Vec<UseId> {
        let places = self.format.uses_of(rule);
        places
            .filter(|&source| self.holds(holder, source))
            .collect()
    }

    pub(super) fn here(&self) -> NodeId {
        self.moment.node(self.format)
    }

    pub(super) fn is_inside(&self, list: ListId) -> bool {
        let mut around = self.format.lists_around(self.here());
        around.any(|around| around == list)
    }

    pub(super) fn not_yet_read(&self, rule: RuleId, span: &Range<usize>) -> Diagnostic {
        not_yet_read(self.format, rule, &self.key.place_of(span))
    }

    fn latest(&mut self, rule: RuleId, span: &Range<usize>) -> Result<(Variable, Type)> {
        let sources = read_by(self.format, rule, self.moment);
        let Some(&source) = sources.first() else {
            return Err(self.not_yet_read(rule, span));
        };
        keep_latest(self.format, rule);
        Ok((Variable::Latest(rule), Type::of(self.format, source)))
    }

    fn previous(&mut self, rule: RuleId, span: &Range<usize>) -> Result<(Variable, Type)> {
        let sources: Vec<UseId> = self.format.uses_of(rule).collect();
        for source in sources {
            if let Some(list) = self.format.nearest_list(source)
                && self.is_inside(list)
            {
                keep_latest(self.format, rule);
                add_once(&mut self.format.lists[list].recalled, rule);
                return Ok((Variable::Previous(rule), Type::of(self.format, source)));
            }
        }
        let name = self.format.quoted(rule);
        let message = format!("{name} is not in a list around this place");
        let advice = "`prev(x)` is the `x` of the previous item of the same list";
        Err(self.error(span, message).note(advice))
    }

    fn index(&self, rule: RuleId, span: &Range<usize>) -> Result<Variable> {
        if let Some(list) = self.format.nearest_list_of(rule, self.here()) {
            return Ok(Variable::Index(list));
        }
        let name = self.format.quoted(rule);
        let message = format!("{name} is not the item of a list around this place");
        let advice = "`index(row)` works inside a `row` that repeats, as in `row*`";
        Err(self.error(span, message).note(advice))
    }

    fn total(
        &mut self,
        total: TotalKind,
        rule: RuleId,
        within: UseId,
        span: &Range<usize>,
    ) -> Result<Variable> {
        let sources = self.sources(rule, within);
        if total != TotalKind::Count && Type::of(self.format, sources[0]) != Type::Number {
            let name = self.format.quoted(rule);
            let message = format!("{name} is text, where a number is needed");
            return Err(self.error(span, message).note(NUMBER_ADVICE));
        }
        let (id, is_new) = keep_total(self.format, total, rule, within, None);
        if is_new {
            for source in sources {
                self.format.uses[source].feeds.push(id);
            }
        }
        Ok(Variable::Total(id))
    }

    /// The place that `sum(rule, holder)` runs over.
    fn named_holder(&self, holder: &str, rule: RuleId, span: &Range<usize>) -> Result<UseId> {
        let format = &*self.format;
        let own = match self.moment {
            Moment::AtEndOf(place) => Some(place),
            Moment::Before(_) => None,
        };
        for outer in own.into_iter().chain(format.uses_around(self.here())) {
            let is_inside = |source| self.holds(outer, source);
            if format.name(outer) == holder && format.uses_of(rule).any(is_inside) {
                return Ok(outer);
            }
        }
        let holder = quote(holder);
        let name = self.format.quoted(rule);
        let message = format!("{holder} is not a rule around this place with {name} inside it");
        Err(self.error(span, message))
    }

    /// The place that `sum(rule)` runs over.
    fn implied_holder(&self, rule: RuleId, span: &Range<usize>) -> Result<UseId> {
        let sources = read_by(self.format, rule, self.moment);
        let holds_one = |outer: UseId| sources.iter().any(|&source| self.holds(outer, source));
        match self.moment {
            Moment::AtEndOf(place) if holds_one(place) => Ok(place),
            Moment::AtEndOf(place) => Err(self.holds_none(place, rule, span)),
            // A bound comes before its rule has read anything, so it looks back instead.
            Moment::Before(node) => {
                let mut around = self.format.uses_around(node);
                let holder = around.find(|&outer| holds_one(outer));
                holder.ok_or_else(|| self.not_yet_read(rule, span))
            }
        }
    }

    /// Whether `inner` lies strictly inside `outer`.
    fn holds(&self, outer: UseId, inner: UseId) -> bool {
        let uses = &self.format.uses;
        outer != inner && self.format.is_within(uses[inner].node, uses[outer].node)
    }

    fn holds_none(&self, place: UseId, rule: RuleId, span: &Range<usize>) -> Diagnostic {
        let holder = quote(self.format.name(place));
        let name = self.format.quoted(rule);
        let example = format!("count({}, file)", self.format.rules[rule]);
        let message = format!("{holder} has no {name} inside it");
        let advice = format!(
            "put this key on a rule that holds every {name}, or name that rule, as in `{example}`"
        );
        self.error(span, message).note(advice)
    }
}

/// The places where `rule` may have been read by `moment`.
pub(super) fn read_by(format: &Format, rule: RuleId, moment: Moment) -> Vec<UseId> {
    let is_read = |&id: &UseId| is_read_by(format, format.uses[id].node, moment);
    format.uses_of(rule).filter(is_read).collect()
}

fn is_read_by(format: &Format, node: NodeId, moment: Moment) -> bool {
    let here = moment.node(format);
    if format.is_within(node, here) {
        return matches!(moment, Moment::AtEndOf(_));
    }
    let ends_earlier = format.nodes[node].end <= here;
    ends_earlier && !are_alternatives(format, node, here)
}

/// Whether the two nodes lie in different alternatives of one choice.
fn are_alternatives(format: &Format, one: NodeId, other: NodeId) -> bool {
    let common = format
        .ancestors(one)
        .find(|&outer| format.is_within(other, outer));
    common.is_some_and(|common| matches!(format.nodes[common].kind, Kind::Choice(_)))
}

pub(super) fn not_yet_read(format: &Format, rule: RuleId, span: &Range<usize>) -> Diagnostic {
    let message = format!("{} is used before it has a value", format.quoted(rule));
    let is_ever_read = format.uses_of(rule).next().is_some();
    let advice = if is_ever_read {
        "a key can use only what is read before it; \
             to relate a later value, `assert` on a rule that holds both"
    } else {
        "`file` never reads it, except perhaps in a lookahead"
    };
    format.manifest.error(span, message).note(advice)
}

/// Has the reader keep the text at `place`, unless its value is a number.
pub(super) fn keep_if_text(format: &mut Format, place: UseId) {
    let rule = &mut format.uses[place];
    if rule.number.is_none() {
        rule.keeps_text = true;
    }
}

/// Has the reader keep the latest value of `rule`, until it expires.
fn keep_latest(format: &mut Format, rule: RuleId) {
    let places: Vec<UseId> = format.uses_of(rule).collect();
    for place in places {
        if format.uses[place].is_stored {
            continue;
        }
        format.uses[place].is_stored = true;
        keep_if_text(format, place);
        let lists: Vec<ListId> = format.lists_around(format.uses[place].node).collect();
        for list in lists {
            add_once(&mut format.lists[list].expiring, rule);
        }
    }
}

/// Has the reader keep a running `total` of `rule`, or of a `term`. Says whether it is a new one,
/// which nothing adds to yet.
pub(super) fn keep_total(
    format: &mut Format,
    total: TotalKind,
    rule: RuleId,
    within: UseId,
    term: Option<String>,
) -> (TotalId, bool) {
    let is_same = |known: &TotalOf| {
        known.total == total && known.rule == rule && known.within == within && known.term == term
    };
    if let Some(id) = format.totals.position(is_same) {
        return (id, false);
    }
    let pool = (total == TotalKind::Distinct).then(|| format.pools.push(rule));
    let id = format.totals.push(TotalOf {
        total,
        rule,
        within,
        term,
        pool,
    });
    format.uses[within].resets.push(id);
    (id, true)
}

/// Has the reader keep every value of a rule in a list.
pub(super) fn keep_series(format: &mut Format, series: Series) -> SeriesId {
    if let Some(id) = format.series.position(|known| *known == series) {
        return id;
    }
    let id = format.series.push(series);
    let list_node = format.lists[series.list].node;
    let places: Vec<UseId> = format.places_within(series.rule, list_node).collect();
    for place in places {
        format.uses[place].series.push(id);
        keep_if_text(format, place);
    }
    format.lists[series.list].series.push(id);
    for outer in format.lists_around(list_node).collect::<Vec<_>>() {
        format.lists[outer].expiring_series.push(id);
    }
    id
}

/// Has the reader keep a pool of the live values that `sources` hold, as seen from `user`.
pub(super) fn keep_pool(
    format: &mut Format,
    rule: RuleId,
    sources: &[UseId],
    user: NodeId,
) -> PoolId {
    let pool = format.pools.push(rule);
    for &source in sources {
        format.uses[source].pools.push(pool);
        keep_if_text(format, source);
    }
    let lists: Vec<ListId> = format.lists_around(user).collect();
    for list in lists {
        let list_node = format.lists[list].node;
        let is_in_list = |&source: &UseId| format.is_within(format.uses[source].node, list_node);
        if sources.iter().any(is_in_list) {
            format.lists[list].expiring_pools.push(pool);
        }
    }
    pool
}

fn add_once(rules: &mut Vec<RuleId>, rule: RuleId) {
    if !rules.contains(&rule) {
        rules.push(rule);
    }
}
