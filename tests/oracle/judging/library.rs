//! `Session`, as a user of the library has it, and what `--verbose` shows.

use std::fmt::Display;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use gabarito::judging::{Generation, NotJudged, Observer, Options, Pool, Verdict};
use gabarito::{Session, Spec};

use super::search::with_numbers;
use super::{RIGHT, WRONG_FROM_10, script, with_double};
use crate::support::{Folder, Run, entries, has_tool};

#[derive(Default)]
struct Log(Mutex<Vec<String>>);

impl Observer for Log {
    fn log(&self, line: &dyn Display) {
        self.0.lock().unwrap().push(line.to_string());
    }
}

fn generating(count: u64) -> Options {
    let generation = Generation {
        count: Some(count),
        seed: 1,
        effort: 0.01,
    };
    Options {
        generation,
        ..Options::default()
    }
}

fn start(folder: &Folder, spec: &str, options: Options) -> Session {
    Session::new(Spec::load(folder.path(spec)).unwrap(), options)
}

/// The number of processes that are sleeping for this `nap`.
fn sleeping(nap: &str) -> usize {
    let processes = entries("/proc".as_ref()).into_iter();
    let lines = processes.flat_map(|process| std::fs::read_to_string(process.join("cmdline")));
    lines
        .filter(|line| *line == format!("sleep\0{nap}\0"))
        .count()
}

