//! `Spec::parse` and `gabarito parse`. That the tree is pest's is tested beside the reader.

use std::fs;

use gabarito::{ErrorKind, Node, Spec};

use super::{points, spec};
use crate::formats::{GROUPS, specs};
use crate::support::{Folder, files_under, has_tool, lock, repository, session};

#[test]
fn every_sample_prints_back_and_each_node_is_where_it_says() {
    let mut nodes = 0;
    for folder in GROUPS.into_iter().flat_map(specs) {
        let spec = Spec::load(&folder).unwrap();
        for path in files_under(&folder.join("data/sample"), ".in") {
            let input = fs::read_to_string(path).unwrap();
            let tree = spec.parse(input.as_bytes()).unwrap();
            assert_eq!(tree.to_string(), input);
            nodes += check_places(tree.root(), &input);
        }
    }
    assert!(nodes > 0);
}

/// Says how many nodes there were.
fn check_places(node: Node<'_>, input: &str) -> usize {
    let from_line: String = input
        .split_inclusive('\n')
        .skip(node.line() as usize - 1)
        .collect();
    let from_column: String = from_line.chars().skip(node.column() as usize - 1).collect();
    assert!(
        from_column.starts_with(node.text()),
        "{node:?} in {input:?}"
    );
    1 + node
        .children()
        .map(|child| check_places(child, input))
        .sum::<usize>()
}

#[test]
fn a_column_counts_characters() {
    let spec = spec(
        r#"file = { (word ~ " " ~ x ~ "\n")+ } word = { LETTER+ }"#,
        "",
    );
    let tree = spec.parse("ação 1\n日本 22\n".as_bytes()).unwrap();
    let places: Vec<_> = tree
        .root()
        .find("x")
        .unwrap()
        .map(|x| (x.line(), x.column()))
        .collect();
    assert_eq!(places, [(1, 6), (2, 4)]);
}

#[test]
fn a_rule_is_a_node_whether_or_not_it_has_keys() {
    let grammar =
        r##"file = { row+ } row = { cell+ ~ "\n" } cell = { wall | "." } wall = { "#" }"##;
    let expected = r##"file(row(cell("."), cell(wall("#"))))"##;
    for rules in [
        "",
        r#"cell = { count = "2" }"#,
        r#"file = { assert = "count(wall) == 1" }"#,
    ] {
        let tree = spec(grammar, rules).parse(".#\n".as_bytes()).unwrap();
        assert_eq!(format!("{:?}", tree.root()), expected, "{rules}");
    }
}

#[test]
fn a_name_that_finds_nothing_by_the_grammar_is_an_error() {
    let spec = spec(
        r#"file = { n ~ "\n" ~ pair* } pair = { gap ~ x ~ "\n" } gap = _{ " " }"#,
        "",
    );
    let tree = spec.parse("1\n".as_bytes()).unwrap();
    assert_eq!(tree.root().find("x").unwrap().count(), 0);

    let refusal = |node: Node<'_>, name| node.find(name).err().unwrap().to_string();
    assert_eq!(
        refusal(tree.root(), "piar"),
        "error: `piar` names no rule inside `file`\n  = did you mean `pair`?"
    );
    for hidden in ["gap", "int", "y"] {
        assert!(
            refusal(tree.root(), hidden).contains("makes no node"),
            "{hidden}"
        );
    }
    let n = tree.root().children().next().unwrap();
    assert!(refusal(n, "x").contains("`x` names no rule inside `n`"));
}

#[test]
fn an_invalid_input_has_the_faults_of_validate_and_no_tree() {
    let spec = points();
    for input in [
        "2\n1 2\n",
        "1\n1  2\n",
        "1\r\n1 2\r\n",
        "\u{feff}0\n",
        "0\nmore\n",
        "",
    ] {
        let error = spec.parse(input.as_bytes()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert_eq!(
            error.diagnostics(),
            spec.validate(input.as_bytes()).unwrap().faults()
        );
    }
}

#[test]
fn the_validator_has_its_say() {
    if !has_tool("sh") {
        return;
    }
    let folder = Folder::new();
    folder.write("input.pest", "file = { x ~ \"\\n\" }\nx = { int }");
    folder.write("spec.toml", "validator = \"even.sh\"");
    folder.write("even.sh", "#!/bin/sh\nread x; exit $((42 + x % 2))\n");
    let spec = Spec::load(folder.path("")).unwrap();
    for (input, is_valid) in [("2\n", true), ("3\n", false)] {
        assert_eq!(spec.parse(input.as_bytes()).is_ok(), is_valid);
        assert_eq!(spec.parse_as::<u8>(input.as_bytes()).is_ok(), is_valid);
        assert_eq!(
            spec.parse_each(input.as_bytes(), "x", |_: u8| ()).is_ok(),
            is_valid
        );
    }
}

#[test]
fn the_command_prints_one_object() {
    let folder = Folder::new();
    folder
        .write("marks.in", "1\n0 255 255 255 255\n0\n")
        .write("short.in", "1\n0 255\n0\n");
    folder.write(
        "lines/input.pest",
        "file = { line* }\nline = { (!\"\\n\" ~ ANY)* ~ \"\\n\" }",
    );
    folder
        .write("lines/spec.toml", "")
        .write("odd.in", "\"é\\\u{1b}\u{9b}\n")
        .write("empty.in", "");
    let commands = [
        "parse optical-mark marks.in",
        "parse optical-mark short.in",
        "parse lines odd.in",
        "parse lines empty.in",
        "parse lines missing.in",
    ];
    lock("parse", &session(&folder, &commands));

    let sample = fs::read(repository("spec/starter/data/sample/1.in")).unwrap();
    let mut command = folder.command("parse");
    command.arg(repository("spec/starter"));
    let json = crate::support::Run::of(command, &sample).success();
    let tree: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(tree["children"][0]["rule"], "n");
}
