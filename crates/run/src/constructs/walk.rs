//! Reads one file's syntax tree into an [`Outline`].
//!
//! The five grammars name their fields alike, and seldom use one kind of node for two things. So one
//! walk serves them all. This file reads expressions and statements, and `declare` what defines names.

use std::rc::Rc;

use engine::spec::interface::Family;
use support::stack::deeper;

use super::outline::{
    Dialect, Mention, Outline, Part, PartId, PartKind, Role, Scope, ScopeId, Sign, Spot, Term,
    is_among,
};
use crate::syntax::{self, Node, field, fields};

/// No tree is read that is nested deeper.
const MAX_DEPTH: usize = 500;

pub(super) const NAMES: &str = "identifier type_identifier namespace_identifier field_identifier \
    shorthand_property_identifier";
pub(super) const MEMBERS: &str = "attribute member_expression field_expression field_access \
    method_reference scoped_identifier scoped_type_identifier";
pub(super) const LOOPS: &str = "for_statement while_statement do_statement for_range_loop \
    enhanced_for_statement for_in_statement";
const COMPREHENSIONS: &str =
    "list_comprehension set_comprehension dictionary_comprehension generator_expression";
const CALLS: &str =
    "call call_expression method_invocation new_expression object_creation_expression";
const LITERALS: &str = "list dictionary set tuple array integer float number true false \
    string template_string string_literal array_type integral_type floating_point_type boolean_type \
    sized_type_specifier";
/// The nodes whose tokens are operators.
const OPERATIONS: &str = "binary_operator boolean_operator comparison_operator not_operator \
    unary_operator augmented_assignment named_expression binary_expression unary_expression \
    update_expression assignment_expression augmented_assignment_expression";
/// The nodes whose children are at the top level if they are themselves.
const GROUPS: &str = "declaration_list linkage_specification namespace_definition preproc_if \
    preproc_ifdef preproc_else preproc_elif export_statement template_declaration \
    enum_body_declarations ERROR";
/// The functions that take the name of a member, of a module, or some code, as a string.
const GETTERS: &str =
    "getattr __getattribute__ methodcaller attrgetter getMethod getDeclaredMethod";
const IMPORTERS: &str = "__import__ import_module require import forName";
const EVALUATORS: &str = "eval exec";
/// How Python's tables of names end.
const NAMESPACES: [&str; 5] = [
    "__builtins__",
    "__dict__",
    "globals()",
    "vars()",
    "builtins)",
];

/// What the walk knows of the place of a node.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub scope: ScopeId,
    pub part: PartId,
    pub role: Role,
    /// Whether the node is a statement of a file or of a class.
    pub is_top: bool,
    /// The scope of the values that are declared, where it is not that of their names.
    pub outer: Option<ScopeId>,
    /// Whether what is declared is `const` or `final`.
    pub is_constant: bool,
    pub is_static: bool,
    pub is_dead: bool,
    pub loops: usize,
    /// Whether a `break` would leave a `switch`, and no loop.
    pub is_in_switch: bool,
    pub depth: usize,
}

impl Context {
    pub(super) fn with(self, role: Role) -> Self {
        Self { role, ..self }
    }
}

pub(super) struct Walk<'a> {
    pub outline: &'a mut Outline,
    pub source: &'a str,
    pub file: usize,
    /// Whether the file is loaded for its functions, and not run as a program.
    pub is_loaded: bool,
    /// The line of the string or the macro in which the source stands, if it is no file.
    pub row: Option<usize>,
    /// The labels that have been passed in this function.
    pub labels: Vec<String>,
    pub is_too_deep: bool,
}

impl<'a> Walk<'a> {
    /// Reads the whole file. Gives `None` if it cannot be read.
    pub(super) fn file(mut self) -> Option<()> {
        let tree = syntax::parse(self.source.as_bytes(), self.outline.family)?;
        let at = Context {
            scope: ScopeId::new(self.file),
            part: self.part(PartKind::Statement, "", tree.root_node(), None),
            role: Role::Read,
            is_top: true,
            outer: None,
            is_constant: false,
            is_static: false,
            is_dead: false,
            loops: 0,
            is_in_switch: false,
            depth: 0,
        };
        self.statements(tree.root_node(), at, None);
        (!self.is_too_deep).then_some(())
    }

