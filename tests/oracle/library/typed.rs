//! `parse_as` and `parse_each`.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Debug;
use std::io::Read;

use gabarito::{ErrorKind, Spec};
use proptest::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{points, spec};
use crate::support::{cases, lock};

#[derive(Debug, PartialEq, Deserialize)]
struct Point {
    x: i32,
    y: i32,
}

/// The `point`s of a file, each as a `T`.
#[derive(Debug, PartialEq, Deserialize)]
struct Points<T> {
    point: Vec<T>,
}

fn read<T: DeserializeOwned>(spec: &Spec, input: &str) -> T {
    spec.parse_as(input.as_bytes())
        .unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn scalars_come_from_the_text() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct File {
        x: i128,
        code: u8,
        price: f64,
        exact: String,
        sign: char,
        flag: bool,
    }
    let spec = spec(
        r#"file = { x ~ " " ~ code ~ " " ~ price ~ " " ~ exact ~ " " ~ sign ~ " " ~ flag }
           code = { digits } price = { decimal } exact = { decimal } sign = { ANY } flag = { "0" | "1" }"#,
        "",
    );
    let expected = File {
        x: -100_000_000_000_000_000_000,
        code: 8,
        price: 2.5,
        exact: "0.10".to_owned(),
        sign: 'é',
        flag: true,
    };
    assert_eq!(
        read::<File>(&spec, "-100000000000000000000 008 2.50 0.10 é 1"),
        expected
    );
}

#[test]
fn a_field_takes_children_before_deeper_nodes() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct File {
        n: u8,
        x: Vec<u8>,
        y: Option<u8>,
        size: (u8, u8),
    }
    let spec = spec(
        r#"file = { n ~ " " ~ size ~ (" " ~ y)? ~ "\n" ~ case* }
           size = { m ~ "x" ~ m } case = { n ~ (" " ~ x)* ~ "\n" }"#,
        "",
    );
    let file = |x: &[u8], y| File {
        n: 2,
        x: x.to_vec(),
        y,
        size: (3, 4),
    };
    assert_eq!(
        read::<File>(&spec, "2 3x4\n1 5\n2 6 7\n"),
        file(&[5, 6, 7], None)
    );
    assert_eq!(read::<File>(&spec, "2 3x4 9\n1 5\n"), file(&[5], Some(9)));
    assert_eq!(read::<File>(&spec, "2 3x4\n"), file(&[], None));
}

#[test]
fn a_variant_is_named_by_a_rule_a_text_or_a_first_word() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Colour {
        DarkRed,
        #[serde(rename = "#")]
        Black,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    enum Command {
        Move(i8, i8),
        Jump(Point),
        Paint { colour: Colour },
        Stop,
    }
    let spec = spec(
        r##"file = { command* }
           command = { (move | jump | "paint " ~ colour | "STOP") ~ "\n" }
           move = { "m " ~ x ~ " " ~ y } jump = { "j " ~ x ~ " " ~ y } colour = { "dark_red" | "#" }"##,
        "",
    );
    let expected = [
        Command::Move(1, -2),
        Command::Jump(Point { x: 3, y: 4 }),
        Command::Paint {
            colour: Colour::DarkRed,
        },
        Command::Paint {
            colour: Colour::Black,
        },
        Command::Stop,
    ];
    assert_eq!(
        read::<Vec<Command>>(&spec, "m 1 -2\nj 3 4\npaint dark_red\npaint #\nSTOP\n"),
        expected
    );
}

#[test]
fn a_keyword_names_the_variant_and_is_no_part_of_its_value() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Command {
        Label(String),
        Goto(String),
        Push(i64),
    }
    let spec = spec(
        r#"file = { command* } command = { ("label " ~ label | "goto " ~ label | push) ~ "\n" }
           push = { "+ " ~ x } label = { 'a'..'z'+ }"#,
        "",
    );
    let expected = [
        Command::Label("a".into()),
        Command::Goto("a".into()),
        Command::Push(5),
    ];
    assert_eq!(
        read::<Vec<Command>>(&spec, "label a\ngoto a\n+ 5\n"),
        expected
    );

    let clashing = super::spec(r#"file = { push* } push = { "goto " ~ x }"#, "");
    let error = clashing
        .parse_as::<Vec<Command>>("goto 1".as_bytes())
        .unwrap_err();
    assert!(
        error
            .to_string()
            .contains("`Goto` of `Command` by its text, and `Push` by its rule")
    );
}

#[test]
fn a_node_lends_its_text() {
    let tree = points().parse("1\n10 -20\n".as_bytes()).unwrap();
    let point = tree.root().find("point").unwrap().next().unwrap();
    assert_eq!(point.parse_as::<[&str; 2]>().unwrap(), ["10", "-20"]);
}

fn refusal<T: DeserializeOwned + Debug>(title: &str, input: &str) -> String {
    let error = points().parse_as::<T>(input.as_bytes()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Usage);
    format!("== {title}\n{error}\n\n")
}

#[test]
#[expect(dead_code, reason = "no value of these types is ever made")]
fn a_misspelt_rule_or_a_wrong_type_is_named() {
    #[derive(Debug, Deserialize)]
    struct Misspelt {
        #[serde(default)]
        piont: Vec<Point>,
    }
    #[derive(Debug, Deserialize)]
    struct One {
        point: Point,
    }
    #[derive(Debug, Deserialize)]
    enum Axis {
        Up,
    }
    let input = "3\n1 2\n300 -4\n0 6\n";
    let refusals = [
        refusal::<Misspelt>("misspelt, though it has a default", input),
        refusal::<One>("one of many", input),
        refusal::<One>("one of none", "0\n"),
        refusal::<Points<[u8; 2]>>("too large", input),
        refusal::<Points<[u16; 2]>>("negative", input),
        refusal::<Points<[i16; 3]>>("too few", input),
        refusal::<Points<i16>>("a row as a number", input),
        refusal::<Points<f32>>("a row as a float", input),
        refusal::<Points<Vec<Vec<i16>>>>("a number as a list", input),
        refusal::<Points<[char; 2]>>("a number as a character", input),
        refusal::<Points<[bool; 2]>>("a number as a truth", input),
        refusal::<Points<Axis>>("no such variant", input),
        refusal::<Points<[std::num::NonZeroI32; 2]>>("the type's own refusal", input),
        refusal::<HashMap<String, i32>>("a map", input),
    ];
    lock("parse-as", &refusals.concat());
}

