//! Running a list's [`StepProgram`], in place of the calls that a walk would make for each item.
//!
//! The machine holds the values in registers and checks the keys. Its [`Tokens`] supply the text:
//! the reader's scan it, and the generator's make it up. Either of them drives it in these steps:
//!
//! 1. [`Machine::load`] takes what [`Constraints`] knows into registers.
//! 2. [`Machine::save`] notes the state between two items, and [`Machine::run`] takes some more.
//! 3. If the program gives up on an item, [`Machine::restore`] goes back. Otherwise
//!    [`Machine::hand_over_pairs`] adds the items' edges or vertices, which cannot be taken back.
//! 4. [`Machine::unload`] gives the state back to the walk.
//!
//! The machine only ever accepts. An instruction that meets a fault, an overflow or anything else
//! unusual gives `None`, and the walk then takes that item with exact numbers and words the fault.
//! So no instruction needs to be complete, but after `unload` the walk must find exactly the state
//! that it would have reached by itself. The reader's tests hold the two to that.

use std::ops::{Index, IndexMut, Range, RangeInclusive};
use std::sync::Arc;

use num_integer::Integer;
use support::number::Number;
use support::text::is_continuation;

use super::call_stack::CallStack;
use super::graph::EdgeItem;
use super::polygon::Point;
use super::stores::{ValueOnLine, ValueRef};
use super::{Constraints, Latest, Location, Span, ValueSlot};
use crate::spec::expr::{Comparison, Loops, Value};
use crate::spec::format::fast_path::{
    Branches, Carried, Cells, ClassRun, Distance, Encoding, EntryTest, Function, MatchRegisters,
    NumberSyntax, Op, Operand, Parameter, Register, Separator, StepProgram, StepToken,
    TextFunction, UNSET, end_in_units,
};
use crate::spec::format::{ListId, MemoryId};

/// What an item's text comes from. A method that gives `None` gives up on the item.
pub(crate) trait Tokens {
    /// The text, up to its position at least.
    fn bytes(&self) -> &[u8];
    fn position(&self) -> usize;
    fn line(&self) -> u64;

    fn literal(&mut self, literal: &Separator) -> Option<()>;
    /// Takes a number, and gives its value times `10^scale`.
    fn number(
        &mut self,
        token: &StepToken,
        notation: NumberSyntax,
        state: State<'_>,
    ) -> Option<i64>;
    /// Takes an `int` that seldom has a sign.
    #[inline(always)]
    fn natural(&mut self, token: &StepToken, state: State<'_>) -> Option<i64> {
        self.number(token, NumberSyntax::INT, state)
    }
    fn scientific(&mut self, token: &StepToken, bounds: [f64; 2]) -> Option<()>;
    fn text(&mut self, token: &StepToken, run: Option<&ClassRun>, state: State<'_>) -> Option<()>;
    /// Takes up to `most` cells, and says how many.
    fn cells(&mut self, cells: &Cells, most: u64) -> usize;
    fn choose(&mut self, branches: &Branches) -> Option<Distance>;
    fn guard(&mut self, test: &EntryTest, wanted: bool) -> Option<()>;
    fn has_next(&mut self, test: &EntryTest) -> Option<bool>;
    /// Hears of two registers, with their values, that a key wants equal.
    fn unequal(&mut self, _sides: [(Register, i64); 2]) {}
}

/// What [`Tokens`] may know of the values so far.
#[derive(Clone, Copy)]
pub(crate) struct State<'s> {
    pub registers: &'s Registers,
    pub constraints: &'s Constraints<'s>,
}

impl State<'_> {
    /// The bounds of a number's value, or of a text's length.
    #[inline(always)]
    pub(crate) fn bounds(&self, token: &StepToken) -> RangeInclusive<i64> {
        self.registers[token.bounds[0]]..=self.registers[token.bounds[1]]
    }
}

pub(crate) struct Registers([i64; 1 << Register::BITS]);

impl Index<Register> for Registers {
    type Output = i64;

    #[inline(always)]
    fn index(&self, register: Register) -> &i64 {
        &self.0[usize::from(register)]
    }
}

impl IndexMut<Register> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut i64 {
        &mut self.0[usize::from(register)]
    }
}

/// An edge or a vertex that is yet to be handed over.
struct PendingPair {
    values: [i64; 2],
    line: u64,
    start: usize,
    end: usize,
}

