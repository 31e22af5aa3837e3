//! The short cut from packed rows to integers, and to structs and arrays of them.
//!
//! It is a second deserializer, but without it `solve` on optical-mark takes 26 times the work.
//! Like the reader's fast path, it only ever accepts. At anything else it asks for the tree to be
//! unpacked, and the general way gives the value or says what is wrong.

use std::ops::Range;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::forward_to_deserialize_any;

use super::{Names, Result, TypeMismatch, unnamed_fields};
use crate::input::tree::{PackedRows, Tree};
use crate::spec::format::RuleId;

/// The rows of one run that are yet to be read.
pub(super) struct RowsReader<'t> {
    values: &'t [i64],
    /// The rule of each of an item's children. With none, the item is itself a number.
    children: &'t [RuleId],
    tree: &'t Tree,
    /// The fields of the struct that was last asked for, and the columns of each.
    names: Option<Names>,
    columns: Vec<Range<usize>>,
}

impl<'t> RowsReader<'t> {
    pub(super) fn new(rows: PackedRows<'t>, tree: &'t Tree) -> Self {
        Self {
            values: rows.values,
            children: &rows.item.children,
            tree,
            names: None,
            columns: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    #[inline]
    pub(super) fn read_next<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value> {
        let width = self.children.len().max(1);
        let values = self
            .values
            .split_off(..width)
            .expect("a run has whole rows");
        if self.children.is_empty() {
            return seed.deserialize(Integers::element(values, self.tree));
        }
        seed.deserialize(RowReader { values, rows: self })
    }

    /// Finds the columns of each field, which must lie side by side.
    #[inline(never)]
    fn find_columns(&mut self, names: Names) -> Option<()> {
        self.names = None;
        self.columns.clear();
        let children = self.children;
        for name in names {
            let is_named = |rule: &_| self.tree.format().rules[*rule] == *name;
            let columns =
                children.iter().position(is_named)?..children.iter().rposition(is_named)? + 1;
            if !children[columns.clone()].iter().all(is_named) {
                return None;
            }
            self.columns.push(columns);
        }
        self.names = Some(names);
        Some(())
    }
}

/// One item whose children are integers.
struct RowReader<'r, 't> {
    values: &'t [i64],
    rows: &'r mut RowsReader<'t>,
}

impl<'t> RowReader<'_, 't> {
    #[inline]
    fn integers(&self) -> Integers<'t> {
        Integers {
            values: self.values,
            is_list: true,
            tree: self.rows.tree,
        }
    }
}

impl<'t> Deserializer<'t> for RowReader<'_, 't> {
    type Error = TypeMismatch;

    forward_to_deserialize_any! {
        <V: Visitor<'t>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        option unit unit_struct map enum identifier ignored_any
    }
    unnamed_fields!();

    fn deserialize_any<V: Visitor<'t>>(self, _: V) -> Result<V::Value> {
        Err(TypeMismatch::packed(self.rows.tree))
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        self.integers().deserialize_seq(visitor)
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'t>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.integers().deserialize_tuple(length, visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'t>>(
        self,
        _: &str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value> {
        let known = self.rows.names;
        let is_known = known.is_some_and(|known| std::ptr::eq(known, names));
        if !is_known && self.rows.find_columns(names).is_none() {
            return Err(TypeMismatch::packed(self.rows.tree));
        }
        let row = self.integers();
        visitor.visit_map(RowFields {
            row,
            names,
            columns: &self.rows.columns,
        })
    }
}

/// The fields of one row that are yet to be read.
struct RowFields<'r, 't> {
    row: Integers<'t>,
    names: Names,
    columns: &'r [Range<usize>],
}

impl<'t> MapAccess<'t> for RowFields<'_, 't> {
    type Error = TypeMismatch;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(name) = self.names.split_off_first() else {
            return Ok(None);
        };
        seed.deserialize(BorrowedStrDeserializer::new(name))
            .map(Some)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value> {
        let columns = self.columns.split_off_first();
        let columns = columns.expect("each key has its columns");
        let values = &self.row.values[columns.clone()];
        seed.deserialize(Integers { values, ..self.row })
    }
}

/// The values of one field, of a whole row, or of one element of either.
#[derive(Clone, Copy)]
struct Integers<'t> {
    values: &'t [i64],
    /// Whether they can be read as a list. One element cannot.
    is_list: bool,
    tree: &'t Tree,
}

impl<'t> Integers<'t> {
    /// One element of a list, which is all that `values` holds.
    #[inline]
    fn element(values: &'t [i64], tree: &'t Tree) -> Self {
        Self {
            values,
            is_list: false,
            tree,
        }
    }
}

/// Defines methods that read the only value, if it is in their type's range.
macro_rules! of_only_integer {
    ($($deserialize:ident $visit:ident),*) => {$(
        #[inline]
        fn $deserialize<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
            if let &[value] = self.values
                && let Ok(value) = i128::from(value).try_into()
            {
                return visitor.$visit(value);
            }
            Err(TypeMismatch::packed(self.tree))
        }
    )*};
}

impl<'t> Deserializer<'t> for Integers<'t> {
    type Error = TypeMismatch;

    of_only_integer! {
        deserialize_i8 visit_i8, deserialize_i16 visit_i16, deserialize_i32 visit_i32,
        deserialize_i64 visit_i64, deserialize_u8 visit_u8, deserialize_u16 visit_u16,
        deserialize_u32 visit_u32, deserialize_u64 visit_u64
    }

    forward_to_deserialize_any! {
        <V: Visitor<'t>>
        bool i128 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        map struct enum identifier ignored_any
    }
    unnamed_fields!();

    fn deserialize_any<V: Visitor<'t>>(self, _: V) -> Result<V::Value> {
        Err(TypeMismatch::packed(self.tree))
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(self.values.len(), visitor)
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'t>>(self, length: usize, visitor: V) -> Result<V::Value> {
        if !self.is_list || self.values.len() != length {
            return Err(TypeMismatch::packed(self.tree));
        }
        visitor.visit_seq(self)
    }
}

impl<'t> SeqAccess<'t> for Integers<'t> {
    type Error = TypeMismatch;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(value) = self.values.split_off(..1) else {
            return Ok(None);
        };
        let element = Self::element(value, self.tree);
        seed.deserialize(element).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.values.len())
    }
}
