//! A student's function, with a role for each of its parameters.

use engine::spec::interface::{Signature, Type};

use super::declarations::{Declarations, Declared, Function};
use super::roles::{Argument, Base, Role, is_named_as_length};
use super::values::Place;

pub(super) struct Binding<'a> {
    pub all: &'a Declarations,
    pub signature: &'a Signature,
    pub function: &'a Function,
    /// The glue's variable for each parameter. It has the parameter's name, since one may give the size
    /// of another.
    pub variables: &'a [Declared],
    pub arguments: &'a [Argument],
    pub roles: Vec<Role>,
}

impl<'a> Binding<'a> {
    pub(super) fn place(&self, at: usize) -> Place<'a> {
        Place::new(&self.variables[at].name, &self.variables[at])
    }

    /// The number that the parameter at this position is, or points at.
    pub(super) fn number(&self, at: usize) -> String {
        match self.place(at) {
            pointer if pointer.level().is_some() => pointer.at("0").expression,
            number => number.expression,
        }
    }

    pub(super) fn argument(&self, at: usize) -> Option<&'a Argument> {
        match self.roles[at] {
            Role::Argument(position) => Some(&self.arguments[position]),
            _ => None,
        }
    }

    /// The parameters that take the result.
    pub(super) fn outs(&self) -> Vec<Place<'a>> {
        let outs = (0..self.roles.len()).filter(|&at| self.roles[at] == Role::Out);
        outs.map(|at| self.place(at)).collect()
    }

    /// The variable for what the function returns, unless that is `void`.
    pub(super) fn returned(&self) -> Option<Place<'a>> {
        let result = &self.function.result;
        let is_void = self.all.base(result) == Base::Void && result.levels.is_empty();
        (!is_void).then(|| Place::new("gabarito_result", result))
    }

    /// That variable, if it is a number or a truth value.
    pub(super) fn returned_number(&self) -> Option<Place<'a>> {
        let is_number = self.all.is_number(&self.function.result);
        self.returned().filter(|_| is_number)
    }

    /// That variable, if the function works it out, as it would a length and not a status.
    pub(super) fn returned_length(&self) -> Option<String> {
        let Function { body, result, .. } = self.function;
        let is_worked_out = body.as_ref().is_none_or(|own| !own.returned.is_empty());
        let is_length = is_worked_out && result.base != "bool";
        Some(self.returned_number().filter(|_| is_length)?.expression)
    }

    /// Whether the function may write its result over the text at this position.
    pub(super) fn may_take_result(&self, at: usize) -> bool {
        let is_text = |kind: &Type| matches!(kind, Type::Str(_));
        let takes_text = self.argument(at).is_some_and(|own| is_text(&own.kind));
        let variable = &self.variables[at];
        let is_writable =
            !variable.is_const && (variable.is_reference || !variable.levels.is_empty());
        takes_text && is_writable && is_text(self.signature.result()) && self.outs().is_empty()
    }

    /// The length that the function leaves to the list at this position, if it has a way to say one.
    pub(super) fn new_length(&self, at: usize) -> Option<String> {
        let is_length = |role: &Role| *role == Role::Length { of: at, level: 0 };
        let length = self.roles.iter().position(is_length)?;
        if self.place(length).level().is_some() || self.variables[length].is_reference {
            return Some(self.number(length));
        }
        let is_list = |&at: &usize| {
            self.argument(at)
                .is_some_and(|own| own.kind.item().is_some())
        };
        let is_first_list = (0..=at).find(is_list) == Some(at);
        let has_no_result = *self.signature.result() == Type::None;
        self.returned_length()
            .filter(|_| is_first_list && has_no_result && self.returns_position())
    }

    /// Whether what it returns is worked out from a place in a list, and is no count of swaps or the like.
    fn returns_position(&self) -> bool {
        self.function.body.as_ref().is_none_or(|body| {
            body.returned.iter().any(|name| {
                let is_parameter = self.variables.iter().any(|own| own.name == *name);
                is_parameter || body.indices.contains(name) || is_named_as_length(name)
            })
        })
    }
}
