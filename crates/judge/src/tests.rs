//! Verdicts, shrinking, the search and the cache, with closures for the solution and the programs.
//!
//! No process is started, so each test can try many cases.

mod bugs;
mod doubts;

use std::path::Path;
use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

use engine::spec::{Limits, Package};
use engine::testgen::generate::Rng;
use run::{Ending, Interaction, Jury, LoadedSpec, Pool, ResourceUse, Run, Solved};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};

use crate::grader::{Depth, Grader};
use crate::problem::Problem;
use crate::tested::{Executor, TestedProgram};
use crate::*;

pub(crate) const ONE_NUMBER: &str = r#"file = { n ~ "\n" }  n = { int }"#;
pub(crate) const LIST: &str = r#"file = { n ~ "\n" ~ (x ~ "\n")* }  n = { int }  x = { int }"#;
const UP_TO_1000: &str = "rules.n.range = '0..=1000'";

/// A spec, and the options of the sessions that are to be made of it.
pub(crate) struct Setup {
    spec: LoadedSpec,
    pub options: Options,
    heard: Arc<Heard>,
}

#[derive(Default)]
struct Heard(Mutex<String>);

impl Observer for Heard {
    fn warn(&self, warning: Diagnostic) {
        self.log(&warning);
    }

    fn log(&self, line: &dyn std::fmt::Display) {
        *self.0.lock().unwrap() += &format!("{line}\n");
    }
}

impl Setup {
    pub(crate) fn new(grammar: &str, keys: &str, tests: u64) -> Self {
        let heard = Arc::<Heard>::default();
        let options = Options {
            generation: Generation {
                count: Some(tests),
                seed: 1,
                effort: 0.01,
            },
            pool: Pool::new(1),
            allows_unconfined: true,
            observer: heard.clone(),
            ..Options::default()
        };
        Self {
            spec: LoadedSpec::new(Package::from_text(grammar, keys, &[]).unwrap()),
            options,
            heard,
        }
    }

    fn solved_by(&self, solve: impl Fn(&[i64]) -> Solved + Send + Sync + 'static) -> Session {
        let mut problem = Problem::new(&self.spec, self.options.clone());
        problem.solution = Some(Box::new(move |input, _| Ok(solve(&numbers(input)))));
        Session::of(problem)
    }

    pub(crate) fn printing(
        &self,
        answer: impl Fn(&[i64]) -> String + Send + Sync + 'static,
    ) -> Session {
        self.solved_by(move |numbers| answered(answer(numbers)))
    }

    pub(crate) fn doubling(&self) -> Session {
        self.printing(|n| format!("{}\n", 2 * n[0]))
    }

    /// Takes all that the observer has heard so far.
    pub(crate) fn heard(&self) -> String {
        std::mem::take(&mut self.heard.0.lock().unwrap())
    }
}

fn numbers(input: &[u8]) -> Vec<i64> {
    let words = str::from_utf8(input).unwrap().split_whitespace();
    words.map(|word| word.parse().unwrap()).collect()
}

fn answered(output: String) -> Solved {
    Solved::Answer(output.into_bytes(), ResourceUse::default())
}

pub(crate) fn inputs(suite: &Suite) -> Vec<Vec<i64>> {
    Vec::from_iter(suite.inputs().unwrap().iter().map(|input| numbers(input)))
}

pub(crate) fn ends(ending: Ending, output: impl Into<Vec<u8>>) -> Run {
    Run {
        stdout: output.into(),
        ..Run::ended(ending)
    }
}

pub(crate) fn prints(number: i64) -> Run {
    ends(Ending::Exit(0), format!("{number}\n"))
}

struct Closure<F>(Limits, F);

impl<F: Fn(&[i64]) -> Run + Send + Sync> Executor for Closure<F> {
    fn limits(&self) -> Limits {
        self.0
    }

    fn run(&self, input: &Path) -> Result<Run> {
        Ok(self.1(&numbers(&fs::read(input).unwrap())))
    }

    fn talk(&self, _: &Jury, _: &Path, _: &[u8]) -> Result<Interaction> {
        panic!("a closure has no pipes")
    }

    fn has_asked_for_more(&self, _: &Run) -> bool {
        false
    }
}

