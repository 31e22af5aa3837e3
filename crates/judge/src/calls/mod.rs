//! Whether the answers to an input's calls are right, for a spec with a `[function]` or a `[class]`.
//!
//! Each line of the two outputs is read back into values, so neither spelling nor the order of a set
//! matters. The first call whose answers differ is the one to tell of.

mod accidents;
mod mismatch;
#[cfg(test)]
mod tests;
mod values;

use std::sync::Arc;

use engine::spec::Output;
use engine::spec::interface::{Answer, Call, Family, Interface, Outcome, Type, Value};
use run::calls::{Aside, CallFault, CallRecord};
use run::{LoadedSpec, Run};
use support::text::folded;

pub(crate) use self::accidents::{warning_of_change, warnings_of_accidents};
pub use self::mismatch::CallDifference;
use self::mismatch::Mismatch;
use self::values::Tolerance;
use crate::compare::{Expected, compare};
use crate::verdict::Difference;

/// Java throws these by itself at a bad index. They stand for no other exception of another language.
const BAD_INDEX: [&str; 3] = [
    "ArrayIndexOutOfBoundsException",
    "StringIndexOutOfBoundsException",
    "NegativeArraySizeException",
];

/// Whether an input of the `spec` is a run of calls on one object.
pub(crate) fn is_class(spec: &LoadedSpec) -> bool {
    (spec.manifest().interface.as_ref()).is_some_and(|own| own.is_class)
}

/// The exception that each call must raise, if any, where this is what is `expected`.
pub(crate) fn exceptions_in(expected: &Expected) -> impl Iterator<Item = Option<&str>> {
    let answers = str::from_utf8(&expected.output).unwrap_or_default();
    answers
        .trim()
        .split('\n')
        .map(|line| line.trim().strip_prefix("raises "))
}

/// What a student is shown besides the answer, of the call in a `run` that has this `difference`.
pub(crate) fn aside_of(run: &Run, difference: &Difference) -> Aside {
    let asides = run.calls.as_ref().map_or(&[][..], |record| &record.asides);
    let (aside, is_raised) = match difference {
        Difference::Call(call) if matches!(call.mismatch, Mismatch::Printed(_)) => (None, false),
        Difference::Call(call) => (
            asides.get(call.line - 1),
            matches!(call.mismatch, Mismatch::Exception { .. }),
        ),
        _ => (asides.last(), false),
    };
    let mut aside = aside.cloned().unwrap_or_default();
    aside.trace.retain(|_| is_raised);
    aside
}

/// Compares the answers of one spec.
pub(crate) struct CallComparison {
    interface: Arc<Interface>,
    rules: Output,
    /// The language whose exceptions the right answers name.
    family: Family,
    /// Whether the values are a checker's to judge, once they have the right types.
    has_checker: bool,
}

impl CallComparison {
    pub(crate) fn of(spec: &LoadedSpec) -> Option<Self> {
        let language = spec.solution_program().and_then(|own| own.language());
        let interface = spec.manifest().interface.clone()?;
        let family = language.and_then(|own| Family::of(own));
        Some(Self {
            family: family.unwrap_or(interface.families[0]),
            rules: spec.manifest().output.clone(),
            has_checker: spec.checker.is_some(),
            interface,
        })
    }

    /// Says what is wrong with `actual` as the answers to `input`. The `record` is of the run that gave them.
    pub(crate) fn compare(
        &self,
        input: &[u8],
        expected: &Expected,
        actual: &[u8],
        record: Option<&CallRecord>,
    ) -> Option<Difference> {
        if expected.output == actual {
            return None;
        }
        let calls = self.interface.calls(input).unwrap_or_default();
        let differs = |output: &[u8]| self.first_difference(&calls, output, actual, record);
        let difference = differs(&expected.output)?;
        let has_none_right = expected
            .variants
            .iter()
            .all(|variant| differs(variant).is_some());
        has_none_right.then_some(difference)
    }

