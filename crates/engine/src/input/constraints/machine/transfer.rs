//! Taking what the walk knows into registers, undoing an item, and giving it all back.

use support::number::Number;

use super::{Machine, Registers, Texts};
use crate::input::constraints::polygon::Point;
use crate::input::constraints::{Constraints, Edge, KeptValue, Latest, Location, Slot, Span};
use crate::spec::expr::Value;
use crate::spec::format::fast_path::{Carried, Form, Input, Program, UNSET};
use crate::spec::format::{End, ListId};

#[inline(always)]
fn number(held: i64, factor: i64) -> Number {
    if factor == 1 {
        Number::int(held)
    } else {
        fraction(held, factor)
    }
}

fn fraction(held: i64, factor: i64) -> Number {
    let scale = factor.ilog10();
    if factor == 10i64.pow(scale) {
        return Number::Word { units: held, scale }.trimmed();
    }
    Number::int(held)
        .divide(&Number::int(factor))
        .unwrap_or(Number::ZERO)
}

/// `value` with the decimal places that it has where `text` begins, which a message must show.
fn as_written(value: Value, text: &[u8]) -> Value {
    let length = text
        .iter()
        .take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'))
        .count();
    let written = str::from_utf8(&text[..length]).ok().and_then(Number::parse);
    written
        .map(Value::Number)
        .filter(|written| *written == value)
        .unwrap_or(value)
}

impl<'p> Machine<'p> {
    /// For tokens whose first byte is at the offset `origin`, and that stand at `position`. `None`
    /// if some value that the program needs is faulty, or does not fit in a register.
    pub(crate) fn load(
        program: &'p Program,
        list: ListId,
        constraints: &Constraints<'_>,
        origin: u64,
        position: usize,
    ) -> Option<Self> {
        let mut machine = Self {
            program,
            list,
            registers: Registers([0; _]),
            texts: Texts::default(),
            pairs: Vec::new(),
            origin,
            first_position: position,
            saved_registers: Vec::new(),
            saved_sizes: Vec::new(),
        };
        let relative = |offset: u64| offset.wrapping_sub(origin) as i64;
        machine.registers[program.items] = constraints.items(list) as i64;
        machine.registers[program.start] = relative(constraints.lists[list].start);
        for &(register, value) in &program.constants {
            machine.registers[register] = value;
        }
        for (operand, input) in &program.inputs {
            machine.registers[operand.register] =
                machine.input(input, operand.form, constraints)?;
        }
        for &(slot, form, what) in &program.carried {
            let value = match what {
                Carried::Latest(rule) => {
                    let latest = &constraints.latest[rule];
                    machine.registers[slot.start] = relative(latest.location.offset);
                    &latest.value
                }
                Carried::Total(total) => &constraints.totals[total],
                Carried::Kept(memory) => match &constraints.memories[memory].kept {
                    Some(kept) => {
                        machine.registers[slot.start] = -1;
                        machine.registers[slot.line] = kept.line as i64;
                        &Slot::Value(kept.value.clone())
                    }
                    None => &Slot::Nothing,
                },
            };
            machine.registers[slot.value] = match value {
                Slot::Value(value) => machine.encode(value, form)?,
                Slot::Nothing => UNSET,
                Slot::Faulty => return None,
            };
        }
        Some(machine)
    }

    fn input(&mut self, input: &Input, form: Form, constraints: &Constraints<'_>) -> Option<i64> {
        match (input, form) {
            (Input::Value(value), _) => self.encode(value, form),
            (Input::Expr(expr), _) => self.encode(&expr.value(constraints).ok()?, form),
            (Input::Bound(bounds, end), Form::Times(factor)) => {
                let scale = factor.ilog10();
                let interval = bounds.interval(constraints).ok()?;
                let (bound, widest) = match end {
                    End::Min => (interval.least(scale)?, -i64::MAX),
                    End::Max => (interval.greatest(scale)?, i64::MAX),
                };
                let is_beyond = bound.is_negative() == widest.is_negative();
                let units = bound.units(scale).filter(|&units| units != UNSET);
                units.or(is_beyond.then_some(widest))
            }
            (Input::Bound(..), _) => None,
        }
    }

    #[inline]
    pub(super) fn encode(&mut self, value: &Value, form: Form) -> Option<i64> {
        let held = match (value, form) {
            (Value::Number(number), Form::WHOLE) => number.to_i64()?,
            (Value::Number(number), Form::Times(factor)) => {
                (number * &Number::int(factor)).to_i64()?
            }
            (&Value::Truth(truth), Form::Truth) => truth.into(),
            (Value::Text(text), Form::Text) => self.texts.add(text)?,
            _ => return None,
        };
        (held != UNSET).then_some(held)
    }

