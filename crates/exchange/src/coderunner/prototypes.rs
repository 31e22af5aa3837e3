//! The declarations that an exported question asks for in C and C++.
//!
//! `judge` reads each student's own declaration. On CodeRunner the call is written beforehand, so the
//! question has to say how the function is declared.

use engine::spec::interface::{Family, Interface, Parameter, Signature, Type};

/// Declares the whole `interface`, with `whole` as the type of a whole number. It gives `None` if C
/// has no one usual form for it.
pub(super) fn declarations(interface: &Interface, family: Family, whole: &str) -> Option<String> {
    let heading = |signature: &Signature| match family {
        Family::C => in_c(signature, whole),
        _ => Some(in_cpp(signature, whole)),
    };
    let headings = Option::<Vec<_>>::from_iter(interface.signatures.iter().map(heading))?;
    if !interface.is_class {
        return Some(
            headings
                .iter()
                .map(|own| format!("{own} {{\n}}\n"))
                .collect(),
        );
    }
    let members = headings.iter().enumerate().map(|(position, own)| {
        let own = own
            .strip_prefix("void ")
            .filter(|_| position == 0)
            .unwrap_or(own);
        format!("    {own} {{\n    }}\n")
    });
    let name = &interface.signatures[0].name;
    Some(format!(
        "class {name} {{\npublic:\n{}}};\n",
        String::from_iter(members)
    ))
}

fn in_c(signature: &Signature, whole: &str) -> Option<String> {
    let plain = |kind: &Type| match kind {
        Type::None => Some("void ".to_owned()),
        Type::Bool => Some("bool ".to_owned()),
        Type::Int => Some(format!("{whole} ")),
        Type::Float => Some("double ".to_owned()),
        _ => matches!(kind.present(), Type::Str(_)).then(|| "char *".to_owned()),
    };
    let parameter = |Parameter { name, kind, .. }: &Parameter| match kind.item() {
        Some(item) => Some(format!("{}{name}[], int {name}_length", plain(item)?)),
        None if matches!(kind.present(), Type::Str(_)) => Some(format!("const char *{name}")),
        None => Some(format!("{}{name}", plain(kind)?)),
    };
    let mut parameters = Option::<Vec<_>>::from_iter(signature.parameters.iter().map(parameter))?;
    let result = match signature.result().item() {
        Some(item) => {
            parameters.push("int *result_length".to_owned());
            plain(item)? + "*"
        }
        None => plain(signature.result())?,
    };
    Some(format!(
        "{result}{}({})",
        signature.name,
        parameters.join(", ")
    ))
}

fn in_cpp(signature: &Signature, whole: &str) -> String {
    let parameters = signature
        .parameters
        .iter()
        .map(|Parameter { name, kind, .. }| {
            let mark = if kind.can_change() { "&" } else { "" };
            format!("{} {mark}{name}", cpp_type(kind, whole))
        });
    let (result, name) = (cpp_type(signature.result(), whole), &signature.name);
    format!("{result} {name}({})", Vec::from_iter(parameters).join(", "))
}

fn cpp_type(kind: &Type, whole: &str) -> String {
    let (name, inner): (_, Vec<&Type>) = match kind {
        Type::None => return "void".to_owned(),
        Type::Bool => return "bool".to_owned(),
        Type::Int => return whole.to_owned(),
        Type::Float => return "double".to_owned(),
        Type::Str(_) => return "std::string".to_owned(),
        Type::List(item) | Type::LongTuple(item) => ("vector", vec![item]),
        Type::Set(item) => ("set", vec![item]),
        Type::Optional(inner) => ("optional", vec![inner]),
        Type::Dict(key, value) => ("map", vec![key, value]),
        Type::Tuple(fields) if fields.len() == 2 => ("pair", fields.iter().collect()),
        Type::Tuple(fields) => ("tuple", fields.iter().collect()),
    };
    let inner = Vec::from_iter(inner.into_iter().map(|own| cpp_type(own, whole)));
    format!("std::{name}<{}>", inner.join(", "))
}
