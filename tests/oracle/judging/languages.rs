//! Building programs, in the shipped languages and in those that a spec adds.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::downloads::zipped;
use super::{RIGHT, RIGHT_IN_C, assert_verdicts, judged, reports, script, with_double};
use crate::support::{Folder, Run, has_tool};

#[test]
fn each_language_is_built_whatever_its_files_are_called() {
    let folder = with_double("[limits]\nseconds = 10");
    let java = "package week.one; public class Dobro { public static void main(String[] a) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }";
    let rust = "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", 2 * line.parse::<i32>().unwrap()); }";
    let add = |tool: &str, name: &str, text: &str| {
        if has_tool(tool) {
            folder.write(&format!("class/{name}"), text);
        }
    };
    let python = "import twice\nprint(twice.of(int(input())))";
    add("gcc", "MAIN.C", RIGHT_IN_C);
    add("g++", "a.cc", RIGHT_IN_C);
    add("python3", "ana/start.py", python);
    add("python3", "ana/twice.py", "def of(n): return 2 * n");
    add("javac", "ep 1 (final).java", java);
    add("rustc", "my answer.rs", rust);
    if folder.path("class").exists() {
        folder.run("judge double class --tests 0").success();
    }
}

#[test]
fn a_compile_error_quotes_the_compiler() {
    for (tool, name) in [("gcc", "a.c"), ("python3", "a.py")] {
        if !has_tool(tool) {
            continue;
        }
        let reports = judged(with_double("").write(name, "int main( {\n"), name);
        assert_verdicts(&reports, &["compile-error"]);
        let message = reports[0]["message"].as_str().unwrap();
        assert!(
            message.contains(name) && !message.contains("gabarito-"),
            "{tool}: {message}"
        );
    }
}

