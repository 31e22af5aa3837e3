//! The short cut from packed rows to integers, and to structs and arrays of them.
//!
//! Like the reader's fast path, it only ever accepts. At anything else it asks for the tree to be
//! unpacked, and the general way gives the value or says what is wrong.

use std::cell::Cell;
use std::ops::Range;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::forward_to_deserialize_any;

use super::mismatch::{Mismatch, Result};
use crate::input::tree::PackedRows;
use crate::spec::format::{Format, RuleId};

type Names = &'static [&'static str];

/// The rows of one run that are yet to be read.
pub(super) struct Rows<'t, 'c> {
    values: &'t [i64],
    /// The rule of each of an item's children. With none, the item is itself a number.
    children: &'t [RuleId],
    format: &'t Format,
    needs_unpacking: &'c Cell<bool>,
    /// The fields of the struct that was last asked for, and the columns of each.
    names: Option<Names>,
    columns: Vec<Range<usize>>,
}

impl<'t, 'c> Rows<'t, 'c> {
    pub(super) fn new(
        rows: PackedRows<'t>,
        format: &'t Format,
        needs_unpacking: &'c Cell<bool>,
    ) -> Self {
        let PackedRows { item, values } = rows;
        Self {
            values,
            children: &item.children,
            format,
            needs_unpacking,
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
        let values = self
            .values
            .split_off(..self.children.len().max(1))
            .expect("a run has whole rows");
        if self.children.is_empty() {
            let needs_unpacking = self.needs_unpacking;
            return seed.deserialize(Integer {
                value: values[0],
                needs_unpacking,
            });
        }
        seed.deserialize(Row { values, rows: self })
    }

    /// Finds the columns of each field, which must lie side by side.
    #[inline(never)]
    fn find_columns(&mut self, names: Names) -> Option<()> {
        self.names = None;
        self.columns.clear();
        let children = self.children;
        for name in names {
            let is_named = |rule: &_| self.format.rules[*rule] == *name;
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
struct Row<'r, 't, 'c> {
    values: &'t [i64],
    rows: &'r mut Rows<'t, 'c>,
}

impl<'t, 'c> Row<'_, 't, 'c> {
    #[inline]
    fn integers(&self) -> Integers<'t, 'c> {
        Integers {
            values: self.values,
            needs_unpacking: self.rows.needs_unpacking,
        }
    }
}

impl<'t> Deserializer<'t> for Row<'_, 't, '_> {
    type Error = Mismatch;

    forward_to_deserialize_any! {
        <V: Visitor<'t>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        option unit unit_struct map enum identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'t>>(self, _: V) -> Result<V::Value> {
        Err(Mismatch::packed(self.rows.needs_unpacking))
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'t>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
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
    fn deserialize_tuple_struct<V: Visitor<'t>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'t>>(
        self,
        _: &str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value> {
        let is_known = self
            .rows
            .names
            .is_some_and(|known| std::ptr::eq(known, names));
        if !is_known && self.rows.find_columns(names).is_none() {
            return Err(Mismatch::packed(self.rows.needs_unpacking));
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
struct RowFields<'r, 't, 'c> {
    row: Integers<'t, 'c>,
    names: Names,
    columns: &'r [Range<usize>],
}

impl<'t> MapAccess<'t> for RowFields<'_, 't, '_> {
    type Error = Mismatch;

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
        let columns = self
            .columns
            .split_off_first()
            .expect("each key has its columns");
        let values = &self.row.values[columns.clone()];
        seed.deserialize(Integers { values, ..self.row })
    }
}

/// Calls `$each!(deserialize_… visit_…)` for the integer types.
macro_rules! for_integers {
    ($each:ident) => {
        $each!(deserialize_i8 visit_i8);
        $each!(deserialize_i16 visit_i16);
        $each!(deserialize_i32 visit_i32);
        $each!(deserialize_i64 visit_i64);
        $each!(deserialize_u8 visit_u8);
        $each!(deserialize_u16 visit_u16);
        $each!(deserialize_u32 visit_u32);
        $each!(deserialize_u64 visit_u64);
    };
}

/// The values of one field, or of a whole row.
#[derive(Clone, Copy)]
struct Integers<'t, 'c> {
    values: &'t [i64],
    needs_unpacking: &'c Cell<bool>,
}

macro_rules! of_only_integer {
    ($deserialize:ident $visit:ident) => {
        #[inline]
        fn $deserialize<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
            let needs_unpacking = self.needs_unpacking;
            match *self.values {
                [value] => Integer {
                    value,
                    needs_unpacking,
                }
                .$deserialize(visitor),
                _ => Err(Mismatch::packed(needs_unpacking)),
            }
        }
    };
}

impl<'t> Deserializer<'t> for Integers<'t, '_> {
    type Error = Mismatch;

    for_integers!(of_only_integer);

    forward_to_deserialize_any! {
        <V: Visitor<'t>>
        bool i128 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        tuple_struct map struct enum identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'t>>(self, _: V) -> Result<V::Value> {
        Err(Mismatch::packed(self.needs_unpacking))
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'t>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self)
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'t>>(self, length: usize, visitor: V) -> Result<V::Value> {
        if self.values.len() != length {
            return Err(Mismatch::packed(self.needs_unpacking));
        }
        visitor.visit_seq(self)
    }
}

impl<'t> SeqAccess<'t> for Integers<'t, '_> {
    type Error = Mismatch;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(&value) = self.values.split_off_first() else {
            return Ok(None);
        };
        let needs_unpacking = self.needs_unpacking;
        seed.deserialize(Integer {
            value,
            needs_unpacking,
        })
        .map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.values.len())
    }
}

struct Integer<'c> {
    value: i64,
    needs_unpacking: &'c Cell<bool>,
}

macro_rules! if_in_range {
    ($deserialize:ident $visit:ident) => {
        #[inline]
        fn $deserialize<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
            match i128::from(self.value).try_into() {
                Ok(value) => visitor.$visit(value),
                Err(_) => Err(Mismatch::packed(self.needs_unpacking)),
            }
        }
    };
}

impl<'t> Deserializer<'t> for Integer<'_> {
    type Error = Mismatch;

    for_integers!(if_in_range);

    forward_to_deserialize_any! {
        <V: Visitor<'t>>
        bool i128 u128 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple
        tuple_struct map struct enum identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'t>>(self, _: V) -> Result<V::Value> {
        Err(Mismatch::packed(self.needs_unpacking))
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'t>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }
}
