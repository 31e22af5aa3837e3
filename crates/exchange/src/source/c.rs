//! The functions and classes of a C or C++ file.
//!
//! A pointer that has a length is a list. One that has none, or whose name says so, is a place for the
//! result. This undoes what `run` does when it calls such a function.

use engine::spec::interface::{Family, Type};
use engine::spec::languages::Hook;
use run::calls::c::{Declarations, Declared, Function, Level, likeness_to_length};
use support::diagnostic::Source;

use super::types::{type_of, unknown, with_aliases};
use super::{Draft, Drafted, Offer};

/// The words in the name of a pointer to a length, and in that of a place for the result.
const LENGTHS: &str = "size sizes len length count n tam tamanho";
const RESULTS: &str = "out output res result results ret dest dst answer ans saida resultado";

pub(super) fn offers(source: &Source, family: Family) -> Vec<Offer> {
    let mut all = Declarations::default();
    let hook = if family == Family::C {
        Hook::C
    } else {
        Hook::Cpp
    };
    all.read(source.text.as_bytes(), hook);
    let text = |function: &Function| &source.text[function.span.clone()];
    let offer = |function: &Function| Offer {
        name: function.name.clone(),
        span: function.span.clone(),
        is_class: false,
        is_private: function.heading.split(' ').any(|word| word == "static"),
        docstring: None,
        drafts: vec![draft(source, &all, function)],
    };
    // A method that is defined outside its class is declared in it too.
    let is_free = |own: &&Function| {
        own.class.is_none() && text(own).ends_with('}') && !own.name.contains("::")
    };
    let mut offers = Vec::from_iter(all.functions.iter().filter(is_free).map(offer));

    for (path, _) in &all.classes {
        let name = path.rsplit(':').next().unwrap_or(path);
        let is_plain =
            |own: &Function| !own.name.starts_with('~') && !own.name.starts_with("operator");
        let members = all
            .functions
            .iter()
            .filter(|own| own.class.as_deref() == Some(name));
        let opening = |word| source.text.find(&format!("{word} {name}"));
        let start = opening("class").or(opening("struct")).unwrap_or(0);
        let is_public = |own: &Function| {
            let before = source.text.get(start..own.span.start).unwrap_or_default();
            let closed = before.rfind("private:").max(before.rfind("protected:"));
            before.rfind("public:") > closed || (closed.is_none() && before.starts_with("struct"))
        };
        let members = members.filter(|own| is_public(own) && is_plain(own));
        let (constructors, methods): (Vec<_>, Vec<_>) = members.partition(|own| own.name == name);
        if all.structs.get(name).is_none_or(Vec::is_empty) {
            offers.extend(methods.into_iter().map(offer));
        } else if let Some(last) = methods.last() {
            let drafts = constructors.iter().map(|own| draft(source, &all, own));
            let new = drafts
                .max_by_key(|own| own.as_ref().ok().map(|own| own.signature.parameters.len()));
            let methods = methods.iter().map(|own| draft(source, &all, own));
            offers.push(Offer {
                name: name.to_owned(),
                span: start..last.span.end,
                is_class: true,
                is_private: false,
                docstring: None,
                drafts: [new.unwrap_or(Ok(Draft::named(name)))]
                    .into_iter()
                    .chain(methods)
                    .collect(),
            });
        }
    }
    offers
}

/// How many of the levels of something `declared` are lists. The last level of `char` is a text.
fn depth(declared: &Declared) -> usize {
    declared
        .levels
        .len()
        .saturating_sub(usize::from(declared.base == "char"))
}

/// The type of something `declared` that is so many `lists` deep. A struct is a tuple.
fn kind(all: &Declarations, declared: &Declared, lists: usize) -> Option<Type> {
    let of_field = |own: &Declared| type_of(&own.base).filter(|_| depth(own) == 0);
    let item = match all.fields(declared) {
        Some(fields) => Type::Tuple(fields.iter().map(of_field).collect::<Option<_>>()?),
        None => {
            let means = |name: &str| Some(all.aliases.get(name)?.base.clone());
            // An alias may hold another, as in `typedef vector<ll> row`.
            type_of(&with_aliases(&with_aliases(&declared.base, means), means))?
        }
    };
    Some((0..lists).fold(item, |item, _| Type::List(item.into())))
}

/// What each parameter of a function is for, by its position.
#[derive(Default)]
struct Layout {
    /// The lists, each with the earlier list whose length it shares, if it has none of its own.
    lists: Vec<(usize, Option<usize>)>,
    lengths: Vec<usize>,
    /// The places for the result.
    outs: Vec<usize>,
}

