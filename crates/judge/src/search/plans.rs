//! The sizes and spreads of the inputs that the search asks the generator for.

use engine::testgen::generate::{Generator, Network, Plan, Rng, Size, Spread};
use support::error::{ErrorKind, Result};

/// Most faults show on a few items, which cost little.
const REACHES: [u64; 16] = [1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 10, 12, 20, 40, 100];
const PLAIN_REACHES: [u64; 5] = [6, 10, 16, 30, 80];
const SCALES: [u32; 10] = [1, 2, 3, 5, 6, 10, 15, 30, 100, 1000];
/// The most telling first.
const LARGE_SPREADS: [Spread; 14] = [
    Spread::Uniform,
    Spread::Greatest,
    Spread::Zero,
    Spread::Network(Network::BackwardPath),
    Spread::Widest,
    Spread::Descending,
    Spread::Within(3),
    Spread::Network(Network::Diamonds),
    Spread::Ascending,
    Spread::Network(Network::Path),
    Spread::Varied,
    Spread::Least,
    Spread::Corners,
    Spread::Within(1000),
];

/// For an input to search from. If the spec's largest inputs are small too, it may be one of them.
pub(super) fn small(rng: &mut Rng, has_small_maximum: bool) -> Plan {
    let plan = match rng.up_to(24) {
        0 => Size::Min.into(),
        1 if has_small_maximum => Size::Max.into(),
        _ => Plan::within(*rng.choose(&REACHES)),
    };
    plan.with_spread(match rng.up_to(19) {
        0..9 => Spread::Varied,
        9..17 => Spread::Within(*rng.choose(&SCALES)),
        _ => Spread::Corners,
    })
}

/// For an input with nothing special about it, which is where a wrong method most often shows.
pub(super) fn plain(rng: &mut Rng) -> Plan {
    let spread = [
        Spread::Uniform,
        Spread::Uniform,
        Spread::Within(10),
        Spread::Within(100),
    ];
    Plan::within(*rng.choose(&PLAIN_REACHES)).with_spread(*rng.choose(&spread))
}

/// Those that reach each bound of each value, on short lists.
pub(super) fn extreme() -> impl Iterator<Item = Plan> {
    let spreads = [
        Spread::Least,
        Spread::Greatest,
        Spread::Widest,
        Spread::Corners,
    ];
    let sizes = [Size::Min.into(), Plan::within(3), Plan::within(12)];
    sizes
        .into_iter()
        .flat_map(move |size| spreads.map(|spread| size.with_spread(spread)))
}

/// The one at `position` of an endless series: three of the largest size, then one in between.
pub(super) fn large(position: usize) -> Plan {
    let (group, place) = (position / 4, position % 4);
    if place < 3 {
        let spread = LARGE_SPREADS[(3 * group + place) % LARGE_SPREADS.len()];
        return Plan::from(Size::Max).with_spread(spread);
    }
    let spread = [Spread::Varied, Spread::Within(10), Spread::Within(300)][group % 3];
    Plan::within([300, 3000, 1000, 30_000][group % 4]).with_spread(spread)
}

/// An input, unless the generator finds none this time. A program of the spec's has no such excuse.
pub(super) fn attempt(generator: &Generator<'_>, rng: Rng, plan: Plan) -> Result<Option<Vec<u8>>> {
    match generator.generate(rng, plan) {
        Ok(generated) => Ok(Some(generated.input)),
        Err(error) if error.kind() == ErrorKind::Spec && generator.may_edit() => Ok(None),
        Err(error) => Err(error),
    }
}
