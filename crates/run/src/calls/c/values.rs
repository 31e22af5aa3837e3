//! The statements of C that move one value into a student's variable, or out of it into a reply.

use std::fmt::Write;

use engine::spec::interface::Type;

use super::declarations::{Declarations, Declared, Level};
use super::roles::Base;

/// A variable in the glue, or an item or a field of one.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub expression: String,
    pub declared: &'a Declared,
    /// How many of the declared levels lie behind it.
    levels: usize,
    /// How many loops are around it.
    loops: usize,
}

impl<'a> Place<'a> {
    pub(super) fn new(expression: &str, declared: &'a Declared) -> Self {
        Self {
            expression: expression.to_owned(),
            declared,
            levels: 0,
            loops: 0,
        }
    }

    pub(super) fn at(&self, index: &str) -> Self {
        Self {
            expression: format!("{}[{index}]", self.expression),
            levels: self.levels + 1,
            ..*self
        }
    }

    pub(super) fn field(&self, field: &'a Declared) -> Self {
        Self {
            loops: self.loops,
            ..Self::new(&format!("{}.{}", self.expression, field.name), field)
        }
    }

    /// Its fields if it is a struct, or else its first so `many` items.
    pub(super) fn parts(&self, all: &'a Declarations, many: usize) -> Vec<Self> {
        match all.fields(self.declared).filter(|_| self.level().is_none()) {
            Some(fields) => fields.iter().map(|field| self.field(field)).collect(),
            None => (0..many).map(|at| self.at(&at.to_string())).collect(),
        }
    }

    /// The name of the counter of a loop over it, and the item at that counter.
    fn each(&self) -> (String, Self) {
        let counter = format!("gabarito_at{}", self.loops);
        let mut item = self.at(&counter);
        item.loops += 1;
        (counter, item)
    }

    pub(super) fn level(&self) -> Option<&'a Level> {
        self.declared.levels.get(self.levels)
    }

    pub(super) fn holds(&self, all: &Declarations, kind: &Type) -> bool {
        all.holds(self.declared, self.levels, kind)
    }

    /// The number of items that it has room for, if it is an array.
    fn room(&self) -> Option<String> {
        let own = &self.expression;
        let is_array = matches!(self.level(), Some(Level::Array(_)));
        is_array.then(|| format!("(long)(sizeof {own} / (sizeof {own}[0] + !sizeof {own}[0]))"))
    }

    /// The statement that points it at so many new items, made by `maker`.
    pub(super) fn allocation(&self, maker: &str, count: &str) -> String {
        let own = &self.expression;
        format!("GABARITO_ALLOCATE({own}, gabarito_{maker}, {count});\n")
    }
}

/// Writes statements for one source. `fields` is the `N` of `calls.hpp`.
pub(super) struct Mover<'a> {
    pub all: &'a Declarations,
    pub fields: usize,
    pub out: String,
}

impl<'a> Mover<'a> {
    pub(super) fn line(&mut self, line: impl std::fmt::Display) {
        let _ = writeln!(self.out, "{line}");
    }

    /// Puts the `value` of this `kind` in a `place`. A new array gets `room` for at least so many items.
    pub(super) fn fill(&mut self, place: &Place<'a>, kind: &Type, value: &str, room: &str) {
        let (own, all, count) = (
            &place.expression,
            self.all,
            format!("gabarito_count({value})"),
        );
        let is_pointer = place.level() == Some(&Level::Pointer);
        let at_least = |count: &str| format!("{count} > (long)({room}) ? {count} : (long)({room})");
        let fields = self.fields;
        match (kind.present(), all.base(place.declared), place.level()) {
            (_, Base::Generic, None) => self.line(format_args!(
                "{own} = gabarito::take<{fields}, std::decay_t<decltype({own})>>({value});"
            )),
            (Type::Str(_), _, None) => {
                self.line(format_args!("{own} = gabarito_text({value})[0];"))
            }
            (Type::Float, ..) => self.line(format_args!("{own} = gabarito_real({value});")),
            (Type::Int | Type::Bool, ..) => self.line(format_args!(
                "{own} = (__typeof__({own}))gabarito_whole({value});"
            )),
            (Type::Str(_), ..) => {
                let room = place.room().unwrap_or(format!("{count} + 1"));
                self.line(format_args!("if (gabarito_tag({value}) != 'n') {{"));
                self.out
                    .extend(is_pointer.then(|| place.allocation("new", &at_least(&room))));
                self.line(format_args!(
                    "gabarito_copy((char *){own}, {room}, {value}); }}"
                ));
            }
            (Type::Tuple(kinds), base, level) => {
                self.out
                    .extend(is_pointer.then(|| place.allocation("new", &count)));
                if base == Base::Struct && level.is_some() {
                    return self.fill(&place.at("0"), kind, value, "0");
                }
                for (position, (part, kind)) in
                    place.parts(all, kinds.len()).iter().zip(kinds).enumerate()
                {
                    self.fill(
                        part,
                        kind,
                        &format!("gabarito_item({value}, {position})"),
                        "0",
                    );
                }
            }
            (kind, _, None) => {
                if let Some([array, length]) = kind
                    .item()
                    .and_then(|item| all.array_in(place.declared, item))
                {
                    self.fill(&place.field(array), kind, value, room);
                    self.line(format_args!("{own}.{} = {count};", length.name));
                }
            }
            (kind, ..) => {
                self.out
                    .extend(is_pointer.then(|| place.allocation("new", &at_least(&count))));
                let (at, item) = place.each();
                let room = place.room().unwrap_or(count.clone());
                self.line(format_args!(
                    "for (long {at} = 0; {at} < {count} && {at} < {room}; {at}++) {{"
                ));
                self.fill(
                    &item,
                    kind.item().unwrap_or(kind),
                    &format!("gabarito_item({value}, {at})"),
                    "0",
                );
                self.line("}");
            }
        }
    }

