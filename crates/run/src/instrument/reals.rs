//! Puts the hooks of [`arithmetic`](super::arithmetic) into a solution in C, C++ or Java, and turns its
//! `float` into `double`. Every line stays where it was.
//!
//! No types are known here, so every sum and product is wrapped, and the compiler picks a hook that
//! does nothing for all but the real ones.

use std::collections::BTreeSet;

use engine::spec::languages::Hook;
use tree_sitter::Node;

use super::rewrite::{CONSTANT_KINDS, MAX_DEPTH, line_of};
use super::widened::WIDER_NAMES;

/// The functions whose result is rounded, and those that round or format their arguments.
const INEXACT_FUNCTIONS: &str =
    "sqrt cbrt pow hypot exp log log2 log10 sin cos tan asin acos atan atan2 accumulate";
const ROUNDING_FUNCTIONS: &str =
    "printf fprintf sprintf snprintf format formatted round roundf lround llround rint nearbyint";
/// What is written to a stream, and has no type of its own to pass on.
const MANIPULATORS: [&str; 3] = ["endl", "ends", "flush"];
/// An expression with one of these in it cannot be worked out twice.
const EFFECTS: [&str; 4] = [
    "call_expression",
    "method_invocation",
    "update_expression",
    "assignment_expression",
];

/// A longer sum is not multiplied out.
const MAX_TERMS: usize = 20;

/// No hook is put on the `excluded` lines.
pub(super) fn rewrite(source: &[u8], hook: Hook, excluded: &BTreeSet<usize>) -> Option<Vec<u8>> {
    // One character for each byte keeps any encoding as it is.
    let source = String::from_iter(source.iter().copied().map(char::from));
    let tree = crate::syntax::parse(source.as_bytes(), hook)?;
    let rewriter = RealsRewriter {
        source: &source,
        hook,
        excluded,
    };
    let root = tree.root_node();
    let (before, after) = (&source[..root.start_byte()], &source[root.end_byte()..]);
    let rewritten = [before, &rewriter.rewritten(root, 0, false), after].concat();
    Some(rewritten.chars().map(|byte| byte as u8).collect())
}

struct RealsRewriter<'a> {
    source: &'a str,
    hook: Hook,
    excluded: &'a BTreeSet<usize>,
}

