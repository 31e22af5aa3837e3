//! Editing a tree, and repairing it.

use std::fs;

use gabarito::{Draft, Error, ErrorKind, Node, Spec, Tree};

use super::{points, spec};
use crate::formats::{GROUPS, specs};
use crate::support::files_under;

fn nth<'t>(tree: &'t Tree, rule: &str, index: usize) -> Node<'t> {
    tree.root().find(rule).unwrap().nth(index).unwrap()
}

/// `input`, after `edit` and a repair.
fn edited(
    spec: &Spec,
    input: &str,
    edit: impl for<'t> FnOnce(&mut Draft<'t>, &'t Tree) -> Result<(), Error>,
) -> String {
    let tree = spec.parse(input.as_bytes()).unwrap();
    let mut draft = tree.edit();
    let repaired = edit(&mut draft, &tree).and_then(|()| spec.repair(&draft));
    repaired.map_or_else(
        |error| error.diagnostics()[0].message().to_owned(),
        |tree| tree.to_string(),
    )
}

#[test]
fn with_no_edit_every_sample_is_repaired_to_itself() {
    for folder in GROUPS.into_iter().flat_map(specs) {
        let spec = Spec::load(&folder).unwrap();
        for path in files_under(&folder.join("data/sample"), ".in") {
            let input = fs::read_to_string(&path).unwrap();
            assert_eq!(
                edited(&spec, &input, |_, _| Ok(())),
                input,
                "{}",
                path.display()
            );
        }
    }
}

#[test]
fn what_no_key_constrains_is_kept_to_the_byte() {
    let spec = spec(
        r#"file = { code ~ " " ~ x ~ (gap ~ x)* ~ " " ~ note ~ "\n" }
           gap = _{ "," | ";" } code = { digits } note = { ("a" | "b")* }"#,
        r#"code = { length = "2..=4" }"#,
    );
    let input = "0007 1;2,3;4 \n";
    assert_eq!(edited(&spec, input, |_, _| Ok(())), input);
    assert_eq!(
        edited(&spec, input, |draft, tree| draft.delete(nth(tree, "x", 2))),
        "0007 1;2;4 \n"
    );
}

#[test]
fn a_count_follows_its_list() {
    let spec = points();
    let input = "3\n1 1\n2 2\n3 3\n";
    assert_eq!(
        edited(&spec, input, |draft, tree| draft
            .delete(nth(tree, "point", 1))),
        "2\n1 1\n3 3\n"
    );
    assert_eq!(
        edited(&spec, input, |draft, tree| draft
            .copy(nth(tree, "point", 0))),
        "4\n1 1\n1 1\n2 2\n3 3\n"
    );
    let moved_to_front = edited(&spec, input, |draft, tree| {
        draft.insert(tree.root(), 0, nth(tree, "point", 2))?;
        draft.delete(nth(tree, "point", 2))
    });
    assert_eq!(moved_to_front, "3\n3 3\n1 1\n2 2\n");
}

#[test]
fn a_list_follows_a_count_that_was_set() {
    let set_n = |n: u8| {
        edited(&points(), "2\n1 1\n2 2\n", |draft, tree| {
            draft.set(nth(tree, "n", 0), n)
        })
    };
    assert_eq!(set_n(1), "1\n1 1\n");
    assert_eq!(set_n(3), "3\n1 1\n2 2\n0 0\n");
}

#[test]
fn a_count_is_solved_for_and_other_lists_follow_it() {
    let spec = spec(
        r#"file = { n ~ "\n" ~ x ~ (" " ~ x)* ~ "\n" ~ y ~ (" " ~ y)* ~ "\n" }"#,
        "x = { count = \"n + 1\" }\ny = { count = \"2 * n\" }",
    );
    let input = "2\n1 2 3\n4 5 6 7\n";
    assert_eq!(
        edited(&spec, input, |draft, tree| draft.delete(nth(tree, "x", 0))),
        "1\n2 3\n4 5\n"
    );
    let without_two = edited(&spec, input, |draft, tree| {
        draft.delete(nth(tree, "y", 0))?;
        draft.delete(nth(tree, "y", 1))
    });
    assert_eq!(without_two, "1\n1 2\n6 7\n");
}

