//! Building programs.

use std::process::Command;

use super::{RIGHT_IN_C, assert_verdicts, judged, with_double};
use crate::support::{Run, has_tool};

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
