//! Going into a recursive call and coming back. Each level has its own counts and latest values.

use support::diagnostic::Diagnostic;
use support::text::counted;

use super::lists::ListState;
use super::{Constraints, Latest, Location, Span};
use crate::spec::format::{Demand, MAX_NESTING, NodeId, UseId};

/// What an outer level gets back.
pub(crate) struct Level {
    target: UseId,
    lists: Vec<ListState>,
    latest: Vec<Latest>,
}

impl Constraints<'_> {
    /// How many matches of the rule `id` are open inside the outermost.
    pub fn depth(&self, id: UseId) -> u64 {
        self.depths[id]
    }

    /// How many recursive calls are open.
    pub(crate) fn nesting(&self) -> u64 {
        self.nesting
    }

    /// Before another match of the rule at `target`. `None`, with a violation, past the limit.
    pub(crate) fn descend(&mut self, target: NodeId, location: Location) -> Option<Level> {
        let id = self.format.as_use(target)?;
        let rule = &self.format.uses[id];
        let recursive = rule.recursive.as_ref()?;
        let span = Span::new(location, location.offset + 1);
        if self.nesting == MAX_NESTING {
            let name = self.quoted_name(id);
            let message = format!("{name} is nested deeper than the limit of {MAX_NESTING} levels");
            self.add_violation(target, None, span, Diagnostic::error(message));
            return None;
        }
        if rule.depth == Some(self.depths[id]) {
            let name = self.quoted_name(id);
            let levels = counted(self.depths[id] + 1, "level");
            let most = self.depths[id];
            let message = format!("{name} is nested {levels} deep, above its maximum of {most}");
            self.add_violation(
                target,
                Some(Demand::Depth),
                span,
                Diagnostic::error(message),
            );
        }
        self.nesting += 1;
        self.depths[id] += 1;
        Some(Level {
            target: id,
            lists: recursive
                .lists
                .iter()
                .map(|&list| self.lists[list].clone())
                .collect(),
            latest: recursive
                .rules
                .iter()
                .map(|&rule| self.latest[rule].clone())
                .collect(),
        })
    }

    pub(crate) fn ascend(&mut self, level: Level) {
        self.nesting -= 1;
        self.depths[level.target] -= 1;
        let Some(recursive) = &self.format.uses[level.target].recursive else {
            return;
        };
        for (&list, state) in recursive.lists.iter().zip(level.lists) {
            self.lists[list] = state;
        }
        for (&rule, latest) in recursive.rules.iter().zip(level.latest) {
            self.latest[rule] = latest;
        }
    }
}
