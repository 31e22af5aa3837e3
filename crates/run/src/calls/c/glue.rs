//! The statements that make one call of a student's function, and reply with what came of it.

use engine::spec::interface::{Signature, Type};

use super::declarations::{Declarations, Declared, Function, Level};
use super::roles::{Argument, Base, Role};
use super::values::{Mover, Place};

const RESULT: &str = "gabarito_result";
const ROOM_BYTES: &str = "gabarito_room()";
/// A table of pointers for a result has so many rows, each with so many items.
const ROWS: usize = 256;
const ROW_ITEMS: usize = 256;

/// Gives the block that calls the `function` as `callee`, or `None` if it is no form of the `signature`.
pub(super) fn block(
    all: &Declarations,
    signature: &Signature,
    function: &Function,
    callee: &str,
) -> Option<String> {
    let wholes = signature
        .parameters
        .iter()
        .enumerate()
        .map(|(position, own)| Argument {
            name: own.name.clone(),
            kind: own.kind.clone(),
            value: format!("gabarito_item(gabarito_arguments, {position})"),
            whole: Some(position),
        });
    let wholes = Vec::from_iter(wholes);
    let apart = Vec::from_iter(wholes.iter().flat_map(fields_of));
    let mut function = function.clone();
    // A parameter with a default value may be a helper's, as the accumulator of a recursion is.
    while function.parameters.len() > wholes.len()
        && function.parameters.pop_if(|own| own.has_default).is_some()
    {}
    for (position, parameter) in function.parameters.iter_mut().enumerate() {
        if parameter.name.is_empty() {
            parameter.name = format!("gabarito_parameter{position}");
        }
    }
    [wholes, apart].iter().find_map(|arguments| {
        let roles = all.roles(&function, arguments)?;
        // A parameter's outermost array is a pointer, with room for as many items as its brackets say.
        let mut variables = function.parameters.clone();
        variables
            .iter_mut()
            .flat_map(|own| own.levels.first_mut())
            .for_each(|level| *level = Level::Pointer);
        let kinds = signature
            .parameters
            .iter()
            .map(|own| &own.kind)
            .chain([signature.result()]);
        let mover = Mover {
            all,
            fields: kinds.filter_map(tuple_size).next().unwrap_or(0),
            out: String::new(),
        };
        let call = Glue {
            signature,
            function: &function,
            variables: &variables,
            arguments,
            roles,
            mover,
        };
        call.write(callee)
    })
}

/// The arguments that an `argument` makes if each field of its tuples is passed by itself.
fn fields_of(argument: &Argument) -> Vec<Argument> {
    let (kinds, taker, wrap): (_, _, fn(Type) -> Type) =
        match (&argument.kind, argument.kind.item()) {
            (Type::Tuple(kinds), _) => (kinds, "item", |kind| kind),
            (_, Some(Type::Tuple(kinds))) => (kinds, "column", |kind| Type::List(kind.into())),
            _ => return vec![argument.clone()],
        };
    let field = |(position, kind): (usize, &Type)| Argument {
        name: String::new(),
        kind: wrap(kind.clone()),
        value: format!("gabarito_{taker}({}, {position})", argument.value),
        whole: None,
    };
    kinds.iter().enumerate().map(field).collect()
}

fn tuple_size(kind: &Type) -> Option<usize> {
    match kind.present() {
        Type::Tuple(fields) => Some(fields.len()),
        Type::Dict(key, value) => tuple_size(value).or(tuple_size(key)),
        kind => tuple_size(kind.item()?),
    }
}

/// One call in the making. The glue's variables have the names of the student's parameters, since
/// one may give the size of another.
struct Glue<'a> {
    signature: &'a Signature,
    function: &'a Function,
    variables: &'a [Declared],
    arguments: &'a [Argument],
    roles: Vec<Role>,
    mover: Mover<'a>,
}

impl<'a> Glue<'a> {
    fn write(mut self, callee: &str) -> Option<String> {
        let mut order = Vec::from_iter(0..self.variables.len());
        order.sort_by_key(|&at| !self.variables[at].levels.is_empty());
        order.into_iter().for_each(|at| self.prepare(at));

        let passed = |own: &Declared| match own.levels.is_empty() {
            true => own.name.clone(),
            false => format!("GABARITO_POINTER({})", own.name),
        };
        let call = format!(
            "{callee}({})",
            Vec::from_iter(self.variables.iter().map(passed)).join(", ")
        );
        match self.returned() {
            Some(_) => self
                .mover
                .line(format_args!("GABARITO_AUTO {RESULT} = {call};")),
            None => self.mover.line(format_args!("{call};")),
        }
        self.mover.line("gabarito_put_text('s', \"returned\", -1);");
        self.put_result()?;
        self.put_arguments();
        Some(self.mover.out)
    }

