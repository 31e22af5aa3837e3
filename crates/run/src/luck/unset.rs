//! Finds the variables of a C or C++ source that may be read before they are set, and makes each
//! start with a byte of the harness's choosing. Every line stays where it was.
//!
//! Most variables are plainly set first, as by `scanf`. A source with only those, and with no array
//! or pointer, cannot be lucky, and is spared a second build.

use std::collections::HashMap;
use std::ops::Range;

use engine::spec::languages::Hook;
use tree_sitter::Node;

/// The syntax that reaches memory by an index or an address.
const MEMORY_KINDS: [&str; 3] = ["subscript_expression", "array_declarator", "new_expression"];
const MEMORY_WORDS: [&str; 3] = ["malloc", "calloc", "realloc"];
/// The types of these have constructors, which set them.
const CLASS_KINDS: [&str; 2] = ["template_type", "qualified_identifier"];
/// Whenever one of these is evaluated, so is all that it holds.
const TRANSPARENT_KINDS: [&str; 10] = [
    "argument_list",
    "assignment_expression",
    "call_expression",
    "comma_expression",
    "condition_clause",
    "declaration",
    "expression_statement",
    "init_declarator",
    "parenthesized_expression",
    "unary_expression",
];

/// A variable that is declared with no value.
pub(super) struct Unset {
    pub name: String,
    pub line: usize,
    pub is_array: bool,
    /// Where its declarator ends.
    end: usize,
}

/// The ways in which one source might be lucky.
pub(super) struct Risks {
    /// The variables that are not plainly set before each use, in the source's order.
    pub variables: Vec<Unset>,
    /// Whether it has an array, or follows a pointer.
    pub uses_memory: bool,
}

impl Risks {
    pub(super) fn of(source: &[u8], hook: Hook) -> Option<Self> {
        let tree = crate::syntax::parse(source, hook)?;
        let syntax = Syntax::new(source, tree.root_node());
        let mut variables = Vec::from_iter(syntax.nodes.iter().flat_map(|&own| syntax.unset(own)));
        variables.sort_by_key(|variable| variable.end);
        Some(Self {
            variables,
            uses_memory: syntax.nodes.iter().any(|&node| syntax.uses_memory(node)),
        })
    }

    /// Gives the `source` with its variables filled. They are numbered from `first`.
    ///
    /// Each is followed by one more declarator, whose value does the filling, since no statement
    /// may stand in `for (int i; …)` or between `int n, v[n];`.
    pub(super) fn filled(&self, source: &[u8], hook: Hook, first: usize) -> Vec<u8> {
        let (mut filled, mut copied_to) = (Vec::new(), 0);
        for (number, Unset { name, end, .. }) in (first..).zip(&self.variables) {
            let guard = match hook {
                Hook::C => String::new(),
                _ => format!("if (__is_trivial(__typeof__({name})))"),
            };
            let declarator = format!(
                ", *gabarito_{number} = __extension__ ({{ \
                 extern void gabarito_fill(void *, __SIZE_TYPE__, int) __asm__(\"gabarito_fill\"); \
                 {guard} gabarito_fill((void *)&{name}, sizeof {name}, {number}); \
                 (__typeof__(gabarito_{number}))0; }})"
            );
            filled.extend(&source[copied_to..*end]);
            filled.extend(declarator.bytes());
            copied_to = *end;
        }
        filled.extend(&source[copied_to..]);
        filled
    }
}

struct Syntax<'t> {
    source: &'t [u8],
    nodes: Vec<Node<'t>>,
    /// Each node's parent, by its id. tree-sitter would search for it from the root.
    parents: HashMap<usize, Node<'t>>,
    mentions: HashMap<&'t str, Vec<Node<'t>>>,
}

impl<'t> Syntax<'t> {
    fn new(source: &'t [u8], root: Node<'t>) -> Self {
        let mut syntax = Self {
            source,
            nodes: Vec::new(),
            parents: HashMap::new(),
            mentions: HashMap::new(),
        };
        let (mut waiting, mut cursor) = (vec![root], root.walk());
        while let Some(node) = waiting.pop() {
            for child in node.named_children(&mut cursor) {
                syntax.parents.insert(child.id(), node);
                waiting.push(child);
            }
            if node.kind() == "identifier" {
                let name = syntax.text(node);
                syntax.mentions.entry(name).or_default().push(node);
            }
            syntax.nodes.push(node);
        }
        syntax
    }

