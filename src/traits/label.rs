//! What a name or a comment says that a column holds. Its last word says the most: `phone_brand` is
//! a brand, and `brand_phone` a phone.

use super::content::Content;
use super::terms::{Role, Term, terms};

/// First words that make a count of people, as in `num_users`.
const COUNTS: &str = "n num number count cnt total";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Personal(Content),
    /// Such as `spouse`: a name or a key, as the values show.
    Person,
    /// The number of something that is no person, such as `order_id`.
    Reference,
    Version,
    /// The name of a thing, such as `product_name`.
    Title,
    /// What many rows share, such as a status or a region.
    Category,
    Measure,
    Time,
}

impl Label {
    pub fn is_personal(self) -> bool {
        matches!(self, Self::Personal(_) | Self::Person)
    }

    pub fn read(label: &str) -> Option<Self> {
        of_terms(&terms(label))
    }

    /// A bare `id` or `name` is that of whatever it is in: a table, a struct or an object.
    pub fn read_within(label: &str, outer: &str) -> Option<Self> {
        let own = terms(label);
        let [Term { text, role: role @ (Role::Id | Role::Title), .. }] = own[..] else {
            return of_terms(&own);
        };
        let is_subject =
            |term: &&Term| !matches!(term.role, Role::Unknown | Role::Sum | Role::Time);
        let outer = terms(outer);
        let has_person = outer.iter().any(|term| term.role == Role::Person);
        match outer.iter().rfind(is_subject).map(|term| (term.text, term.role)) {
            Some((_, Role::Content(_))) if role == Role::Id => None,
            // `customers_by_region` and `user_records` may have a row for each person.
            Some((_, last)) if has_person && last != Role::Person => of_terms(&own),
            Some((subject, Role::Person | Role::Thing | Role::Category)) => {
                Self::read(&format!("{subject} {text}"))
            }
            Some((_, Role::Record)) if role == Role::Id => Some(Self::Reference),
            _ => of_terms(&own),
        }
    }

    /// A comment often goes on to list its column's codes, as in `支付方式：1 微信，2 银行卡`.
    pub fn read_comment(comment: &str) -> Option<Self> {
        let first = comment.split([':', '：', '(', '（', ',', '，', ';', '；', '。']).next()?;
        let said = Self::read(&head_last(first));
        said.or_else(|| Self::read(comment).filter(|label| label.is_personal()))
    }
}

/// An English phrase starts with its head: `ID of the user who placed the order` is a `user ID`.
fn head_last(phrase: &str) -> String {
    const CLAUSES: &str = "who whom whose that which when where used for from in at on to with as";
    let is = |word: &str, any: &str| any.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let mut words = Vec::from_iter(phrase.split_whitespace());
    // One that ends the phrase starts no clause, as in `created at`.
    let clause = (1..words.len().saturating_sub(1)).find(|at| is(words[*at], CLAUSES));
    words.truncate(clause.unwrap_or(words.len()));
    match words.first() {
        Some(first) if is(first, COUNTS) => words.join(" "),
        _ => Vec::from_iter(words.rsplit(|word| is(word, "of")).flatten().copied()).join(" "),
    }
}

