//! The half of the [`Walk`] that reads what defines names: variables, functions, classes, macros and
//! imports.
//!
//! A block makes no scope of its own. A variable that hides a library's name somewhere in a function
//! is taken to hide it in all of that function.

use std::ops::RangeInclusive;
use std::rc::Rc;

use engine::spec::interface::Family;
use support::stack::deeper;

use super::outline::DefinitionKind::{self, Variable};
use super::outline::{Dialect, PartId, PartKind, Role, ScopeId, Sign, Term, Wildcard, is_among};
use super::walk::{Context, LOOPS, MEMBERS, NAMES, Walk};
use crate::syntax::{Node, field, fields};

const FUNCTIONS: &str = "function_definition function_declaration generator_function_declaration \
    method_definition method_declaration constructor_declaration compact_constructor_declaration";
const LAMBDAS: &str =
    "lambda lambda_expression arrow_function function_expression generator_function";
const CLASSES: &str = "class_definition class_declaration class interface_declaration \
    enum_declaration record_declaration class_specifier struct_specifier union_specifier";
const IMPORTS: &str = "import_statement import_from_statement import_declaration";
/// The nodes that declare what is in their [`TARGETS`].
const DECLARATIONS: &str = "assignment augmented_assignment named_expression as_pattern \
    for_statement for_in_clause for_in_statement enhanced_for_statement for_range_loop \
    variable_declarator local_variable_declaration field_declaration constant_declaration \
    declaration type_definition alias_declaration enumerator enum_constant resource \
    catch_formal_parameter parameter_declaration field_definition pair catch_clause except_clause \
    assignment_expression augmented_assignment_expression namespace_alias_definition";
const TARGETS: [&str; 7] = [
    "declarator",
    "name",
    "alias",
    "left",
    "parameter",
    "property",
    "key",
];
/// The nodes that declare all the names in them.
const PATTERNS: &str = "case_pattern type_pattern record_pattern_component \
    type_parameter_declaration lambda_capture_initializer";
/// In a pattern, a node whose kind has one of these in it is declared too.
const HOLDERS: &str =
    "identifier pattern parameter declarator dotted_name attribute member subscript tuple";
const MODIFIERS: &str = "modifiers type_qualifier storage_class_specifier";
/// The methods that a language calls by itself, beside those whose names are no plain words.
const IMPLICIT: &str = "constructor toString valueOf equals hashCode begin end";

