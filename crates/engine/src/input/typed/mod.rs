//! From a tree to the caller's own types, through serde.
//!
//! A type says what it wants, and the node gives that or a [`TypeMismatch`] that points at the
//! input. `docs/library.md` has the rules as a user sees them.
//!
//! - [`NodeReader`] gives one node: its text as a number or a string, or its children as a list.
//! - [`StructFields`] gives a struct, each of whose fields takes the nodes of the rule that has its
//!   name. [`FieldReader`] gives those nodes, as one value or as a list.
//! - [`EnumVariant`] finds a variant by a rule's name or by a keyword.
//! - `packed` is the short cut for rows of whole numbers, which have no nodes in a packed tree.

mod packed;

use std::fmt;
use std::marker::PhantomData;
use std::num::{IntErrorKind, ParseIntError};
use std::str::FromStr;

use packed::RowsReader;
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{
    Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};
use support::diagnostic::Diagnostic;
use support::error::Error;
use support::number::Number;
use support::stack;
use support::text::{counted, listed, quote};

use super::tree::{Node, Tree};
use crate::spec::format::Member;

type Result<T, E = TypeMismatch> = std::result::Result<T, E>;
type Names = &'static [&'static str];

/// Reads a node of a tree that is not packed as a `T`.
pub(super) fn from_node<'t, T: Deserialize<'t>>(node: Node<'t>) -> Result<T, Error> {
    let value = NodeReader::new(node).read(PhantomData);
    value.map_err(|mismatch| Error::usage(mismatch.0))
}

/// Reads the root of a tree that may be packed as a `T`.
pub(super) fn from_tree<T: DeserializeOwned>(tree: &Tree) -> Result<T, Error> {
    if !tree.is_packed() {
        return from_node(tree.root());
    }
    // The tree is asked too, since a `Deserialize` may swallow errors.
    match T::deserialize(NodeReader::new(tree.root())) {
        Ok(value) if !tree.needs_unpacking() => Ok(value),
        _ => from_node(tree.unpacked().root()),
    }
}

/// Why a tree does not fit a type.
#[derive(Debug)]
struct TypeMismatch(Diagnostic);

impl TypeMismatch {
    fn at(node: Node<'_>, message: impl AsRef<str>) -> Self {
        Self(node.locate(Diagnostic::error(message)))
    }

    /// Quotes the text of `node`: "`gray` is `2.5`, which is " and then `what`.
    fn in_text(node: Node<'_>, what: &str) -> Self {
        let text = quote(node.text());
        Self::of_rule(node, &format!("is {text}, which is {what}"))
    }

    /// Names the rule of `node`, and then its `problem`.
    fn of_rule(node: Node<'_>, problem: &str) -> Self {
        Self::at(node, format!("{} {problem}", quote(node.rule())))
    }

    /// Gives up on a packed tree. The error is never shown.
    #[cold]
    fn packed(tree: &Tree) -> Self {
        tree.ask_for_unpacking();
        Self(Diagnostic::error("the rows are packed"))
    }

    fn note(self, note: impl AsRef<str>) -> Self {
        Self(self.0.note(note))
    }

    /// Blames `node` for what a type's own code refused, unless a node inside it is blamed already.
    fn blaming(self, node: Node<'_>) -> Self {
        if self.0.has_place() {
            return self;
        }
        let problem = format!("does not fit its type: {}", self.0.message());
        Self::of_rule(node, &problem)
    }
}

impl fmt::Display for TypeMismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.message())
    }
}

impl std::error::Error for TypeMismatch {}

impl serde::de::Error for TypeMismatch {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Diagnostic::error(message.to_string()))
    }
}

/// Fails if any of `nodes` stands for packed rows.
fn require_unpacked(nodes: &[Node<'_>]) -> Result<()> {
    let mut parts = nodes.iter().map(|node| node.part());
    match parts.find(|part| part.packed_rows().is_some()) {
        Some(packed) => Err(TypeMismatch::packed(packed.tree)),
        None => Ok(()),
    }
}

/// Whether the rule of `node` never has a node inside it.
fn is_leaf_rule(node: Node<'_>) -> bool {
    node.format().outline.children(node.rule_id()).is_empty()
}

/// One node as a value.
#[derive(Clone, Copy)]
struct NodeReader<'t> {
    node: Node<'t>,
    /// What a number, a string or an enum is read from: the node, unless that is a variant's.
    value: Node<'t>,
}