#[test]
fn nodes_come_from_other_trees_and_other_places() {
    let spec = spec(
        r#"file = { case+ } case = { n ~ "\n" ~ pair* ~ "=" ~ pair } pair = { x ~ " " ~ y ~ "\n" }"#,
        r#"pair = { count = "n" }"#,
    );
    let other = spec.parse("1\n7 7\n=8 8\n".as_bytes()).unwrap();
    let tree = spec.parse("0\n=1 1\n0\n=2 2\n".as_bytes()).unwrap();
    let mut draft = tree.edit();
    draft
        .insert(nth(&tree, "case", 0), 0, nth(&other, "pair", 1))
        .unwrap();
    draft
        .splice(nth(&tree, "pair", 0), nth(&other, "pair", 0))
        .unwrap();
    draft
        .splice(nth(&tree, "case", 1), nth(&other, "case", 0))
        .unwrap();
    assert_eq!(
        spec.repair(&draft).unwrap().to_string(),
        "1\n8 8\n=7 7\n1\n7 7\n=8 8\n"
    );
}

#[test]
fn text_is_edited_whole_or_by_the_rules_inside_it() {
    let spec = spec(
        r##"file = { n ~ "\n" ~ row ~ "\n" } row = { cell+ } cell = { "." | "#" }"##,
        r#"row = { length = "n" }"#,
    );
    let input = "3\n.#.\n";
    assert_eq!(
        edited(&spec, input, |draft, tree| draft
            .set(nth(tree, "row", 0), "##")),
        "2\n##\n"
    );
    assert_eq!(
        edited(&spec, input, |draft, tree| draft
            .set(nth(tree, "cell", 2), '#')),
        "3\n.##\n"
    );
    assert_eq!(
        edited(&spec, input, |draft, tree| draft
            .delete(nth(tree, "cell", 0))),
        "2\n#.\n"
    );
    assert_eq!(
        edited(&spec, input, |draft, tree| draft.copy(nth(tree, "cell", 1))),
        "4\n.##.\n"
    );
    let spliced = edited(&spec, input, |draft, tree| {
        draft.splice(nth(tree, "cell", 0), nth(tree, "cell", 1))
    });
    assert_eq!(spliced, "3\n##.\n");
}

#[test]
fn a_refused_value_moves_to_the_nearest_that_is_allowed() {
    let spec = spec(
        r#"file = { x ~ (" " ~ x)* }"#,
        r#"x = { range = "1..=9", unique = true }"#,
    );
    assert_eq!(
        edited(&spec, "3 5", |draft, tree| draft
            .set(nth(tree, "x", 0), 100)),
        "9 5"
    );
    assert_eq!(
        edited(&spec, "3 5", |draft, tree| draft.copy(nth(tree, "x", 1))),
        "3 5 6"
    );
}

#[test]
fn an_edit_that_makes_no_sense_is_refused() {
    let spec = points();
    let input = "1\n1 2\n";
    let refusals = [
        edited(&spec, input, |draft, tree| draft.delete(nth(tree, "x", 0))),
        edited(&spec, input, |draft, tree| draft.copy(tree.root())),
        edited(&spec, input, |draft, tree| {
            draft.set(nth(tree, "point", 0), "3 4")
        }),
        edited(&spec, input, |draft, tree| {
            draft.set(nth(tree, "x", 0), "1e3")
        }),
        edited(&spec, input, |draft, tree| {
            draft.insert(tree.root(), 2, nth(tree, "point", 0))
        }),
        edited(&spec, input, |draft, tree| {
            draft.insert(tree.root(), 0, nth(tree, "x", 0))
        }),
        edited(&spec, input, |draft, tree| {
            draft.splice(nth(tree, "x", 0), nth(tree, "y", 0))
        }),
        edited(&spec, input, |draft, tree| {
            draft.delete(nth(&tree.clone(), "point", 0))
        }),
    ];
    let expected = [
        "`x` is not an item of a list",
        "`file` is not an item of a list",
        "`point` is not one number or one piece of text, so it cannot be set",
        "`x` is a number, and `1e3` is not",
        "`file` has a list of 1, so the index 2 is past its end",
        "`file` holds no list of `x`",
        "`x` cannot be replaced by `y`",
        "`point` is not a node of the tree that is being edited",
    ];
    assert_eq!(refusals, expected);
}

