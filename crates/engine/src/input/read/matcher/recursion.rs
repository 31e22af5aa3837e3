//! Matching a recursive call.
//!
//! Each result is remembered. Otherwise `term ~ "+" ~ sum | term` would match every `term` twice,
//! and so take twice as long for each level of brackets.

use support::stack;

use super::{Extent, Fit, Matcher};
use crate::spec::format::{MAX_NESTING, NodeId};

impl Matcher<'_, '_> {
    pub(super) fn recursion(&mut self, target: NodeId, at: u64) -> Fit {
        let key = (target, at, self.mode, self.in_lookahead);
        if let Some(&(fit, furthest)) = self.input.memo.results.get(&key) {
            self.furthest = self.furthest.max(furthest);
            return fit;
        }
        // The reader will get this deep too, and report it. A lookahead has no such second reading.
        if self.nesting > MAX_NESTING {
            if self.in_lookahead {
                self.input
                    .exceed_limit("looks ahead through too many levels");
            }
            return Fit::SoFar;
        }
        let furthest_before = std::mem::take(&mut self.furthest);
        self.nesting += 1;
        let fit = stack::deeper(|| self.fit(target, at));
        self.nesting -= 1;
        // Within a line, the result also depends on the steps that were left.
        if self.mode.extent == Extent::Whole {
            let cursor = self.input.offset();
            self.input.memo.forget_before(cursor);
            self.input.memo.results.insert(key, (fit, self.furthest));
        }
        self.furthest = self.furthest.max(furthest_before);
        fit
    }
}