fn try_judge(
    session: &Session,
    program: impl Fn(&[i64]) -> Run + Send + Sync + 'static,
) -> Result<Examination> {
    let limits = session.spec().manifest().limits;
    let program = TestedProgram::new(Closure(limits, program), Duration::ZERO);
    let grader = Grader::new(&session.problem, session.prepare()?, session.scheme()?, &[])?;
    grader.examine_program(program, Depth::Explanation)
}

#[track_caller]
pub(crate) fn judge(
    session: &Session,
    program: impl Fn(&[i64]) -> Run + Send + Sync + 'static,
) -> Examination {
    try_judge(session, program).unwrap()
}

#[track_caller]
fn smallest(examination: &Examination) -> Vec<i64> {
    numbers(&examination.counterexample().unwrap().input.bytes())
}

/// A counter, and a clone of it for a closure to keep.
pub(crate) fn counter() -> (Arc<AtomicUsize>, Arc<AtomicUsize>) {
    let counter = Arc::<AtomicUsize>::default();
    (counter.clone(), counter)
}

#[test]
fn each_way_to_fail_gets_its_verdict_and_shrinks_to_where_it_starts() {
    type Fail = fn(i64) -> Run;
    let failures: [(Fail, _); 9] = [
        (|n| prints(2 * n + 1), Verdict::WrongAnswer),
        (|_| ends(Ending::Exit(0), ""), Verdict::WrongAnswer),
        (
            |n| ends(Ending::Exit(0), format!("{} \n", 2 * n)),
            Verdict::PresentationError,
        ),
        (
            |n| ends(Ending::Exit(3), format!("{}\n", 2 * n)),
            Verdict::RuntimeError,
        ),
        (|_| ends(Ending::Signal(11), ""), Verdict::RuntimeError),
        (|_| ends(Ending::ProcessLimit, ""), Verdict::RuntimeError),
        (|_| ends(Ending::CpuLimit, ""), Verdict::TimeLimit),
        (|_| ends(Ending::MemoryLimit, ""), Verdict::MemoryLimit),
        (|_| ends(Ending::OutputLimit, ""), Verdict::OutputLimit),
    ];
    let keys = format!("limits.seconds = 0.1\n{UP_TO_1000}");
    let session = Setup::new(ONE_NUMBER, &keys, 20).doubling();
    let inputs = inputs(session.suite().unwrap());
    let mut rng = Rng::new(1, 0);
    for (fail, verdict) in failures.into_iter().cycle().take(180) {
        let start = rng.up_to(1000) as i64;
        let found = judge(&session, move |n| {
            if n[0] < start {
                prints(2 * n[0])
            } else {
                fail(n[0])
            }
        });
        assert_eq!((found.verdict(), smallest(&found)), (verdict, vec![start]));
        let is_right = |n: &&Vec<i64>| n[0] < start;
        assert_eq!(found.passed(), inputs.iter().filter(is_right).count());
        assert_eq!(found.score.points.to_string(), found.passed().to_string());
        assert!(!found.is_erratic() && !found.counterexample().unwrap().is_cut_short);
    }
    assert_eq!(
        judge(&session, |n| prints(2 * n[0])).verdict(),
        Verdict::Accepted
    );
}

#[test]
fn shrinking_keeps_the_verdict_and_the_count_of_a_list() {
    let keys = "rules.n.range = '1..=40'\nrules.x = { count = 'n', range = '0..=99' }";
    let session = Setup::new(LIST, keys, 30).printing(|_| "1\n".to_owned());
    for (length, least) in (1..=6).flat_map(|length| [(length, 0), (length, 37), (length, 99)]) {
        let found = judge(&session, move |numbers| {
            let large = numbers[1..].iter().filter(|&&x| x >= least).count();
            if large >= length {
                ends(Ending::Exit(1), "")
            } else {
                prints(1)
            }
        });
        assert_eq!(
            smallest(&found),
            [vec![length as i64], vec![least; length]].concat()
        );
    }

    let session = Setup::new(ONE_NUMBER, UP_TO_1000, 0).doubling();
    let session = session.with_input(TestName::StandardInput, b"21").unwrap();
    let found = judge(&session, |n| {
        ends(Ending::Exit((n[0] >= 15).into()), "wrong")
    });
    assert_eq!(
        (found.verdict(), smallest(&found)),
        (Verdict::RuntimeError, vec![15])
    );
    let original = found.counterexample().unwrap().original_input.as_ref();
    assert_eq!(original.unwrap().text(), "21\n");
}

