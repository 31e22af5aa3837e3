//! `new --from` a package of Polygon.

use super::{assert_judged, assert_refused, cases_of, listing, score_failing, warnings};
use crate::judging::{script, session};
use crate::support::{Folder, has_tool, lock};

/// Its four tests are the numbers 1 to 4, each its own answer.
fn package(tests: &str, assets: &str) -> Folder {
    let folder = Folder::new();
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="3" short-name="echo">
  <names><name language="russian" value="Эхо"/><name language="english" value="Echo &amp; more"/></names>
  <judging input-file="" output-file=""><testset name="tests">
    <time-limit>1500</time-limit><memory-limit>134217728</memory-limit><test-count>4</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    {tests}
  </testset></judging>
  <assets>{assets}</assets>
</problem>"#
    );
    folder.write("p/problem.xml", xml);
    for number in 1..=4 {
        for ending in ["", ".a"] {
            folder.write(
                &format!("p/tests/0{number}{ending}"),
                format!("{number}\r\n"),
            );
        }
    }
    folder
}

fn asset(name: &str, attributes: &str, path: &str) -> String {
    format!("<{name} {attributes}><source path=\"{path}\"/></{name}>")
}

#[test]
fn a_package_keeps_its_tests_statement_and_programs() {
    if !has_tool("python3") {
        return;
    }
    let solutions = [
        ("main", "main.py"),
        ("wrong-answer", "zero.py"),
        ("do-not-run", "old.py"),
        ("accepted", "a.pas"),
    ];
    let solutions = solutions.map(|(tag, name)| {
        asset(
            "solution",
            &format!("tag=\"{tag}\""),
            &format!("solutions/{name}"),
        )
    });
    let assets = format!(
        "{}<validators>{}</validators><solutions>{}</solutions>",
        asset("checker", "type=\"testlib\"", "files/check.py"),
        asset("validator", "", "files/val.sh"),
        solutions.concat()
    );
    let folder = package(
        "<tests><test sample=\"true\"/><test/><test/><test/></tests>",
        &assets,
    );
    folder
        .write(
            "p/files/check.py",
            "import sys\nfrom lib import last\nsys.exit(last(sys.argv[2]) != last(sys.argv[3]))\n",
        )
        .write(
            "p/files/lib.py",
            "def last(name):\n    return open(name).read().split()[-1]\n",
        )
        .write("p/files/val.sh", script("read n; [ $n != 5 ] || exit 3"))
        .write("p/solutions/main.py", "print(input())\n")
        .write("p/solutions/zero.py", "print(0)\n")
        .write("p/solutions/old.py", "")
        .write("p/solutions/a.pas", "")
        .write("p/statement-sections/english/legend.tex", "Repeat $n$.\n")
        .write("p/statement-sections/english/input.tex", "One integer.\n")
        .write("p/statement-sections/english/output.tex", "The same.\n")
        .write("p/statement-sections/english/tutorial.tex", "Use cat.\n");
    let said = session(&folder, &["new spec --from p"]);
    let manifest = folder.read("spec/spec.toml");
    let (keys, _) = manifest.split_once("# Replace each guess").unwrap();
    let statement = folder.read("spec/statement/problem.tex");
    lock(
        "exchange-polygon",
        &format!("{said}{keys}{}\n{statement}", listing(&folder, "spec")),
    );
    assert_eq!(cases_of(&folder, "spec")[3], ["4\n", "4\n"]);
    assert_judged(
        &folder,
        &[("echo is; cat", "accepted"), ("echo 1", "wrong-answer")],
    );
    let validate = |input| folder.pipe(input, "validate spec").code;
    assert_eq!([validate("4\n"), validate("5\n")], [0, 1]);
}

#[test]
fn testlibs_header_is_found_however_it_is_included() {
    if !has_tool("g++") {
        return;
    }
    let assets = asset("checker", "", "files/check.cpp") + &asset("validator", "", "files/val.cpp");
    let folder = package("", &assets);
    folder
        .write("p/files/testlib.h", "#include <stdio.h>\nint first(char *name) { return fgetc(fopen(name, \"r\")); }\n")
        .write("p/files/check.cpp", "#include <testlib.h>\nint main(int, char **names) { return first(names[2]) != first(names[3]); }\n")
        .write("p/files/val.cpp", "#include <testlib.h>\nint main() { return getchar() == '5' ? 3 : 0; }\n");
    warnings(&folder, "new spec --from p");
    assert_judged(&folder, &[("cat", "accepted"), ("echo 1", "wrong-answer")]);
    assert_eq!(folder.pipe("5\n", "validate spec").code, 1);
}

