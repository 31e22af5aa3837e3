//! Binds the keys that look at one value: `range`, `decimals`, `length`, `equals`, `interesting`,
//! `among` and `assert`.

use support::number::{MAX_DECIMAL_DIGITS, Number};
use support::text::quote;

use super::Binder;
use super::formula::constant_interval;
use super::lifetime::Moment;
use super::types::Type;
use crate::spec::expr::Interval;
use crate::spec::format::keys::{Among, WrittenBounds, WrittenExpr};
use crate::spec::format::{
    Check, Formula, Limits, ListId, NodeId, NumberKind, Ordinal, PoolId, Result, RuleId, UseId,
    Written,
};

/// The values that a number may have, as far as that is known without an input.
struct Domain {
    range: Interval,
    /// The most decimal places.
    scale: u32,
}

impl Domain {
    fn contains(&self, number: &Number) -> bool {
        self.range.contains(number) && number.floor(self.scale) == *number
    }
}

impl Binder<'_> {
    pub(super) fn bind_value_keys(&mut self, place: UseId) -> Result<()> {
        let keys = self.keys;
        let node = self.format.uses[place].node;
        self.bind_bounds(place)?;
        let domain = self.domain(place)?;

        if let Some(equals) = &keys.equals {
            let value = self.value_in(&domain, equals, node)?;
            self.add_check(place, Check::Equals(value));
        }
        for interesting in &keys.interesting {
            let value = self.value_in(&domain, interesting, node)?;
            self.format.uses[place].interesting.push(value);
        }
        self.format.uses[place].interesting_texts = keys.interesting_texts.clone();
        self.format.uses[place].words = keys.words.clone();
        if let Some(among) = &keys.among {
            let pool = self.pool(among, node, self.format.type_of(place))?;
            self.add_check(place, Check::Among(pool));
            self.format.keep_if_text(place);
        }
        for (index, assert) in keys.asserts.iter().enumerate() {
            let formula = self
                .format
                .typed_formula(assert, Moment::AtEndOf(place), Type::Truth)?;
            let ordinal = Ordinal::new(index, keys.asserts.len());
            self.add_check(place, Check::Assert { formula, ordinal });
        }
        Ok(())
    }

    pub(super) fn add_check(&mut self, place: UseId, check: Check) {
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
            let range = self.format.limits(range, Moment::Before(node))?;
            self.format.uses[place].range = Some(range);
        }
        Ok(())
    }

    /// Bounds on how many there are of something.
    pub(super) fn quantity(&mut self, key: &WrittenBounds, before: NodeId) -> Result<Limits> {
        let limits = self.format.limits(key, Moment::Before(before))?;
        for end in limits.value.ends() {
            if let Some(number) = end.constant_number()
                && (!number.is_integer() || number.is_negative())
            {
                let message = format!(
                    "`{}` must be a whole number, 0 or more, not {number}",
                    key.key
                );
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
    fn domain(&self, place: UseId) -> Result<Domain> {
        let scale = self.scale(place)?;
        let rule = &self.format.uses[place];
        let Some(key) = &rule.range else {
            let range = Interval::default();
            return Ok(Domain { range, scale });
        };
        let range = constant_interval(key).unwrap_or_default();
        let is_unsigned = rule.number == Some(NumberKind::Digits);
        if range.is_empty(scale) || (is_unsigned && range.is_below(&Number::ZERO)) {
            let message = format!("the range {range} is empty: no {} fits it", self.name());
            return Err(self.error(key, message));
        }
        Ok(Domain { range, scale })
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
    fn value_in(&mut self, domain: &Domain, key: &WrittenExpr, node: NodeId) -> Result<Formula> {
        let formula = self
            .format
            .typed_formula(key, Moment::Before(node), Type::Number)?;
        if let Some(number) = formula.value.constant_number()
            && !domain.contains(number)
        {
            return Err(self.error(key, format!("{} can never be {number}", self.name())));
        }
        Ok(formula)
    }

    /// The live values of the rule that `key` names, for a value of type `wanted` read at `user`.
    pub(super) fn pool(
        &mut self,
        key: &Written<Among>,
        user: NodeId,
        wanted: Type,
    ) -> Result<PoolId> {
        let Among { rule, is_earlier } = key.value;
        let mut sources = self.format.read_by(rule, Moment::Before(user));
        let shared_list = is_earlier
            .then(|| self.shared_list(key, user))
            .transpose()?;
        if let Some(list) = shared_list {
            let list_node = self.format.lists[list].node;
            sources = self.format.read_by(rule, Moment::Before(list_node));
            sources.extend(self.places_within(rule, list_node));
        }
        sources.retain(|&source| !self.is_checked_among(source, rule));
        let Some(&first) = sources.first() else {
            return Err(self.format.not_yet_read(rule, &key.span));
        };
        let found = self.format.type_of(first);
        if found != wanted {
            let source = quote(&self.format.rules[rule]);
            let message = format!("{source} is {found}, and {} is {wanted}", self.name());
            return Err(self.error(key, message));
        }
        let Some(list) = shared_list else {
            return Ok(self.format.add_pool(rule, &sources, user));
        };
        let pool = self
            .format
            .add_pool(rule, &sources, self.format.lists[list].node);
        self.format.lists[list].delayed_pools.push(pool);
        Ok(pool)
    }

    fn places_within(&self, rule: RuleId, node: NodeId) -> impl Iterator<Item = UseId> {
        let places = self.format.uses_within(node);
        places.filter(move |&id| self.format.uses[id].rule == Some(rule))
    }

    /// The nearest list around `user` whose items have the values that `earlier(…)` means.
    fn shared_list(&self, key: &Written<Among>, user: NodeId) -> Result<ListId> {
        let rule = key.value.rule;
        let has_source = |&list: &ListId| {
            let list = &self.format.lists[list];
            let mut places = self.places_within(rule, list.node);
            list.max > 1 && places.any(|place| !self.is_checked_among(place, rule))
        };
        self.format
            .lists_around(user)
            .find(has_source)
            .ok_or_else(|| {
                let source = quote(&self.format.rules[rule]);
                let message = format!("no list around {} has a {source} in its items", self.name());
                self.error(key, message)
                    .note("for the values of another list, drop `earlier`")
            })
    }

    /// Whether `source`, a use of `rule`, is checked against the pool rather than added to it, as
    /// the `name` of `a = { name }` is when `a` has `among = "name"`.
    fn is_checked_among(&self, source: UseId, rule: RuleId) -> bool {
        let format = &*self.format;
        for outer in format.uses_around(format.uses[source].node) {
            if let Some(outer_rule) = format.uses[outer].rule
                && let Some(among) = &self.all_keys[outer_rule].among
                && among.value.rule == rule
            {
                return true;
            }
        }
        false
    }
}
