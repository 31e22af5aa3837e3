//! A specification engine for programming exercises.
//!
//! A [`Spec`] is a pest grammar and a few bounds. It validates inputs, and solves them if it has a solution:
//!
//! ```
//! let spec = gabarito::Spec::built_in("optical-mark")?;
//! assert_eq!(spec.solve("1\n255 0 255 255 255\n0\n".as_bytes())?, b"B\n");
//!
//! let report = spec.validate("1\n255 256 255 255 255\n0\n".as_bytes())?;
//! let fault = &report.faults()[0];
//! assert_eq!(fault.message(), "`gray` is 256, above its maximum of 255");
//! assert_eq!((fault.line(), fault.column()), (2, 5));
//! # Ok::<(), gabarito::Error>(())
//! ```

// A folder imports only from those above it here, and the three of one group not from each other.
mod support;

mod spec;

mod input;

mod exercise;
mod run;
mod testgen;

mod engine;

mod judge;

mod grading;

mod exchange;

mod report;

#[doc(hidden)]
pub mod cli;

pub use engine::{Report, Spec};
pub use input::tree::{Draft, Node, Tree};
#[doc(hidden)]
pub use support::archive::repack_if_asked;
pub use support::diagnostic::Diagnostic;
pub use support::error::{Error, ErrorKind};
pub use testgen::generate::Size;
#[cfg(feature = "proptest")]
pub use testgen::strategy::{InputTree, Inputs};

/// `cases` cases from a fixed seed, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` say otherwise.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let given = Config::default();
    Config {
        cases: if std::env::var_os("PROPTEST_CASES").is_some() {
            given.cases
        } else {
            cases
        },
        rng_seed: if given.rng_seed == RngSeed::Random {
            RngSeed::Fixed(1)
        } else {
            given.rng_seed
        },
        failure_persistence: None,
        ..given
    }
}
