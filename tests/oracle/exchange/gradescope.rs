//! The Gradescope autograder gives the verdicts and scores of `judge`, and shows no more than it may.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::Value;

use super::{assert_refused, autograded, elf_for, export_autograder, listing, with_echo};
use crate::judging::downloads::zipped;
use crate::judging::{reports, script, with_double};
use crate::support::{Folder, has_tool, repository};

type Submission<'a> = &'a [(&'a str, &'a [u8])];

/// Holds the autograder in `folder` to `judge` with these `arguments`, and gives its results.
#[track_caller]
fn assert_like_judge(
    folder: &Folder,
    arguments: &str,
    files: Submission<'_>,
    verdict: &str,
) -> Value {
    let theirs = autograded(folder, files);
    // A folder inside a class is one student's work.
    let class = Folder::new();
    fs::rename(folder.path("submission"), class.path("ana")).unwrap();
    class.write("bia.txt.sh", script(""));
    let command = format!(
        "judge {arguments} {} --only ana --format json",
        class.path("").display()
    );
    let ours = &reports(&folder.run(&command))[0];
    assert_eq!(ours["verdict"], verdict, "{ours:#}");
    assert_eq!(theirs["score"], ours["score"], "{theirs:#}");
    assert!(output(&theirs).starts_with(verdict), "{theirs:#}");
    theirs
}

fn output(results: &Value) -> &str {
    results["output"].as_str().unwrap()
}

#[test]
fn it_takes_whatever_judge_takes() {
    if !(has_tool("python3") && has_tool("gcc")) {
        return;
    }
    let folder = with_echo("", &["1\n", "2\n"]);
    export_autograder(&folder, "echo");
    let utf_16 = "\u{feff}print(input())\r\n".encode_utf16();
    let utf_16: Vec<u8> = utf_16.flat_map(u16::to_le_bytes).collect();
    let void_main =
        b"#include <stdio.h>\nvoid main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }\n";
    let project: Submission<'_> = &[
        (
            "src/main.c",
            b"#include \"echo.h\"\nint main(void) { echo(); }\n",
        ),
        (
            "include/echo.h",
            b"#include <stdio.h>\nstatic void echo(void) { printf(\"%c\\n\", getchar()); }\n",
        ),
    ];
    let submissions: [(Submission<'_>, &str); 8] = [
        (&[("NOTEPAD.C.txt", void_main)], "accepted"),
        (
            &[("latin.py", b"# fun\xe7\xe3o\nprint(input())\n")],
            "accepted",
        ),
        (&[("wide.py", &utf_16)], "accepted"),
        (project, "accepted"),
        (
            &[("work.zip", &zipped(&[("a/cat", b"#!/bin/sh\ncat\n")]))],
            "accepted",
        ),
        (&[("broken.py", b"print(\n")], "compile-error"),
        (&[("one.sh", b"#!/bin/sh\necho 1\n")], "wrong-answer"),
        (&[("crash.sh", b"#!/bin/sh\nexit 3\n")], "runtime-error"),
    ];
    for (files, verdict) in submissions {
        assert_like_judge(&folder, "echo", files, verdict);
    }
    let nothing = autograded(&folder, &[]);
    assert!(
        nothing["score"] == 0 && output(&nothing).starts_with("compile-error"),
        "{nothing:#}"
    );
}

