//! What the unit tests share.

use fearless_simd::Level;
use proptest::test_runner::{Config, RngSeed};

/// A property test's settings: the same cases on every run, and no files left behind.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// What a pseudonym's form makes of a value.
pub fn written(form: fn(&[u8], &mut Vec<u8>) -> bool, value: &str) -> Option<String> {
    let mut out = Vec::new();
    form(value.as_bytes(), &mut out).then(|| String::from_utf8(out).unwrap())
}

/// Numbers, parts of numbers and what stands between them, in any order.
pub const JUMBLE: &str = "(13[0-9]{9}|1[3-9][0-9]{1,2}|[0-9]{4}|138[0-9]|6222 0212 3456 7894|\
    11010519491231002[xX0-9]|130503670401001|86|１３８|[a-f]{1,5}|0\\.|zs@qq\\.com|\
    [ -]| |-|[@.*x+（）\u{3000}，电]){0,24}";

/// Labels, values, escapes and quotes, in any order.
pub const MEDLEY: &str = "(13[0-9]{9}|[0-9]{1,4}|021-|2222333|\\+852|6214830000000001|zs@qq\\.com|\
    E1234567[0-9]|沪A12345|10\\.0\\.0\\.1|0a:1b:2c:3d:4e:5f|一三四二八二八二一五二|1990-01-02|eyJa\\.b|\
    客户|张伟|李小明|先生|上海市普陀区|外海路110号|password|pwd=|token:|密码是?|微信|QQ|生日|出生|卡号|电话|\
    size=|护照|imei |://a:b@|-----BEGIN PRIVATE KEY-----|null|[a-c]{1,3}|é|\
    %2[025]|%40|%5C|%E5%BC%A0|\\\\u00(22|40|5c)|&amp;|&#64;|#011|\\\\|[\"']|[\"']|\
    [ =:,;&%@*+_.\\[\\]{}\n\u{200B}，＂１-]){0,16}";

/// Every SIMD back end that this CPU can run.
pub fn levels() -> Vec<Level> {
    crate::simd::available().into_iter().map(|(_, level)| level).collect()
}