impl<'t> NodeReader<'t> {
    fn new(node: Node<'t>) -> Self {
        Self { node, value: node }
    }

    fn read<S: DeserializeSeed<'t>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
            .map_err(|mismatch| mismatch.blaming(self.node))
    }

    /// Calls `read`, which goes on to the nodes inside this one.
    #[inline]
    fn nested<T>(self, read: impl FnOnce() -> T) -> T {
        if self.node.format().syntax.rules[self.node.rule_id()].has_recursion {
            return stack::deeper(read);
        }
        read()
    }

    /// The text without the line end of a rule such as `query = { x ~ "\n" }`.
    fn word(self) -> &'t str {
        self.value.text().trim_ascii()
    }

    fn mismatch(self, what: &str) -> TypeMismatch {
        TypeMismatch::in_text(self.value, what)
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
            self.mismatch(&format!("{what} `{name}`"))
        })
    }

    fn float<T: FromStr + Into<f64> + Copy>(self, name: &str) -> Result<T> {
        let what = match self.word().parse::<T>() {
            // Rust would also take `inf` and `NaN`.
            Ok(float) if float.into().is_finite() => return Ok(float),
            _ if Number::parse(self.word()).is_some() => "out of range for",
            _ => "not a number, and its type is",
        };
        Err(self.mismatch(&format!("{what} `{name}`")))
    }

    fn children(self) -> Result<Elements<'t>> {
        if is_leaf_rule(self.node) {
            let mismatch =
                TypeMismatch::of_rule(self.node, "has no rule inside it, so it is no list");
            return Err(mismatch.note("read it as a number or a `String`"));
        }
        Ok(Elements::new(self.node.children().collect()))
    }
}

/// Defines the methods that read a newtype as what it wraps, and a tuple struct as a tuple.
macro_rules! unnamed_fields {
    () => {
        #[inline]
        fn deserialize_newtype_struct<V: Visitor<'t>>(
            self,
            _: &str,
            visitor: V,
        ) -> Result<V::Value> {
            visitor.visit_newtype_struct(self)
        }

        #[inline]
        fn deserialize_tuple_struct<V: Visitor<'t>>(
            self,
            _: &str,
            length: usize,
            visitor: V,
        ) -> Result<V::Value> {
            self.deserialize_tuple(length, visitor)
        }
    };
}
use unnamed_fields;

macro_rules! numbers {
    ($read:ident: $($deserialize:ident $visit:ident $type:ident),*) => {$(
        fn $deserialize<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.$read::<$type>(stringify!($type))?)
        }
    )*};
}

impl<'t> Deserializer<'t> for NodeReader<'t> {
    type Error = TypeMismatch;

    numbers!(integer:
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128
    );
    numbers!(float: deserialize_f32 visit_f32 f32, deserialize_f64 visit_f64 f64);
    unnamed_fields!();

    /// Gives a decimal as text, so that a type of exact decimals loses no digit.
    fn deserialize_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        if !is_leaf_rule(self.node) {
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
            _ => Err(self.mismatch("not `0`, `1`, `false` or `true`, and its type is `bool`")),
        }
    }

    fn deserialize_char<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match self.value.text().parse() {
            Ok(character) => visitor.visit_char(character),
            Err(_) => Err(self.mismatch("not one character, and its type is `char`")),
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

    fn deserialize_seq<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        self.nested(|| visitor.visit_seq(self.children()?))
    }

    fn deserialize_tuple<V: Visitor<'t>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let children = self.children()?;
        if children.length != length {
            let found = counted(children.length, "node");
            let problem = format!("holds {found}, and its type takes {length}");
            return Err(TypeMismatch::of_rule(self.node, &problem));
        }
        self.nested(|| visitor.visit_seq(children))
    }

    fn deserialize_map<V: Visitor<'t>>(self, _: V) -> Result<V::Value> {
        let message = format!(
            "the type of {} does not say which rules it wants",
            quote(self.node.rule())
        );
        let advice =
            "use a struct or a `Vec`; maps, `flatten` and tagged or untagged enums cannot be read";
        Err(TypeMismatch::at(self.node, message).note(advice))
    }

    fn deserialize_struct<V: Visitor<'t>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value> {
        self.nested(|| {
            visitor.visit_map(StructFields {
                parent: self.node,
                type_name: name,
                names: fields,
            })
        })
    }

    fn deserialize_enum<V: Visitor<'t>>(
        self,
        name: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value> {
        self.nested(|| visitor.visit_enum(EnumVariant::find(self.value, name, variants)?))
    }
}

