//! The statements that make one call of a student's function, and reply with what came of it.

use engine::spec::interface::{Signature, Type};

use super::binding::Binding;
use super::declarations::{Declarations, Declared, Function, Level};
use super::result::ResultForm;
use super::roles::{Argument, Role};
use super::values::{Mover, Place};

/// The counter of a loop over rows.
const ROW: &str = "gabarito_row";
/// A table of pointers for a result has so many rows, each with so many items.
const ROWS: &str = "256";
const ROW_ITEMS: &str = "256";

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
            position,
            is_whole: true,
        });
    let wholes = Vec::from_iter(wholes);
    let apart = Vec::from_iter(wholes.iter().flat_map(fields_of));
    let mut function = function.clone();
    // A parameter with a default value may be a helper's, as the accumulator of a recursion is.
    while function.parameters.len() > wholes.len()
        && function.parameters.pop_if(|own| own.has_default).is_some()
    {}
    for (position, parameter) in function.parameters.iter_mut().enumerate() {
        // A variable with the function's own name would hide it.
        if parameter.name.is_empty() || parameter.name == function.name {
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
        let binding = Binding {
            all,
            signature,
            function: &function,
            variables: &variables,
            arguments,
            roles,
        };
        statements(&binding, callee, mover)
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
        position: argument.position,
        is_whole: false,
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

/// The statements that call the function of a `binding` as `callee`, and reply.
fn statements<'a>(binding: &Binding<'a>, callee: &str, mut mover: Mover<'a>) -> Option<String> {
    let result = ResultForm::of(binding)?;
    // The numbers come first, since one may give the size of an array.
    let mut order = Vec::from_iter(0..binding.roles.len());
    order.sort_by_key(|&at| binding.place(at).level().is_some());
    for at in order {
        mover.line(format_args!(
            "{} = GABARITO_ZERO;",
            declaration(&binding.variables[at])
        ));
        prepare(binding, at, &result, &mut mover);
    }
    let passed = |own: &Declared| match own.levels.is_empty() {
        true => own.name.clone(),
        false => format!("GABARITO_POINTER({})", own.name),
    };
    let passed = Vec::from_iter(binding.variables.iter().map(passed)).join(", ");
    let keeping = binding
        .returned()
        .map(|own| format!("GABARITO_AUTO {} = ", own.expression));
    mover.line(format_args!(
        "{}{callee}({passed});",
        keeping.unwrap_or_default()
    ));
    mover.line("gabarito_put_text('s', \"returned\", -1);");
    result.put(binding, &mut mover);
    let count = binding.signature.parameters.len();
    mover.line(format_args!("gabarito_open('l', {count});"));
    (0..count).for_each(|position| put_argument(binding, position, &mut mover));
    Some(mover.out)
}

/// Gives its value to the variable for the parameter at this position.
fn prepare<'a>(binding: &Binding<'a>, at: usize, result: &ResultForm<'a>, mover: &mut Mover<'a>) {
    let (variable, place, all) = (&binding.variables[at], binding.place(at), binding.all);
    let name = &variable.name;
    let room = format!("(long)(gabarito_room() / (sizeof {name}[0] + !sizeof {name}[0]) + 1)");
    match binding.roles[at] {
        Role::Argument(position) => {
            let Argument { kind, value, .. } = &binding.arguments[position];
            let size = match binding.function.parameters[at].levels.first() {
                Some(_) if binding.may_take_result(at) || binding.new_length(at).is_some() => &room,
                Some(Level::Array(size)) if !size.is_empty() => size,
                _ => "0",
            };
            match kind.item() {
                _ if all.is_boxed(variable, kind) => {
                    mover.line(place.allocation("new", "1"));
                    mover.fill(&place.at("0"), kind, value, "0");
                }
                Some(row) if all.is_flattened(variable, kind) => {
                    mover.fill(&place, row, &format!("gabarito_flat({value})"), size);
                }
                _ => mover.fill(&place, kind, value, size),
            }
        }
        Role::Length { of, level } => {
            let length = match (binding.argument(of), level) {
                (Some(list), 0) => format!("gabarito_count({})", list.value),
                (Some(list), _) => format!("gabarito_count(gabarito_item({}, 0))", list.value),
                // This many of any usual item fit in a place for a result.
                (None, _) => "gabarito_room() / 64".to_owned(),
            };
            mover
                .out
                .extend(place.level().map(|_| place.allocation("new", "1")));
            mover.line(format_args!("{} = {length};", binding.number(at)));
        }
        Role::RowLengths(of) => {
            let rows = binding.argument(of).map_or("", |own| &own.value);
            let count = format!("gabarito_count({rows})");
            mover.line(place.allocation("new", &format!("{count} + 1")));
            let row = format!("{name}[{ROW}] = gabarito_count(gabarito_item({rows}, {ROW}));");
            mover.line(format_args!(
                "for (long {ROW} = 0; {ROW} < {count}; {ROW}++) {row}"
            ));
        }
        Role::Out if place.level().is_none() => {}
        Role::Out => {
            let maker = if result.is_unmeasured(binding) {
                "marked"
            } else {
                "new"
            };
            if place.at("0").level() != Some(&Level::Pointer) {
                return mover.line(place.allocation(maker, &room));
            }
            mover.line(place.allocation(maker, ROWS));
            let row = place.at(ROW).allocation(maker, ROW_ITEMS);
            mover.line(format_args!(
                "for (long {ROW} = 0; {ROW} < {ROWS}; {ROW}++) {row}"
            ));
        }
    }
}

