//! Puts probes into the source of a solution in C, C++, Java or JavaScript. Every line stays where it was.

use std::collections::BTreeSet;

use engine::spec::interface::Family;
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
const ESSENTIAL_WORDS_IN_JAVA: [&str; 3] = ["close", "setDefault", "useLocale"];
/// Java's compiler works these out too, or needs a number in them to be a constant.
const CONSTANT_KINDS_IN_JAVA: [&str; 2] = ["switch_label", "annotation"];
const NARROW_WORDS_IN_JAVA: [&str; 4] = ["final", "byte", "short", "char"];
/// These go through a whole array or list: in Java their first argument, and in JavaScript their own object.
#[rustfmt::skip]
const LINEAR_METHODS: [&str; 15] = [
    "concat", "copyOf", "copyOfRange", "fill", "from", "includes", "indexOf", "join", "map", "reduce",
    "reverse", "slice", "sort", "splice", "stream",
];
/// Deeper code is left as it is, so that no source can overflow the stack.
pub(super) const MAX_DEPTH: usize = 200;

pub(super) struct Rewritten {
    pub source: Vec<u8>,
    pub probes: IndexVec<ProbeId, Probe>,
}

/// No probe is put on the `excluded` lines.
pub(super) fn rewrite(
    source: &[u8],
    family: Family,
    excluded: &BTreeSet<usize>,
) -> Option<Rewritten> {
    let tree = parse(source, family)?;
    let mut rewriter = Rewriter {
        source,
        family,
        excluded,
        copied_to: 0,
        depth: 0,
        result: Rewritten {
            source: Vec::new(),
            probes: IndexVec::new(),
        },
    };
    let place = match family {
        Family::JavaScript => SyntaxPlace::Code,
        _ => SyntaxPlace::Outside,
    };
    rewriter.visit(tree.root_node(), place);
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
    family: Family,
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
            "number_literal" | "decimal_integer_literal" | "number"
                if place == SyntaxPlace::Code && self.is_plain_number(node) =>
            {
                let id = self.add(node, ProbeKind::Number, GREATER);
                self.wrap(node, &format!("{}({id}, ", self.hook("number")));
            }
            _ if place == SyntaxPlace::Condition && is_simple_test(node) => {
                let id = self.add(node, ProbeKind::Condition, GREATER);
                self.wrap(node, &format!("{}({id}, ", self.hook("condition")));
            }
            _ => match self.weight_of(node) {
                Some(hook) => self.wrap(node, &format!("{}(", self.hook(hook))),
                None => self.visit_children(node, place),
            },
        }
    }

    /// How the code calls the hook with this `name`.
    fn hook(&self, name: &str) -> String {
        match self.family {
            Family::Java => format!(" gabarito.Probes.{name}"),
            Family::JavaScript => format!(" $gabarito.{name}"),
            _ => format!(" GABARITO_{}", name.to_uppercase()),
        }
    }

    /// Makes a `node` the last argument of the call that has this `opening`.
    fn wrap(&mut self, node: Node<'_>, opening: &str) {
        self.insert(node.start_byte(), &format!("{opening}("));
        self.visit_children(node, SyntaxPlace::Code);
        self.insert(node.end_byte(), "))");
    }

    /// The hook that counts the steps that the library is about to take for a `node`, if it takes many.
    fn weight_of(&self, node: Node<'_>) -> Option<&'static str> {
        let parent = node.parent()?;
        let is_linear = |call: Node<'_>, field| {
            let name = call.child_by_field_name(field).map(|name| self.text(name));
            LINEAR_METHODS
                .iter()
                .any(|own| name == Some(own.as_bytes()))
        };
        let is_first = parent.named_child(0) == Some(node);
        match (self.family, parent.kind()) {
            (Family::Java, "dimensions_expr") => Some("allotted"),
            (Family::Java, "argument_list") if is_first && node.kind() == "identifier" => {
                let call = parent.parent().filter(|call| is_linear(*call, "name"))?;
                let holder = self.text(call.child_by_field_name("object")?);
                matches!(holder, b"Arrays" | b"Collections").then_some("weighed")
            }
            (Family::JavaScript, "member_expression") if is_first && node.kind() != "super" => {
                let is_called = parent.parent()?.kind() == "call_expression";
                let may_be_missing = self.text(parent).contains(&b'?');
                (is_called && !may_be_missing && is_linear(parent, "property")).then_some("weighed")
            }
            _ => None,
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
        let parent = node.parent().map_or("", |parent| parent.kind());
        let inner = node.named_child(0);
        if parent == "init_statement" || self.text(node) == b";" || is_directive(node) {
            return;
        }
        // This is a value, where Java's `switch` is one.
        if parent == "switch_rule" {
            return self.visit_children(node, SyntaxPlace::Code);
        }
        let is_setup = self.mentions(node, self.essential_words());
        // Java's compiler must see that each variable is set, and where the code goes on.
        let target = inner.filter(|own| field_text(*own, "operator", self.source) == b"=");
        let target = target.and_then(|own| own.child_by_field_name("left"));
        let sets_variable = target.is_some_and(|own| own.kind() != "array_access");
        let is_java = self.family == Family::Java;
        let is_needed = is_java && (sets_variable || node.kind() != "expression_statement");
        let kind = if is_setup || is_needed || node.kind() == "return_statement" {
            ProbeKind::Essential
        } else {
            ProbeKind::Statement
        };
        let call = format!(
            "{}({})",
            self.hook("statement"),
            self.add(node, kind, GREATER)
        );
        let (opening, closing) = match self.family {
            Family::C | Family::Cpp => (format!("{call} "), ""),
            _ if is_needed => (format!("{{{call}; "), "}"),
            _ => (format!(" if (!{call}); else "), ""),
        };
        self.insert(node.start_byte(), &opening);
        if !is_setup {
            self.visit_children(node, SyntaxPlace::Code);
        }
        self.insert(node.end_byte(), closing);
    }

    fn essential_words(&self) -> &'static [&'static str] {
        match self.family {
            Family::Java => &ESSENTIAL_WORDS_IN_JAVA,
            Family::JavaScript => &[],
            _ => &ESSENTIAL_WORDS,
        }
    }

    fn wrap_comparison(&mut self, node: Node<'_>, operator: Node<'_>, holds: Outcomes) {
        let id = self.add(node, ProbeKind::Comparison, holds);
        let (name, shown) = match (self.family, operator.kind()) {
            (Family::Java, "==" | "!=") => ("equality", String::new()),
            (Family::Java, _) => ("order", String::new()),
            (Family::JavaScript, sign) => ("compare", format!("'{sign}', ")),
            (_, sign) => ("compare", format!("{sign}, ")),
        };
        let opening = format!("{}({id}, {holds}, {shown}(", self.hook(name));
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
                .is_some_and(|side| side.kind().starts_with("null"))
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
            && has("condition", self.essential_words())
            && has("consequence", &["return", "exit", "abort"])
            && !has("consequence", &["for", "while", "if"])
    }

    fn is_constant(&self, node: Node<'_>, place: SyntaxPlace) -> bool {
        let is_fixed = |child: Node<'_>| match self.text(child) {
            b"constexpr" | b"consteval" => true,
            b"static" => place != SyntaxPlace::Outside,
            _ => false,
        };
        match self.family {
            Family::Java if node.kind() == "local_variable_declaration" => {
                let declarator = node.child_by_field_name("declarator");
                let has_number = declarator.is_some_and(|own| !self.text(own).contains(&b'('));
                let mut opening = node.named_children(&mut node.walk()).collect::<Vec<_>>();
                opening.retain(|own| own.kind() != "variable_declarator");
                has_number
                    && opening
                        .iter()
                        .any(|own| self.mentions(*own, &NARROW_WORDS_IN_JAVA))
            }
            Family::Java => CONSTANT_KINDS_IN_JAVA.contains(&node.kind()),
            Family::JavaScript => node.kind() == "ERROR",
            _ => {
                CONSTANT_KINDS.contains(&node.kind())
                    || node.children(&mut node.walk()).any(is_fixed)
            }
        }
    }

    /// Whether it is a whole number. A zero that is passed or returned may be a pointer or an exit code.
    fn is_plain_number(&self, node: Node<'_>) -> bool {
        let text = self.text(node);
        let parent = node.parent().map(|parent| parent.kind());
        let is_handed_on = matches!(
            parent,
            Some("argument_list" | "arguments" | "return_statement")
        );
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
        ("pair" | "pair_pattern" | "method_definition", Some("key" | "name")) => return None,
        (
            "function_definition" | "method_declaration" | "constructor_declaration",
            Some("body"),
        ) => SyntaxPlace::Code,
        _ if place == SyntaxPlace::Outside => SyntaxPlace::Outside,
        ("switch_statement" | "switch_expression", _) => SyntaxPlace::Code,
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
    const VALUES: [&str; 4] = [
        "identifier",
        "method_invocation",
        "field_access",
        "array_access",
    ];
    // Java's `instanceof` may declare a variable for what follows.
    const OTHERS: [&str; 2] = ["parenthesized_expression", "instanceof_expression"];
    let is_value = VALUES.contains(&node.kind()) || node.kind().ends_with("_expression");
    is_value && !OTHERS.contains(&node.kind()) && !is_logical(node)
}

/// Whether a `statement` is only a string, as JavaScript's `"use strict"` is.
fn is_directive(statement: Node<'_>) -> bool {
    let is_string = |inner: Node<'_>| inner.kind() == "string";
    statement.kind() == "expression_statement" && statement.named_child(0).is_some_and(is_string)
}

fn field_text<'s>(node: Node<'_>, field: &str, source: &'s [u8]) -> &'s [u8] {
    let child = node.child_by_field_name(field);
    child.map_or(&[], |child| &source[child.byte_range()])
}
