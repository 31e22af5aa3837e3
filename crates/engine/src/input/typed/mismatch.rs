//! Why a tree does not fit a type.

use std::cell::Cell;
use std::fmt;

use support::diagnostic::Diagnostic;
use support::error::Error;
use support::text::quote;

use crate::input::tree::Node;

pub(super) type Result<T> = std::result::Result<T, Mismatch>;

#[derive(Debug)]
pub(super) struct Mismatch(Diagnostic);

impl Mismatch {
    pub(super) fn at(node: Node<'_>, message: impl AsRef<str>) -> Self {
        Self(node.locate(Diagnostic::error(message)))
    }

    /// "`gray` is `2.5`, which is `what`"
    pub(super) fn in_text(node: Node<'_>, what: &str) -> Self {
        let rule = quote(node.rule());
        let text = quote(node.text());
        Self::at(node, format!("{rule} is {text}, which is {what}"))
    }

    /// Gives up on a packed tree. The error is never shown.
    #[cold]
    pub(super) fn packed(needs_unpacking: &Cell<bool>) -> Self {
        needs_unpacking.set(true);
        Self(Diagnostic::error("the rows are packed"))
    }

    pub(super) fn note(self, note: impl AsRef<str>) -> Self {
        Self(self.0.note(note))
    }

    /// Blames `node` for what a type's own code refused, unless a node inside it is blamed already.
    pub(super) fn blaming(self, node: Node<'_>) -> Self {
        if self.0.has_place() {
            return self;
        }
        let message = format!(
            "{} does not fit its type: {}",
            quote(node.rule()),
            self.0.message()
        );
        Self::at(node, message)
    }

    pub(super) fn into_error(self) -> Error {
        Error::usage(self.0)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.message())
    }
}

impl std::error::Error for Mismatch {}

impl serde::de::Error for Mismatch {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Diagnostic::error(message.to_string()))
    }
}
