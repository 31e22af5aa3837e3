//! A set of files appears whole or not at all.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Stdio};

use super::{contents, names, with_class};
use crate::support::{Folder, entries};

const STUDENTS: usize = 300;

/// A class in which everyone has `grade`, as the sheet `<grade>.csv`, for each of the grades 1 to 4.
fn with_sheets() -> Folder {
    let folder = Folder::new();
    let policy = "[[group]]\nname = \"Exams\"\nweight = 1\nitems = [\"P1\"]\nmax = 10\n";
    folder.write("policy.toml", policy);
    for grade in 1..=4 {
        let rows = (0..STUDENTS).map(|number| format!("{},Ana Lima,{grade}\n", 1000 + number));
        folder.write(
            &format!("{grade}.csv"),
            format!("id,name,P1\n{}", String::from_iter(rows)),
        );
    }
    folder
}

fn start_grading(folder: &Folder, grade: u32) -> Child {
    let arguments = format!("grade {grade}.csv --policy policy.toml --feedback pages");
    let mut command = folder.command(&arguments);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().unwrap()
}

/// The text that every file with this `ending` has, less the student's id. `None` if there are none.
#[track_caller]
fn common_text(folder: &Folder, ending: &str) -> Option<String> {
    let mut texts = Vec::new();
    for id in (1000..1000 + STUDENTS).map(|id| id.to_string()) {
        let text = fs::read_to_string(folder.path(&format!("pages/{id}{ending}")));
        texts.push(text.ok().map(|text| text.replace(&id, "")));
    }
    texts.dedup();
    assert_eq!(texts.len(), 1, "{texts:?}");
    texts.remove(0)
}

#[test]
fn a_kill_leaves_all_the_pages_or_none_and_the_next_run_tidies_up() {
    let first_file = ["pages/1000.txt", "pages/1000.txt.kept-1"];
    for (earlier_runs, is_folder_there) in [(0, false), (0, true), (1, true)] {
        let folder = with_sheets();
        if is_folder_there {
            folder.write("pages/mine/notes.md", "mine");
        }
        if earlier_runs == 1 {
            assert!(start_grading(&folder, 1).wait().unwrap().success());
        }
        let earlier = common_text(&folder, ".txt");
        let mut grading = start_grading(&folder, 2);
        let sign = folder.path(first_file[earlier_runs]);
        while !sign.exists() && grading.try_wait().unwrap().is_none() {}
        grading.kill().unwrap();
        grading.wait().unwrap();
        let pages = common_text(&folder, ".txt");
        assert!(pages.is_some() && pages != earlier);
        assert_eq!(common_text(&folder, ".txt.kept-1"), earlier);

        assert!(start_grading(&folder, 2).wait().unwrap().success());
        assert_eq!(common_text(&folder, ".txt"), pages);
        let expected = STUDENTS * (1 + earlier_runs) + usize::from(is_folder_there);
        assert_eq!(names(&folder, "pages").len(), expected);
        let twin = folder.path(".gabarito-twin-of-pages");
        assert!(!twin.exists());
    }
}

#[test]
fn commands_at_once_each_write_a_whole_set_and_none_is_lost() {
    let folder = with_sheets();
    for mut grading in [1, 2, 3, 4].map(|grade| start_grading(&folder, grade)) {
        assert!(grading.wait().unwrap().success());
    }
    let endings = [".txt", ".txt.kept-1", ".txt.kept-2", ".txt.kept-3"];
    let mut versions = endings
        .map(|ending| common_text(&folder, ending).unwrap())
        .to_vec();
    versions.sort();
    versions.dedup();
    assert_eq!(versions.len(), 4);
    assert_eq!(names(&folder, "pages").len(), 4 * STUDENTS);
    assert_eq!(entries(&folder.path("")).len(), 6);
}

#[test]
fn of_two_suites_saved_at_once_only_one_is_there() {
    let folder = with_class();
    let start = |(seed, tests)| {
        let arguments = format!("suite double --effort 0.01 --seed {seed} --tests {tests} --save");
        folder.command(&arguments).spawn().unwrap()
    };
    let runs = [(1, 5), (2, 9)].map(start);
    let codes = runs.map(|run| run.wait_with_output().unwrap().status.code().unwrap());
    let saved = names(&folder, "double/data/secret").len() / 2;
    assert!(
        [([0, 2], 5), ([2, 0], 9)].contains(&(codes, saved)),
        "{codes:?} {saved}"
    );
}

#[test]
fn a_folder_stays_the_one_that_a_shell_is_in() {
    let folder = with_sheets();
    folder.write("pages/mine/notes.md", "mine");
    let identities =
        || ["pages", "pages/mine"].map(|own| folder.path(own).metadata().unwrap().ino());
    let before = identities();
    assert!(start_grading(&folder, 1).wait().unwrap().success());
    let first = common_text(&folder, ".txt");
    let mut inside = folder.command("grade ../2.csv --policy ../policy.toml --feedback .");
    assert!(
        inside
            .current_dir(folder.path("pages"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(identities(), before);
    assert_eq!(common_text(&folder, ".txt.kept-1"), first);
    assert_ne!(common_text(&folder, ".txt"), first);
}

/// These are the files that a kill leaves where folders cannot be swapped.
#[test]
fn a_set_that_was_begun_is_finished_and_one_that_was_not_is_dropped() {
    for (state, saved) in [("ready", 5), ("unfinished", 1)] {
        let folder = with_class();
        let secret = "double/data/secret";
        for (name, text) in [
            ("1.ans", "2\n"),
            ("1.in", "1\n"),
            ("2.ans", "4\n"),
            ("2.in", "2\n"),
        ] {
            folder.write(&format!("{secret}/.gabarito-draft/{state}/{name}"), text);
        }
        folder
            .write(&format!("{secret}/.gabarito-lock"), "")
            .write(&format!("{secret}/1.ans"), "mine\n");
        let run = folder.run("judge double class/ana.sh --tests 0 --save");
        assert!(
            run.stdout
                .contains(if saved == 5 { "3 of 3" } else { "1 of 1" }),
            "{run:?}"
        );
        let left = contents(&folder, secret);
        assert_eq!(left.len(), saved, "{left:?}");
        assert!(left.values().any(|text| text == b"mine\n"));
    }
}

#[test]
fn a_file_saved_in_a_twin_that_a_kill_left_is_not_lost() {
    let folder = with_sheets();
    let shelter = ".gabarito-twin-of-pages";
    folder
        .write("pages/.keep", "")
        .write(&format!("{shelter}/twin/deleted-since.txt"), "old")
        .write(&format!("{shelter}/begun"), "");
    std::thread::sleep(std::time::Duration::from_millis(50));
    folder.write(&format!("{shelter}/twin/notes.md"), "mine");
    assert!(start_grading(&folder, 1).wait().unwrap().success());
    assert_eq!(folder.read("pages/notes.md"), "mine");
    assert!(!folder.path("pages/deleted-since.txt").exists() && !folder.path(shelter).exists());
}
