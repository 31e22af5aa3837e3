//! What each parameter of a student's function is for.
//!
//! C spells a list as a pointer and a length, and gives back all but a number through further
//! pointers. So `void evens(const int *xs, int n, int *out, int *count)` is a usual form of
//! `evens(xs: list[int]) -> list[int]`. The signature's arguments go to the parameters of their sort, in
//! order. The numbers that are left over are lengths, and the pointers that are left over take the result.

use engine::spec::interface::Type;

use super::declarations::{Declarations, Declared, Function, Level};

/// These are parts of the names that people give to a length, and to the place for a result.
#[rustfmt::skip]
const LENGTH_WORDS: [&str; 14] = [
    "len", "size", "count", "num", "cap", "rows", "cols", "columns", "width", "height", "tam", "qtd",
    "linhas", "colunas",
];
const RESULT_WORDS: [&str; 9] = [
    "out", "res", "ret", "dest", "dst", "buf", "saida", "ans", "new",
];

/// One value to pass.
#[derive(Clone)]
pub(super) struct Argument {
    pub name: String,
    pub kind: Type,
    /// The expression for it in the glue.
    pub value: String,
    /// The position of its parameter in the signature.
    pub position: usize,
    /// Whether it is all of that parameter, and not one field of its tuples.
    pub is_whole: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It takes the argument at this position.
    Argument(usize),
    /// It takes the number of items of the parameter `of`, or at `level` 1 of that one's first row.
    /// It may be a pointer, so that the function can change it.
    Length { of: usize, level: usize },
    /// It takes the length of each row of this parameter.
    RowLengths(usize),
    /// It takes the result, or a part of that.
    Out,
}

/// The sort of a base type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    Void,
    Number,
    Char,
    Struct,
    /// A type of C++, which the templates deal with.
    Generic,
}

impl Declarations {
    pub(super) fn base(&self, declared: &Declared) -> Base {
        match declared.base.as_str() {
            "void" => Base::Void,
            "char" | "unsigned char" => Base::Char,
            base if base == "auto" || base.contains('<') || base.contains("string") => {
                Base::Generic
            }
            _ if self.fields(declared).is_some() => Base::Struct,
            _ => Base::Number,
        }
    }

    /// Whether something `declared` can hold a value of this `kind`, but for its first so many `levels`.
    pub(super) fn holds(&self, declared: &Declared, levels: usize, kind: &Type) -> bool {
        let Some(left) = declared.levels.len().checked_sub(levels) else {
            return false;
        };
        let inside = |kind| self.holds(declared, levels + 1, kind);
        match (kind.present(), self.base(declared), left) {
            (_, Base::Generic, 0) => true,
            (Type::Bool | Type::Int | Type::Float, Base::Number, left) => left == 0,
            (Type::Bool | Type::Int, Base::Char, _) => declared.levels.is_empty(),
            (Type::Str(_), Base::Char, left) => left <= 1,
            (Type::Tuple(kinds), Base::Struct, 0) => {
                let fields = self.fields(declared).unwrap_or_default();
                let mut typed = fields.iter().zip(kinds);
                fields.len() == kinds.len() && typed.all(|(field, kind)| self.holds(field, 0, kind))
            }
            (Type::Tuple(_), Base::Struct, _) => inside(kind),
            (Type::Tuple(kinds), ..) => kinds.iter().all(inside),
            (kind, Base::Struct, 0) => kind
                .item()
                .is_some_and(|item| self.array_in(declared, item).is_some()),
            (kind, ..) => kind.item().is_some_and(inside),
        }
    }

    /// The array of such an `item` in a struct that stands for a list, and the field with its length.
    pub(super) fn array_in(&self, declared: &Declared, item: &Type) -> Option<[&Declared; 2]> {
        let fields = self.fields(declared)?;
        let is_flat = |own: &&Declared| own.base != declared.base;
        let array = fields
            .iter()
            .filter(is_flat)
            .find(|own| self.holds(own, 1, item))?;
        let mut numbers = fields.iter().filter(|own| self.is_number(own));
        Some([array, numbers.find(|own| !own.name.contains("cap"))?])
    }

    pub(super) fn is_number(&self, declared: &Declared) -> bool {
        self.base(declared) == Base::Number && declared.levels.is_empty()
    }

    /// Gives each parameter of the `function` its role, if it has a place for all the `arguments`.
    pub(super) fn roles(&self, function: &Function, arguments: &[Argument]) -> Option<Vec<Role>> {
        let parameters = &function.parameters;
        let is_scalar = |own: &Argument| matches!(own.kind, Type::Bool | Type::Int | Type::Float);
        let scalars = arguments.iter().filter(|own| is_scalar(own)).count();
        let (mut numbers, mut others): (Vec<usize>, Vec<usize>) =
            (0..parameters.len()).partition(|&at| self.is_number(&parameters[at]));
        // In C++, `int &` is a place for a result.
        while numbers.len() > scalars
            && let Some(last) = numbers
                .iter()
                .rposition(|&at| parameters[at].is_reference && !parameters[at].is_const)
        {
            others.push(numbers.remove(last));
        }
        others.sort_unstable();

        let is_named = |at: usize| arguments.iter().any(|own| own.name == parameters[at].name);
        let mut lengths = numbers.clone();
        lengths.sort_by_key(|&at| 2 * i32::from(is_named(at)) - likeness_to_length(parameters, at));
        lengths.truncate(numbers.len().saturating_sub(scalars));
        lengths.sort_unstable();
        numbers.retain(|at| !lengths.contains(at));

        let mut roles = vec![Role::Out; parameters.len()];
        let is_spare = |at: usize| {
            let own = &parameters[at];
            !own.is_const
                && !is_named(at)
                && (has_any(&own.name, &RESULT_WORDS) || has_any(&own.name, &LENGTH_WORDS))
        };
        let has_spare = others.len() + scalars > arguments.len();
        for (position, argument) in arguments.iter().enumerate() {
            let is_number = is_scalar(argument) && !numbers.is_empty();
            let pool = if is_number { &mut numbers } else { &mut others };
            // A struct may be passed by its address, and a matrix row after row.
            let fitting = (0..pool.len()).filter(|&at| {
                let (own, kind) = (&parameters[pool[at]], &argument.kind);
                self.holds(own, 0, kind) || self.is_boxed(own, kind) || self.is_flattened(own, kind)
            });
            let chosen = fitting.min_by_key(|&at| has_spare && !is_number && is_spare(pool[at]))?;
            roles[pool.remove(chosen)] = Role::Argument(position);
        }
        self.give_lengths(parameters, arguments, lengths, &mut roles)?;
        Some(roles)
    }