    fn text(&self, node: Node<'t>) -> &'t str {
        node.utf8_text(self.source).unwrap_or_default()
    }

    fn parent(&self, node: Node<'t>) -> Option<Node<'t>> {
        self.parents.get(&node.id()).copied()
    }

    fn field(&self, node: Node<'t>, name: &str) -> &'t str {
        let child = node.child_by_field_name(name);
        child.map_or("", |child| self.text(child))
    }

    fn uses_memory(&self, node: Node<'t>) -> bool {
        match node.kind() {
            "array_declarator" if self.text(node) == "argv[]" => false,
            "pointer_expression" => self.field(node, "operator") == "*",
            "identifier" => MEMORY_WORDS.contains(&self.text(node)),
            kind => MEMORY_KINDS.contains(&kind),
        }
    }

    /// The doubtful variables of a `node`, if it is a declaration inside a function.
    fn unset(&self, node: Node<'t>) -> Vec<Unset> {
        let is_local =
            |own: &Node<'_>| matches!(own.kind(), "compound_statement" | "for_statement");
        // A variable under a `case` lives to the end of the `switch`.
        let mut outwards = std::iter::successors(self.parent(node), |&inner| self.parent(inner));
        let scope = outwards
            .find(|outer| outer.kind() != "case_statement")
            .filter(is_local);
        let (Some(scope), "declaration", false) = (scope, node.kind(), node.has_error()) else {
            return Vec::new();
        };
        let (kind, mut cursor) = (self.field(node, "type"), node.walk());
        let is_set_anyway = |part: Node<'_>| {
            part.kind() == "storage_class_specifier" || CLASS_KINDS.contains(&part.kind())
        };
        if kind == "string" || node.named_children(&mut cursor).any(is_set_anyway) {
            return Vec::new();
        }
        let unset = |declarator: Node<'t>| {
            let (mut name, mut is_array) = (declarator, false);
            while matches!(name.kind(), "array_declarator" | "pointer_declarator") {
                is_array |= name.kind() == "array_declarator";
                name = name.child_by_field_name("declarator")?;
            }
            let life = declarator.end_byte()..scope.end_byte();
            let is_doubtful = name.kind() == "identifier" && !self.is_set_first(name, kind, &life);
            is_doubtful.then(|| Unset {
                name: self.text(name).to_owned(),
                line: name.start_position().row + 1,
                is_array,
                end: life.start,
            })
        };
        let declarators = node.children_by_field_name("declarator", &mut cursor);
        declarators.filter_map(unset).collect()
    }

    /// Whether each use of the variable with this `name` and `kind`, during its `life`, can only
    /// come after something that sets it.
    fn is_set_first(&self, name: Node<'t>, kind: &str, life: &Range<usize>) -> bool {
        let (mut uses, mut stretches) = (Vec::new(), Vec::new());
        for &mention in &self.mentions[self.text(name)] {
            if life.contains(&mention.start_byte()) {
                match self.setter(mention, kind) {
                    Some(setter) => stretches.push(setter.end_byte()..self.reach(setter)),
                    None => uses.push(mention.start_byte()),
                }
            }
        }
        let is_covered = |at| stretches.iter().any(|stretch| stretch.contains(at));
        uses.iter().all(is_covered)
    }

    /// The expression that sets a variable of this `kind` at a `mention` of it, if one does.
    fn setter(&self, mention: Node<'t>, kind: &str) -> Option<Node<'t>> {
        let parent = self.parent(mention)?;
        let is_side = |side| parent.child_by_field_name(side) == Some(mention);
        let sets = match self.field(parent, "operator") {
            "=" => is_side("left"),
            ">>" => {
                is_side("right")
                    && self
                        .text(parent)
                        .trim_start_matches("std::")
                        .starts_with("cin")
            }
            "&" if parent.kind() == "pointer_expression" => {
                let call = self.parent(self.parent(parent)?)?;
                // `%d` sets only half of a `long`.
                let fits = !kind.contains("long") || self.text(call).contains("%l");
                self.field(call, "function") == "scanf" && fits
            }
            _ => false,
        };
        sets.then_some(parent)
    }

    /// The end of the code that cannot be reached without first evaluating `node`.
    fn reach(&self, mut node: Node<'t>) -> usize {
        while let Some(parent) = self.parent(node) {
            let is_in = |field| parent.child_by_field_name(field) == Some(node);
            let is_certain = match parent.kind() {
                "compound_statement" | "do_statement" => true,
                "case_statement" => return parent.end_byte(),
                "binary_expression" => {
                    is_in("left") || !matches!(self.field(parent, "operator"), "&&" | "||")
                }
                kind => {
                    TRANSPARENT_KINDS.contains(&kind) || is_in("condition") || is_in("initializer")
                }
            };
            if !is_certain {
                break;
            }
            node = parent;
        }
        node.end_byte()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn risks(body: &str, hook: Hook) -> (String, bool) {
        let source = format!("int g; int main(int argc, char *argv[]) {{ {body} }}");
        let risks = Risks::of(source.as_bytes(), hook).unwrap();
        let names = Vec::from_iter(risks.variables.iter().map(|own| own.name.as_str()));
        (names.join(" "), risks.uses_memory)
    }

    #[test]
    fn only_a_variable_that_may_be_read_first_is_doubted() {
        let bodies = [
            (r#"int a, b, unused; scanf("%d %d", &a, &b); f(a + b);"#, ""),
            ("int i, s = 0; for (i = 0; i < 9; i++) s += i; f(i);", ""),
            (r#"int n; while (scanf("%d", &n) == 1 && n) f(n);"#, ""),
            (r#"int n; do { scanf("%d", &n); } while (n < 0); f(n);"#, ""),
            ("static int calls; int f(int); calls++;", ""),
            ("int s, t; s = s + 1; t += s;", "s t"),
            ("int r; if (g) r = 1; f(r);", "r"),
            ("int r; while (g) { r = 1; f(r); } f(r);", "r"),
            ("int r; g && (r = 1); f(r);", "r"),
            ("int r; switch (g) { case 1: r = 1; case 2: f(r); }", "r"),
            ("for (int i; i < 9; i++) f(0);", "i"),
            (r#"int n; while (n != 0) scanf("%d", &n);"#, "n"),
            (r#"long long n; scanf("%d", &n); f(n);"#, "n"),
            ("int n; set(&n); f(n);", "n"),
        ];
        for (body, doubted) in bodies {
            for hook in [Hook::C, Hook::Cpp] {
                assert_eq!(risks(body, hook), (doubted.to_owned(), false), "{body}");
            }
        }
        let streams = "int a, b; string s; vector<int> v; std::cin >> a >> b; f(a >> b, s, v);";
        assert_eq!(risks(streams, Hook::Cpp), (String::new(), false));
        assert_eq!(risks("int v[9]; f(v);", Hook::C), ("v".to_owned(), true));
        assert_eq!(risks("f(*argv);", Hook::C), (String::new(), true));
    }
}
