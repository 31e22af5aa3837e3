//! An input that breaks a program, with both outputs and the reason.

use engine::spec::{InputPlace, Io};
use judge::{Counterexample, Spooled};
use support::lang::Lang;
use support::text::quote;

use super::block::{block, block_near};

support::phrases! {
    trait AsidePhrases;
    printed_in_call() => "printed, which is no part of the answer", "impresso, e que não faz parte da resposta";
    in_the_file(what, name) => "{what}, in the file {name}", "{what}, no arquivo {name}";
    as_arguments(what) => "{what}, as command-line arguments", "{what}, como argumentos da linha de comando";
}

/// The heading of an input, which says where a spec with this `io` puts it.
pub(super) fn input_heading(lang: Lang, io: &Io) -> String {
    match &io.input {
        InputPlace::Stdin => lang.input(),
        InputPlace::File(name) => lang.in_the_file(lang.input(), quote(name)),
        InputPlace::Arguments => lang.as_arguments(lang.input()),
    }
}

/// Adds to the `heading` of an answer where a spec with this `io` looks for it.
pub(super) fn answer_heading(lang: Lang, io: &Io, heading: String) -> String {
    let names = io.output.iter().map(quote);
    names.fold(heading, |heading, name| lang.in_the_file(heading, name))
}

pub(super) fn heading(lang: Lang, found: &Counterexample) -> String {
    if found.is_cut_short {
        return lang.in_time_allowed(lang.smallest_input());
    }
    lang.smallest_input()
}

pub(super) fn shown(lang: Lang, heading: &str, found: &Counterexample) -> String {
    let mut text = format!("\n{heading}:\n");
    for side in sides(lang, found) {
        text += &block_near(lang, &side.heading, &side.text, side.line);
    }
    if !found.printed.is_empty() {
        text += &block(lang, &lang.printed_in_call(), &found.printed);
    }
    if !found.stderr.is_empty() {
        text += &block(lang, &lang.standard_error(), &found.stderr);
    }
    text += &format!("  {}\n", found.describe(lang));
    if found.is_erratic {
        text += &format!("\n{}\n", lang.erratic());
    }
    text
}

/// One of the texts of a counterexample.
pub(super) struct Panel {
    pub heading: String,
    pub text: Vec<u8>,
    /// The line to look at.
    pub line: usize,
}

/// The input, and then the dialogue or the two outputs.
pub(super) fn sides(lang: Lang, found: &Counterexample) -> Vec<Panel> {
    let side = |heading, text: &Spooled, line| Panel {
        heading,
        text: text.bytes().into_owned(),
        line,
    };
    let input = side(input_heading(lang, &found.io), &found.input, 1);
    if found.is_dialogue {
        return vec![input, side(lang.dialogue(), &found.actual, 1)];
    }
    let line = found.difference.line();
    vec![
        input,
        side(
            answer_heading(lang, &found.io, lang.expected()),
            &found.expected,
            line,
        ),
        side(
            answer_heading(lang, &found.io, lang.actual()),
            &found.actual,
            line,
        ),
    ]
}
