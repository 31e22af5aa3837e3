//! How near an input comes to each bound.

use std::collections::BTreeMap;

use crate::spec::expr::{Bounds, Interval};
use crate::spec::format::{Format, Limits};
use crate::support::number::Number;

/// One end of one range in the spec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Bound {
    pub rule: String,
    pub key: &'static str,
    pub is_upper: bool,
    /// As the spec writes it.
    pub text: String,
    /// Where its key stands in `spec.toml`.
    position: usize,
}

impl Bound {
    /// Every bound of `format`, in the order of `spec.toml`.
    pub(crate) fn all(format: &Format) -> Vec<Self> {
        let of_rules =
            format.uses.iter().enumerate().flat_map(|(id, rule)| {
                [(id, &rule.range), (id, &rule.decimals), (id, &rule.length)]
            });
        let mut bounds = Vec::new();
        for (id, limits) in of_rules.chain(format.lists.iter().map(|list| (list.item, &list.count)))
        {
            let Some(
                limits @ Limits {
                    value:
                        Bounds::Between {
                            low,
                            high,
                            excludes_high,
                        },
                    ..
                },
            ) = limits
            else {
                continue;
            };
            let (before, after) = limits.text.split_once("..").unwrap_or_default();
            let below = if *excludes_high { "below " } else { "" };
            for (is_upper, end, text) in [
                (false, low, before.trim().to_owned()),
                (
                    true,
                    high,
                    format!("{below}{}", after.trim_start_matches('=').trim()),
                ),
            ] {
                if end.is_some() {
                    bounds.push(Self {
                        rule: format.name(id).to_owned(),
                        key: limits.key,
                        is_upper,
                        text,
                        position: limits.span.start,
                    });
                }
            }
        }
        bounds.sort_by_key(|bound| (bound.position, bound.is_upper));
        bounds.dedup();
        bounds
    }
}

/// The value that came nearest to a bound, and by how much it fell short.
#[derive(Clone, Debug)]
pub(crate) struct Approach {
    pub value: Number,
    pub gap: Number,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage(BTreeMap<(usize, bool), Approach>);

impl Coverage {
    pub(crate) fn nearest(&self, bound: &Bound) -> Option<&Approach> {
        self.0.get(&(bound.position, bound.is_upper))
    }

    /// Notes a `value` that has at most `scale` decimal places, if that is bounded.
    pub(crate) fn note(
        &mut self,
        limits: &Limits,
        interval: &Interval,
        value: &Number,
        scale: Option<u32>,
    ) {
        let ends = match scale {
            Some(scale) => [interval.least(scale), interval.greatest(scale)],
            None => [interval.low.clone(), interval.high.clone()],
        };
        for (is_upper, end) in [false, true].into_iter().zip(ends) {
            let Some(end) = end else { continue };
            let approach = Approach {
                value: value.clone(),
                gap: (&end - value).abs(),
            };
            let nearest = self
                .0
                .entry((limits.span.start, is_upper))
                .or_insert_with(|| approach.clone());
            if approach.gap < nearest.gap {
                *nearest = approach;
            }
        }
    }
}