/// Several nodes as the elements of a `Vec`, an array or a tuple.
struct Elements<'t> {
    nodes: std::vec::IntoIter<Node<'t>>,
    /// What is left of the last node, if that stood for packed rows.
    rows: Option<RowsReader<'t>>,
    /// How many elements are left.
    length: usize,
}

impl<'t> Elements<'t> {
    fn new(nodes: Vec<Node<'t>>) -> Self {
        let count = |node: &Node<'t>| match node.part().packed_rows() {
            Some(rows) => rows.values.len() / rows.item.width(),
            None => 1,
        };
        let length = nodes.iter().map(count).sum();
        Self {
            nodes: nodes.into_iter(),
            rows: None,
            length,
        }
    }

    /// The next node. If it stands for packed rows, they become the current ones instead.
    #[inline(never)]
    fn advance(&mut self) -> Option<Node<'t>> {
        let node = self.nodes.next()?;
        let Some(rows) = node.part().packed_rows() else {
            return Some(node);
        };
        self.rows = Some(RowsReader::new(rows, node.part().tree));
        None
    }
}

impl<'t> SeqAccess<'t> for Elements<'t> {
    type Error = TypeMismatch;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.length == 0 {
            return Ok(None);
        }
        self.length -= 1;
        loop {
            if let Some(rows) = &mut self.rows
                && !rows.is_empty()
            {
                return rows.read_next(seed).map(Some);
            }
            if let Some(node) = self.advance() {
                return NodeReader::new(node).read(seed).map(Some);
            }
        }
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.length)
    }
}

/// The fields of a struct, read from the nodes inside `parent`.
struct StructFields<'t> {
    parent: Node<'t>,
    type_name: &'static str,
    /// The fields whose values are yet to be read.
    names: Names,
}

impl<'t> StructFields<'t> {
    /// The children of the rule `name`; or if it is never a child, its nodes at any depth.
    fn field(&self, name: &str) -> Result<FieldReader<'t>> {
        let parent = self.parent;
        let (member, mut nodes): (Member, Vec<Node<'t>>) =
            if let Some(member) = parent.child_member(name) {
                (member, parent.children().collect())
            } else if let Some(member) = parent.member_at_any_depth(name) {
                let descendants: Vec<_> = parent.descendants().collect();
                require_unpacked(&descendants)?;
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

    fn unknown(&self, name: &str) -> TypeMismatch {
        let node = self.parent;
        let message = format!(
            "the field {} of {} names no rule inside {}",
            quote(name),
            quote(self.type_name),
            quote(node.rule())
        );
        TypeMismatch::at(node, message).note(node.advice_on(name))
    }
}

impl<'t> MapAccess<'t> for StructFields<'t> {
    type Error = TypeMismatch;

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
            _ => self.parent,
        };
        seed.deserialize(field)
            .map_err(|mismatch| mismatch.blaming(blamed))
    }
}

/// The nodes of one field.
struct FieldReader<'t> {
    parent: Node<'t>,
    member: Member,
    nodes: Vec<Node<'t>>,
}

impl<'t> FieldReader<'t> {
    fn only(self) -> Result<NodeReader<'t>> {
        require_unpacked(&self.nodes)?;
        let advice = match self.nodes[..] {
            [only] => return Ok(NodeReader::new(only)),
            [] => "a field that may be absent is an `Option`",
            _ => "a field that repeats is a `Vec`",
        };
        Err(self.wrong_count(self.nodes.len(), 1).note(advice))
    }

    fn wrong_count(&self, found: usize, wanted: usize) -> TypeMismatch {
        let parent = self.parent;
        let rule = quote(&parent.format().rules[self.member.rule]);
        let found = counted(found, &format!("{rule} node"));
        let problem = format!("holds {found}, and its field takes {wanted}");
        TypeMismatch::of_rule(parent, &problem)
    }

    /// Whether a list is of these nodes, rather than of what the only one of them holds.
    fn is_list(&self) -> bool {
        match self.nodes[..] {
            [only] => self.member.repeats || is_leaf_rule(only),
            _ => true,
        }
    }
}