/// One list's program, with the registers that it runs on.
pub(crate) struct Machine<'p> {
    program: &'p StepProgram,
    list: ListId,
    registers: Registers,
    texts: Texts,
    pairs: Vec<PendingPair>,
    calls: CallStack,
    /// The offset in the input of the tokens' first byte.
    origin: u64,
    /// Where the tokens stood when the machine was loaded.
    first_position: usize,
    saved_registers: Vec<i64>,
    /// How many values each memory, pool and series had when the state was saved.
    saved_sizes: Vec<usize>,
}

/// Taking the walk's state into registers, undoing items, and giving the state back.
impl<'p> Machine<'p> {
    /// Loads a machine for tokens that stand at `position`, and whose first byte is at the offset
    /// `origin`. It fails if a value that the program needs is faulty, or fits in no register.
    pub(crate) fn load(
        program: &'p StepProgram,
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
            calls: (program.subroutine.as_ref()).map_or_else(CallStack::default, |own| {
                CallStack::new(own, constraints, origin)
            }),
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
        for (operand, parameter) in &program.parameters {
            machine.registers[operand.register] =
                machine.parameter(parameter, operand.form, constraints)?;
        }
        for &(slot, form, what) in &program.carried {
            let value = match what {
                Carried::Latest(rule) => {
                    let latest = &constraints.latest[rule];
                    machine.registers[slot.start] = relative(latest.location.offset);
                    &latest.value
                }
                Carried::Total(total) => &constraints.totals[total].value,
                Carried::Reference(memory) => match &constraints.memories[memory].reference {
                    Some(reference) => {
                        machine.registers[slot.start] = -1;
                        machine.registers[slot.line] = reference.line as i64;
                        &ValueSlot::Value(reference.value.clone())
                    }
                    None => &ValueSlot::Nothing,
                },
            };
            machine.registers[slot.value] = match value {
                ValueSlot::Value(value) => machine.encode(value, form)?,
                ValueSlot::Nothing => UNSET,
                ValueSlot::Faulty => return None,
            };
        }
        Some(machine)
    }

    fn parameter(
        &mut self,
        parameter: &Parameter,
        form: Encoding,
        known: &Constraints<'_>,
    ) -> Option<i64> {
        match (parameter, form) {
            (Parameter::Value(value), _) => self.encode(value, form),
            (Parameter::Expr(expr), _) => self.encode(&expr.value(known).ok()?, form),
            (Parameter::Bound(bounds, end), Encoding::Times(factor)) => {
                end_in_units(&bounds.interval(known).ok()?, *end, factor.ilog10())
            }
            (Parameter::Bound(..), _) => None,
        }
    }

    #[inline]
    fn encode(&mut self, value: &Value, form: Encoding) -> Option<i64> {
        let held = match (value, form) {
            (Value::Number(number), Encoding::WHOLE) => number.to_i64()?,
            (Value::Number(number), Encoding::Times(factor)) => {
                (number * &Number::int(factor)).to_i64()?
            }
            (&Value::Truth(truth), Encoding::Truth) => truth.into(),
            (Value::Text(text), Encoding::Text) => self.texts.add(text)?,
            _ => return None,
        };
        (held != UNSET).then_some(held)
    }

    fn decode(&self, held: i64, form: Encoding, input: &[u8]) -> Option<Value> {
        (held != UNSET).then(|| match form {
            Encoding::Times(factor) => Value::Number(number(held, factor)),
            Encoding::Truth => Value::Truth(held != 0),
            Encoding::Text => Value::Text(self.texts.bytes(held, input).into()),
        })
    }

    /// Notes the state, between two items.
    #[inline]
    pub(crate) fn save(&mut self, constraints: &Constraints<'_>) {
        self.saved_registers.clear();
        self.saved_registers
            .extend_from_slice(&self.registers.0[..self.program.registers]);
        self.saved_sizes.clear();
        constraints.note_sizes(&mut self.saved_sizes);
        self.pairs.clear();
    }

    /// Goes back to the state that was saved. Pairs that were handed over are not taken back.
    pub(crate) fn restore(&mut self, constraints: &mut Constraints<'_>) {
        self.registers.0[..self.program.registers].copy_from_slice(&self.saved_registers);
        constraints.truncate_to(&self.saved_sizes);
        self.calls.abandon(constraints, self.origin);
        self.pairs.clear();
    }

