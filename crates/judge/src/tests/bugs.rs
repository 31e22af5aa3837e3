//! The reasons that failures get, and which of them count as one bug.

use engine::spec::languages::Languages;
use run::{BuildFailure, OwnCode};
use support::lang::Lang;

use super::*;
use crate::why::{Rejection, Traces};

fn code(file: &str, text: &str) -> OwnCode {
    let file = Path::new(file);
    OwnCode::lone(Languages::shipped().of(file), file, text)
}

fn judge_code(
    session: &Session,
    code: OwnCode,
    program: impl Fn(&[i64]) -> Run + Send + Sync + 'static,
) -> Examination {
    let program = TestedProgram::new(
        Closure(session.spec().manifest().limits, program),
        Duration::ZERO,
    );
    let grader = Grader::new(&session.problem, session.prepare().unwrap(), None, &[]).unwrap();
    grader
        .examine_code(program, code, None, Depth::Explanation)
        .unwrap()
}

fn raises(file: &str, line: usize, exception: &str) -> Run {
    let stderr = format!(
        "Traceback (most recent call last):\n  File \"{file}\", line {line}, in f\n    code\n{exception}\n"
    );
    Run {
        stderr: stderr.into(),
        ..ends(Ending::Exit(1), "")
    }
}

#[test]
fn a_programs_manner_does_not_split_a_bug() {
    let session = Setup::new(ONE_NUMBER, UP_TO_1000, 30).doubling();
    let bug = |label: &'static str, wrong: fn(i64) -> i64| {
        let code = code("a.py", &format!("print('{label}')"));
        let program = move |n: &[i64]| ends(Ending::Exit(0), format!("{label}{}\n", wrong(n[0])));
        judge_code(&session, code, program).bug_id().cloned()
    };
    let from_10: fn(i64) -> i64 = |n| if n < 10 { 2 * n } else { 0 };
    assert_eq!(bug("", |n| 2 * n), None);
    assert_eq!(
        bug("", from_10),
        bug("", |n| if (10..40).contains(&n) { 0 } else { 2 * n })
    );
    assert_ne!(
        bug("", from_10),
        bug("", |n| if n < 10 { 2 * n } else { 1 })
    );
    assert_eq!(bug("Twice: ", |n| 2 * n + 1), bug("", |n| 2 * n + 1));
    assert_eq!(bug("Twice: ", |n| 2 * n), bug("The answer is ", |n| 2 * n));
    // Both print 1 for 0.
    assert_ne!(bug("", |_| 1), bug("", |n| (2 * n).max(1)));

    // A sheet of decisions keeps this id from one release to the next.
    let id = bug("", from_10).unwrap();
    assert_eq!(id.as_str(), "bug-sshvcpd");
    assert_eq!(
        BugId::parse(&format!(" {} ", id.as_str().to_uppercase())),
        Some(id)
    );
}

#[test]
fn a_guess_at_yes_or_no_is_not_the_bug_of_a_slip() {
    fn is_prime(n: i64) -> bool {
        n > 1 && (2..n).all(|divisor| n % divisor != 0)
    }
    let setup = Setup::new(
        ONE_NUMBER,
        "score.points = 10\nrules.n.range = '1..=1000'",
        20,
    );
    let session = setup.printing(|n| format!("{}\n", i64::from(is_prime(n[0]))));
    let bug = |input: i64, says_prime: fn(i64) -> bool| {
        let found = judge(&session, move |n| prints(says_prime(n[0]).into()));
        assert_eq!(smallest(&found), [input]);
        found.bug_id().cloned()
    };
    let forgot_1 = bug(1, |n| n == 1 || is_prime(n));
    assert_eq!(forgot_1, bug(1, |n| n == 1 || n == 4 || is_prime(n)));
    assert_ne!(forgot_1, bug(1, |n| n % 2 == 1));
    assert_ne!(bug(2, |n| n > 2 && is_prime(n)), bug(2, |_| false));
}