fn of_terms(terms: &[Term]) -> Option<Label> {
    let roles = Vec::from_iter(terms.iter().map(|term| term.role));
    let (&head, before) = roles.split_last()?;
    let contents = roles.iter().filter_map(|role| match role {
        Role::Content(content) => Some(*content),
        _ => None,
    });
    let content = contents.min();
    let is_named = roles.windows(2).any(|pair| pair == [Role::Person, Role::Title]);
    let of = before.iter().rfind(|role| **role != Role::Id);
    Some(match (content, head) {
        (Some(class), _) if class.is_sensitive() && class != Content::Secret => {
            Label::Personal(class)
        }
        _ if roles[0] == Role::Question => Label::Category,
        (Some(Content::Birthday), Role::Time) => Label::Personal(Content::Birthday),
        (_, Role::Category) => Label::Category,
        (_, Role::Measure) => Label::Measure,
        (_, Role::Time) => Label::Time,
        (Some(Content::Secret), _) => Label::Personal(Content::Secret),
        _ if is_named && !matches!(head, Role::Content(_)) => Label::Personal(Content::Name),
        (None, Role::Person) if COUNTS.split(' ').any(|it| it == terms[0].text) => Label::Measure,
        (None | Some(Content::BankCard), Role::Person) => Label::Person,
        (Some(Content::Text), Role::Id) if of == Some(&Role::Content(Content::Text)) => {
            Label::Reference
        }
        (Some(content), _) => Label::Personal(content),
        (None, Role::Id) => match of? {
            // A `service_key` that is no number may be a secret.
            Role::Thing | Role::Record | Role::Category if terms.last()?.text == "key" => {
                Label::Measure
            }
            // A `user_store_id` is shared by many, and a `user_platform_id` may be one person's.
            Role::Thing | Role::Category if before.contains(&Role::Person) => Label::Category,
            Role::Thing | Role::Record | Role::Category | Role::Reference => Label::Reference,
            Role::Version => Label::Version,
            Role::Time => Label::Time,
            _ => before.contains(&Role::Person).then_some(Label::Personal(Content::Key))?,
        },
        (None, Role::Title) => match of {
            Some(Role::Thing | Role::Category | Role::Reference) => Label::Title,
            Some(Role::Record) => Label::Category,
            None if matches!(terms[0].text, "name" | "名") => Label::Personal(Content::Name),
            _ => before.contains(&Role::Person).then_some(Label::Personal(Content::Name))?,
        },
        (None, Role::Thing) => Label::Title,
        (None, Role::Record) => Label::Category,
        (None, Role::Reference) => Label::Reference,
        (None, Role::Version) => Label::Version,
        (None, _) => (roles[0] == Role::Sum && !before.is_empty()).then_some(Label::Measure)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(label: Option<Label>) -> String {
        match label {
            Some(Label::Personal(content)) => content.name().to_owned(),
            Some(label) => format!("{label:?}"),
            None => String::new(),
        }
    }

    #[test]
    fn reads_english_chinese_and_pinyin() {
        for (expected, labels) in [
            (
                "name",
                "name cust_name acct_name acctname realName khxm khmc 客户名称 phone_owner_name",
            ),
            ("Person", "holder spouse receiver emergency_contact card_holder created_by 收货人"),
            ("key", "cust_id userId acct_no khbh 客户编号 uid user_ext_id"),
            ("phone", "mobile_no tel2 联系人手机号 sjhm phones phone_md5 custmobile"),
            ("idcard", "sfzhm id_no id_card_no cert_no"),
            ("document", "passport_no"),
            ("email", "email_address"),
            ("ip", "登录IP地址 ip_address"),
            ("device", "imei mac mac_address device_id 设备ID"),
            ("account", "wechat qq_no 微信号"),
            ("address", "shouhuo_dizhi addresses jtzz"),
            ("coordinate", "lat lng pickup_latitude 经度"),
            ("birthday", "生日 date_of_birth birth_date 出生日期 csrq"),
            ("secret", "cvv2 pin_block access_token api_key passwordHash"),
            ("finances", "salary monthly_income_level 账户余额"),
            ("health", "健康状况 health_status is_pregnant"),
            ("ethnicity", "民族 mz"),
            ("religion", "宗教信仰"),
            ("whereabouts", "行踪轨迹"),
            ("minors", "是否未成年 child_name"),
            ("text", "remark 备注"),
            ("Category", "zip phone_brand 手机品牌 is_mobile 是否手机下单 khzt file_name"),
            ("Reference", "template_id address_id user_order_id comment_id 保单号 ddbh"),
            (
                "Measure",
                "user_count total_users num_customers points comment_count ljje weight_kg 保费",
            ),
            ("Time", "created_at khrq password_changed_time dt"),
            ("Title", "table_name hotel 商品名称"),
            ("Version", "app_version"),
            ("", "c1 id start_point xyz_id order_xyz_id xyz_name mortar"),
        ] {
            for label in labels.split(' ') {
                assert_eq!(said(Label::read(label)), expected, "{label}");
            }
        }
    }

    #[test]
    fn a_bare_word_is_read_with_what_it_is_in() {
        for (label, outer, expected) in [
            ("id", "dwd_user_info_di", "key"),
            ("id", "orders", "Reference"),
            ("id", "customer_records", ""),
            ("id", "members_active", ""),
            ("name", "employees_by_dept", "name"),
            ("id", "device", "device"),
            ("id", "t1", ""),
            ("name", "products", "Title"),
            ("name", "orders", "name"),
            ("name", "t1", "name"),
        ] {
            assert_eq!(said(Label::read_within(label, outer)), expected, "{outer}.{label}");
        }
    }

    #[test]
    fn a_list_of_codes_does_not_speak_for_its_column() {
        assert_eq!(said(Label::read_comment("支付方式：1 微信，2 银行卡")), "Category");
        assert_eq!(said(Label::read_comment("扩展(紧急联系电话)")), "phone");
    }

    #[test]
    fn an_english_comment_starts_with_its_head() {
        for (comment, expected) in [
            ("ID of the customer who placed the order", "key"),
            ("Name of the person that received the product", "name"),
            ("Passport number used at booking time", "document"),
            ("Date of birth", "birthday"),
            ("Name of the product", "Title"),
            ("Number of customers in the store", "Measure"),
            ("Time at which the customer paid", "Time"),
            ("Created at", "Time"),
        ] {
            assert_eq!(said(Label::read_comment(comment)), expected, "{comment}");
        }
    }
}
