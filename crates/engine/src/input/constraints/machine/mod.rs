//! Running a list's [`Program`], in place of the calls that a walk would make for each item.
//!
//! The machine holds the values and checks the keys. Its [`Tokens`] supply the text: the reader's
//! scan it, and the generator's make it up. `transfer` takes the state of [`Constraints`] into
//! registers and gives it back, and `functions` has the arithmetic.

mod functions;
mod texts;
mod transfer;

use std::ops::{Index, IndexMut, RangeInclusive};

use super::{Constraints, ValueRef};
use crate::spec::expr::Comparison;
use crate::spec::format::fast_path::{
    Branches, Cells, Distance, Form, Function, Notation, Op, Operand, Program, Register, Run,
    Separator, Slot, Test, Token, UNSET,
};
use crate::spec::format::{ListId, MemoryId};
use texts::Texts;

/// What an item's text comes from. `None` gives up on the item.
pub(crate) trait Tokens {
    /// The text, up to its position at least.
    fn bytes(&self) -> &[u8];
    fn position(&self) -> usize;
    fn line(&self) -> u64;

    fn literal(&mut self, literal: &Separator) -> Option<()>;
    /// Its value times `10^scale`.
    fn number(&mut self, token: &Token, notation: Notation, state: State<'_>) -> Option<i64>;
    /// The same for an `int` that seldom has a sign.
    #[inline(always)]
    fn natural(&mut self, token: &Token, state: State<'_>) -> Option<i64> {
        self.number(token, Notation::INT, state)
    }
    fn scientific(&mut self, token: &Token, bounds: [f64; 2]) -> Option<()>;
    fn text(&mut self, token: &Token, run: Option<&Run>, state: State<'_>) -> Option<()>;
    /// Takes up to `most`, and says how many.
    fn cells(&mut self, cells: &Cells, most: u64) -> usize;
    fn choose(&mut self, branches: &Branches) -> Option<Distance>;
    fn guard(&mut self, test: &Test, wanted: bool) -> Option<()>;
    fn has_next(&mut self, test: &Test) -> Option<bool>;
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
    /// Of a number's value, or of a text's length.
    #[inline(always)]
    pub(crate) fn bounds(&self, token: &Token) -> RangeInclusive<i64> {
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
struct Pair {
    values: [i64; 2],
    line: u64,
    start: usize,
    end: usize,
}

pub(crate) struct Machine<'p> {
    program: &'p Program,
    list: ListId,
    registers: Registers,
    texts: Texts,
    pairs: Vec<Pair>,
    /// The offset in the input of the tokens' first byte.
    origin: u64,
    /// Where the tokens stood when it was loaded.
    first_position: usize,
    saved_registers: Vec<i64>,
    /// Of each memory, pool and series.
    saved_sizes: Vec<usize>,
}

#[inline(always)]
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

impl Machine<'_> {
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
                Op::SignedInt(token) => self.number(token, Notation::INT, tokens, constraints)?,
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
                    registers[to] =
                        functions::apply(Function::Add, registers[left], registers[right])?;
                }
                &Op::Compute(function, to, [left, right]) => {
                    registers[to] = functions::apply(function, registers[left], registers[right])?;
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
                    kept,
                } => {
                    let [value, previous] = [registers[found.value], registers[kept.value]];
                    require(previous == UNSET || relation.holds(value, previous))?;
                    self.keep(found, kept);
                }
                &Op::Same { found, kept } if registers[kept.value] == UNSET => {
                    self.keep(found, kept)
                }
                &Op::Same { found, kept } => {
                    require(registers[found.value] == registers[kept.value])?
                }
                &Op::Pair([one, other], slot) => self.pairs.push(Pair {
                    values: [registers[one], registers[other]],
                    line: registers[slot.line] as u64,
                    start: registers[slot.start] as usize,
                    end: tokens.position(),
                }),
                &Op::Append(
                    series,
                    Operand {
                        register,
                        form: Form::WHOLE,
                    },
                ) => {
                    constraints.series[series].push(ValueRef::word(registers[register], 0));
                }
                _ => self.look_up(op, tokens.bytes(), constraints)?,
            }
        }
    }

    #[inline(always)]
    fn begin(&mut self, slot: Slot, tokens: &impl Tokens) {
        self.registers[slot.start] = tokens.position() as i64;
        self.registers[slot.line] = tokens.line() as i64;
    }

    #[inline(always)]
    fn keep(&mut self, found: Slot, kept: Slot) {
        self.registers[kept.value] = self.registers[found.value];
        self.registers[kept.start] = self.registers[found.start];
        self.registers[kept.line] = self.registers[found.line];
    }

    #[inline(always)]
    fn number(
        &mut self,
        token: &Token,
        notation: Notation,
        tokens: &mut impl Tokens,
        constraints: &Constraints<'_>,
    ) -> Option<()> {
        self.begin(token.slot, tokens);
        let registers = &self.registers;
        self.registers[token.slot.value] = tokens.number(
            token,
            notation,
            State {
                registers,
                constraints,
            },
        )?;
        tokens.literal(&token.after)
    }

    #[inline(always)]
    fn natural(
        &mut self,
        token: &Token,
        tokens: &mut impl Tokens,
        constraints: &Constraints<'_>,
    ) -> Option<()> {
        self.begin(token.slot, tokens);
        let registers = &self.registers;
        self.registers[token.slot.value] = tokens.natural(
            token,
            State {
                registers,
                constraints,
            },
        )?;
        tokens.literal(&token.after)
    }

    #[inline(always)]
    fn text(
        &mut self,
        token: &Token,
        run: Option<&Run>,
        tokens: &mut impl Tokens,
        constraints: &Constraints<'_>,
    ) -> Option<()> {
        self.begin(token.slot, tokens);
        let start = tokens.position();
        let registers = &self.registers;
        tokens.text(
            token,
            run,
            State {
                registers,
                constraints,
            },
        )?;
        self.registers[token.slot.value] = Texts::in_input(start..tokens.position())?;
        tokens.literal(&token.after)
    }

    /// The instructions that work on texts, sets and lists. They are kept out of the main loop, so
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
                    Some(whole) if element.form == Form::WHOLE && whole != UNSET => whole,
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

    /// `None` for a fraction that has no decimal form.
    #[inline(always)]
    fn value<'v>(&'v self, operand: Operand, input: &'v [u8]) -> Option<ValueRef<'v>> {
        let held = self.registers[operand.register];
        match operand.form {
            Form::Times(1) | Form::Truth => Some(ValueRef::word(held, 0)),
            Form::Times(factor) => {
                let scale = factor.ilog10();
                (factor == 10i64.pow(scale)).then(|| ValueRef::word(held, scale))
            }
            Form::Text => Some(ValueRef::Text(self.texts.bytes(held, input))),
        }
    }
}
