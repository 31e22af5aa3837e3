//! The numbers and texts that are not drawn, since a key or a plan says what they are.

use support::text::quote;

use super::builder::{Builder, Built};
use crate::spec::expr::Value;
use crate::spec::format::{Check, NodeId, PoolId};

impl Builder<'_> {
    /// The value that `equals`, `among`, a shape or a full `distinct` leaves no choice about.
    pub(super) fn dictated(&mut self, node: NodeId, old: Option<&Value>) -> Built<Option<Value>> {
        if let Some(planned) = self.planned_value(node) {
            return Ok(Some(planned));
        }
        for check in self.context.checks_of(node) {
            match check {
                Check::Equals(formula) => {
                    let value = formula.value.value(&self.context.constraints);
                    return value
                        .map(Some)
                        .map_err(|_| format!("`{formula}` has no value"));
                }
                &Check::Among(pool) => return self.member_of(pool, node, old).map(Some),
                _ => {}
            }
        }
        match self.context.pool_to_repeat(node) {
            Some(pool) => self.member_of(pool, node, old).map(Some),
            None => Ok(None),
        }
    }

    fn member_of(&mut self, pool: PoolId, node: NodeId, old: Option<&Value>) -> Built<Value> {
        let constraints = &self.context.constraints;
        let values = constraints.pool(pool);
        if values.is_empty() {
            let name = quote(&self.format.rules[self.format.pools[pool]]);
            return Err(format!("there is no {name} to be among"));
        }
        if let Some(old) = old.filter(|old| constraints.is_in_pool(pool, old)) {
            return Ok(old.clone());
        }
        let later = self.context.later_items(node);
        Ok(values[self.choices.alternative(node, values.len(), later)].clone())
    }
}