    /// Hands over the edges or vertices of so many items since the state was saved. Returns how
    /// many of the items are sound.
    #[inline]
    pub(crate) fn hand_over_pairs(&self, items: u64, constraints: &mut Constraints<'_>) -> u64 {
        let Some(pairs) = self.pairs.get(..items as usize) else {
            return items;
        };
        if let Some([Encoding::Times(x_factor), Encoding::Times(y_factor)]) = self.program.vertex {
            for pair in pairs {
                let [x, y] = pair.values;
                let point = Point {
                    x: number(x, x_factor),
                    y: number(y, y_factor),
                };
                constraints.polygons[self.list].add(point, pair.line);
            }
            return items;
        }
        let Some(graph) = &constraints.format.lists[self.list].graph else {
            return items;
        };
        let earlier = self.saved_registers[usize::from(self.program.items)] as u64;
        let edge_at = |position: usize| {
            let pair = &pairs[position];
            let start = Location {
                offset: self.origin + pair.start as u64,
                line: pair.line,
                column: 1,
            };
            EdgeItem {
                ends: pair.values,
                item: earlier + position as u64 + 1,
                span: Span::new(start, self.origin + pair.end as u64),
            }
        };
        constraints.graphs[self.list].add_sound_edges(graph.shape, pairs.len(), edge_at) as u64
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
                Encoding::Times(2..) => as_written(value, &input[start as usize..]),
                _ => value,
            };
            match (what, value) {
                (Carried::Total(total), value) => {
                    constraints.totals[total].value =
                        value.map_or(ValueSlot::Nothing, ValueSlot::Value)
                }
                (Carried::Latest(rule), None) => {
                    constraints.latest[rule].value = ValueSlot::Nothing
                }
                (Carried::Reference(memory), None) => constraints.memories[memory].reference = None,
                // The walk has it still.
                _ if start < self.first_position as i64 => {}
                (Carried::Latest(rule), Some(value)) => {
                    constraints.latest[rule] = Latest {
                        value: ValueSlot::Value(written(value)),
                        location: locate(start as usize),
                    };
                }
                (Carried::Reference(memory), Some(value)) => {
                    let line = self.registers[slot.line] as u64;
                    let value = written(value);
                    constraints.memories[memory].reference = Some(ValueOnLine { value, line });
                }
            }
        }
    }
}

