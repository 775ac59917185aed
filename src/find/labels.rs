//! The words that say what follows them, as one automaton.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};

use super::number_labels::starts_word;
use crate::shape::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    /// A value of this kind follows.
    Label(Kind),
    /// The start of a JWT.
    Jwt,
    /// The start of a key in PEM.
    Pem,
    /// A URL's authority follows, which may hold a password.
    Url,
    /// The start of a WeChat ID.
    WeChatId,
}

/// Letter case does not count. A `~` is nothing, a space, `_` or `-`.
const WORDS: [(Cue, &str); 9] = [
    (
        Cue::Label(Kind::Secret),
        "密码 密碼 口令 验证码 驗證碼 校验码 动态码 安全码 取件码 授权码 密钥 秘钥 私钥 令牌 \
         password passwd passphrase passcode pwd pass pin otp cvv cvv2 cvc cvc2 secret token \
         bearer authorization credential api~key access~key private~key session~id \
         cookie verification~code verify~code sms~code",
    ),
    (
        Cue::Label(Kind::Account),
        "微信 企业微信 支付宝 抖音号 微博号 账号 帐号 账户 帐户 賬號 帳號 用户名 登录名 \
         qq vx wx wechat weixin alipay account acct user~name login~name open~id union~id",
    ),
    (
        Cue::Label(Kind::Birthday),
        "生日 出生 出生日期 出生年月 出生年月日 出生年份 出生时间 出生于 生于 \
         birth~day birth~date birth~time birth~year birth dob born",
    ),
    (
        Cue::Label(Kind::Document),
        "护照 護照 通行证 回乡证 回鄉證 台胞证 居住证 军官证 证件 證件 身份证 身份證 身分證 \
         passport hkid",
    ),
    (
        Cue::Label(Kind::Device),
        "设备号 设备码 串号 mac地址 imei meid imsi idfa oaid mac mac~addr mac~address device~id \
         android~id",
    ),
    (Cue::Jwt, "eyJ"),
    (Cue::Pem, "-----BEGIN"),
    (Cue::Url, "://"),
    (Cue::WeChatId, "wxid_"),
];
/// A label no longer than this must start a word: `bypass` is no `pass`.
const SHORT_WORD: usize = 4;

static CUES: LazyLock<(AhoCorasick, Vec<Cue>)> = LazyLock::new(|| {
    let (mut spellings, mut cues) = (Vec::new(), Vec::new());
    for (cue, words) in WORDS {
        for word in words.split(' ') {
            let joints = if word.contains('~') { &["", " ", "_", "-"][..] } else { &[""] };
            spellings.extend(joints.iter().map(|joint| word.replace('~', joint)));
            cues.resize(spellings.len(), cue);
        }
    }
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest);
    let automaton = builder.kind(Some(AhoCorasickKind::DFA)).build(spellings);
    (automaton.expect("the labels are few"), cues)
});

/// The first cue from a place on.
#[inline]
pub fn next_cue(text: &[u8], mut from: usize) -> Option<(Cue, Range<usize>)> {
    let (automaton, cues) = &*CUES;
    loop {
        let found = automaton.find(Input::new(text).range(from..))?;
        let (cue, word) = (cues[found.pattern()], &text[found.range()]);
        // A Chinese word is longer, and `dbpwd` is a `pwd`.
        if word.len() > SHORT_WORD
            || cue == Cue::Url
            || word.eq_ignore_ascii_case(b"pwd")
            || starts_word(text, found.start())
        {
            return Some((cue, found.range()));
        }
        from = found.start() + 1;
    }
}
