//! Puts probes into the source of a C or C++ solution. Every line stays where it was.

use std::collections::BTreeSet;

use engine::spec::languages::Hook;
use index_vec::IndexVec;
use tree_sitter::Node;

use crate::syntax::parse;

use super::probe::{GREATER, Outcomes, Probe, ProbeId, ProbeKind, outcomes_of};

/// What the compiler must work out by itself, or is no code of a function.
pub(super) const CONSTANT_KINDS: [&str; 14] = [
    "array_declarator",
    "bitfield_clause",
    "enum_specifier",
    "sizeof_expression",
    "static_assert_declaration",
    "subscript_designator",
    "template_argument_list",
    "template_parameter_list",
    "parameter_list",
    "type_definition",
    "alias_declaration",
    "preproc_def",
    "preproc_function_def",
    "ERROR",
];
/// A statement with one of these reads input or sets the program up. Its mutants teach nothing.
const ESSENTIAL_WORDS: [&str; 12] = [
    "scanf",
    "cin",
    "getchar",
    "fgets",
    "getline",
    "sync_with_stdio",
    "tie",
    "free",
    "malloc",
    "calloc",
    "reserve",
    "assert",
];
/// Deeper code is left as it is, so that no source can overflow the stack.
pub(super) const MAX_DEPTH: usize = 200;

pub(super) struct Rewritten {
    pub source: Vec<u8>,
    pub probes: IndexVec<ProbeId, Probe>,
}

/// No probe is put on the `excluded` lines.
pub(super) fn rewrite(source: &[u8], hook: Hook, excluded: &BTreeSet<usize>) -> Option<Rewritten> {
    let tree = parse(source, hook)?;
    let mut rewriter = Rewriter {
        source,
        excluded,
        copied_to: 0,
        depth: 0,
        result: Rewritten {
            source: Vec::new(),
            probes: IndexVec::new(),
        },
    };
    rewriter.visit(tree.root_node(), SyntaxPlace::Outside);
    rewriter.copy_to(source.len());
    Some(rewriter.result)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SyntaxPlace {
    /// The node is outside every function.
    Outside,
    Code,
    /// The node is tested, so only the truth of its value matters.
    Condition,
}

struct Rewriter<'a> {
    source: &'a [u8],
    excluded: &'a BTreeSet<usize>,
    copied_to: usize,
    depth: usize,
    result: Rewritten,
}

