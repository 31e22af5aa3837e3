//! Why a call has no answer, although nothing crashed.

use engine::spec::interface::Call;
use serde::{Deserialize, Serialize};
use support::lang::Lang;
use support::text::{escape, nearest, quote};

/// The most characters of a student's declaration that a reason shows.
const DECLARATION_CHARACTERS: usize = 200;

support::phrases! {
    trait FaultPhrases;
    defines_nothing(name) =>
        "the tests call {name}, but the program defines nothing of that name",
        "os testes chamam {name}, mas o programa não define nada com esse nome";
    but_has(opening, name) => "{opening}; it has {name}", "{opening}; ele tem {name}";
    does_not_fit(wanted, declared) =>
        "the tests call `{wanted}`, and the program's `{declared}` cannot be called so",
        "os testes chamam `{wanted}`, e não é possível chamar assim o `{declared}` do programa";
    did_not_return() =>
        "the program ended in the middle of the call, and returned nothing",
        "o programa terminou no meio da chamada, e não retornou nada";
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CallFault {
    /// Nothing has the name. A name that is `near` it may be a slip for it.
    Missing { name: String, near: Option<String> },
    /// The parameters or the result that were `declared` are none of the forms of the `wanted` ones.
    Unfit { wanted: String, declared: String },
    /// The program exited, or spoilt the harness's messages.
    NoReturn,
    /// A solution returned a `value` that the `wanted` signature does not allow.
    Mistyped { wanted: String, value: String },
}

impl CallFault {
    /// The fault of a program that has `defined` only these names, and none for the `call`.
    pub(super) fn missing(call: &Call<'_>, defined: &[String]) -> Self {
        let name = call.signature.name.clone();
        let mut others = Vec::from_iter(defined.iter().map(String::as_str));
        others.retain(|own| *own != "main" && own.len() <= DECLARATION_CHARACTERS);
        let only = others.first().filter(|_| others.len() == 1).copied();
        let near = nearest(&name, others).or(only).map(str::to_owned);
        Self::Missing { name, near }
    }

    /// The fault of a program that has `declared` something else than what the `call` needs.
    pub(super) fn unfit(call: &Call<'_>, declared: &str) -> Self {
        Self::Unfit {
            wanted: call.signature.to_string(),
            declared: declared.chars().take(DECLARATION_CHARACTERS).collect(),
        }
    }

    /// Says it in one line.
    pub fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Missing { name, near } => {
                let opening = lang.defines_nothing(quote(name));
                near.iter()
                    .fold(opening, |opening, near| lang.but_has(opening, quote(near)))
            }
            Self::Unfit { wanted, declared } => lang.does_not_fit(wanted, escape(declared)),
            Self::NoReturn => lang.did_not_return(),
            // Only a teacher reads this.
            Self::Mistyped { wanted, value } => {
                format!(
                    "it returned {}, but the signature is `{wanted}`",
                    quote(value)
                )
            }
        }
    }
}