#[test]
fn a_standard_checker_becomes_a_comparison() {
    let folder = package(
        "",
        &asset("checker", "name=\"std::rcmp4.cpp\"", "files/check.cpp"),
    );
    warnings(&folder, "new spec --from p/problem.xml");
    assert_judged(
        &folder,
        &[
            ("read n; echo $n.00001", "accepted"),
            ("read n; echo $n.01", "wrong-answer"),
        ],
    );
}

#[test]
fn an_interactor_writes_for_the_checker() {
    let assets = asset("interactor", "", "files/talk.sh")
        + &asset("checker", "name=\"std::wcmp.cpp\"", "files/check.sh");
    let folder = package("", &assets);
    folder
        .write(
            "p/files/talk.sh",
            script("cat \"$1\"; read said; echo $said > \"$2\""),
        )
        .write("p/files/check.sh", script("cmp -s \"$2\" \"$3\""));
    warnings(&folder, "new spec --from p");
    assert_judged(
        &folder,
        &[
            ("read n; echo $n", "accepted"),
            ("read n; echo 1", "wrong-answer"),
        ],
    );
}

#[test]
fn groups_keep_their_points_and_their_dependencies() {
    let tests = r#"<tests><test sample="true" group="0" points="0.0"/><test group="a" points="10.0"/><test group="b" points="30.0"/><test group="b" points="60.0"/></tests>
        <groups>
          <group name="b" points-policy="POLICY"><dependencies><dependency group="a"/></dependencies></group>
          <group name="a" points="10.0" points-policy="complete-group"><dependencies><dependency group="0"/></dependencies></group>
          <group name="0" points-policy="each-test"/>
        </groups>"#;
    for (policy, without_third) in [("complete-group", 10.0), ("each-test", 70.0)] {
        let folder = package(&tests.replace("POLICY", policy), "");
        warnings(&folder, "new spec --from p");
        let scores = ["", "3", "2", "1"].map(|failed| score_failing(&folder, failed));
        assert_eq!(scores, [100.0, without_third, 0.0, 0.0]);
    }
}

#[test]
#[cfg(unix)]
fn named_files_become_the_specs_io() {
    let folder = package("", "");
    let named = "input-file=\"a.in\" output-file=\"a.out\"";
    let xml = folder.read("p/problem.xml");
    folder
        .write(
            "p/problem.xml",
            xml.replace("input-file=\"\" output-file=\"\"", named),
        )
        .write("files.sh", "#!/bin/sh\ncat a.in > a.out\n")
        .write("streams.sh", "#!/bin/sh\ncat\n");
    folder.run("new spec --from p").success();
    folder.run("judge spec files.sh").success();
    assert_eq!(folder.run("judge spec streams.sh").code, 1);
    assert_refused(&folder, "export spec --to icpc --out a.zip", "`[io]`");
}

#[test]
fn what_a_spec_cannot_stand_for_is_refused() {
    let cycle = "<groups><group name=\"a\"><dependencies><dependency group=\"a\"/></dependencies></group></groups></testset>";
    let changes = [
        (
            "<test-count>4",
            "<test-count>4000000000",
            "standard package",
        ),
        ("%02d.a", "%02d.answer", "standard package"),
        ("tests/%02d<", "../p/tests/%02d<", "outside the package"),
        ("input-file=\"\"", "input-file=\"../in\"", "`../in`"),
        ("output-file=\"\"", "run-count=\"2\"", "twice"),
        (
            "<assets>",
            "<assets><checker><source path=\"check.pas\"/></checker>",
            "is not in C",
        ),
        (
            "<assets>",
            "<assets><checker><source path=\"check.cpp\"/></checker>",
            "testlib.h",
        ),
        (
            "<assets>",
            "<assets><checker><source path=\"points.cpp\"/></checker>",
            "part of a test's points",
        ),
        ("</testset>", cycle, "depends on itself"),
    ];
    for (old, new, words) in changes {
        let folder = package("", "");
        folder
            .write(
                "p/problem.xml",
                folder.read("p/problem.xml").replace(old, new),
            )
            .write("p/points.cpp", "int main() { quitp(0.5); }")
            .write("p/check.pas", "begin end.")
            .write("p/check.cpp", "#include \"testlib.h\"\n");
        assert_refused(&folder, "new spec --from p", words);
        assert!(!folder.path("spec").exists());
    }
}
