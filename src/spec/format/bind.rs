//! Attaches each key to the places where its rule is used, and refuses one that could have no effect.

use index_vec::IndexVec;

use super::Ordinal;
use super::keys::{GraphKey, RuleKeys};
use super::scope::{Moment, NUMBER_ADVICE, NoValues, Type};
use super::{
    Check, Format, Graph, Limits, ListId, MemoryId, NodeId, Nodes, NumberKind, PoolId, Result,
    RuleId, UNBOUNDED, UseId, Written,
};
use crate::spec::expr::{Aspect, Bounds, Interval, Name};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::{MAX_DECIMAL_DIGITS, Number};
use crate::support::text::quote;

/// Keys times the places they apply to.
const MAX_BINDINGS: usize = 10_000;

const LIST_ADVICE: &str = "a list repeats one rule, with only literals beside it: `x*`, `x ~ (\" \" ~ x)*` or `(!end ~ x)*`";

pub(super) fn bind(format: &mut Format, all_keys: &IndexVec<RuleId, RuleKeys>) -> Result<()> {
    let mut bindings = 0;
    for (rule, keys) in all_keys.iter_enumerated() {
        let Some(span) = &keys.span else { continue };
        let places: Vec<UseId> = format.uses_of(rule).collect();
        if places.is_empty() {
            let message = format!(
                "`file` never reads {}, so its keys would do nothing",
                quote(&format.rules[rule])
            );
            return Err(format
                .manifest
                .error(span, message)
                .note("a rule that only a lookahead calls is not read either"));
        }
        let fields = keys.unique.as_ref().map_or(0, |unique| unique.value.len());
        bindings += places.len()
            * (1 + keys.asserts.len() + keys.same.len() + keys.interesting.len() + fields);
        if bindings > MAX_BINDINGS {
            return Err(format.manifest.error(
                span,
                format!("the keys apply in more than the limit of {MAX_BINDINGS} places"),
            ));
        }
        let mut binder = Binder {
            format,
            all_keys,
            rule,
            keys,
            memories: Vec::new(),
        };
        binder.check_kinds(&places)?;
        for place in places {
            binder.bind_value_keys(place)?;
            binder.bind_list_keys(place)?;
        }
    }
    Ok(())
}

struct Binder<'a> {
    format: &'a mut Format,
    all_keys: &'a IndexVec<RuleId, RuleKeys>,
    rule: RuleId,
    keys: &'a RuleKeys,
    /// Places of the rule within one list share what a key remembers.
    memories: Vec<(ListId, &'static str, MemoryId)>,
}