#[test]
fn shrinking_gives_up_after_the_same_runs_however_long_they_take() {
    let keys = "limits.seconds = 2\nrules.n.range = '0..=10^18'";
    let shrunk = |nap: Duration| {
        let session = Setup::new(ONE_NUMBER, keys, 0).doubling();
        let session = session.with_input(TestName::StandardInput, b"987654321987654321\n");
        let (time_outs, own) = counter();
        let found = judge(&session.unwrap(), move |n| {
            thread::sleep(nap);
            if n[0] < 123_456_789_123 {
                return prints(2 * n[0]);
            }
            own.fetch_add(1, SeqCst);
            ends(Ending::CpuLimit, "")
        });
        assert!(found.counterexample().unwrap().is_cut_short);
        (smallest(&found), time_outs.load(SeqCst))
    };
    let (input, time_outs) = shrunk(Duration::ZERO);
    // The test and its repeat alone, and then ten seconds' worth.
    assert_eq!(time_outs, 2 + 5);
    assert_eq!(shrunk(Duration::from_millis(5)), (input, time_outs));
}

#[test]
fn a_slow_program_is_charged_its_time_while_it_is_shrunk() {
    let session = Setup::new(ONE_NUMBER, "rules.n.range = '0..=10^18'", 0).doubling();
    let session = session.with_input(TestName::StandardInput, b"987654321987654321\n");
    let (runs, own) = counter();
    let found = judge(&session.unwrap(), move |n| {
        own.fetch_add(1, SeqCst);
        Run {
            cpu: Duration::from_millis(900),
            ..prints(if n[0] < 123_456_789_123 { 2 * n[0] } else { -1 })
        }
    });
    assert!(found.counterexample().unwrap().is_cut_short);
    assert!(runs.load(SeqCst) < 40, "{runs:?}");

    // So is a solution that overruns on all but the first input.
    let (runs, own) = counter();
    let session =
        Setup::new(ONE_NUMBER, UP_TO_1000, 0).solved_by(move |_| match own.fetch_add(1, SeqCst) {
            0 => answered("1\n".to_owned()),
            _ => Solved::Overran(Error::spec(Diagnostic::error("too slow"))),
        });
    let session = session
        .with_input(TestName::StandardInput, b"987\n")
        .unwrap();
    let found = judge(&session, |_| ends(Ending::MemoryLimit, ""));
    assert_eq!(smallest(&found), [987]);
    assert_eq!(runs.load(SeqCst), 2);
}

#[test]
fn a_time_out_counts_only_if_it_happens_again() {
    let session = Setup::new(ONE_NUMBER, UP_TO_1000, 10).doubling();
    let runs = AtomicUsize::new(0);
    let found = judge(&session, move |n| match runs.fetch_add(1, SeqCst) % 2 {
        0 => ends(Ending::WallLimit, ""),
        _ => prints(2 * n[0]),
    });
    assert_eq!((found.verdict(), found.passed()), (Verdict::Accepted, 10));

    let found = judge(&session, |_| ends(Ending::CpuLimit, ""));
    assert_eq!((found.verdict(), found.passed()), (Verdict::TimeLimit, 0));
}

#[test]
fn the_exit_code_can_be_ignored_but_a_crash_cannot() {
    let keys = format!("limits.ignore_exit_code = true\n{UP_TO_1000}");
    let session = Setup::new(ONE_NUMBER, &keys, 3).doubling();
    let verdict = |ending| {
        judge(&session, move |n| Run {
            ending,
            ..prints(2 * n[0])
        })
        .verdict()
    };
    assert_eq!(verdict(Ending::Exit(3)), Verdict::Accepted);
    assert_eq!(verdict(Ending::Signal(11)), Verdict::RuntimeError);
}

#[test]
fn an_erratic_program_and_one_that_only_prompts_are_called_so() {
    let session = Setup::new(ONE_NUMBER, UP_TO_1000, 20).doubling();
    let next = AtomicI64::new(5000);
    let erratic = judge(&session, move |_| prints(next.fetch_add(1, SeqCst)));
    assert!(erratic.is_erratic() && !erratic.passes_leniently);

    let prompting = |n: &[i64]| ends(Ending::Exit(0), format!("Type a number: {}\n", 2 * n[0]));
    let found = judge(&session, prompting);
    assert!(found.passes_leniently && !found.is_erratic() && found.passed() == 0);
    let keys = format!("output.compare = 'lenient'\n{UP_TO_1000}");
    let lenient = Setup::new(ONE_NUMBER, &keys, 20).doubling();
    assert_eq!(judge(&lenient, prompting).verdict(), Verdict::Accepted);
}