    fn first_difference(
        &self,
        calls: &[Call<'_>],
        expected: &[u8],
        actual: &[u8],
        record: Option<&CallRecord>,
    ) -> Option<Difference> {
        let texts = [expected, actual].map(String::from_utf8_lossy);
        let [wanted, found] = texts
            .each_ref()
            .map(|text| Vec::from_iter(text.trim().lines()));
        // An answer that is no answer to these calls can only be compared as it is written.
        let as_text = || compare(&self.rules, &Expected::exactly(expected.to_vec()), actual);
        if wanted.is_empty() || wanted.len().max(found.len()) > calls.len() {
            return as_text();
        }
        for (position, (call, wanted)) in calls.iter().zip(&wanted).enumerate() {
            let answers = found.get(position).and_then(|found| {
                Answer::parse(wanted, call, Value::loosely).zip(Answer::parse(
                    found,
                    call,
                    Value::strictly,
                ))
            });
            let Some((wanted, found)) = answers else {
                return as_text();
            };
            let aside =
                record.and_then(|record| Some((record.family, record.asides.get(position)?)));
            if let Some(mismatch) = self.mismatch(call, wanted, found, aside) {
                return Some(self.at(calls, position, mismatch));
            }
        }
        (found.len() > wanted.len()).then(as_text)?
    }

    fn at(&self, calls: &[Call<'_>], position: usize, mismatch: Mismatch) -> Difference {
        let call = calls
            .get(position)
            .filter(|_| self.interface.is_class || calls.len() > 1);
        Difference::Call(Box::new(CallDifference {
            line: position + 1,
            call: call.map(Call::to_string),
            mismatch,
        }))
    }

    /// The difference of a `run` on `input` in which a call could not be made, if it is such a run.
    pub(crate) fn fault(&self, input: &[u8], run: &Run) -> Option<Difference> {
        let fault = run.calls.as_ref()?.fault.clone()?;
        let answered = memchr::memchr_iter(b'\n', &run.stdout).count();
        // Where a program has exited, its harness may not have told of the calls before.
        let calls = self
            .interface
            .calls(input)
            .filter(|_| fault != CallFault::NoReturn);
        Some(self.at(&calls.unwrap_or_default(), answered, Mismatch::Fault(fault)))
    }

    /// Whether a checker has the last word on answers in which `compare` finds no difference.
    pub(crate) fn leaves_to_checker(&self, expected: &Expected) -> bool {
        self.has_checker && exceptions_in(expected).any(|own| own.is_none())
    }

    fn mismatch(
        &self,
        call: &Call<'_>,
        wanted: Answer,
        found: Answer,
        aside: Option<(Family, &Aside)>,
    ) -> Option<Mismatch> {
        let (expected, returned) = match (wanted.outcome, found.outcome) {
            (Outcome::Returned(expected), Outcome::Returned(found)) => (expected, found),
            (Outcome::Raised(expected), Outcome::Raised(found)) => {
                let is_right = self.is_same_exception(&expected, &found, aside);
                return (!is_right).then_some(Mismatch::OtherException { expected, found });
            }
            (Outcome::Raised(expected), Outcome::Returned(_)) => {
                return Some(Mismatch::NoException { expected });
            }
            (Outcome::Returned(_), Outcome::Raised(found)) => {
                return Some(Mismatch::Exception { found });
            }
        };
        let tolerance = Tolerance::of(&self.rules);
        let [expected, returned] = [expected, returned].map(|own| self.interface.in_order(own));
        let result = call.signature.result();
        // With no result, the answer is what becomes of the arguments, or what is printed.
        if self.has_checker && *result == Type::None {
            return None;
        }
        let is_settled = (self.has_checker && returned.fits(result))
            || (self.interface.is_any_order && tolerance.has_same_items(&expected, &returned));
        if !is_settled && returned == Value::None && expected != Value::None {
            let printed = aside.map_or(String::new(), |(_, aside)| folded(&aside.printed));
            let expected = expected.to_string();
            let was_printed = aside.is_some_and(|(_, own)| !own.printed.is_empty())
                && printed.contains(&folded(&expected));
            return Some(Mismatch::Nothing {
                expected,
                was_printed,
            });
        }
        if let Some(gap) = tolerance.gap(&expected, &returned).filter(|_| !is_settled) {
            return Some(Mismatch::Value {
                argument: None,
                gap,
            });
        }
        for (parameter, before) in call.signature.parameters.iter().zip(&call.arguments) {
            let name = parameter.name.clone();
            let after = |changed: &[(String, Value)]| {
                Some(changed.iter().find(|(own, _)| *own == name)?.1.clone())
            };
            let (expected, left) = (after(&wanted.changed), after(&found.changed));
            if !self.interface.watches(parameter) || expected == left {
                continue;
            }
            let [right, own] =
                [&expected, &left].map(|own| own.clone().unwrap_or(before.clone().sorted()));
            if let Some(gap) = tolerance.gap(&right, &own) {
                return Some(match (expected, left) {
                    (None, _) => Mismatch::Changed {
                        name,
                        found: own.to_string(),
                    },
                    (_, None) => Mismatch::Unchanged {
                        name,
                        expected: right.to_string(),
                    },
                    _ => Mismatch::Value {
                        argument: Some(name),
                        gap,
                    },
                });
            }
        }
        if wanted.printed.is_empty() && !self.can_only_print(call) {
            return None;
        }
        let printed = Expected::exactly(wanted.printed.into_bytes());
        compare(&self.rules, &printed, found.printed.as_bytes()).map(Mismatch::Printed)
    }

    /// Whether printing is all that a `call` can do, so that printing nothing is an answer too.
    fn can_only_print(&self, call: &Call<'_>) -> bool {
        let changes = call
            .signature
            .parameters
            .iter()
            .any(|own| own.kind.can_change());
        *call.signature.result() == Type::None && !changes && !self.interface.is_class
    }

    /// In the solution's language an exception must be of the `expected` class. Other languages have
    /// other classes, so there any will do.
    fn is_same_exception(
        &self,
        expected: &str,
        found: &str,
        aside: Option<(Family, &Aside)>,
    ) -> bool {
        match aside {
            None => found == expected,
            Some((family, own)) if family == self.family => {
                found == expected || own.lineage.iter().any(|base| base == expected)
            }
            Some(_) => {
                !BAD_INDEX.contains(&found) || ["IndexError", "out_of_range"].contains(&expected)
            }
        }
    }
}