impl Binder<'_> {
    fn error<T>(&self, key: &Written<T>, message: impl AsRef<str>) -> Diagnostic {
        self.format.manifest.error(&key.span, message)
    }

    /// The list that `unique` and `order` run along at `place`.
    fn ordered_list(&self, place: UseId) -> Option<ListId> {
        let format = &*self.format;
        let Some(across) = &self.keys.across else {
            return format.nearest_list(place);
        };
        format
            .lists_around(format.uses[place].node)
            .find(|&list| format.uses[format.lists[list].item].rule == Some(across.value))
    }

    fn check_kinds(&self, places: &[UseId]) -> Result<()> {
        fn bare<T>(key: Option<&Written<T>>) -> Option<Written<()>> {
            key.map(|key| key.with(()))
        }
        let (keys, format) = (self.keys, &*self.format);
        let name = quote(&format.rules[self.rule]);
        let require =
            |holds: bool, keys: &[Option<Written<()>>], kind: &str, advice: &str| match keys
                .iter()
                .flatten()
                .next()
            {
                Some(key) if !holds => Err(self
                    .error(
                        key,
                        format!("`{}` is for {kind}, and {name} is not one", key.key),
                    )
                    .note(advice)),
                _ => Ok(()),
            };
        let first = &format.uses[places[0]];
        let for_numbers = [
            bare(keys.range.as_ref()),
            bare(keys.equals.as_ref()),
            bare(keys.order.as_ref()),
            bare(keys.interesting.first()),
        ];
        require(
            first.number.is_some(),
            &for_numbers,
            "a number",
            NUMBER_ADVICE,
        )?;
        let is_decimal = first.number == Some(NumberKind::Decimal);
        require(
            is_decimal,
            &[bare(keys.decimals.as_ref())],
            "a decimal",
            "a decimal is a rule that is `{ decimal }`, and nothing more",
        )?;
        let length = [bare(keys.length.as_ref())];
        require(
            matches!(first.number, None | Some(NumberKind::Digits)),
            &length,
            "a piece of text or `digits`",
            "bound a number with `range`",
        )?;
        require(
            !format.has_line_end(first.node),
            &length,
            "text within a line",
            "name the text before the `\"\\n\"` as a rule of its own",
        )?;

        if let Some(across) = &keys.across {
            if keys.unique.is_none() && keys.order.is_none() {
                return Err(self.error(across, "`across` does nothing without `unique` or `order`"));
            }
            if places
                .iter()
                .all(|&place| self.ordered_list(place).is_none())
            {
                return Err(self.error(
                    across,
                    format!(
                        "{} is not the item of a list around {name}",
                        quote(&across.text)
                    ),
                ));
            }
        }
        let is_optional = places
            .iter()
            .filter_map(|&place| format.list_of(place))
            .all(|list| format.lists[list].max == 1);
        let when = bare(keys.count.as_ref().filter(|count| count.key == "when"));
        require(
            is_optional,
            &[when],
            "an optional item, such as `x?`",
            "for a longer list there is `count = \"if(…, n, 0)\"`",
        )?;

        let is_item = places.iter().any(|&place| format.list_of(place).is_some());
        let is_repeated = places
            .iter()
            .any(|&place| self.format.nearest_list(place).is_some());
        let inner_list = format
            .subtree(first.node)
            .find_map(|node| format.as_list(node))
            .filter(|&list| format.uses[format.lists[list].item].rule.is_some());
        let advice = if let Some(list) = inner_list {
            format!(
                "the key goes on the rule that repeats, such as {}",
                quote(format.name(format.lists[list].item))
            )
        } else if is_repeated {
            format!("{LIST_ADVICE}; name the repeated part as a rule, and put the key there")
        } else {
            LIST_ADVICE.to_owned()
        };
        require(
            is_item,
            &[
                bare(keys.count.as_ref()),
                bare(keys.same.first()),
                bare(keys.graph.as_ref()),
            ],
            "a list's item",
            &advice,
        )?;
        require(
            is_repeated,
            &[bare(keys.unique.as_ref()), bare(keys.order.as_ref())],
            "a rule inside a list",
            LIST_ADVICE,
        )
    }

    fn bind_value_keys(&mut self, place: UseId) -> Result<()> {
        let (keys, node) = (self.keys, self.format.uses[place].node);
        let decimals = keys
            .decimals
            .as_ref()
            .map(|decimals| self.quantity(decimals, node))
            .transpose()?;
        let length = keys
            .length
            .as_ref()
            .map(|length| self.quantity(length, node))
            .transpose()?;
        let range = keys
            .range
            .as_ref()
            .map(|range| self.format.limits(range, Moment::Before(node)))
            .transpose()?;
        let known_range = range.as_ref().and_then(constant).unwrap_or_default();
        let places = match self.format.uses[place].number {
            Some(NumberKind::Decimal) => decimals
                .as_ref()
                .and_then(constant)
                .and_then(|decimals| decimals.greatest(0)?.to_i64()),
            _ => Some(0),
        };
        if let Some(decimals) = decimals
            .as_ref()
            .filter(|_| places.is_some_and(|places| places > MAX_DECIMAL_DIGITS as i64))
        {
            return Err(self.error(
                decimals,
                format!("a decimal is limited to {MAX_DECIMAL_DIGITS} digits"),
            ));
        }
        let scale = places.map_or(MAX_DECIMAL_DIGITS as u32, |places| places as u32);
        let is_unsigned = self.format.uses[place].number == Some(NumberKind::Digits);
        if let Some(range) = range.as_ref().filter(|_| {
            known_range.is_empty(scale) || (is_unsigned && known_range.is_below(&Number::ZERO))
        }) {
            return Err(self.error(
                range,
                format!(
                    "the range {known_range} is empty: no {} fits it",
                    quote(self.format.name(place))
                ),
            ));
        }

        let mut checks = Vec::new();
        let mut interesting = Vec::new();
        for value in keys.equals.iter().chain(&keys.interesting) {
            let value = self
                .format
                .formula(value, Moment::Before(node), Some(Type::Number))?;
            if let Some(number) = value.value.constant().and_then(|value| value.number())
                && (!known_range.contains(number) || number.floor(scale) != *number)
            {
                return Err(self.error(
                    &value,
                    format!("{} can never be {number}", quote(self.format.name(place))),
                ));
            }
            if value.key == "equals" {
                checks.push(Check::Equals(value))
            } else {
                interesting.push(value)
            }
        }
        if let Some(among) = &keys.among {
            checks.push(Check::Among(self.pool(
                among,
                node,
                self.format.type_of(place),
            )?));
        }
        for (index, assert) in keys.asserts.iter().enumerate() {
            let formula = self
                .format
                .formula(assert, Moment::AtEndOf(place), Some(Type::Truth))?;
            let ordinal = Ordinal::new(index, keys.asserts.len());
            checks.push(Check::Assert { formula, ordinal });
        }
        let bound = &mut self.format.uses[place];
        bound.keeps_text |= keys.among.is_some() && bound.number.is_none();
        (
            bound.range,
            bound.decimals,
            bound.length,
            bound.checks,
            bound.interesting,
        ) = (range, decimals, length, checks, interesting);
        Ok(())
    }

    fn bind_list_keys(&mut self, place: UseId) -> Result<()> {
        let (keys, at_end) = (self.keys, Moment::AtEndOf(place));
        let mut checks = Vec::new();
        if let Some(list) = self.ordered_list(place) {
            if let Some(order) = &keys.order {
                checks.push(Check::Order {
                    order: order.value,
                    memory: self.shared_memory(list, order.key),
                });
            }
            if let Some(unique) = &keys.unique {
                let fields = unique
                    .value
                    .iter()
                    .map(|field| self.format.formula(field, at_end, None))
                    .collect::<Result<Vec<_>>>()?;
                // An `int` has one spelling, so its value can stand for its text.
                self.format.uses[place].keeps_text |=
                    fields.is_empty() && self.format.uses[place].number != Some(NumberKind::Int);
                checks.push(Check::Unique {
                    fields,
                    memory: self.shared_memory(list, unique.key),
                });
            }
        }
        if let Some(list) = self.format.list_of(place) {
            if let Some(count) = &keys.count {
                self.count(list, count)?;
            }
            for (index, same) in keys.same.iter().enumerate() {
                checks.push(Check::Same {
                    formula: self.format.formula(same, at_end, None)?,
                    ordinal: Ordinal::new(index, keys.same.len()),
                    memory: self.memory(list),
                });
            }
            if let Some(graph) = &keys.graph {
                self.format.lists[list].graph = Some(self.graph(&graph.value, list)?);
                checks.push(Check::Edge(list));
            }
        }
        self.format.uses[place].checks.extend(checks);
        Ok(())
    }

    fn memory(&mut self, list: ListId) -> MemoryId {
        let memory = self.format.memories.push(list);
        self.format.lists[list].memories.push(memory);
        memory
    }

    fn shared_memory(&mut self, list: ListId, key: &'static str) -> MemoryId {
        if let Some(&(.., memory)) = self
            .memories
            .iter()
            .find(|known| (known.0, known.1) == (list, key))
        {
            return memory;
        }
        let memory = self.memory(list);
        self.memories.push((list, key, memory));
        memory
    }

    /// Bounds on how many there are of something.
    fn quantity(&mut self, written: &Written<Bounds<Name>>, before: NodeId) -> Result<Limits> {
        let limits = self.format.limits(written, Moment::Before(before))?;
        let ends = limits.value.low().into_iter().chain(limits.value.high());
        if let Some(bad) = ends
            .filter_map(|end| end.constant()?.number())
            .find(|end| !end.is_integer() || end.is_negative())
        {
            return Err(self.error(
                written,
                format!(
                    "`{}` must be a whole number, 0 or more, not {bad}",
                    written.key
                ),
            ));
        }
        match constant(&limits) {
            Some(interval) if interval.is_empty(0) || interval.is_below(&Number::ZERO) => {
                Err(self.error(written, format!("the range {interval} is empty")))
            }
            _ => Ok(limits),
        }
    }

    fn count(&mut self, id: ListId, written: &Written<Bounds<Name>>) -> Result<()> {
        let count = self.quantity(written, self.format.lists[id].node)?;
        let known = constant(&count);
        let list = &mut self.format.lists[id];
        if let Some(interval) = &known {
            let end = |end: Number| end.to_i64().map_or(UNBOUNDED, i64::unsigned_abs);
            list.min = list.min.max(interval.least(0).map_or(0, end));
            list.max = list.max.min(interval.greatest(0).map_or(UNBOUNDED, end));
        }
        (list.count, list.is_driven) = (Some(count), known.is_none());
        if list.min > list.max {
            let node = list.node;
            return Err(self.error(
                written,
                format!(
                    "the grammar's {} can never have this count",
                    quote(self.format.written(node))
                ),
            ));
        }
        Ok(())
    }

    fn graph(&mut self, key: &GraphKey, list: ListId) -> Result<Graph> {
        let (list_node, item) = (self.format.lists[list].node, self.format.lists[list].item);
        let named = match &key.nodes.value {
            Bounds::Exactly(nodes) => nodes
                .variable()
                .filter(|name| name.aspect == Aspect::Latest)
                .and_then(|name| self.format.rule_named(&name.rule)),
            Bounds::Between { .. } => None,
        };
        let listed = named.and_then(|rule| {
            self.format.uses_of(rule).find(|&source| {
                self.format.nearest_list(source).is_some_and(|list| {
                    !self
                        .format
                        .subtree(self.format.lists[list].node)
                        .contains(&list_node)
                })
            })
        });
        let (nodes, kind) = match (named.zip(listed), &key.nodes.value) {
            (Some((rule, source)), _) => {
                let kind = self.format.type_of(source);
                (
                    Nodes::Pool(self.pool(&key.nodes.with(rule), list_node, kind)?),
                    kind,
                )
            }
            (
                None,
                Bounds::Between {
                    low: Some(_),
                    high: Some(_),
                    ..
                },
            ) => (
                Nodes::Range(self.format.limits(&key.nodes, Moment::Before(list_node))?),
                Type::Number,
            ),
            _ => {
                return Err(self.error(
                    &key.nodes,
                    "`nodes` must be a range such as \"1..=n\", or a rule whose list names the nodes",
                ));
            }
        };
        let [from, to] = key
            .ends
            .each_ref()
            .map(|end| self.format.formula(end, Moment::AtEndOf(item), Some(kind)));
        Ok(Graph {
            nodes,
            ends: [from?, to?],
            shape: key.shape,
        })
    }

    /// The live values of the rule that `key` names, for a value of type `kind` read at `user`.
    fn pool(&mut self, key: &Written<RuleId>, user: NodeId, kind: Type) -> Result<PoolId> {
        let (format, rule) = (&*self.format, key.value);
        // In `a = { name }` with `among = "name"`, that `name` is being checked, not offered.
        let is_checked = |outer: UseId| {
            format.uses[outer]
                .rule
                .and_then(|outer| self.all_keys[outer].among.as_ref())
                .is_some_and(|among| among.value == rule)
        };
        let mut sources = format.read_by(rule, Moment::Before(user));
        sources.retain(|&source| !format.uses_around(format.uses[source].node).any(is_checked));
        let found = format.type_of(
            *sources
                .first()
                .ok_or_else(|| format.unread(rule, &key.span))?,
        );
        if found != kind {
            let (source, own) = (quote(&format.rules[rule]), quote(&format.rules[self.rule]));
            return Err(self.error(
                key,
                format!(
                    "{source} is {}, and {own} is {}",
                    found.described(),
                    kind.described()
                ),
            ));
        }
        Ok(self.format.pool(rule, &sources, user))
    }
}

/// The interval, if it does not depend on the input.
fn constant(limits: &Limits) -> Option<Interval> {
    limits.value.interval(&NoValues).ok()
}
