//! The ways in which the answer to one call can be wrong, and the words for them.

use run::calls::CallFault;
use serde::{Deserialize, Serialize};
use support::digest::digest;
use support::lang::Lang;
use support::text::quote;

use super::values::{Gap, GapKind};
use crate::verdict::{Difference, Verdict};
use crate::why::Gist;

support::phrases! {
    trait MismatchPhrases;
    in_call(number, call, what) => "call {number}, {call}: {what}", "chamada {number}, {call}: {what}";
    the_result() => "the result", "o resultado";
    item_of_result(path) => "item {path} of the result", "o item {path} do resultado";
    after_the_call(name) => "{name}, after the call,", "{name}, depois da chamada,";
    is_and_must_be(what, found, expected) =>
        "{what} is {found}, and must be {expected}", "{what} é {found}, e deveria ser {expected}";
    of_type(value, name) => "{value}, of type {name}", "{value}, do tipo {name}";
    has_length(what, found, expected) =>
        "{what} has length {found}, and must have length {expected}",
        "{what} tem tamanho {found}, e deveria ter tamanho {expected}";
    lacks_item(what, item) => "{what} lacks {item}", "{what} deveria conter {item}";
    has_extra_item(what, item) => "{what} has {item}, and must not", "{what} contém {item}, e não deveria";
    returns_nothing(expected) =>
        "the function returns nothing, and must return {expected}",
        "a função não retorna nada, e deveria retornar {expected}";
    prints_its_answer(expected) =>
        "the function prints the answer and returns nothing; it must return {expected}, and not print it",
        "a função imprime a resposta e não retorna nada; ela deve retornar {expected}, e não imprimir";
    must_not_change(name, found) =>
        "the function changes {name} into {found}, and must leave it as it was",
        "a função transforma {name} em {found}, e deveria deixá-lo como estava";
    must_change(name, expected) =>
        "the function must change {name} itself into {expected}, but leaves it as it was",
        "a função deve transformar o próprio {name} em {expected}, mas o deixa como estava";
    must_raise(expected) =>
        "the call must raise {expected}, but it returns", "a chamada deveria lançar {expected}, mas retorna";
    raises_other(found, expected) =>
        "the call raises {found}, and must raise {expected}", "a chamada lança {found}, e deveria lançar {expected}";
    must_not_raise(found) => "the call raises {found}, and must not", "a chamada lança {found}, e não deveria";
    in_what_is_printed(what) => "in what is printed, {what}", "no que é impresso, {what}";
}

/// How the answer to one call is wrong.
#[derive(Debug, Serialize, Deserialize)]
pub struct CallDifference {
    /// The call's number from 1, which is its line in the input and in the output.
    pub(crate) line: usize,
    /// Its text, if an input has several.
    pub(crate) call: Option<String>,
    pub(crate) mismatch: Mismatch,
}

/// Each value here is its text.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Mismatch {
    /// The result is wrong, or else what is left in this `argument`.
    Value {
        argument: Option<String>,
        gap: Gap,
    },
    Nothing {
        expected: String,
        was_printed: bool,
    },
    Changed {
        name: String,
        found: String,
    },
    Unchanged {
        name: String,
        expected: String,
    },
    Exception {
        found: String,
    },
    NoException {
        expected: String,
    },
    OtherException {
        expected: String,
        found: String,
    },
    Printed(Difference),
    Fault(CallFault),
}

impl CallDifference {
    pub(crate) fn verdict(&self) -> Verdict {
        match &self.mismatch {
            Mismatch::Exception { .. } | Mismatch::Fault(_) => Verdict::RuntimeError,
            Mismatch::Printed(difference) => difference.verdict(),
            _ => Verdict::WrongAnswer,
        }
    }

    /// The program's own declaration, if that is why the call could not be made.
    pub(crate) fn unfit_declaration(&self) -> Option<&str> {
        match &self.mismatch {
            Mismatch::Fault(CallFault::Unfit { declared, .. }) => Some(declared),
            _ => None,
        }
    }

    /// The argument that it changed, if its result was right and the solution leaves that alone.
    pub(crate) fn changed_argument(&self) -> Option<&str> {
        match &self.mismatch {
            Mismatch::Changed { name, .. } => Some(name),
            _ => None,
        }
    }

    /// Puts the call before `what` went wrong in it, if there are several.
    pub(crate) fn placed(&self, lang: Lang, what: String) -> String {
        match &self.call {
            Some(call) => lang.in_call(self.line, quote(call), what),
            None => what,
        }
    }

    pub(crate) fn describe(&self, lang: Lang) -> String {
        let what = match &self.mismatch {
            Mismatch::Value { argument, gap } => describe_gap(lang, argument.as_deref(), gap),
            Mismatch::Nothing {
                expected,
                was_printed: true,
            } => lang.prints_its_answer(quote(expected)),
            Mismatch::Nothing { expected, .. } => lang.returns_nothing(quote(expected)),
            Mismatch::Changed { name, found } => lang.must_not_change(quote(name), quote(found)),
            Mismatch::Unchanged { name, expected } => {
                lang.must_change(quote(name), quote(expected))
            }
            Mismatch::Exception { found } => lang.must_not_raise(quote(found)),
            Mismatch::NoException { expected } => lang.must_raise(quote(expected)),
            Mismatch::OtherException { expected, found } => {
                lang.raises_other(quote(found), quote(expected))
            }
            Mismatch::Printed(difference) => lang.in_what_is_printed(difference.describe(lang)),
            Mismatch::Fault(fault) => fault.describe(lang),
        };
        self.placed(lang, what)
    }

    /// Whether it is one mistake on whatever input it shows.
    pub(crate) fn is_habit(&self) -> bool {
        use Mismatch::{Changed, Fault, Nothing};
        matches!(
            self.mismatch,
            Nothing {
                was_printed: true,
                ..
            } | Changed { .. }
                | Fault(_)
        )
    }

    /// What it shares with the same mistake in another program, which gave this `answer`.
    pub(crate) fn gist(&self, answer: &[u8]) -> Gist {
        match &self.mismatch {
            Mismatch::Value { .. } | Mismatch::Printed(_) => Gist::Value(digest(answer)),
            Mismatch::Nothing {
                was_printed: true, ..
            } => Gist::Sentence(digest("printed")),
            Mismatch::Fault(CallFault::Missing { name, .. }) => Gist::Sentence(digest(name)),
            other => Gist::Sentence(digest(std::mem::discriminant(other))),
        }
    }
}

fn describe_gap(lang: Lang, argument: Option<&str>, Gap { path, kind }: &Gap) -> String {
    let what = match argument {
        Some(name) => lang.after_the_call(quote(format!("{name}{path}"))),
        None if path.is_empty() => lang.the_result(),
        None => lang.item_of_result(quote(path)),
    };
    match kind {
        GapKind::Value { expected, found } => {
            lang.is_and_must_be(what, quote(found), quote(expected))
        }
        GapKind::Type {
            expected,
            found,
            wanted,
            given,
        } => lang.is_and_must_be(
            what,
            lang.of_type(quote(found), given),
            lang.of_type(quote(expected), wanted),
        ),
        GapKind::Length { expected, found } => lang.has_length(what, found, expected),
        GapKind::Lacks(item) => lang.lacks_item(what, quote(item)),
        GapKind::Extra(item) => lang.has_extra_item(what, quote(item)),
    }
}
