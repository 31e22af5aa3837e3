//! The platforms that can be exported to, and the table of what each of them lacks.
//!
//! The table decides every refusal, difference and warning that comes from a key of the spec. A
//! test holds the table in `docs/export.md` to it.

use std::fmt;

use engine::spec::{CompareMode, Io};
use run::LoadedSpec;
use support::error::Result;
use support::number::Number;
use support::text::first_few;

use self::Treatment::{Differs, Dropped, Kept, Refused};
use crate::export::{Export, ExportedTest, Loss, Weighting};
use crate::{coderunner, refusal, vpl};

/// A platform that an exercise can be exported to. The order is that of the table's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportPlatform {
    Icpc,
    Domjudge,
    Gradescope,
    Boca,
    Vpl,
    CodeRunner,
}

impl fmt::Display for ExportPlatform {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Icpc => "ICPC",
            Self::Domjudge => "DOMjudge",
            Self::Gradescope => "Gradescope",
            Self::Boca => "BOCA",
            Self::Vpl => "VPL",
            Self::CodeRunner => "CodeRunner",
        })
    }
}

impl ExportPlatform {
    /// The most generated tests that the platform has time for.
    pub fn most_generated_tests(self) -> u64 {
        match self {
            Self::Vpl => vpl::MOST_GENERATED_TESTS,
            Self::CodeRunner => coderunner::MOST_GENERATED_TESTS,
            _ => u64::MAX,
        }
    }
}

/// What an export does about a trait of the spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Treatment {
    /// The platform grades as `judge` does.
    Kept,
    /// The trait is left out with a warning, since no right program fails for that.
    Dropped,
    /// The export is refused without `--allow-differences`.
    Differs,
    /// The export is refused, before any test is searched for.
    Refused,
}

/// Something that a spec may have, and that a platform may lack.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SpecTrait {
    Signature,
    Driver,
    Io,
    Interactor,
    Checker,
    CodeRules,
    Tolerance,
    Lenient,
    Prompts,
    Tokens,
    SeveralAnswers,
    Score,
    TimeFactor,
    Commands,
    IgnoredExitCode,
    FinalNewline,
    CoarseAnswers,
    SlowSolution,
}

/// Each trait, its name in the manual, and its treatment on each platform.
#[rustfmt::skip]
const TABLE: [(SpecTrait, &str, [Treatment; 6]); 18] = [
    //                                                         ICPC     DOMjudge Gradescope BOCA   VPL      CodeRunner
    (SpecTrait::Signature,       "`[function]` or `[class]`", [Refused, Refused, Kept,    Refused, Refused, Kept]),
    (SpecTrait::Driver,          "`driver`",                  [Refused, Refused, Kept,    Refused, Refused, Refused]),
    (SpecTrait::Io,              "`[io]`",                    [Refused, Refused, Kept,    Refused, Refused, Refused]),
    (SpecTrait::Interactor,      "`interactor`",              [Kept,    Kept,    Kept,    Refused, Refused, Refused]),
    (SpecTrait::Checker,         "`checker`",                 [Kept,    Kept,    Kept,    Refused, Refused, Refused]),
    (SpecTrait::CodeRules,       "`[code]`",                  [Differs, Differs, Kept,    Differs, Differs, Differs]),
    (SpecTrait::Tolerance,       "tolerance",                 [Kept,    Kept,    Kept,    Kept,    Differs, Refused]),
    (SpecTrait::Lenient,         "`compare = \"lenient\"`",   [Differs, Differs, Kept,    Differs, Differs, Differs]),
    (SpecTrait::Prompts,         "`ignore_prompts`",          [Differs, Differs, Kept,    Differs, Differs, Differs]),
    (SpecTrait::Tokens,          "`compare = \"tokens\"`",    [Kept,    Kept,    Kept,    Kept,    Kept,    Differs]),
    (SpecTrait::SeveralAnswers,  "right answers",             [Differs, Differs, Kept,    Kept,    Kept,    Differs]),
    (SpecTrait::Score,           "`[score]`",                 [Dropped, Dropped, Kept,    Dropped, Differs, Differs]),
    (SpecTrait::TimeFactor,      "`time_factor`",             [Differs, Differs, Kept,    Kept,    Kept,    Differs]),
    (SpecTrait::Commands,        "`[languages]`",             [Dropped, Dropped, Kept,    Dropped, Dropped, Dropped]),
    (SpecTrait::IgnoredExitCode, "`ignore_exit_code`",        [Differs, Differs, Kept,    Differs, Kept,    Differs]),
    (SpecTrait::FinalNewline,    "`final_newline`",           [Differs, Differs, Kept,    Differs, Differs, Differs]),
    (SpecTrait::CoarseAnswers,   "its tolerance",             [Differs, Differs, Differs, Differs, Differs, Differs]),
    (SpecTrait::SlowSolution,    "past its limits",           [Differs, Differs, Differs, Differs, Differs, Differs]),
];

