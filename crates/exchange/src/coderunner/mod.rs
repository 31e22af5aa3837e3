//! CodeRunner, a type of question in Moodle, in the XML of Moodle's question bank.

mod export;
mod import;

pub(super) use export::{MOST_GENERATED_TESTS, export};
pub(super) use import::import;

/// Those that run a whole program on standard input. With the first, the student picks a language.
pub const QUESTION_TYPES: [&str; 5] = [
    "multilanguage",
    "c_program",
    "cpp_program",
    "java_program",
    "python3",
];
