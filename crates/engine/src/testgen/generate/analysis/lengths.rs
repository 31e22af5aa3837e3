//! How long a text can be.

use crate::spec::format::{Format, Kind, NodeId};

/// The fewest and most characters that a pattern matches.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lengths {
    pub least: u64,
    pub most: u64,
}

impl Lengths {
    pub(super) fn of(format: &Format, node: NodeId) -> Self {
        let parts = || format.parts(node).map(|part| Self::of(format, part));
        match &format.nodes[node].kind {
            Kind::Literal(bytes) => {
                Self::exactly(String::from_utf8_lossy(bytes).chars().count() as u64)
            }
            Kind::Class(_) => Self::exactly(1),
            Kind::Choice(_) => Self {
                least: parts().map(|part| part.least).min().unwrap_or(0),
                most: parts().map(|part| part.most).max().unwrap_or(0),
            },
            &Kind::Repeat { pattern, min, max } => {
                let each = Self::of(format, pattern);
                Self {
                    least: each.least.saturating_mul(min),
                    most: each.most.saturating_mul(max),
                }
            }
            _ => parts().fold(Self::exactly(0), |all, part| Self {
                least: all.least.saturating_add(part.least),
                most: all.most.saturating_add(part.most),
            }),
        }
    }

    fn exactly(length: u64) -> Self {
        Self {
            least: length,
            most: length,
        }
    }
}
