//! The methods and classes of a Java file. A class that keeps state is offered whole, and of any other
//! each method is offered as a function.

use engine::spec::interface::Type;
use run::syntax::{Node, descendants, field, fields};
use support::diagnostic::Source;

use super::types::{type_of, unknown};
use super::{Draft, Drafted, Offer, text};

/// The methods that every object has.
const OF_OBJECT: [&str; 3] = ["toString", "equals", "hashCode"];

pub(super) fn offers(source: &Source, root: Node<'_>) -> Vec<Offer> {
    let name = |node: Node<'_>| field(node, &["name"]).map_or("", |own| text(source, own));
    let is = |modifier: &str, node: Node<'_>| {
        let modifiers = node.child(0).filter(|own| own.kind() == "modifiers");
        modifiers.is_some_and(|own| descendants(own).any(|word| word.kind() == modifier))
    };
    let offer = |node: Node<'_>, drafts: Vec<Drafted>| Offer {
        name: name(node).to_owned(),
        span: node.byte_range(),
        is_class: drafts.len() > 1,
        is_private: is("private", node),
        docstring: None,
        drafts,
    };
    let mut offers = Vec::new();
    for (_, class) in fields(root)
        .into_iter()
        .filter(|own| own.1.kind() == "class_declaration")
    {
        let members = field(class, &["body"]).map_or(Vec::new(), fields);
        let of_kind = |kind: &'static str| {
            members
                .iter()
                .map(|own| own.1)
                .filter(move |own| own.kind() == kind)
        };
        let has_state = of_kind("field_declaration").any(|own| !is("static", own));
        let is_offered = |own: &Node<'_>| {
            !is("private", *own) && !is("static", *own) && !OF_OBJECT.contains(&name(*own))
        };
        let methods = Vec::from_iter(of_kind("method_declaration").filter(is_offered));
        if has_state && !methods.is_empty() {
            let constructor = of_kind("constructor_declaration")
                .filter(is_offered)
                .max_by_key(|&own| parameters(own).len());
            let new = constructor.map_or(Ok(Draft::named(name(class))), |own| draft(source, own));
            let methods = methods.into_iter().map(|own| draft(source, own));
            offers.push(offer(class, [new].into_iter().chain(methods).collect()));
        } else {
            offers.extend(
                of_kind("method_declaration").map(|own| offer(own, vec![draft(source, own)])),
            );
        }
    }
    offers
}

fn parameters(method: Node<'_>) -> Vec<(&'static str, Node<'_>)> {
    field(method, &["parameters"]).map_or(Vec::new(), fields)
}

fn draft(source: &Source, method: Node<'_>) -> Drafted {
    let part = |node, name| field(node, &[name]).map_or("", |own| text(source, own));
    let typed = |node: Node<'_>| {
        let place = field(node, &["type"]).unwrap_or(node);
        let dimensions = field(node, &["dimensions"]).map_or("", |own| text(source, own));
        let written = format!("{}{dimensions}", text(source, place));
        let kind =
            type_of(&written).ok_or_else(|| source.error(&place.byte_range(), unknown(&written)));
        kind.map(|kind| (kind, written))
    };
    let mut draft = Draft::named(part(method, "name"));
    for (_, parameter) in parameters(method) {
        let (kind, written) = typed(parameter)?;
        draft.add(part(parameter, "name"), kind, &written);
    }
    if method.kind() == "method_declaration" {
        let gives_null = |own: Node<'_>| own.kind() == "return_statement" && may_be_null(own);
        let (kind, written) = typed(method)?;
        let is_object = written.ends_with(']') || written.starts_with(char::is_uppercase);
        draft.signature.returns = Some(match is_object && descendants(method).any(gives_null) {
            true => Type::Optional(kind.present().clone().into()),
            false => kind,
        });
    }
    Ok(draft)
}

/// Whether a `return` gives `null`, outright or as one side of `?:`.
fn may_be_null(statement: Node<'_>) -> bool {
    let value = statement.named_child(0);
    let sides = ["consequence", "alternative"].map(|side| field(value?, &[side]));
    sides
        .into_iter()
        .chain([value])
        .flatten()
        .any(|own| own.kind() == "null_literal")
}
