//! Trying a shortcut less and less often while it keeps failing.

/// It is tried at least once in 2 to this power of turns.
const MAX_DOUBLINGS: u32 = 5;

#[derive(Default)]
pub struct Backoff {
    failures: u32,
    turns_to_wait: u32,
}

impl Backoff {
    /// Whether to try it this turn.
    #[inline]
    pub fn is_due(&mut self) -> bool {
        let is_due = self.turns_to_wait == 0;
        self.turns_to_wait = self.turns_to_wait.saturating_sub(1);
        is_due
    }

    #[inline]
    pub fn note(&mut self, has_worked: bool) {
        if has_worked {
            self.failures = 0;
            return;
        }
        self.turns_to_wait = (1 << self.failures) - 1;
        self.failures = MAX_DOUBLINGS.min(self.failures + 1);
    }
}
