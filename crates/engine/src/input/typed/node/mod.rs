//! One node as a value: its text as a number or a string, or its children as a struct or a list.

mod elements;
mod field;
mod variant;

use std::cell::Cell;
use std::num::{IntErrorKind, ParseIntError};
use std::str::FromStr;

use serde::de::{DeserializeSeed, Deserializer, Visitor};
use support::number::Number;
use support::stack;
use support::text::{counted, quote};

use crate::input::tree::Node;
use crate::input::typed::mismatch::{Mismatch, Result};
use elements::Elements;
use field::Fields;
use variant::Variant;

#[derive(Clone, Copy)]
pub(super) struct NodeReader<'t, 'c> {
    pub node: Node<'t>,
    /// What a number, a string or an enum is read from: the node, unless that is a variant's.
    pub value: Node<'t>,
    pub needs_unpacking: &'c Cell<bool>,
}

impl<'t, 'c> NodeReader<'t, 'c> {
    pub(super) fn new(node: Node<'t>, needs_unpacking: &'c Cell<bool>) -> Self {
        Self {
            node,
            value: node,
            needs_unpacking,
        }
    }

    /// A reader for another node of the same tree.
    pub(super) fn at(self, node: Node<'t>) -> Self {
        Self::new(node, self.needs_unpacking)
    }

    pub(super) fn read<S: DeserializeSeed<'t>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
            .map_err(|mismatch| mismatch.blaming(self.node))
    }

    /// Fails if any of `nodes` stands for packed rows.
    pub(super) fn require_unpacked(self, nodes: &[Node<'t>]) -> Result<()> {
        if nodes.iter().any(|node| node.part().packed_rows().is_some()) {
            return Err(Mismatch::packed(self.needs_unpacking));
        }
        Ok(())
    }

    /// Without the line end of a rule such as `query = { x ~ "\n" }`.
    /// Calls `read`, which goes on to the nodes inside this one.
    #[inline]
    fn nested<T>(self, read: impl FnOnce() -> T) -> T {
        if self.node.format().syntax.rules[self.node.rule_id()].has_recursion {
            return stack::deeper(read);
        }
        read()
    }

    fn word(self) -> &'t str {
        self.value.text().trim_ascii()
    }

    fn integer<T: FromStr<Err = ParseIntError>>(self, name: &str) -> Result<T> {
        self.word().parse().map_err(|error: ParseIntError| {
            let is_whole = match error.kind() {
                IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => true,
                // To an unsigned type, a minus sign is a wrong digit.
                _ => self.word().parse::<i128>().is_ok(),
            };
            let what = if is_whole {
                "out of range for"
            } else {
                "not a whole number, and its type is"
            };
            Mismatch::in_text(self.value, &format!("{what} `{name}`"))
        })
    }

    fn float<T: FromStr + Into<f64> + Copy>(self, name: &str) -> Result<T> {
        // Rust would also take `inf` and `NaN`.
        let is_number = Number::parse(self.word()).is_some();
        match self.word().parse::<T>() {
            Ok(float) if float.into().is_finite() => Ok(float),
            _ if is_number => Err(Mismatch::in_text(
                self.value,
                &format!("out of range for `{name}`"),
            )),
            _ => Err(Mismatch::in_text(
                self.value,
                &format!("not a number, and its type is `{name}`"),
            )),
        }
    }

    pub(super) fn is_leaf_rule(self) -> bool {
        self.node
            .format()
            .outline
            .children(self.node.rule_id())
            .is_empty()
    }

    fn children(self) -> Result<Elements<'t, 'c>> {
        if self.is_leaf_rule() {
            let message = format!(
                "{} has no rule inside it, so it is no list",
                quote(self.node.rule())
            );
            return Err(Mismatch::at(self.node, message).note("read it as a number or a `String`"));
        }
        Ok(Elements::new(self, self.node.children().collect()))
    }
}

macro_rules! numbers {
    ($read:ident: $($deserialize:ident $visit:ident $type:ident),*) => {$(
        fn $deserialize<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.$read::<$type>(stringify!($type))?)
        }
    )*};
}

impl<'t> Deserializer<'t> for NodeReader<'t, '_> {
    type Error = Mismatch;

    numbers!(integer:
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128
    );
    numbers!(float: deserialize_f32 visit_f32 f32, deserialize_f64 visit_f64 f64);

    /// A decimal goes as text, so that a type of exact decimals loses no digit.
    fn deserialize_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        if !self.is_leaf_rule() {
            return self.deserialize_map(visitor);
        }
        match self.value.text().parse::<i64>() {
            Ok(integer) if integer.to_string() == self.value.text() => visitor.visit_i64(integer),
            _ => self.deserialize_str(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match self.word() {
            "1" | "true" => visitor.visit_bool(true),
            "0" | "false" => visitor.visit_bool(false),
            _ => Err(Mismatch::in_text(
                self.value,
                "not `0`, `1`, `false` or `true`, and its type is `bool`",
            )),
        }
    }

    fn deserialize_char<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match self.value.text().parse() {
            Ok(character) => visitor.visit_char(character),
            Err(_) => Err(Mismatch::in_text(
                self.value,
                "not one character, and its type is `char`",
            )),
        }
    }

    fn deserialize_str<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(self.value.text())
    }

    fn deserialize_string<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bytes<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_bytes(self.value.text().as_bytes())
    }

    fn deserialize_byte_buf<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_option<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_unit<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'t>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'t>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        self.nested(|| visitor.visit_seq(self.children()?))
    }

    fn deserialize_tuple<V: Visitor<'t>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let children = self.children()?;
        if children.len() != length {
            let found = counted(children.len(), "node");
            let message = format!(
                "{} holds {found}, and its type takes {length}",
                quote(self.node.rule())
            );
            return Err(Mismatch::at(self.node, message));
        }
        self.nested(|| visitor.visit_seq(children))
    }

    fn deserialize_tuple_struct<V: Visitor<'t>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'t>>(self, _: V) -> Result<V::Value> {
        let message = format!(
            "the type of {} does not say which rules it wants",
            quote(self.node.rule())
        );
        let advice =
            "use a struct or a `Vec`; maps, `flatten` and tagged or untagged enums cannot be read";
        Err(Mismatch::at(self.node, message).note(advice))
    }

    fn deserialize_struct<V: Visitor<'t>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.nested(|| visitor.visit_map(Fields::new(self, name, fields)))
    }

    fn deserialize_enum<V: Visitor<'t>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.nested(|| visitor.visit_enum(Variant::find(self.at(self.value), name, variants)?))
    }
}
