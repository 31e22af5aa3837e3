//! `[io]`: an input that is a file or a command line, and an answer that is a file.

use serde_json::Value;

use super::{reports, script, with_double};
use crate::support::{Folder, has_tool};

const FILES: &str = "[io]\ninput = \"in.txt\"\noutput = \"out.txt\"";
pub const RIGHT: &str = "read n < in.txt; echo $((2 * n)) > out.txt";

/// `double` with both files.
pub fn with_files(tables: &str) -> Folder {
    let folder = with_double(&format!("{FILES}\n{tables}"));
    folder.write("double/solution.sh", script(RIGHT));
    folder
}

/// Judges each program, and holds its verdict and its message to having the words beside it.
#[track_caller]
fn assert_judged(folder: &Folder, extension: &str, programs: &[(&str, &str)]) {
    for (number, (source, _)) in programs.iter().enumerate() {
        let source = if extension == "sh" {
            script(source)
        } else {
            source.to_string()
        };
        folder.write(&format!("{extension}/p{number:02}.{extension}"), source);
    }
    let reports = super::judged(folder, extension);
    assert_eq!(reports.len(), programs.len());
    for (report, (source, words)) in reports.iter().zip(programs) {
        let said = format!("{} {}", report["verdict"], report["message"]);
        assert!(said.contains(words), "{source}: {report:#}");
    }
}

#[test]
fn each_wrong_place_has_its_reason() {
    let programs = [
        (
            "read n < in.txt; echo Working; printf '%d\\r\\n' $((2 * n)) >> out.txt; echo x >> in.txt",
            "accepted",
        ),
        (
            "read n < in.txt; echo $((3 * n)) > out.txt; read pause; true",
            "expected `2`, found `3`",
        ),
        (
            "read n; echo $((2 * n)) > out.txt",
            "reads standard input, but its input is the file `in.txt`",
        ),
        (
            "read n < in.txt; echo Twice: $((2 * n))",
            "printed its answer, but must write it to the file `out.txt`",
        ),
        (
            "echo 42 > Out.TXT; echo > log",
            "made the file `Out.TXT`, but its answer must be in `out.txt`",
        ),
        ("echo done", "did not make the file `out.txt`"),
        (": > out.txt", "left the file `out.txt` empty"),
        ("exit 3", "runtime-error"),
    ];
    assert_judged(&with_files(""), "sh", &programs);
}

#[test]
fn a_python_program_may_use_its_files_as_it_does_at_home() {
    if !has_tool("python3") {
        return;
    }
    let read = "n = int(open('in.txt', 'r+').read())\n";
    let sources = [
        "def twice(): return 2 * n\nfile = open('out.txt', 'w')\nfile.write(f'{twice()}\\n')",
        "class A:\n    def __init__(self): self.file, self.me = open('out.txt', 'w'), self\na = A()\nprint(2 * n, file=a.file)",
        "print(2 * n, file=open('out.txt', 'w', encoding='utf-16', newline='\\r\\n'))",
        "import sys\nsys.stdout = open('out.txt', 'w')\nprint(2 * n)",
        "file = open('out.txt', 'a')\nprint(2 * n, file=file)\ninput('Press Enter')",
    ];
    let sources = sources.map(|source| format!("{read}{source}"));
    let programs = sources.each_ref().map(|source| (&**source, "accepted"));
    assert_judged(&with_files("[limits]\nseconds = 5"), "py", &programs);
}

#[test]
#[cfg(target_os = "linux")]
fn a_students_own_data_file_does_not_stand_in_for_the_tests() {
    let folder = with_files("");
    let beside = format!(
        "cd_=$(dirname \"$0\"); {}",
        RIGHT.replace("< ", "< $cd_/").replace("> ", "> $cd_/")
    );
    for (student, source) in [("ana", RIGHT), ("bia", &beside)] {
        folder
            .write(&format!("class/{student}/main.sh"), script(source))
            .write(&format!("class/{student}/in.txt"), "5\n")
            .write(&format!("class/{student}/out.txt"), "10\n");
    }
    super::assert_verdicts(&super::judged(&folder, "class"), &["accepted"; 2]);
}

#[test]
fn an_input_file_does_not_count_as_output() {
    let folder = Folder::new();
    folder
        .write(
            "double/spec.toml",
            format!("limits.output_mib = 1\n{FILES}"),
        )
        .write("double/data/1.in", "\n".repeat(3 << 20))
        .write("double/data/1.ans", "3145728\n");
    let programs = [
        ("echo $(wc -l < in.txt) > out.txt", "accepted"),
        ("cp in.txt out.txt", "output-limit"),
    ];
    assert_judged(&folder, "sh", &programs);
}