/// Replies with the argument at this `position` as it was left, or with `None` if it cannot have changed.
fn put_argument<'a>(binding: &Binding<'a>, position: usize, mover: &mut Mover<'a>) {
    let can_change = |at: usize| {
        let argument = binding
            .argument(at)
            .filter(|own| own.position == position)?;
        // The pointers in `const char *words[]` can be moved.
        let Declared {
            is_const, levels, ..
        } = &binding.variables[at];
        (argument.kind.can_change() && (!is_const || levels.len() > 1)).then_some((at, argument))
    };
    let Some((
        at,
        Argument {
            kind,
            value,
            is_whole,
            ..
        },
    )) = (0..binding.roles.len()).find_map(can_change)
    else {
        return mover.line("gabarito_put_word(\"n\");");
    };
    let (variable, mut place) = (&binding.variables[at], binding.place(at));
    let rows = binding
        .new_length(at)
        .unwrap_or(format!("gabarito_count({value})"));
    if !is_whole {
        return put_columns(binding, position, &rows, mover);
    }
    let width = |row| format!("gabarito_count(gabarito_item({value}, {row}))");
    if let Some(row_kind) = kind
        .item()
        .filter(|_| binding.all.is_flattened(variable, kind))
    {
        mover.line(format_args!("gabarito_open('l', {rows});"));
        mover.line(format_args!(
            "for (long {ROW} = 0; {ROW} < {rows}; {ROW}++) {{"
        ));
        let row = format!("({} + {ROW} * {})", variable.name, width("0"));
        mover.put(&Place::new(&row, variable), row_kind, &[width("0")], "0");
        return mover.line("}");
    }
    if binding.all.is_boxed(variable, kind) {
        place = place.at("0");
    }
    mover.put(&place, kind, &[rows, width("gabarito_at0")], "0");
}

/// Replies with a list of so many `rows` of tuples, each field of which was passed as an array of its own.
fn put_columns<'a>(binding: &Binding<'a>, position: usize, rows: &str, mover: &mut Mover<'a>) {
    let Some(Type::Tuple(kinds)) = binding.signature.parameters[position].kind.item() else {
        return mover.line("gabarito_put_word(\"n\");");
    };
    let columns =
        (0..binding.arguments.len()).filter(|&own| binding.arguments[own].position == position);
    let places = columns.flat_map(|own| {
        binding
            .roles
            .iter()
            .position(|&role| role == Role::Argument(own))
    });
    let fields = Vec::from_iter(places.map(|at| binding.place(at).at(ROW)));
    mover.line(format_args!(
        "for (long {ROW} = 0, {ROW}_end = gabarito_open('l', {rows}); {ROW} < {ROW}_end; {ROW}++) {{"
    ));
    mover.put_tuple(&fields, kinds);
    mover.line("}");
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
