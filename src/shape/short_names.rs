//! Divisions written without their 省, 市, 区 or 县. Streets and estates are named after them, so
//! what follows must tell which is meant: `杭州萧山闻堰镇`, but `杭州萧山路`.

use super::chars::han;

/// A street or a town ends with one of these.
const WAYS: &str = "路街道巷镇乡";
/// So do lanes, estates and buildings, with these.
const PLACES: &str = "弄里同条村庄园苑厦场寓区院学楼馆站寺号";
/// These only tell one stretch of a street from another, as in `朝阳门外大街`.
const QUALIFIERS: &str = "东西南北中内外前后上下大小新老支正横环经纬马门桥一二三四五六七八九十";
/// How many characters the name of a street or town may have.
const LONGEST: usize = 6;
pub(super) const READ_BYTES: usize = 3 * LONGEST;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Proper,
    Qualifier,
    Place,
    Way,
}

/// By [`han`].
static ROLES: [Role; 0x6000] = {
    let lists = [(WAYS, Role::Way), (PLACES, Role::Place), (QUALIFIERS, Role::Qualifier)];
    let (mut roles, mut list) = ([Role::Proper; _], 0);
    while list < lists.len() {
        let mut rest = lists[list].0.as_bytes();
        while let Some(character) = han(rest) {
            roles[character] = lists[list].1;
            rest = rest.split_at(3).1;
        }
        list += 1;
    }
    roles
};

/// `萧山` for `萧山区`, and `浦东` for `浦东新区`. `路北区` has none, because of `唐山路北`.
pub(super) fn of_county(name: &str) -> Option<&str> {
    let short = name.strip_suffix(['区', '县', '市'])?;
    let short = short.strip_suffix('新').filter(|rest| rest.len() == 6).unwrap_or(short);
    (matches!(short.len(), 6 | 9) && ROLES[han(short.as_bytes())?] != Role::Way).then_some(short)
}

/// Whether a short name that is followed by `rest`, and by none of its parts, is a division. It is
/// unless it may start a longer name. One with no division before it `needs_way`: a whole street or
/// town must follow.
#[inline]
pub(super) fn is_division(rest: &[u8], needs_way: bool) -> bool {
    // A star, so that masking twice hides no more.
    if matches!(rest, [] | [b'*', ..]) {
        return true;
    }
    let mut is_named = false;
    for (count, character) in rest.chunks(3).take(LONGEST).enumerate() {
        match han(character).map_or(Role::Place, |character| ROLES[character]) {
            Role::Proper => is_named = true,
            Role::Qualifier => {}
            end => return is_named && count >= 2 && (end == Role::Way || !needs_way),
        }
    }
    is_named && !needs_way
}
