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

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod exercise;
mod spec;

pub use engine::input::tree::{Draft, Node, Tree};
pub use engine::testgen::generate::Size;
#[cfg(feature = "proptest")]
pub use engine::testgen::strategy::{InputTree, Inputs};
pub use spec::{Report, Spec};
pub use support::diagnostic::Diagnostic;
pub use support::error::{Error, ErrorKind};