    /// Makes a part of each child of the body of a file, or of a `class`.
    pub(super) fn statements(&mut self, body: Node<'_>, at: Context, class: Option<PartId>) {
        for (_, child) in fields(body) {
            let part = self.part(PartKind::Statement, "", child, class);
            let is_top = true;
            self.visit(child, Context { part, is_top, ..at });
        }
    }

    /// Reads the `code` that is in the string or the macro at `node`.
    pub(super) fn embedded(&mut self, code: &str, node: Node<'_>, at: Context) {
        let is_macro = self.outline.family.is_like_c();
        let source = match is_macro {
            true => format!("void _(){{{code}\n;}}"),
            false => code.replace("\\n", "\n"),
        };
        let Some(tree) = syntax::parse(source.as_bytes(), self.outline.family) else {
            return;
        };
        let root = tree.root_node();
        let body = root.child(0).and_then(|own| field(own, &["body"]));
        let mut walk = Walk {
            row: Some(self.row_of(node)),
            outline: self.outline,
            source: &source,
            labels: Vec::new(),
            ..*self
        };
        walk.visit(
            body.filter(|_| is_macro).unwrap_or(root),
            at.with(Role::Read),
        );
        self.is_too_deep = walk.is_too_deep;
    }

    pub(super) fn text(&self, node: Node<'_>) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// What is between the quotes, if the `node` is a string.
    pub(super) fn string(&self, node: Node<'_>) -> Option<&'a str> {
        let last = node.children(&mut node.walk()).last()?;
        let inside = self
            .source
            .get(node.child(0)?.end_byte()..last.start_byte());
        inside.filter(|_| is_among("string template_string string_literal", node.kind()))
    }

    fn row_of(&self, node: Node<'_>) -> usize {
        self.row.unwrap_or(node.start_position().row)
    }

    fn spot(&self, node: Node<'_>, at: Context) -> Spot {
        Spot {
            part: at.part,
            row: self.row_of(node),
            is_dead: at.is_dead,
        }
    }

    pub(super) fn sign(&mut self, sign: Sign, node: Node<'_>, at: Context) {
        let spot = self.spot(node, at);
        self.outline.signs.push((sign, spot));
    }

    pub(super) fn mention(&mut self, term: Term, node: Node<'_>, at: Context) -> Rc<Term> {
        let (term, spot) = (Rc::new(term), self.spot(node, at));
        self.outline.mentions.push(Mention {
            term: term.clone(),
            role: at.role,
            spot,
        });
        term
    }

    pub(super) fn part(
        &mut self,
        kind: PartKind,
        name: &str,
        node: Node<'_>,
        parent: Option<PartId>,
    ) -> PartId {
        let row = self.row_of(node);
        self.outline.parts.push(Part {
            kind,
            name: name.to_owned(),
            parent,
            is_implicit: false,
            file: self.file,
            row,
        })
    }

    pub(super) fn scope_in(&mut self, parent: ScopeId) -> ScopeId {
        self.outline.scopes.push(Scope {
            parent: Some(parent),
            ..Scope::default()
        })
    }

    /// The members of the class that is around a place.
    pub(super) fn class_around(&self, at: Context) -> Option<ScopeId> {
        let mut scopes = self.outline.around(at.scope);
        scopes.find(|&scope| self.outline.scopes[scope].class.is_some())
    }

    /// Notes the signs that a `node` itself has, and gives the context of its children. Gives `None`
    /// if they are too deep.
    pub(super) fn enter(&mut self, node: Node<'_>, mut at: Context) -> Option<Context> {
        let kind = node.kind();
        self.is_too_deep |= at.depth == MAX_DEPTH;
        if self.is_too_deep {
            return None;
        }
        at.depth += 1;
        at.is_top &= is_among(GROUPS, kind) || kind == "decorated_definition";
        let is_loop = is_among(LOOPS, kind) || is_among(COMPREHENSIONS, kind);
        let is_never = kind != "do_statement" && self.truth_of(node) == Some(false);
        at.is_dead |= is_loop && is_never;
        self.sign(Sign::Node(kind), node, at);
        let is_operation = is_among(OPERATIONS, kind);
        for token in node
            .children(&mut node.walk())
            .filter(|own| !own.is_named())
        {
            let word = token.kind();
            let is_sign = kind.starts_with("unary") && is_among("+ -", word);
            let is_keyword = word.starts_with(char::is_alphabetic) && word != "in";
            if is_keyword || (is_operation && !is_sign) {
                self.sign(Sign::Word(word), token, at);
            }
        }
        if is_loop {
            let clauses = fields(node).into_iter();
            let clauses = clauses.filter(|(_, own)| own.kind() == "for_in_clause");
            if at.loops > 0 || clauses.count() > 1 {
                self.sign(Sign::Node("NESTED_LOOP"), node, at);
            }
            at.loops += 1;
        }
        at.is_in_switch = !is_loop && (at.is_in_switch || kind.starts_with("switch"));
        Some(at)
    }

    /// The value of the condition of a `node`, if that is a constant.
    fn truth_of(&self, node: Node<'_>) -> Option<bool> {
        let condition = field(node, &["condition"]).filter(|own| own.byte_range().len() < 16)?;
        match self.text(condition).trim_matches(['(', ')', ' ']) {
            "0" | "false" | "False" | "None" => Some(false),
            "1" | "true" | "True" => Some(true),
            _ => None,
        }
    }

    /// Reads a `node`, and gives what it names.
    pub(super) fn visit(&mut self, node: Node<'_>, at: Context) -> Rc<Term> {
        let term = deeper(|| {
            if at.is_top && self.is_main_guard(node) {
                return self.main_guard(node, at);
            }
            if self.read_definition(node, at) {
                return None;
            }
            let at = self.enter(node, at)?;
            self.expression(node, at)
        });
        term.unwrap_or_else(|| Rc::new(Term::Unknown))
    }

    fn is_main_guard(&self, node: Node<'_>) -> bool {
        let is_guard = |own| {
            let bare = self.text(own).replace(['(', ')', ' ', '"', '\''], "");
            is_among("__name__==__main__ __main__==__name__", &bare)
        };
        node.kind() == "if_statement" && field(node, &["condition"]).is_some_and(is_guard)
    }

    /// Reads `if __name__ == "__main__":`, which is no conditional of the student's. In a file that
    /// is only loaded, it never runs.
    fn main_guard(&mut self, node: Node<'_>, mut at: Context) -> Option<Rc<Term>> {
        at.is_top = false;
        at.depth += 1;
        if let Some(otherwise) = field(node, &["alternative"]) {
            self.visit(otherwise, at);
        }
        if self.is_loaded {
            at.scope = self.scope_in(at.scope);
            at.part = self.part(PartKind::Statement, "", node, Some(at.part));
        }
        self.visit(field(node, &["consequence"])?, at);
        None
    }

    fn expression(&mut self, node: Node<'_>, at: Context) -> Option<Rc<Term>> {
        let (kind, read) = (node.kind(), at.with(Role::Read));
        let term = match kind {
            _ if is_among(NAMES, kind) => return Some(self.name(self.text(node), node, at)),
            _ if is_among(MEMBERS, kind) => return self.member(node, at),
            _ if is_among(CALLS, kind) => return self.call(node, at),
            "qualified_identifier" => return self.qualified(None, node, at),
            "subscript" | "subscript_expression" | "array_access" => return self.item(node, at),
            "parenthesized_expression" | "template_function" | "template_type" | "generic_type" => {
                let children = fields(node);
                let term = self.visit(children.first()?.1, at);
                self.each(&children[1..], read);
                return Some(term);
            }
            "this" => Term::Own(self.class_around(at)),
            "primitive_type" => {
                self.name(self.text(node), node, read);
                Term::Literal
            }
            "object" => {
                // What a module exports is no dictionary.
                let is_shorthand = |own: &(_, Node<'_>)| own.1.kind().starts_with("shorthand");
                if !fields(node).first().is_some_and(is_shorthand) {
                    self.sign(Sign::Node("OBJECT"), node, at);
                }
                self.children(node, read);
                Term::Own(None)
            }
            // An annotation in Python does nothing, and the others name no value.
            "type" | "package_declaration" | "preproc_defined" => return None,
            "keyword_argument" => return Some(self.visit(field(node, &["value"])?, at)),
            "break_statement" | "continue_statement" => {
                let leaves_loop = !at.is_in_switch || !fields(node).is_empty();
                if kind == "break_statement" && leaves_loop {
                    self.sign(Sign::Node("LOOP_BREAK"), node, at);
                }
                return None;
            }
            "labeled_statement" => {
                let children = fields(node);
                self.labels.push(self.text(children.first()?.1).to_owned());
                self.each(&children[1..], read);
                return None;
            }
            "goto_statement" => {
                let label = self.text(field(node, &["label"])?);
                if self.labels.iter().any(|own| own == label) {
                    self.sign(Sign::Node("BACKWARD_GOTO"), node, at);
                }
                return None;
            }
            "update_expression" => {
                self.each(&fields(node), at.with(Role::Written));
                return None;
            }
            // A call that is a whole statement is made for what it changes, as `seen.add(x)` is.
            "expression_statement" => {
                for (_, child) in fields(node) {
                    let is_call = is_among(CALLS, child.kind());
                    self.visit(
                        child,
                        if is_call {
                            at.with(Role::Written)
                        } else {
                            read
                        },
                    );
                }
                return None;
            }
            _ if is_among(COMPREHENSIONS, kind) => {
                let scope = self.scope_in(at.scope);
                self.children(node, Context { scope, ..read });
                Term::Literal
            }
            _ => {
                self.children(node, read);
                is_among(LITERALS, kind).then_some(Term::Literal)?
            }
        };
        Some(Rc::new(term))
    }

    pub(super) fn each(&mut self, children: &[(&str, Node<'_>)], at: Context) {
        for &(_, child) in children {
            self.visit(child, at);
        }
    }

    fn children(&mut self, node: Node<'_>, mut at: Context) {
        let (kind, truth) = (node.kind(), self.truth_of(node));
        let is_block = is_among("block statement_block compound_statement", kind);
        let was_dead = at.is_dead;
        for (name, child) in fields(node) {
            // `#if 0` is a comment.
            if kind == "preproc_if" && truth == Some(name == "alternative") {
                continue;
            }
            if is_among("labeled_statement case_statement", child.kind()) {
                at.is_dead = was_dead;
            }
            let mut own = at;
            own.is_dead |= truth.is_some_and(|truth| match name {
                "consequence" => !truth,
                name => name == "alternative" && truth,
            });
            if at.is_top {
                let class = self.outline.parts[at.part].parent;
                own.part = self.part(PartKind::Statement, "", child, class);
            }
            self.visit(child, own);
            at.is_dead |= is_block && child.kind() == "return_statement";
        }
    }

    pub(super) fn name(&mut self, name: &str, node: Node<'_>, at: Context) -> Rc<Term> {
        // In `sum = sum(xs)`, the second `sum` is still Python's.
        let is_in_order = self.outline.family == Family::Python
            && self.outline.parts[at.part].kind == PartKind::Statement
            && (at.loops == 0 || matches!(at.role, Role::Called(_)));
        let term = Term::Name {
            name: name.to_owned(),
            scope: at.scope,
            part: at.part,
            order: is_in_order.then_some(self.outline.mentions.len()),
        };
        self.mention(term, node, at)
    }

    fn member(&mut self, node: Node<'_>, mut at: Context) -> Option<Rc<Term>> {
        let children = fields(node);
        let [(_, receiver), .., (_, name)] = children[..] else {
            return Some(self.visit(children.first()?.1, at));
        };
        if node.kind() == "method_reference" {
            at.role = Role::Called(None);
        }
        let role = match at.role {
            Role::Written => Role::Written,
            Role::Called(_) if is_among("call apply bind", self.text(name)) => Role::Called(None),
            _ => Role::Read,
        };
        let mut receiver = self.visit(receiver, at.with(role));
        // What a smart pointer or an iterator leads to is not of its type.
        if field(node, &["operator"]).is_some_and(|own| own.kind() == "->")
            && !matches!(*receiver, Term::Own(_))
        {
            receiver = Rc::new(Term::Unknown);
        }
        self.qualified(Some(receiver), name, at)
    }

    /// Reads a `name` that may have several parts, as `std::ranges::sort` has, after its `owner`.
    fn qualified(
        &mut self,
        owner: Option<Rc<Term>>,
        name: Node<'_>,
        mut at: Context,
    ) -> Option<Rc<Term>> {
        let read = at.with(Role::Read);
        if let Some(rest) = field(name, &["name"]) {
            at = self.enter(name, at)?;
            if let Some(arguments) = field(name, &["arguments"]) {
                self.visit(arguments, read);
            }
            let owner = match field(name, &["scope"]) {
                Some(scope) => self.qualified(owner, scope, read),
                None => owner,
            };
            return deeper(|| self.qualified(owner, rest, at));
        }
        Some(match owner {
            Some(owner) => self.mention(Term::Member(owner, self.text(name).into()), name, at),
            None => self.name(self.text(name), name, at),
        })
    }

    /// Reads `table[key]`, which names a member in `xs["sort"]`.
    fn item(&mut self, node: Node<'_>, at: Context) -> Option<Rc<Term>> {
        let children = fields(node);
        let (&(_, table), keys) = children.split_first()?;
        let is_written = at.role == Role::Written;
        let owner = self.visit(table, if is_written { at } else { at.with(Role::Read) });
        self.each(keys, at.with(Role::Read));
        let key = self.string(keys.first()?.1)?;
        let is_namespace = |end: &&str| self.text(table).ends_with(end);
        match self.outline.family {
            Family::JavaScript => Some(self.mention(Term::Member(owner, key.into()), node, at)),
            Family::Python if NAMESPACES.iter().any(is_namespace) => Some(self.name(key, node, at)),
            _ => None,
        }
    }

    fn call(&mut self, node: Node<'_>, at: Context) -> Option<Rc<Term>> {
        let read = at.with(Role::Read);
        let mut arguments = Vec::new();
        let (mut callee, mut receiver) = (None, None);
        for (name, child) in fields(node) {
            match name {
                "function" | "constructor" | "type" | "name" => callee = Some(child),
                "object" => receiver = Some(child),
                "arguments" if child.kind().starts_with("argument") => {
                    arguments.extend(fields(child).into_iter().map(|(_, own)| own));
                }
                "arguments" => arguments.push(child),
                _ => _ = self.visit(child, read),
            }
        }
        let callee = callee?;
        let is_spread =
            |own: &Node<'_>| own.kind().contains("splat") || own.kind().contains("spread");
        let count = (!arguments.iter().any(is_spread)).then_some(arguments.len());
        let is_new = node.kind().starts_with("new") || node.kind().contains("creation");
        let called = at.with(if is_new {
            Role::Read
        } else {
            Role::Called(count)
        });
        let term = match receiver {
            Some(receiver) => {
                let owner = self.visit(receiver, read);
                self.qualified(Some(owner), callee, called)?
            }
            None => self.visit(callee, called),
        };
        if let (Role::Written, Term::Member(owner, _)) = (at.role, &*term) {
            let (term, role, spot) = (owner.clone(), at.role, self.spot(node, at));
            self.outline.mentions.push(Mention { term, role, spot });
        }
        let passed = at.with(Role::Passed);
        let values = Vec::from_iter(arguments.iter().map(|&own| self.visit(own, passed)));

        let name = match &*term {
            Term::Name { name, .. } | Term::Member(_, name) => name,
            _ => callee.kind(),
        };
        // A lambda recurses by being given itself.
        let is_itself = |own: &Node<'_>| self.text(*own) == self.text(callee);
        if receiver.is_none()
            && !is_new
            && arguments.first().is_some_and(is_itself)
            && self.outline.family != Family::Java
        {
            self.sign(Sign::Node("RECURSION"), node, at);
        }
        let position = usize::from(name == "getattr");
        match arguments.get(position).and_then(|&own| self.string(own)) {
            Some(member) if is_among(GETTERS, name) => {
                let owner = values[..position].first().cloned();
                let owner = owner.unwrap_or_else(|| Rc::new(Term::Unknown));
                let term = Term::Member(owner, member.to_owned());
                return Some(self.mention(term, node, at.with(Role::Called(None))));
            }
            _ if self.outline.family.is_like_c() => {}
            Some(module) if is_among(IMPORTERS, name) => {
                return self.imported(&self.path_of(module), node, read);
            }
            Some(code) if is_among(EVALUATORS, name) => self.embedded(code, node, read),
            _ => {}
        }
        Some(Rc::new(match is_new {
            true => Term::Instance(term),
            false => Term::Result(term),
        }))
    }
}
