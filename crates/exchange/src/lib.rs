//! Exercises to and from other platforms, and results back to Moodle.
//!
//! A platform's module has the facts of its format. Its importer reads an `exercise`, for which
//! `infer` drafts a grammar, and keeps a `ledger` of the files that it took. Its exporter is given the `material`, and warns of or refuses whatever
//! would be graded differently there.

mod boca;
mod coderunner;
mod exercise;
mod gradescope;
mod icpc;
mod import;
mod infer;
mod jury;
mod ledger;
mod material;
pub mod moodle;
mod pairs;
mod polygon;
mod program;
mod score;
mod scripts;
mod statement;
mod target;
mod vpl;
mod xml;

pub use coderunner::QUESTION_TYPES;
pub use exercise::NewSpec;
pub use import::{from_samples, import};
pub use material::Material;
pub use target::{Platform, Target};
