//! The cases of `cases.txt`, and programs at the limits.

use std::path::Path;

use engine::spec::code::CodeRules;
use engine::spec::languages::Languages;
use support::config::Document;
use support::diagnostic::Source;

use super::*;

/// The breaches of a `table` in some `files`, each a name and a text. A function exercise has `tested`.
fn found(table: &str, files: &[(&str, String)], tested: &[&str]) -> Option<Vec<Breach>> {
    let source = Source::new("spec.toml", &format!("code = {{ {table} }}"));
    let document = Document::parse(&source).unwrap();
    let rules = CodeRules::parse(document.any_root(1).unwrap().get("code").unwrap()).unwrap();
    let texts = Vec::from_iter(files.iter().map(|(name, text)| ProgramText {
        name: Path::new(name),
        text: text.clone(),
        headings: Vec::new(),
    }));
    let family = Family::of(Languages::shipped().of(texts.last()?.name)?)?;
    let is_tested: Tested<'_> = &|name| tested.contains(&name);
    check(&rules, family, &texts, &[is_tested][..tested.len().min(1)])
}

#[test]
fn each_case_breaks_just_the_rules_that_are_marked() {
    let mut failures = Vec::new();
    for case in include_str!("cases.txt").split("\n== ").skip(1) {
        let (heading, body) = case.split_once("\n-- ").unwrap();
        let (table, tested) = heading.split_once(" | ").unwrap_or((heading, ""));
        let (mut files, mut wanted) = (Vec::new(), Vec::new());
        for file in body.split("\n-- ") {
            let (name, text) = file.split_once('\n').unwrap();
            let mut plain = String::new();
            for (number, line) in (1..).zip(text.lines()) {
                let (code, marks) = line.split_once(" <- ").unwrap_or((line, ""));
                wanted.extend(
                    marks
                        .split_whitespace()
                        .map(|rule| format!("{name}:{number} {rule}")),
                );
                plain += &format!("{code}\n");
            }
            files.push((name, plain));
        }
        let breaches = found(table, &files, &Vec::from_iter(tested.split_whitespace())).unwrap();
        let mut got = Vec::from_iter(
            breaches
                .iter()
                .map(|own| format!("{} {}", own.line, own.rule.written())),
        );
        got.sort();
        wanted.sort();
        if got != wanted {
            failures.push(format!("== {case}\ngives {got:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn every_kind_of_node_in_the_table_is_one_of_its_parser() {
    for (key, family) in Family::BY_KEY.into_iter().filter(|own| own.0 != "c") {
        let tree = crate::syntax::parse(b"", family).unwrap();
        for construct in &engine::spec::code::CONSTRUCTS {
            let signs = family.cell(construct.signs).split(' ');
            for kind in signs.filter_map(|sign| sign.strip_prefix('(')?.strip_suffix(')')) {
                let is_known = tree.language().id_for_node_kind(kind, true) != 0;
                assert!(is_known || kind == kind.to_uppercase(), "{key}: {kind}");
            }
        }
    }
}

#[test]
fn what_cannot_be_read_is_not_passed() {
    let nested = |depth: usize| format!("x = {}sorted{}", "[".repeat(depth), "]".repeat(depth));
    let breaches =
        |name, text| found("forbid = 'sorted'", &[(name, text)], &[]).map(|own| own.len());
    assert_eq!(breaches("a.js", nested(400)), Some(1));
    assert_eq!(
        breaches("a.js", format!("x{}.sorted", ".a".repeat(400))),
        Some(1)
    );
    assert_eq!(breaches("a.js", nested(20_000)), None);
    assert_eq!(breaches("a.py", "#".repeat(MAX_BYTES + 1)), None);
    assert_eq!(breaches("a.rb", "puts 1".into()), None);
    assert_eq!(breaches("a.py", "# coding: UTF-7\n".into()), None);
    assert_eq!(breaches("a.java", r"// \u000a sorted();".into()), None);
    assert_eq!(breaches("a.java", r"char end = '\u0000';".into()), Some(0));
    assert_eq!(breaches("a.c", "int x = sor\\\nted();".into()), None);
}
