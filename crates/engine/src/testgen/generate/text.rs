//! Writing text that meets its keys.

use support::text::quote;

use super::builder::{Builder, Built, MAX_EARLIER, Model};
use super::context::Quantity;
use super::spell::{Speller, characters_in};
use crate::input::read;
use crate::spec::expr::Value;
use crate::spec::format::{NodeId, UNBOUNDED};

impl Builder<'_> {
    pub(super) fn text(&mut self, node: NodeId, pattern: NodeId, model: Model<'_>) -> Built {
        let start = self.out.len();
        let allowed = self.context.length(node);
        match self.kept_text(node, allowed, model)? {
            Some(text) => self.out.extend(text),
            None => self.new_text(node, pattern, allowed)?,
        }
        if !model.is_some_and(|model| self.is_forced(model)) {
            self.mend_text(node, start);
        }
        Ok(())
    }

    fn new_text(&mut self, node: NodeId, pattern: NodeId, allowed: Quantity) -> Built {
        let format = self.format;
        if let Some(earlier) = self.choices.repeated(&self.earlier_texts)
            && allowed.allows(characters_in(earlier))
            && read::matched_length(format, pattern, earlier) == Some(earlier.len())
        {
            self.out.extend(earlier);
            return Ok(());
        }
        let start = self.out.len();
        let affordable = self.affordable_text(node, allowed);
        let context = &self.context;
        let memory = context.unique_memory(node);
        let is_new = |word: &[u8]| {
            memory.is_none_or(|memory| {
                !context
                    .constraints
                    .has_seen(memory, &Value::Text(word.into()))
            })
        };
        let mut speller = Speller {
            analysis: context.analysis,
            choices: &mut self.choices,
            out: &mut self.out,
            later: context.later_items(node),
        };
        if speller.text(node, affordable, is_new).is_none() {
            let pattern = quote(format.written(node));
            return Err(format!("no text of a fitting length matches {pattern}"));
        }
        if self.choices.repeats && self.earlier_texts.len() < MAX_EARLIER {
            self.earlier_texts.push(self.out[start..].to_vec());
        }
        Ok(())
    }

    /// Those of the `allowed` lengths that keep the input within its budget.
    pub(super) fn affordable_text(&mut self, node: NodeId, allowed: Quantity) -> Quantity {
        let possible = self.context.analysis.places[node].lengths;
        let least = allowed.least.max(possible.least);
        let mut most = allowed.most;
        if let Some(most) = most.as_mut().filter(|most| **most >= least) {
            *most = self.within_budget(node, least, possible.most.min(*most));
        }
        if let Some(room) = self.room_for_text(node, most.unwrap_or(UNBOUNDED)) {
            most = Some(room.max(least));
        }
        Quantity { most, ..allowed }
    }

    /// The text that the model or a key gives, if one does.
    fn kept_text(
        &mut self,
        node: NodeId,
        allowed: Quantity,
        model: Model<'_>,
    ) -> Built<Option<Vec<u8>>> {
        let old = model.map(|model| model.text());
        if model.is_some_and(|model| self.is_forced(model)) {
            return Ok(old.map(Vec::from));
        }
        let old_value = old.as_deref().map(|text| Value::Text(text.into()));
        if let Some(Value::Text(text)) = self.dictated(node, old_value.as_ref())? {
            return Ok(Some(text.to_vec()));
        }
        Ok(old.and_then(|text| resized(&text, allowed)))
    }
}

/// `text`, cut short or lengthened with its own last character to fit. `None` if it is empty.
fn resized(text: &[u8], allowed: Quantity) -> Option<Vec<u8>> {
    let mut characters: Vec<char> = str::from_utf8(text).ok()?.chars().collect();
    let last = *characters.last()?;
    let length = (characters.len() as u64).min(allowed.most.unwrap_or(UNBOUNDED));
    characters.resize(length.max(allowed.least) as usize, last);
    Some(String::from_iter(characters).into_bytes())
}