#[test]
fn an_echo_of_the_input_does_not_split_a_wrong_choice() {
    let setup = Setup::new(
        ONE_NUMBER,
        &format!("{UP_TO_1000}\noutput.compare = 'lenient'"),
        30,
    );
    let size = |n: i64, least_large| if n < least_large { "small" } else { "large" };
    let session = setup.printing(move |n| format!("{} {}\n", size(n[0], 100), 2 * n[0]));
    let bug = |say: fn(i64, &str) -> String| {
        let program = move |n: &[i64]| ends(Ending::Exit(0), say(n[0], size(n[0], 300)));
        let found = judge_code(
            &session,
            code("a.py", "'is small', 'large, twice'"),
            program,
        );
        assert_eq!(smallest(&found), [100]);
        found.bug_id().cloned()
    };
    let plain = bug(|n, size| format!("{size} {}\n", 2 * n));
    assert_eq!(
        plain,
        bug(|n, size| format!("{n} is {size}, twice {}\n", 2 * n))
    );
}

#[test]
fn shrinking_stays_on_one_exception_and_a_class_is_grouped_by_it() {
    let session = Setup::new(ONE_NUMBER, UP_TO_1000, 30).doubling();
    let crashing = |file: &'static str, line, exception: &'static str| {
        judge_code(&session, code(file, ""), move |_| {
            raises(file, line, exception)
        })
    };
    let ana = crashing(
        "ana.py",
        2,
        "NameError: name 'valeus' is not defined. Did you mean: 'values'?",
    );
    let bia = crashing("bia.py", 9, "NameError: name 'x' is not defined");
    let caio = crashing("caio.py", 2, "TypeError: 'int' object is not iterable");
    let dora = crashing("dora.py", 2, "TypeError: 'int' object is not callable");
    assert!(
        ana.bug_id() == bia.bug_id()
            && ana.bug_id() != caio.bug_id()
            && caio.bug_id() != dora.bug_id()
    );
    let reason = "o programa terminou com NameError em bia.py:9: name 'x' is not defined";
    assert_eq!(bia.reason(Lang::Pt).unwrap(), reason);

    let session = Setup::new(ONE_NUMBER, UP_TO_1000, 0).doubling();
    let suite = Suite::single(&session.problem, TestName::StandardInput, b"900\n").unwrap();
    let program = |n: &[i64]| {
        raises(
            "a.py",
            1,
            if n[0] < 500 {
                "KeyError: 1"
            } else {
                "IndexError: far"
            },
        )
    };
    let program = TestedProgram::new(Closure(Limits::DEFAULT, program), Duration::ZERO);
    let grader = Grader::new(&session.problem, &suite, None, &[]).unwrap();
    let found = grader.examine_code(program, code("a.py", ""), None, Depth::Explanation);
    assert_eq!(smallest(&found.unwrap()), [500]);
}

