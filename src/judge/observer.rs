//! How judging tells of what happens before it is done.

use crate::run::{self, ConfinementGap};
use crate::support::diagnostic::Diagnostic;

pub(crate) trait Observer {
    fn warn(&mut self, warning: Warning);

    /// `done` of a class's `total` programs have been examined.
    fn examined(&mut self, done: usize, total: usize);
}

/// A reason to trust the verdicts less.
pub(crate) enum Warning {
    /// With no solution, no test is generated and no failure is shrunk.
    NoSolution,
    /// What the generator says that it cannot reach.
    Generator(Diagnostic),
    Unconfined(ConfinementGap),
}

pub(super) fn warn_if_unconfined(observer: &mut impl Observer) {
    if let Some(gap) = run::confinement_gap() {
        observer.warn(Warning::Unconfined(gap));
    }
}