#[test]
fn the_words_of_an_input_may_be_the_command_line() {
    let folder = Folder::new();
    folder
        .write("double/spec.toml", "io.input = \"arguments\"")
        .write("double/data/1.in", "-n \"a b\" '' *\n")
        .write("double/data/1.ans", "[-n][a b][][*]\n");
    let programs = [
        ("printf '[%s]' \"$@\"; echo", "accepted"),
        ("cat", "its input is its command-line arguments"),
    ];
    assert_judged(&folder, "sh", &programs);
}

#[test]
fn a_spec_that_makes_no_sense_is_refused() {
    let cases = [
        ("io.input = \"../in.txt\"", "plain name of a file"),
        ("io.input = \"\"", "plain name of a file"),
        ("io.input = \"args\"", "\"arguments\""),
        ("io.output = \"arguments\"", "\"stdout\""),
        ("io.output = \".hidden\"", "plain name of a file"),
        (
            "io.input = \"a\"\ninteractor = \"solution.sh\"",
            "cannot go with `interactor`",
        ),
        (
            "io.input = \"a\"\nfunction.signature = \"f(n: int) -> int\"",
            "cannot go with `function`",
        ),
        (
            "final_newline = \"optional\"\nio.input = \"arguments\"",
            "has no line end",
        ),
    ];
    for (keys, words) in cases {
        let run = with_double(keys).run("show double");
        assert!(
            run.stderr.contains(words) && run.stderr.contains("spec.toml:2:"),
            "{run:?}"
        );
    }
    let run = with_double(FILES).pipe("1\n", "solve double");
    assert!(
        run.stderr.contains("did not write the file `out.txt`"),
        "{run:?}"
    );
}

/// The report on a program that is right but for 617, where a solution has its own branch.
fn searched(io: &str, name: &str, solution: &str, student: &str) -> (Value, String) {
    let folder = with_double(io);
    let manifest = folder.read("double/spec.toml").replace("solution.sh", name);
    let run = folder
        .write("double/spec.toml", manifest)
        .write(&format!("double/{name}"), solution)
        .write("a.sh", script(student))
        .run("judge double a.sh --tests 10 --effort 0.1 --format json");
    (reports(&run).remove(0), run.stderr)
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn probes_guide_the_search_wherever_the_input_is() {
    if !["gcc", "g++", "python3", "javac"].into_iter().all(has_tool) {
        return;
    }
    let python = "import sys\nn = int(sys.argv[1] if sys.argv[1:] else open('in.txt').read())\n\
        out = open('out.txt', 'a')\nprint('hello')\nif n * 7 == 4319:\n    n = 0\nprint(2 * n, file=out)\n";
    let in_c = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) { int n;\n\
        if (count > 1) n = atoi(words[1]); else fscanf(fopen(\"in.txt\", \"r\"), \"%d\", &n);\n\
        puts(\"hello\"); if (n * 7 == 4319) n = 0; fprintf(fopen(\"out.txt\", \"a\"), \"%d\\n\", 2 * n); }";
    let java = "import java.nio.file.*; class A { public static void main(String[] a) throws Exception {\n\
        int n = Integer.parseInt(a.length > 0 ? a[0] : Files.readAllLines(Paths.get(\"in.txt\")).get(0));\n\
        Files.write(Paths.get(\"out.txt\"), (2 * n + \"\\n\").getBytes(), StandardOpenOption.CREATE_NEW); } }";
    let arguments = FILES.replace("in.txt", "arguments");
    for (io, student) in [(FILES, RIGHT), (&arguments, "echo $((2 * $1)) > out.txt")] {
        for (name, solution) in [("s.py", python), ("s.c", in_c), ("s.cpp", in_c)] {
            let (report, said) = searched(io, name, solution, student);
            assert!(
                report["input"] == "617\n" && !said.contains("answers alone"),
                "{name}: {said}{report:#}"
            );
        }
        let (report, said) = searched(io, "A.java", java, student);
        assert!(
            report["verdict"] == "accepted" && !said.contains("same answers"),
            "{said}"
        );
    }
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
#[cfg(target_os = "linux")]
fn luck_is_seen_wherever_the_input_is() {
    if !has_tool("gcc") {
        return;
    }
    let lucky = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) { int n, sum;\n\
        if (count > 1) n = atoi(words[1]); else fscanf(fopen(\"in.txt\", \"r\"), \"%d\", &n);\n\
        while (n-- > 0) sum += 2; fprintf(fopen(\"out.txt\", \"a\"), \"%d\\n\", sum); }";
    let right = lucky.replace("n, sum;", "n, sum = 0;");
    for io in [FILES, &FILES.replace("in.txt", "arguments")] {
        let folder = with_double(io);
        folder.write(
            "double/solution.sh",
            script("read n; echo $((2 * n)) > out.txt"),
        );
        assert_judged(
            &folder,
            "c",
            &[
                (lucky, "uninitialized variable, `sum`"),
                (&right, "accepted"),
            ],
        );
    }
}