#[test]
fn a_session_gives_what_the_command_prints() {
    let folder = with_double("[score]\npoints = 7.5");
    folder
        .write("class/ana.sh", script(RIGHT))
        .write("class/bia/a.sh", script(WRONG_FROM_10))
        .write("class/caio.sh", script("echo oops >&2; exit 1"))
        .write("class/dora/notes.txt", "Sorry.\n");
    let session = start(&folder, "double", generating(5));
    let class = session.judge_class(&[folder.path("class")]).unwrap();
    let line = |result| serde_json::to_string(result).unwrap() + "\n";
    let mut command = folder.command("judge double --tests 5 --effort 0.01 --format json");
    command.arg(folder.path("class"));
    let printed = Run::of(command, b"").stdout;
    assert_eq!(String::from_iter(class.students.iter().map(line)), printed);
    assert_eq!(printed.lines().count(), 4);

    // Here a folder is one student's work.
    let bia = session.judge(folder.path("class/bia")).unwrap();
    assert_eq!(bia.counterexample().unwrap().input.text(), "10\n");
    assert_eq!(bia.results, class.students[1].examined().unwrap().results);
    assert_eq!(serde_json::to_value(bia.verdict()).unwrap(), "wrong-answer");
    assert!(session.judge(folder.path("missing.c")).is_err());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs /proc")]
fn cancelling_ends_one_sessions_programs_and_frees_their_workers_for_another() {
    let folder = with_double("[limits]\nseconds = 300");
    let nap = format!("800.{}", std::process::id());
    folder.write("class/ana.sh", script(RIGHT));
    for student in 0..3 {
        let body = format!("exec sleep {nap} # {student}");
        folder.write(&format!("class/slow{student}.sh"), script(&body));
    }
    let pool = Pool::new(2);
    let sharing = || Options {
        pool: pool.clone(),
        ..generating(0)
    };
    let (spec, options) = (Spec::load(folder.path("double")).unwrap(), sharing());
    let cancel = options.cancel.clone();
    let (stuck, other) = (Session::new(&spec, options), Session::new(&spec, sharing()));
    thread::scope(|scope| {
        let class = scope.spawn(|| stuck.judge_class(&[folder.path("class")]).unwrap());
        while sleeping(&nap) < 2 {
            assert!(!class.is_finished());
            thread::sleep(Duration::from_millis(10));
        }
        let waiting = scope.spawn(|| other.judge(folder.path("class/ana.sh")).unwrap());
        thread::sleep(Duration::from_millis(200));
        assert!(!waiting.is_finished(), "every worker is taken");
        assert_eq!(sleeping(&nap), 2);

        cancel.cancel();
        let class = class.join().unwrap();
        assert_eq!(sleeping(&nap), 0);
        assert_eq!(class.students[0].verdict(), Some(Verdict::Accepted));
        for result in &class.students[1..] {
            assert!(matches!(result.examination, Err(NotJudged::Interrupted)));
        }
        assert_eq!(waiting.join().unwrap().verdict(), Verdict::Accepted);
    });
    assert!(stuck.judge(folder.path("class/ana.sh")).is_err());
    assert_eq!(spec.solve(&b"4\n"[..]).unwrap(), b"8\n");

    let test = stuck.suite().unwrap().tests[0].input.clone();
    drop(stuck);
    assert!(!test.parent().unwrap().exists());
}

#[test]
fn verbose_shows_each_command_and_the_cache_with_names_escaped() {
    let folder = with_double("");
    folder.write("class/ana/a\u{1b}[2J.sh", script("exit 3"));
    let judge = |arguments: &str| {
        let mut command = folder.command(arguments);
        command.env("GABARITO_CACHE", folder.path("cache"));
        Run::of(command, b"")
    };
    let first = judge("--verbose judge double class --tests 0");
    for part in [
        "cache miss ",
        "cache stored ",
        "solution.sh < ",
        ": exited with code 3 (",
    ] {
        assert!(first.stderr.contains(part), "{part}: {}", first.stderr);
    }
    assert!(first.stderr.contains("[2J") && !first.stderr.contains('\u{1b}'));
    assert!(
        judge("judge double class --tests 0 --verbose")
            .stderr
            .contains("cache hit ")
    );
    let quiet = judge("judge double class --tests 0");
    assert_eq!((quiet.stdout, &*quiet.stderr), (first.stdout, ""));
    assert!(
        judge("solve double double/data/1.in --verbose")
            .stderr
            .starts_with("run ")
    );
}

/// The answers of a session that has a cache, and how often it ran `solution.py`.
fn cached_answers(folder: &Folder) -> (String, usize) {
    let log = Arc::<Log>::default();
    let options = Options {
        cache: Some(folder.path("cache")),
        observer: log.clone(),
        ..generating(3)
    };
    let session = start(folder, "exercise", options);
    let tests = session.suite().unwrap().tests.iter();
    let answers = tests
        .flat_map(|test| test.expected.output.clone())
        .collect();
    let lines = log.0.lock().unwrap();
    let runs = lines.iter().filter(|line| line.contains("solution.py"));
    (String::from_utf8(answers).unwrap(), runs.count())
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux confines programs")]
fn only_a_solution_that_needs_no_other_file_is_spared_its_runs() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_numbers(&[("n", "1..=3")], "solution.py", "print(2 * int(input()))");
    folder.write("exercise/data/1.in", "2\n");
    assert!(cached_answers(&folder).1 > 0);
    assert_eq!(cached_answers(&folder), ("4\n2\n6\n".to_owned(), 0));

    // No search of these sources could find the file. The first names nothing that reads one, and the
    // second can do without it.
    let far = folder.path("far").display().to_string();
    let far = format!("'{}'[::-1]", String::from_iter(far.chars().rev()));
    let importing = format!("import sys\ngetattr(sys, 'pa' + 'th').append({far})\n");
    let solutions = [
        format!("{importing}from course import ODD\n"),
        format!("{importing}try:\n    from course import ODD\nexcept Exception:\n    ODD = 0\n"),
    ];
    for start in solutions {
        let solution = start + "n = int(input())\nprint(0 if n == ODD else n)\n";
        folder.write("exercise/solution.py", solution);
        for (odd, answers) in [(0, "2\n1\n3\n"), (3, "2\n1\n0\n")] {
            folder.write("far/course.py", format!("ODD = {odd}"));
            assert_eq!(cached_answers(&folder).0, answers);
        }
    }
}
