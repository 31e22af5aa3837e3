//! Refuses a key on the wrong kind of rule, such as `range` on text, or on one that nests inside
//! itself where the key cannot follow it.

use std::ops::Range;

use support::text::quote;

use super::KeyBinder;
use super::scope::NUMBER_ADVICE;
use crate::spec::format::keys::RuleKeys;
use crate::spec::format::{Format, Kind, List, NumberKind, Result, Use, UseId, Written};

const LIST_ADVICE: &str = "a list repeats one rule, with only literals beside it: \
                           `x*`, `x ~ (\" \" ~ x)*` or `(!end ~ x)*`";

/// Checks the keys of the binder's rule against its `places`, of which there is at least one.
pub(super) fn check(binder: &KeyBinder<'_>, places: &[UseId]) -> Result<()> {
    let placement = Placement {
        binder,
        format: binder.format,
        keys: binder.keys,
        places,
    };
    // What a rule holds is the same at every place.
    let any_place = &binder.format.uses[places[0]];
    placement.check_number_keys(any_place)?;
    placement.check_length(any_place)?;
    placement.check_words(any_place)?;
    placement.check_across()?;
    placement.check_when()?;
    placement.check_item_keys()?;
    placement.check_comparing_keys()
}

/// The keys of one rule, and the places where it is used.
struct Placement<'p> {
    binder: &'p KeyBinder<'p>,
    format: &'p Format,
    keys: &'p RuleKeys,
    places: &'p [UseId],
}

impl Placement<'_> {
    /// Refuses `key`, if the rule has it, since the rule is not what the key `needs`.
    fn refuse<T>(&self, key: Option<&Written<T>>, needs: &str, advice: &str) -> Result<()> {
        let Some(key) = key else {
            return Ok(());
        };
        let name = self.binder.name();
        let message = format!("`{}` is for {needs}, and {name} is not one", key.key);
        Err(self.binder.error(key, message).note(advice))
    }

    fn check_number_keys(&self, place: &Use) -> Result<()> {
        if place.number.is_none() {
            let needs = "a number";
            self.refuse(self.keys.range.as_ref(), needs, NUMBER_ADVICE)?;
            self.refuse(self.keys.equals.as_ref(), needs, NUMBER_ADVICE)?;
            self.refuse(self.keys.order.as_ref(), needs, NUMBER_ADVICE)?;
        }
        if place.number != Some(NumberKind::Decimal) {
            let advice = "a decimal is a rule that is `{ decimal }`, and nothing more";
            self.refuse(self.keys.decimals.as_ref(), "a decimal", advice)?;
        }
        Ok(())
    }

    fn check_length(&self, place: &Use) -> Result<()> {
        let length = self.keys.length.as_ref();
        if place.number.is_some_and(|kind| kind != NumberKind::Digits) {
            let advice = "bound a number with `range`";
            self.refuse(length, "a piece of text or `digits`", advice)?;
        }
        if self.format.has_line_end(place.node) {
            let advice = "name the text before the `\"\\n\"` as a rule of its own";
            self.refuse(length, "text within a line", advice)?;
        }
        Ok(())
    }

    fn check_words(&self, place: &Use) -> Result<()> {
        if matches!(self.format.core_of(place), Kind::Text(_)) {
            return Ok(());
        }
        let needs = "a piece of text";
        let advice = "it has no number, no line end and no rule with keys inside";
        self.refuse(self.keys.words.first(), needs, advice)?;
        let needs = "a number or a piece of text";
        self.refuse(self.keys.interesting_texts.first(), needs, advice)
    }

    fn check_across(&self) -> Result<()> {
        let Some(across) = &self.keys.across else {
            return Ok(());
        };
        if self.keys.unique.is_none() && self.keys.order.is_none() {
            let message = "`across` does nothing without `unique` or `order`";
            return Err(self.binder.error(across, message));
        }
        let has_list = |&place: &UseId| self.binder.compared_list(place).is_some();
        if !self.places.iter().any(has_list) {
            let (item, name) = (quote(&across.text), self.binder.name());
            let message = format!("{item} is not the item of a list around {name}");
            return Err(self.binder.error(across, message));
        }
        Ok(())
    }

    fn check_when(&self) -> Result<()> {
        let format = self.format;
        let mut lists = self.binder.recursive_items();
        lists.extend(self.places.iter().filter_map(|&id| format.list_of(id)));
        if lists.iter().all(|&list| format.lists[list].max == 1) {
            return Ok(());
        }
        let when = self.keys.count.as_ref().filter(|count| count.key == "when");
        let advice = "for a longer list there is `count = \"if(…, n, 0)\"`";
        self.refuse(when, "an optional item, such as `x?`", advice)
    }

    fn check_item_keys(&self) -> Result<()> {
        let is_item = |&place: &UseId| self.format.list_of(place).is_some();
        if self.places.iter().any(is_item) {
            return Ok(());
        }
        let needs = "a list's item";
        let advice = self.item_advice();
        if self.binder.recursive_items().is_empty() {
            self.refuse(self.keys.count.as_ref(), needs, &advice)?;
        }
        self.refuse(self.keys.polygon.as_ref(), needs, &advice)?;
        self.refuse(self.keys.same.first(), needs, &advice)?;
        self.refuse(self.keys.graph.as_ref(), needs, &advice)
    }

    /// Where a key that is for a list's item should go instead.
    fn item_advice(&self) -> String {
        let format = self.format;
        let node = format.uses[self.places[0]].node;
        if let Some(inner_list) = format.lists_within(node).next()
            && let Some(item) = format.uses[format.lists[inner_list].item].rule
        {
            let item = format.quoted(item);
            return format!("the key goes on the rule that repeats, such as {item}");
        }
        if self.is_repeated() {
            return format!(
                "{LIST_ADVICE}; name the repeated part as a rule, and put the key there"
            );
        }
        LIST_ADVICE.to_owned()
    }

    fn check_comparing_keys(&self) -> Result<()> {
        if self.is_repeated() {
            return Ok(());
        }
        let needs = "a rule inside a list";
        self.refuse(self.keys.unique.as_ref(), needs, LIST_ADVICE)?;
        self.refuse(self.keys.order.as_ref(), needs, LIST_ADVICE)
    }

    fn is_repeated(&self) -> bool {
        let is_in_list = |&place: &UseId| self.format.nearest_list(place).is_some();
        self.places.iter().any(is_in_list)
    }
}

/// Refuses the keys at `span` if they keep something for each level of a recursion, where one
/// memory would have to serve all the levels that are open.
pub(super) fn check_levels(format: &Format, span: &Range<usize>) -> Result<()> {
    let lists = format.lists.iter().filter(|list| has_memory(list));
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

fn has_memory(list: &List) -> bool {
    list.graph.is_some()
        || list.polygon.is_some()
        || !list.memories.is_empty()
        || !list.recalled.is_empty()
        || !list.expiring_pools.is_empty()
        || !list.delayed_pools.is_empty()
        || !list.series.is_empty()
        || !list.expiring_series.is_empty()
}
