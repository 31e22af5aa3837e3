//! Attaches each key to the places where its rule is used.
//!
//! With `row = { count = "n" }`, every list of `row`s gets that count. The name `n` becomes the
//! variable "the latest `n`", and each use of `n` is marked so that the reader keeps its value.
//! A key is refused if it could have no effect, or names something that is not yet read.
//!
//! - `placement` checks that each key is on a rule of the right kind;
//! - `formula` checks the types in an expression, and folds its constants;
//! - `scope` resolves a name, and has the reader keep its value for as long as it is needed.

mod formula;
mod placement;
mod scope;

use std::collections::HashMap;

use formula::{bind_as, constant_interval};
use scope::{Moment, Scope, Type, keep_if_text, keep_pool, not_yet_read, read_by};
use support::diagnostic::Diagnostic;
use support::number::{MAX_DECIMAL_DIGITS, Number};
use support::text::quote;

use super::keys::{Among, GraphKey, Keys, RuleKeys, WrittenBounds, WrittenExpr};
use super::{
    Format, Formula, Graph, KeyBounds, KeyCheck, ListId, MAX_NESTING, MemoryId, NodeId, Nodes,
    NumberKind, Ordinal, Polygon, PoolId, Result, RuleId, UNBOUNDED, UseId, Written,
};
use crate::spec::expr::{Bounds, Interval};

/// The most that keys, times the places that they apply to, may come to.
const MAX_BINDINGS: usize = 10_000;

pub(super) fn bind(format: &mut Format, all_keys: &Keys) -> Result<()> {
    let mut bindings = 0;
    for (rule, keys) in all_keys.iter_enumerated() {
        let Some(span) = &keys.span else { continue };
        let places: Vec<UseId> = format.uses_of(rule).collect();
        if places.is_empty() {
            let name = format.quoted(rule);
            let message = format!("`file` never reads {name}, so its keys would do nothing");
            let advice = "a rule that only a lookahead calls is not read either";
            return Err(format.manifest.error(span, message).note(advice));
        }
        bindings += places.len() * bindings_per_place(keys);
        if bindings > MAX_BINDINGS {
            let message = format!("the keys apply in more than the limit of {MAX_BINDINGS} places");
            return Err(format.manifest.error(span, message));
        }
        let mut binder = KeyBinder {
            format,
            all_keys,
            rule,
            keys,
            shared_memories: HashMap::new(),
        };
        placement::check(&binder, &places)?;
        for place in places {
            binder.bind_value_keys(place)?;
            binder.bind_comparing_keys(place)?;
            binder.bind_item_keys(place)?;
        }
        binder.bind_recursive_calls()?;
        placement::check_levels(format, span)?;
    }
    Ok(())
}

/// The bindings at one place: one for each expression of the keys that take a list, and one for all
/// the others.
fn bindings_per_place(keys: &RuleKeys) -> usize {
    let fields = keys.unique.as_ref().map_or(0, |unique| unique.value.len());
    1 + keys.asserts.len() + keys.same.len() + keys.interesting.len() + fields
}

/// Binds the keys of one rule.
struct KeyBinder<'a> {
    format: &'a mut Format,
    all_keys: &'a Keys,
    rule: RuleId,
    keys: &'a RuleKeys,
    /// The memory of each key along each list, which the rule's places in that list share.
    shared_memories: HashMap<(ListId, &'static str), MemoryId>,
}

/// The values that a number may have, as far as that is known without an input.
struct NumberDomain {
    range: Interval,
    /// The most decimal places.
    scale: u32,
}

impl NumberDomain {
    fn contains(&self, number: &Number) -> bool {
        self.range.contains(number) && number.floor(self.scale) == *number
    }
}

