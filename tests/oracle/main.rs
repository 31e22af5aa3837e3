//! The whole specification, checked: one test binary, with a module for each topic.

mod command_line;
mod diagnostics;
mod exercises;
mod golden;
mod reference;
mod support;
