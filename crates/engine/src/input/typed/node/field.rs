//! A struct's fields: each takes the nodes of the rule that has its name.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, Visitor};
use support::text::{counted, quote};

use super::NodeReader;
use super::elements::Elements;
use crate::input::tree::Node;
use crate::input::typed::mismatch::{Mismatch, Result};
use crate::spec::format::Member;

pub(super) struct Fields<'t, 'c> {
    parent: NodeReader<'t, 'c>,
    type_name: &'static str,
    /// Those whose values are yet to be read.
    names: &'static [&'static str],
}

impl<'t, 'c> Fields<'t, 'c> {
    pub(super) fn new(
        parent: NodeReader<'t, 'c>,
        type_name: &'static str,
        names: &'static [&'static str],
    ) -> Self {
        Self {
            parent,
            type_name,
            names,
        }
    }

    /// The children of the rule `name`; or if it is never a child, its nodes at any depth.
    fn field(&self, name: &str) -> Result<FieldReader<'t, 'c>> {
        let parent = self.parent;
        let (member, mut nodes): (Member, Vec<Node<'t>>) =
            if let Some(member) = parent.node.child_member(name) {
                (member, parent.node.children().collect())
            } else if let Some(member) = parent.node.member_at_any_depth(name) {
                let descendants: Vec<_> = parent.node.descendants().collect();
                parent.require_unpacked(&descendants)?;
                (member, descendants)
            } else {
                return Err(self.unknown(name));
            };
        nodes.retain(|node| node.rule_id() == member.rule);
        Ok(FieldReader {
            parent,
            member,
            nodes,
        })
    }

    fn unknown(&self, name: &str) -> Mismatch {
        let node = self.parent.node;
        let message = format!(
            "the field {} of {} names no rule inside {}",
            quote(name),
            quote(self.type_name),
            quote(node.rule())
        );
        Mismatch::at(node, message).note(node.advice_on(name))
    }
}

impl<'t> MapAccess<'t> for Fields<'t, '_> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(name) = self.names.first() else {
            return Ok(None);
        };
        seed.deserialize(BorrowedStrDeserializer::new(name))
            .map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value> {
        let name = self
            .names
            .split_off_first()
            .expect("serde asks for a key before its value");
        let field = self.field(name)?;
        let blamed = match field.nodes[..] {
            [only] => only,
            _ => self.parent.node,
        };
        seed.deserialize(field)
            .map_err(|mismatch| mismatch.blaming(blamed))
    }
}

/// The nodes of one field.
struct FieldReader<'t, 'c> {
    parent: NodeReader<'t, 'c>,
    member: Member,
    nodes: Vec<Node<'t>>,
}

impl<'t, 'c> FieldReader<'t, 'c> {
    fn only(self) -> Result<NodeReader<'t, 'c>> {
        self.parent.require_unpacked(&self.nodes)?;
        match self.nodes[..] {
            [only] => Ok(self.parent.at(only)),
            [] => Err(self
                .wrong_count(0, 1)
                .note("a field that may be absent is an `Option`")),
            _ => Err(self
                .wrong_count(self.nodes.len(), 1)
                .note("a field that repeats is a `Vec`")),
        }
    }

    fn wrong_count(&self, found: usize, wanted: usize) -> Mismatch {
        let parent = self.parent.node;
        let rule = quote(&parent.format().rules[self.member.rule]);
        let found = counted(found, &format!("{rule} node"));
        Mismatch::at(
            parent,
            format!(
                "{} holds {found}, and its field takes {wanted}",
                quote(parent.rule())
            ),
        )
    }

    /// Whether a list is of these nodes, rather than of what the only one of them holds.
    fn is_list(&self) -> bool {
        match self.nodes[..] {
            [only] => self.member.repeats || self.parent.at(only).is_leaf_rule(),
            _ => true,
        }
    }
}

/// Methods that read the field's only node.
macro_rules! of_only_node {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'t>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value> {
            self.only()?.$method($($argument,)* visitor)
        }
    )*};
}

impl<'t> Deserializer<'t> for FieldReader<'t, '_> {
    type Error = Mismatch;

    of_only_node! {
        deserialize_any() deserialize_bool() deserialize_char()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_f32() deserialize_f64() deserialize_str() deserialize_string()
        deserialize_bytes() deserialize_byte_buf() deserialize_identifier() deserialize_unit()
        deserialize_unit_struct(name: &'static str)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn deserialize_map<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        let first = self.nodes.first().copied().unwrap_or(self.parent.node);
        self.parent.at(first).deserialize_map(visitor)
    }

    fn deserialize_option<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        if self.nodes.is_empty() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'t>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_ignored_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_seq<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        if !self.is_list() {
            return self.only()?.deserialize_seq(visitor);
        }
        visitor.visit_seq(Elements::new(self.parent, self.nodes))
    }

    fn deserialize_tuple<V: Visitor<'t>>(self, length: usize, visitor: V) -> Result<V::Value> {
        if !self.is_list() {
            return self.only()?.deserialize_tuple(length, visitor);
        }
        let elements = Elements::new(self.parent, self.nodes.clone());
        if elements.len() != length {
            return Err(self.wrong_count(elements.len(), length));
        }
        visitor.visit_seq(elements)
    }

    fn deserialize_tuple_struct<V: Visitor<'t>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }
}
