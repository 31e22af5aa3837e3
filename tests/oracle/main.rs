//! The whole specification, checked: one test binary, with a module for each topic.

mod broken_specs;
mod command_line;
mod diagnostics;
mod domains;
mod exchange;
mod exercises;
mod formats;
mod generate;
mod golden;
mod grading;
mod judging;
mod keys;
mod library;
mod links;
mod manual;
mod outputs;
mod reference;
mod signatures;
mod support;
mod validate;
