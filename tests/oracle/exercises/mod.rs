//! Properties of the three built-in exercises, checked through the public API.

mod answers;
mod edits;
mod forgiveness;
mod inputs;
mod reader;
mod rules;

use std::sync::LazyLock;

use gabarito::Spec;

use crate::reference::Exercise;

/// The built-in spec, compiled once for all the cases.
fn spec(exercise: Exercise) -> &'static Spec {
    static SPECS: LazyLock<[Spec; 3]> =
        LazyLock::new(|| Exercise::ALL.map(|exercise| Spec::built_in(exercise.name()).unwrap()));
    &SPECS[exercise as usize]
}

/// What the crate prints for `input`, or why it refuses.
fn solve(exercise: Exercise, input: &[u8]) -> Result<String, String> {
    match spec(exercise).solve(input) {
        Ok(output) => Ok(String::from_utf8(output).expect("the output is text")),
        Err(error) => Err(error.to_string()),
    }
}
