//! A node as an enum: which variant it is, and that variant's content.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, EnumAccess, VariantAccess, Visitor};

use super::mismatch::{Mismatch, Result};
use super::node::NodeReader;
use crate::input::tree::Node;
use crate::support::text::{listed, quote};

pub(super) struct Variant<'t, 'c> {
    name: &'static str,
    content: NodeReader<'t, 'c>,
}

impl<'t, 'c> Variant<'t, 'c> {
    /// The variant named by the node's only child's rule, its own rule, its text or its first word.
    pub(super) fn find(
        reader: NodeReader<'t, 'c>,
        type_name: &str,
        variants: &'static [&'static str],
    ) -> Result<Self> {
        let node = reader.node;
        let children: Vec<Node<'t>> = node.children().collect();
        reader.require_unpacked(&children)?;

        let mut clues = Vec::new();
        if let [only] = children[..] {
            clues.push((only.rule(), reader.at(only)));
        }
        clues.push((node.rule(), reader));
        clues.push((node.text().trim_ascii(), reader));
        clues.extend(
            node.text()
                .split_ascii_whitespace()
                .next()
                .map(|word| (word, reader)),
        );
        for (clue, content) in clues {
            if let Some(name) = variant_named(clue, variants) {
                return Ok(Self { name, content });
            }
        }
        let advice = format!("expected {}", listed(variants.iter().map(quote), "or"));
        Err(Mismatch::in_text(node, &format!("no variant of {}", quote(type_name))).note(advice))
    }
}

/// Case and underscores count only between variants that differ in nothing else.
fn variant_named(clue: &str, variants: &[&'static str]) -> Option<&'static str> {
    if let Some(exact) = variants.iter().find(|variant| **variant == clue) {
        return Some(exact);
    }
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let mut alike = variants
        .iter()
        .filter(|variant| plain(variant) == plain(clue));
    let first = alike.next()?;
    alike.next().is_none().then_some(first)
}

impl<'t> EnumAccess<'t> for Variant<'t, '_> {
    type Error = Mismatch;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'t>>(self, seed: S) -> Result<(S::Value, Self)> {
        let variant = seed.deserialize(BorrowedStrDeserializer::<Mismatch>::new(self.name))?;
        Ok((variant, self))
    }
}

impl<'t> VariantAccess<'t> for Variant<'t, '_> {
    type Error = Mismatch;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'t>>(self, seed: S) -> Result<S::Value> {
        self.content.read(seed)
    }

    fn tuple_variant<V: Visitor<'t>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.content.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'t>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.content.deserialize_struct(self.name, fields, visitor)
    }
}
