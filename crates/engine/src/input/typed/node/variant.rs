//! A node as an enum: which variant it is, and that variant's content.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, EnumAccess, VariantAccess, Visitor};
use support::text::{listed, quote};

use super::NodeReader;
use crate::input::tree::Node;
use crate::input::typed::mismatch::{Mismatch, Result};

pub(super) struct Variant<'t, 'c> {
    name: &'static str,
    content: NodeReader<'t, 'c>,
}

impl<'t, 'c> Variant<'t, 'c> {
    /// The variant named by the rule of a child that is all of the node. Failing that, the one
    /// named by the node's own rule, its text or its first word, if those agree.
    pub(super) fn find(
        reader: NodeReader<'t, 'c>,
        type_name: &str,
        variants: &'static [&'static str],
    ) -> Result<Self> {
        let node = reader.node;
        let text = node.text().trim_ascii();
        let children: Vec<Node<'t>> = node.children().collect();
        reader.require_unpacked(&children)?;
        if let [only] = children[..]
            && only.text().trim_ascii() == text
            && let Some(name) = variant_named(only.rule(), variants)
        {
            return Ok(Self {
                name,
                content: reader.at(only),
            });
        }

        let first_word = text.split_ascii_whitespace().next().unwrap_or_default();
        let by_text = variant_named(text, variants).or_else(|| variant_named(first_word, variants));
        let type_name = quote(type_name);
        match (by_text, variant_named(node.rule(), variants)) {
            (Some(by_text), Some(by_rule)) if by_text != by_rule => {
                let what =
                    format!("`{by_text}` of {type_name} by its text, and `{by_rule}` by its rule");
                Err(Mismatch::in_text(node, &what).note("give each variant a rule of its own"))
            }
            (Some(name), _) | (_, Some(name)) => Ok(Self {
                name,
                content: reader,
            }),
            (None, None) => {
                let advice = format!("expected {}", listed(variants.iter().map(quote), "or"));
                Err(Mismatch::in_text(node, &format!("no variant of {type_name}")).note(advice))
            }
        }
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
        // In `push 5`, a number or a string is the child, without the keyword.
        let children: Vec<Node<'t>> = self.content.node.children().collect();
        self.content.require_unpacked(&children)?;
        match children[..] {
            [value] => NodeReader {
                value,
                ..self.content
            }
            .read(seed),
            _ => self.content.read(seed),
        }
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
