//! A reader written for optical-mark alone, a byte at a time: what a special-purpose program reaches.

use std::io::{self, BufRead, BufReader, Write};
use std::process::ExitCode;

pub const VALIDATE: &str = "byte-loop-validate";
pub const SOLVE: &str = "byte-loop-solve";

pub fn run_if_asked(arguments: &[String]) -> Option<ExitCode> {
    let output = match arguments.first()?.as_str() {
        VALIDATE => read::<false>(),
        SOLVE => read::<true>(),
        _ => return None,
    };
    Some(
        if output.is_some_and(|output| io::stdout().write_all(&output).is_ok()) {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        },
    )
}

fn read<const SOLVES: bool>() -> Option<Vec<u8>> {
    let mut input = BufReader::with_capacity(64 << 10, io::stdin());
    let mut output = Vec::new();
    let (mut value, mut digits, mut rows_left, mut column, mut filled, mut has_ended) =
        (0u32, 0, 0, 0, 0u8, false);
    loop {
        let bytes = input.fill_buf().ok()?;
        if bytes.is_empty() {
            return has_ended.then_some(output);
        }
        for &byte in bytes {
            if byte.is_ascii_digit() {
                if has_ended || digits == 3 || (digits == 1 && value == 0) {
                    return None;
                }
                (value, digits) = (value * 10 + u32::from(byte - b'0'), digits + 1);
                continue;
            }
            if digits == 0
                || value > 255
                || byte
                    != if rows_left == 0 || column == 4 {
                        b'\n'
                    } else {
                        b' '
                    }
            {
                return None;
            }
            if rows_left == 0 {
                (rows_left, has_ended) = (value, value == 0);
            } else {
                filled |= u8::from(value <= 127) << column;
                column += 1;
            }
            if column == 5 {
                if SOLVES {
                    output.extend([
                        if filled.is_power_of_two() {
                            b'A' + filled.ilog2() as u8
                        } else {
                            b'*'
                        },
                        b'\n',
                    ]);
                }
                (column, filled, rows_left) = (0, 0, rows_left - 1);
            }
            (value, digits) = (0, 0);
        }
        let length = bytes.len();
        input.consume(length);
    }
}