/// Running the instructions.
impl Machine<'_> {
    /// The position of a call that it is sure to give up on, if there is one ahead.
    pub(crate) fn barrier(&self) -> Option<usize> {
        self.calls.barrier
    }

    /// Takes up to `most` items, and none that begins past `limit`. Returns how many it took as an
    /// error if it gave up on the next, which leaves the state to be restored.
    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        tokens: &mut impl Tokens,
        constraints: &mut Constraints<'_>,
        most: u64,
        limit: usize,
    ) -> Result<u64, u64> {
        let program = self.program;
        let mut done = 0;
        while done < most && tokens.position() <= limit {
            self.registers[program.items] += 1;
            if self.item(&program.ops, tokens, constraints).is_none() {
                return Err(done);
            }
            done += 1;
        }
        Ok(done)
    }

    #[inline(always)]
    fn item(
        &mut self,
        ops: &[Op],
        tokens: &mut impl Tokens,
        constraints: &mut Constraints<'_>,
    ) -> Option<()> {
        let mut rest = ops.iter();
        loop {
            let op = rest.next()?;
            let mut jump = |distance: Distance| {
                let next = (ops.len() - rest.len()).wrapping_add_signed(distance as isize);
                rest = ops[next..].iter();
            };
            let registers = &mut self.registers;
            match op {
                Op::Literal(literal) => tokens.literal(literal)?,
                Op::Int(token) => self.natural(token, tokens, constraints)?,
                Op::Ints {
                    before,
                    token,
                    items,
                    least,
                } => {
                    let due = registers[*least].saturating_sub(registers[*items]).max(0);
                    registers[*items] += due;
                    for _ in 0..due {
                        tokens.literal(before)?;
                        self.natural(token, tokens, constraints)?;
                    }
                }
                Op::SignedInt(token) => {
                    self.number(token, NumberSyntax::INT, tokens, constraints)?
                }
                Op::Number(token, notation) => {
                    self.number(token, *notation, tokens, constraints)?
                }
                Op::Scientific(token, bounds) => {
                    tokens.scientific(token, *bounds)?;
                    tokens.literal(&token.after)?;
                }
                Op::Run(token, run) => self.text(token, Some(run), tokens, constraints)?,
                Op::Text(token) => self.text(token, None, tokens, constraints)?,
                Op::Cells {
                    cells,
                    totals,
                    items,
                    most,
                } => {
                    let start = tokens.position();
                    let length = tokens.cells(cells, registers[*most].abs_diff(registers[*items]));
                    registers[*items] += length as i64;
                    for (&(byte, _), &total) in cells.tallies.iter().zip(totals) {
                        let taken = &tokens.bytes()[start..start + length];
                        registers[total] += memchr::memchr_iter(byte, taken).count() as i64;
                    }
                }
                Op::Choose(branches) => jump(tokens.choose(branches)?),
                Op::Guard(test, wanted) => tokens.guard(test, *wanted)?,
                Op::Next {
                    test,
                    items,
                    bounds: [least, most],
                    distance,
                } => {
                    let done = registers[*items];
                    if done < registers[*least]
                        || (done < registers[*most] && tokens.has_next(test)?)
                    {
                        registers[*items] += 1;
                        jump(*distance);
                    }
                }
                Op::EndItem => return Some(()),
                &Op::Call { to, back } => {
                    let used = &registers.0[..self.program.registers];
                    self.calls.call(tokens.position(), back, used)?;
                    jump(to);
                }
                Op::Return => {
                    let used = &mut registers.0[..self.program.registers];
                    jump(
                        self.calls
                            .come_back(self.program.subroutine.as_ref()?, used)?,
                    );
                }
                &Op::Jump(distance) => jump(distance),
                &Op::JumpIf(condition, wanted, distance) => {
                    if (registers[condition] != 0) == wanted {
                        jump(distance);
                    }
                }
                &Op::Begin(slot) => self.begin(slot, tokens),
                &Op::TextSince(text, start) => {
                    registers[text] =
                        Texts::in_input(registers[start] as usize..tokens.position())?;
                }
                &Op::Copy(to, from) => registers[to] = registers[from],
                &Op::Expire(slot, list_start) => {
                    if registers[slot.start] >= registers[list_start] {
                        registers[slot.value] = UNSET;
                    }
                }
                // The commonest is spared a second dispatch.
                &Op::Add(to, [left, right]) => {
                    registers[to] = apply(Function::Add, registers[left], registers[right])?;
                }
                &Op::Compute(function, to, [left, right]) => {
                    registers[to] = apply(function, registers[left], registers[right])?;
                }
                &Op::Require(relation, sides @ [left, right]) => {
                    if !relation.holds(registers[left], registers[right]) {
                        if relation == Comparison::Equal.into() {
                            tokens.unequal(sides.map(|side| (side, registers[side])));
                        }
                        return None;
                    }
                }
                &Op::RequireSet(register) => require(registers[register] != UNSET)?,
                &Op::Order {
                    relation,
                    found,
                    reference,
                } => {
                    let [value, previous] = [registers[found.value], registers[reference.value]];
                    require(previous == UNSET || relation.holds(value, previous))?;
                    self.set_reference(found, reference);
                }
                &Op::Same { found, reference } if registers[reference.value] == UNSET => {
                    self.set_reference(found, reference)
                }
                &Op::Same { found, reference } => {
                    require(registers[found.value] == registers[reference.value])?
                }
                &Op::Pair([one, other], slot) => self.pairs.push(PendingPair {
                    values: [registers[one], registers[other]],
                    line: registers[slot.line] as u64,
                    start: registers[slot.start] as usize,
                    end: tokens.position(),
                }),
                &Op::Append(series, Operand { register, form }) if form == Encoding::WHOLE => {
                    constraints.series[series].push(ValueRef::word(registers[register], 0));
                }
                _ => self.look_up(op, tokens.bytes(), constraints)?,
            }
        }
    }

    #[inline(always)]
    fn state<'s>(&'s self, constraints: &'s Constraints<'s>) -> State<'s> {
        State {
            registers: &self.registers,
            constraints,
        }
    }

    #[inline(always)]
    fn begin(&mut self, slot: MatchRegisters, tokens: &impl Tokens) {
        self.registers[slot.start] = tokens.position() as i64;
        self.registers[slot.line] = tokens.line() as i64;
    }

    #[inline(always)]
    fn set_reference(&mut self, found: MatchRegisters, reference: MatchRegisters) {
        self.registers[reference.value] = self.registers[found.value];
        self.registers[reference.start] = self.registers[found.start];
        self.registers[reference.line] = self.registers[found.line];
    }

    #[inline(always)]
    fn number(
        &mut self,
        token: &StepToken,
        notation: NumberSyntax,
        tokens: &mut impl Tokens,
        constraints: &Constraints<'_>,
    ) -> Option<()> {
        self.begin(token.slot, tokens);
        let state = self.state(constraints);
        self.registers[token.slot.value] = tokens.number(token, notation, state)?;
        tokens.literal(&token.after)
    }

    #[inline(always)]
    fn natural(
        &mut self,
        token: &StepToken,
        tokens: &mut impl Tokens,
        constraints: &Constraints<'_>,
    ) -> Option<()> {
        self.begin(token.slot, tokens);
        let state = self.state(constraints);
        self.registers[token.slot.value] = tokens.natural(token, state)?;
        tokens.literal(&token.after)
    }

    #[inline(always)]
    fn text(
        &mut self,
        token: &StepToken,
        run: Option<&ClassRun>,
        tokens: &mut impl Tokens,
        constraints: &Constraints<'_>,
    ) -> Option<()> {
        self.begin(token.slot, tokens);
        let start = tokens.position();
        let state = self.state(constraints);
        tokens.text(token, run, state)?;
        self.registers[token.slot.value] = Texts::in_input(start..tokens.position())?;
        tokens.literal(&token.after)
    }

    /// Runs an instruction that works on texts, sets or lists. These stay out of the main loop, so
    /// that it has the processor's registers to itself.
    #[inline(never)]
    fn look_up(&mut self, op: &Op, input: &[u8], constraints: &mut Constraints<'_>) -> Option<()> {
        match *op {
            Op::ComputeText(function, to, [text, other]) => {
                let operands = [self.registers[text], self.registers[other]];
                self.registers[to] =
                    self.texts
                        .apply(function, operands, input, &constraints.loops)?;
            }
            Op::Unique(memory, ref key, line) => {
                self.add_key(memory, key, line, input, constraints)?
            }
            Op::ForgetSeen(memory) => constraints.memories[memory].seen.truncate(0),
            Op::Insert(pool, value, count) => {
                let is_new = constraints.pools[pool].insert(self.value(value, input)?);
                self.registers[count] += i64::from(is_new);
            }
            Op::Find(pool, value, position) => {
                self.registers[position] =
                    constraints.pools[pool].position(self.value(value, input)?)? as i64;
            }
            Op::ShowPool(pool) => constraints.pools[pool].show(),
            Op::EmptyPool(pool) => constraints.pools[pool].truncate(0),
            Op::Append(series, value) => constraints.series[series].push(self.value(value, input)?),
            Op::Element(series, element, ref indices) => {
                let values =
                    [indices[0], indices[indices.len() - 1]].map(|index| self.registers[index]);
                let (series, indices) = (&constraints.series[series], &values[..indices.len()]);
                self.registers[element.register] = match series.whole(indices) {
                    Some(whole) if element.form == Encoding::WHOLE && whole != UNSET => whole,
                    _ => self.encode(&series.get(indices)?, element.form)?,
                };
            }
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    fn add_key(
        &self,
        memory: MemoryId,
        key: &[Operand],
        line: Register,
        input: &[u8],
        constraints: &mut Constraints<'_>,
    ) -> Option<()> {
        let seen = &mut constraints.memories[memory].seen;
        let line = self.registers[line] as u64;
        let value = |&operand: &Operand| self.value(operand, input);
        require(match key {
            [only] => seen.insert(&[value(only)?], line),
            [one, other] => seen.insert(&[value(one)?, value(other)?], line),
            _ => seen.insert(&key.iter().map(value).collect::<Option<Vec<_>>>()?, line),
        })
    }

    /// The value in a register, unless it is a fraction that has no decimal form.
    #[inline(always)]
    fn value<'v>(&'v self, operand: Operand, input: &'v [u8]) -> Option<ValueRef<'v>> {
        let held = self.registers[operand.register];
        match operand.form {
            Encoding::Times(1) | Encoding::Truth => Some(ValueRef::word(held, 0)),
            Encoding::Times(factor) => {
                let scale = factor.ilog10();
                (factor == 10i64.pow(scale)).then(|| ValueRef::word(held, scale))
            }
            Encoding::Text => Some(ValueRef::Text(self.texts.bytes(held, input))),
        }
    }
}

#[inline(always)]
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Does arithmetic on two registers. `None` leaves the item to exact numbers.
#[inline(always)]
fn apply(function: Function, left: i64, right: i64) -> Option<i64> {
    let result = match function {
        Function::Add => left.checked_add(right)?,
        Function::Subtract => left.checked_sub(right)?,
        Function::Multiply => left.checked_mul(right)?,
        Function::Min if left == UNSET => right,
        Function::Min => left.min(right),
        Function::Max => left.max(right),
        Function::Compare(relation) => relation.holds(left, right).into(),
        Function::FloorDivide => divide(left, right)?.0,
        Function::Remainder => divide(left, right)?.1,
        Function::Gcd => left.gcd(&right),
    };
    (result != UNSET).then_some(result)
}

#[inline(always)]
fn divide(left: i64, right: i64) -> Option<(i64, i64)> {
    left.checked_div(right)?;
    Some(left.div_mod_floor(&right))
}

/// The number that a register stands for if it holds `held`, which is that number times `factor`.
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
    let quotient = Number::int(held).divide(&Number::int(factor));
    quotient.unwrap_or(Number::ZERO)
}