/// Whether a word of the name of something `declared` is one of these, as `size` is in `returnSize`.
fn is_named(declared: &Declared, words: &str) -> bool {
    let spaced = declared
        .name
        .chars()
        .flat_map(|own| [own.is_uppercase().then_some('_'), Some(own)]);
    let name = String::from_iter(spaced.flatten()).to_lowercase();
    name.split('_')
        .any(|own| words.split(' ').any(|word| word == own))
}

impl Layout {
    fn of(parameters: &[Declared]) -> Self {
        let mut layout = Self::default();
        let is_whole = |own: &Declared| type_of(&own.base) == Some(Type::Int);
        let is_length = |&at: &usize| {
            is_whole(&parameters[at])
                && parameters[at].levels.is_empty()
                && likeness_to_length(parameters, at) > 1
        };
        let mut free = Vec::from_iter((0..parameters.len()).filter(is_length));
        for (at, own) in parameters.iter().enumerate() {
            let is_number = matches!(type_of(&own.base), Some(Type::Int | Type::Float));
            let may_be_written =
                !own.is_const && at > 0 && (own.is_reference || !own.levels.is_empty());
            if may_be_written && is_whole(own) && is_named(own, LENGTHS) {
                layout.lengths.push(at);
            } else if may_be_written && (is_named(own, RESULTS) || (own.is_reference && is_number))
            {
                layout.outs.push(at);
            } else if depth(own) > 0 {
                // Of the numbers that look as much like a length, the next one is this list's.
                free.sort_by_key(|&length| {
                    (
                        -likeness_to_length(parameters, length).min(4),
                        length != at + 1,
                    )
                });
                let taken = Vec::from_iter(free.drain(..depth(own).min(free.len())));
                let is_array = !may_be_written || matches!(own.levels[0], Level::Array(_));
                let earlier = layout
                    .lists
                    .last()
                    .map(|&(list, _)| list)
                    .filter(|_| taken.is_empty());
                if !taken.is_empty() || is_array || layout.lengths.iter().any(|&length| length > at)
                {
                    layout.lists.push((at, earlier));
                } else {
                    layout.outs.push(at);
                }
                layout.lengths.extend(taken);
            }
        }
        layout
    }
}

fn draft(source: &Source, all: &Declarations, function: &Function) -> Drafted {
    let typed = |declared: &Declared, lists| {
        let start = function.span.start;
        let at = start
            + source.text[function.span.clone()]
                .find(&declared.base)
                .unwrap_or(0);
        let error = || source.error(&(at..at + declared.base.len()), unknown(&declared.base));
        kind(all, declared, lists).ok_or_else(error)
    };
    let parameters = &function.parameters;
    let Layout {
        lists,
        lengths,
        outs,
    } = Layout::of(parameters);
    let name_of = |at: usize| match &*parameters[at].name {
        "" => format!("p{}", at + 1),
        name => name.to_owned(),
    };
    let mut draft = Draft::named(&function.name);
    for at in (0..parameters.len()).filter(|at| !lengths.contains(at) && !outs.contains(at)) {
        let (own, name) = (&parameters[at], name_of(at));
        let is_text = own.base == "char" && !own.levels.is_empty();
        draft.add(
            &name,
            typed(own, depth(own))?,
            if is_text { "" } else { &own.base },
        );
        if let Some(&(_, Some(earlier))) = lists.iter().find(|own| own.0 == at) {
            draft.need(&name, "count", &format!("\"len({})\"", name_of(earlier)));
        }
        if depth(own) == 2 {
            draft.need(&name, "rectangular", "true");
        }
    }
    // The one place for a result is a list beside other lists. A number that is returned is its length.
    let is_list = |own: &Declared| outs.len() == 1 && !lists.is_empty() && is_named(own, RESULTS);
    let results = outs.iter().map(|&at| &parameters[at]);
    let results =
        results.map(|own| typed(own, depth(own).saturating_sub(usize::from(!is_list(own)))));
    let mut results: Vec<Type> = results.collect::<Result<_, _>>()?;
    draft.signature.returns = Some(match results.len() {
        0 if function.class.as_ref() == Some(&function.name) => Type::None,
        0 => typed(&function.result, depth(&function.result))?,
        1 => results.remove(0),
        _ => Type::Tuple(results),
    });
    Ok(draft)
}
