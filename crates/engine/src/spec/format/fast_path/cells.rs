//! Describes a list's step as [`Cells`], if it is always one character.

use super::Cells;
use crate::spec::expr::Total;
use crate::spec::format::{Class, Format, Kind, List, NodeId, TotalId, Use};

/// Each tally is a pass of its own over the bytes.
const MAX_TALLIES: usize = 8;

pub(super) fn plan(format: &Format, list: &List) -> Option<Cells> {
    let &[item] = list.later_step() else {
        return None;
    };
    let mut planner = Planner {
        format,
        tallies: Vec::new(),
    };
    let class = planner.class_of(item, &Class::empty())?;
    if planner.tallies.len() > MAX_TALLIES {
        return None;
    }
    Some(Cells {
        class: class.without(&Class::of(['\n'])),
        tallies: planner.tallies,
    })
}

struct Planner<'a> {
    format: &'a Format,
    tallies: Vec<(u8, TotalId)>,
}

impl Planner<'_> {
    /// The single characters that reach `node` when earlier alternatives have `taken` some.
    fn class_of(&mut self, node: NodeId, taken: &Class) -> Option<Class> {
        let format = self.format;
        match &format.nodes[node].kind {
            Kind::Class(class) => Some(class.without(taken)),
            Kind::Literal(bytes) => {
                let text = str::from_utf8(bytes).ok()?;
                Some(Class::of_only_character(text)?.without(taken))
            }
            &Kind::Text(inner) => self.class_of(inner, taken),
            Kind::Choice(alternatives) => {
                let mut class = Class::empty();
                for &alternative in alternatives {
                    let added = self.class_of(alternative, &class.union(taken))?;
                    class = class.union(&added);
                }
                Some(class)
            }
            &Kind::Rule(id) => self.class_of_rule(&format.uses[id], taken),
            _ => None,
        }
    }

    /// `None` if anything but a `count(…)` looks at `rule`.
    fn class_of_rule(&mut self, rule: &Use, taken: &Class) -> Option<Class> {
        let is_count = |&total: &TotalId| self.format.totals[total].total == Total::Count;
        if rule.is_examined() || !rule.feeds.iter().all(is_count) {
            return None;
        }
        let class = self.class_of(rule.body, taken)?;
        for &total in &rule.feeds {
            for member in class.characters().take_while(char::is_ascii) {
                self.tallies.push((member as u8, total));
            }
        }
        Some(class)
    }
}
