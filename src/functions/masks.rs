//! The masks of one value.

use fearless_simd::dispatch;

use super::kernels::{self, Binding};
use crate::engine::{Example, Function, Input, Needs, Parameter, ParameterKind, Returns, Shortcut};
use crate::mask::{self, Mask};

pub const FUNCTIONS: &[Function] = &[
    Function {
        name: "replace_sensitive",
        inputs: &[Input::text("v")],
        options: &[],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Stars a part of any value. A bare mobile number loses its middle four digits, \
            `男` becomes `M` and `女` `F`, and any other single character stays. Two to four \
            characters keep the first, and a longer value loses its last four. Each mobile number, \
            ID, card or email that `mask_text` finds in it gets its typed mask too.",
        examples: &[
            Example::gives("13428282152", "134****2152"),
            Example::gives("男", "M"),
            Example::gives("叶问", "叶*"),
            Example::gives("上海普陀区外海110号", "上海普陀区外海****"),
            Example::gives("13428282152 张三", "134****215****"),
            Example::gives("530502197207131215", "530***************"),
        ],
        bind: |_, _| masking(mask::Replace::default()),
    },
    Function {
        name: "cut_sensitive",
        inputs: &[Input::text("v")],
        options: &[],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Drops the end of any value. Up to four characters keep the first, and a longer \
            value loses its last four. Each mobile number, ID, card or email that `mask_text` finds \
            in it gets its typed mask too, but a bare mobile number keeps its first seven digits.",
        examples: &[
            Example::gives("上海普陀区外海110号", "上海普陀区外海"),
            Example::gives("迪力热巴", "迪"),
            Example::gives("13428282152", "1342828"),
            Example::gives("zhangsan@example.com", "z*******@example"),
        ],
        bind: |_, _| masking(mask::Cut::default()),
    },
    Function {
        name: "mask_name",
        inputs: &[Input::text("v")],
        options: &[],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Keeps a name's first character, its spaces and its middle dots. A single \
            character is starred.",
        examples: &[
            Example::gives("张三丰", "张**"),
            Example::gives("阿依古丽·买买提", "阿***·***"),
            Example::gives("John Smith", "J*** *****"),
        ],
        bind: |_, _| masking(mask::Name),
    },
    Function {
        name: "mask_phone",
        inputs: &[Input::text("v")],
        options: &[],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Keeps the first 3 and last 4 digits of a phone number of 7 to 15 digits. \
            Separators, a leading `+` and China's `86` or `0086` stay too. A short number shows \
            fewer digits, at the front first, so that at least 4 are starred. Anything but one \
            number is starred whole.",
        examples: &[
            Example::gives("+86 134-2828-2152", "+86 134-****-2152"),
            Example::gives("021-62345678", "021-****5678"),
            Example::gives("62345678", "****5678"),
            Example::gives("找小王", "***"),
        ],
        bind: |_, _| masking(mask::Phone),
    },
    Function {
        name: "mask_idcard",
        inputs: &[Input::text("v")],
        options: &[],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Keeps the first 3 and last 4 characters of an ID of 15 or 18, and any \
            separators. Anything else is starred whole.",
        examples: &[
            Example::gives("530502197207131215", "530***********1215"),
            Example::gives("E12345678", "*********"),
        ],
        bind: |_, _| masking(mask::IdCard),
    },
    Function {
        name: "mask_bankcard",
        inputs: &[Input::text("v")],
        options: &[],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Keeps the first 6 and last 4 digits of a card number of 13 to 19, and any \
            separators. Anything else is starred whole.",
        examples: &[Example::gives("6222 0212 3456 7894", "6222 02** **** 7894")],
        bind: |_, _| masking(mask::BankCard),
    },
    Function {
        name: "mask_email",
        inputs: &[Input::text("v")],
        options: &[],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Keeps an address's domain, and the first character of a local part longer \
            than one. Anything but one address is starred whole.",
        examples: &[
            Example::gives("zhangsan@example.com", "z*******@example.com"),
            Example::gives("z@example.com", "*@example.com"),
        ],
        bind: |_, _| masking(mask::Email::default()),
    },
    Function {
        name: "mask_address",
        inputs: &[Input::text("v")],
        options: &[],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Keeps the province, city and district or county that an address starts with. \
            They must be real divisions (GB/T 2260, as at any time since 1995), each within the one \
            before. A short name such as `杭州` or `萧山` counts unless it may start the name of a \
            street or an estate. With no division beside it, a whole street or town must follow.",
        examples: &[
            Example::gives("上海市普陀区外海路110号", "上海市普陀区*******"),
            Example::gives("广东深圳南山区科技园", "广东深圳南山区***"),
            Example::gives("杭州萧山闻堰镇", "杭州萧山***"),
            Example::gives("南京西路1号", "******"),
            Example::gives("幸福小区3栋", "******"),
        ],
        bind: |_, _| masking(mask::Address::default()),
    },
    Function {
        name: "mask_plate",
        inputs: &[Input::text("v")],
        options: &[],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Keeps the first 2 and last 2 characters of a mainland number plate of 7 or \
            8, and a dot after the first 2. Anything else is starred whole.",
        examples: &[
            Example::gives("沪A12345", "沪A***45"),
            Example::gives("粤B·D12345", "粤B·****45"),
        ],
        bind: |_, _| masking(mask::Plate),
    },
    Function {
        name: "mask_ip",
        inputs: &[Input::text("v")],
        options: &[],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Keeps the first 16 bits of an IPv4 address, or 32 of an IPv6 one. A port, a \
            zone and the rest of an X-Forwarded-For list are left out. Anything else is starred \
            whole.",
        examples: &[
            Example::gives("124.236.223.17", "124.236.*.*"),
            Example::gives("240e:3b7::1", "240e:3b7:*:*:*:*:*:*"),
        ],
        bind: |_, _| masking(mask::Ip),
    },
    Function {
        name: "mask_keep",
        inputs: &[Input::text("v")],
        options: &[
            Parameter::required("first", ParameterKind::Count),
            Parameter::required("last", ParameterKind::Count),
        ],
        returns: Returns::Text,
        needs: Needs::Plain,
        description: "Keeps the `first` and `last` characters of any value, and stars those \
            between. A value no longer than `first + last` is starred whole.",
        examples: &[
            Example::gives("ABCDEFG", "AB****G").with(&["2", "1"]),
            Example::gives("AB", "**").with(&["2", "1"]),
        ],
        bind: |options, _| {
            let count = |index| options.count(index).unwrap_or(0);
            masking(mask::Keep { first: count(0), last: count(1) })
        },
    },
];

fn masking(mask: impl Mask) -> Binding {
    let level = crate::simd::level();
    kernels::batch_or_row(
        mask,
        move |mask, values, column| mask::write_all(level, mask, values, column),
        move |mask, row, out| {
            if row.value.is_empty() {
                return Shortcut::Wrote(0);
            }
            dispatch!(level, simd => mask::write_one(simd, mask, row.padded, row.value.len(), out))
                .into()
        },
    )
}
