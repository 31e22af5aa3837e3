//! Finds what a mention means: something that the program defines, or something of a library.
//!
//! A bare name is looked up in its scopes. For a member, as in `xs.sort()`, it depends on whose the
//! object is, which its declared type or the values that it is given may tell. Where they do not,
//! the member is the program's own if it has a method that fits the call.

use std::collections::HashSet;

use engine::spec::interface::Family;

use super::outline::DefinitionKind::{Class, Function, Import, Macro, Variable};
use super::outline::{
    DefinitionId, Dialect, Mention, Outline, PartId, Role, ScopeId, Term, is_among,
};

/// An alias is followed through so many others, and a member through so many objects.
const MOST_STEPS: usize = 6;
/// So many namesakes are weighed, and so many imports of all that a module has.
const MOST_RIVALS: usize = 64;
/// The first part of a [`LibraryName`] whose object is a value, as in `xs.sort`.
pub(super) const VALUE: &str = "";

/// The methods that the languages' own lists, strings and dictionaries have.
const USUAL_METHODS: &str = "add append clear contains copy count extend find get includes index \
    indexOf insert isEmpty join keys pop push remove replace reverse shift size slice sort split";
const PYTHON_TYPES: &str = "list dict set tuple str sorted deque";

/// The usual headers by their names in C and in C++, and the best known of what each declares. A
/// program may use these without including the header itself.
const HEADERS: [(&str, &str); 9] = [
    (
        "string.h cstring",
        "memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strcspn strdup strlen \
         strncat strncmp strncpy strnlen strpbrk strrchr strspn strstr strtok",
    ),
    (
        "math.h cmath",
        "acos asin atan atan2 cbrt ceil cos exp fabs floor fmax fmin fmod hypot log log10 log2 \
         lround pow powf powl round sin sqrt sqrtf sqrtl tan trunc M_PI INFINITY",
    ),
    (
        "ctype.h cctype",
        "isalnum isalpha isdigit islower ispunct isspace isupper isxdigit tolower toupper",
    ),
    (
        "stdlib.h cstdlib",
        "abs atof atoi atol bsearch calloc exit free labs llabs malloc qsort rand realloc srand \
         strtod strtol strtoll",
    ),
    (
        "stdio.h cstdio",
        "fgets fopen fprintf fscanf getchar printf putchar puts scanf snprintf sprintf sscanf",
    ),
    ("assert.h cassert", "assert"),
    ("time.h ctime", "clock time"),
    (
        "algorithm",
        "all_of any_of binary_search count count_if find find_if lower_bound max_element \
         min_element next_permutation nth_element partial_sort reverse rotate sort stable_sort \
         transform unique upper_bound",
    ),
    ("numeric", "accumulate gcd iota lcm partial_sum"),
];

/// The parts of a name in a library, such as `java`, `util`, `Arrays` and `sort`.
pub(super) type LibraryName<'o> = Vec<&'o str>;

/// All that a mention may mean. An alias means its own definition, and what it stands for.
#[derive(Default)]
pub(super) struct Meaning<'o> {
    pub definitions: Vec<DefinitionId>,
    pub names: Vec<LibraryName<'o>>,
    /// Whether it may as well mean a library's method as one of the `definitions`.
    pub is_doubtful: bool,
}

/// Whose an object is.
enum Owner<'o> {
    /// It is the program's, and these are the members of its class if that is known.
    Program(Option<ScopeId>),
    /// It is a module, a class or a value of a library, which has one of these names.
    Library(Vec<LibraryName<'o>>),
    Unknown,
}

impl Outline {
    /// The members of the last class with this `name` that is at the top of any file.
    pub(super) fn members_of(&self, name: &str) -> Option<ScopeId> {
        self.in_any_file(name)
            .find_map(|id| match self.definitions[id].kind {
                Class(members) => Some(members),
                _ => None,
            })
    }

    pub(super) fn macro_named(&self, name: &str) -> Option<DefinitionId> {
        (self.in_any_file(name)).find(|&id| self.definitions[id].kind == Macro)
    }

