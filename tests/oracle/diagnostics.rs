//! What `validate` says of each kind of bad input, and which of them `solve` forgives.

use crate::support::{Folder, Run, lock};

const ROW: &str = "0 255 255 255 255\n";
const GRADES: &str = "10 10 10 10 10 10 10 10";

/// An input with a fault, under its heading in the snapshot.
struct Faulty {
    name: &'static str,
    spec: &'static str,
    input: Vec<u8>,
}

fn optical(name: &'static str, input: impl Into<Vec<u8>>) -> Faulty {
    Faulty {
        name,
        spec: "optical-mark",
        input: input.into(),
    }
}

fn grades(name: &'static str, input: impl Into<Vec<u8>>) -> Faulty {
    Faulty {
        name,
        spec: "final-grade",
        input: input.into(),
    }
}

/// One student, with tens after the first grade.
fn resit(name: &'static str, first_grade: &str) -> Faulty {
    let input = format!("1\n{first_grade}{}\n", " 10.00".repeat(11));
    Faulty {
        name,
        spec: "resit",
        input: input.into(),
    }
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn validate(spec: &str, input: &[u8]) -> Run {
    let run = Folder::new()
        .write("03.in", input)
        .run(&format!("validate {spec} 03.in"));
    assert_eq!(run.code, 1, "{run:?}");
    run
}

#[test]
fn a_wrong_value_or_count_is_named_and_never_forgiven() {
    let cases = [
        optical(
            "above the maximum",
            format!("3\n{ROW}{ROW}255 255 256 255 255\n0\n"),
        ),
        optical("below the minimum", format!("1\n{ROW}1\n-1 2 3 4 5\n0\n")),
        optical(
            "too large for a machine word",
            "1\n1 2 3 4 18446744073709551617\n0\n",
        ),
        optical(
            "a count out of range, with no echo",
            format!("256\n{ROW}1\n1 2 3 4 999\n0\n"),
        ),
        optical("a count that is no number", format!("two\n{ROW}{ROW}0\n")),
        optical("a short row", format!("3\n{ROW}{ROW}255 255 255 255\n0\n")),
        optical("a long row", format!("2\n1 2 3 4 5 6 7\n{ROW}0\n")),
        optical(
            "fewer rows, then the terminator",
            format!("3\n{ROW}{ROW}0\n"),
        ),
        optical("fewer rows, then a sheet", format!("2\n{ROW}1\n{ROW}0\n")),
        optical("fewer rows, then nothing", format!("3\n{ROW}")),
        optical(
            "more rows",
            format!("1\n{ROW}{ROW}{ROW}1\n1 2 3 4 300\n0\n"),
        ),
        optical("no terminator", format!("1\n{ROW}")),
        optical("data after the terminator", format!("1\n{ROW}0\n1\n{ROW}")),
        optical("an empty file", ""),
        optical(
            "several faults",
            format!("5\n1 2 3 4 256\n1 2 3\n{ROW}1 x 3 4.5 5\n1,2,3,4,5\n0\n"),
        ),
        optical("a word after the count", format!("1 question\n{ROW}0\n")),
        optical("control characters", "1\n1 2 \x1b[2J 4 5\n0\n"),
        optical(
            "a huge line",
            format!("1\n1 2 3 4 5{}\n0\n", " 6".repeat(100_000)),
        ),
        optical(
            "a huge number",
            format!("1\n1 2 3 4 {}\n0\n", "9".repeat(200_000)),
        ),
        optical("not UTF-8", b"2\n1 2 3\xE9 4 5\n1 2 3 4 256\n0\n"),
        grades(
            "a missing student, with no echo",
            format!("3\n1 {GRADES} 1\n3 {GRADES} 1\n4 {GRADES} 1\n"),
        ),
        grades("too many decimals", format!("1\n1 {GRADES} 7.125\n")),
        grades("above ten", format!("1\n1 {GRADES} 10.01\n")),
        grades("a missing grade", format!("1\n1 {GRADES}\n")),
        grades(
            "an extra student",
            format!("1\n1 {GRADES} 1\n2 {GRADES} 1\n"),
        ),
        grades("no student", "0\n"),
        grades("text after the end", format!("1\n1 {GRADES} 1\nbye\n")),
    ];
    let mut transcripts = String::new();
    for Faulty { name, spec, input } in cases {
        let strict = validate(spec, &input);
        let solved = Folder::new()
            .write("03.in", &input)
            .run(&format!("solve {spec} 03.in"));
        assert_eq!(
            (solved.code, solved.stdout.as_str(), &solved.stderr),
            (1, "", &strict.stderr),
            "{name}"
        );
        transcripts += &strict.transcript(name);
    }
    lock("faults", &transcripts);
}

#[test]
fn a_slip_is_named_once_and_forgiven() {
    let sheet = format!("2\n{ROW}{ROW}0\n");
    let sheets = [
        optical("CRLF", sheet.replace('\n', "\r\n")),
        optical("CR", sheet.replace('\n', "\r")),
        optical("a byte order mark", format!("\u{feff}{sheet}")),
        optical("UTF-16", utf16(&format!("\u{feff}{sheet}"))),
        optical("tabs", sheet.replacen(' ', "\t", 4)),
        optical("a no-break space", sheet.replacen(' ', "\u{a0}", 1)),
        optical(
            "trailing white space",
            format!("2 \n0 255 255 255 255\t\n{ROW}0 \n"),
        ),
        optical("two spaces", sheet.replacen(' ', "  ", 1)),
        optical("indents", format!(" 2\n\t{ROW}{ROW}0\n")),
        optical("empty lines", format!("\n2\n{ROW}\n \n{ROW}\n0\n\n")),
        optical("no last line end", sheet.trim_end()),
        optical("one line", sheet.replace('\n', " ")),
        optical("a leading zero", format!("02\n{ROW}{ROW}0\n")),
        optical("signs", "2\n-0 255 255 255 255\n+0 255 255 255 255\n0\n"),
    ];
    let students = [
        resit("a decimal comma", "7,5"),
        resit("a comma that cannot mark thousands", "7,500"),
        resit("too few decimals", "7.5"),
        resit("zeros past the last decimal", "7.500"),
        resit("no whole part", ".50"),
        resit("a bare point", "7."),
    ];
    let mut transcripts = String::new();
    let mut check = |Faulty { name, spec, input }, output: &str| {
        transcripts += &validate(spec, &input).transcript(name);
        let solved = Folder::new().pipe(&input, &format!("solve {spec}"));
        assert_eq!(solved.success(), output, "{name}");
    };
    for case in sheets {
        check(case, "A\nA\n");
    }
    for case in students {
        check(case, "9.38\n");
    }
    lock("slips", &transcripts);
}

#[test]
fn solve_names_only_what_it_cannot_forgive() {
    let run = Folder::new().pipe(
        "\u{feff}2\r\n0\t255 255  255 255\r\n\r\n07 255 255 255\r\n0",
        "solve optical-mark",
    );
    lock("unforgiven", &run.transcript("a short row among slips"));
}

#[test]
fn line_breaks_count_once_there_are_any() {
    let joined = "2\n0 255 255 255 255 0 255 255 255 255\n0\n";
    let broken = "1\n0 255 255\n255 255\n0\n";
    for input in [joined, broken] {
        assert_eq!(Folder::new().pipe(input, "solve optical-mark").code, 1);
    }
}

#[test]
fn reporting_stops_at_twenty_faults() {
    let input = format!("30\n{}0\n", "1 2 3 4 256\n".repeat(30));
    let run = validate("optical-mark", input.as_bytes());
    assert_eq!(run.stderr.matches("error:").count(), 20);
    assert_eq!(run.stdout, "03.in: invalid, stopped after 20 faults\n");
}

#[test]
fn a_large_pipe_is_mended_too() {
    let sheets = format!("255\n{}", ROW.repeat(255)).repeat(300);
    let input = format!("{sheets}1\n255 07 255 255 255\n0");
    let output = Folder::new().pipe(input, "solve optical-mark").success();
    assert_eq!(output, "A\n".repeat(255 * 300) + "B\n");
}
