//! Calls a program's function or class, for a spec with a `[function]` or a `[class]`.
//!
//! The program is built together with a *harness*, which has a folder here for each language. A harness
//! knows nothing of the spec. It reads a request, makes the calls in it, and replies with what each
//! returned, raised, changed and printed. `wire` has those messages. The `Caller` is our end: it makes
//! a request of an input, and an output of the replies, so that the rest of Gabarito sees an ordinary
//! program that reads `position(0, [1, 2])` and prints `0`.
//!
//! A harness is never told a right answer, and compares nothing. So all that a student's code could
//! do to it is to claim that it returned some value, which it could as well have returned.
//!
//! A request may hold many tests, as those of an exported question do. The student's code is loaded anew
//! for each, and also for each request where `harness` has one process take many.

#[cfg(feature = "instrument")]
pub mod c;
mod fault;
mod java;
#[cfg(feature = "instrument")]
pub mod portable;
mod python;
mod wire;

use std::sync::Arc;

use engine::spec::interface::{Answer, Call, Family, Interface, Outcome, Type, Value};
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::lang::Lang;

pub use self::fault::CallFault;
#[cfg(feature = "instrument")]
pub(crate) use self::python::store_for_probes;
use self::wire::{Reply, ReplyKind};
use crate::compiler::Compiler;
use crate::sources::Code;
use crate::sources::driver::home;
use crate::{Ending, Run};

/// The exceptions that are never an answer, since they tell of broken code or of a limit.
#[rustfmt::skip]
const FATAL: [&str; 13] = [
    "NameError", "ImportError", "SyntaxError", "EOFError", "RecursionError", "MemoryError",
    "VirtualMachineError", "LinkageError", "NullPointerException", "ReferenceError",
    "EngineError", "bad_alloc", "AttributeError",
];

/// What is known of a run of calls, besides its answers.
#[derive(Clone, Debug)]
pub struct CallRecord {
    pub family: Family,
    /// There is one for each call that was made.
    pub asides: Vec<Aside>,
    /// Why the last call has no answer, unless the run's ending says that.
    pub fault: Option<CallFault>,
}

impl CallRecord {
    /// Whether the program has nothing that a call could be made of.
    pub fn lacks_function(&self) -> bool {
        matches!(
            self.fault,
            Some(CallFault::Missing { .. } | CallFault::Unfit { .. })
        )
    }
}

/// What one call did that is no part of its answer.
#[derive(Clone, Debug, Default)]
pub struct Aside {
    pub printed: String,
    /// The name of the exception that it raised, and then those of the exception's base classes.
    pub lineage: Vec<String>,
    /// That exception, as the language tells of one that nothing catches.
    pub trace: Vec<u8>,
}

/// Translates between the inputs and outputs of a spec, and the messages of one program's harness.
#[derive(Clone, Debug)]
pub(crate) struct Caller {
    pub interface: Arc<Interface>,
    pub family: Family,
    /// Whether it calls a solution, whose results must have the signature's types.
    pub is_own: bool,
}

impl Caller {
    /// Joins the `code` to its harness.
    pub(crate) fn joined(&self, code: &Code, compiler: &Compiler<'_>) -> Result<Code> {
        let mut code = code.clone();
        let build = compiler.build;
        match self.family {
            Family::Python => code.launcher = Some(python::launcher(&code, compiler)?),
            Family::Java => java::add_harness(&mut code, compiler)?,
            Family::JavaScript => {
                let path = serde_json::json!(build.path().join(&code.main).to_string_lossy());
                // The harness that shares a process takes it as a module.
                let start = "if (require.main === module) main(path); else module.exports = () => answerer(path);";
                let calls = include_str!("javascript/calls.js");
                let text = format!("{calls}\nconst path = {path};\n{start}\n");
                code.launcher = Some(build.store(home().join("_start.cjs"), text.as_bytes())?);
            }
            #[cfg(feature = "instrument")]
            Family::C | Family::Cpp => c::add_harness(&mut code, &self.interface, build)?,
            #[cfg(not(feature = "instrument"))]
            Family::C | Family::Cpp => {
                let message = "calling a function in C or C++ needs Gabarito's feature `judge`";
                return Err(Error::usage(Diagnostic::error(message)));
            }
        }
        Ok(code)
    }