    fn place(&self, at: usize) -> Place<'a> {
        Place::new(&self.variables[at].name, &self.variables[at])
    }

    /// The number that the parameter at this position is, or points at.
    fn number(&self, at: usize) -> String {
        let place = self.place(at);
        place
            .level()
            .map_or(place.clone(), |_| place.at("0"))
            .expression
    }

    fn returned(&self) -> Option<Place<'a>> {
        let result = &self.function.result;
        (result.base != "void" || !result.levels.is_empty()).then(|| Place::new(RESULT, result))
    }

    fn argument(&self, at: usize) -> Option<&'a Argument> {
        match self.roles[at] {
            Role::Argument(position) => Some(&self.arguments[position]),
            _ => None,
        }
    }

    /// The places for the result that `are_wanted`, in order.
    fn outs(&self, are_wanted: impl Fn(&Place<'a>) -> bool) -> Vec<Place<'a>> {
        let outs = (0..self.roles.len()).filter(|&at| self.roles[at] == Role::Out);
        outs.map(|at| self.place(at)).filter(are_wanted).collect()
    }

    /// Declares the variable for the parameter at this position, and gives it its value.
    fn prepare(&mut self, at: usize) {
        let (variable, place, all) = (&self.variables[at], self.place(at), self.mover.all);
        self.mover
            .line(format_args!("{} = GABARITO_ZERO;", declaration(variable)));
        let size = match self.function.parameters[at].levels.first() {
            Some(Level::Array(size)) if !size.is_empty() => {
                size.trim_start_matches("static ").to_owned()
            }
            _ => "0".to_owned(),
        };
        let room = |name: &str| {
            format!("(long)({ROOM_BYTES} / (sizeof {name}[0] + !sizeof {name}[0]) + 1)")
        };
        match self.roles[at] {
            Role::Argument(position) => {
                let Argument { kind, value, .. } = &self.arguments[position];
                // What is changed in place may grow.
                let may_grow = place.level().is_some() && self.changes_in_place(at);
                let size = if may_grow { room(&variable.name) } else { size };
                match kind.item() {
                    _ if all.is_boxed(variable, kind) => {
                        self.mover.line(place.allocation("new", "1"));
                        self.mover.fill(&place.at("0"), kind, value, "0");
                    }
                    Some(row) if all.is_flattened(variable, kind) => {
                        self.mover
                            .fill(&place, row, &format!("gabarito_flat({value})"), &size);
                    }
                    _ => self.mover.fill(&place, kind, value, &size),
                }
            }
            Role::Length { of, level } => {
                let length = match (self.argument(of), level) {
                    (Some(list), 0) => format!("gabarito_count({})", list.value),
                    (Some(list), _) => format!("gabarito_count(gabarito_item({}, 0))", list.value),
                    (None, _) => format!("{ROOM_BYTES} / 64"),
                };
                self.mover
                    .out
                    .extend(place.level().map(|_| place.allocation("new", "1")));
                self.mover
                    .line(format_args!("{} = {length};", self.number(at)));
            }
            Role::RowLengths(of) => {
                let rows = self.argument(of).map_or("", |own| &own.value);
                let (name, count) = (&variable.name, format!("gabarito_count({rows})"));
                self.mover
                    .line(place.allocation("new", &format!("{count} + 1")));
                self.mover.line(format_args!(
                    "for (long at = 0; at < {count}; at++) {name}[at] = gabarito_count(gabarito_item({rows}, at));"
                ));
            }
            Role::Out if place.level().is_none() => {}
            Role::Out => {
                let is_list = self.signature.result().present().item().is_some();
                let maker = if is_list && self.lengths_of_result(Some(&place)).is_empty() {
                    "marked"
                } else {
                    "new"
                };
                if place.at("0").level() != Some(&Level::Pointer) {
                    return self
                        .mover
                        .line(place.allocation(maker, &room(&variable.name)));
                }
                self.mover.line(place.allocation(maker, &ROWS.to_string()));
                let row = place.at("gabarito_row").allocation(
                    if is_list { "marked" } else { "new" },
                    &ROW_ITEMS.to_string(),
                );
                self.mover.line(format_args!(
                    "for (long gabarito_row = 0; gabarito_row < {ROWS}; gabarito_row++) {row}"
                ));
            }
        }
    }

    /// Whether the function may leave its result, or more items, in the parameter at this position.
    fn changes_in_place(&self, at: usize) -> bool {
        let is_text = |kind: &Type| matches!(kind, Type::Str(_));
        let takes_text = self.argument(at).is_some_and(|own| is_text(&own.kind));
        let has_no_out = self.returned().is_none() && self.outs(|_| true).is_empty();
        (takes_text && is_text(self.signature.result()) && has_no_out)
            || self.new_length(at).is_some()
    }

    /// The length that the function leaves to the list at this position, if it has a way to say one.
    fn new_length(&self, at: usize) -> Option<String> {
        let length = self
            .roles
            .iter()
            .position(|role| *role == Role::Length { of: at, level: 0 })?;
        if self.place(length).level().is_some() || self.variables[length].is_reference {
            return Some(self.number(length));
        }
        let is_first = |&first: &usize| {
            self.argument(first)
                .is_some_and(|own| own.kind.item().is_some())
        };
        let has_no_result = *self.signature.result() == Type::None;
        self.returned_number()
            .filter(|_| has_no_result && (0..=at).find(is_first) == Some(at))
    }

    /// What the function returns, if that is a whole number which it works out.
    fn returned_number(&self) -> Option<String> {
        let is_whole =
            |own: &Place<'_>| own.holds(self.mover.all, &Type::Int) && own.declared.base != "bool";
        let is_number = self.mover.all.base(&self.function.result) == Base::Number;
        let number = self
            .returned()
            .filter(|own| is_number && is_whole(own) && self.function.computes_result);
        number.map(|own| own.expression)
    }

    /// The lengths that the function gives for a result that it puts in the parameter `holder`, or returns.
    fn lengths_of_result(&self, holder: Option<&Place<'a>>) -> Vec<String> {
        let is_other =
            |own: &Place<'_>| holder.is_none_or(|holder| holder.expression != own.expression);
        let length = |own: &Place<'_>| match own.declared.levels.len() {
            0 => own.expression.clone(),
            1 => own.at("0").expression,
            _ => own.at("0").at("gabarito_at0").expression,
        };
        let outs =
            self.outs(|own| is_other(own) && self.mover.all.base(own.declared) == Base::Number);
        let returned = self.returned_number().into_iter();
        returned.chain(outs.iter().map(length)).collect()
    }

    fn put_result(&mut self) -> Option<()> {
        let (all, kind) = (self.mover.all, self.signature.result());
        let (present, returned) = (kind.present(), self.returned());
        let pointed = |own: &Place<'a>, kind| match own.level() {
            Some(_)
                if !own.holds(all, kind)
                    || own.declared.levels.len() == 1
                        && all.base(own.declared) == Base::Generic =>
            {
                own.at("0")
            }
            _ => own.clone(),
        };
        let outs = self.outs(|_| true);
        let first = self
            .arguments
            .iter()
            .find(|own| own.kind.item().is_some())
            .map(|own| format!("gabarito_count({})", own.value));
        let otherwise = first
            .or(self
                .arguments
                .first()
                .map(|own| format!("gabarito_whole({})", own.value)))
            .unwrap_or("0".to_owned());
        if *kind == Type::None {
            self.mover.line("gabarito_put_word(\"n\");");
            return outs.is_empty().then_some(());
        }

        // The result is what it returns, or what that points at.
        let is_flag = returned
            .as_ref()
            .is_some_and(|own| all.base(own.declared) == Base::Number && own.level().is_none());
        let is_result = |own: &&Place<'a>| {
            (outs.is_empty() || !is_flag) && pointed(own, present).holds(all, present)
        };
        if let Some(returned) = returned.as_ref().filter(is_result) {
            let place = if present.item().is_some() {
                pointed(returned, present)
            } else {
                returned.clone()
            };
            let lengths = self.lengths_of_result(outs.iter().find(|own| {
                own.declared.is_const
                    || outs.len() > 1
                        && own.holds(all, present)
                        && present.item().and_then(Type::item).is_none()
            }));
            self.mover.put(&place, kind, &lengths, &otherwise);
            return Some(());
        }

        // Its fields are those of a struct with a flag, or each has a parameter of its own.
        let kinds = match present {
            Type::Tuple(kinds) => kinds.clone(),
            _ => vec![present.clone()],
        };
        let (mut parts, mut flag) = (outs.clone(), returned.clone().filter(|_| is_flag));
        match returned.filter(|own| own.level().is_none()) {
            Some(whole) if all.base(whole.declared) == Base::Struct && kind != present => {
                parts = self.mover.parts(&whole, 0);
                let is_bool = |own: &Place<'_>| own.declared.base.to_lowercase().ends_with("bool");
                flag = Some(
                    parts.remove(
                        parts
                            .iter()
                            .position(is_bool)
                            .or(parts.first().map(|_| 0))?,
                    ),
                );
            }
            Some(first) if kind == present && outs.len() + 1 == kinds.len() => {
                parts.insert(0, first)
            }
            _ => {}
        }
        if let (Some(flag), true) = (&flag, kind != present) {
            let is_absent = if present.item().is_some() && self.returned_number().is_some() {
                "< 0"
            } else {
                "== 0"
            };
            self.mover.line(format_args!(
                "if ({} {is_absent}) gabarito_put_word(\"n\"); else",
                flag.expression
            ));
        }
        self.mover.line("{");
        let fields = Vec::from_iter(
            parts
                .iter()
                .zip(&kinds)
                .map(|(own, kind)| pointed(own, kind)),
        );
        let in_place = (0..self.roles.len())
            .find(|&at| self.argument(at).is_some_and(|own| own.kind == *present));
        let holder = parts
            .iter()
            .find(|own| pointed(own, present).holds(all, present));
        match (holder, in_place) {
            _ if kinds.len() > 1
                && parts.len() == kinds.len()
                && fields
                    .iter()
                    .zip(&kinds)
                    .all(|(own, kind)| own.holds(all, kind)) =>
            {
                self.mover.put_tuple(&fields, &kinds);
            }
            (Some(holder), _) => {
                let lengths = self.lengths_of_result(Some(holder));
                self.mover
                    .put(&pointed(holder, present), present, &lengths, &otherwise);
            }
            (None, Some(at)) if self.changes_in_place(at) && !self.variables[at].is_const => {
                self.mover.put(&self.place(at), present, &[], "0")
            }
            // A function that returns nothing may have printed its answer.
            _ if self.returned().is_none() && outs.is_empty() => {
                self.mover.line("gabarito_put_word(\"n\");")
            }
            _ => return None,
        }
        self.mover.line("}");
        Some(())
    }

    /// Replies with each argument that the function could have changed, and with `None` for any other.
    fn put_arguments(&mut self) {
        let count = self.signature.parameters.len();
        self.mover
            .line(format_args!("gabarito_open('l', {count});"));
        for position in 0..count {
            let holder = (0..self.roles.len()).find_map(|at| {
                Some((
                    at,
                    self.argument(at)
                        .filter(|own| own.whole == Some(position))?,
                ))
            });
            let Some((at, Argument { kind, value, .. })) =
                holder.filter(|(at, own)| own.kind.can_change() && !self.variables[*at].is_const)
            else {
                self.mover.line("gabarito_put_word(\"n\");");
                continue;
            };
            let (variable, place) = (&self.variables[at], self.place(at));
            let rows = self
                .new_length(at)
                .unwrap_or(format!("gabarito_count({value})"));
            let lengths = [
                rows,
                format!("gabarito_count(gabarito_item({value}, gabarito_at0))"),
            ];
            if self.mover.all.is_flattened(variable, kind) {
                // Its rows are put back together through a pointer to arrays.
                let (name, width) = (
                    &variable.name,
                    format!("gabarito_count(gabarito_item({value}, 0))"),
                );
                self.mover.line(format_args!("for (long gabarito_row = 0, gabarito_rows = gabarito_open('l', {}); gabarito_row < gabarito_rows; gabarito_row++) {{", lengths[0]));
                let row = Place::new(&format!("({name} + gabarito_row * {width})"), variable);
                self.mover
                    .put(&row, kind.item().unwrap_or(kind), &[width], "0");
                self.mover.line("}");
            } else if self.mover.all.is_boxed(variable, kind) {
                self.mover.put(&place.at("0"), kind, &lengths, "0");
            } else {
                self.mover.put(&place, kind, &lengths, "0");
            }
        }
    }
}

/// The declaration of a `variable`, such as `char (*words)[20]`.
fn declaration(variable: &Declared) -> String {
    let wrap = |inner: String, level: &Level| match level {
        Level::Pointer => format!("(*{inner})"),
        Level::Array(size) => format!("{inner}[{size}]"),
    };
    format!(
        "{} {}",
        variable.base,
        variable.levels.iter().fold(variable.name.clone(), wrap)
    )
}