impl Rewriter<'_> {
    fn visit(&mut self, node: Node<'_>, place: SyntaxPlace) {
        if self.depth == MAX_DEPTH || self.is_constant(node, place) {
            return;
        }
        self.depth += 1;
        if place == SyntaxPlace::Outside
            || node.has_error()
            || self.excluded.contains(&line_of(node))
        {
            self.visit_children(node, place);
        } else {
            self.probe(node, place);
        }
        self.depth -= 1;
    }

    fn probe(&mut self, node: Node<'_>, place: SyntaxPlace) {
        if self.is_input_guard(node) {
            return;
        }
        if let Some((operator, holds)) = self.comparison(node) {
            return self.wrap_comparison(node, operator, holds);
        }
        match node.kind() {
            "expression_statement"
            | "break_statement"
            | "continue_statement"
            | "return_statement" => self.wrap_statement(node),
            "number_literal" if place == SyntaxPlace::Code && self.is_plain_number(node) => {
                let id = self.add(node, ProbeKind::Number, GREATER);
                self.insert(node.start_byte(), &format!(" GABARITO_NUMBER({id}, "));
                self.insert(node.end_byte(), ")");
            }
            _ if place == SyntaxPlace::Condition && is_simple_test(node) => {
                let id = self.add(node, ProbeKind::Condition, GREATER);
                self.insert(node.start_byte(), &format!(" GABARITO_CONDITION({id}, ("));
                self.visit_children(node, SyntaxPlace::Code);
                self.insert(node.end_byte(), "))");
            }
            _ => self.visit_children(node, place),
        }
    }

    fn visit_children(&mut self, node: Node<'_>, place: SyntaxPlace) {
        let mut cursor = node.walk();
        let mut has_child = cursor.goto_first_child();
        while has_child {
            let child = cursor.node();
            if let Some(inner) = place_of_child(node, cursor.field_name(), place)
                && child.is_named()
            {
                self.visit(child, inner);
            }
            has_child = cursor.goto_next_sibling();
        }
    }

    fn wrap_statement(&mut self, node: Node<'_>) {
        let is_header = node
            .parent()
            .is_some_and(|parent| parent.kind() == "init_statement");
        if is_header || self.text(node) == b";" {
            return;
        }
        let is_setup = self.mentions(node, &ESSENTIAL_WORDS);
        let kind = if is_setup || node.kind() == "return_statement" {
            ProbeKind::Essential
        } else {
            ProbeKind::Statement
        };
        let id = self.add(node, kind, GREATER);
        self.insert(node.start_byte(), &format!(" GABARITO_STATEMENT({id}) "));
        if !is_setup {
            self.visit_children(node, SyntaxPlace::Code);
        }
    }

    fn wrap_comparison(&mut self, node: Node<'_>, operator: Node<'_>, holds: Outcomes) {
        let id = self.add(node, ProbeKind::Comparison, holds);
        let opening = format!(" GABARITO_COMPARE({id}, {holds}, {}, (", operator.kind());
        self.insert(node.start_byte(), &opening);
        if let Some(left) = node.child_by_field_name("left") {
            self.visit(left, SyntaxPlace::Code);
        }
        self.insert(operator.start_byte(), "), (");
        self.copied_to = operator.end_byte();
        if let Some(right) = node.child_by_field_name("right") {
            self.visit(right, SyntaxPlace::Code);
        }
        self.insert(node.end_byte(), "))");
    }

    /// Gives its operator, and when that holds. A test for a null pointer is only a condition.
    fn comparison<'t>(&self, node: Node<'t>) -> Option<(Node<'t>, Outcomes)> {
        let operator = node.child_by_field_name("operator")?;
        let holds = outcomes_of(operator.kind())?;
        let is_null = |side| {
            node.child_by_field_name(side)
                .is_some_and(|side| side.kind() == "null")
        };
        let is_comparison =
            node.kind() == "binary_expression" && !is_null("left") && !is_null("right");
        is_comparison.then_some((operator, holds))
    }

    /// Whether it gives up when a read or an allocation fails, which no valid input brings about.
    fn is_input_guard(&self, node: Node<'_>) -> bool {
        let has = |field, words: &[&str]| {
            let child = node.child_by_field_name(field);
            child.is_some_and(|child| self.mentions(child, words))
        };
        node.kind() == "if_statement"
            && node.child_by_field_name("alternative").is_none()
            && has("condition", &ESSENTIAL_WORDS)
            && has("consequence", &["return", "exit", "abort"])
            && !has("consequence", &["for", "while", "if"])
    }

    fn is_constant(&self, node: Node<'_>, place: SyntaxPlace) -> bool {
        let is_fixed = |child: Node<'_>| match self.text(child) {
            b"constexpr" | b"consteval" => true,
            b"static" => place != SyntaxPlace::Outside,
            _ => false,
        };
        CONSTANT_KINDS.contains(&node.kind()) || node.children(&mut node.walk()).any(is_fixed)
    }

    /// Whether it is a whole number. A zero that is passed or returned may be a pointer or an exit code.
    fn is_plain_number(&self, node: Node<'_>) -> bool {
        let text = self.text(node);
        let parent = node.parent().map(|parent| parent.kind());
        let is_handed_on = matches!(parent, Some("argument_list" | "return_statement"));
        let is_whole = text.iter().all(|byte| b"-0123456789uUlL".contains(byte));
        is_whole && !(text == b"0" && is_handed_on)
    }

    fn mentions(&self, node: Node<'_>, words: &[&str]) -> bool {
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let mut own = self.text(node).split(|byte| !is_in_word(byte));
        own.any(|own| words.iter().any(|word| word.as_bytes() == own))
    }

    fn text(&self, node: Node<'_>) -> &[u8] {
        &self.source[node.byte_range()]
    }

    fn add(&mut self, node: Node<'_>, kind: ProbeKind, holds: Outcomes) -> usize {
        let probe = Probe {
            line: line_of(node),
            column: node.start_position().column + 1,
            kind,
            text: String::from_utf8_lossy(self.text(node)).into_owned(),
            holds,
        };
        self.result.probes.push(probe).index()
    }

    fn copy_to(&mut self, offset: usize) {
        self.result
            .source
            .extend(&self.source[self.copied_to..offset]);
        self.copied_to = offset;
    }

    fn insert(&mut self, offset: usize, text: &str) {
        self.copy_to(offset);
        self.result.source.extend(text.bytes());
    }
}

pub(super) fn line_of(node: Node<'_>) -> usize {
    node.start_position().row + 1
}

/// Gives the place of a child, or `None` if it must be left as it is.
fn place_of_child(
    parent: Node<'_>,
    field: Option<&str>,
    place: SyntaxPlace,
) -> Option<SyntaxPlace> {
    Some(match (parent.kind(), field) {
        ("case_statement", Some("value")) => return None,
        ("preproc_if" | "preproc_elif", Some("condition")) => return None,
        ("function_definition", Some("body")) => SyntaxPlace::Code,
        _ if place == SyntaxPlace::Outside => SyntaxPlace::Outside,
        ("switch_statement", _) => SyntaxPlace::Code,
        (_, Some("condition")) => SyntaxPlace::Condition,
        ("parenthesized_expression", _) | ("condition_clause", Some("value")) => place,
        _ if is_logical(parent) => SyntaxPlace::Condition,
        _ => SyntaxPlace::Code,
    })
}

fn is_logical(node: Node<'_>) -> bool {
    let operator = node.child_by_field_name("operator");
    operator
        .is_some_and(|operator| matches!(operator.kind(), "&&" | "||" | "!" | "and" | "or" | "not"))
}

/// Whether it is a value that is tested, and not made of other tests.
fn is_simple_test(node: Node<'_>) -> bool {
    let is_value = node.kind() == "identifier" || node.kind().ends_with("_expression");
    is_value && node.kind() != "parenthesized_expression" && !is_logical(node)
}