    /// The calls of a valid `input`.
    pub(crate) fn calls(&self, input: &[u8]) -> Result<Vec<Call<'_>>> {
        self.interface.calls(input).ok_or_else(|| {
            let fault = Diagnostic::error("this input is not a call that can be made");
            Error::new(ErrorKind::InvalidInput, [fault.quoting(input)])
        })
    }

    /// The request for these `tests`.
    pub(crate) fn request(&self, tests: &[Vec<Call<'_>>]) -> Vec<u8> {
        wire::request(tests, self.interface.is_class)
    }

    /// Makes the run of a harness, on a request for one test with these `calls`, into the program's.
    pub(crate) fn finish(&self, calls: &[Call<'_>], mut run: Run) -> Run {
        let messages = std::mem::take(&mut run.stdout);
        let (replies, is_whole) = wire::replies(&mut &messages[..], 0, calls.len());
        let fault = (!is_whole && run.ending == Ending::Exit(0)).then_some(CallFault::NoReturn);
        self.answered(calls, replies, fault, run)
    }

    /// Gives a `run` the output and the record that its `replies` amount to.
    fn answered(
        &self,
        calls: &[Call<'_>],
        replies: Vec<Reply>,
        mut fault: Option<CallFault>,
        mut run: Run,
    ) -> Run {
        let (mut asides, mut has_crashed) = (Vec::new(), false);
        for (call, reply) in calls.iter().zip(replies) {
            let mut aside = Aside {
                printed: reply.printed,
                ..Aside::default()
            };
            let answer = match reply.kind {
                ReplyKind::Returned(value) => self.answer(call, value, reply.arguments, &aside),
                ReplyKind::Raised { lineage, trace } => {
                    has_crashed = lineage.iter().any(|name| FATAL.contains(&name.as_str()));
                    let name = lineage[0].replace(|own: char| !own.is_alphanumeric(), "_");
                    (aside.lineage, aside.trace) = (lineage, trace.into_bytes());
                    Ok(Answer::of(Outcome::Raised(name)))
                }
                ReplyKind::Missing(defined) => Err(CallFault::missing(call, &defined)),
                // A script's harness never says this, and a student must not earn a review by saying it.
                ReplyKind::Unfit(_)
                    if matches!(self.family, Family::Python | Family::JavaScript) =>
                {
                    Err(CallFault::NoReturn)
                }
                ReplyKind::Unfit(declared) => Err(CallFault::unfit(call, &declared)),
            };
            match answer {
                _ if has_crashed => run.stderr.extend(&aside.trace),
                Ok(answer) => run.stdout.extend(format!("{answer}\n").bytes()),
                Err(own) => fault = Some(own),
            }
            asides.push(aside);
            if has_crashed
                || fault
                    .as_ref()
                    .is_some_and(|own| *own != CallFault::NoReturn)
            {
                break;
            }
        }
        if let (Some(fault), true) = (&fault, self.is_own) {
            run.stderr.extend(fault.describe(Lang::En).bytes());
        }
        if (has_crashed || fault.is_some()) && run.ending == Ending::Exit(0) {
            run.ending = Ending::Exit(1);
        }
        let family = self.family;
        run.calls = Some(Box::new(CallRecord {
            family,
            asides,
            fault,
        }));
        run
    }

    /// The answer to a `call` that returned this `value`, and left its `arguments` so.
    fn answer(
        &self,
        call: &Call<'_>,
        value: Value,
        arguments: Vec<Value>,
        aside: &Aside,
    ) -> Result<Answer, CallFault> {
        let typed = |value: Value, kind| match self.family {
            Family::Python => value.strictly(kind),
            _ => value.loosely(kind),
        };
        let (signature, result) = (call.signature, call.signature.result());
        let value = typed(value, result);
        // Without an arrow, the teacher may only have forgotten to say what it returns.
        if self.is_own && !value.fits(result) && signature.returns != Some(Type::None) {
            return Err(CallFault::Mistyped {
                wanted: signature.to_string(),
                value: value.to_string(),
            });
        }
        let mut answer = Answer::of(Outcome::Returned(Value::None));
        match result {
            Type::None => answer.printed.clone_from(&aside.printed),
            _ => answer.outcome = Outcome::Returned(self.interface.in_order(value)),
        }
        let before = signature.parameters.iter().zip(&call.arguments);
        for ((parameter, before), after) in before.zip(arguments) {
            // A harness gives `None` for an argument that the program had no way to change.
            if self.interface.watches(parameter) && after != Value::None && after != *before {
                let after = typed(after, &parameter.kind).sorted();
                if after != before.clone().loosely(&parameter.kind).sorted() {
                    answer.changed.push((parameter.name.clone(), after));
                }
            }
        }
        Ok(answer)
    }
}
