//! Decrypts and checks one value at a time.

use aes::cipher::KeyInit;
use aes_siv::siv::CmacSiv;

use super::cipher::{BLOCK, Cipher};

pub struct Opener<C: Cipher>(CmacSiv<C::Plain>);

impl<C: Cipher> Opener<C> {
    pub fn new(key: &[u8]) -> Self
    where
        CmacSiv<C::Plain>: KeyInit,
    {
        Self(KeyInit::new_from_slice(key).expect("a key of SIV is two of its cipher's"))
    }

    /// The value, unless `sealed` is damaged or under another key.
    pub fn open<'a>(&mut self, sealed: &'a mut [u8]) -> Option<&'a [u8]> {
        let (iv, text) = sealed.split_first_chunk_mut::<BLOCK>()?;
        let no_data: [&[u8]; 0] = [];
        self.0.decrypt_inout_detached(no_data, (&mut *text).into(), &(*iv).into()).ok()?;
        text.get(..text.len().checked_sub(usize::from(*text.last()?))?)
    }
}
