//! `validate` on many files, its flags, the `validator` key, and `new`.

use std::fs;

use crate::support::{
    BUILT_INS, Folder, Run, entries, files_under, has_tool, lock, repository, session,
};

fn with_starter() -> Folder {
    let folder = Folder::new();
    folder.run("new sum").success();
    folder
}

#[test]
fn many_files_come_in_a_stable_order_with_a_summary() {
    let folder = with_starter();
    folder
        .write("t/b/1.in", "1\n5\n")
        .write("t/a.in", "2\n5\n")
        .write("t/c.in", "1\n5\n")
        .write("t/c.ans", "5\n")
        .write("extra.txt", "0\n\n");
    lock(
        "validate-many",
        &session(
            &folder,
            &["validate sum t extra.txt", "validate sum t/c.in gone.in"],
        ),
    );

    let mut verdicts = String::new();
    for case in 0..200 {
        let name = format!("many/{case:03}.in");
        let missing = case % 2;
        folder.write(&name, format!("1000\n{}1\n", "1 ".repeat(999 - missing)));
        let verdict = if missing == 0 {
            "valid"
        } else {
            "invalid, 1 fault"
        };
        verdicts += &format!("{name}: {verdict}\n");
    }
    verdicts += "200 files: 100 valid, 100 invalid\n";
    assert_eq!(folder.run("validate sum many").stdout, verdicts);
}

#[test]
fn coverage_names_a_valid_file_for_each_bound() {
    let folder = Folder::new();
    let grammar = r#"
        file = { n ~ "\n" ~ (x ~ " " ~ w ~ "\n")* ~ (d ~ ";")* }
        n = { int }
        x = { int }
        d = { decimal }
        w = { ASCII_ALPHA+ }
    "#;
    let manifest = r#"
        [rules]
        n = { range = "1..=255" }
        x = { range = "0..n" }
        w = { length = "1..=3" }
        d = { range = "0..1", decimals = "1..=2", count = "..=2" }
    "#;
    folder.write("s/input.pest", grammar);
    folder.write("s/spec.toml", manifest);
    folder
        .write("t/1.in", "1\n0 ab\n")
        .write("t/2.in", "200\n5 abc\n0.99;")
        .write("t/3.in", "255\n-1 a\n");
    lock(
        "coverage",
        &session(
            &folder,
            &[
                "validate s t --coverage",
                "validate s t/1.in --coverage --format json",
            ],
        ),
    );
}

#[test]
fn fix_rewrites_only_what_solve_would_forgive() {
    let folder = with_starter();
    let cases = [
        ("messy", "\u{feff}3 \r\n\r\n 01\t+2  -0", "3\n1 2 0\n"),
        ("pasted", "2 7 8", "2\n7 8\n"),
        ("right", "1\n5\n", "1\n5\n"),
        ("wrong", "2 \r\n5\r\n", "2 \r\n5\r\n"),
    ];
    for (name, before, _) in cases {
        folder.write(&format!("t/{name}.in"), before);
    }
    let modified = || {
        fs::metadata(folder.path("t/right.in"))
            .unwrap()
            .modified()
            .unwrap()
    };
    let before = modified();
    lock("fix", &session(&folder, &["validate sum t --fix"]));
    for (name, _, after) in cases {
        assert_eq!(folder.read(&format!("t/{name}.in")), after);
    }
    assert_eq!(modified(), before);
    let fixed = Vec::from_iter(cases.iter().filter(|(_, before, after)| before != after));
    for (name, before, _) in &fixed {
        assert_eq!(folder.read(&format!("t/{name}.in.kept-1")), *before);
    }
    assert_eq!(entries(&folder.path("t")).len(), cases.len() + fixed.len());
}

/// What `--fix` makes of `input`. `None` if it refuses, and then the file must be as it was.
#[track_caller]
fn fix(grammar: &str, rules: &str, input: &str) -> Option<String> {
    let folder = Folder::new();
    folder.write("input.pest", grammar);
    folder.write("spec.toml", format!("[rules]\n{rules}"));
    folder.write("1.in", input);
    let run = folder.run("validate . 1.in --fix");
    if run.code == 0 {
        return Some(folder.read("1.in"));
    }
    assert_eq!(run.code, 1, "{run:?}");
    assert_eq!(folder.read("1.in"), input);
    None
}

