//! Shortens a long answer that stands whole in an output, since only what lies around it needs reading.

use memchr::memmem;

/// About how much of each end of the answer stays.
const KEPT_BYTES: usize = 16 << 10;

/// The `answer` and the `output` without the middle that they share. Each line keeps its number.
pub(super) fn abridged(answer: &[u8], output: &[u8]) -> Option<[Vec<u8>; 2]> {
    let whole = answer.trim_ascii_end();
    let middle = whole.get(KEPT_BYTES..whole.len().checked_sub(KEPT_BYTES)?)?;
    let separator = if middle.contains(&b'\n') { b'\n' } else { b' ' };
    let start = KEPT_BYTES + memchr::memchr(separator, middle)?;
    let end = KEPT_BYTES + memchr::memrchr(separator, middle)?;
    let offset = memmem::find(output, whole)?;
    let line_ends = vec![b'\n'; memchr::memchr_iter(b'\n', &whole[start..end]).count()];
    let cut =
        |text: &[u8], at: usize| [&text[..at + start], &line_ends, &text[at + end..]].concat();
    Some([cut(answer, 0), cut(output, offset)])
}