#[test]
fn records_are_handed_over_while_the_input_is_still_being_read() {
    struct Counting<'a>(&'a [u8], &'a Cell<usize>);
    impl Read for Counting<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            let count = self.0.read(buffer)?;
            self.1.set(self.1.get() + count);
            Ok(count)
        }
    }
    let input = format!("100000\n{}", "12345 67890\n".repeat(100_000));
    let bytes_read = Cell::new(0);
    let mut records = 0;
    let take = |point: Point| {
        records += 1;
        assert_eq!(point, Point { x: 12345, y: 67890 });
        assert!(bytes_read.get() < records * 12 + 200_000);
    };
    points()
        .parse_each(Counting(input.as_bytes(), &bytes_read), "point", take)
        .unwrap();
    assert_eq!(records, 100_000);
}

#[test]
fn no_record_follows_a_fault_and_a_misfit_is_placed_in_the_whole_input() {
    let mut taken = Vec::new();
    let outcome = points().parse_each("3\n1 2\n3 x\n5 6\n".as_bytes(), "x", |x: u8| taken.push(x));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(taken, [1, 3]);

    let error = points()
        .parse_each("2\n1 2\n3 256\n".as_bytes(), "y", |_: u8| ())
        .unwrap_err();
    let fault = &error.diagnostics()[0];
    assert_eq!(
        (error.kind(), fault.line(), fault.column()),
        (ErrorKind::Usage, 3, 3)
    );
}

#[test]
fn a_rule_that_cannot_be_a_record_is_refused() {
    let spec = spec(
        r#"file = { word ~ "\n" } word = { letter+ } letter = { 'a'..'z' }"#,
        "",
    );
    let refusal = |rule| {
        spec.parse_each("ab\n".as_bytes(), rule, |_: String| ())
            .unwrap_err()
            .to_string()
    };
    assert!(refusal("wrod").contains("did you mean `word`?"));
    assert!(refusal("letter").contains("`letter` is part of a text"));
}

/// `parse_as` packs rows of integers, and `parse` never does.
fn check_both_ways<T: DeserializeOwned + Debug + PartialEq>(
    spec: &Spec,
    input: &str,
) -> Result<(), TestCaseError> {
    let through_tree = spec.parse(input.as_bytes()).unwrap().root().parse_as::<T>();
    let direct = spec.parse_as::<T>(input.as_bytes());
    prop_assert_eq!(
        direct.map_err(|error| error.to_string()),
        through_tree.map_err(|error| error.to_string())
    );
    Ok(())
}

#[derive(Debug, PartialEq, Deserialize)]
struct OnlyX<T> {
    x: T,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Wrapped<T>(T);

/// Hides an error, as `deserialize_with` helpers often do.
#[derive(Debug, PartialEq)]
struct Lenient<T>(Option<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(T::deserialize(deserializer).ok()))
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn packed_rows_give_what_the_whole_tree_does(rows in prop::collection::vec([-2..300, 0..100, 0..100], 0..30)) {
        let shapes = ["x ~ \" \" ~ y ~ \" \" ~ y", "x ~ \" \" ~ y ~ \" \" ~ x", "x ~ (\" \" ~ x){2}", "x ~ \" \" ~ int ~ \" \" ~ y"];
        let input: String = rows.iter().map(|[a, b, c]| format!("{a} {b} {c}\n")).collect();
        for shape in shapes {
            let spec = spec(&format!("file = {{ point* }} point = {{ {shape} ~ \"\\n\" }}"), "");
            check_both_ways::<Vec<[i16; 3]>>(&spec, &input)?;
            check_both_ways::<Vec<Vec<u8>>>(&spec, &input)?;
            check_both_ways::<Points<(i64, u8)>>(&spec, &input)?;
            check_both_ways::<Points<Point>>(&spec, &input)?;
            check_both_ways::<Points<OnlyX<Wrapped<i32>>>>(&spec, &input)?;
            check_both_ways::<Points<OnlyX<Vec<i32>>>>(&spec, &input)?;
            check_both_ways::<Points<OnlyX<[i32; 2]>>>(&spec, &input)?;
            check_both_ways::<Points<Wrapped<[f64; 3]>>>(&spec, &input)?;
            check_both_ways::<Points<Lenient<String>>>(&spec, &input)?;
            check_both_ways::<Vec<Vec<Lenient<Vec<i64>>>>>(&spec, &input)?;
            check_both_ways::<OnlyX<Vec<i32>>>(&spec, &input)?;
        }
        let line = spec(r#"file = { x ~ (" " ~ x)* ~ "\n" }"#, "");
        let input = format!("0 {}0\n", input.replace('\n', " "));
        check_both_ways::<OnlyX<Vec<u8>>>(&line, &input)?;
        check_both_ways::<OnlyX<u8>>(&line, &input)?;
        check_both_ways::<Vec<Wrapped<i64>>>(&line, &input)?;
        check_both_ways::<Vec<String>>(&line, &input)?;
        check_both_ways::<Vec<Lenient<[i64; 1]>>>(&line, &input)?;
    }
}