#[test]
fn each_runtimes_report_gives_the_exception_and_the_students_line() {
    let reports = [
        (
            "random.py",
            "Traceback (most recent call last):\n  File \"_driver/d.py\", line 7, in <module>\n    f()\n  File \"random.py\", line 3, in f\n    g()\n  File \"/usr/lib/random.py\", line 90, in g\n    raise E\n    ^^^^^^^\nlib.OddError: no\n",
            "OddError at random.py:3: no",
        ),
        (
            "a.py",
            "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    g()\n  File \"_dri\n…\nver/d.py\", line 7, in f\n  File \"a.py\", line 4, in g\n    f()\n  [Previous line repeated 9 more times]\nRecursionError: deep\n",
            "RecursionError at a.py:4: deep",
        ),
        (
            "A.java",
            "Exception in thread \"main\" java.util.InputMismatchException\n\tat java.base/java.util.Scanner.next(Scanner.java:1594)\n\tat A.read(A.java:4)\n\tat A.main(A.java:9)\n\tat Driver.main(Driver.java:3)\n",
            "InputMismatchException at A.java:4",
        ),
        (
            "a.cpp",
            "terminate called after throwing an instance of 'std::out_of_range'\n  what():  stoi\n",
            "std::out_of_range: stoi",
        ),
        (
            "a.js",
            "a.js:2\nx.y;\n  ^\n\nTypeError: no y\n    at f (a.js:2:3)\n    at Module._compile (node:internal/loader:12:1)\n",
            "TypeError at a.js:2: no y",
        ),
        (
            "a.rb",
            "a.rb:2:in `/': divided by 0 (ZeroDivisionError)\n\tfrom a.rb:5:in `<main>'\n",
            "ZeroDivisionError at a.rb:2: divided by 0",
        ),
        (
            "a.go",
            "panic: runtime error: bad index\n\ngoroutine 1 [running]:\nmain.main()\n\ta.go:3 +0x1d\n",
            "an error at a.go:3: bad index",
        ),
        (
            "a.rs",
            "\nthread 'main' (7) panicked at a.rs:2:5:\nbad index\n",
            "an error at a.rs:2: bad index",
        ),
    ];
    for (file, stderr, exception) in reports {
        let code = code(file, "");
        let traces = Traces::new(&code, false);
        let found = traces.exception(stderr.as_bytes()).unwrap();
        assert_eq!(
            found.describe(Lang::En),
            format!("the program ended with {exception}")
        );
        let shown = String::from_utf8(traces.with_own_frames(stderr.into())).unwrap();
        let is_clean = ["_dri", "d.py", "Driver", "/usr", "Scanner", "node:"]
            .iter()
            .all(|ours| !shown.contains(ours));
        assert!(
            is_clean && shown.contains(file) == stderr.contains(file),
            "{shown}"
        );
    }
    for language in Languages::shipped().iter() {
        for pattern in language.exception.iter().chain(&language.frame) {
            regex::Regex::new(pattern).unwrap();
        }
    }
}

#[test]
fn a_compile_error_is_known_by_its_cause() {
    let errors = [
        (
            "a.c",
            "a.c: In function ‘main’:\na.c:3:5: error: expected ‘,’ or ‘;’ before ‘return’\n",
            "a.c:3: falta um ponto e vírgula",
        ),
        (
            "A.java",
            "A.java:7: error: ';' expected\n",
            "A.java:7: falta um ponto e vírgula",
        ),
        (
            "a.c",
            "a.c:2:1: warning: unused\na.c:4:9: error: ‘x’ undeclared (first use in this function)\n",
            "a.c:4: o nome `x` é usado, mas não foi declarado",
        ),
        (
            "A.java",
            "A.java:2: error: cannot find symbol\n  z = 'a';\n  ^\n  symbol:   variable z\n",
            "A.java:2: o nome `z` é usado, mas não foi declarado",
        ),
        (
            "a.c",
            "a.c:1:10: fatal error: conio.h: No such file or directory\n",
            "a.c:1: o cabeçalho ou pacote `conio.h` não existe aqui",
        ),
        (
            "a.py",
            "  File \"a.py\", line 2\n    pass\n    ^\nIndentationError: expected an indented block\n",
            "a.py:2: a indentação está errada",
        ),
        (
            "a.c",
            "ld: in function `main':\n_both_main.c:(.text+0x9): undefined reference to `twice'\ncollect2: error: ld returned 1\n",
            "os testes chamam `twice`, mas o programa não define nada com esse nome",
        ),
    ];
    let mut kinds = Vec::new();
    for (file, said, reason) in errors {
        let rejection = Rejection::of(
            &BuildFailure::Rejected { said: said.into() },
            &code(file, ""),
        )
        .unwrap();
        assert_eq!(rejection.describe(Lang::Pt), reason);
        kinds.push(rejection.kind());
    }
    kinds.dedup();
    assert_eq!(kinds.len(), errors.len() - 2);
}

#[test]
fn a_copy_is_known_by_its_outline() {
    let outline = |text: &str| code("a.py", text).outline;
    let long = |name: &str, factor: u8| {
        format!("{name} = int(input('{name}'))\nprint({factor} * {name})\n").repeat(9)
    };
    assert_eq!(outline("print(1) # ana"), outline("# bia\nprint( 1 )"));
    assert_ne!(outline("n = 1"), outline("x = 1"));
    assert_eq!(outline(&long("n", 2)), outline(&long("x", 2)));
    assert_ne!(outline(&long("n", 2)), outline(&long("n", 3)));
}
