//! Shortens a long answer that stands whole in an output, since only what lies around it needs reading.

use std::collections::HashSet;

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
    // A word that only the middle has would pass for the program's own.
    let kept = HashSet::<&[u8]>::from_iter(words(&whole[..start]).chain(words(&whole[end..])));
    words(&whole[start..end])
        .all(|word| kept.contains(word))
        .then_some(())?;
    let line_ends = vec![b'\n'; memchr::memchr_iter(b'\n', &whole[start..end]).count()];
    let cut =
        |text: &[u8], at: usize| [&text[..at + start], &line_ends, &text[at + end..]].concat();
    Some([cut(answer, 0), cut(output, offset)])
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let pieces = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    pieces.filter(|piece| !piece.is_empty())
}