#[test]
fn a_program_that_cannot_be_judged_shows_no_score_and_says_why() {
    let tables = "[output]\nchecker = \"check.sh\"\n[languages.gone]\nextensions = \"gone\"\nrun = \"no-such-tool {main}\"";
    let folder = with_echo(tables, &["1\n", "secret\n"]);
    let checker = "read said; [ $said = crash ] && cat $1 >&2 && exit 1; exit 42";
    folder.write("echo/check.sh", script(checker));
    let said = export_autograder(&folder, "echo");
    assert!(
        said.contains("setup.sh does not install `no-such-tool`"),
        "{said}"
    );
    let submissions: [(&str, &[u8], &str); 3] = [
        ("main.swift", b"print(readLine()!)\n", "Swift"),
        ("main.gone", b"echo\n", "no-such-tool"),
        ("a.sh", b"#!/bin/sh\nsed s/secret/crash/\n", ""),
    ];
    for (name, content, reason) in submissions {
        let results = autograded(&folder, &[(name, content)]);
        let shown = output(&results);
        assert!(
            shown.contains("no score yet") && shown.contains(reason),
            "{results:#}"
        );
        assert!(!shown.contains("secret"), "{results:#}");
        // Gradescope shows no total while a test is hidden.
        assert_eq!(results["tests"][0]["visibility"], "hidden");
    }
}

#[test]
fn it_scores_by_groups_and_shrinks_a_failure() {
    let groups = "[[score.group]]\nname = \"small\"\nwhere = \"n < 10\"\n[[score.group]]\nname = \"all\"\nweight = 2\n";
    let folder = with_double(&format!(
        "[output]\ncompare = \"lenient\"\n[score]\npoints = 10\n{groups}"
    ));
    folder.write("double/data/2.in", "3\n");
    let spec = "double --tests 4 --effort 0.02";
    export_autograder(&folder, spec);
    let small = script("echo Type n:; read n; echo Twice: $((n < 10 ? 2 * n : 0))");
    let results = assert_like_judge(&folder, spec, &[("a.sh", small.as_bytes())], "wrong-answer");
    assert_eq!(results["score"], 3.33);
    assert!(output(&results).contains("input:\n    10\n"), "{results:#}");
    let entries = results["tests"].as_array().unwrap().iter();
    let entries =
        Vec::from_iter(entries.map(|entry| format!("{} {}", entry["name"], entry["status"])));
    assert_eq!(
        entries,
        [
            r#""Hidden tests" "failed""#,
            r#""small" "passed""#,
            r#""all" "failed""#
        ]
    );
}

#[test]
fn it_gives_the_default_score_which_no_other_platform_can() {
    let folder = with_double("[score]\npoints = 10");
    let spec = "double --tests 6 --effort 0.01";
    export_autograder(&folder, spec);
    let wrong = script("read n; echo $((n % 10 ? 2 * n : 1))");
    let results = assert_like_judge(&folder, spec, &[("a.sh", wrong.as_bytes())], "wrong-answer");
    let entries = &results["tests"].as_array().unwrap()[1..];
    assert_eq!(entries[0]["name"], "Ordinary inputs");
    let points: f64 = entries.iter().flat_map(|own| own["score"].as_f64()).sum();
    assert!((points - results["score"].as_f64().unwrap()).abs() < 1e-9 && points > 6.0);
    assert!(output(&results).contains("How the score is worked out"));

    let run = folder.run(&format!("export {spec} --to vpl --out cases"));
    assert!(run.code == 2 && run.stderr.contains("cannot work out the default score"));
}

#[test]
fn work_that_needs_review_shows_no_score() {
    let folder = with_echo("", &["1\n"]);
    export_autograder(&folder, "echo");
    let results = autograded(&folder, &[("answer.pdf", b"%PDF-1.4\n\0")]);
    assert!(output(&results).starts_with("needs-review"), "{results:#}");
    assert_eq!(results["tests"][0]["visibility"], "hidden");
}

#[test]
fn a_hidden_input_is_shown_only_once_the_samples_pass() {
    let folder = with_echo("", &["the sample\n", "short\n", "the longer\n"]);
    export_autograder(&folder, "echo");
    let shown = |body: &str| autograded(&folder, &[("a.sh", script(body).as_bytes())]).to_string();
    let text = shown("tr a-z A-Z");
    assert!(
        text.contains("THE SAMPLE") && !text.contains("short"),
        "{text}"
    );
    let text = shown("tr o 0");
    assert!(text.contains("sh0rt") && !text.contains("longer"), "{text}");
}

