//! A reader written for optical-mark alone, a byte at a time: the speed that a special-purpose
//! program reaches.

use std::io::{self, BufRead, BufReader, Write};
use std::process::ExitCode;

pub const VALIDATE: &str = "byte-loop-validate";
pub const SOLVE: &str = "byte-loop-solve";

const COLUMNS: u32 = 5;

/// The benchmark starts itself with one of the two words above, to time this as a whole process.
pub fn run_if_asked(arguments: &[String]) -> Option<ExitCode> {
    let output = match arguments.first()?.as_str() {
        VALIDATE => read::<false>(),
        SOLVE => read::<true>(),
        _ => return None,
    };
    if let Some(output) = output
        && io::stdout().write_all(&output).is_ok()
    {
        return Some(ExitCode::SUCCESS);
    }
    Some(ExitCode::FAILURE)
}

/// The output, which is empty unless it `SOLVES`. `None` if the input is invalid.
///
/// It is one loop over local variables, as such a program would be.
fn read<const SOLVES: bool>() -> Option<Vec<u8>> {
    let mut input = BufReader::with_capacity(64 << 10, io::stdin());
    let mut output = Vec::new();
    let mut value: u32 = 0;
    let mut digits = 0;
    let mut rows_left = 0;
    let mut column = 0;
    // One bit for each column of the row.
    let mut filled: u8 = 0;
    let mut has_ended = false;
    loop {
        let bytes = input.fill_buf().ok()?;
        if bytes.is_empty() {
            return has_ended.then_some(output);
        }
        for &byte in bytes {
            if byte.is_ascii_digit() {
                let has_leading_zero = digits == 1 && value == 0;
                if has_ended || digits == 3 || has_leading_zero {
                    return None;
                }
                value = value * 10 + u32::from(byte - b'0');
                digits += 1;
                continue;
            }
            let ends_line = rows_left == 0 || column == COLUMNS - 1;
            let separator = if ends_line { b'\n' } else { b' ' };
            if digits == 0 || value > 255 || byte != separator {
                return None;
            }
            if rows_left == 0 {
                rows_left = value;
                has_ended = value == 0;
            } else {
                filled |= u8::from(value <= 127) << column;
                column += 1;
            }
            if column == COLUMNS {
                if SOLVES {
                    output.extend([answer(filled), b'\n']);
                }
                column = 0;
                filled = 0;
                rows_left -= 1;
            }
            value = 0;
            digits = 0;
        }
        let length = bytes.len();
        input.consume(length);
    }
}

/// The letter of the only column that is `filled`, or else `*`.
fn answer(filled: u8) -> u8 {
    if filled.is_power_of_two() {
        b'A' + filled.ilog2() as u8
    } else {
        b'*'
    }
}
