//! The languages in which a function can be called, and the types that each cannot take.

use super::{Signature, Type};
use crate::spec::languages::{Hook, Language};

/// A language in which a function can be called, whatever the commands that build and run it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Python,
    C,
    Cpp,
    Java,
    JavaScript,
}

impl Family {
    /// Each one, with the key of its shipped language.
    pub const BY_KEY: [(&str, Self); 5] = [
        ("python", Self::Python),
        ("c", Self::C),
        ("cpp", Self::Cpp),
        ("java", Self::Java),
        ("javascript", Self::JavaScript),
    ];

    pub fn of(language: &Language) -> Option<Self> {
        match language.hook {
            Some(Hook::Python) => Some(Self::Python),
            Some(Hook::C) => Some(Self::C),
            Some(Hook::Cpp) => Some(Self::Cpp),
            Some(Hook::Java) => Some(Self::Java),
            None => (language.key == "javascript").then_some(Self::JavaScript),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Java => "Java",
            Self::JavaScript => "JavaScript",
        }
    }

    /// Says which part of a `signature` the language has no usual form for, if there is one.
    pub(crate) fn obstacle(self, signature: &Signature, is_class: bool) -> Option<String> {
        let name = &signature.name;
        if self != Self::Python && name.starts_with("__") && name.ends_with("__") {
            return Some(format!("only Python has `{name}`"));
        }
        if self != Self::C {
            return None;
        }
        if is_class {
            return Some("C cannot take a class".to_owned());
        }
        // A result that is missing can be told by a null pointer, or by a flag.
        let result = signature.result();
        let mut parameters = signature.parameters.iter().map(|own| &own.kind);
        let unfit = parameters.find(|kind| !is_plain_data(kind, 0));
        let unfit = unfit.or(Some(result).filter(|kind| !is_plain_data(kind.present(), 0)));
        unfit.map(|kind| format!("C cannot take `{kind}`"))
    }
}

/// Whether C has a type for this `kind`, inside so many `arrays`.
fn is_plain_data(kind: &Type, arrays: usize) -> bool {
    match kind {
        Type::Dict(..) => false,
        Type::Optional(inner) => matches!(**inner, Type::Str(_)),
        Type::Tuple(fields) => fields.iter().all(|field| is_plain_data(field, 1)),
        _ => (kind.item()).is_none_or(|item| arrays < 2 && is_plain_data(item, arrays + 1)),
    }
}