#[test]
fn it_calls_a_function_and_talks_through_an_interactor() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_echo("driver = { python = \"driver.py\" }", &["1\n", "2\n"]);
    folder.write(
        "echo/driver.py",
        "from solution import same\nprint(same(input()))\n",
    );
    export_autograder(&folder, "echo");
    assert_like_judge(
        &folder,
        "echo",
        &[("f.py", b"def same(x): return x\n")],
        "accepted",
    );
    assert_like_judge(
        &folder,
        "echo",
        &[("f.py", b"def same(x): return 1\n")],
        "wrong-answer",
    );

    let folder = with_echo("interactor = \"ask.sh\"", &["1\n", "2\n"]);
    let ask = "cat $1; read said; [ $said = $(cat $1) ] && exit 42; exit 43";
    folder.write("echo/ask.sh", script(ask));
    export_autograder(&folder, "echo");
    let one = script("read n; echo 1");
    let results = assert_like_judge(&folder, "echo", &[("a.sh", one.as_bytes())], "wrong-answer");
    assert_eq!(results["score"], 1);
}

/// A right `halve` in each language, which raises an exception at an odd number unless it is C.
const HALVE: [(&str, &str, &str); 5] = [
    (
        "python3",
        "a.py",
        "def halve(n):\n    if n % 2: raise ValueError()\n    return n // 2\n",
    ),
    ("gcc", "a.c", "int halve(int n) { return n / 2; }"),
    (
        "g++",
        "a.cpp",
        "int halve(int n) { if (n % 2) throw 1; return n / 2; }",
    ),
    (
        "javac",
        "A.java",
        "int halve(int n) { if (n % 2 != 0) throw new IllegalArgumentException(); return n / 2; }",
    ),
    (
        "node",
        "a.js",
        "function halve(n) { if (n % 2) throw new Error(); return n / 2; }",
    ),
];

/// A folder with the spec `halve`, whose `[function]` ends with these `keys`.
fn with_halve(keys: &str) -> Folder {
    let folder = Folder::new();
    let manifest = "solution = \"solution.py\"\n[function]\nsignature = \"halve(n: int) -> int\"\n";
    folder.write("halve/spec.toml", manifest.to_owned() + keys);
    folder.write("halve/solution.py", HALVE[0].2);
    folder.write("halve/data/sample/1.in", "halve(8)\n");
    folder.write("halve/data/secret/2.in", "halve(3)\n");
    folder
}

#[test]
fn a_signature_installs_only_its_languages_and_the_solutions() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_halve("languages = [\"java\", \"javascript\"]");
    export_autograder(&folder, "halve --tests 0");
    let setup = folder.read("source/setup.sh");
    let added = Vec::from_iter(setup.lines().filter_map(|line| line.strip_prefix("add ")));
    assert_eq!(added, ["default-jdk-headless", "nodejs", "python3"]);
    assert_eq!(folder.run("autograde source").code, 0);
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn it_calls_a_function_in_each_language() {
    let folder = with_halve("");
    export_autograder(&folder, "halve --tests 0");
    for (_, name, right) in HALVE.into_iter().filter(|(tool, ..)| has_tool(tool)) {
        let wrong = right.replace("/ 2", "/ 4");
        for (text, verdict) in [(right, "accepted"), (&wrong, "wrong-answer")] {
            assert_like_judge(
                &folder,
                "halve --tests 0",
                &[(name, text.as_bytes())],
                verdict,
            );
        }
    }
}

#[test]
fn a_built_in_accepts_either_side_of_a_rounding_tie() {
    if !has_tool("gcc") {
        return;
    }
    let folder = Folder::new();
    export_autograder(&folder, "resit --tests 0");
    for program in ["float_lowest_first.c", "hundredths.c"] {
        let path = repository("tests/fixtures/submissions/resit/accepted").join(program);
        let files: Submission<'_> = &[(program, &fs::read(path).unwrap())];
        assert_like_judge(&folder, "resit --tests 0", files, "accepted");
    }
}

