//! The line at the head of a handout, whose code tells whose it is and which givens it has.
//!
//! It is kept for good: work that has such a line must be matched by every later release.

use super::givens::Givens;
use crate::report::one_line;

const OPENING: &str = "Handout";
const DIGITS: usize = 8;

/// Eight hexadecimal digits.
pub fn code(number: u32) -> String {
    format!("{number:08x}")
}

/// A code that tells one text from another, and is the same in every release.
pub fn checksum(text: &str) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(text.as_bytes());
    code(crc.sum())
}

/// The code of a handout that is the same for all.
pub fn common_code(givens: &Givens) -> String {
    checksum(&givens.iter().map(|(name, value)| format!("{name}={value}\n")).collect::<String>())
}

pub fn labeled(handout: &str, code: &str, pupil: Option<&str>) -> String {
    let whose = pupil.map_or(String::new(), |name| format!(" for {}", one_line(name)));
    let line = format!("# {OPENING} {code}{whose}. Keep this line: it is needed for marking.");
    match handout.split_once('\n') {
        Some((first, rest)) if first.starts_with("#!") => format!("{first}\n{line}\n{rest}"),
        _ => format!("{line}\n\n{handout}"),
    }
}

/// The code in the first such line of a pupil's work.
pub fn code_in(work: &str) -> Option<&str> {
    work.split(['\n', '\r']).find_map(|line| {
        let mut words = line.trim_start().strip_prefix('#')?.split_whitespace();
        let code = words.next().filter(|&it| it == OPENING).and(words.next())?;
        let code = code.trim_end_matches('.');
        (code.len() == DIGITS && code.bytes().all(|it| it.is_ascii_hexdigit())).then_some(code)
    })
}