/// Defines methods that read the field's only node.
macro_rules! of_only_node {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'t>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value> {
            self.only()?.$method($($argument,)* visitor)
        }
    )*};
}

impl<'t> Deserializer<'t> for FieldReader<'t> {
    type Error = TypeMismatch;

    of_only_node! {
        deserialize_any() deserialize_bool() deserialize_char()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_f32() deserialize_f64() deserialize_str() deserialize_string()
        deserialize_bytes() deserialize_byte_buf() deserialize_identifier() deserialize_unit()
        deserialize_unit_struct(name: &'static str)
        deserialize_struct(name: &'static str, fields: Names)
        deserialize_enum(name: &'static str, variants: Names)
    }
    unnamed_fields!();

    fn deserialize_map<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        let first = self.nodes.first().copied().unwrap_or(self.parent);
        NodeReader::new(first).deserialize_map(visitor)
    }

    fn deserialize_option<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        if self.nodes.is_empty() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_ignored_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_seq<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        if !self.is_list() {
            return self.only()?.deserialize_seq(visitor);
        }
        visitor.visit_seq(Elements::new(self.nodes))
    }

    fn deserialize_tuple<V: Visitor<'t>>(self, length: usize, visitor: V) -> Result<V::Value> {
        if !self.is_list() {
            return self.only()?.deserialize_tuple(length, visitor);
        }
        let elements = Elements::new(self.nodes.clone());
        if elements.length != length {
            return Err(self.wrong_count(elements.length, length));
        }
        visitor.visit_seq(elements)
    }
}

/// A node as an enum: which variant it is, and that variant's content.
struct EnumVariant<'t> {
    name: &'static str,
    content: NodeReader<'t>,
}

impl<'t> EnumVariant<'t> {
    /// Finds the variant named by the rule of a child that is all of the node, or else the one
    /// named by the node's own rule, its text or its first word, if those agree.
    fn find(node: Node<'t>, type_name: &str, variants: Names) -> Result<Self> {
        let text = node.text().trim_ascii();
        let children: Vec<Node<'t>> = node.children().collect();
        require_unpacked(&children)?;
        if let [only] = children[..]
            && only.text().trim_ascii() == text
            && let Some(name) = variant_named(only.rule(), variants)
        {
            return Ok(Self {
                name,
                content: NodeReader::new(only),
            });
        }

        let first_word = text.split_ascii_whitespace().next().unwrap_or_default();
        let by_text = variant_named(text, variants).or_else(|| variant_named(first_word, variants));
        let type_name = quote(type_name);
        match (by_text, variant_named(node.rule(), variants)) {
            (Some(by_text), Some(by_rule)) if by_text != by_rule => {
                let what =
                    format!("`{by_text}` of {type_name} by its text, and `{by_rule}` by its rule");
                Err(TypeMismatch::in_text(node, &what).note("give each variant a rule of its own"))
            }
            (Some(name), _) | (_, Some(name)) => Ok(Self {
                name,
                content: NodeReader::new(node),
            }),
            (None, None) => {
                let advice = format!("expected {}", listed(variants.iter().map(quote), "or"));
                Err(TypeMismatch::in_text(node, &format!("no variant of {type_name}")).note(advice))
            }
        }
    }
}

/// The variant that `clue` names. Case and underscores count only between variants that differ in
/// nothing else.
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

impl<'t> EnumAccess<'t> for EnumVariant<'t> {
    type Error = TypeMismatch;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'t>>(self, seed: S) -> Result<(S::Value, Self)> {
        let variant = seed.deserialize(BorrowedStrDeserializer::<TypeMismatch>::new(self.name))?;
        Ok((variant, self))
    }
}

impl<'t> VariantAccess<'t> for EnumVariant<'t> {
    type Error = TypeMismatch;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'t>>(self, seed: S) -> Result<S::Value> {
        // In `push 5`, a number or a string is the child, without the keyword.
        let children: Vec<Node<'t>> = self.content.node.children().collect();
        require_unpacked(&children)?;
        let mut content = self.content;
        if let [only] = children[..] {
            content.value = only;
        }
        content.read(seed)
    }

    fn tuple_variant<V: Visitor<'t>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.content.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'t>>(self, fields: Names, visitor: V) -> Result<V::Value> {
        self.content.deserialize_struct(self.name, fields, visitor)
    }
}