    /// Replies with what a `place` holds. Where `lengths` has none for a level of lists, that level is
    /// as long as what was written in it, or failing that it has `otherwise` items.
    pub(super) fn put(
        &mut self,
        place: &Place<'a>,
        kind: &Type,
        lengths: &[String],
        otherwise: &str,
    ) {
        let (own, all, fields) = (&place.expression, self.all, self.fields);
        let is_optional =
            matches!(kind, Type::Optional(_)) && place.level() == Some(&Level::Pointer);
        if is_optional {
            self.line(format_args!(
                "if (!{own}) gabarito_put_word(\"n\"); else {{"
            ));
        }
        match (kind.present(), all.base(place.declared), place.level()) {
            (_, Base::Generic, None) => self.line(format_args!("gabarito::put<{fields}>({own});")),
            (Type::Str(_), _, None) => self.line(format_args!(
                "gabarito_put_text('s', (const char *)&{own}, 1);"
            )),
            (Type::Str(_), Base::Char, _) => self.line(format_args!(
                "gabarito_put_text('s', (const char *){own}, -1);"
            )),
            (Type::Bool, _, None) => {
                self.line(format_args!("gabarito_put_word({own} ? \"t\" : \"f\");"))
            }
            (Type::Int | Type::Float, _, None) => {
                self.line(format_args!("GABARITO_PUT_NUMBER({own});"))
            }
            (Type::Tuple(kinds), base, level) if base != Base::Struct || level.is_none() => {
                self.put_tuple(&place.parts(all, kinds.len()), kinds);
            }
            (kind, _, None) => {
                if let Some([array, length]) = kind
                    .item()
                    .and_then(|item| all.array_in(place.declared, item))
                {
                    self.put(
                        &place.field(array),
                        kind,
                        &[place.field(length).expression],
                        otherwise,
                    );
                }
            }
            (kind, ..) => match kind.item().filter(|_| place.holds(all, kind)) {
                Some(item) => self.put_list(place, item, lengths, otherwise),
                None => self.put(&place.at("0"), kind, lengths, otherwise),
            },
        }
        if is_optional {
            self.line("}");
        }
    }

    pub(super) fn put_tuple(&mut self, parts: &[Place<'a>], kinds: &[Type]) {
        self.line(format_args!("gabarito_open('u', {});", kinds.len()));
        for (part, kind) in parts.iter().zip(kinds) {
            self.put(part, kind, &[], "0");
        }
    }

    fn put_list(&mut self, place: &Place<'a>, kind: &Type, lengths: &[String], otherwise: &str) {
        let (own, (at, item)) = (&place.expression, place.each());
        let length = lengths.first().cloned().unwrap_or_else(|| {
            let room = place.room().unwrap_or("-1".to_owned());
            let are_rows = i32::from(item.level() == Some(&Level::Pointer));
            format!("gabarito_written({own}, sizeof {own}[0], {room}, {otherwise}, {are_rows})")
        });
        self.line(format_args!("for (long {at} = 0, {at}_end = gabarito_open('l', {length}); {at} < {at}_end; {at}++) {{"));
        self.put(&item, kind, lengths.get(1..).unwrap_or_default(), otherwise);
        self.line("}");
    }
}
