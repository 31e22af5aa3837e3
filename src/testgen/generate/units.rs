//! Spelling a number that is held as a count of its last decimal place.

/// Writes `units / 10^scale`, without the trailing zeros that `least_places` does not ask for.
#[inline]
pub(super) fn push_units(out: &mut Vec<u8>, units: i64, mut scale: u32, least_places: u32) {
    let mut rest = units.unsigned_abs();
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