#[test]
fn a_failure_that_may_be_the_specs_fault_gets_no_score() {
    let keys = format!("output.absolute = 1e-6\n{UP_TO_1000}");
    let setup = Setup::new(ONE_NUMBER, &keys, 2);
    let session = setup.printing(|_| "3.33\n".to_owned());
    let verdict = |output: &'static str| {
        let found = try_judge(&session, move |_| ends(Ending::Exit(0), output));
        found
            .map(|found| found.verdict())
            .map_err(|error| error.to_string())
    };
    assert_eq!(verdict("3.330\n"), Ok(Verdict::Accepted));
    assert!(
        verdict("3.333333\n")
            .unwrap_err()
            .contains("2 decimal places")
    );
    assert_eq!(verdict("3.336\n"), Ok(Verdict::WrongAnswer));
    assert_eq!(verdict("3.34\n"), Ok(Verdict::WrongAnswer));
    assert!(setup.heard().contains("coarser than the tolerance"));

    let usage = ResourceUse {
        cpu: Duration::from_secs(60),
        memory: 1 << 40,
    };
    let setup = Setup::new(ONE_NUMBER, UP_TO_1000, 2);
    let session = setup.solved_by(move |_| Solved::Answer(b"1\n".to_vec(), usage));
    for ending in [Ending::CpuLimit, Ending::MemoryLimit] {
        let excuse = try_judge(&session, move |_| ends(ending, "")).unwrap_err();
        assert!(excuse.to_string().contains("but so would the solution"));
    }
    assert_eq!(
        judge(&session, |_| prints(0)).verdict(),
        Verdict::WrongAnswer
    );
}

#[test]
fn answers_alone_lead_to_a_boundary_and_balance_the_suite() {
    let grammar = r#"file = { a ~ " " ~ b ~ "\n" }  a = { int }  b = { int }"#;
    let keys = "rules.a.range = '1..=10^6'\nrules.b.range = '1..=10^6'";
    let mut setup = Setup::new(grammar, keys, 30);
    setup.options.generation.effort = 0.2;
    for seed in 1..=12 {
        setup.options.generation.seed = seed;
        let limit = 400_000 + Rng::new(seed, 9).up_to(1_200_000) as i64;
        let session = setup.printing(move |n| format!("{}\n", u8::from(n[0] + n[1] < limit)));
        let found = judge(&session, move |n| prints((n[0] + n[1] <= limit).into()));
        assert_eq!(smallest(&found).iter().sum::<i64>(), limit);
        assert!(!session.suite().unwrap().answers().is_lopsided());
    }
}

#[test]
fn a_suite_is_distinct_and_sorted_and_only_the_seed_changes_it() {
    let keys = "rules.n.range = '0..=9'\nrules.x = { count = 'n', range = '-50..=50' }";
    let mut setup = Setup::new(LIST, keys, 40);
    let mut suite = |seed, workers| {
        (setup.options.generation.seed, setup.options.pool) = (seed, Pool::new(workers));
        let session = setup.printing(|numbers| format!("{}\n", numbers[1..].iter().sum::<i64>()));
        session.suite().unwrap().inputs().unwrap()
    };
    for seed in 1..=8 {
        let mut inputs = suite(seed, 1);
        assert_eq!(suite(seed, 5), inputs);
        assert_ne!(suite(seed + 1, 1), inputs);
        assert!(inputs.is_sorted_by_key(Vec::len));
        inputs.dedup();
        assert_eq!(inputs.len(), 40);
    }
}

#[test]
fn a_fault_of_the_solution_is_shrunk_and_kept_out_of_tests_and_counterexamples() {
    let error = || Error::spec(Diagnostic::error("it broke"));
    let faults = [
        (Solved::Crashed(error()), "it broke"),
        (Solved::Overran(error()), "still running"),
    ];
    let mut setup = Setup::new(ONE_NUMBER, "rules.n.range = '0..=40'", 41);
    setup.options.generation.effort = 100.0;
    for (fault, said) in faults {
        let session = setup.solved_by(move |n| match n[0] {
            ..=2 => fault.clone(),
            n => answered(format!("{n}\n")),
        });
        let suite = session.suite().unwrap();
        assert_eq!(inputs(suite).concat(), Vec::from_iter(3..=40));
        let [fault] = &suite.faults[..] else {
            panic!("{:?}", suite.faults);
        };
        assert!(
            fault.input == "0\n" && fault.message().contains(said),
            "{fault:?}"
        );
        let from_twenty = judge(&session, |n| {
            prints(if (3..20).contains(&n[0]) { n[0] } else { -1 })
        });
        assert_eq!(smallest(&from_twenty), [20]);
    }

    let next = AtomicI64::new(0);
    let random = setup.printing(move |_| format!("{}\n", next.fetch_add(1, SeqCst)));
    let refusal = random.suite().unwrap_err().to_string();
    assert!(refusal.contains("two different answers"), "{refusal}");
}

