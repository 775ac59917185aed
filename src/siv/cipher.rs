//! A block cipher that is given many blocks at once.

use aes::cipher::consts::U16;
use aes::cipher::{BlockCipherEncrypt, BlockSizeUser, KeyInit};
use fearless_simd::Level;

pub const BLOCK: usize = 16;
pub type Block = [u8; BLOCK];

pub trait Cipher: Send + 'static {
    /// RustCrypto's implementation.
    type Plain: BlockCipherEncrypt + BlockSizeUser<BlockSize = U16> + KeyInit + Clone + Send;

    /// The key must have the cipher's length.
    fn new(level: Level, key: &[u8]) -> Self;

    fn encrypt_one(&self, block: &mut Block);

    fn encrypt(&self, blocks: &mut [Block]);
}

pub struct Aes256(aes::Aes256);

impl Cipher for Aes256 {
    type Plain = aes::Aes256;

    fn new(_: Level, key: &[u8]) -> Self {
        Self(KeyInit::new_from_slice(key).expect("an AES-256 key has 32 bytes"))
    }

    #[inline]
    fn encrypt_one(&self, block: &mut Block) {
        self.0.encrypt_block(block.into());
    }

    #[inline]
    fn encrypt(&self, blocks: &mut [Block]) {
        self.0.encrypt_blocks(aes::Block::cast_slice_from_core_mut(blocks));
    }
}
