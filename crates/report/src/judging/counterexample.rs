//! An input that breaks a program, with both outputs and the reason.

use judge::{Counterexample, Spooled};
use support::lang::Lang;

use super::block::{block, block_near};

support::phrases! {
    trait AsidePhrases;
    printed_in_call() => "printed, which is no part of the answer", "impresso, e que não faz parte da resposta";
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
    let input = side(lang.input(), &found.input, 1);
    if found.is_dialogue {
        return vec![input, side(lang.dialogue(), &found.actual, 1)];
    }
    let line = found.difference.line();
    vec![
        input,
        side(lang.expected(), &found.expected, line),
        side(lang.actual(), &found.actual, line),
    ]
}
