//! Makes pairs of positions into one long path, where no `graph` key says that they are edges.

use super::distribution::Span;
use super::plan::Network;
use crate::spec::format::NodeId;

pub(super) struct Path {
    network: Network,
    /// The sizes so far. A value that goes up to one of them is taken for a position.
    pub sizes: Vec<i64>,
    /// The places of positions, in the order met, and whether each is in a list.
    places: Vec<(NodeId, bool)>,
}

impl Path {
    pub(super) fn new(network: Network) -> Self {
        Self {
            network,
            sizes: Vec::new(),
            places: Vec::new(),
        }
    }

    /// For a `node` that holds a position, when `later` more will follow in its list. Places take
    /// turns at being where an edge starts and where it ends.
    pub(super) fn position(&mut self, node: NodeId, span: &Span, later: u64) -> Option<i64> {
        let is_up_to = |&size: &i64| span.high == size || span.high == size - 1;
        if span.size() < 3 || !self.sizes.iter().any(is_up_to) {
            return None;
        }
        let known = self.places.iter().position(|&(own, _)| own == node);
        let turn = known.unwrap_or(self.places.len());
        if known.is_none() {
            self.places.push((node, later > 0));
        }
        let is_end = turn % 2 == 1;
        if !self.places[turn].1 {
            return Some(if is_end { span.high } else { span.low });
        }
        let step = (later % (span.size() - 1)) as i64;
        let start = match self.network {
            Network::BackwardPath => span.low + step,
            Network::Path | Network::Diamonds => span.high - 1 - step,
        };
        Some(start + i64::from(is_end))
    }
}