    fn in_any_file(&self, name: &str) -> impl Iterator<Item = DefinitionId> {
        let files = (0..self.files).rev().map(ScopeId::new);
        files.flat_map(move |file| {
            self.defined(file, name)
                .iter()
                .rev()
                .take(MOST_RIVALS)
                .copied()
        })
    }
}

pub(super) struct Resolver<'o> {
    outline: &'o Outline,
    /// The bare names that are mentioned anywhere.
    mentioned: HashSet<&'o str>,
    /// The names of all variables, in whatever scope.
    variables: HashSet<&'o str>,
}

impl<'o> Resolver<'o> {
    pub(super) fn new(outline: &'o Outline) -> Self {
        let mentioned = outline.mentions.iter().filter_map(|own| match &*own.term {
            Term::Name { name, .. } => Some(&**name),
            _ => None,
        });
        let variables = outline
            .definitions
            .iter()
            .filter(|own| own.kind == Variable);
        Self {
            outline,
            mentioned: mentioned.collect(),
            variables: variables.map(|own| &*own.name).collect(),
        }
    }

    pub(super) fn meaning(&self, mention: &'o Mention) -> Meaning<'o> {
        self.followed(&mention.term, mention.role, mention.spot.part, MOST_STEPS)
    }

    /// What a `term` in a `part` means, with what any alias among that stands for.
    fn followed(&self, term: &'o Term, role: Role, part: PartId, steps: usize) -> Meaning<'o> {
        let Some(steps) = steps.checked_sub(1) else {
            return Meaning::default();
        };
        let mut meaning = self.direct(term, role, part, steps);
        let is_used = matches!(role, Role::Called(_) | Role::Passed);
        for &id in meaning.definitions.clone().iter().take(2) {
            let definition = &self.outline.definitions[id];
            for value in definition
                .values
                .iter()
                .filter(|_| is_used || definition.kind == Import)
            {
                let further = self.followed(value, role, part, steps);
                meaning.definitions.extend(further.definitions);
                meaning.names.extend(further.names);
            }
        }
        meaning
    }

    fn direct(&self, term: &'o Term, role: Role, part: PartId, steps: usize) -> Meaning<'o> {
        match term {
            Term::Name {
                name,
                scope,
                part,
                order,
            } => match self.look_up(name, *scope, *part, *order, role) {
                Some(definitions) => Meaning {
                    definitions,
                    ..Meaning::default()
                },
                None => self.undefined(name, *part, role, steps),
            },
            Term::Member(object, name) => self.member(object, name, role, part, steps),
            Term::Module(name) if !self.outline.modules.contains_key(name) => {
                let header = HEADERS.iter().find(|(names, _)| is_among(names, name));
                let names = header.map_or(&**name, |(names, _)| names).split(' ');
                Meaning {
                    names: names.map(|own| vec![own]).collect(),
                    ..Meaning::default()
                }
            }
            _ => Meaning::default(),
        }
    }

    /// The definitions that a bare `name` has in the nearest scope that has any.
    fn look_up(
        &self,
        name: &str,
        scope: ScopeId,
        part: PartId,
        order: Option<usize>,
        role: Role,
    ) -> Option<Vec<DefinitionId>> {
        let outline = self.outline;
        let family = outline.family;
        let is_meant = |&id: &DefinitionId| {
            let definition = &outline.definitions[id];
            let is_outside_functions =
                definition.scope.is_some_and(|own| own == scope) || outline.is_global(id);
            let is_there = match order {
                Some(order) if is_outside_functions => {
                    definition.order <= order || role == Role::Written
                }
                _ => !definition.is_replaced,
            };
            // Java and C++ tell namesakes apart by how they are used.
            let is_called = matches!(role, Role::Called(_));
            is_there
                && match (&definition.kind, family) {
                    (Macro, _) => definition.parts[0] != part,
                    (Function(_), Family::Java) => is_called && self.fits(id, role),
                    (Function(_), Family::Cpp) => self.fits(id, role),
                    (Variable, Family::Java) => !is_called,
                    (Variable, _) if is_called && !definition.values.is_empty() => !definition
                        .values
                        .iter()
                        .all(|own| matches!(**own, Term::Literal)),
                    _ => true,
                }
        };
        let is_seen = |&own: &ScopeId| {
            let is_class = outline.scopes[own].class.is_some();
            !is_class || !family.is_script() || (own == scope && order.is_some())
        };
        let other_files = (0..outline.files).filter(|_| !family.is_script());
        let scopes = outline.around(scope).filter(is_seen);
        let scopes = scopes.chain(other_files.map(ScopeId::new));
        // A member may be inherited.
        let has_class = |own: ScopeId| outline.scopes[own].class.is_some();
        let is_in_class = |_: &_| !family.is_script() && outline.around(scope).any(has_class);
        let inherited = outline.members.get(name).into_iter().filter(is_in_class);
        let lists = scopes.map(|own| outline.defined(own, name));
        let lists = lists.chain(inherited.map(Vec::as_slice));
        let meant = |ids: &[DefinitionId]| {
            Vec::from_iter(ids.iter().rev().take(MOST_RIVALS).copied().filter(is_meant))
        };
        lists.map(meant).find(|ids| !ids.is_empty())
    }

    /// Whether a definition can be used in this `role`.
    fn fits(&self, id: DefinitionId, role: Role) -> bool {
        match (&self.outline.definitions[id].kind, role) {
            (Function(arity), Role::Called(Some(count))) => arity.contains(&count),
            _ => true,
        }
    }

    /// What a `name` means that no scope has: the language's own, or what a wildcard brings in.
    fn undefined(&self, name: &'o str, part: PartId, role: Role, steps: usize) -> Meaning<'o> {
        let outline = self.outline;
        let is_like_c = outline.family.is_like_c();
        let mut meaning = Meaning::default();
        // A macro may name a variable of the function that uses it.
        if is_like_c && !matches!(role, Role::Called(_)) && self.variables.contains(name) {
            return meaning;
        }
        let header = HEADERS
            .iter()
            .find(|(_, names)| is_like_c && is_among(names, name));
        let headers = header.map_or("", |(headers, _)| headers);
        meaning
            .names
            .push(vec![if is_like_c { "std" } else { "builtins" }, name]);
        meaning
            .names
            .extend(headers.split_whitespace().map(|own| vec![own]));
        for wildcard in outline.wildcards.iter().take(MOST_RIVALS) {
            let is_own_file = outline.part_of(wildcard.definition).file == outline.parts[part].file;
            match &*wildcard.module {
                Term::Module(header) if is_like_c => {
                    let is_known = HEADERS.iter().any(|(names, _)| is_among(names, header));
                    let is_used = !is_known || is_among(headers, header);
                    meaning
                        .definitions
                        .extend(is_used.then_some(wildcard.definition));
                }
                module if is_own_file && steps > 2 => {
                    let found = self.member(module, name, role, part, steps.min(3));
                    meaning.definitions.push(wildcard.definition);
                    meaning.definitions.extend(found.definitions);
                    if found.names.is_empty() {
                        meaning.names.clear();
                        break;
                    }
                    meaning.names.extend(found.names);
                }
                _ => {}
            }
        }
        meaning
    }

    fn member(
        &self,
        object: &'o Term,
        name: &'o str,
        role: Role,
        part: PartId,
        steps: usize,
    ) -> Meaning<'o> {
        let outline = self.outline;
        let members = outline.members.get(name).into_iter().flatten();
        let members = members.take(MOST_RIVALS).copied();
        let fitting = |ids: &[DefinitionId]| {
            let is_fit = |&id: &DefinitionId| outline.family.is_script() || self.fits(id, role);
            Vec::from_iter(ids.iter().rev().take(MOST_RIVALS).copied().filter(is_fit))
        };
        let mut meaning = Meaning::default();
        let mut owners = vec![vec![VALUE]];
        match self.owner(object, part, steps) {
            Owner::Program(class) => {
                meaning.definitions = fitting(class.map_or(&[], |own| outline.defined(own, name)));
                if meaning.definitions.is_empty() {
                    meaning.definitions = fitting(&Vec::from_iter(members));
                }
            }
            Owner::Library(names) => {
                let modules = names
                    .iter()
                    .filter_map(|own| outline.modules.get(*own.last()?));
                for &file in modules {
                    meaning
                        .definitions
                        .extend(fitting(outline.defined(ScopeId::new(file), name)));
                    let is_there = |&id: &DefinitionId| outline.part_of(id).file == file;
                    let statics = members.clone().filter(is_there);
                    meaning
                        .definitions
                        .extend(statics.filter(|_| outline.family == Family::Java));
                }
                owners = names;
            }
            Owner::Unknown => {
                // In its own `sort`, `self.items.sort()` leaves the work to a list.
                meaning.is_doubtful = is_among(USUAL_METHODS, name);
                let is_passed_on = meaning.is_doubtful && outline.parts[part].name == name;
                let may_be_meant = |&id: &DefinitionId| match outline.definitions[id].kind {
                    Variable => !matches!(role, Role::Called(_)) || !meaning.is_doubtful,
                    _ => self.fits(id, role) && self.may_have_objects(id, part),
                };
                meaning.definitions = members.filter(may_be_meant).collect();
                if is_passed_on && meaning.definitions.len() == 1 {
                    meaning.names.push(vec![VALUE, name]);
                }
            }
        }
        if outline.family.is_like_c() {
            meaning.definitions.extend(outline.macro_named(name));
        }
        if meaning.definitions.is_empty() {
            meaning
                .names
                .extend(owners.into_iter().map(|own| [own, vec![name]].concat()));
        }
        meaning
    }

    /// Whether the class of a method may have objects in a `part`. One that nothing names has none.
    fn may_have_objects(&self, method: DefinitionId, part: PartId) -> bool {
        let outline = self.outline;
        let scope = outline.definitions[method].scope;
        scope
            .and_then(|own| outline.scopes[own].class)
            .is_none_or(|class| {
                let name = &*outline.parts[class].name;
                name.is_empty()
                    || self.mentioned.contains(name)
                    || outline.parts[part].parent == Some(class)
            })
    }

    fn owner(&self, term: &'o Term, part: PartId, steps: usize) -> Owner<'o> {
        let Some(fewer) = steps.checked_sub(1) else {
            return Owner::Unknown;
        };
        match term {
            Term::Own(class) => Owner::Program(*class),
            Term::Literal => Owner::Library(vec![vec![VALUE]]),
            Term::Unknown => Owner::Unknown,
            Term::Module(name) => Owner::Library(vec![vec![name]]),
            Term::Instance(class) => self.owner(class, part, steps),
            Term::Result(function) => match (self.owner(function, part, fewer), &**function) {
                (Owner::Library(_), Term::Name { name, .. } | Term::Member(_, name)) => {
                    let is_type =
                        is_among(PYTHON_TYPES, name) || name.starts_with(char::is_uppercase);
                    if is_type {
                        Owner::Library(vec![vec![name]])
                    } else {
                        Owner::Unknown
                    }
                }
                (Owner::Program(class @ Some(_)), _) => Owner::Program(class),
                _ => Owner::Unknown,
            },
            Term::Name { .. } | Term::Member(..) => {
                let meaning = self.direct(term, Role::Read, part, fewer);
                if meaning.names.first().is_some_and(|own| own[0] != VALUE) {
                    return Owner::Library(meaning.names);
                }
                let mut names = Vec::new();
                let mut is_unknown = false;
                for &id in meaning.definitions.iter().take(2) {
                    let definition = &self.outline.definitions[id];
                    if let Class(members) = definition.kind {
                        return Owner::Program(Some(members));
                    }
                    for value in &definition.values {
                        match self.owner(value, part, fewer) {
                            Owner::Library(more) => names.extend(more),
                            Owner::Unknown => is_unknown = true,
                            own => return own,
                        }
                    }
                }
                names.truncate(MOST_RIVALS);
                if is_unknown || names.is_empty() {
                    Owner::Unknown
                } else {
                    Owner::Library(names)
                }
            }
        }
    }
}
