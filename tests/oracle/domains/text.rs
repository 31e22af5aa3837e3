//! Text: `length`, grids, and keywords that choose between alternatives.

use super::Case;
use super::candidates::{any, line, line_of, repeat, sequence};
use super::predicate::Predicate::Words;
use super::predicate::{all_distinct, integer, integers};

#[test]
fn unique_words_measured_in_characters() {
    let word = repeat(1..=3, any(["a", "b", "c", "é"]));
    Case {
        grammar: r#"file = { word ~ (" " ~ word)* ~ "\n" }  word = { ('a'..'b' | "é")+ }"#,
        keys: r#"word = { length = "1..3", count = "1..=2", unique = true }"#,
        candidates: line_of(0..=2, word),
        is_valid: Words(|lines| {
            let [words] = *lines else { return false };
            let is_word = |word: &&str| {
                word.chars().count() < 3 && word.chars().all(|letter| "abé".contains(letter))
            };
            (1..=2).contains(&words.len()) && words.iter().all(is_word) && all_distinct(words)
        }),
    }
    .check();
}

#[test]
fn a_grid_with_one_start() {
    let row = line([repeat(1..=3, any([".", "#", "S"]))]);
    Case {
        grammar: r##"
            file  = { n ~ "\n" ~ (row ~ "\n"){2} }
            row   = { ("." | "#" | start)+ }
            start = { "S" }
        "##,
        keys: r#"
            file = { assert = "count(start) == 1" }
            n    = { range = "1..=3" }
            row  = { length = "n" }
        "#,
        candidates: sequence([line([any(0..=4)]), repeat(1..=2, row)]),
        is_valid: Words(|lines| {
            let [&[n], &[top], &[bottom]] = *lines else {
                return false;
            };
            let Some(width @ 1..=3) = integer(n) else {
                return false;
            };
            let cells = format!("{top}{bottom}");
            top.len() == width as usize
                && bottom.len() == width as usize
                && cells.replace(['.', '#'], "") == "S"
        }),
    }
    .check();
}

#[test]
fn queries_that_begin_with_a_keyword() {
    let keyword = any(["set", "sum", "stop", "SET", "su"]);
    let arguments = repeat(0..=2, sequence([any([" "]), any(0..=3)]));
    Case {
        grammar: r#"
            file  = { query* }
            query = { ("set " ~ x | "sum " ~ a ~ " " ~ b | "stop") ~ "\n" }
        "#,
        keys: r#"
            query = { count = "1..=2" }
            x     = { range = "0..=2" }
            a     = { range = "1..=2" }
            b     = { range = "a..=2" }
        "#,
        candidates: repeat(0..=2, line([sequence([keyword, arguments])])),
        is_valid: Words(|queries| {
            let is_query = |query: &&[&str]| match query {
                ["set", x] => matches!(integer(x), Some(0..=2)),
                ["sum", ends @ ..] => {
                    matches!(integers(ends).as_deref(), Some([1, 1..=2] | [2, 2]))
                }
                ["stop"] => true,
                _ => false,
            };
            (1..=2).contains(&queries.len()) && queries.iter().all(is_query)
        }),
    }
    .check();
}

#[test]
fn keywords_in_either_case() {
    Case {
        grammar: r#"file = { (^"yes" | ^"no" | "y") ~ "\n" }"#,
        keys: "",
        candidates: line([repeat(0..=3, any("yesnoYESNO".chars()))]),
        is_valid: Words(|lines| {
            let [&[word]] = *lines else { return false };
            word.eq_ignore_ascii_case("yes") || word.eq_ignore_ascii_case("no") || word == "y"
        }),
    }
    .check();
}
