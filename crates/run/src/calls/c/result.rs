//! Where a student's function leaves its result.
//!
//! | The signature returns | The function may be |
//! | --- | --- |
//! | `str` | `char *f(…)`, `void f(…, char *out)`, or `void f(char *text)`, which writes over its text |
//! | `list[int]` | `int *f(…, int *length)`, `int f(…, int *out)`, or either with no length at all |
//! | `tuple[int, int]` | `struct pair f(…)`, `void f(…, int *a, int *b)`, or `int f(…, int *b)` |
//! | `int \| None` | `int *f(…)`, `bool f(…, int *out)`, or a struct with a flag |

use std::iter::zip;

use engine::spec::interface::Type;

use super::binding::Binding;
use super::roles::{Base, is_named_as_length};
use super::values::{Mover, Place};

pub(super) struct ResultForm<'a> {
    holder: Holder<'a>,
    /// The expression for the length of each level of a list, as far as the function tells them.
    lengths: Vec<String>,
    /// The condition under which the result is `None`, unless a null pointer says that.
    absence: Option<String>,
}

enum Holder<'a> {
    /// There is no result, as when the function only prints its answer.
    Nothing,
    Whole(Place<'a>),
    /// Each field of a tuple has a place of its own.
    Fields(Vec<Place<'a>>),
}

impl<'a> ResultForm<'a> {
    /// Gives `None` if the function of the `binding` has no place for the signature's result.
    pub(super) fn of(binding: &Binding<'a>) -> Option<Self> {
        let (all, whole) = (binding.all, binding.signature.result());
        let (kind, is_optional) = (whole.present(), whole.present() != whole);
        let (returned, mut outs) = (binding.returned(), binding.outs());
        let holds = |place: &Place<'a>| pointed(binding, place, kind).holds(all, kind);
        let form = |holder, lengths, absence| {
            Some(Self {
                holder,
                lengths,
                absence,
            })
        };
        if *whole == Type::None || (returned.is_none() && outs.is_empty()) {
            let written_over = (0..binding.roles.len()).find(|&at| binding.may_take_result(at));
            let holder =
                written_over.map_or(Holder::Nothing, |at| Holder::Whole(binding.place(at)));
            return form(holder, Vec::new(), None).filter(|_| outs.is_empty());
        }

        // Beside a place for the result, a number that is returned is a length, a flag or a field.
        let mut flag = binding.returned_number().filter(|_| !outs.is_empty());
        outs.sort_by_key(|out| kind.item().is_some() && is_named_as_length(&out.declared.name));
        match returned {
            Some(returned) if flag.is_none() && holds(&returned) => {
                // It may only hand back a place that it was given.
                let is_flat = kind.item().is_some_and(|item| item.item().is_none());
                let lengths = lengths_in(binding, &outs[usize::from(is_flat && outs.len() > 1)..]);
                return form(Holder::Whole(returned), lengths, None);
            }
            Some(returned)
                if is_optional
                    && all.base(returned.declared) == Base::Struct
                    && returned.level().is_none() =>
            {
                outs = returned.parts(all, 0);
                let is_bool = |own: &Place<'_>| own.declared.base.to_lowercase().ends_with("bool");
                flag =
                    Some(outs.remove(outs.iter().position(is_bool).or(outs.first().map(|_| 0))?));
            }
            Some(first) if matches!(whole, Type::Tuple(kinds) if kinds.len() == outs.len() + 1) => {
                outs.insert(0, first)
            }
            _ => {}
        }
        let is_length = kind.item().is_some() && binding.returned_length().is_some();
        let fails_below_zero = (binding.function.body.iter()).any(|own| own.returns_negative);
        let test = if is_length || fails_below_zero {
            "< 0"
        } else {
            "== 0"
        };
        let absence = flag
            .filter(|_| is_optional)
            .map(|own| format!("{} {test}", own.expression));

        if let Type::Tuple(kinds) = kind {
            let fields =
                Vec::from_iter(zip(&outs, kinds).map(|(out, kind)| pointed(binding, out, kind)));
            if outs.len() == kinds.len()
                && zip(&fields, kinds).all(|(own, kind)| own.holds(all, kind))
            {
                return form(Holder::Fields(fields), Vec::new(), absence);
            }
        }
        let holder = outs.remove(outs.iter().position(holds)?);
        let lengths = binding
            .returned_length()
            .into_iter()
            .chain(lengths_in(binding, &outs));
        form(
            Holder::Whole(pointed(binding, &holder, kind)),
            lengths.collect(),
            absence,
        )
    }

    /// Whether the result is a list whose length shows only in what was written.
    pub(super) fn is_unmeasured(&self, binding: &Binding<'a>) -> bool {
        self.lengths.is_empty() && binding.signature.result().present().item().is_some()
    }

    pub(super) fn put(&self, binding: &Binding<'a>, mover: &mut Mover<'a>) {
        let kind = binding.signature.result();
        if let Some(absence) = &self.absence {
            mover.line(format_args!(
                "if ({absence}) gabarito_put_word(\"n\"); else"
            ));
        }
        mover.line("{");
        match (&self.holder, kind.present()) {
            (Holder::Fields(fields), Type::Tuple(kinds)) => mover.put_tuple(fields, kinds),
            (Holder::Whole(place), _) => {
                mover.put(place, kind, &self.lengths, &usual_length(binding))
            }
            _ => mover.line("gabarito_put_word(\"n\");"),
        }
        mover.line("}");
    }
}

/// A `place`, or what it points at if it is one level too deep for this `kind`.
fn pointed<'a>(binding: &Binding<'a>, place: &Place<'a>, kind: &Type) -> Place<'a> {
    match place.level() {
        Some(_) if !place.holds(binding.all, kind) => place.at("0"),
        _ => place.clone(),
    }
}

/// The lengths that these `outs` give. One that is an array has the length of each row.
fn lengths_in(binding: &Binding<'_>, outs: &[Place<'_>]) -> Vec<String> {
    let length = |out: &Place<'_>| match out.declared.levels.len() {
        0 => out.expression.clone(),
        1 => out.at("0").expression,
        _ => out.at("0").at("gabarito_at0").expression,
    };
    let numbers = outs
        .iter()
        .filter(|out| binding.all.base(out.declared) == Base::Number);
    numbers.map(length).collect()
}

/// The length of a list that nothing measures, as in a static array: that of the first list passed,
/// or else the first number.
fn usual_length(binding: &Binding<'_>) -> String {
    match binding
        .arguments
        .iter()
        .find(|own| own.kind.item().is_some())
    {
        Some(list) => format!("gabarito_count({})", list.value),
        None => "gabarito_whole(gabarito_item(gabarito_arguments, 0))".to_owned(),
    }
}
