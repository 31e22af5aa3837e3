//! All that counts of one call, and its line of an output.
//!
//! ```text
//! 3                         it returned 3
//! None; xs = [1, 2, 3]      it returned nothing, and left `xs` so
//! None; prints "**\n"       it returned nothing, and printed this
//! raises ValueError
//! ```

use std::fmt;

use super::cursor::{Cursor, Parsed};
use super::{Call, Interface, Type, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Returned(Value),
    /// It raised an exception of this name.
    Raised(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub outcome: Outcome,
    /// The arguments that it changed, by the names of their parameters, as it left them.
    pub changed: Vec<(String, Value)>,
    /// What it printed, if it is to return nothing.
    pub printed: String,
}

impl Answer {
    /// An answer with no more to it than its `outcome`.
    pub fn of(outcome: Outcome) -> Self {
        Self {
            outcome,
            changed: Vec::new(),
            printed: String::new(),
        }
    }

    /// Reads the `line` of an output that answers this `call`. Each value is `converted` to its type.
    pub fn parse(
        line: &str,
        call: &Call<'_>,
        converted: fn(Value, &Type) -> Value,
    ) -> Option<Self> {
        let mut answer = Cursor::new(line).answer().ok()?;
        let retype = |value: &mut Value, kind| {
            *value = converted(std::mem::replace(value, Value::None), kind).sorted();
        };
        if let Outcome::Returned(value) = &mut answer.outcome {
            retype(value, call.signature.result());
        }
        for (name, value) in &mut answer.changed {
            let mut parameters = call.signature.parameters.iter();
            retype(value, &parameters.find(|own| own.name == *name)?.kind);
        }
        Some(answer)
    }
}

impl Interface {
    /// Puts a `value` that was returned into the one order that stands for all that are right.
    pub fn in_order(&self, value: Value) -> Value {
        let mut value = value.sorted();
        if let (Value::List(items), true) = (&mut value, self.is_any_order) {
            items.sort();
        }
        value
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.outcome {
            Outcome::Returned(value) => write!(out, "{value}")?,
            Outcome::Raised(name) => write!(out, "raises {name}")?,
        }
        for (name, value) in &self.changed {
            write!(out, "; {name} = {value}")?;
        }
        match self.printed.is_empty() {
            true => Ok(()),
            false => write!(out, "; prints {}", Value::Str(self.printed.clone())),
        }
    }
}

impl Cursor<'_> {
    fn answer(&mut self) -> Parsed<Answer> {
        let mut answer = Answer::of(match self.skips("raises ") {
            true => Outcome::Raised(self.name("an exception's name")?.to_owned()),
            false => Outcome::Returned(self.value()?),
        });
        while self.skips(";") {
            let name = self.name("a parameter's name")?;
            match (self.skips("="), self.value()?) {
                (true, value) => answer.changed.push((name.to_owned(), value)),
                (false, Value::Str(text)) if name == "prints" => answer.printed = text,
                (false, _) => return Err(self.expected("`=`")),
            }
        }
        self.end().map(|()| answer)
    }
}