impl Walk<'_> {
    /// Reads a `node` if it defines names, and says whether it does.
    pub(super) fn read_definition(&mut self, node: Node<'_>, at: Context) -> bool {
        let kind = node.kind();
        let has_body = || field(node, &["body"]).is_some();
        match kind {
            _ if is_among(FUNCTIONS, kind) => return self.function(node, at).is_some(),
            _ if is_among(LAMBDAS, kind) => self.function_body(node, at),
            _ if is_among(CLASSES, kind) && has_body() => _ = self.class(node, at),
            // The body of an anonymous class.
            "class_body" => _ = self.class(node, at),
            _ if is_among(IMPORTS, kind) => self.import(node, at),
            "preproc_include" => _ = self.include(node, at),
            "using_declaration" if self.outline.family == Family::Cpp => _ = self.using(node, at),
            "preproc_def" | "preproc_function_def" => _ = self.macro_definition(node, at),
            "decorated_definition" => {
                // A decorator runs if what it decorates does.
                let (part, mut children) = (self.outline.parts.next_idx(), fields(node));
                let definition = children.split_off(children.len().saturating_sub(1));
                self.each(&definition, at);
                let part = part.min(self.outline.parts.last_idx());
                self.each(&children, Context { part, ..at });
            }
            "global_statement" | "nonlocal_statement" => {
                self.enter(node, at);
                for (_, name) in fields(node) {
                    let name = self.text(name).to_owned();
                    self.outline.scopes[at.scope].shared.insert(name);
                }
            }
            "lexical_declaration" => {
                let is_constant = self.text(node).starts_with("const");
                let at = self.enter(node, Context { is_constant, ..at });
                at.inspect(|&at| self.each(&fields(node), at));
            }
            "namespace_definition" => {
                let name = field(node, &["name"]).map_or("", |name| self.text(name));
                self.outline.modules.insert(name.to_owned(), self.file);
                return false;
            }
            "pair" if self.outline.family == Family::Python => return false,
            "instanceof_expression" => {
                field(node, &["name"]).inspect(|&name| self.declare(name, None, at));
                return false;
            }
            _ if is_among(PATTERNS, kind) => self.declare(node, None, at),
            _ if is_among(DECLARATIONS, kind) && field(node, &TARGETS).is_some() => {
                self.declare(node, None, at);
            }
            _ => return false,
        }
        true
    }

    /// Declares the names in a pattern, a declarator or a declaration, which are given this `value`.
    fn declare(&mut self, node: Node<'_>, value: Option<Rc<Term>>, at: Context) {
        let kind = node.kind();
        let is_name = is_among(NAMES, kind) || kind.ends_with("property_identifier");
        if is_name || kind == "shorthand_property_identifier_pattern" {
            self.variable(self.text(node), node, value, at);
        } else if let Some(member) = self.member_name(node) {
            (self.outline).define(member, Variable, None, at.part, value);
            self.visit(node, at.with(Role::Written));
        } else if kind.starts_with("subscript") || is_among("array_access pointer_expression", kind)
        {
            self.visit(node, at.with(Role::Written));
        } else if !self.is_prototype(node, at) {
            deeper(|| self.declaration(node, value, at));
        }
    }

    fn variable(&mut self, name: &str, node: Node<'_>, value: Option<Rc<Term>>, at: Context) {
        let outline = &mut *self.outline;
        let mut scope = at.scope;
        if at.role == Role::Written || outline.scopes[scope].shared.contains(name) {
            let is_known = |own| !outline.defined(own, name).is_empty();
            // A script makes a global of a name that is assigned and never declared.
            let is_new = outline.family.is_script() && !outline.around(scope).any(is_known);
            self.name(name, node, at.with(Role::Written));
            if !is_new {
                return;
            }
            scope = ScopeId::new(self.file);
        }
        let id = (self.outline).define(name, Variable, Some(scope), at.part, value);
        let is_script = self.outline.family.is_script();
        let definition = &mut self.outline.definitions[id];
        definition.is_constant = at.is_constant || (is_script && definition.is_constant);
        definition.is_static = at.is_static;
        let has_no_value = definition.parts.len() == 1 || definition.is_replaced;
        definition.is_replaced = is_script && scope == self.file && at.is_dead && has_no_value;
    }

    /// The name of the member, if the `node` is `object.member` or JavaScript's `object["member"]`.
    fn member_name<'s>(&self, node: Node<'_>) -> Option<&'s str>
    where
        Self: 's,
    {
        let last = || Some(fields(node).pop()?.1);
        match node.kind() {
            kind if is_among(MEMBERS, kind) => Some(self.text(last()?)),
            "subscript_expression" => self.string(last()?),
            _ => None,
        }
    }

    /// Whether the `node` only announces a function. `vector<int> sums(n);` looks as if it did.
    fn is_prototype(&self, node: Node<'_>, at: Context) -> bool {
        let is_plain = |own: Node<'_>| own.kind() != "parenthesized_declarator";
        if node.kind() != "function_declarator"
            || !field(node, &["declarator"]).is_some_and(is_plain)
        {
            return false;
        }
        let is_word = |&(_, own): &(_, Node<'_>)| matches!(fields(own)[..], [(_, only)] if only.kind() == "type_identifier");
        let parameters = field(node, &["parameters"]).map_or(Vec::new(), fields);
        let is_local = self.outline.parts[at.part].kind == PartKind::Function;
        self.outline.family == Family::C
            || !(is_local || (!parameters.is_empty() && parameters.iter().all(is_word)))
    }

    fn declaration(
        &mut self,
        node: Node<'_>,
        mut value: Option<Rc<Term>>,
        at: Context,
    ) -> Option<()> {
        let (kind, children) = (node.kind(), fields(node));
        let mut at = self.enter(node, at)?;
        let mut read = at.with(Role::Read);
        read.scope = read.outer.take().unwrap_or(at.scope);
        let is_assignment = kind.ends_with("assignment_expression");
        if is_assignment || is_among(DECLARATIONS, kind) {
            at.role = if is_assignment {
                Role::Written
            } else {
                Role::Read
            };
        }
        let has_modifier = |words: &str| {
            let modifiers = children
                .iter()
                .filter(|own| is_among(MODIFIERS, own.1.kind()));
            let mut written = modifiers.flat_map(|own| self.text(own.1).split_whitespace());
            written.any(|word| is_among(words, word))
        };
        at.is_static |= kind == "field_declaration" && has_modifier("static");
        at.is_constant |= has_modifier("const constexpr final")
            || is_among(
                "type_definition alias_declaration enumerator enum_constant",
                kind,
            );

        let target = TARGETS
            .into_iter()
            .find(|&name| field(node, &[name]).is_some());
        let given = field(node, &["value", "right", "default_value"]);
        let is_loop = is_among(LOOPS, kind) || kind == "for_in_clause";
        if let Some(own_type) = field(node, &["type"]) {
            let term = self.visit(own_type, read);
            value = match *term {
                Term::Unknown => None,
                Term::Literal => Some(term),
                _ if self.text(own_type) == "var" => None,
                _ => Some(Rc::new(Term::Instance(term))),
            };
        }
        match given {
            Some(function) if is_among(LAMBDAS, function.kind()) && !is_loop => {
                let target = field(node, &TARGETS)?;
                let member = self.member_name(target);
                let is_member = member.is_some() || kind == "pair";
                let name = member.unwrap_or(self.text(target));
                let scope = (!is_member).then_some(at.scope);
                let part = self.define_function(name, scope, function, read);
                self.outline.parts[part].is_implicit |= kind == "pair";
                self.function_body(function, Context { part, ..read });
                return None;
            }
            // What a loop goes over is worked out once, outside it.
            Some(items) if is_loop => {
                let loops = read.loops.saturating_sub(1);
                self.visit(items, Context { loops, ..read });
            }
            Some(given) => {
                let term = self.visit(given, read);
                let is_nothing = is_among("none null", given.kind());
                value = value.or((!is_nothing).then_some(term));
            }
            None if kind == "function_declarator" || kind.contains("pattern") => {
                value = value.filter(|_| kind == "object_pattern");
            }
            None => {}
        }

        for (name, child) in children {
            let is_pattern =
                child.kind() != "type_identifier" || kind.starts_with("type_parameter");
            let is_pattern = is_pattern && HOLDERS.split(' ').any(|own| child.kind().contains(own));
            match name {
                "type" => {}
                _ if Some(child) == given => {}
                "key" if kind == "pair" => {
                    let name = self.string(child).unwrap_or(self.text(child));
                    (self.outline).define(name, Variable, None, at.part, value.clone());
                    self.visit(child, read);
                }
                _ if kind == "object_pattern" => self.destructure(child, value.clone(), at),
                _ if target.map_or(is_pattern, |target| target == name) => {
                    self.declare(child, value.clone(), at);
                }
                _ => _ = self.visit(child, read),
            }
        }
        None
    }

    /// Reads one `entry` of `{ sqrt, max: most } = Math`.
    fn destructure(&mut self, entry: Node<'_>, owner: Option<Rc<Term>>, at: Context) {
        let key = field(entry, &["key", "left"]).unwrap_or(entry);
        let term = owner.map(|owner| Term::Member(owner, self.text(key).to_owned()));
        let value = term.map(|term| self.mention(term, key, at.with(Role::Read)));
        self.declare(field(entry, &["value"]).unwrap_or(entry), value, at);
    }

    /// Reads the definition of a function, unless it is the use of a macro that looks like one.
    fn function(&mut self, node: Node<'_>, mut at: Context) -> Option<()> {
        let (mut name, _) = head_of(node);
        while let Some(qualified) = name.filter(|own| own.kind() == "qualified_identifier") {
            // The method of a C++ class may be defined outside it.
            let class =
                field(qualified, &["scope"]).map(|own| field(own, &["name"]).unwrap_or(own));
            let members = self
                .outline
                .members_of(class.map_or("", |own| self.text(own)));
            at.scope = members.unwrap_or(at.scope);
            name = field(qualified, &["name"]);
        }
        let name = self.text(name?);
        if self.outline.macro_named(name).is_some() && field(node, &["type"]).is_none() {
            return None;
        }
        let class = self.outline.scopes[at.scope].class;
        let is_constructor = class.is_some_and(|class| self.outline.parts[class].name == name);
        let is_in_object = node.kind() == "method_definition" && class.is_none();
        if at.is_top && at.scope == self.file && self.outline.family.is_script() {
            for earlier in self
                .outline
                .defined(at.scope, name)
                .last()
                .copied()
                .into_iter()
            {
                self.outline.definitions[earlier].is_replaced = true;
            }
        }
        // The name of a constructor means its class.
        let name = if is_constructor { "constructor" } else { name };
        let part = self.define_function(name, (!is_in_object).then_some(at.scope), node, at);
        self.outline.parts[part].is_implicit |= is_in_object;
        self.labels.clear();
        self.function_body(node, Context { part, ..at });
        Some(())
    }

    fn define_function(
        &mut self,
        name: &str,
        scope: Option<ScopeId>,
        node: Node<'_>,
        at: Context,
    ) -> PartId {
        let class = scope.and_then(|scope| self.outline.scopes[scope].class);
        let part = self.part(PartKind::Function, name, node, class.or(Some(at.part)));
        let is_special = name.starts_with("__") && name.ends_with("__")
            || name.contains(|own: char| !own.is_alphanumeric() && !"_#$".contains(own))
            || is_among(IMPLICIT, name);
        self.outline.parts[part].is_implicit = class.is_some() && is_special;
        let mut arity = self.arity(node);
        if class.is_some() && self.outline.family == Family::Python {
            arity = arity.start().saturating_sub(1)..=*arity.end();
        }
        (self.outline).define(name, DefinitionKind::Function(arity), scope, part, None);
        part
    }

    /// How many arguments the `function` takes.
    fn arity(&self, function: Node<'_>) -> RangeInclusive<usize> {
        let Some(list) = head_of(function).1 else {
            return 0..=0;
        };
        if list.kind() == "identifier" {
            return 1..=1;
        }
        let mut texts = Vec::from_iter(fields(list).into_iter().map(|(_, own)| self.text(own)));
        texts.retain(|text| !is_among("void * /", text));
        let is_many = |text: &str| text.starts_with('*') || text.contains("...");
        let needed = texts
            .iter()
            .filter(|text| !is_many(text) && !text.contains('='));
        let has_many = texts.iter().any(|text| is_many(text)) || self.text(list).contains("...");
        needed.count()..=if has_many { usize::MAX } else { texts.len() }
    }

    /// Reads the parameters and the body of a function or a lambda, in a scope of their own.
    fn function_body(&mut self, node: Node<'_>, outside: Context) {
        let Some(mut at) = self.enter(node, outside.with(Role::Read)) else {
            return;
        };
        at.scope = self.scope_in(outside.scope);
        (at.is_constant, at.is_static) = (false, false);
        if self.outline.parts[at.part].row == node.start_position().row {
            (at.loops, at.is_dead) = (0, false);
        }
        let name = field(node, &["name"]).filter(|_| is_among(LAMBDAS, node.kind()));
        if let Some(name) = name {
            at.part = self.define_function(self.text(name), Some(at.scope), node, at);
            self.outline.parts[at.part].is_implicit = true;
        }
        if let Some(list) = head_of(node).1 {
            let class = self.outline.scopes[outside.scope]
                .class
                .map(|_| outside.scope);
            let first = fields(list).first().map(|&(_, own)| self.text(own));
            if let Some(own @ ("self" | "cls")) = first {
                let value = Rc::new(Term::Own(class));
                (self.outline).define(own, Variable, Some(at.scope), at.part, Some(value));
            }
            let outer = Some(outside.scope);
            self.declare(list, None, Context { outer, ..at });
        }
        let is_head = |name: &str| is_among("name declarator parameters parameter", name);
        let mut rest = fields(node);
        rest.retain(|(name, _)| !is_head(name));
        self.each(&rest, at);
    }

    fn class(&mut self, node: Node<'_>, outside: Context) -> Option<()> {
        let name = field(node, &["name"]).map_or("", |own| self.text(own));
        let body = field(node, &["body"]).unwrap_or(node);
        let part = self.part(PartKind::Class, name, node, Some(outside.part));
        let mut at = self.enter(
            node,
            Context {
                part,
                ..outside.with(Role::Read)
            },
        )?;
        let scope = self.scope_in(at.scope);
        self.outline.scopes[scope].class = Some(part);
        let kind = DefinitionKind::Class(scope);
        (self.outline).define(name, kind, Some(at.scope), part, None);
        // A class with no name, or in a `typedef`, is used through what is around it.
        self.outline.parts[part].is_implicit =
            name.is_empty() || !outside.is_top && self.outline.family.is_like_c();

        let mut is_called_back = name.is_empty();
        for (field, child) in if body == node {
            Vec::new()
        } else {
            fields(node)
        } {
            let is_base = is_among("superclasses superclass interfaces", field)
                || is_among("class_heritage base_class_clause", child.kind());
            is_called_back |= is_base;
            match field {
                "name" | "body" => {}
                "parameters" => self.declare(child, None, Context { scope, ..at }),
                _ => _ = self.visit(child, at),
            }
        }
        at.scope = scope;
        self.statements(body, at, Some(part));

        // A library may call any method of a class that extends one of its own.
        let later = self.outline.parts.iter_mut().skip(part.index());
        let mut has_methods = false;
        for method in later.filter(|own| own.parent == Some(part) && own.kind == PartKind::Function)
        {
            method.is_implicit |= is_called_back && method.name != "main";
            has_methods = true;
        }
        let is_data = is_among(
            "struct_specifier union_specifier enum_declaration",
            node.kind(),
        );
        if !name.is_empty() && (has_methods || !is_data) {
            self.sign(Sign::Node("CLASS"), node, at);
        }
        None
    }

    fn macro_definition(&mut self, node: Node<'_>, at: Context) -> Option<()> {
        let name = self.text(field(node, &["name"])?);
        let part = self.part(PartKind::Macro, name, node, Some(at.part));
        let file = Some(ScopeId::new(self.file));
        (self.outline).define(name, DefinitionKind::Macro, file, part, None);
        let scope = self.scope_in(at.scope);
        let at = self.enter(node, Context { part, scope, ..at })?;
        field(node, &["parameters"]).inspect(|&list| self.declare(list, None, at));
        self.embedded(self.text(field(node, &["value"])?), node, at);
        None
    }

    /// The parts of the name of a `module`. Of a file's path, only the stem counts.
    pub(super) fn path_of(&self, module: &str) -> Vec<String> {
        if self.outline.family == Family::JavaScript {
            let is_file = module.starts_with('.');
            let mut parts = module.trim_start_matches("node:").split('/');
            let name = if is_file {
                parts.next_back()
            } else {
                parts.next()
            };
            return Vec::from_iter(
                name.and_then(|own| own.split('.').next())
                    .map(str::to_owned),
            );
        }
        let parts = module
            .split('.')
            .map(str::trim)
            .filter(|own| !own.is_empty());
        parts.map(str::to_owned).collect()
    }

    /// Notes an import of what has this `path`, and mentions each module on the way.
    pub(super) fn imported(
        &mut self,
        path: &[String],
        node: Node<'_>,
        at: Context,
    ) -> Option<Rc<Term>> {
        self.sign(Sign::Import(path.to_vec()), node, at);
        let mut term = self.mention(Term::Module(path.first()?.clone()), node, at);
        for name in path[1..].iter().take(16) {
            term = self.mention(Term::Member(term, name.clone()), node, at);
        }
        Some(term)
    }

    /// Makes a part that gives a `name` to what `read` gives. The name `*` stands for all its members.
    fn bind(
        &mut self,
        name: &str,
        node: Node<'_>,
        at: Context,
        read: impl FnOnce(&mut Self, Context) -> Option<Rc<Term>>,
    ) {
        let part = self.part(PartKind::Import, name, node, Some(at.part));
        // One in `try` or under the guard of `__main__` is a part of that statement.
        self.outline.parts[part].is_implicit = !at.is_top;
        if at.is_top {
            self.outline.parts[part].parent = None;
        }
        let value = read(
            self,
            Context {
                part,
                ..at.with(Role::Read)
            },
        );
        let kind = DefinitionKind::Import;
        let definition = (self.outline).define(name, kind, Some(at.scope), part, value.clone());
        if let Some(module) = value.filter(|_| name == "*") {
            self.outline.wildcards.push(Wildcard { module, definition });
        }
    }

    fn import(&mut self, node: Node<'_>, at: Context) {
        let module = field(node, &["module_name", "source"]);
        let from = module.map(|own| self.path_of(self.string(own).unwrap_or(self.text(own))));
        let mut entries = fields(node);
        entries.retain(|&(_, own)| Some(own) != module && own.kind() != "asterisk");
        let is_wildcard = self.text(node).trim_end_matches([';', ' ']).ends_with('*');
        if entries.is_empty() {
            let path = from.clone().unwrap_or_default();
            self.bind("", node, at, |walk, at| walk.imported(&path, node, at));
        }
        while let Some((_, entry)) = entries.pop() {
            let kind = entry.kind();
            if is_among("import_clause named_imports", kind) {
                entries.extend(fields(entry));
                continue;
            }
            let is_whole = is_among("wildcard_import namespace_import", kind)
                || (kind == "identifier" && module.is_some());
            let own = field(entry, &["name"]).filter(|_| kind != "scoped_identifier");
            let written = self.text(own.unwrap_or(entry));
            let mut path = from.clone().unwrap_or_default();
            path.extend(if is_whole {
                Vec::new()
            } else {
                self.path_of(written)
            });
            let alias = field(entry, &["alias"]).map(|own| self.text(own));
            // Python's `import os.path` gives the name `os`.
            let gives_root = kind == "dotted_name" && module.is_none();
            let name = match alias {
                Some(alias) => alias,
                None if is_wildcard => "*",
                None if gives_root => written.split('.').next().unwrap_or(written),
                None => written.rsplit(['.', ' ']).next().unwrap_or(written),
            };
            self.bind(name, entry, at, |walk, at| {
                let term = walk.imported(&path, entry, at);
                if gives_root {
                    Some(Rc::new(Term::Module(name.into())))
                } else {
                    term
                }
            });
        }
    }

    fn include(&mut self, node: Node<'_>, at: Context) -> Option<()> {
        let path = self
            .text(field(node, &["path"])?)
            .trim_matches(['<', '>', '"']);
        let header = [path.to_owned()];
        self.bind("*", node, at, |walk, at| walk.imported(&header, node, at));
        None
    }

    /// Reads `using std::sort;` or `using namespace std;`.
    fn using(&mut self, node: Node<'_>, at: Context) -> Option<()> {
        let (_, named) = fields(node).pop()?;
        let name = match self.text(node).contains("namespace") {
            true => "*",
            false => self.text(named).rsplit(':').next()?.trim(),
        };
        self.bind(name, node, at, |walk, at| Some(walk.visit(named, at)));
        None
    }
}

/// The name and the parameters of a `function`. In C they are inside its declarator.
fn head_of(function: Node<'_>) -> (Option<Node<'_>>, Option<Node<'_>>) {
    let inner = |own: Node<'_>| match own.kind() {
        "reference_declarator" => "",
        _ => "declarator",
    };
    let mut node = function;
    loop {
        if let Some(parameters) = field(node, &["parameters", "parameter"]) {
            return (field(node, &["name", "declarator"]), Some(parameters));
        }
        match fields(node)
            .into_iter()
            .find(|(name, _)| *name == inner(node))
        {
            Some((_, child)) => node = child,
            None => return (field(function, &["name"]), None),
        }
    }
}