/// Gives `value` the decimal places that it has at the start of `text`, which a message must show.
fn as_written(value: Value, text: &[u8]) -> Value {
    let is_numeric = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'.');
    let length = text.iter().take_while(is_numeric).count();
    let written = str::from_utf8(&text[..length]).ok().and_then(Number::parse);
    written
        .map(Value::Number)
        .filter(|written| *written == value)
        .unwrap_or(value)
}

const LENGTH_BITS: u32 = 24;
const START_BITS: u32 = 32;
const MAX_STRINGS: usize = (1 << (63 - LENGTH_BITS - START_BITS)) - 1;

/// The strings that texts in registers are part of, from number 1. String 0 is the input.
///
/// A register holds a text as three fields of bits: its string, its start in that, and its length.
#[derive(Default)]
struct Texts(Vec<Arc<[u8]>>);

impl Texts {
    #[inline(always)]
    fn in_input(range: Range<usize>) -> Option<i64> {
        pack(0, range)
    }

    fn add(&mut self, text: &Arc<[u8]>) -> Option<i64> {
        if self.0.len() == MAX_STRINGS {
            return None;
        }
        self.0.push(text.clone());
        pack(self.0.len(), 0..text.len())
    }

    #[inline(always)]
    fn bytes<'t>(&'t self, text: i64, input: &'t [u8]) -> &'t [u8] {
        match unpack(text) {
            (0, range) => &input[range],
            (string, range) => &self.0[string - 1][range],
        }
    }