impl KeyBinder<'_> {
    fn error<T>(&self, key: &Written<T>, message: impl AsRef<str>) -> Diagnostic {
        self.format.manifest.error(&key.span, message)
    }

    /// The rule's name, in quotes.
    fn name(&self) -> String {
        self.format.quoted(self.rule)
    }

    /// The list that `unique` and `order` run along at `place`.
    fn compared_list(&self, place: UseId) -> Option<ListId> {
        let node = self.format.uses[place].node;
        match &self.keys.across {
            Some(across) => self.format.nearest_list_of(across.value, node),
            None => self.format.nearest_list(place),
        }
    }

    /// Binds an expression of any type.
    fn formula(&mut self, key: &WrittenExpr, moment: Moment) -> Result<Formula> {
        let mut scope = Scope::new(self.format, key, moment);
        let (bound, _) = formula::bind(&mut scope, &key.value)?;
        Ok(key.with(bound))
    }

    /// Binds an expression that must be of type `wanted`.
    fn typed_formula(
        &mut self,
        key: &WrittenExpr,
        moment: Moment,
        wanted: Type,
    ) -> Result<Formula> {
        let mut scope = Scope::new(self.format, key, moment);
        let bound = bind_as(&mut scope, &key.value, wanted)?;
        Ok(key.with(bound))
    }

    fn limits(&mut self, key: &WrittenBounds, moment: Moment) -> Result<KeyBounds> {
        let mut scope = Scope::new(self.format, key, moment);
        let mut bind_end = |end| bind_as(&mut scope, end, Type::Number);
        let bounds = match &key.value {
            Bounds::Exactly(value) => Bounds::Exactly(bind_end(value)?),
            Bounds::Between {
                low,
                high,
                excludes_high,
            } => Bounds::Between {
                low: low.as_ref().map(&mut bind_end).transpose()?,
                high: high.as_ref().map(&mut bind_end).transpose()?,
                excludes_high: *excludes_high,
            },
        };
        Ok(key.with(bounds))
    }

    /// Binds the keys that look at one value.
    fn bind_value_keys(&mut self, place: UseId) -> Result<()> {
        let keys = self.keys;
        let node = self.format.uses[place].node;
        self.bind_bounds(place)?;
        let domain = self.domain(place)?;

        if let Some(equals) = &keys.equals {
            let value = self.value_in(&domain, equals, node)?;
            self.add_check(place, KeyCheck::Equals(value));
        }
        for interesting in &keys.interesting {
            let value = self.value_in(&domain, interesting, node)?;
            self.format.uses[place].interesting.push(value);
        }
        self.format.uses[place].interesting_texts = keys.interesting_texts.clone();
        self.format.uses[place].words = keys.words.clone();
        if let Some(among) = &keys.among {
            let pool = self.pool(among, node, Type::of(self.format, place))?;
            self.add_check(place, KeyCheck::Among(pool));
            keep_if_text(self.format, place);
        }
        for (index, assert) in keys.asserts.iter().enumerate() {
            let formula = self.typed_formula(assert, Moment::AtEndOf(place), Type::Truth)?;
            let ordinal = Ordinal::new(index, keys.asserts.len());
            self.add_check(place, KeyCheck::Assert { formula, ordinal });
        }
        Ok(())
    }

    fn add_check(&mut self, place: UseId, check: KeyCheck) {
        self.format.uses[place].checks.push(check);
    }

    fn bind_bounds(&mut self, place: UseId) -> Result<()> {
        let keys = self.keys;
        let node = self.format.uses[place].node;
        if let Some(decimals) = &keys.decimals {
            self.format.uses[place].decimals = Some(self.quantity(decimals, node)?);
        }
        if let Some(length) = &keys.length {
            self.format.uses[place].length = Some(self.quantity(length, node)?);
        }
        if let Some(range) = &keys.range {
            let range = self.limits(range, Moment::Before(node))?;
            self.format.uses[place].range = Some(range);
        }
        Ok(())
    }

    /// Binds the bounds on how many there are of something.
    fn quantity(&mut self, key: &WrittenBounds, before: NodeId) -> Result<KeyBounds> {
        let limits = self.limits(key, Moment::Before(before))?;
        for end in limits.value.ends() {
            if let Some(number) = end.constant_number()
                && (!number.is_integer() || number.is_negative())
            {
                let name = key.key;
                let message = format!("`{name}` must be a whole number, 0 or more, not {number}");
                return Err(self.error(key, message));
            }
        }
        if let Some(interval) = constant_interval(&limits)
            && (interval.is_empty(0) || interval.is_below(&Number::ZERO))
        {
            return Err(self.error(key, format!("the range {interval} is empty")));
        }
        Ok(limits)
    }

    /// What the bounds at `place` allow. Refuses a `range` that allows nothing.
    fn domain(&self, place: UseId) -> Result<NumberDomain> {
        let scale = self.scale(place)?;
        let rule = &self.format.uses[place];
        let range = rule.range.as_ref().and_then(constant_interval);
        let range = range.unwrap_or_default();
        let is_unsigned = rule.number == Some(NumberKind::Digits);
        if let Some(key) = &rule.range
            && (range.is_empty(scale) || (is_unsigned && range.is_below(&Number::ZERO)))
        {
            let message = format!("the range {range} is empty: no {} fits it", self.name());
            return Err(self.error(key, message));
        }
        Ok(NumberDomain { range, scale })
    }

    /// The most decimal places that the number at `place` may have.
    fn scale(&self, place: UseId) -> Result<u32> {
        let rule = &self.format.uses[place];
        if rule.number.is_none_or(NumberKind::is_whole) {
            return Ok(0);
        }
        if let Some(decimals) = &rule.decimals
            && let Some(interval) = constant_interval(decimals)
            && let Some(most) = interval.greatest(0).and_then(|most| most.to_i64())
        {
            if most > MAX_DECIMAL_DIGITS as i64 {
                let message = format!("a decimal is limited to {MAX_DECIMAL_DIGITS} digits");
                return Err(self.error(decimals, message));
            }
            return Ok(most as u32);
        }
        Ok(MAX_DECIMAL_DIGITS as u32)
    }

    /// A value for the number at `node`. Refuses a constant that lies outside its `domain`.
    fn value_in(
        &mut self,
        domain: &NumberDomain,
        key: &WrittenExpr,
        node: NodeId,
    ) -> Result<Formula> {
        let formula = self.typed_formula(key, Moment::Before(node), Type::Number)?;
        if let Some(number) = formula.value.constant_number()
            && !domain.contains(number)
        {
            return Err(self.error(key, format!("{} can never be {number}", self.name())));
        }
        Ok(formula)
    }

    /// The live values of the rule that `key` names, for a value of type `wanted` read at `user`.
    fn pool(&mut self, key: &Written<Among>, user: NodeId, wanted: Type) -> Result<PoolId> {
        let Among { rule, is_earlier } = key.value;
        let shared_list = is_earlier.then(|| self.shared_list(key, user));
        let shared_list = shared_list.transpose()?;
        let seen_from = shared_list.map_or(user, |list| self.format.lists[list].node);
        let mut sources = read_by(self.format, rule, Moment::Before(seen_from));
        if is_earlier {
            sources.extend(self.format.places_within(rule, seen_from));
        }
        sources.retain(|&source| !self.is_checked_among(source, rule));
        let Some(&first) = sources.first() else {
            return Err(not_yet_read(self.format, rule, &key.span));
        };
        let found = Type::of(self.format, first);
        if found != wanted {
            let source = self.format.quoted(rule);
            let message = format!("{source} is {found}, and {} is {wanted}", self.name());
            return Err(self.error(key, message));
        }
        let pool = keep_pool(self.format, rule, &sources, seen_from);
        if let Some(list) = shared_list {
            self.format.lists[list].delayed_pools.push(pool);
        }
        Ok(pool)
    }

    /// The nearest list around `user` whose items have the values that `earlier(…)` means.
    fn shared_list(&self, key: &Written<Among>, user: NodeId) -> Result<ListId> {
        let rule = key.value.rule;
        let has_source = |&list: &ListId| {
            let list = &self.format.lists[list];
            let mut places = self.format.places_within(rule, list.node);
            list.max > 1 && places.any(|place| !self.is_checked_among(place, rule))
        };
        let list = self.format.lists_around(user).find(has_source);
        list.ok_or_else(|| {
            let source = self.format.quoted(rule);
            let message = format!("no list around {} has a {source} in its items", self.name());
            let advice = "for the values of another list, drop `earlier`";
            self.error(key, message).note(advice)
        })
    }

    /// Whether `source`, a use of `rule`, is checked against the pool rather than added to it, as
    /// the `name` of `a = { name }` is when `a` has `among = "name"`.
    fn is_checked_among(&self, source: UseId, rule: RuleId) -> bool {
        let format = &*self.format;
        let around = format.uses_around(format.uses[source].node);
        around
            .filter_map(|outer| self.all_keys[format.uses[outer].rule?].among.as_ref())
            .any(|among| among.value.rule == rule)
    }

    /// Binds the keys that compare along a list, if `place` lies anywhere inside one.
    fn bind_comparing_keys(&mut self, place: UseId) -> Result<()> {
        let Some(list) = self.compared_list(place) else {
            return Ok(());
        };
        let keys = self.keys;
        if let Some(key) = &keys.order {
            let order = key.value;
            let memory = self.shared_memory(list, key.key);
            self.add_check(place, KeyCheck::Order { order, memory });
        }
        if let Some(key) = &keys.unique {
            let mut fields = Vec::new();
            for field in &key.value {
                fields.push(self.formula(field, Moment::AtEndOf(place))?);
            }
            // An `int` has one spelling, so its value can stand for its text.
            let rule = &mut self.format.uses[place];
            if fields.is_empty() && rule.number != Some(NumberKind::Int) {
                rule.keeps_text = true;
            }
            let memory = self.shared_memory(list, key.key);
            self.add_check(place, KeyCheck::Unique { fields, memory });
        }
        Ok(())
    }

    /// Binds the keys of a list's item, if `place` is one.
    fn bind_item_keys(&mut self, place: UseId) -> Result<()> {
        let Some(list) = self.format.list_of(place) else {
            return Ok(());
        };
        let keys = self.keys;
        if let Some(count) = &keys.count {
            self.bind_count(count, list)?;
        }
        for (index, same) in keys.same.iter().enumerate() {
            let check = KeyCheck::Same {
                formula: self.formula(same, Moment::AtEndOf(place))?,
                ordinal: Ordinal::new(index, keys.same.len()),
                memory: self.add_memory(list),
            };
            self.add_check(place, check);
        }
        if let Some(graph) = &keys.graph {
            self.format.lists[list].graph = Some(self.graph(&graph.value, list)?);
            self.add_check(place, KeyCheck::Edge(list));
        }
        if let Some(polygon) = &keys.polygon {
            let [x, y] = polygon.value.vertex.each_ref().map(|coordinate| {
                self.typed_formula(coordinate, Moment::AtEndOf(place), Type::Number)
            });
            self.format.lists[list].polygon = Some(Polygon {
                vertex: [x?, y?],
                shape: polygon.value.shape,
            });
            self.add_check(place, KeyCheck::Vertex(list));
        }
        Ok(())
    }

    fn add_memory(&mut self, list: ListId) -> MemoryId {
        let memory = self.format.memories.push(list);
        self.format.lists[list].memories.push(memory);
        memory
    }

    fn shared_memory(&mut self, list: ListId, key: &'static str) -> MemoryId {
        if let Some(&memory) = self.shared_memories.get(&(list, key)) {
            return memory;
        }
        let memory = self.add_memory(list);
        self.shared_memories.insert((list, key), memory);
        memory
    }

    fn bind_count(&mut self, key: &WrittenBounds, id: ListId) -> Result<()> {
        let node = self.format.lists[id].node;
        let count = self.quantity(key, node)?;
        let list = &mut self.format.lists[id];
        match constant_interval(&count) {
            Some(interval) => {
                let least = interval.least(0).map_or(0, to_count);
                let most = interval.greatest(0).map_or(UNBOUNDED, to_count);
                list.min = list.min.max(least);
                list.max = list.max.min(most);
            }
            None => list.is_driven = true,
        }
        list.count = Some(count);
        if list.min > list.max {
            let repetition = quote(self.format.written(node));
            let message = format!("the grammar's {repetition} can never have this count");
            return Err(self.error(key, message));
        }
        Ok(())
    }

    fn graph(&mut self, key: &GraphKey, list: ListId) -> Result<Graph> {
        let edges = &self.format.lists[list];
        let at_end_of_edge = Moment::AtEndOf(edges.item);
        let list_node = edges.node;
        let (nodes, node_type) = self.graph_nodes(&key.nodes, list_node)?;
        let [from, to] = &key.ends;
        let from = self.typed_formula(from, at_end_of_edge, node_type)?;
        let to = self.typed_formula(to, at_end_of_edge, node_type)?;
        let before_edges = Moment::Before(list_node);
        let root = key.root.as_ref();
        let root = root.map(|root| self.typed_formula(root, before_edges, node_type));
        let root = root.transpose()?;
        let mut degrees = Vec::new();
        for (degree, bounds) in &key.degrees {
            degrees.push((*degree, self.quantity(bounds, list_node)?));
        }
        Ok(Graph {
            nodes,
            ends: [from, to],
            shape: key.shape,
            root,
            degrees,
        })
    }

    /// The nodes of the graph whose list of edges is at `edges`, and their type.
    fn graph_nodes(&mut self, key: &WrittenBounds, edges: NodeId) -> Result<(Nodes, Type)> {
        if let Bounds::Exactly(expr) = &key.value
            && let Some(name) = expr.plain_name()
            && let Some(rule) = self.format.rule_named(name)
            && let Some(node_type) = self.listed_type(rule, edges)
        {
            let is_earlier = false;
            let pool = self.pool(&key.with(Among { rule, is_earlier }), edges, node_type)?;
            return Ok((Nodes::Pool(pool), node_type));
        }
        if let Bounds::Between { low, high, .. } = &key.value
            && low.is_some()
            && high.is_some()
        {
            let range = self.limits(key, Moment::Before(edges))?;
            return Ok((Nodes::Range(range), Type::Number));
        }
        let message =
            "`nodes` must be a range such as \"1..=n\", or a rule whose list names the nodes";
        Err(self.error(key, message))
    }

    /// The type of `rule`, if it repeats in some list that does not also hold the `edges`.
    fn listed_type(&self, rule: RuleId, edges: NodeId) -> Option<Type> {
        let format = &*self.format;
        for source in format.uses_of(rule) {
            if let Some(list) = format.nearest_list(source)
                && !format.is_within(edges, format.lists[list].node)
            {
                return Some(Type::of(format, source));
            }
        }
        None
    }

    /// The lists whose item is a recursive call of the rule.
    fn recursive_items(&self) -> Vec<ListId> {
        let format = &*self.format;
        let calls = format.uses.indices();
        let calls = calls.filter(|&id| format.uses[id].calls_again == Some(self.rule));
        calls.filter_map(|id| format.list_of(id)).collect()
    }

    /// Binds `depth`, and the `count` of each recursive call. The other keys are checked where it
    /// leads.
    fn bind_recursive_calls(&mut self) -> Result<()> {
        let keys = self.keys;
        if let Some(count) = &keys.count {
            for list in self.recursive_items() {
                self.bind_count(count, list)?;
            }
        }
        let Some(depth) = &keys.depth else {
            return Ok(());
        };
        let mut targets = self.format.recursive_uses();
        targets.retain(|&id| self.format.uses[id].rule == Some(self.rule));
        if targets.is_empty() {
            let name = self.name();
            let message = format!("`depth` is for a rule that calls itself, and {name} does not");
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

/// `number` as a count. One that is too large to count to is no bound at all.
fn to_count(number: Number) -> u64 {
    number.to_i64().map_or(UNBOUNDED, i64::unsigned_abs)
}