impl RealsRewriter<'_> {
    /// The new text of a `node`, which gets hooks only if it `is_run` and not worked out by the compiler.
    fn rewritten(&self, node: Node<'_>, depth: usize, is_run: bool) -> String {
        let is_run = is_run && !self.is_constant(node);
        let has_hooks = is_run && !node.has_error() && !self.excluded.contains(&line_of(node));
        let mut text = String::new();
        let mut copied_to = node.start_byte();
        for child in node.children(&mut node.walk()) {
            if depth == MAX_DEPTH {
                break;
            }
            let is_body = ["compound_statement", "class_body"].contains(&child.kind());
            let is_label = node.kind() == "case_statement" && field(node, "value") == Some(child);
            let is_run = (is_run || is_body) && !is_label && !self.is_constant(node);
            let mut own = self.rewritten(child, depth + 1, is_run);
            if has_hooks && self.is_shown(child, node) {
                own = self.call("shown", &own);
            }
            text.extend([&self.source[copied_to..child.start_byte()], &own]);
            copied_to = child.end_byte();
        }
        text += &self.source[copied_to..node.end_byte()];
        let text = self.widened(node, text);
        if has_hooks {
            self.hooked(node, text)
        } else {
            text
        }
    }

    fn widened(&self, node: Node<'_>, text: String) -> String {
        if let Some((_, wider)) = WIDER_NAMES.iter().find(|(name, _)| *name == text)
            && node.kind() != "string_content"
            && node.kind() != "string_fragment"
        {
            return (*wider).to_owned();
        }
        if self.is_real_literal(node) {
            let digits = text.trim_end_matches(['f', 'F']);
            let point = if digits.bytes().all(|byte| byte.is_ascii_digit()) {
                "."
            } else {
                ""
            };
            return format!("{digits}{point}");
        }
        if self
            .function(node)
            .is_some_and(|name| name.ends_with("scanf"))
        {
            return text.replace("%f", "%lf").replace("%g", "%lg");
        }
        text
    }

    fn hooked(&self, node: Node<'_>, text: String) -> String {
        let operator = field(node, "operator").map_or("", |operator| operator.kind());
        match (node.kind(), operator) {
            ("binary_expression", "+" | "-" | "*" | "/") => {
                let text = match self.multiplied_out(node) {
                    Some(other) => self.call("either", &format!("{text}), ({other}")),
                    None => text,
                };
                self.call("result", &text)
            }
            ("assignment_expression", "+=" | "-=" | "*=" | "/=") => {
                self.updated(node, operator, &text).unwrap_or(text)
            }
            _ if self.is_real_literal(node) => self.call("constant", &text),
            _ if self.calls_one_of(node, INEXACT_FUNCTIONS) => self.call("result", &text),
            _ => text,
        }
    }

    /// Hooks the result of an assignment such as `sum += x`, whose new text this is.
    fn updated(&self, node: Node<'_>, operator: &str, text: &str) -> Option<String> {
        if self.hook == Hook::Cpp {
            return Some(self.call("updated", text));
        }
        let target = field(node, "left").filter(|&target| self.can_be_repeated(target))?;
        let (_, operand) = text.split_once(operator)?;
        let target = self.text(target);
        let result = self.call(
            "result",
            &format!("{target} {} ({operand})", &operator[..1]),
        );
        Some(format!("{target} = {result}"))
    }

    /// Gives `a * (3 / 10.) + b / 10.` for a `node` such as `(3 * a + b) / 10`.
    fn multiplied_out(&self, node: Node<'_>) -> Option<String> {
        let (sum, divisor) = operands(node, "/")?;
        if !is_literal(divisor) || sum.kind() != "parenthesized_expression" {
            return None;
        }
        let result = |text: String| self.call("result", &text);
        let over = |part| {
            let (part, divisor) = (self.text(part), self.text(divisor));
            result(format!("({part}) / (double) {divisor}"))
        };
        let share = |term| match operands(term, "*") {
            Some((weight, value) | (value, weight)) if is_literal(weight) => {
                result(format!("({}) * {}", self.text(value), over(weight)))
            }
            _ => over(term),
        };
        let (mut first, mut later) = (sum.named_child(0)?, Vec::new());
        while let Some((earlier, last)) = operands(first, "+") {
            later.push(share(last));
            first = earlier;
        }
        let add = |sum, share| result(format!("{sum} + {share}"));
        let is_fit = (1..MAX_TERMS).contains(&later.len()) && self.can_be_repeated(sum);
        is_fit.then(|| later.iter().rfold(share(first), add))
    }

    /// Whether a `child` is a value that its `parent` rounds or formats.
    fn is_shown(&self, child: Node<'_>, parent: Node<'_>) -> bool {
        let is_rounding = |call| self.calls_one_of(call, ROUNDING_FUNCTIONS);
        let is_argument =
            parent.kind() == "argument_list" && parent.parent().is_some_and(is_rounding);
        let is_streamed = self.hook == Hook::Cpp
            && operands(parent, "<<").is_some_and(|(_, value)| value == child)
            && !MANIPULATORS.contains(&last_word(self.text(child)));
        // As in `(int) (x + 0.5)` and `floor(x + 0.5)`.
        let is_cut = |outer: Node<'_>| {
            let is_cast = outer.kind() == "cast_expression";
            is_cast || self.calls_one_of(outer, "floor floorf trunc int")
        };
        let is_half_added = operands(parent, "+").is_some_and(|(value, half)| {
            value == child && ["0.5", ".5"].contains(&self.text(half).trim_end_matches('f'))
        }) && parent
            .parent()
            .and_then(|own| own.parent())
            .is_some_and(is_cut);
        let is_value = child.is_named() && !child.is_extra() && !child.kind().contains("string");
        is_value && (is_argument || is_streamed || is_half_added)
    }

    fn call(&self, hook: &str, argument: &str) -> String {
        match self.hook {
            Hook::Java => format!(" GabaritoReals.{hook}(({argument}))"),
            _ => format!(" gabarito_{hook}(({argument}))"),
        }
    }

    /// The name of what a `node` calls, without its class or namespace.
    fn function(&self, node: Node<'_>) -> Option<&str> {
        let name = match node.kind() {
            "call_expression" => field(node, "function"),
            "method_invocation" => field(node, "name"),
            _ => None,
        };
        name.map(|name| last_word(self.text(name)))
    }

    fn calls_one_of(&self, node: Node<'_>, names: &str) -> bool {
        let function = self.function(node);
        function.is_some_and(|own| names.split(' ').any(|name| name == own))
    }

    fn is_real_literal(&self, node: Node<'_>) -> bool {
        node.kind() == "decimal_floating_point_literal"
            || (node.kind() == "number_literal" && self.text(node).contains('.'))
    }

    fn is_constant(&self, node: Node<'_>) -> bool {
        let is_fixed = |child| ["constexpr", "consteval", "static"].contains(&self.text(child));
        let is_declaration = node.kind() == "declaration";
        CONSTANT_KINDS.contains(&node.kind())
            || node.kind() == "switch_label"
            || (is_declaration && node.children(&mut node.walk()).any(is_fixed))
    }

    /// Whether it is on one line, and has no effect.
    fn can_be_repeated(&self, node: Node<'_>) -> bool {
        let mut waiting = vec![node];
        while let Some(part) = waiting.pop() {
            if EFFECTS.contains(&part.kind()) {
                return false;
            }
            waiting.extend(part.children(&mut part.walk()));
        }
        !self.text(node).contains('\n')
    }

    fn text(&self, node: Node<'_>) -> &str {
        &self.source[node.byte_range()]
    }
}

fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
}

/// The two sides of a `node` that applies this `operator`.
fn operands<'t>(node: Node<'t>, operator: &str) -> Option<(Node<'t>, Node<'t>)> {
    let applies = node.kind() == "binary_expression" && field(node, "operator")?.kind() == operator;
    field(node, "left")
        .zip(field(node, "right"))
        .filter(|_| applies)
}

fn is_literal(node: Node<'_>) -> bool {
    node.kind() == "number_literal" || node.kind().starts_with("decimal_")
}

fn last_word(name: &str) -> &str {
    name.rsplit([':', '.']).next().unwrap_or(name)
}