/// Fails if `spec` has a trait for which the table refuses an export to `platform`.
pub(crate) fn require_support(platform: ExportPlatform, spec: &LoadedSpec) -> Result<()> {
    for (spec_trait, name, treatments) in TABLE {
        if treatments[platform as usize] == Refused && spec_trait.may_be_in(spec, platform) {
            let error = refusal(format!(
                "an export to {platform} cannot have this spec's {name}, and would grade wrongly without it"
            ));
            return Err(match spec_trait {
                SpecTrait::Signature => error.note(format!(
                    "{platform} runs only whole programs; Gradescope and CodeRunner can call a function"
                )),
                _ => error,
            });
        }
    }
    Ok(())
}

/// Records each warning and difference that the table has for the `export`. On CodeRunner, a
/// question may be `for_one_language`.
pub(crate) fn record_losses(export: &mut Export<'_>, for_one_language: bool) {
    for (spec_trait, _, treatments) in TABLE {
        let treatment = treatments[export.platform as usize];
        if treatment == Kept
            || !spec_trait.may_be_in(export.spec, export.platform)
            || (spec_trait == SpecTrait::TimeFactor && for_one_language)
        {
            continue;
        }
        match spec_trait.loss(export) {
            Some((message, _)) if treatment == Dropped => export.warn(message),
            Some(loss) => export.differences.push(loss),
            None => {}
        }
    }
}

impl SpecTrait {
    /// Whether `spec` has this trait, as far as its keys tell.
    fn may_be_in(self, spec: &LoadedSpec, platform: ExportPlatform) -> bool {
        let manifest = spec.manifest();
        // A question for a signature has our own template, which compares values and keeps the time.
        let has_template = platform == ExportPlatform::CodeRunner && manifest.interface.is_some();
        match self {
            Self::Tolerance if has_template => manifest.output.last_digit,
            Self::Tokens | Self::TimeFactor if has_template => false,
            Self::Signature => manifest.interface.is_some(),
            Self::Driver => !manifest.drivers.is_empty(),
            Self::Io => manifest.io != Io::STANDARD,
            Self::Interactor => manifest.interactor.is_some(),
            Self::Checker if platform == ExportPlatform::Vpl && vpl::has_own_checker(spec) => false,
            Self::Checker => manifest.output.checker.is_some(),
            Self::CodeRules => manifest.code.is_some(),
            Self::Tolerance => manifest.output.has_tolerance(),
            Self::Lenient => manifest.output.comparison == CompareMode::Lenient,
            Self::Prompts => {
                manifest.output.ignores_prompts && !Self::Lenient.may_be_in(spec, platform)
            }
            Self::Score => manifest.scoring.is_some(),
            Self::Commands => manifest.languages.iter().any(|own| own.has_own_commands),
            Self::IgnoredExitCode => manifest.ignores_exit_code,
            Self::FinalNewline => manifest.is_final_newline_optional,
            _ => true,
        }
    }

    /// What goes wrong on a platform that lacks this trait, or `None` if these tests lose nothing.
    fn loss(self, export: &Export<'_>) -> Option<Loss> {
        let platform = export.platform;
        Some(match self {
            Self::Tolerance => return vpl::tolerance_loss(export),
            Self::SeveralAnswers => return loss_of_answers(export),
            Self::Score => return loss_of_score(export),
            Self::CodeRules => (
                format!(
                    "{platform} does not check `[code]`, so a program that breaks its rules would pass"
                ),
                "remove `[code]`, and read the programs yourself",
            ),
            Self::Lenient => (
                format!(
                    "{platform} has no lenient comparison, so a program that prints a prompt or a label would fail"
                ),
                "set `compare = \"tokens\"`, and tell your students to print neither",
            ),
            Self::Prompts => (
                format!("{platform} cannot see prompts, so a program that prints one would fail"),
                "remove `ignore_prompts`, and tell your students to print none",
            ),
            Self::Tokens if compares_several_words(export) => (
                format!(
                    "{platform} minds where lines end, so it would fail a right answer that is laid out in other lines"
                ),
                "set `compare = \"lines\"`, and state the layout",
            ),
            Self::TimeFactor if has_several_time_limits(export) => (
                format!(
                    "{platform} has one time limit, so every language would get the {} s of the slowest",
                    export.longest_seconds()
                ),
                "remove each `time_factor`",
            ),
            Self::Commands => (
                format!("the commands of `[languages]` are dropped: {platform} has its own"),
                "remove them",
            ),
            Self::IgnoredExitCode => (
                format!(
                    "{platform} may fail a program that does not exit with 0, which this spec allows"
                ),
                "remove `ignore_exit_code`",
            ),
            Self::FinalNewline => (
                format!("{platform} would not try each input without its last line end too"),
                "remove `final_newline`",
            ),
            Self::CoarseAnswers if export.suite.has_coarse_answers(export.spec) => (
                format!("{platform} would fail a program that is more exact than the answers"),
                "print more decimal places, or widen the tolerance",
            ),
            Self::SlowSolution if would_stop_solution(export) => (
                format!(
                    "the solution goes past the spec's limits, so {platform} would fail right programs"
                ),
                "raise `seconds` or `memory_mib`",
            ),
            _ => return None,
        })
    }
}