    pub(super) fn is_boxed(&self, declared: &Declared, kind: &Type) -> bool {
        let is_object = matches!(self.base(declared), Base::Struct | Base::Generic);
        is_object
            && declared.levels.len() == 1
            && !self.holds(declared, 0, kind)
            && self.holds(declared, 1, kind)
    }

    pub(super) fn is_flattened(&self, declared: &Declared, kind: &Type) -> bool {
        let row = kind.item().filter(|row| row.item().is_some());
        !self.holds(declared, 0, kind) && row.is_some_and(|row| self.holds(declared, 0, row))
    }

    /// Says what each of the `lengths` measures, and which of the pointers that are left measure something.
    fn give_lengths(
        &self,
        parameters: &[Declared],
        arguments: &[Argument],
        mut lengths: Vec<usize>,
        roles: &mut [Role],
    ) -> Option<()> {
        // A list needs a length for each level. A text or a place for a result may have one.
        let (mut needed, mut possible) = (Vec::new(), Vec::new());
        for of in (0..parameters.len()).filter(|&at| !parameters[at].levels.is_empty()) {
            let item = match roles[of] {
                Role::Argument(position) => arguments[position].kind.item(),
                Role::RowLengths(_) => continue,
                _ => None,
            };
            let Some(item) =
                item.filter(|_| !self.is_boxed(&parameters[of], &Type::List(Type::Int.into())))
            else {
                possible.push((of, 0));
                continue;
            };
            needed.push((of, 0));
            let is_row_lengths = |&at: &usize| {
                let own = &parameters[at];
                roles[at] == Role::Out
                    && own.levels.len() == 1
                    && has_any(&own.name, &LENGTH_WORDS)
                    && !has_any(&own.name, &RESULT_WORDS)
            };
            match (of + 1..parameters.len().min(of + 3)).find(is_row_lengths) {
                Some(at) if item.item().is_some() => roles[at] = Role::RowLengths(of),
                _ if item.item().is_some() => needed.push((of, 1)),
                _ if self.base(&parameters[of]) == Base::Char => possible.push((of, 1)),
                _ => {}
            }
        }
        // The brackets of `int grid[rows][cols]` say it outright.
        lengths.retain(|&at| {
            let size = Level::Array(parameters[at].name.clone());
            let named = needed
                .iter()
                .position(|&(of, level)| parameters[of].levels.get(level) == Some(&size));
            named
                .map(|slot| needed.remove(slot))
                .map(|(of, level)| roles[at] = Role::Length { of, level })
                .is_none()
        });
        if lengths.is_empty()
            && let [(of, level)] = needed[..]
        {
            let is_pointer =
                |&at: &usize| roles[at] == Role::Out && self.base(&parameters[at]) == Base::Number;
            let next = (of + 1..parameters.len())
                .take(1)
                .find(is_pointer)
                .filter(|&at| !has_any(&parameters[at].name, &RESULT_WORDS));
            lengths.extend(
                next.filter(|_| !roles.iter().any(|role| matches!(role, Role::Length { .. }))),
            );
            needed = vec![(of, level)];
        }
        possible.sort_by_key(|&(of, level)| {
            (
                !lengths.contains(&(of + 1)) || level > 0,
                roles[of] != Role::Out,
            )
        });
        needed.extend(
            possible
                .into_iter()
                .take(lengths.len().saturating_sub(needed.len())),
        );
        needed.sort_unstable();
        for (position, at) in lengths.into_iter().enumerate() {
            let &(of, level) = needed.get(position)?;
            roles[at] = Role::Length { of, level };
        }
        Some(())
    }
}

pub(super) fn is_named_as_length(name: &str) -> bool {
    has_any(name, &LENGTH_WORDS) || name == "n" || name.ends_with("_n") || name.starts_with("n_")
}

fn has_any(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// How much the number at this position looks like a length, by its name and by its neighbours.
pub fn likeness_to_length(parameters: &[Declared], at: usize) -> i32 {
    let own = &parameters[at];
    let is_array = |at: usize| parameters.get(at).is_some_and(|own| !own.levels.is_empty());
    let size = Level::Array(own.name.clone());
    let is_short = own.name.len() <= 2 && own.name.starts_with(['n', 'm', 'N', 'M']);
    let signs = [
        (
            ["float", "double", "bool"]
                .iter()
                .any(|name| own.base.ends_with(name)),
            -100,
        ),
        (
            parameters.iter().any(|other| other.levels.contains(&size)),
            10,
        ),
        (
            has_any(&own.name, &LENGTH_WORDS) || own.base.ends_with("size_t"),
            4,
        ),
        (is_short, 3),
        (is_array(at.wrapping_sub(1)), 2),
        (is_array(at + 1), 1),
    ];
    signs
        .iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, weight)| weight)
        .sum()
}
