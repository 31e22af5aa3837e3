//! `validate` on many files, its flags, the `validator` key, and `new`.

use std::fs;

use crate::support::{
    BUILT_INS, Folder, entries, files_under, has_tool, lock, repository, session,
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

    (0..200).for_each(|case| {
        _ = folder.write(
            &format!("many/{case:03}.in"),
            format!("1000\n{}1\n", "1 ".repeat(999 - case % 2)),
        )
    });
    let verdict = |case: usize| {
        format!(
            "many/{case:03}.in: {}\n",
            ["valid", "invalid, 1 fault"][case % 2]
        )
    };
    assert_eq!(
        folder.run("validate sum many").stdout,
        (0..200).map(verdict).collect::<String>() + "200 files: 100 valid, 100 invalid\n"
    );
}

#[test]
fn coverage_names_a_valid_file_for_each_bound() {
    let folder = Folder::new();
    folder.write("s/input.pest", "file = { n ~ \"\\n\" ~ (x ~ \" \" ~ w ~ \"\\n\")* ~ (d ~ \";\")* }\nn = { int }\nx = { int }\nd = { decimal }\nw = { ASCII_ALPHA+ }");
    folder.write("s/spec.toml", "[rules]\nn = { range = \"1..=255\" }\nx = { range = \"0..n\" }\nw = { length = \"1..=3\" }\nd = { range = \"0..1\", decimals = \"1..=2\", count = \"..=2\" }");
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
    cases
        .iter()
        .for_each(|(name, before, _)| _ = folder.write(&format!("t/{name}.in"), before));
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
    assert_eq!(
        (modified(), entries(&folder.path("t")).len()),
        (before, cases.len())
    );
}

#[test]
fn fix_changes_no_value() {
    let text = r#"file = { n ~ "\n" ~ line* } line = { text ~ "\n" } text = { (!"\n" ~ ANY)* } n = { int }"#;
    let cases = [
        (
            text,
            r#"line = { count = "n" }"#,
            "02\r\n a  07\t\r\n\r\n",
            Some("2\n a  07\t\n\n"),
        ),
        (text, r#"line = { count = "n" }"#, "2\na", None),
        (
            r#"file = { d ~ "\n" } d = { decimal }"#,
            "",
            "1,25\n",
            Some("1.25\n"),
        ),
        (
            r#"file = { d ~ "\n" } d = { decimal }"#,
            "",
            "0,250\n",
            Some("0.250\n"),
        ),
        (
            r#"file = { d ~ "\n" } d = { decimal }"#,
            "",
            "1,250\n",
            None,
        ),
        (
            r#"file = { d ~ "\n" } d = { decimal }"#,
            r#"d = { decimals = "1" }"#,
            "1.25\n",
            None,
        ),
        (
            r#"file = { d ~ ("," ~ d)* ~ "\n" } d = { decimal }"#,
            r#"d = { decimals = "2" }"#,
            "1,50\n",
            None,
        ),
        (
            r#"file = { n ~ ("," ~ n)* ~ "\n" } n = { int }"#,
            "",
            "1 , 2,3\n",
            Some("1,2,3\n"),
        ),
        (
            r#"file = { z ~ " : " ~ z ~ "\n" } z = { digits }"#,
            "",
            "08:+09",
            Some("08 : 09\n"),
        ),
        (
            r#"file = { n ~ "\t" ~ n ~ "\n" } n = { int }"#,
            "",
            "1  2\n",
            Some("1\t2\n"),
        ),
        (r#"file = { n ~ "\n" } n = { int }"#, "", "1.0\n", None),
        (r#"file = { n ~ "\n" } n = { int }"#, "", "1 000\n", None),
    ];
    for (grammar, rules, before, after) in cases {
        let folder = Folder::new();
        let run = folder
            .write("input.pest", grammar)
            .write("spec.toml", format!("[rules]\n{rules}"))
            .write("1.in", before)
            .run("validate . 1.in --fix");
        assert_eq!(
            (run.code, folder.read("1.in").as_str()),
            (i32::from(after.is_none()), after.unwrap_or(before)),
            "{run:?}"
        );
    }
}

#[test]
#[cfg(unix)]
fn fix_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = with_starter();
    fs::set_permissions(
        folder.write("real.in", "1\r\n5").path("real.in"),
        PermissionsExt::from_mode(0o640),
    )
    .unwrap();
    symlink("real.in", folder.path("link.in")).unwrap();
    folder.run("validate sum link.in --fix").success();
    assert!(folder.path("link.in").is_symlink());
    assert_eq!(
        (
            folder.read("real.in").as_str(),
            fs::metadata(folder.path("real.in"))
                .unwrap()
                .permissions()
                .mode()
                & 0o777
        ),
        ("1\n5\n", 0o640)
    );
}

#[test]
fn icpc_exit_codes_leave_trouble_as_it_is() {
    let folder = with_starter();
    let codes = [("1\n5\n", "sum"), ("1\n", "sum"), ("1\n5\n", "gone")]
        .map(|(input, spec)| folder.pipe(input, &format!("validate {spec} --icpc")).code);
    assert_eq!(codes, [42, 43, 2]);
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
    assert_eq!(
        (
            folder.pipe("1\n", "validate s").code,
            folder.read("6.in").as_str()
        ),
        (0, "2 \n")
    );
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
        let (folder, original) = (Folder::new(), repository(&format!("spec/{name}")));
        folder.run(&format!("new a --from {name}")).success();
        assert!(
            folder
                .command("new b --from")
                .arg(&original)
                .output()
                .unwrap()
                .status
                .success()
        );
        for copy in ["a", "b"] {
            assert_eq!(
                files_under(&folder.path(copy), "").len(),
                files_under(&original, "").len() + 1
            );
            let sample = &files_under(&folder.path(copy), ".in")[0];
            assert_eq!(
                folder
                    .pipe(fs::read(sample).unwrap(), &format!("solve {copy}"))
                    .success()
                    .as_bytes(),
                fs::read(sample.with_extension("ans")).unwrap()
            );
        }
    }
}

#[test]
fn a_copy_that_outgrows_its_solver_gets_no_answer() {
    let folder = Folder::new();
    folder.run("new resit --from optical-mark").success();
    folder
        .write(
            "resit/spec.toml",
            folder.read("resit/spec.toml").replace("0..=255", "0..=999"),
        )
        .write("1.in", "1\n1 2 3 4 300\n0\n");
    lock("outgrown-solver", &session(&folder, &["solve resit 1.in"]));
}