#[test]
fn a_missing_compiler_is_named_and_is_no_verdict() {
    let folder = with_double("");
    let mut command = folder
        .write("a.c", RIGHT_IN_C)
        .command("judge double a.c --tests 0");
    command.env("PATH", folder.path("nothing"));
    let run = Run::of(command, b"");
    assert_eq!(run.code, 2);
    assert_eq!(run.stdout, "");
    assert!(
        run.stderr.contains("C programs need `gcc`"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_spec_can_change_the_commands() {
    if !has_tool("gcc") {
        return;
    }
    let judge = |compile: &str| {
        let folder = with_double(&format!("[languages.c]\ncompile = {compile}"));
        folder
            .write("a.c", RIGHT_IN_C.replace("2 *", "FACTOR *"))
            .run("judge double a.c --tests 0")
    };
    judge(r#""gcc -DFACTOR=2 -o {program} {sources}""#).success();
    judge(r#"["gcc", "-DFACTOR=(1 + 1)", "-o", "{program}", "{main}"]"#).success();
    for (compile, complaint) in [
        (r#""gcc {source}""#, "unknown placeholder"),
        (r#""gcc -fno-such""#, "not even an empty C"),
    ] {
        let run = judge(compile);
        assert!(run.code == 2 && run.stderr.contains(complaint), "{run:?}");
    }
}

#[test]
fn a_compiled_executable_runs_as_it_is() {
    if !has_tool("gcc") {
        return;
    }
    let folder = with_double("");
    folder.write("a.c", RIGHT_IN_C);
    let mut gcc = Command::new("gcc");
    gcc.arg("a.c").current_dir(folder.path(""));
    assert!(gcc.output().unwrap().status.success());
    assert_verdicts(&judged(&folder, "a.out"), &["accepted"]);
}

fn write_tool(folder: &Folder, name: &str, body: &str) {
    let path = folder.write(name, script(body)).path(name);
    fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
}

/// The spec `double` with the language `toy`, whose programs are those of the shell. Its compiler
/// writes to its second argument, or else beside its source.
fn with_toy(keys: &str) -> Folder {
    let folder = with_double(&format!("[languages.toy]\n{keys}"));
    let compiler = "sh -n \"$1\" && { echo '#!/bin/sh'; cat \"$1\"; } > \"${2:-${1%.*}}\"";
    write_tool(&folder, "double/tools/toyc", compiler);
    write_tool(&folder, "home/bin/toy", "exec sh \"$@\"");
    folder.write("double/tools/toy.sh", "exec sh \"$1\"");
    folder
}

fn judged_from_home(folder: &Folder, programs: &str) -> Run {
    let mut command = folder.command(&format!("judge double {programs} --tests 0 --format json"));
    command.env("HOME", folder.path("home"));
    Run::of(command, b"")
}

#[test]
fn a_spec_adds_a_language_in_any_of_the_ways_that_people_write_one() {
    for keys in [
        "extensions = ['toy']\ncompile = 'sh -n {main}'\nrun = 'sh {main}'",
        "extensions = '.TOY'\ncompile = 'sh -n'\nrun = 'sh'",
        "extensions = '*.t, *.toy'\ncompile = ['sh', '-n']\nrun = ['~/bin/toy']",
        "extensions = 'toy'\ncompile = \"sh -c 'sh -n \\\"${0}\\\"' {main}\"\nrun = 'sh tools/toy.sh'",
        "extensions = 'toy'\ncompile = './tools/toyc {sources} {program}'",
        "extensions = 'toy'\ncompile = 'tools/toyc'\nrun = '{program}'",
        "extensions = 'toy'\ncompile = 'tools/toyc {main} a.out'\nrun = './a.out'",
        "extensions = 'toy'\ncompile = 'tools/toyc {main} out.sh'\nrun = 'sh out.sh'",
        "extensions = 'toy'\ncompile = 'tools/toyc {main} {program}.sh'\nrun = 'sh'",
    ] {
        let folder = with_toy(keys);
        // A teacher's own executable is never taken for what the compiler made.
        write_tool(&folder, "a.out", RIGHT);
        write_tool(&folder, "double/a.out", RIGHT);
        let manifest = folder
            .read("double/spec.toml")
            .replace("solution.sh", "solution.toy");
        let peeks = format!("cat {}", folder.path("double/data/1.ans").display());
        folder
            .write("double/spec.toml", manifest)
            .write("double/solution.toy", RIGHT)
            .write("double/data/2.in", "4\n")
            .write("class/ana {main}.TOY", RIGHT)
            .write("class/bia.toy", "if")
            .write("class/caio.toy", peeks);
        let reports = reports(&judged_from_home(&folder, "class"));
        let verdicts = Vec::from_iter(reports.iter().map(|report| &report["verdict"]));
        let wanted = ["accepted", "compile-error", "runtime-error"];
        assert_eq!(verdicts, wanted, "{keys}\n{reports:#?}");
    }
}

#[test]
fn a_checker_may_be_in_the_language_of_its_spec() {
    let folder = with_toy("extensions = 'toy'\nrun = 'sh'\n[output]\nchecker = 'check.toy'");
    folder
        .write(
            "double/check.toy",
            "read n; [ $((n % 2)) = 0 ] && exit 42; exit 43",
        )
        .write("class/ana.toy", "echo 8")
        .write("class/bia.toy", "echo 7");
    assert_verdicts(&judged(&folder, "class"), &["accepted", "wrong-answer"]);
}

#[test]
fn a_mistake_in_a_language_is_named_and_blames_no_student() {
    for (keys, complaint) in [
        ("run = 'sh'", "give its `extensions`"),
        ("extensions = 'toy'", "`toy` needs `run`"),
        ("extensions = []\nrun = 'sh'", "at least one extension"),
        ("extensions = 'a.toy'\nrun = 'sh'", "is not an extension"),
        (
            "extensions = 'toy'\nrun = '{program}'",
            "nothing is compiled",
        ),
        (
            "extensions = 'toy'\nrun = 'sh {main} | cat'",
            "no shell runs",
        ),
        ("extensions = 'toy'\nrun = 'sh \"{main}'", "never closed"),
        (
            "extensions = 'toy'\nrun = 'no-such-toy'",
            "`no-such-toy`, which is not installed",
        ),
        ("extensions = 'toy'\nrun = 'tools/toy.sh'", "chmod +x"),
        (
            "extensions = 'toy'\nrun = 'sh -Z'",
            "with this program as with none",
        ),
        (
            "extensions = 'toy'\ncompile = 'test -s'\nrun = 'sh -Z'",
            "with this program as with none",
        ),
        (
            "extensions = 'toy'\nrun = \"sh -c 'no-such-toy' {main}\"",
            "not even an empty toy",
        ),
        (
            "extensions = 'toy'\ncompile = 'sh -Z'\nrun = 'sh'",
            "as of an empty file",
        ),
        (
            "extensions = 'toy'\nrun = 'sh'\nreadable = 'data'",
            "read the answers",
        ),
        (
            "extensions = 'toy'\nrun = 'sh'\nlocate.sh = '-c true'",
            "unconfined",
        ),
        (
            "extensions = 'toy'\nrun = 'sh'\n[languages.other]\nextensions = 'TOY'\nrun = 'sh'",
            "already an extension of `toy`",
        ),
        (
            "extensions = 'toy'\nrun = 'sh'\n[languages.pyhton]",
            "did you mean `python`",
        ),
    ] {
        let run = judged_from_home(with_toy(keys).write("a.toy", RIGHT), "a.toy");
        assert!(
            run.code == 2 && run.stderr.contains(complaint),
            "{keys}\n{run:?}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_tool_that_needs_more_files_is_told_of_and_can_be_given_them() {
    let judge = |readable: &str| {
        let folder = with_toy(&format!(
            "extensions = 'toy'\nrun = '~/toy/start'\n{readable}"
        ));
        write_tool(
            &folder,
            "home/toy/start",
            "cat \"${0%/*}/runtime/core\" && sh \"$1\"",
        );
        folder
            .write("home/toy/runtime/core", "")
            .write("a.toy", RIGHT);
        judged_from_home(&folder, "a.toy")
    };
    let refused = judge("");
    assert!(
        refused.code == 2 && refused.stderr.contains("`readable`"),
        "{refused:?}"
    );
    judge("readable = '~/toy/runtime'").success();
}

#[test]
fn a_program_that_cannot_be_run_here_is_not_judged_wherever_it_lies() {
    let folder = with_double("[languages.ruby]\ncompile = []\nrun = 'no-such-ruby {main}'");
    let moodle = |name: &str, file: &str| format!("class/{name}_assignsubmission_file/{file}");
    let packed = zipped(&[
        ("ep/Main.scala", b"object Main"),
        ("ep/report.pdf", b"%PDF"),
    ]);
    folder
        .write(&moodle("Ana Reis_1", "a"), script(RIGHT))
        .write(&moodle("Ana Reis_1", "plot.m"), "plot(1)")
        .write(&moodle("Bia Melo_2", "dobro.por"), "programa { }")
        .write(&moodle("Caio Luz_3", "ep.zip"), packed)
        .write(&moodle("Dora Paz_4", "dobro.xyz"), "print 42")
        .write(&moodle("Edu Maia_5", "dobro.rb"), "puts 2 * gets.to_i")
        .write(&moodle("Fabi Sol_6", "main.swift"), "print(42)")
        .write(&moodle("Fabi Sol_6", "a"), script("read n; echo 'my test'"))
        .write(&moodle("Gil Rios_7", "report.pdf"), "%PDF");
    let reports = judged(&folder, "class");
    let mut verdicts = ["not-judged"; 7];
    (verdicts[0], verdicts[6]) = ("accepted", "needs-review");
    assert_verdicts(&reports, &verdicts);
    let advice = ["portugol]", "scala]", "NAME]", "ruby]", "swift]"];
    for (report, table) in reports[1..].iter().zip(advice) {
        assert!(report["score"].is_null(), "{report:#}");
        assert!(
            report.to_string().contains(&format!("[languages.{table}")),
            "{report:#}"
        );
    }

    folder
        .write("loose/ana", script(RIGHT))
        .write("loose/bia.alg", "algoritmo");
    assert_verdicts(&judged(&folder, "loose"), &["accepted", "not-judged"]);

    folder
        .write(
            "odd/ana/dobro.txt",
            "algoritmo\ninicio\n  Leia (n)\nfimalgoritmo",
        )
        .write("odd/bia/dobro", "int main() { scanf(\"%d\", &n); }")
        .write(
            "odd/caio/notes.txt",
            "I could not read the statement (sorry).",
        )
        .write("odd/dora/a", script(RIGHT).replace('\n', "\r\n"));
    let verdicts = ["not-judged", "not-judged", "needs-review", "accepted"];
    assert_verdicts(&judged(&folder, "odd"), &verdicts);
}

#[test]
fn a_helper_is_not_failed_in_place_of_a_program_in_an_unknown_language() {
    if has_tool("python3") {
        let folder = with_double("");
        for (student, helper) in [
            ("ana", "print(3)"),
            ("bia", "print(42)"),
            ("caio", "input()"),
        ] {
            folder
                .write(&format!("class/{student}/dobro.xyzzy"), "say twice n")
                .write(&format!("class/{student}/make.py"), helper);
        }
        let verdicts = ["not-judged", "accepted", "wrong-answer"];
        assert_verdicts(&judged(&folder, "class"), &verdicts);
    }
}

#[test]
fn a_capital_c_is_cpp_only_if_the_code_is() {
    if has_tool("gcc") && has_tool("g++") {
        let folder = with_double("");
        folder
            .write(
                "class/ana.C",
                "#include <iostream>\nint main() { std::cout << 42 << '\\n'; }",
            )
            .write(
                "class/bia.C",
                "#include <stdio.h>\nint main() { int new = 42; printf(\"%d\\n\", new); }",
            );
        assert_verdicts(&judged(&folder, "class"), &["accepted", "accepted"]);
    }
}

#[test]
fn c_sharp_that_is_too_new_for_mono_is_not_judged() {
    if has_tool("mcs") {
        // This picks Mono, also where `dotnet` is installed.
        let folder = with_double("[languages.csharp]\nrun = 'mono {program}.exe'");
        let class = |body: &str| format!("class A {{ static void Main() {{ {body} }} }}");
        let right = "System.Console.WriteLine(42);";
        folder
            .write("class/ana.cs", class(right))
            .write("class/bia.cs", right)
            .write(
                "class/caio.cs",
                class(&format!("string? s = null; {right}")),
            )
            .write("class/dora.cs", class(&format!("int x = ; {right}")))
            .write("class/edu.cs", format!("namespace B;\n{}", class(right)))
            .write("class/fabi.cs", class("Console.WriteLine(42);"));
        let mut verdicts = ["not-judged"; 6];
        (verdicts[0], verdicts[3]) = ("accepted", "compile-error");
        assert_verdicts(&judged(&folder, "class"), &verdicts);
        let csv = folder
            .run("judge double class --tests 0 --format csv")
            .stdout;
        assert!(csv.contains("error CS1525"), "{csv}");
    }
}