#[test]
fn the_cache_notices_a_change_to_any_one_answer() {
    let folder = Scratch::new().unwrap();
    let mut setup = Setup::new(ONE_NUMBER, "rules.n.range = '1..=12'", 12);
    setup.options.cache = Some(folder.path().join("cache"));
    let answers = |odd_one: i64| {
        let session =
            setup.printing(move |n| format!("{}\n", if n[0] == odd_one { 0 } else { n[0] }));
        let tests = &session.suite().unwrap().tests;
        let answers = tests.iter().flat_map(|test| numbers(&test.expected.output));
        (Vec::from_iter(answers), setup.heard())
    };
    assert!(answers(0).1.contains("cache stored"));
    for odd_one in 1..=12 {
        let right = Vec::from_iter((1..=12).map(|n| if n == odd_one { 0 } else { n }));
        let ((first, searched), (second, reused)) = (answers(odd_one), answers(odd_one));
        assert!(
            first == right && searched.contains("cache stale"),
            "{searched}"
        );
        assert!(second == right && reused.lines().count() == 1, "{reused}");
        answers(0);
    }
}

#[test]
fn a_damaged_cache_is_passed_over() {
    let folder = Scratch::new().unwrap();
    let mut setup = Setup::new(ONE_NUMBER, "rules.n.range = '1..=3'", 3);
    setup.options.cache = Some(folder.path().to_owned());
    let right = inputs(setup.doubling().suite().unwrap());
    let file = support::files::entries(folder.path()).unwrap().remove(0);
    let whole = fs::read(&file).unwrap();
    for at in (0..whole.len()).step_by(5) {
        let mut flipped = whole.clone();
        flipped[at] ^= 1;
        for damaged in [&flipped[..], &whole[..at]] {
            fs::write(&file, damaged).unwrap();
            setup.heard();
            assert_eq!(inputs(setup.doubling().suite().unwrap()), right);
            assert!(setup.heard().starts_with("cache miss"));
        }
    }
}

#[test]
fn a_group_is_won_only_by_passing_all_that_its_pattern_names() {
    let names = [
        "sample/1",
        "secret/a/1",
        "secret/a/2",
        "secret/b[1]",
        "secret/{c}?",
    ];
    let patterns = [
        ("secret", "-++++"),
        ("data/secret/a/", "-++--"),
        ("*1", "++---"),
        ("s*/a/*.in", "-++--"),
        ("s***2", "--+--"),
        ("secret/b[1]", "---+-"),
        ("*{c}?", "----+"),
    ];
    for (pattern, members) in patterns {
        let keys =
            format!("{UP_TO_1000}\n[score]\npoints = 7\n[[score.group]]\ncases = '{pattern}'");
        let test = |(name, n): (&str, i64)| {
            let name = TestName::File(format!("data/{name}.in").into());
            (
                name,
                format!("{n}\n").into_bytes(),
                Expected::exactly(b"1\n".to_vec()),
            )
        };
        let session = Setup::new(ONE_NUMBER, &keys, 0).printing(|_| "1\n".to_owned());
        let session = session
            .with_tests(names.into_iter().zip(0..).map(test), Vec::new(), Vec::new())
            .unwrap();
        for (member, wrong) in members.chars().zip(0..) {
            let score = judge(&session, move |n| prints((n[0] != wrong).into())).score;
            let points = if member == '+' { "0" } else { "7" };
            assert_eq!(score.points.to_string(), points, "{pattern}: {wrong}");
        }
    }
}

