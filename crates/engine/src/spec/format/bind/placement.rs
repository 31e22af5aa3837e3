//! Refuses a key on the wrong kind of rule, such as `range` on text.

use support::text::quote;

use super::Binder;
use super::types::NUMBER_ADVICE;
use crate::spec::format::{Kind, NumberKind, Result, Use, UseId, Written};

const LIST_ADVICE: &str = "a list repeats one rule, with only literals beside it: \
                           `x*`, `x ~ (\" \" ~ x)*` or `(!end ~ x)*`";

impl Binder<'_> {
    /// `places` are all the uses of the rule, of which there is at least one.
    pub(super) fn check_placement(&self, places: &[UseId]) -> Result<()> {
        // What a rule holds is the same at every place.
        let any_place = &self.format.uses[places[0]];
        self.check_number_keys(any_place)?;
        self.check_length(any_place)?;
        self.check_words(any_place)?;
        self.check_across(places)?;
        self.check_when(places)?;
        self.check_item_keys(places)?;
        self.check_comparing_keys(places)
    }

    /// Refuses `key`, if the rule has it, since the rule is not what the key `needs`.
    fn refuse<T>(&self, key: Option<&Written<T>>, needs: &str, advice: &str) -> Result<()> {
        let Some(key) = key else {
            return Ok(());
        };
        let message = format!(
            "`{}` is for {needs}, and {} is not one",
            key.key,
            self.name()
        );
        Err(self.error(key, message).note(advice))
    }

    fn check_number_keys(&self, place: &Use) -> Result<()> {
        let keys = self.keys;
        if place.number.is_none() {
            let needs = "a number";
            self.refuse(keys.range.as_ref(), needs, NUMBER_ADVICE)?;
            self.refuse(keys.equals.as_ref(), needs, NUMBER_ADVICE)?;
            self.refuse(keys.order.as_ref(), needs, NUMBER_ADVICE)?;
        }
        if place.number != Some(NumberKind::Decimal) {
            let advice = "a decimal is a rule that is `{ decimal }`, and nothing more";
            self.refuse(keys.decimals.as_ref(), "a decimal", advice)?;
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
        let mut inside = self.format.subtree(place.node);
        let core = inside.find(|&node| self.format.as_use(node).is_none());
        if core.is_some_and(|core| matches!(self.format.nodes[core].kind, Kind::Text(_))) {
            return Ok(());
        }
        let needs = "a piece of text";
        let advice = "it has no number, no line end and no rule with keys inside";
        self.refuse(self.keys.words.first(), needs, advice)?;
        let needs = "a number or a piece of text";
        self.refuse(self.keys.interesting_texts.first(), needs, advice)
    }

    fn check_across(&self, places: &[UseId]) -> Result<()> {
        let Some(across) = &self.keys.across else {
            return Ok(());
        };
        if self.keys.unique.is_none() && self.keys.order.is_none() {
            return Err(self.error(across, "`across` does nothing without `unique` or `order`"));
        }
        let has_list = |&place: &UseId| self.compared_list(place).is_some();
        if !places.iter().any(has_list) {
            let item = quote(&across.text);
            let message = format!("{item} is not the item of a list around {}", self.name());
            return Err(self.error(across, message));
        }
        Ok(())
    }

    fn check_when(&self, places: &[UseId]) -> Result<()> {
        let format = &*self.format;
        let lists = places.iter().filter_map(|&place| format.list_of(place));
        if lists
            .chain(self.recursive_items())
            .all(|list| format.lists[list].max == 1)
        {
            return Ok(());
        }
        let when = self.keys.count.as_ref().filter(|count| count.key == "when");
        let advice = "for a longer list there is `count = \"if(…, n, 0)\"`";
        self.refuse(when, "an optional item, such as `x?`", advice)
    }

    fn check_item_keys(&self, places: &[UseId]) -> Result<()> {
        let is_item = |&place: &UseId| self.format.list_of(place).is_some();
        if places.iter().any(is_item) {
            return Ok(());
        }
        let needs = "a list's item";
        let advice = self.item_advice(places);
        if self.recursive_items().is_empty() {
            self.refuse(self.keys.count.as_ref(), needs, &advice)?;
        }
        self.refuse(self.keys.polygon.as_ref(), needs, &advice)?;
        self.refuse(self.keys.same.first(), needs, &advice)?;
        self.refuse(self.keys.graph.as_ref(), needs, &advice)
    }

    /// Where a key that is for a list's item should go instead.
    fn item_advice(&self, places: &[UseId]) -> String {
        let format = &*self.format;
        let node = format.uses[places[0]].node;
        if let Some(inner_list) = format.lists_within(node).next()
            && let Some(item) = format.uses[format.lists[inner_list].item].rule
        {
            let item = quote(&format.rules[item]);
            return format!("the key goes on the rule that repeats, such as {item}");
        }
        if self.is_repeated(places) {
            return format!(
                "{LIST_ADVICE}; name the repeated part as a rule, and put the key there"
            );
        }
        LIST_ADVICE.to_owned()
    }

    fn check_comparing_keys(&self, places: &[UseId]) -> Result<()> {
        if self.is_repeated(places) {
            return Ok(());
        }
        let needs = "a rule inside a list";
        self.refuse(self.keys.unique.as_ref(), needs, LIST_ADVICE)?;
        self.refuse(self.keys.order.as_ref(), needs, LIST_ADVICE)
    }

    fn is_repeated(&self, places: &[UseId]) -> bool {
        let is_in_list = |&place: &UseId| self.format.nearest_list(place).is_some();
        places.iter().any(is_in_list)
    }
}
