//! The warnings and errors of judging, which are for the teacher.

use judge::{JudgeError, Warning};
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind};
use support::lang::Lang;
use support::text::{counted, quote, suggest};

use super::{solution, suite, words};

pub fn warning(warning: Warning) -> Diagnostic {
    match warning {
        Warning::NoSolution => Diagnostic::warning(
            "with no `solution` in spec.toml, only the golden cases are run, and nothing is shrunk",
        ),
        Warning::NoGrammar => Diagnostic::warning("with no grammar, only the golden cases are run, and nothing is shrunk"),
        Warning::Generator(diagnostic) => diagnostic,
        Warning::SolutionFault(fault) => solution::warning(&fault),
        Warning::ReadsClock { call } => Diagnostic::warning(format!(
            "the solution reads the clock, with {}",
            quote(call)
        ))
        .note("if its answers change with the day, saved and exported tests will go out of date"),
        Warning::NotInstrumented(obstacle) => {
            Diagnostic::warning(suite::not_instrumented(obstacle))
        }
        Warning::SolutionNearTime { seconds, limit } => Diagnostic::warning(format!(
            "the solution itself takes {seconds:.2} s on one test, and the limit is {limit} s"
        ))
        .note("that leaves a slower right program little room: raise `seconds`, or a language's `time_factor`"),
        Warning::SolutionNearMemory { bytes, limit } => Diagnostic::warning(format!(
            "the solution itself takes {} MiB on one test, and the limit is {} MiB",
            bytes >> 20,
            limit >> 20
        ))
        .note("that leaves a larger right program little room: raise `memory_mib`"),
        Warning::ToleranceTooFine { places } => Diagnostic::warning(format!(
            "the answers have at most {}, which is coarser than the tolerance",
            counted(places.max(0) as usize, "decimal place")
        ))
        .note("a more exact program could not be judged: print more places, widen `absolute` or `relative`, or set `last_digit = true`"),
        Warning::UnscoredTests(count) => Diagnostic::warning(format!(
            "the groups of `[score]` leave out {}, so a program can fail there and lose nothing",
            counted(count, "test")
        ))
        .note("a group with no `where` and no `cases` has every test"),
        Warning::SearchCutShort => Diagnostic::warning(suite::CUT_SHORT),
        Warning::Unreached(lines) => Diagnostic::warning(suite::unreached(&lines))
            .note("if a valid input can get there, add it to data/ as a golden case"),
        Warning::ConstantPasses(answers) => Diagnostic::warning(format!(
            "a program with one constant answer, {}, passes {} of the {} tests",
            suite::answer(&answers),
            answers.commonest_count,
            answers.tests
        ))
        .note("add golden cases with other answers to data/, and the search will start from them"),
    }
}

pub fn error(error: JudgeError) -> Error {
    match error {
        JudgeError::NoProgram { folder } => {
            usage(&format!("there is no program in {}", folder.display()))
        }
        JudgeError::NoSuchStudent { id, known } => {
            usage(&format!("nobody in the class has the id {}", quote(&id)))
                .note(suggest(&id, known.iter().map(String::as_str)))
        }
        JudgeError::NoTests { spec } => {
            let spec = quote(spec);
            usage(&format!(
                "there is no test to run: {spec} has no golden case"
            ))
        }
        JudgeError::NoSoundInput(fault) => {
            Error::spec(solution::error(&fault).note("no input was found that it answers well"))
        }
        JudgeError::NoSuchTest { number, tests } => usage(&format!(
            "there is no generated test {number}: the suite has {tests}, counted from 1"
        )),
        JudgeError::SuiteAlreadySaved { folder } => {
            usage(&format!("a suite is already saved in {}", folder.display()))
                .note("to replace it, first remove its `suite-*` files")
        }
        JudgeError::NothingToTest { folder } => usage(&format!(
            "there is nothing to test: {} has no data/**/*.in and no submissions/",
            folder.display()
        )),
        JudgeError::NoTestsForSubmissions => usage("there is no test to run the submissions on"),
        JudgeError::UnknownVerdictFolder {
            folder,
            name,
            known,
        } => {
            let message = format!("the folder {} names no verdict", folder.display());
            Error::spec(Diagnostic::error(message).note(suggest(&name, known)))
        }
        JudgeError::SaveToBuiltIn { spec } => {
            let advice = format!(
                "`gabarito new DIR --from {spec}` makes a copy that keeps the built-in solver; \
                 use that"
            );
            usage("`--save` cannot add to a built-in exercise").note(advice)
        }
        JudgeError::InvalidGoldenCase { input, faults } => Error::new(ErrorKind::Spec, faults)
            .in_file(input.display())
            .note("a golden case must be valid"),
        JudgeError::DisputedAnswer { answer, difference } => {
            let answer = quote(answer.display().to_string());
            let message = format!("the solution disagrees with {answer}");
            let advice =
                "`gabarito test` checks the golden cases, and `--accept` renews their answers";
            Error::spec(Diagnostic::error(message))
                .note(words::difference(Lang::En, &difference))
                .note(advice)
        }
        JudgeError::CheckerRejectsAnswer { test, difference } => {
            let message = format!(
                "the checker rejects the right answer to {}",
                words::test_name(Lang::En, &test)
            );
            let advice = "if the answers are only hints for it, name no `solution`, and put a right program in submissions/accepted/";
            Error::spec(Diagnostic::error(message).note(words::difference(Lang::En, &difference)))
                .note(advice)
        }
        JudgeError::EmptyGroup { name } => {
            let message = format!("no test is in the group {} of `[score]`", quote(name));
            Error::spec(
                Diagnostic::error(message)
                    .note("add a golden case for it, or change its `where` or `cases`"),
            )
        }
        JudgeError::Other(error) => error,
    }
}

fn usage(message: &str) -> Error {
    Error::usage(Diagnostic::error(message))
}
