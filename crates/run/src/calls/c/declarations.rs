//! The functions, methods and structs that a source of C or C++ declares, read from its syntax tree.

use std::collections::HashMap;
use std::iter::zip;
use std::ops::Range;

use engine::spec::languages::Hook;
use tree_sitter::Node;

use crate::syntax::{descendants, parse};

/// Declarations inside more namespaces, classes and conditions than these are not looked for.
const MAX_DEPTH: usize = 16;

/// One step from a declared name towards its base type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Level {
    Pointer,
    /// An array, with whatever stands in its brackets.
    Array(String),
}

/// A parameter, a field or a result, with every alias in its type written out.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    pub name: String,
    /// Its type without `const`, stars and brackets, such as `unsigned long` or `vector<int>`.
    pub base: String,
    /// The levels, from the name outwards. `char *words[9]` is an array, and then a pointer.
    pub levels: Vec<Level>,
    pub is_const: bool,
    pub is_reference: bool,
    pub has_default: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    /// The namespaces around it, each with `::` after it.
    pub path: String,
    /// The class that it is a method or a constructor of.
    pub class: Option<String>,
    /// The names of the template parameters in scope.
    pub generics: Vec<String>,
    pub parameters: Vec<Declared>,
    pub result: Declared,
    /// What its body shows, unless it is only a prototype.
    pub(super) body: Option<Body>,
    /// Its text up to its body, on one line.
    pub heading: String,
    /// The place of all of it in its source.
    pub span: Range<usize>,
}

/// What tells the meaning of a number that a function returns.
#[derive(Clone, Debug, Default)]
pub(super) struct Body {
    /// The variables and functions that its `return` statements name.
    pub returned: Vec<String>,
    /// Whether one of those statements gives a negative constant.
    pub returns_negative: bool,
    /// The names that stand in the brackets of an array.
    pub indices: Vec<String>,
}

impl Function {
    fn is_prototype_of(&self, other: &Self) -> bool {
        let shape = |own: &Self| {
            let levels = own
                .parameters
                .iter()
                .map(|one| (one.base.clone(), one.levels.len()));
            (own.path.clone(), own.class.clone(), Vec::from_iter(levels))
        };
        self.body.is_none() && self.name == other.name && shape(self) == shape(other)
    }

    /// The constructor that a `class` has if it declares none.
    pub(super) fn default_constructor(class: &str) -> Self {
        Self {
            name: class.to_owned(),
            heading: format!("{class}()"),
            ..Self::default()
        }
    }
}

/// All that some sources declare.
#[derive(Default)]
pub struct Declarations {
    pub functions: Vec<Function>,
    /// The fields of each struct and class.
    pub structs: HashMap<String, Vec<Declared>>,
    /// The number of template parameters of each class, by its name with its namespaces.
    pub classes: Vec<(String, usize)>,
    /// What each `typedef` and `using` stands for.
    pub aliases: HashMap<String, Declared>,
}

/// What encloses a declaration.
#[derive(Clone, Default)]
struct Scope {
    path: String,
    class: Option<String>,
    generics: Vec<String>,
    depth: usize,
}

impl Declarations {
    /// Adds those of a `source` in the language with this `hook`.
    pub fn read(&mut self, source: &[u8], hook: Hook) {
        if let Some(tree) = parse(source, hook) {
            Reader { all: self, source }.visit(tree.root_node(), &Scope::default());
        }
    }

    /// The fields of the struct that is the base type of something `declared`, if it is one.
    pub fn fields(&self, declared: &Declared) -> Option<&[Declared]> {
        let name = declared.base.rsplit([' ', ':']).next()?;
        self.structs.get(name).map(Vec::as_slice)
    }
}

struct Reader<'a> {
    all: &'a mut Declarations,
    source: &'a [u8],
}

