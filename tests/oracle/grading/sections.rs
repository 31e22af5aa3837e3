//! One sheet or tab for each section is one class.

use rust_xlsxwriter::Workbook;

use super::{group, rows};
use crate::support::{Folder, Run};

const FIRST: &str = "RA,Nome,P1,P2\n101,Ana Lima,8,6\n102,Rui Paz,5,7\n";

fn grade(sheets: &[impl AsRef<[u8]>]) -> Run {
    let folder = Folder::new();
    folder.write("p.toml", group("G", 1, "items = ['P*']; max = 10"));
    let mut command = "grade --policy p.toml --format csv".to_owned();
    for (number, sheet) in sheets.iter().enumerate() {
        folder.write(&format!("{number}.csv"), sheet);
        command += &format!(" {number}.csv");
    }
    folder.run(&command)
}

#[track_caller]
fn means(sheets: &[impl AsRef<[u8]>]) -> String {
    let outcome = grade(sheets);
    assert!(!outcome.stderr.contains("warning"), "{outcome:?}");
    let rows = rows(outcome.success());
    let mut means = Vec::from_iter(
        rows.iter()
            .map(|row| format!("{} {}", row["id"], row["mean"])),
    );
    means.sort();
    means.join(", ")
}

#[test]
fn sections_are_one_class_in_any_order_and_beside_other_sheets() {
    let expected = "101 7.00, 102 6.00, 201 9.00, 202 2.00";
    // The columns are in another order, and there is another Ana Lima.
    let second = "Nome;P2;RA;p 1\nAna Lima;8;201;10\nDavi Melo;1;202;3\n";
    assert_eq!(means(&[FIRST, second]), expected);

    let first = "RA,P1\n101,8\n102,5\n";
    let second = "RA,P1\n201,10\n202,3\n";
    let all = "RA,P2\n202,1\n101,6\n201,8\n102,7\n";
    for sheets in [
        [first, second, all],
        [all, first, second],
        [first, all, second],
    ] {
        assert_eq!(means(&sheets), expected);
    }
    let later = ["RA,P2\n101,6\n102,7\n", "RA,P2\n201,8\n202,1\n"];
    assert_eq!(means(&[first, later[0], later[1], second]), expected);
}

#[test]
fn sections_that_each_number_their_rows_go_by_name() {
    let first = "ID,Nome,P1\n1,Ana Lima,8\n2,Rui Paz,5\n";
    let second = "ID,Nome,P1\n1,Bia Reis,9\n2,Davi Melo,3\n";
    let expected = "Ana Lima 8.00, Bia Reis 9.00, Davi Melo 3.00, Rui Paz 5.00";
    assert_eq!(means(&[first, second]), expected);
}

#[test]
fn the_tabs_of_a_workbook_may_be_its_sections() {
    let mut workbook = Workbook::new();
    for (id, score) in [(101, 8), (201, 3)] {
        let tab = workbook.add_worksheet();
        tab.write_row(0, 0, ["RA", "P1"]).unwrap();
        tab.write_row(1, 0, [id, score]).unwrap();
    }
    assert_eq!(
        means(&[workbook.save_to_buffer().unwrap()]),
        "101 8.00, 201 3.00"
    );
}

#[test]
fn sections_that_differ_are_refused() {
    let cases = [
        (
            FIRST,
            "RA,Nome,P1\n201,Bia Reis,9\n",
            "this section has no column `P2`",
        ),
        (
            FIRST,
            "RA,Nome,P1,P2\n201,Bia Reis,9,9\n102,Rui Paz,1,1\n",
            "cannot share a student",
        ),
        (
            "RA,P1 (10 pts)\n101,8\n",
            "RA,P1 (20 pts)\n201,8\n",
            "out of 20 here",
        ),
        (
            "RA,P1\n101,8\n",
            "email,P1\nana@example.org,8\n",
            "no student in common",
        ),
    ];
    for (first, second, reason) in cases {
        let refused = grade(&[first, second]);
        assert!(
            refused.code == 2 && refused.stderr.contains(reason),
            "{refused:?}"
        );
    }
}
