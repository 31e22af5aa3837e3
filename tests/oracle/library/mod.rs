//! The library's trees: reading them, turning them into the caller's types, and editing them.

mod documented;
mod editing;
mod released;
mod strategy;
mod tree;
mod typed;

use gabarito::Spec;

use crate::support::Folder;

/// A spec of `grammar`, in which `n`, `m`, `x` and `y` are integers, with these `[rules]`.
fn spec(grammar: &str, rules: &str) -> Spec {
    let numbers = "n = { int }\nm = { int }\nx = { int }\ny = { int }";
    let folder = Folder::new();
    folder.write("input.pest", format!("{grammar}\n{numbers}"));
    folder.write("spec.toml", format!("[rules]\n{rules}"));
    Spec::load(folder.path("")).unwrap()
}

/// `n`, and then `n` lines of two numbers.
fn points() -> Spec {
    spec(
        r#"file = { n ~ "\n" ~ point* } point = { x ~ " " ~ y ~ "\n" }"#,
        r#"point = { count = "n" }"#,
    )
}