#[test]
fn a_group_with_no_test_is_an_error_and_a_test_in_no_group_a_warning() {
    let setup = |group: &str| {
        let keys = format!("{UP_TO_1000}\n[score]\npoints = 1\n[[score.group]]\n{group}");
        Setup::new(ONE_NUMBER, &keys, 20)
    };
    for empty in ["where = 'n > 1000'", "cases = 'nowhere/*'"] {
        let refusal = setup(empty).doubling().prepare().unwrap_err().to_string();
        assert!(refusal.contains("no test is in the group"), "{refusal}");
    }
    let partial = setup("where = 'n < 500'");
    partial.doubling().prepare().unwrap();
    assert!(partial.heard().contains("can fail there and lose nothing"));
}

#[test]
fn the_suite_is_built_once_however_many_judge_at_once() {
    let mut setup = Setup::new(ONE_NUMBER, "rules.n.range = '0..=9'", 10);
    setup.options.pool = Pool::new(3);
    let solved = |threads: i64| {
        let (runs, own) = counter();
        let session = setup.printing(move |n| {
            own.fetch_add(1, SeqCst);
            format!("{}\n", n[0])
        });
        thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| assert_eq!(judge(&session, |n| prints(n[0])).passed(), 10));
            }
        });
        runs.load(SeqCst)
    };
    assert_eq!(solved(8), solved(1));
}

#[test]
fn cancelling_ends_a_search_and_senseless_options_are_refused() {
    let mut setup = Setup::new(ONE_NUMBER, "rules.n.range = '0..=10^9'", 200);
    for effort in [0.0, f64::NAN, 1e9] {
        setup.options.generation.effort = effort;
        assert_eq!(
            setup.doubling().suite().unwrap_err().kind(),
            ErrorKind::Usage
        );
    }
    setup.options.generation.effort = 100.0;
    let ((runs, own), cancel) = (counter(), setup.options.cancel.clone());
    let session = setup.printing(move |_| {
        if own.fetch_add(1, SeqCst) == 99 {
            cancel.cancel();
        }
        "1\n".to_owned()
    });
    assert!(session.suite().is_err());
    assert_eq!(runs.load(SeqCst), 100);
}

#[test]
fn a_hunt_needs_a_grammar_to_tell_which_inputs_are_valid() {
    let folder = Scratch::new().unwrap();
    folder
        .store("spec.toml", &b"title = 'Double'\n"[..])
        .unwrap();
    let mut setup = Setup::new(ONE_NUMBER, "", 3);
    setup.spec = LoadedSpec::load(folder.path(), &[]).unwrap();
    setup.options.hunts = true;
    let refusal = setup.doubling().prepare().unwrap_err().to_string();
    assert!(refusal.contains("one is needed to hunt"), "{refusal}");
}

#[test]
fn tokens_and_tolerances_accept_what_they_should() {
    let tokens = "compare = 'tokens'";
    // Each row has the keys of `[output]`, the answer, the right outputs and the wrong ones.
    let comparisons = [
        (
            tokens,
            "1 Yes é",
            "1\r\n\n yES\té ",
            "1Yes é|1 Yes É|01 Yes é|1 Yes|1 Yes é 2",
        ),
        (tokens, "1.0", "1.0", "1.00|1"),
        (
            "absolute = 0.1",
            "1.0",
            "1.1|0.9|1|1.05e0",
            "1.1001|0.89|1,0| 1.0|1e999999999",
        ),
        ("relative = 0.01", "-200.0", "-202|-198.0", "-202.01|200.0"),
        ("last_digit = true", "2.50", "2.49|2.51|2.5", "2.52|2.48"),
        ("last_digit = true", "2.5e3", "2600", "2601"),
        (
            "absolute = 0.5\nrelative = 0.1",
            "1.0 100.0",
            "1.5 110",
            "1.6 100.0|1.0 111",
        ),
        (
            "absolute = 5\nrelative = 1\nlast_digit = true",
            "10",
            "10",
            "11|10.0",
        ),
        (
            "compare = 'tokens'\nabsolute = 1e9",
            "1.0",
            " 7\n",
            "nan|NaN|-nan|inf|",
        ),
    ];
    for (table, answer, right, wrong) in comparisons {
        let setup = Setup::new(ONE_NUMBER, &format!("[output]\n{table}"), 0);
        let session = setup.printing(move |_| answer.to_owned());
        for (outputs, is_right) in [(right, true), (wrong, false)] {
            for output in outputs.split('|') {
                let difference = session.check(b"1\n", output.as_bytes()).unwrap();
                assert_eq!(
                    difference.is_none(),
                    is_right,
                    "{table}: {output:?} for {answer:?}"
                );
            }
        }
    }
}
