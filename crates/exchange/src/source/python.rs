//! The functions and classes of a Python file, whose annotations are a signature's types already.

use std::collections::HashMap;

use engine::spec::interface::Type;
use run::syntax::{Node, descendants, field, fields};
use support::diagnostic::{Diagnostic, Source};
use support::text::quote;

use super::types::with_aliases;
use super::{Draft, Drafted, Offer, dedented, text};

/// An alias is not written out if it is longer than this.
const MAX_ALIAS_BYTES: usize = 400;

struct Module<'s> {
    source: &'s Source,
    /// The types that have names, as after `Grid = list[list[int]]`.
    aliases: HashMap<&'s str, String>,
}

pub(super) fn offers(source: &Source, root: Node<'_>) -> Vec<Offer> {
    let mut module = Module {
        source,
        aliases: HashMap::new(),
    };
    let mut offers: Vec<Offer> = Vec::new();
    for (_, statement) in fields(root) {
        let node = field(statement, &["definition"]).unwrap_or(statement);
        let offer = |name: &str, own: Node<'_>, drafts: Vec<Drafted>| Offer {
            name: name.to_owned(),
            span: statement.byte_range(),
            is_class: drafts.len() > 1,
            is_private: name.starts_with('_'),
            docstring: docstring(source, own).or_else(|| docstring(source, root)),
            drafts,
        };
        let name = module.name(node);
        match node.kind() {
            "function_definition" => {
                // A later definition replaces an earlier one.
                offers.retain(|own| own.name != name);
                offers.push(offer(name, node, vec![module.draft(node, name)]));
            }
            "class_definition" => {
                let drafts = module.class(node, statement);
                offers.extend((drafts.len() > 1).then(|| offer(name, node, drafts)));
            }
            _ => module.note_alias(statement),
        }
    }
    offers
}

fn docstring(source: &Source, node: Node<'_>) -> Option<String> {
    let (_, first) = *fields(field(node, &["body"]).unwrap_or(node)).first()?;
    let string = first
        .named_child(0)
        .filter(|own| own.kind() == "string" && first.kind() == "expression_statement")?;
    Some(dedented(text(
        source,
        string
            .named_child(1)
            .filter(|own| own.kind() == "string_content")?,
    )))
}

impl<'s> Module<'s> {
    fn name(&self, node: Node<'_>) -> &'s str {
        field(node, &["name"]).map_or("", |own| text(self.source, own))
    }

    fn note_alias(&mut self, statement: Node<'_>) {
        let assignment = statement
            .named_child(0)
            .filter(|own| own.kind() == "assignment");
        let sides = ["left", "right"].map(|side| field(assignment.unwrap_or(statement), &[side]));
        if let [Some(name), Some(value)] = sides {
            let written = self.written(value);
            if written.len() < MAX_ALIAS_BYTES && Type::parse(&written).is_ok() {
                self.aliases.insert(text(self.source, name), written);
            }
        }
    }

    /// The text of an `annotation`, with its aliases written out and without its comments.
    fn written(&self, annotation: Node<'_>) -> String {
        let is_token = |own: &Node<'_>| {
            (own.child_count() == 0 && !own.is_extra()) || own.kind() == "string_content"
        };
        let tokens = descendants(annotation).filter(is_token);
        let written = String::from_iter(tokens.map(|own| text(self.source, own)));
        // A whole annotation may be in quotes.
        let written = written.trim_matches(['"', '\'']);
        with_aliases(written, |name| self.aliases.get(name).cloned())
    }

    fn kind(&self, annotation: Node<'_>) -> Result<Type, Diagnostic> {
        Type::parse(&self.written(annotation))
            .map_err(|fault| self.source.locate(&annotation.byte_range(), fault))
    }

    /// The constructor of a `class`, and then its public methods. `whole` has its decorators too.
    fn class(&self, class: Node<'_>, whole: Node<'_>) -> Vec<Drafted> {
        let members = field(class, &["body"]).map_or(Vec::new(), fields);
        let mut drafts = vec![Ok(Draft::named(self.name(class)))];
        let is_dataclass =
            self.source.text[whole.start_byte()..class.start_byte()].contains("dataclass");
        for (_, member) in members {
            let method = field(member, &["definition"]).unwrap_or(member);
            let decorators = &self.source.text[member.start_byte()..method.start_byte()];
            let is_plain = ["staticmethod", "classmethod", ".setter"]
                .iter()
                .all(|own| !decorators.contains(own));
            match (method.kind(), self.name(method)) {
                ("function_definition", "__init__") => {
                    drafts[0] = self.draft(method, self.name(class))
                }
                ("function_definition", name) if is_plain && !name.starts_with('_') => {
                    drafts.push(self.draft(method, name));
                }
                _ if is_dataclass => {
                    let [name, annotation, default] =
                        ["left", "type", "right"].map(|own| field(member.named_child(0)?, &[own]));
                    if let (Some(name), Some(annotation), None, Ok(draft)) =
                        (name, annotation, default, &mut drafts[0])
                    {
                        match self.kind(annotation) {
                            Ok(kind) => draft.add(text(self.source, name), kind, ""),
                            Err(fault) => drafts[0] = Err(fault),
                        }
                    }
                }
                _ => {}
            }
        }
        drafts
    }

    fn draft(&self, function: Node<'_>, name: &str) -> Drafted {
        let mut draft = Draft::named(name);
        let list = field(function, &["parameters"]).unwrap_or(function);
        let mut is_by_keyword = false;
        for (position, (_, parameter)) in fields(list).into_iter().enumerate() {
            let place = parameter
                .named_child(0)
                .filter(|_| parameter.kind().ends_with("parameter"));
            let place = place.unwrap_or(parameter);
            let own = text(self.source, place);
            let error = |message: String| self.source.error(&place.byte_range(), message);
            let has_default = field(parameter, &["value"]).is_some();
            match field(parameter, &["type"]) {
                _ if own == "*" => is_by_keyword = true,
                _ if own == "/"
                    || (own == "self" && position == 0)
                    || (is_by_keyword && has_default) => {}
                _ if is_by_keyword || own.starts_with('*') => {
                    let advice = "the tests pass one argument for each parameter, in order; many values can be a `list`";
                    return Err(
                        error(format!("a signature cannot have {}", quote(own))).note(advice)
                    );
                }
                Some(annotation) => draft.add(own, self.kind(annotation)?, ""),
                None => {
                    let advice =
                        format!("add it after a colon, as in `{own}: int` or `{own}: list[str]`");
                    return Err(
                        error(format!("the parameter {} has no type", quote(own))).note(advice)
                    );
                }
            }
        }
        if let Some(annotation) = field(function, &["return_type"]) {
            draft.signature.returns = Some(self.kind(annotation)?);
        } else if self.returns_value(function) {
            let end = list.end_byte();
            let error = self.source.error(
                &(end - 1..end),
                format!("the result of {} has no type", quote(name)),
            );
            return Err(error.note("add it after the parameters, as in `) -> int:`"));
        }
        Ok(draft)
    }

    /// Whether a `function` has a `return` of its own that gives more than `None`.
    fn returns_value(&self, function: Node<'_>) -> bool {
        let mut nested_end = 0;
        descendants(function).skip(1).any(|node| {
            if node.kind() == "function_definition" {
                nested_end = nested_end.max(node.end_byte());
            }
            let is_own = node.kind() == "return_statement" && node.start_byte() >= nested_end;
            is_own
                && fields(node)
                    .first()
                    .is_some_and(|(_, value)| value.kind() != "none")
        })
    }
}