    #[inline(always)]
    fn apply(
        &self,
        function: TextFunction,
        [text, other]: [i64; 2],
        input: &[u8],
        loops: &Loops,
    ) -> Option<i64> {
        let bytes = self.bytes(text, input);
        let (string, Range { start, end }) = unpack(text);
        let is_ascii = || match string {
            0 => bytes.is_ascii(),
            _ => loops.is_ascii(&self.0[string - 1]),
        };
        let cut = || {
            let count = usize::try_from(other).ok()?;
            (count <= bytes.len() && is_ascii()).then_some(start + count)
        };
        match function {
            TextFunction::Compare => Some(bytes.cmp(self.bytes(other, input)) as i64),
            TextFunction::Length if is_ascii() => Some(bytes.len() as i64),
            TextFunction::Length => {
                Some(bytes.iter().filter(|&&byte| !is_continuation(byte)).count() as i64)
            }
            TextFunction::First => pack(string, start..cut()?),
            TextFunction::After => pack(string, cut()?..end),
            TextFunction::WithoutLineEnd => {
                pack(string, start..end - usize::from(bytes.ends_with(b"\n")))
            }
        }
    }
}

#[inline(always)]
fn pack(string: usize, range: Range<usize>) -> Option<i64> {
    let [string, start, length] =
        [string, range.start, range.end - range.start].map(|part| part as i64);
    let fits = start >> START_BITS == 0 && length >> LENGTH_BITS == 0;
    fits.then_some((string << START_BITS | start) << LENGTH_BITS | length)
}

#[inline(always)]
fn unpack(text: i64) -> (usize, Range<usize>) {
    let length = (text & ((1 << LENGTH_BITS) - 1)) as usize;
    let start = (text >> LENGTH_BITS) as u32 as usize;
    let string = (text >> (LENGTH_BITS + START_BITS)) as usize;
    (string, start..start + length)
}