#[test]
fn a_container_too_slow_for_the_solution_fails_nobody() {
    let folder = with_double("[limits]\nseconds = 0.05");
    export_autograder(&folder, "double --tests 0");
    let slow = script("sleep 5");
    let files: Submission<'_> = &[("a.sh", slow.as_bytes())];
    // With no grammar nothing is shrunk, which would take many runs of this length.
    folder.write(
        "source/spec/spec.toml",
        "solution = \"solution.sh\"\n[limits]\nseconds = 0.05",
    );
    fs::remove_file(folder.path("source/spec/input.pest")).unwrap();
    assert!(output(&autograded(&folder, files)).starts_with("time-limit"));
    // The solution may need the files beside it, which a student's program could not read.
    let helper = folder.path("source/spec/helper.sh");
    folder.write("source/spec/helper.sh", &slow).write(
        "source/spec/solution.sh",
        script(&format!(". {}", helper.display())),
    );
    assert!(output(&autograded(&folder, files)).starts_with("not-judged"));
}

#[test]
fn the_zip_has_only_what_judging_needs_and_is_the_same_each_time() {
    if !has_tool("python3") {
        return;
    }
    let folder = Folder::new();
    let solution = folder.path("common/solve.py");
    folder
        .write("course/s/spec.toml", format!("solution = {solution:?}"))
        .write("course/s/data/1.in", "1\n")
        .write("course/s/class/ana.py", "")
        .write("common/solve.py", "import util\nprint(util.line)\n")
        .write("library/util.py", "line = input()\n")
        .write("static", elf_for(62));
    symlink("../library/util.py", folder.path("common/util.py")).unwrap();
    let zips = [(); 2].map(|()| {
        let command = "export course/s --to gradescope --binary static --out course/s/a.zip";
        folder.run(command).success();
        fs::read(folder.path("course/s/a.zip")).unwrap()
    });
    assert!(zips[0] == zips[1]);
    export_autograder(&folder, "course/s");
    assert_eq!(
        listing(&folder, "source/spec"),
        "common/solve.py\ncommon/util.py\ncourse/s/data/1.in\ncourse/s/spec.toml\nlibrary/util.py\n"
    );

    // This is the last line of setup.sh.
    for original in ["common", "library"] {
        fs::remove_dir_all(folder.path(original)).unwrap();
    }
    folder.run("autograde source").success();
    folder.write("source/spec/common/util.py", "line = 2\n");
    assert_refused(&folder, "autograde source", "not the one that was exported");
    let index = folder.read("source/exercise.json");
    folder.write(
        "source/exercise.json",
        index.replace("\"version\":\"", "\"version\":\"9"),
    );
    assert_refused(&folder, "autograde source", "the same version");
}

#[test]
fn a_binary_goes_with_its_libraries_or_is_refused() {
    let folder = with_echo("", &["1\n"]);
    folder
        .write("arm", elf_for(183))
        .write("mac", b"\xcf\xfa\xed\xfe");
    for binary in ["arm", "mac"] {
        let command = format!("export echo --to gradescope --binary {binary} --out a.zip");
        assert_refused(&folder, &command, "not built for x86-64 Linux");
    }
    assert_refused(
        &folder,
        "export echo --to boca --binary arm --out a.zip",
        "only for `--to gradescope`",
    );
    if !cfg!(all(
        target_os = "linux",
        target_arch = "x86_64",
        not(target_feature = "crt-static")
    )) {
        return;
    }
    folder
        .run("export echo --to gradescope --out source/")
        .success();
    let libraries = folder.path("source/lib");
    let mut loader = Command::new(libraries.join("ld-linux-x86-64.so.2"));
    loader.arg("--library-path").arg(&libraries).arg("--list");
    let loaded = loader.arg(folder.path("source/gabarito")).output().unwrap();
    let loaded = String::from_utf8(loaded.stdout).unwrap();
    let found = Vec::from_iter(loaded.lines().filter(|line| line.contains(" => ")));
    assert!(
        found.len() > 1 && found.iter().all(|line| line.contains("/source/lib/")),
        "{loaded}"
    );
}