#[test]
fn a_size_follows_a_list_that_was_spliced_in() {
    let spec = spec(
        r#"file = { case+ } case = { n ~ "\n" ~ row } row = { x ~ (" " ~ x)* ~ "\n" }"#,
        r#"x = { count = "n" }"#,
    );
    let swapped = edited(&spec, "1\n5\n3\n7 8 9\n", |draft, tree| {
        draft.splice(nth(tree, "row", 0), nth(tree, "row", 1))?;
        draft.splice(nth(tree, "row", 1), nth(tree, "row", 0))
    });
    assert_eq!(swapped, "3\n7 8 9\n1\n5\n");
}

#[test]
fn an_edit_is_never_undone_to_meet_a_bound() {
    let spec = spec(
        r#"file = { n ~ (" " ~ x)* }"#,
        "n = { range = \"1..=2\" }\nx = { count = \"n\" }",
    );
    let refusal = |count| {
        format!("the edited input cannot be repaired: the keys allow no list of {count} `x` here")
    };
    assert_eq!(
        edited(&spec, "1 5", |draft, tree| draft.delete(nth(tree, "x", 0))),
        refusal(0)
    );
    assert_eq!(
        edited(&spec, "2 5 6", |draft, tree| draft.copy(nth(tree, "x", 0))),
        refusal(3)
    );
}

#[test]
fn two_changes_to_one_place_are_refused() {
    let tree = points().parse("2\n1 2\n3 4\n".as_bytes()).unwrap();
    let mut draft = tree.edit();
    draft.delete(nth(&tree, "point", 0)).unwrap();
    draft.set(nth(&tree, "y", 1), 5).unwrap();
    let refusals = [
        draft.splice(nth(&tree, "point", 0), nth(&tree, "point", 1)),
        draft.set(nth(&tree, "y", 0), 7),
        draft.set(nth(&tree, "y", 1), 7),
        draft.delete(nth(&tree, "point", 1)),
    ];
    for refusal in refusals {
        assert!(
            refusal
                .unwrap_err()
                .to_string()
                .contains("overlaps an earlier change")
        );
    }
    assert_eq!(points().repair(&draft).unwrap().to_string(), "1\n3 5\n");
}

#[test]
fn trees_of_two_specs_do_not_mix() {
    let marks = Spec::built_in("optical-mark").unwrap();
    let theirs = marks.parse("1\n0 0 0 0 0\n0\n".as_bytes()).unwrap();
    let ours = points().parse("0\n".as_bytes()).unwrap();
    let spliced = ours.edit().splice(nth(&ours, "n", 0), nth(&theirs, "n", 0));
    assert_eq!(spliced.unwrap_err().kind(), ErrorKind::Usage);
    assert_eq!(
        marks.repair(&ours.edit()).unwrap_err().kind(),
        ErrorKind::Usage
    );
    assert_eq!(points().repair(&ours.edit()).unwrap().to_string(), "0\n");
}

#[test]
fn what_cannot_be_repaired_is_an_invalid_input() {
    let spec = spec(
        r#"file = { word ~ (" " ~ word)* } word = { 'a'..'z'+ }"#,
        "word = { unique = true }",
    );
    let tree = spec.parse("ab cd".as_bytes()).unwrap();
    for text in ["ab", "AB"] {
        let mut draft = tree.edit();
        draft.set(nth(&tree, "word", 1), text).unwrap();
        assert_eq!(
            spec.repair(&draft).unwrap_err().kind(),
            ErrorKind::InvalidInput,
            "{text}"
        );
    }
}