    fn decode(&self, held: i64, form: Form, input: &[u8]) -> Option<Value> {
        (held != UNSET).then(|| match form {
            Form::Times(factor) => Value::Number(number(held, factor)),
            Form::Truth => Value::Truth(held != 0),
            Form::Text => Value::Text(self.texts.bytes(held, input).into()),
        })
    }

    /// Notes the state, between two items.
    #[inline]
    pub(crate) fn save(&mut self, constraints: &Constraints<'_>) {
        self.saved_registers.clear();
        self.saved_registers
            .extend_from_slice(&self.registers.0[..self.program.registers]);
        self.saved_sizes.clear();
        self.saved_sizes
            .extend(constraints.memories.iter().map(|memory| memory.seen.len()));
        self.saved_sizes
            .extend(constraints.pools.iter().map(|pool| pool.len()));
        self.saved_sizes
            .extend(constraints.series.iter().map(|series| series.len()));
        self.pairs.clear();
    }

    /// Goes back to what was saved. Pairs that were handed over stay so.
    pub(crate) fn restore(&mut self, constraints: &mut Constraints<'_>) {
        self.registers.0[..self.program.registers].copy_from_slice(&self.saved_registers);
        let mut sizes = self.saved_sizes.iter().copied();
        for (memory, size) in constraints.memories.iter_mut().zip(&mut sizes) {
            memory.seen.truncate(size);
        }
        for (pool, size) in constraints.pools.iter_mut().zip(&mut sizes) {
            pool.truncate(size);
        }
        for (series, size) in constraints.series.iter_mut().zip(&mut sizes) {
            series.truncate(size);
        }
        self.pairs.clear();
    }

    /// Hands over the edges or vertices of so many items since the state was saved. Returns how
    /// many of the items are sound.
    #[inline]
    pub(crate) fn hand_over_pairs(&self, items: u64, constraints: &mut Constraints<'_>) -> u64 {
        let Some(pairs) = self.pairs.get(..items as usize) else {
            return items;
        };
        if let Some([Form::Times(x_factor), Form::Times(y_factor)]) = self.program.vertex {
            for &super::Pair {
                values: [x, y],
                line,
                ..
            } in pairs
            {
                let point = Point {
                    x: number(x, x_factor),
                    y: number(y, y_factor),
                };
                constraints.add_vertex(self.list, point, line);
            }
            return items;
        }
        let earlier = self.saved_registers[usize::from(self.program.items)] as u64;
        let edge_at = |position: usize| {
            let pair = &pairs[position];
            let start = Location {
                offset: self.origin + pair.start as u64,
                line: pair.line,
                column: 1,
            };
            Edge {
                ends: pair.values,
                item: earlier + position as u64 + 1,
                span: Span::new(start, self.origin + pair.end as u64),
            }
        };
        constraints.add_sound_edges(self.list, pairs.len(), edge_at) as u64
    }

    /// Gives the state back to the walk. `locate` finds a position of `input`.
    pub(crate) fn unload(
        &self,
        constraints: &mut Constraints<'_>,
        input: &[u8],
        locate: impl Fn(usize) -> Location,
    ) {
        constraints.lists[self.list].items = self.registers[self.program.items] as u64;
        for &(slot, form, what) in &self.program.carried {
            let value = self.decode(self.registers[slot.value], form, input);
            let start = self.registers[slot.start];
            let written = |value| match form {
                Form::Times(2..) => as_written(value, &input[start as usize..]),
                _ => value,
            };
            match (what, value) {
                (Carried::Total(total), value) => {
                    constraints.totals[total] = value.map_or(Slot::Nothing, Slot::Value)
                }
                (Carried::Latest(rule), None) => constraints.latest[rule].value = Slot::Nothing,
                (Carried::Kept(memory), None) => constraints.memories[memory].kept = None,
                // The walk has it still.
                _ if start < self.first_position as i64 => {}
                (Carried::Latest(rule), Some(value)) => {
                    constraints.latest[rule] = Latest {
                        value: Slot::Value(written(value)),
                        location: locate(start as usize),
                    };
                }
                (Carried::Kept(memory), Some(value)) => {
                    let line = self.registers[slot.line] as u64;
                    let value = written(value);
                    constraints.memories[memory].kept = Some(KeptValue { value, line });
                }
            }
        }
    }
}