fn has_several_time_limits(export: &Export<'_>) -> bool {
    let factors = export.time_factors();
    factors.iter().any(|&factor| factor != factors[0])
}

fn compares_several_words(export: &Export<'_>) -> bool {
    let has_several =
        |test: &ExportedTest| test.answer.trim_ascii().iter().any(u8::is_ascii_whitespace);
    export.rules.comparison == CompareMode::Tokens && export.tests.iter().any(has_several)
}

fn would_stop_solution(export: &Export<'_>) -> bool {
    let (Some(limits), Some(evidence)) = (export.spec.limits_of_solution(), &export.suite.evidence)
    else {
        return false;
    };
    evidence.most_seconds > limits.cpu.as_secs_f64() || evidence.most_memory > limits.memory
}

/// CodeRunner takes one answer to a test, and so does a spec's own checker in a package.
fn loss_of_answers(export: &Export<'_>) -> Option<Loss> {
    let (platform, spec) = (export.platform, export.spec);
    let is_lost = |first: &[u8], other: &[u8]| match platform {
        ExportPlatform::CodeRunner => coderunner::lines(first).ne(coderunner::lines(other)),
        _ => first != other && (spec.checker.is_some() || spec.interactor.is_some()),
    };
    let tests = export.tests.iter();
    let tests = tests.filter(|test| test.answers().any(|other| is_lost(&test.answer, other)));
    let names: Vec<&String> = tests.flat_map(|test| &test.golden).collect();
    if names.is_empty() {
        return None;
    }
    let names = first_few(&names);
    Some((
        format!("{platform} would accept only the first of the right answers to {names}"),
        "change the exercise so that each input has one answer",
    ))
}

fn loss_of_score(export: &Export<'_>) -> Option<Loss> {
    use ExportPlatform::{CodeRunner, Vpl};
    Some(match (export.platform, export.weighting()) {
        (_, Some(Weighting::Equal | Weighting::AllOrNothing)) | (Vpl, Some(_)) => return None,
        (CodeRunner, Some(Weighting::Weights { weights, total })) => {
            if weights.iter().sum::<Number>() == total {
                return None;
            }
            let message =
                "CodeRunner shares the grade among the tests, and has nothing like `total_weight`";
            (message.to_owned(), "remove that key")
        }
        (platform @ (Vpl | CodeRunner), None) if export.has_default_score() => (
            format!(
                "{platform} cannot work out the default score, so each test would be worth the same, and a constant answer would earn points"
            ),
            "remove `[score]`, or add one `[[score.group]]` to make it all or nothing",
        ),
        (platform @ (Vpl | CodeRunner), None) => (
            format!(
                "{platform} has no groups of tests, so each test would be worth the same, and not what `[score]` says"
            ),
            "make `[score]` all or nothing, or give each test a group of its own",
        ),
        _ => (
            "the package is pass or fail, so `[score]` is dropped".to_owned(),
            "remove it",
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::{ExportPlatform, TABLE};

    #[test]
    fn the_manual_has_the_same_table() {
        let page = include_str!("../../../docs/export.md");
        let lines = page
            .lines()
            .skip_while(|line| !line.starts_with("| The spec has"));
        let rows: Vec<Vec<&str>> = lines
            .take_while(|line| line.starts_with('|'))
            .map(|line| line.trim_matches(['|', ' ']).split(" | ").collect())
            .collect();
        assert_eq!(rows.len() - 2, TABLE.len());
        use ExportPlatform::*;
        for platform in [Icpc, Domjudge, Gradescope, Boca, Vpl, CodeRunner] {
            let is_own = |heading: &&str| heading.contains(&platform.to_string());
            let column = rows[0].iter().position(is_own).unwrap();
            for ((_, name, treatments), row) in TABLE.iter().zip(&rows[2..]) {
                assert!(row[0].ends_with(name), "{name}: {row:?}");
                let treatment = format!("{:?}", treatments[platform as usize]);
                assert!(row[column].starts_with(&treatment), "{platform}: {row:?}");
            }
        }
    }
}
