//! An ID with its last six characters encrypted, under the digits before them as the tweak.

use super::input::{for_each_key_input, for_each_token};
use super::pending::{PendingHashes, as_it_is};
use crate::engine::{Column, Values};
use crate::ff1::{Direction, Ff1};
use crate::hash::{Hasher, Sha256};
use crate::key::{Key, Purpose};
use crate::shape::idcard;
use crate::simd;
use crate::value::trim;

pub(super) const TAIL: usize = 6;

pub struct IdTokens {
    ff1: Ff1,
    other_documents: PendingHashes<Sha256>,
    spare: Vec<u8>,
}

impl IdTokens {
    pub fn new(key: &Key) -> Self {
        let hasher = Hasher::keyed(simd::level(), &key.subkey(Purpose::Pseudonym));
        let ff1 = Ff1::new(&key.subkey(Purpose::Idcard), 36);
        Self { ff1, other_documents: PendingHashes::new(hasher), spare: Vec::new() }
    }

    pub fn write(&mut self, values: Values<'_>, column: &mut Column) {
        self.ff1.clear();
        self.other_documents.clear();
        for_each_key_input(
            values,
            column,
            &mut self.spare,
            #[inline(always)]
            |value, out| {
                if !idcard::has_shape(value) {
                    return idcard::is_other_document(value)
                        && self.other_documents.add(out, |input| as_it_is(value, input));
                }
                out.extend_from_slice(value);
                let tail = out.len() - TAIL;
                self.ff1.add(out, tail, TAIL, &value[..value.len() - TAIL]);
                true
            },
        );
        let text = column.bytes_mut();
        self.ff1.finish(text);
        self.other_documents.finish(text);
    }
}

/// The IDs behind [`IdTokens`]. Another document's token is a hash, and gives NULL.
pub struct IdsOfTokens {
    ff1: Ff1,
    decrypted: Column,
}

impl IdsOfTokens {
    pub fn new(key: &Key) -> Self {
        let ff1 = Ff1::going(Direction::Back, &key.subkey(Purpose::Idcard), 36);
        Self { ff1, decrypted: Column::default() }
    }

    pub fn write(&mut self, tokens: Values<'_>, column: &mut Column) {
        self.ff1.clear();
        self.decrypted.restart(usize::MAX / 2);
        for_each_token(tokens, &mut self.decrypted, |token, out| {
            let (head, tail) = token.split_at(token.len().saturating_sub(TAIL));
            let is_token = matches!(token.len(), 15 | 18)
                && head.iter().all(u8::is_ascii_digit)
                && tail.iter().all(u8::is_ascii_alphanumeric);
            if is_token {
                out.extend_from_slice(token);
                let place = out.len() - TAIL;
                self.ff1.add(out, place, TAIL, head);
            }
            is_token
        });
        let text = self.decrypted.bytes_mut();
        self.ff1.finish(text);
        text.make_ascii_uppercase();
        for id in self.decrypted.iter() {
            match id.filter(|id| idcard::has_shape(id) || trim(id).is_empty()) {
                Some(id) => column.push(id),
                None => column.push_null(),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_tail_under_one_prefix_has_its_own_token() {
        let mut ids = Column::default();
        for day in 1..=31 {
            for serial in 0..1000 {
                for check in "0123456789X".chars() {
                    ids.push(format!("530502197207{day:02}{serial:03}{check}").as_bytes());
                }
            }
        }
        let mut tokens = Column::default();
        IdTokens::new(&Key::parse(&[b'7'; 64]).unwrap()).write(ids.values(), &mut tokens);
        assert_eq!(tokens.iter().flatten().collect::<HashSet<_>>().len(), 341_000);
    }
}
