//! The one place that makes a syntax tree of a source, with tree-sitter.

use engine::spec::interface::Family;
use tree_sitter::Parser;
pub use tree_sitter::{Node, Tree};

/// Parses a `source` in some `language`. What does not parse is left as nodes of the kind `ERROR`.
pub fn parse(source: &[u8], language: impl Into<Family>) -> Option<Tree> {
    let grammar = match language.into() {
        Family::C => tree_sitter_c::LANGUAGE,
        Family::Cpp => tree_sitter_cpp::LANGUAGE,
        Family::Java => tree_sitter_java::LANGUAGE,
        Family::JavaScript => tree_sitter_javascript::LANGUAGE,
        Family::Python => tree_sitter_python::LANGUAGE,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    parser.parse(source, None)
}

/// The named children of a `node` but for its comments, each with its field, or else with `""`.
pub fn fields(node: Node<'_>) -> Vec<(&'static str, Node<'_>)> {
    let mut cursor = node.walk();
    let mut found = Vec::new();
    let mut has_more = cursor.goto_first_child();
    while has_more {
        let child = cursor.node();
        if child.is_named() && (!child.is_extra() || child.is_error()) {
            found.push((cursor.field_name().unwrap_or_default(), child));
        }
        has_more = cursor.goto_next_sibling();
    }
    found
}

/// A `node` and all that is inside it, in the order of the source.
pub fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = node.walk();
    std::iter::successors(Some(node), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                cursor.goto_parent().then_some(())?;
            }
        }
        Some(cursor.node())
    })
}

/// The child of a `node` in the first of these fields that it has.
pub fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}
