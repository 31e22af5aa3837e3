//! Percentages, zeros in front, merged cells and far cells, in each kind of workbook.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Format, Formula, Workbook};
use zip::write::SimpleFileOptions;

use super::{group, rows, run};
use crate::support::repository;

pub(super) fn archive(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        let options = SimpleFileOptions::default().compression_level(Some(1));
        archive.start_file(*name, options).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub(super) fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><office:body><office:spreadsheet><table:table table:name="Notas">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    archive(&[
        (
            "mimetype",
            b"application/vnd.oasis.opendocument.spreadsheet",
        ),
        ("META-INF/manifest.xml", b"<manifest/>"),
        ("content.xml", content.as_bytes()),
    ])
}

pub(super) fn ods_row(cells: &[impl AsRef<str>]) -> String {
    let cells: String = cells.iter().map(|cell| ods_cell(cell.as_ref())).collect();
    format!("<table:table-row>{cells}</table:table-row>")
}

fn ods_cell(text: &str) -> String {
    let percent = text.strip_suffix('%').map(str::parse::<f64>);
    let attributes = match (percent, text.parse::<f64>()) {
        (Some(Ok(percent)), _) => format!(r#""percentage" office:value="{}""#, percent / 100.0),
        (_, Ok(number)) => format!(r#""float" office:value="{number}""#),
        _ => r#""string""#.to_owned(),
    };
    let text = text.replace('<', "&lt;").replace('\'', "&apos;");
    format!(
        "<table:table-cell office:value-type={attributes}><text:p>{text}</text:p></table:table-cell>"
    )
}

fn policy() -> String {
    group("G", 1, "items = ['Quiz', 'Projeto']; max = 20")
}

/// With the project of a pair in one cell, from this row and column to those.
fn xlsx(merged: [u16; 4]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let tab = workbook.add_worksheet();
    let format = |code: &str| Format::new().set_num_format(code);
    tab.write_row(0, 0, ["RA", "Nome", "Quiz", "Projeto"])
        .unwrap();
    for (row, name, quiz, code) in [(1, "Zoé Um", 0.85, "0%"), (2, "Zoé Dois", 0.575, "0.0%")] {
        tab.write_with_format(row, 0, 6 + row, &format("000000"))
            .unwrap();
        tab.write(row, 1, name).unwrap();
        tab.write_with_format(row, 2, quiz, &format(code)).unwrap();
    }
    let [top, left, bottom, right] = merged;
    tab.merge_range(top.into(), left, bottom.into(), right, "", &Format::new())
        .unwrap();
    // A sign that is only text makes no percentage.
    tab.write_with_format(top.into(), left, 12, &format("0\"%\""))
        .unwrap();
    tab.write(1_000_000, 16_000, "fim da planilha").unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn each_kind_of_workbook_is_read_as_it_is_shown() {
    let pair = r#"<table:table-cell table:number-rows-spanned="2" office:value-type="float" office:value="12"><office:annotation><text:p>3</text:p></office:annotation></table:table-cell>"#;
    let gap = r#"<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="16000"/></table:table-row>"#;
    let far = r#"<table:table-row><table:table-cell table:number-columns-repeated="16000"/><table:table-cell office:value-type="string"><text:p>fim da planilha</text:p></table:table-cell></table:table-row>"#;
    let end = "</table:table-row>";
    let rows = [
        &ods_row(&["RA", "Nome", "Quiz", "Projeto"]),
        &ods_row(&["000007", "Zoé Um", "85%"]).replace(end, &format!("{pair}{end}")),
        &ods_row(&["000008", "Zoé<text:s/>Dois", "57.5%"]).replace("&lt;", "<"),
        gap,
        far,
    ];
    let xls = repository("tests/fixtures/sheets/formats-and-far-cell.xls");
    let expected = "id,name,G,mean,letter,status,needs,reason\n\
                    000007,Zoé Um,7.25,7.25,,,,\n\
                    000008,Zoé Dois,5.88,5.88,,,,\n";
    for file in [
        xlsx([1, 3, 2, 3]),
        ods(&rows.concat()),
        std::fs::read(xls).unwrap(),
    ] {
        assert_eq!(run(&policy(), file, "--format csv").success(), expected);
    }
}

#[test]
fn a_score_merged_across_two_items_is_refused() {
    let outcome = run(&policy(), xlsx([1, 2, 1, 3]), "");
    assert_eq!(outcome.code, 2);
    assert!(
        outcome.stderr.contains("merged with the one on its left"),
        "{outcome:?}"
    );
}

/// A sheet whose `P2` has these formulas, each with the value that is stored for it.
fn with_formulas(formulas: [(&str, &str); 2]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let tab = workbook.add_worksheet();
    tab.write_row(0, 0, ["RA", "P1", "P2"]).unwrap();
    tab.write_row(1, 0, [101, 4]).unwrap();
    tab.write_row(2, 0, [102, 0]).unwrap();
    for (row, (formula, stored)) in (1..).zip(formulas) {
        tab.write(row, 2, Formula::new(formula).set_result(stored))
            .unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_formula_counts_only_if_its_stored_value_can_be_believed() {
    let policy = group("G", 1, "items = ['P2']; max = 10");
    let means = |policy: &str, formulas| {
        let csv = run(policy, with_formulas(formulas), "--format csv").success();
        Vec::from_iter(rows(&csv).iter().map(|row| row["mean"].clone()))
    };
    let believed = [
        [("=B2*2", "8"), ("=B3*2", "0")],
        [("=SUM(A2:B2*A3:B3)", "8"), ("=B3", "0")],
        [("=ROUND(B2+3.5,0)", "8"), ("=ROUND(B2/100,1)", "0")],
        [("=B2*2.001", "8"), ("=MIN(B2:B3)", "0")],
        [("=SUM(B2:B3,1+3)", "8"), ("=MAX(0,B3-1)", "0")],
        [("=IF(B2,8,0)", "8"), ("=IF(B3,8,0)", "0")],
        [("=2+AVERAGE($B$2,B3)*(1+2)", "8"), ("=D3", "0")],
    ];
    for formulas in believed {
        assert_eq!(means(&policy, formulas), ["8.00", "0.00"], "{formulas:?}");
    }
    let never_worked_out = [("=IF(B2,8,0)", "0"), ("=IF(B3,8,0)", "0")];
    let stale = [
        never_worked_out,
        [("=4+4", "8"), ("=1+2", "0")],
        [("=0.5*B2+B3/2", "0"), ("=3", "3")],
        [("=C3+1", "0"), ("=B2", "0")],
        [("=B2", "4"), ("=ROUND(B2/3,1)", "0")],
        [("=SUM(B2:B3)", "7"), ("=B3", "0")],
        [("=AVERAGE(B2:B3,D2)", "4"), ("=B3", "0")],
        [("=B2", "4"), ("=(C2-B3)/2*0.5", "3")],
    ];
    for formulas in stale {
        let refused = run(&policy, with_formulas(formulas), "");
        assert!(
            refused.code == 2 && refused.stderr.contains("`trust_formulas = true`"),
            "{refused:?}"
        );
    }
    let trusting = format!("trust_formulas = true\n{policy}");
    assert_eq!(means(&trusting, never_worked_out), ["0.00", "0.00"]);
}
