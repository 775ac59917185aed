//! Chooses a share of all people, by a keyed hash of their ids.

use crate::date::person;
use crate::engine::{Column, Values};
use crate::hash::{Hasher, Sha256};
use crate::key::Subkey;
use crate::{Error, Result, simd};

const MILLION: u64 = 1_000_000;

/// How many in a million are chosen.
#[derive(Clone, Copy)]
pub struct Share(u64);

impl Share {
    pub fn of_percent(percent: &str) -> Result<Self> {
        let parts = percent.parse::<f64>().unwrap_or_default() * 10_000.0;
        if (1.0..=MILLION as f64).contains(&parts.round()) && (parts - parts.round()).abs() < 1e-6 {
            return Ok(Self(parts.round() as u64));
        }
        Err(Error::call("percent must be above 0 and at most 100, with up to four decimals"))
    }
}

pub struct Sampler {
    share: Share,
    hasher: Hasher<Sha256>,
    people: Column,
    hashes: Column,
}

impl Sampler {
    pub fn new(key: &Subkey, share: Share) -> Self {
        let hasher = Hasher::keyed(simd::level(), key);
        Self { share, hasher, people: Column::default(), hashes: Column::default() }
    }

    /// A BOOLEAN for each id, and NULL for a blank one.
    pub fn write(&mut self, ids: Values<'_>, column: &mut Column) {
        let Self { share, hasher, people, hashes } = self;
        people.clear();
        hashes.clear();
        ids.iter().for_each(|id| people.push_with(|out| person::write_form(id, out)));
        hashes.push_fixed(ids.len(), hasher.width(), |hex, places| {
            hasher.write_hex(people.padded().values(), hex, places);
        });
        for (person, hash) in people.values().iter().zip(hashes.values().iter()) {
            let mut drawn = [0; 8];
            match hex::decode_to_slice(&hash[..16], &mut drawn) {
                Ok(()) if !person.is_empty() => {
                    column.push(&[(u64::from_be_bytes(drawn) % MILLION < share.0).into()]);
                }
                _ => column.push_null(),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(percent: &str, spell: fn(u32) -> String) -> Vec<u32> {
        let ids = Vec::from_iter((0..4000).map(spell));
        let (ids, mut out) =
            (Column::from_iter(ids.iter().map(String::as_bytes)), Column::default());
        let share = Share::of_percent(percent).unwrap();
        Sampler::new(&[7; 32].into(), share).write(ids.values(), &mut out);
        (0..).zip(out.iter()).filter(|(_, it)| *it == Some(&[1])).map(|(id, _)| id).collect()
    }

    #[test]
    fn a_sample_is_of_people_and_lies_inside_every_larger_one() {
        let [few, more, all] =
            ["5", "20.5", "100"].map(|percent| chosen(percent, |id| id.to_string()));
        assert!((150..250).contains(&few.len()) && (720..920).contains(&more.len()));
        assert!(few.iter().all(|id| more.contains(id)) && all.len() == 4000);
        assert_eq!(chosen("5", |id| format!(" {id}.00")), few);
    }

    #[test]
    fn a_share_is_exact() {
        let share = |percent| Share::of_percent(percent).ok().map(|share| share.0);
        assert_eq!(["0.0001", "0.07", "99.9999"].map(share), [1, 700, 999_999].map(Some));
        assert_eq!(["0", "-5", "100.1", "0.00015", "5%", "NaN", ""].map(share), [None; 7]);
    }
}
