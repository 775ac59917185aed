//! The tokens that `reveal` is given, one a line.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use hivemask::value::{inside_wrapping, trim};

use crate::failure::{Exit, Failure, Result};

/// They are all held at once, since the record must have their number before any is revealed.
const MOST_BYTES: u64 = 256 << 20;

pub struct Tokens(Vec<u8>);

impl Tokens {
    pub fn read(input: impl Read) -> Result<Self> {
        let mut text = Vec::new();
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        decoded.take(MOST_BYTES + 1).read_to_end(&mut text).map_err(|error| {
            Failure::new(Exit::Failed, format!("cannot read standard input: {error}"))
        })?;
        if text.len() as u64 > MOST_BYTES {
            let problem = format!("the input is over the limit of {} MiB", MOST_BYTES >> 20);
            return Err(Failure::new(Exit::Input, problem));
        }
        Ok(Self(text))
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.0.split(|byte| b"\r\n".contains(byte)).map(bare).filter(|token| !token.is_empty())
    }
}

/// Without what a spreadsheet or Beeline's table puts around a column. No token has those signs.
fn bare(mut line: &[u8]) -> &[u8] {
    loop {
        line = match trim(line) {
            [b',' | b';' | b'|', rest @ ..] | [rest @ .., b',' | b';' | b'|'] => rest,
            [b'+', rule @ .., b'+'] if rule.iter().all(|&byte| byte == b'-') => &[],
            line => match inside_wrapping(line) {
                Some(inside) => inside,
                None => return line,
            },
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_read_as_people_save_it() {
        let expected: [&[u8]; 2] = [b"0086 7561", b"98765432101.00"];
        let utf16 = "\u{FEFF}0086 7561\r\n98765432101.00".encode_utf16().flat_map(u16::to_le_bytes);
        for file in [
            "0086 7561\n98765432101.00\n".into(),
            "\u{FEFF}\r\n 0086 7561\t\r\r98765432101.00\u{3000}".into(),
            "\"0086 7561\",,\n,,\n;=\"98765432101.00\"\n".into(),
            "+----+\n| '0086 7561  |\n| 98765432101.00 |\n+----+\n".into(),
            Vec::from_iter(utf16),
        ] {
            assert_eq!(Vec::from_iter(Tokens::read(&file[..]).unwrap().iter()), expected);
        }
    }
}
