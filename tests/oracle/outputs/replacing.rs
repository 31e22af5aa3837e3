//! Inputs are spared, and whatever else is replaced is kept.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{JUDGE, contents, names, with_class};
use crate::support::Folder;

const POLICY: &str = "[[group]]\nname = \"Exams\"\nweight = 1\nitems = [\"P1\"]\nmax = 10\n";

#[test]
fn no_input_is_replaced_under_any_name() {
    let folder = with_class();
    folder
        .write("class/ana.txt", "my notes")
        .write("class/bia/.hidden", "mine")
        .write("double/lib/table.dat", "1")
        .write("roster.csv", "id,name\nana,Ana\nbia,Bia\n")
        .write("one.in", "1\n")
        .write("linked/.keep", "");
    symlink("class/ana.sh", folder.path("soft.html")).unwrap();
    symlink("../class/bia/main.sh", folder.path("linked/bia.txt")).unwrap();
    fs::hard_link(folder.path("class/bia/main.sh"), folder.path("hard.html")).unwrap();
    let before = contents(&folder, "");
    for arguments in [
        "--report class/ana.sh",
        "--report class/bia/main.sh",
        "--report class/bia/.hidden",
        "--report double/../class/ana.sh",
        "--report missing/../class/ana.sh",
        "--report soft.html",
        "--report hard.html",
        "--report double/solution.sh",
        "--report double/lib/table.dat",
        "--report double/data/1.ans",
        "--roster roster.csv --report roster.csv",
        "--input one.in --report ./one.in",
        "--feedback class",
        "--feedback linked",
        "--feedback same.zip --report ./same.zip",
        "--feedback pages --report pages/ana.txt",
        "--feedback pages --report pages",
    ] {
        let run = folder.run(&format!("{JUDGE} {arguments}"));
        assert_eq!((run.code, &*run.stdout), (2, ""), "{arguments}");
        assert!(run.stderr.contains("error: cannot write"), "{run:?}");
        assert_eq!(contents(&folder, ""), before, "{arguments}");
    }
}

#[test]
fn a_sheet_is_spared_as_standard_input_and_from_a_page() {
    let sheet = "id,name,P1\n17,Ana,5\n";
    let folder = Folder::new();
    folder
        .write("policy.toml", POLICY)
        .write("c.csv", sheet)
        .write("17.txt", sheet);
    let before = contents(&folder, "");
    let mut command = folder.command("grade --policy policy.toml --out c.csv");
    command.stdin(File::open(folder.path("c.csv")).unwrap());
    assert_eq!(command.output().unwrap().status.code(), Some(2));
    let run = folder.run("grade 17.txt --policy policy.toml --feedback . --out o.csv");
    assert!(run.code == 2 && run.stderr.contains("17.txt"), "{run:?}");
    assert_eq!(contents(&folder, ""), before);
}

#[test]
fn each_different_version_is_kept_once_and_named() {
    let folder = with_class();
    let judge = || folder.run(&format!("{JUDGE} --feedback pages")).stderr;
    judge();
    let page = folder.read("pages/ana.txt");
    for (edit, number) in [("first", 1), ("second", 2), ("first", 1)] {
        folder.write("pages/ana.txt", edit);
        let copy = format!("pages/ana.txt.kept-{number}");
        assert!(judge().contains(&format!("kept the earlier pages/ana.txt as {copy}\n")));
        assert_eq!(folder.read(&copy), edit);
        assert_eq!(folder.read("pages/ana.txt"), page);
    }
    assert_eq!(folder.read("pages/ana.txt.kept-2"), "second");
    assert_eq!(names(&folder, "pages").len(), 4);
}

#[test]
fn a_second_run_changes_nothing() {
    let folder = with_class();
    folder
        .write("policy.toml", POLICY)
        .write("c.csv", "id,name,P1\n17,Ana,5\n");
    let commands = [
        &format!("{JUDGE} --feedback pages --report pages/class.html"),
        &format!("{JUDGE} --feedback back.zip --report double/class.html --save"),
        "grade c.csv --policy policy.toml --out final.csv --feedback grades",
        "grade c.csv --policy policy.toml --out final.xlsx",
        "generate double --seed 1 --count 3 --out tests",
        "export double --tests 0 --to domjudge --out double/double.zip",
        "export double --tests 0 --to coderunner --out double.xml",
    ];
    let run_all = || commands.map(|command| folder.run(command).code);
    // The first saves a case, which is a test from then on.
    assert_eq!(run_all(), [1, 1, 0, 0, 0, 0, 0]);
    run_all();
    let before = contents(&folder, "");
    // A zip's clock counts in steps of two seconds.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    assert_eq!(run_all(), [1, 1, 0, 0, 0, 0, 0]);
    assert_eq!(contents(&folder, ""), before);
}

#[test]
fn accepted_answers_are_kept_and_are_not_tests() {
    let folder = with_class();
    folder
        .write("double/data/1.ans", "41\n")
        .write("double/data/more/2.in", "2\n")
        .write("elsewhere.ans", "5\n");
    let linked = folder.path("double/data/more/2.ans");
    symlink(folder.path("elsewhere.ans"), &linked).unwrap();
    let private = fs::Permissions::from_mode(0o600);
    fs::set_permissions(folder.path("double/data/1.ans"), private).unwrap();
    let run = folder.run("test double --accept --tests 0");
    assert!(run.stderr.contains("double/data/1.ans.kept-1"), "{run:?}");
    assert_eq!(folder.read("double/data/1.ans.kept-1"), "41\n");
    assert_eq!(folder.read("elsewhere.ans.kept-1"), "5\n");
    assert!(linked.is_symlink() && folder.read("elsewhere.ans") == "4\n");
    let answer = folder.path("double/data/1.ans").metadata().unwrap();
    assert_eq!(answer.permissions().mode() & 0o777, 0o600);

    folder.run("new copy --from double").success();
    let cases = ["1.ans", "1.in", "more/2.ans", "more/2.in"];
    assert_eq!(names(&folder, "copy/data"), cases);
}

#[test]
fn a_kept_copy_that_a_wildcard_names_is_passed_over() {
    let folder = with_class();
    folder.write("1.in", "07\r\n");
    folder.run("validate double 1.in --fix").success();
    assert_eq!(folder.read("1.in.kept-1"), "07\r\n");
    let validated = folder.run("validate double 1.in 1.in.kept-1").success();
    assert_eq!(validated, "1.in: valid\n");
    assert_eq!(folder.run("validate double 1.in.kept-1").code, 1);
    folder
        .run("judge double class/ana.sh 1.in.kept-1 --tests 0")
        .success();
}
