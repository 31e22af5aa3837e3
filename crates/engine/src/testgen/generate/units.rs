//! Spelling a number that is held as a count of its last decimal place.

const EIGHT_DIGITS: u64 = 100_000_000;

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// Writes the first `length` bytes of `word`. A copy of a fixed length needs no call.
#[inline(always)]
pub(super) fn push_start(out: &mut Vec<u8>, word: u64, length: usize) {
    out.extend_from_slice(&word.to_le_bytes());
    out.truncate(out.len() - 8 + length);
}

/// Writes a number of up to sixteen digits.
#[inline(always)]
fn push_natural(out: &mut Vec<u8>, value: u64) {
    let is_long = value >= EIGHT_DIGITS;
    let leading = digits_of(if is_long { value / EIGHT_DIGITS } else { value });
    let zeros = (leading.trailing_zeros() / 8).min(7);
    push_start(out, (leading | ZEROS) >> (8 * zeros), 8 - zeros as usize);
    if is_long {
        push_start(out, digits_of(value % EIGHT_DIGITS) | ZEROS, 8);
    }
}

/// The eight digits of `value`, a byte each. Each step halves the groups, and divides by
/// multiplying.
#[inline(always)]
fn digits_of(value: u64) -> u64 {
    let fours = (value / 10_000) | (value % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | (twos - 10 * tens) << 8
}

/// Writes `units / 10^scale`, without the trailing zeros that `least_places` does not ask for.
#[inline]
pub(super) fn push_units(out: &mut Vec<u8>, units: i64, mut scale: u32, least_places: u32) {
    let mut rest = units.unsigned_abs();
    if scale == 0 && rest < EIGHT_DIGITS * EIGHT_DIGITS {
        push_start(out, b'-'.into(), (units < 0).into());
        return push_natural(out, rest);
    }
    while scale > least_places && rest.is_multiple_of(10) {
        rest /= 10;
        scale -= 1;
    }
    let mut digits = itoa::Buffer::new();
    let digits = digits.format(rest).as_bytes();
    if units < 0 {
        out.push(b'-');
    }
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale as usize));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if scale > 0 {
        out.push(b'.');
        out.resize(out.len() + scale as usize - fraction.len(), b'0');
        out.extend_from_slice(fraction);
    }
}

#[cfg(test)]
#[test]
fn whole_numbers_are_spelled_as_rust_spells_them() {
    let near_powers = (0..19).flat_map(|power| [-1, 0, 1].map(|step| 10i64.pow(power) + step));
    let scattered = (0..200_000).map(|step: i64| step * step * step / 7);
    for value in near_powers
        .chain(scattered)
        .chain(0..20_000)
        .chain([i64::MAX])
    {
        for signed in [value, -value] {
            let mut out = Vec::new();
            push_units(&mut out, signed, 0, 0);
            assert_eq!(out, signed.to_string().as_bytes());
        }
    }
}
