//! The mask of IP addresses.

use std::io::Write;
use std::net::IpAddr;

use fearless_simd::{Simd, u8x16};

use super::Mask;
use super::bits::lowest;
use super::window::{Room, Window};
use crate::geo::parse_address;
use crate::value::fold_char;

/// `mask_ip`. A port, a zone and the rest of a list are left out.
pub struct Ip;

impl Mask for Ip {
    fn general(&mut self, value: &str, out: &mut Vec<u8>) -> Option<()> {
        match (parse_address(value.as_bytes())?, typed_octets(value)) {
            (IpAddr::V4(_), Some((octets, dot))) => write!(out, "{octets}{dot}*{dot}*"),
            (IpAddr::V4(address), None) => {
                let [first, second, ..] = address.octets();
                write!(out, "{first}.{second}.*.*")
            }
            (IpAddr::V6(address), _) => {
                let [first, second, ..] = address.segments();
                write!(out, "{first:x}:{second:x}:*:*:*:*:*:*")
            }
        }
        .ok()
    }

    #[inline(always)]
    fn quick<S: Simd>(&self, value: Window<'_, S>, out: &mut Room<'_>) -> Option<()> {
        let lanes = value.lanes::<u8x16<S>>()?;
        let (digits, dots) = (lanes.digits(), lanes.equal(b'.'));
        let hundreds = digits & digits >> 1 & digits >> 2;
        let over_five = lanes.within(b'6'..=b'9');
        let over_55 = over_five | (lanes.equal(b'5') & over_five >> 1);
        let over_255 = lanes.within(b'3'..=b'9') | (lanes.equal(b'2') & over_55 >> 1);
        let faults = (lanes.all ^ (digits | dots))
            | (dots & !(digits << 1 & digits >> 1))
            | (hundreds & (over_255 | digits >> 3));
        if faults != 0 || dots.count_ones() != 3 {
            return None;
        }
        value.append(0..lowest(dots & (dots - 1)), out);
        out.append(b".*.*", 4);
        Some(())
    }
}

/// The first two octets as typed and the dot after them, if the value starts with them.
fn typed_octets(value: &str) -> Option<(&str, char)> {
    let mut others = value.char_indices().filter(|&(_, typed)| !fold_char(typed).is_ascii_digit());
    let ((_, first_dot), (end, dot)) = (others.next()?, others.next()?);
    (fold_char(first_dot) == '.' && fold_char(dot) == '.').then(|| (&value[..end], dot))
}
