//! What is kept of a program's syntax trees, in terms that all five languages share.
//!
//! A program is cut into [`Part`]s, each of which runs or not as a whole. A part holds [`Sign`]s,
//! such as keywords, and [`Mention`]s of names, which may mean the program's own [`Definition`]s.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::rc::Rc;

use engine::spec::interface::Family;
use index_vec::{IndexVec, define_index_type};

define_index_type! { pub(super) struct PartId = u32; }
define_index_type! { pub(super) struct ScopeId = u32; }
define_index_type! { pub(super) struct DefinitionId = u32; }

/// So many of the values that a variable is given are kept, to tell what it holds.
const MOST_VALUES: usize = 3;

/// How the five languages differ.
pub(super) trait Dialect: Copy {
    /// Picks its own of the four `cells` of a table. C and C++ share one.
    fn cell(self, cells: [&'static str; 4]) -> &'static str;

    /// Whether a file runs from top to bottom. The others start at `main`, let a method name the
    /// members of its class bare, and let a file name what another defines.
    fn is_script(self) -> bool;

    fn is_like_c(self) -> bool;
}

impl Dialect for Family {
    fn cell(self, [python, c, java, javascript]: [&'static str; 4]) -> &'static str {
        match self {
            Self::Python => python,
            Self::C | Self::Cpp => c,
            Self::Java => java,
            Self::JavaScript => javascript,
        }
    }

    fn is_script(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript)
    }

    fn is_like_c(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }
}

/// Whether `word` is one of the `words`, which are set apart by spaces.
pub(super) fn is_among(words: &str, word: &str) -> bool {
    words.contains(word) && words.split(' ').any(|own| own == word)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PartKind {
    /// A statement that is in no function.
    Statement,
    Function,
    Macro,
    Class,
    Import,
}

pub(super) struct Part {
    pub kind: PartKind,
    pub name: String,
    /// The part that it is written in.
    pub parent: Option<PartId>,
    /// Whether it may run whenever its parent does, without being named, as a constructor does.
    pub is_implicit: bool,
    pub file: usize,
    /// Its first line, counted from 0.
    pub row: usize,
}

#[derive(Default)]
pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    /// The class whose members it holds, if it is a class's.
    pub class: Option<PartId>,
    pub names: HashMap<String, Vec<DefinitionId>>,
    /// The names that Python's `global` and `nonlocal` leave to an outer scope.
    pub shared: HashSet<String>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum DefinitionKind {
    /// A function, which takes so many arguments.
    Function(RangeInclusive<usize>),
    Macro,
    /// A class, with the scope of its members.
    Class(ScopeId),
    Variable,
    Import,
}

/// A name that the program gives a meaning to.
pub(super) struct Definition {
    pub name: String,
    pub kind: DefinitionKind,
    /// Its scope. A member that is only assigned, as in `self.size = 0`, has none.
    pub scope: Option<ScopeId>,
    /// The part that defines it, or each that assigns a variable.
    pub parts: Vec<PartId>,
    pub values: Vec<Rc<Term>>,
    /// Whether it is declared so, or is given nothing but one literal.
    pub is_constant: bool,
    /// Whether it is a `static` member of a class.
    pub is_static: bool,
    /// How many mentions come before it.
    pub order: usize,
    /// Whether a later function of its name takes its place, or only dead code gives it a value.
    pub is_replaced: bool,
}

/// As much of an expression as tells what it names.
pub(super) enum Term {
    Name {
        name: String,
        scope: ScopeId,
        part: PartId,
        /// How many mentions come before it, if it cannot mean what is defined later.
        order: Option<usize>,
    },
    Member(Rc<Term>, String),
    /// A module, or the first part of its name.
    Module(String),
    /// What calling it gives.
    Result(Rc<Term>),
    /// A value of this type.
    Instance(Rc<Term>),
    /// An object of the program's own, and the members of its class if that is known.
    Own(Option<ScopeId>),
    /// A value of one of the language's own types.
    Literal,
    Unknown,
}

impl Term {
    /// Whether it is a module or something in one, as `require("fs").readFileSync` is.
    pub(super) fn is_of_module(&self) -> bool {
        let mut term = self;
        while let Self::Member(object, _) = term {
            term = object;
        }
        matches!(term, Self::Module(_))
    }
}

/// What is done with the thing that is mentioned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Read,
    /// It is called, with so many arguments if they can be counted.
    Called(Option<usize>),
    /// It is an argument, which the function that gets it may call.
    Passed,
    /// It is assigned, or something in it is changed.
    Written,
}

/// Where something is written.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub part: PartId,
    /// The line, counted from 0.
    pub row: usize,
    /// Whether it plainly never runs, as after a `return` or under `if False`.
    pub is_dead: bool,
}

pub(super) struct Mention {
    pub term: Rc<Term>,
    pub role: Role,
    pub spot: Spot,
}

pub(super) enum Sign {
    /// A node of this kind.
    Node(&'static str),
    /// A keyword or an operator.
    Word(&'static str),
    /// An import of what has a name with these parts.
    Import(Vec<String>),
}

/// An import of all that a module has.
pub(super) struct Wildcard {
    pub module: Rc<Term>,
    pub definition: DefinitionId,
}

pub(super) struct Outline {
    pub family: Family,
    pub parts: IndexVec<PartId, Part>,
    /// The scopes. The first ones are those of the files, in their order.
    pub scopes: IndexVec<ScopeId, Scope>,
    pub definitions: IndexVec<DefinitionId, Definition>,
    /// The members of all its classes and objects.
    pub members: HashMap<String, Vec<DefinitionId>>,
    /// The names of its own modules and namespaces, each with its file.
    pub modules: HashMap<String, usize>,
    pub wildcards: Vec<Wildcard>,
    pub mentions: Vec<Mention>,
    pub signs: Vec<(Sign, Spot)>,
    pub files: usize,
}

impl Outline {
    pub(super) fn new(family: Family, files: usize) -> Self {
        Self {
            family,
            parts: IndexVec::new(),
            scopes: (0..files).map(|_| Scope::default()).collect(),
            definitions: IndexVec::new(),
            members: HashMap::new(),
            modules: HashMap::new(),
            wildcards: Vec::new(),
            mentions: Vec::new(),
            signs: Vec::new(),
            files,
        }
    }

    /// Defines a `name` in a `scope`, or with none as a member of some object. All that is assigned
    /// to one variable makes one definition.
    pub(super) fn define(
        &mut self,
        name: &str,
        kind: DefinitionKind,
        scope: Option<ScopeId>,
        part: PartId,
        value: Option<Rc<Term>>,
    ) -> DefinitionId {
        let namesakes = match scope {
            Some(scope) => self.scopes[scope].names.get(name),
            None => self.members.get(name),
        };
        let is_same = |&id: &DefinitionId| {
            let known = &self.definitions[id];
            kind == DefinitionKind::Variable && known.kind == kind && known.scope == scope
        };
        let known = namesakes.and_then(|ids| ids.iter().copied().rfind(is_same));
        let id = known.unwrap_or_else(|| {
            let id = self.definitions.push(Definition {
                name: name.to_owned(),
                kind,
                scope,
                parts: Vec::new(),
                values: Vec::new(),
                is_constant: false,
                is_static: false,
                order: self.mentions.len(),
                is_replaced: false,
            });
            let names = scope.map(|scope| &mut self.scopes[scope]);
            let is_member = names.as_ref().is_none_or(|own| own.class.is_some());
            let members = is_member.then_some(&mut self.members);
            for table in names.map(|own| &mut own.names).into_iter().chain(members) {
                table.entry(name.to_owned()).or_default().push(id);
            }
            id
        });
        let definition = &mut self.definitions[id];
        definition.is_constant = known.is_none() && matches!(value.as_deref(), Some(Term::Literal));
        definition.parts.push(part);
        if definition.values.len() < MOST_VALUES {
            definition.values.extend(value);
        }
        id
    }

    /// The definitions of `name` in this very `scope`.
    pub(super) fn defined(&self, scope: ScopeId, name: &str) -> &[DefinitionId] {
        self.scopes[scope].names.get(name).map_or(&[], |ids| ids)
    }

    /// The `scope` and those around it, from the inside out.
    pub(super) fn around(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&own| self.scopes[own].parent)
    }

    /// The part in which a definition is first made.
    pub(super) fn part_of(&self, id: DefinitionId) -> &Part {
        &self.parts[self.definitions[id].parts[0]]
    }

    /// Whether a definition is in no function and no class.
    pub(super) fn is_global(&self, id: DefinitionId) -> bool {
        (self.definitions[id].scope).is_some_and(|scope| scope.index() < self.files)
    }
}
