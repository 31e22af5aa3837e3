//! CodeRunner, a type of question in Moodle, in the XML of Moodle's question bank.
//!
//! A question's tests are either standard input, or code that runs after the student's. `import` reads
//! both. It makes a signature of code that is `calls`, and a `driver` of any other. `export` writes a
//! question, which for a signature has the `template` that compares values.

mod calls;
mod driver;
mod export;
mod guess;
mod heading;
mod import;
mod prototypes;
mod reading;
mod script;
mod template;
#[cfg(test)]
mod tests;

use engine::spec::interface::Family;

pub(crate) use self::export::{
    FILE, MOST_GENERATED_TESTS, export, keep_what_fits, lines, require_question_type,
};
pub(crate) use self::import::import;

/// The type of question in which the student picks the language.
pub(crate) const ANY_LANGUAGE: &str = "multilanguage";

/// One of CodeRunner's own types of question for one language.
#[derive(Clone, Copy)]
struct QuestionType {
    name: &'static str,
    family: Family,
    /// Whether the student's answer can be a whole program.
    takes_program: bool,
    /// Whether it runs each test's code.
    runs_code: bool,
}

const TYPES: [QuestionType; 9] = {
    const fn row(
        name: &'static str,
        family: Family,
        [takes_program, runs_code]: [bool; 2],
    ) -> QuestionType {
        QuestionType {
            name,
            family,
            takes_program,
            runs_code,
        }
    }
    [
        row("python3", Family::Python, [true, true]),
        row("c_program", Family::C, [true, false]),
        row("cpp_program", Family::Cpp, [true, false]),
        row("java_program", Family::Java, [true, false]),
        row("c_function", Family::C, [false, true]),
        row("cpp_function", Family::Cpp, [false, true]),
        row("java_method", Family::Java, [false, true]),
        row("java_class", Family::Java, [false, true]),
        row("nodejs", Family::JavaScript, [false, true]),
    ]
};

/// The names of the types of question that can be exported.
pub fn question_types() -> Vec<&'static str> {
    let names = TYPES.iter().map(|own| own.name);
    std::iter::once(ANY_LANGUAGE).chain(names).collect()
}

impl QuestionType {
    fn named(name: &str) -> Option<Self> {
        TYPES.into_iter().find(|own| own.name == name)
    }
}

/// What CodeRunner's own template puts before an answer in this language.
fn preamble(family: Family) -> String {
    let (headers, ending) = match family {
        Family::C => ("stdio.h stdlib.h ctype.h string.h stdbool.h math.h", ""),
        Family::Cpp => (
            "iostream fstream string cmath vector algorithm",
            "using namespace std;\n",
        ),
        _ => ("", ""),
    };
    let lines = headers
        .split_whitespace()
        .map(|own| format!("#include <{own}>\n"));
    String::from_iter(lines) + ending
}

/// The key of a language in a spec.
fn key_of(family: Family) -> &'static str {
    Family::BY_KEY[family as usize].0
}

/// The name of a sample answer's file in this language.
fn solution_name(family: Family) -> &'static str {
    match family {
        Family::Python => "solution.py",
        Family::C => "solution.c",
        Family::Cpp => "solution.cpp",
        Family::Java => "Solution.java",
        Family::JavaScript => "solution.js",
    }
}