impl Reader<'_> {
    fn text(&self, span: Range<usize>) -> String {
        let text = String::from_utf8_lossy(&self.source[span]);
        Vec::from_iter(text.split_whitespace()).join(" ")
    }

    fn field(&self, node: Node<'_>, name: &str) -> Option<String> {
        Some(self.text(node.child_by_field_name(name)?.byte_range()))
    }

    fn visit(&mut self, node: Node<'_>, outer: &Scope) {
        let mut scope = Scope {
            depth: outer.depth + 1,
            ..outer.clone()
        };
        let name = self.field(node, "name");
        match (node.kind(), name) {
            _ if scope.depth > MAX_DEPTH => return,
            ("function_definition", _) => return self.function(node, outer),
            ("declaration" | "field_declaration", _) => self.function(node, outer),
            ("type_definition", _) => self.type_definition(node),
            ("alias_declaration", Some(name)) => {
                let meant = node.child_by_field_name("type");
                let meant =
                    meant.map(|own| self.declared(own, own.child_by_field_name("declarator")));
                self.all.aliases.extend(meant.map(|own| (name, own)));
            }
            // Any other macro that names a type names a number's.
            ("preproc_def", Some(name)) => {
                let base = self.field(node, "value").filter(|own| own.ends_with('>'));
                let meant = base.map(|base| Declared {
                    base,
                    ..Declared::default()
                });
                self.all.aliases.extend(meant.map(|own| (name, own)));
            }
            ("namespace_definition", Some(name)) => scope.path += &format!("{name}::"),
            ("template_declaration", _) => {
                let list = node.child_by_field_name("parameters");
                let names = list
                    .into_iter()
                    .flat_map(children)
                    .flat_map(|own| own.named_child(0));
                scope
                    .generics
                    .extend(names.map(|own| self.text(own.byte_range())));
            }
            ("struct_specifier" | "class_specifier", Some(name)) => {
                if let Some(fields) = self.fields(node) {
                    self.all.structs.insert(name.clone(), fields);
                    scope.path += &outer
                        .class
                        .as_ref()
                        .map_or(String::new(), |own| format!("{own}::"));
                    self.all
                        .classes
                        .push((format!("{}{name}", scope.path), scope.generics.len()));
                    scope.class = Some(name);
                }
            }
            _ => {}
        }
        children(node).for_each(|child| self.visit(child, &scope));
    }

    fn type_definition(&mut self, node: Node<'_>) {
        let fields = node
            .child_by_field_name("type")
            .and_then(|own| self.fields(own));
        for mut meant in self.each_declared(node) {
            match &fields {
                Some(fields) if meant.levels.is_empty() => {
                    drop(self.all.structs.insert(meant.name, fields.clone()))
                }
                // An enum that is spelt out here is only a number.
                _ if meant.base.contains('{') => {}
                _ => drop(
                    self.all
                        .aliases
                        .insert(std::mem::take(&mut meant.name), meant),
                ),
            }
        }
    }

    /// The fields of a struct, if this is where it is defined.
    fn fields(&self, node: Node<'_>) -> Option<Vec<Declared>> {
        let body = node
            .child_by_field_name("body")
            .filter(|own| own.kind() == "field_declaration_list")?;
        let is_field = |own: &Node<'_>| {
            own.kind() == "field_declaration" && function_declarator(*own).is_none()
        };
        Some(
            children(body)
                .filter(is_field)
                .flat_map(|own| self.each_declared(own))
                .collect(),
        )
    }

    fn each_declared(&self, node: Node<'_>) -> Vec<Declared> {
        let mut cursor = node.walk();
        let declarators = node.children_by_field_name("declarator", &mut cursor);
        declarators
            .map(|own| self.declared(node, Some(own)))
            .collect()
    }

    /// Reads what one `declarator` of a declaration at `node` declares.
    fn declared(&self, node: Node<'_>, mut declarator: Option<Node<'_>>) -> Declared {
        let mut declared = Declared {
            base: self.field(node, "type").unwrap_or("int".to_owned()),
            is_const: children(node).any(|own| own.kind() == "type_qualifier"),
            has_default: node.kind() == "optional_parameter_declaration",
            ..Declared::default()
        };
        while let Some(part) = declarator {
            declarator = inner(part);
            match part.kind().trim_start_matches("abstract_") {
                "pointer_declarator" => declared.levels.insert(0, Level::Pointer),
                "array_declarator" => {
                    let size = self.field(part, "size").unwrap_or_default();
                    declared.levels.insert(0, Level::Array(size));
                }
                "reference_declarator" => declared.is_reference = true,
                kind if kind.ends_with("declarator") => {}
                _ => (declared.name, declarator) = (self.text(part.byte_range()), None),
            }
        }
        if let Some(meant) = self.all.aliases.get(&declared.base) {
            declared.base.clone_from(&meant.base);
            declared.levels.extend(meant.levels.iter().cloned());
        }
        declared
    }

    fn function(&mut self, node: Node<'_>, scope: &Scope) {
        let Some(declarator) = function_declarator(node) else {
            return;
        };
        let result = self.declared(node, node.child_by_field_name("declarator"));
        let list = declarator
            .child_by_field_name("parameters")
            .into_iter()
            .flat_map(children);
        let list = list.filter(|own| own.kind().ends_with("parameter_declaration"));
        let mut parameters = Vec::from_iter(
            list.map(|own| self.declared(own, own.child_by_field_name("declarator"))),
        );
        parameters.retain(|own| own.base != "void" || !own.levels.is_empty());
        let mut function = Function {
            name: result.name.clone(),
            path: scope.path.clone(),
            class: scope.class.clone(),
            generics: scope.generics.clone(),
            parameters,
            result,
            body: node.child_by_field_name("body").map(|own| self.body(own)),
            heading: self.text(node.start_byte()..declarator.end_byte()),
            span: node.byte_range(),
        };
        // A definition takes the place of its prototype, which alone has the default values.
        let all = &mut self.all.functions;
        let prototype = all.iter().position(|own| own.is_prototype_of(&function));
        if let Some(position) = prototype.filter(|_| function.body.is_some()) {
            for (own, earlier) in zip(&mut function.parameters, all.remove(position).parameters) {
                own.has_default |= earlier.has_default;
            }
        }
        all.push(function);
    }

    fn body(&self, node: Node<'_>) -> Body {
        let names = |node| {
            let names = descendants(node).filter(|own| own.kind() == "identifier");
            names.map(|own| self.text(own.byte_range()))
        };
        let mut body = Body::default();
        for part in descendants(node) {
            match (part.kind(), part.named_child(0), part.named_child(1)) {
                ("return_statement", Some(value), _) => {
                    let is_variable = |own: &String| own.contains(char::is_lowercase);
                    body.returned.extend(names(value).filter(is_variable));
                    let text = self.text(value.byte_range());
                    let number = text.trim_matches(['(', ')']).parse::<i64>();
                    body.returns_negative |= number.is_ok_and(|own| own < 0);
                }
                ("subscript_expression", _, Some(index)) => body.indices.extend(names(index)),
                _ => {}
            }
        }
        body
    }
}

fn children(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    Vec::from_iter(node.named_children(&mut node.walk())).into_iter()
}

/// The next declarator inwards. The grammar gives that no field's name after `&` or in brackets.
fn inner(declarator: Node<'_>) -> Option<Node<'_>> {
    let has_no_field = ["reference_declarator", "parenthesized_declarator"]
        .iter()
        .any(|end| declarator.kind().ends_with(end));
    declarator
        .child_by_field_name("declarator")
        .or(declarator.named_child(0).filter(|_| has_no_field))
}

fn function_declarator(node: Node<'_>) -> Option<Node<'_>> {
    let mut chain =
        std::iter::successors(node.child_by_field_name("declarator"), |&own| inner(own));
    chain.find(|own| own.kind() == "function_declarator")
}
