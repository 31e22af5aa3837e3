//! Attaches each key to the places where its rule is used.
//!
//! With `row = { count = "n" }`, every list of `row`s gets that count. The name `n` becomes the
//! variable "the latest `n`", and each use of `n` is marked so that the reader keeps its value.
//! A key is refused if it could have no effect, or names something that is not yet read.
//!
//! - `placement` checks that each key is on a rule of the right kind;
//! - `values` binds the keys that look at one value, and `lists` those that look along a list;
//! - `formula` checks the `types` in an expression, and has `scope` resolve its names;
//! - `subscript` resolves `x[i]`, and `tally` a total of an expression, such as `count(x > 0)`;
//! - `recursive` has what is special about a rule that calls itself;
//! - `lifetime` knows what has been read by a given moment, and has the reader keep it.

mod formula;
mod lifetime;
mod lists;
mod placement;
mod recursive;
mod scope;
mod types;
mod values;

use support::diagnostic::Diagnostic;
use support::text::quote;

use super::keys::{Keys, RuleKeys};
use super::{Format, ListId, MemoryId, Result, RuleId, UseId, Written};

/// Keys times the places they apply to.
const MAX_BINDINGS: usize = 10_000;

pub(super) fn bind(format: &mut Format, all_keys: &Keys) -> Result<()> {
    let mut bindings = 0;
    for (rule, keys) in all_keys.iter_enumerated() {
        let Some(span) = &keys.span else { continue };
        let places: Vec<UseId> = format.uses_of(rule).collect();
        if places.is_empty() {
            let name = quote(&format.rules[rule]);
            let message = format!("`file` never reads {name}, so its keys would do nothing");
            let advice = "a rule that only a lookahead calls is not read either";
            return Err(format.manifest.error(span, message).note(advice));
        }
        bindings += places.len() * bindings_per_place(keys);
        if bindings > MAX_BINDINGS {
            let message = format!("the keys apply in more than the limit of {MAX_BINDINGS} places");
            return Err(format.manifest.error(span, message));
        }
        let mut binder = Binder {
            format,
            all_keys,
            rule,
            keys,
            shared_memories: Vec::new(),
        };
        binder.check_placement(&places)?;
        for place in places {
            binder.bind_value_keys(place)?;
            binder.bind_list_keys(place)?;
        }
        binder.bind_recursive_calls()?;
        recursive::check_levels(format, span)?;
    }
    Ok(())
}

/// One for each expression of the keys that take a list, and one for all the others.
fn bindings_per_place(keys: &RuleKeys) -> usize {
    let fields = keys.unique.as_ref().map_or(0, |unique| unique.value.len());
    1 + keys.asserts.len() + keys.same.len() + keys.interesting.len() + fields
}

/// Binds the keys of one rule.
struct Binder<'a> {
    format: &'a mut Format,
    all_keys: &'a Keys,
    rule: RuleId,
    keys: &'a RuleKeys,
    shared_memories: Vec<SharedMemory>,
}

/// Places of a rule within one list share what a key remembers.
struct SharedMemory {
    list: ListId,
    key: &'static str,
    memory: MemoryId,
}

impl Binder<'_> {
    fn error<T>(&self, key: &Written<T>, message: impl AsRef<str>) -> Diagnostic {
        self.format.manifest.error(&key.span, message)
    }

    /// The rule's name, in quotes.
    fn name(&self) -> String {
        quote(&self.format.rules[self.rule])
    }

    /// The list that `unique` and `order` run along at `place`.
    fn compared_list(&self, place: UseId) -> Option<ListId> {
        let node = self.format.uses[place].node;
        match &self.keys.across {
            Some(across) => self.format.nearest_list_of(across.value, node),
            None => self.format.nearest_list(place),
        }
    }
}