#[test]
fn fix_changes_no_value() {
    let text = r#"file = { n ~ "\n" ~ line* } line = { text ~ "\n" } text = { (!"\n" ~ ANY)* } n = { int }"#;
    let counted = r#"line = { count = "n" }"#;
    let fixed = fix(text, counted, "02\r\n a  07\t\r\n\r\n");
    assert_eq!(fixed.unwrap(), "2\n a  07\t\n\n");
    assert_eq!(fix(text, counted, "2\na"), None);

    let decimal = r#"file = { d ~ "\n" } d = { decimal }"#;
    assert_eq!(fix(decimal, "", "1,25\n").unwrap(), "1.25\n");
    assert_eq!(fix(decimal, "", "0,250\n").unwrap(), "0.250\n");
    assert_eq!(fix(decimal, "", "1,250\n"), None);
    assert_eq!(fix(decimal, r#"d = { decimals = "1" }"#, "1.25\n"), None);

    let decimals = r#"file = { d ~ ("," ~ d)* ~ "\n" } d = { decimal }"#;
    assert_eq!(fix(decimals, r#"d = { decimals = "2" }"#, "1,50\n"), None);

    let commas = r#"file = { n ~ ("," ~ n)* ~ "\n" } n = { int }"#;
    assert_eq!(fix(commas, "", "1 , 2,3\n").unwrap(), "1,2,3\n");

    let clock = r#"file = { z ~ " : " ~ z ~ "\n" } z = { digits }"#;
    assert_eq!(fix(clock, "", "08:+09").unwrap(), "08 : 09\n");

    let tabbed = r#"file = { n ~ "\t" ~ n ~ "\n" } n = { int }"#;
    assert_eq!(fix(tabbed, "", "1  2\n").unwrap(), "1\t2\n");

    let integer = r#"file = { n ~ "\n" } n = { int }"#;
    assert_eq!(fix(integer, "", "1.0\n"), None);
    assert_eq!(fix(integer, "", "1 000\n"), None);
}

#[test]
#[cfg(unix)]
fn fix_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = with_starter();
    let real = folder.path("real.in");
    folder.write("real.in", "1\r\n5");
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.in", folder.path("link.in")).unwrap();
    folder.run("validate sum link.in --fix").success();
    assert!(folder.path("link.in").is_symlink());
    assert_eq!(folder.read("real.in"), "1\n5\n");
    let mode = fs::metadata(&real).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o640);
}

#[test]
fn icpc_exit_codes_leave_trouble_as_it_is() {
    let folder = with_starter();
    assert_eq!(folder.pipe("1\n5\n", "validate sum --icpc").code, 42);
    assert_eq!(folder.pipe("1\n", "validate sum --icpc").code, 43);
    assert_eq!(folder.pipe("1\n5\n", "validate gone --icpc").code, 2);
}

#[test]
#[cfg(unix)]
fn a_validator_has_the_last_word_on_a_valid_input() {
    let folder = Folder::new();
    folder
        .write("s/input.pest", r#"file = { int ~ "\n" }"#)
        .write("s/spec.toml", r#"validator = "extra.sh""#);
    folder.write("s/extra.sh", "#!/bin/sh\nread n\ncase $n in 1) exit 42;; 2) echo 'two is even' >&2; exit 43;; 3) exit 0;; *) exit 1;; esac\n");
    folder
        .write("1.in", "1\n")
        .write("2.in", "2\n")
        .write("3.in", "3\n")
        .write("4.in", "4\n")
        .write("5.in", "x\n")
        .write("6.in", "2 \n");
    lock(
        "validator",
        &session(&folder, &["validate s .", "validate s 6.in --fix"]),
    );
    assert_eq!(folder.pipe("1\n", "validate s").code, 0);
    assert_eq!(folder.read("6.in"), "2 \n");
}

#[test]
fn a_new_spec_works_at_once_and_overwrites_nothing() {
    let folder = Folder::new();
    lock(
        "new",
        &session(
            &folder,
            &[
                "new week/1",
                "validate week/1 week/1",
                "new week/1",
                "new week/1/spec.toml",
                "new other --from resti",
            ],
        ),
    );
    assert_eq!(entries(&folder.path("week")).len(), 1);
    if has_tool("python3") {
        assert_eq!(folder.pipe("2\r\n20 22", "solve week/1").success(), "42\n");
    }
    assert_eq!(Folder::new().run("new .").code, 0);
}

#[test]
fn a_copy_stands_alone_and_keeps_its_solver() {
    for name in BUILT_INS {
        let folder = Folder::new();
        let original = repository(&format!("spec/{name}"));
        folder.run(&format!("new a --from {name}")).success();
        let mut from_path = folder.command("new b --from");
        from_path.arg(&original);
        Run::of(from_path, b"").success();
        for copy in ["a", "b"] {
            let copied = files_under(&folder.path(copy), "");
            assert_eq!(copied.len(), files_under(&original, "").len() + 1);
            let sample = &files_under(&folder.path(copy), ".in")[0];
            let input = fs::read(sample).unwrap();
            let answer = fs::read_to_string(sample.with_extension("ans")).unwrap();
            let output = folder.pipe(input, &format!("solve {copy}")).success();
            assert_eq!(output, answer);
        }
    }
}

#[test]
fn a_copy_that_outgrows_its_solver_gets_no_answer() {
    let folder = Folder::new();
    folder.run("new resit --from optical-mark").success();
    let widened = folder.read("resit/spec.toml").replace("0..=255", "0..=999");
    folder.write("resit/spec.toml", widened);
    folder.write("1.in", "1\n1 2 3 4 300\n0\n");
    lock("outgrown-solver", &session(&folder, &["solve resit 1.in"]));
}