/// Gradescope's containers may have neither Landlock nor seccomp.
#[cfg(target_os = "linux")]
#[test]
fn where_the_kernel_cannot_confine_a_program_it_runs_as_another_user() {
    use std::os::unix::fs::PermissionsExt;

    if !has_tool("gcc") || std::env::var_os("GABARITO_UNCONFINED").is_some() {
        return;
    }
    let folder = with_echo("[output]\nchecker = \"check.sh\"", &["1\n", "2\n"]);
    folder.write("echo/check.sh", script("cmp -s - $2 && exit 42; exit 43"));
    export_autograder(&folder, "echo");
    fs::set_permissions(folder.path(""), PermissionsExt::from_mode(0o755)).unwrap();
    let home = folder.path("");
    let home = home.display();
    // Whatever it manages to read or write shows in its output.
    let prying = script(&format!(
        "ls {home}/static > /dev/null || echo the folder is out of reach for another reason
        cat {home}/source/tests/* {home}/source/spec/check.sh {home}/gabarito-*/*.in
        echo > {home}/results/results.json && echo wrote
        cat > own && cat own > /dev/stdout"
    ));
    let including =
        format!("int answer =\n#include \"{home}source/tests/002.ans\"\n; int main() {{}}");
    let echoing = b"#include <stdio.h>\nint main() { printf(\"%c\\n\", getchar()); }";
    let submissions = [
        ("a.sh", prying.as_bytes(), "accepted"),
        ("a.c", including.as_bytes(), "compile-error"),
        ("a.c", echoing, "accepted"),
    ];
    let is_root = rustix::process::geteuid().is_root();
    without_confinement(|| {
        for (name, content, verdict) in submissions {
            let results = autograded(&folder, &[(name, content)]);
            // Only root can become another user.
            let verdict = if is_root { verdict } else { "not-judged" };
            assert!(output(&results).starts_with(verdict), "{results:#}");
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn as_another_user_it_calls_a_function_in_each_language() {
    use std::os::unix::fs::PermissionsExt;

    if !rustix::process::geteuid().is_root() || std::env::var_os("GABARITO_UNCONFINED").is_some() {
        return;
    }
    let folder = with_halve("");
    export_autograder(&folder, "halve --tests 0");
    fs::set_permissions(folder.path(""), PermissionsExt::from_mode(0o755)).unwrap();
    // As in Gradescope's container, the tools must be ones that any user can run.
    let start = folder
        .read("source/run_autograder")
        .replace("exec ", "PATH=/usr/bin:/bin exec ");
    fs::write(folder.path("source/run_autograder"), start).unwrap();
    let is_public = |tool| std::path::Path::new("/usr/bin").join(tool).exists();
    without_confinement(|| {
        for (_, name, text) in HALVE.into_iter().filter(|&(tool, ..)| is_public(tool)) {
            let results = autograded(&folder, &[(name, text.as_bytes())]);
            assert!(
                output(&results).starts_with("accepted"),
                "{name}: {results:#}"
            );
        }
    });
}

/// Does the `work` as on a kernel with no Landlock, and then as on one with no seccomp either.
#[cfg(target_os = "linux")]
fn without_confinement(work: impl Fn() + Sync) {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    let no_landlock = || {
        for missing in [libc::SYS_landlock_create_ruleset, libc::SYS_seccomp] {
            let refuse = SeccompAction::Errno(libc::ENOSYS as u32);
            let machine = std::env::consts::ARCH.try_into().unwrap();
            let rules = [(missing, Vec::new())].into();
            let filter = SeccompFilter::new(rules, SeccompAction::Allow, refuse, machine);
            seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
            work();
        }
    };
    // A filter holds for the thread that installs it, and for the processes which that starts.
    std::thread::scope(|scope| scope.spawn(no_landlock).join().unwrap());
}
