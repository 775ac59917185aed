//! Keys: where they are, how they are written, and the subkey for each purpose.
//! All of it is a stored format, described in `docs/keys.md`.

use hkdf::Hkdf;
use sha2::Sha256;
use zeroize::Zeroizing;

use crate::engine::{Files, Site};
use crate::value::{Digits, clean};
use crate::{Error, Result};

/// The key that a call uses when it names none.
pub const DEFAULT_NAME: &str = "default";
/// No key file is longer, whatever white space it holds.
pub const MAX_FILE_BYTES: u64 = 4096;

pub type Subkey = Zeroizing<[u8; 32]>;

/// What a subkey is for. No two purposes share one.
#[derive(Clone, Copy)]
pub enum Purpose {
    Idcard,
    Pseudonym,
    PseudonymSm3,
    Digits,
    Id,
    ShiftDate,
    FakePhone,
    FakeIdcard,
    FakeBankcard,
    FakeEmail,
    FakeName,
    FakeAddress,
    Encrypt,
    EncryptMac,
    EncryptSm4,
    Predecessor,
    Successor,
    Sample,
    Fingerprint,
}

impl Purpose {
    fn label(self) -> &'static str {
        match self {
            Self::Idcard => "idcard",
            Self::Pseudonym => "pseudonym",
            Self::PseudonymSm3 => "pseudonym-sm3",
            Self::Digits => "digits",
            Self::Id => "id",
            Self::ShiftDate => "shift-date",
            Self::FakePhone => "fake-phone",
            Self::FakeIdcard => "fake-idcard",
            Self::FakeBankcard => "fake-bankcard",
            Self::FakeEmail => "fake-email",
            Self::FakeName => "fake-name",
            Self::FakeAddress => "fake-address",
            Self::Encrypt => "encrypt",
            Self::EncryptMac => "encrypt-mac",
            Self::EncryptSm4 => "encrypt-sm4",
            Self::Predecessor => "predecessor",
            Self::Successor => "successor",
            Self::Sample => "sample",
            Self::Fingerprint => "fingerprint",
        }
    }
}

pub struct Key(Zeroizing<[u8; 32]>);

impl Key {
    /// Reads a key file's contents: 64 hex digits, with any white space around them.
    pub fn parse(file: &[u8]) -> Result<Self> {
        let mut bytes = Zeroizing::new([0; 32]);
        // The decoder's own error would quote a character of the key.
        hex::decode_to_slice(clean(file, &mut Digits::default()), &mut *bytes).map_err(|_| {
            Error::setup("a key file must be plain ASCII text with 64 hex digits and nothing else")
        })?;
        Ok(Self(bytes))
    }

    /// Reads the key that a call's `key` argument means.
    pub fn load(argument: Option<&str>, site: &Site<'_>) -> Result<Self> {
        let path = path(site.home, argument.unwrap_or(DEFAULT_NAME))?;
        let key = Self::read(&path, site.files)?.ok_or_else(|| {
            Error::setup(format!(
                "there is no key at {path}. Make one with `hivemask keygen`, or write the output \
                 of `openssl rand -hex 32` to that path as a private file"
            ))
        })?;
        site.fingerprints.borrow_mut().push(key.fingerprint());
        Ok(key)
    }

    /// `None` if there is no such file.
    pub fn read(path: &str, files: &dyn Files) -> Result<Option<Self>> {
        let unusable = |error| Error::setup(format!("cannot use the key at {path}: {error}"));
        let file = files.read(path, MAX_FILE_BYTES).map_err(unusable)?;
        file.map(|file| Self::parse(&Zeroizing::new(file)).map_err(unusable)).transpose()
    }

    pub fn subkey(&self, purpose: Purpose) -> Subkey {
        let mut subkey = Subkey::default();
        Hkdf::<Sha256>::new(None, &*self.0)
            .expand(purpose.label().as_bytes(), &mut *subkey)
            .expect("32 bytes is a length that HKDF can give");
        subkey
    }

    /// Tells keys apart, and reveals nothing of them.
    pub fn fingerprint(&self) -> String {
        hex::encode(&self.subkey(Purpose::Fingerprint)[..8])
    }
}

/// Whether a `key` argument is a path or URI, not a name.
pub fn is_path(argument: &str) -> bool {
    argument.contains('/')
}

pub fn is_name(text: &str) -> bool {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
    !text.is_empty() && text.bytes().all(is_allowed)
}

pub fn is_fingerprint(text: &str) -> bool {
    text.len() == 16 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// The file that a `key` argument means.
pub fn path(home: &str, argument: &str) -> Result<String> {
    if is_path(argument) {
        return Ok(argument.to_owned());
    }
    // Neither message repeats the argument, which may be a key pasted in by mistake.
    if argument.len() >= 64 && argument.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(Error::call("give a key's name or path, never the key itself"));
    }
    if !is_name(argument) {
        return Err(Error::call("a key's name is made of a-z, 0-9, _ and -; a path has a / in it"));
    }
    Ok(format!("{}/keys/{argument}", home.trim_end_matches('/')))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::LocalFiles;

    const HEX: &str = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";

    fn load(argument: Option<&str>, file: &[u8]) -> Result<String> {
        let home = tempfile::tempdir().unwrap();
        std::fs::create_dir(home.path().join("keys")).unwrap();
        std::fs::write(home.path().join("keys/default"), file).unwrap();
        let site = Site::new(home.path().to_str().unwrap(), &LocalFiles, &|| unreachable!());
        Key::load(argument, &site).map(|key| key.fingerprint())
    }

    #[test]
    fn reads_a_key_as_editors_save_it() {
        for file in [HEX.to_owned(), format!("\u{FEFF}{HEX}\r\n\r\n"), HEX.to_uppercase() + "\n"] {
            assert_eq!(load(None, file.as_bytes()).unwrap(), "dd630a267d515202");
        }
    }

    #[test]
    fn a_missing_key_says_how_to_make_one() {
        let message = load(Some("other"), HEX.as_bytes()).unwrap_err().to_string();
        for part in ["keys/other", "hivemask keygen", "openssl rand -hex 32"] {
            assert!(message.contains(part), "{message}");
        }
    }

    #[test]
    fn no_error_shows_any_of_a_key() {
        let utf16: Vec<u8> = HEX.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let errors = [
            load(None, &HEX.as_bytes()[1..]),
            load(None, format!("key={HEX}").as_bytes()),
            load(None, &utf16),
            load(Some(HEX), HEX.as_bytes()),
            load(Some(&HEX.to_uppercase()), HEX.as_bytes()),
            load(Some(".."), HEX.as_bytes()),
        ];
        for error in errors {
            assert!(!error.unwrap_err().to_string().to_lowercase().contains("0a0b0c"));
        }
    }
}
