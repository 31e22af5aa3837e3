//! Why a program fails, in words that its author can act on, and in a form that is the same for
//! everyone who made that mistake.
//!
//! Each file reads one sort of evidence: a runtime's `exception`, a compiler's `rejection`, a
//! `breach` of `[code]`, a wrong `reply` to a test, or an input or an answer that is `misplaced`.
//! `bug` groups a class by what they find.

pub(crate) mod breach;
mod exception;
mod misplaced;
mod rejection;
mod reply;

use std::sync::LazyLock;

use regex::Regex;

pub use self::exception::Exception;
pub(crate) use self::exception::Traces;
pub(crate) use self::misplaced::Misplaced;
pub(crate) use self::rejection::Rejection;
pub(crate) use self::reply::{AnswerWords, Gist, Reply, Slip};

/// What a tool's message has of one program or input: quotations, names of functions, and numbers.
static PARTICULARS: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"\B'[^']*'|"[^"]*"|‘[^’]*’|`[^`']*[`']|[\w.]+\(\)|-?[0-9][\w.]*"#));
/// What follows one of these only adds details to a message.
const DETAILS: [&str; 6] = [". ", "; ", ": _", " (", " while ", " in comparison"];

/// What is left of a tool's `message` without its particulars.
pub(crate) fn generalised(message: &str) -> String {
    let mut message = PARTICULARS.replace_all(message, "_").into_owned();
    let details = DETAILS.iter().filter_map(|start| message.find(start)).min();
    message.truncate(details.unwrap_or(message.len()));
    message
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the tests use each pattern")
}
