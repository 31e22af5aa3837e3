//! Finding the students in what a platform's download holds.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{RIGHT, WRONG_FROM_10, judged, script, session, with_double};
use crate::support::{Folder, lock};

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        match content.strip_prefix(b"-> ") {
            Some(target) => zip
                .add_symlink(
                    *name,
                    str::from_utf8(target).unwrap(),
                    SimpleFileOptions::default(),
                )
                .unwrap(),
            None => {
                zip.start_file(*name, SimpleFileOptions::default()).unwrap();
                zip.write_all(content).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

const ROSTER: &str = "\
Identifier,Full name,ID number,Email address
Participant 101,Ana Clara Lima,1,ana.lima@example.edu
Participant 102,Bia Torres-Reis,2,bia_t@example.edu
";

/// Ana's program is right and Bia's is wrong; `!` marks a file that would give another verdict.
const DOWNLOADS: [&[&str]; 10] = [
    &[
        "Ana Clara Lima_101_assignsubmission_file/a.sh",
        "Bia Torres-Reis_102_assignsubmission_file_/src/b.sh",
    ],
    &[
        "Ana Clara Lima_101_assignsubmission_file_my_a.sh",
        "!Ana Clara Lima_101_assignsubmission_onlinetext_onlinetext.html",
        "Bia Torres-Reis_102_assignsubmission_file_b.sh",
    ],
    &[
        "Week 1/Team A-Ana Clara Lima_7_assignsubmission_file/a.sh",
        "Week 1/Team B-Bia Torres-Reis_8_assignsubmission_file/b.sh",
    ],
    &[
        "Participante_101_assignsubmission_file/a.sh",
        "Participante_102_assignsubmission_file/b.sh",
    ],
    &[
        "Lima Ana 31 ana_lima/2026-03-10-09-00-00/a.sh",
        "!Lima Ana 31 ana_lima/2026-03-09-23-00-00/a.sh",
        "Reis Bia 32 bia_t/2026-03-09-10-00-00/b.sh",
    ],
    &[
        "limaanaclara_2_88302_a-1.sh",
        "!limaanaclara_2_88301_a.sh",
        "torresreisbia_LATE_1_88303_b.sh",
    ],
    &[
        "Lab_1_ana.lima_tentativa_2026-03-02-10-00-00_a.sh",
        "!Lab_1_ana.lima_tentativa_2026-03-01-10-00-00_a.sh",
        "!Lab_1_bia_t_attempt_2026-03-01-10-00-00.txt",
        "Lab_1_bia_t_attempt_2026-03-01-10-00-00_b.sh",
    ],
    &[
        "ana.lima@example.edu_10_a.sh",
        "!ana.lima@example.edu_9_a.sh",
        "bia_t@example.edu_1_b.sh",
    ],
    &[
        "3_ana.lima@example.edu_my_a.sh",
        "!2_ana.lima@example.edu_my_a.sh",
        "1_bia_t@example.edu_my_b.sh",
    ],
    &["ana.lima.sh", "Torres-Reis, Bia/b.sh"],
];

fn verdicts(folder: &Folder, class: &str) -> (Vec<String>, String) {
    let run = folder.run(&format!(
        "judge double {class} --tests 0 --roster roster.csv --format csv"
    ));
    let row = |row: &str| {
        let cells: Vec<&str> = row.split(',').collect();
        format!("{} {}", cells[0], cells[4])
    };
    let mut rows: Vec<String> = run.stdout.lines().skip(1).map(row).collect();
    rows.sort();
    (rows, run.stderr)
}

#[test]
fn each_platform_is_read_as_a_folder_and_as_a_zip() {
    for paths in DOWNLOADS {
        let folder = with_double("");
        let mut files = vec![("README.md", b"Hello".to_vec())];
        for path in paths {
            let body = match path.strip_prefix('!') {
                Some(_) => "exit 1",
                None if path.ends_with("b.sh") => WRONG_FROM_10,
                None => RIGHT,
            };
            files.push((path.trim_start_matches('!'), script(body).into_bytes()));
        }
        for (path, content) in &files {
            folder.write(&format!("class/{path}"), content);
        }
        let files: Vec<(&str, &[u8])> = files
            .iter()
            .map(|(path, content)| (*path, &content[..]))
            .collect();
        folder
            .write("roster.csv", ROSTER)
            .write("class.zip", zipped(&files));

        for class in ["class", "class.zip"] {
            let (rows, said) = verdicts(&folder, class);
            assert_eq!(
                rows,
                ["1 accepted", "2 wrong-answer"],
                "{class} of {paths:?}\n{said}"
            );
            let unused = paths.iter().filter_map(|path| path.strip_prefix('!'));
            for entry in unused
                .map(|path| path.trim_end_matches("/a.sh"))
                .chain(["README.md"])
            {
                assert!(said.contains(entry), "{entry} is not listed in\n{said}");
            }
        }
    }
}

#[test]
fn names_that_only_look_like_a_platforms_lose_nobody() {
    let right = script(RIGHT).into_bytes();
    let ids = |files: &[(&str, &[u8])], argument: &str| {
        let folder = with_double("");
        for (path, content) in files {
            folder.write(path, content);
        }
        let reports = judged(&folder, argument);
        Vec::from_iter(
            reports
                .iter()
                .map(|report| report["id"].as_str().unwrap().to_owned()),
        )
    };
    let numbered = [
        ("c/list_1_20261234_ana.sh", &right[..]),
        ("c/list_1_20261235_bia.sh", &right),
    ];
    assert_eq!(
        ids(&numbered, "c"),
        ["list_1_20261234_ana", "list_1_20261235_bia"]
    );
    let fetched_back = [
        ("c/ana.sh", &right[..]),
        ("c/bia/Bia_2_assignsubmission_file/a.sh", &right),
    ];
    assert_eq!(ids(&fetched_back, "c"), ["ana", "bia"]);
    let class = zipped(&[
        ("ana.sh", &right),
        ("bia/a.sh", &right),
        ("caio/a.sh", &right),
    ]);
    assert_eq!(ids(&[("c/all.zip", &class)], "c"), ["ana", "bia", "caio"]);
    let project = zipped(&[("ep/main.sh", &right), ("ep/util.sh", b"#!/bin/sh")]);
    assert_eq!(ids(&[("ana.zip", &project)], "ana.zip"), ["ana"]);
}

#[test]
fn the_end_of_a_user_name_and_a_namesake_are_other_people() {
    let folder = with_double("");
    folder
        .write("roster.csv", ROSTER)
        .write(
            "blackboard/Lab_x_bia_t_attempt_2026-03-01-10-00-00_a.sh",
            script(WRONG_FROM_10),
        )
        .write(
            "blackboard/Lab_ana.lima_attempt_2026-03-01-10-00-00_a.sh",
            script(RIGHT),
        )
        .write(
            "moodle/Ana Clara Lima_101_assignsubmission_file/a.sh",
            script(RIGHT),
        )
        .write(
            "moodle/Bia Torres-Reis_9_assignsubmission_file/a.sh",
            script(RIGHT),
        );
    for class in ["blackboard", "moodle"] {
        let (rows, said) = verdicts(&folder, class);
        assert!(
            rows[0] == "1 accepted" && said.contains("no submission was found for Bia"),
            "{rows:?} {said}"
        );
    }
}

#[test]
fn a_number_from_another_assignment_does_not_outweigh_a_name() {
    let folder = with_double("");
    folder
        .write("roster.csv", ROSTER)
        .write(
            "class/Ana Clara Lima_102_assignsubmission_file/a.sh",
            script(RIGHT),
        )
        .write(
            "class/Zeca Paz_101_assignsubmission_file/a.sh",
            script(WRONG_FROM_10),
        );
    let (rows, _) = verdicts(&folder, "class");
    assert_eq!(
        rows,
        [
            "1 accepted",
            "Zeca Paz_101_assignsubmission_file wrong-answer"
        ]
    );
}

#[test]
fn an_unruly_archive_costs_only_its_owner_a_score() {
    let folder = with_double("");
    let right = script(RIGHT).into_bytes();
    let nested = |depth| {
        (0..depth).fold(zipped(&[("a.sh", &right)]), |inner, _| {
            zipped(&[("inner.zip", &inner)])
        })
    };
    let class = [
        ("ana/work.zip", nested(3)),
        (
            "bia/work.zip",
            zipped(&[("a.sh", &right), ("../../escaped.sh", &right)]),
        ),
        (
            "caio/work.zip",
            zipped(&[("a.sh", b"-> ../../double/solution.sh")]),
        ),
        ("dora/work.zip", nested(4)),
        ("edu/work.zip", b"PK and then nothing".to_vec()),
        ("fabi/work.rar", b"Rar!".to_vec()),
        ("gil/../../escaped.sh", right.clone()),
    ];
    let class: Vec<(&str, &[u8])> = class
        .iter()
        .map(|(path, content)| (*path, &content[..]))
        .collect();
    folder.write("class.zip", zipped(&class));
    lock(
        "judge-archives",
        &session(&folder, &["judge double class.zip --tests 0 --format csv"]),
    );
    assert!(!folder.path("escaped.sh").exists());
}

#[test]
fn a_student_inside_a_zip_has_a_command_that_repeats_the_failure() {
    let folder = with_double("");
    let wrong = script(WRONG_FROM_10).into_bytes();
    folder.write(
        "class.zip",
        zipped(&[
            ("ana/a.sh", &wrong),
            ("ana/notes.txt", b""),
            ("bia.sh", &wrong),
        ]),
    );
    let report = folder
        .run("judge double class.zip --tests 0 --only ana")
        .stdout;
    let repeat = "judge double class.zip --only ana --input -";
    assert!(report.contains(&format!("printf '10\\n' | gabarito {repeat}\n")));
    let again = folder.pipe("10\n", repeat);
    assert!(
        again.stdout.starts_with("class.zip/ana: wrong-answer"),
        "{again:?}"
    );
    assert_eq!(folder.run("judge double class.zip --only anna").code, 2);
}
