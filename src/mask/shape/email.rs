//! Email addresses.

/// Where the `@` is, if a width-folded value is one address. This is part of the stored format of
/// pseudonyms.
///
/// The local part is not empty. It holds ASCII letters and digits, ``.!#$%&'+-/=?^_`{|}~``, bytes
/// that are not UTF-8, and any character outside ASCII but the spaces, punctuation and symbols
/// from U+0080 to U+00BF and from U+2000 to U+303F. It holds no `*`: that marks a masked address.
///
/// The domain is two or more labels with dots between. A label is ASCII letters, digits and
/// hyphens, and is not empty. The last is all letters, or starts with `xn--` in either case.
#[inline]
pub fn find_at(value: &[u8]) -> Option<usize> {
    let at = value.iter().position(|&byte| byte == b'@')?;
    (is_local_part(&value[..at]) && is_domain(&value[at + 1..])).then_some(at)
}

/// Appends the form in which an address gets its pseudonym, or returns false and appends nothing
/// if [`find_at`] says it is none. The form is the value with `A` to `Z` in lower case. This is a
/// stored format.
#[inline]
pub fn write_form(value: &[u8], out: &mut Vec<u8>) -> bool {
    find_at(value).map(|_| out.extend(value.iter().map(u8::to_ascii_lowercase))).is_some()
}

#[inline(always)]
pub fn is_label_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-'
}

#[inline]
fn is_local_part(local: &[u8]) -> bool {
    let is_allowed = |character| match character {
        '"' | '(' | ')' | '*' | ',' | ':' | ';' | '<' | '>' | '@' | '[' | '\\' | ']' => false,
        _ => matches!(character, '!'..='~' | '\u{C0}'..'\u{2000}' | '\u{3040}'..),
    };
    if local.is_ascii() {
        return !local.is_empty() && local.iter().all(|&byte| is_allowed(byte.into()));
    }
    local.utf8_chunks().all(|chunk| chunk.valid().chars().all(is_allowed))
}

#[inline]
fn is_domain(domain: &[u8]) -> bool {
    let is_label = |label: &[u8]| !label.is_empty() && label.iter().copied().all(is_label_byte);
    let Some(dot) = domain.iter().rposition(|&byte| byte == b'.') else { return false };
    let last = &domain[dot + 1..];
    let is_punycode = || last.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"xn--"));
    domain.split(|&byte| byte == b'.').all(is_label)
        && (last.iter().all(u8::is_ascii_alphabetic) || is_punycode())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form(value: &str) -> Option<String> {
        crate::mask::tests::written(write_form, value)
    }

    #[test]
    fn only_ascii_is_put_in_lower_case() {
        assert_eq!(
            form("Zhang.San+Tag@Mail.Example.COM").unwrap(),
            "zhang.san+tag@mail.example.com"
        );
        assert_eq!(form("É张@163.XN--fiqs8s").unwrap(), "É张@163.xn--fiqs8s");
    }

    #[test]
    fn anything_but_one_address_has_no_form() {
        for other in [
            "@example.com",
            "z***@example.com",
            "a b@example.com",
            "张\u{3000}三@example.com",
            "a@example.com;b@example.com",
            "a@b@example.com",
            "a@example",
            "a@example..com",
            "a@example.com.",
            "a@example.com13428282152",
        ] {
            assert_eq!(form(other), None, "{other}");
        }
    }
}
