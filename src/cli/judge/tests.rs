use std::collections::BTreeMap;

use hivemask::engine::Type;
use hivemask::functions::parse_rules;
use hivemask::rules::projection::project;
use hivemask::rules::schema::{Field, Schema, Shape};
use hivemask::traits::Describer;

use super::Verdict::{Accepted, Exposed, Harmless, Hidden, Unjudged, Unproven};
use super::*;

const TEXT: Shape = Shape::Value(Type::Text);
const ROWS: usize = 1000;

type Values = Vec<String>;

fn each(value: impl Fn(usize) -> String) -> Values {
    (0..ROWS).map(value).collect()
}

fn cycle(values: &str) -> Values {
    values.split('|').cycle().take(ROWS).map(String::from).collect()
}

/// `ok`, but for this many rows.
fn rarely(rows: usize, value: fn(usize) -> String) -> Values {
    each(|row| if row < rows { value(row) } else { "ok".into() })
}

fn phone(row: usize) -> String {
    format!("138{:08}", row * 7919)
}

fn name(row: usize) -> String {
    let pick = |from: &str, at: usize| from.chars().cycle().nth(at).unwrap();
    String::from_iter([
        pick("王李张刘陈杨赵", row % 7),
        pick("建志晓秀丽", row % 5),
        pick("伟娟芳", row % 3),
    ])
}

/// Letters and digits that are of no kind.
fn code(row: usize) -> String {
    format!("q{:06}x", row * 37)
}

/// Counts as the query does.
fn profile(values: &Values) -> Profile {
    let (mut groups, mut describer) = (BTreeMap::new(), Describer::default());
    for value in values {
        describer.describe(value, |member, traits, value| {
            let value = traits.is_counted().then(|| value.to_owned());
            *groups.entry((member.map(str::to_owned), traits, value)).or_insert(0) += 1;
        });
    }
    let mut profile = Profile::default();
    for ((member, traits, value), values) in groups {
        let (different, alone) = value.map_or((values, values), |_| (1, u64::from(values == 1)));
        profile.add(member.as_deref(), traits, Counts { values, different, alone }).unwrap();
    }
    profile
}

/// `label` is a name, and after a `/` a comment.
fn nested(label: &str, shape: Shape, values: &[Values]) -> Column {
    let (name, comment) = label.split_once('/').unwrap_or((label, ""));
    let field = Field { name: name.into(), shape };
    let part = |((place, shape), values)| Part {
        place,
        shape,
        data_type: String::new(),
        profile: Some(profile(values)),
    };
    let parts = parts(0, &field).into_iter().zip(values).map(part).collect();
    Column { field, comment: comment.into(), parts }
}

fn column(label: &str, values: Values) -> Column {
    nested(label, TEXT, &[values])
}

fn typed(label: &str, of: Type, values: Values) -> Column {
    nested(label, Shape::Value(of), &[values])
}

fn map(label: &str, keys: Values, values: Values) -> Column {
    nested(label, Shape::Map(TEXT.into(), TEXT.into()), &[keys, values])
}

fn table(name: &str, column: Column, rules: &str) -> Sample {
    let rules = if rules.is_empty() { Vec::new() } else { parse_rules(rules).unwrap() };
    Sample { name: name.into(), columns: vec![column], is_complete: false, rules }
}

/// Each table's rules, with `?` before one that is for review. `copy` must take them either way.
fn suggested_for(tables: &[Sample]) -> Vec<String> {
    let all = suggestions(&Vec::from_iter(tables), Limits::default());
    let spelt = |(table, suggestions): (&Sample, Vec<Suggestion>)| {
        let fields = [table.columns[0].field.clone(), Field { name: "z".into(), shape: TEXT }];
        for with_review in [false, true] {
            let rules = suggestions.iter().filter(|it| with_review || !it.for_review);
            let rules = String::from_iter(rules.map(|it| format!("{},", it.rule))) + "z=keep";
            project(Schema::Table(&fields), &parse_rules(&rules).unwrap()).unwrap();
        }
        let one = |it: &Suggestion| format!("{}{}", if it.for_review { "?" } else { "" }, it.rule);
        Vec::from_iter(suggestions.iter().map(one)).join(" ")
    };
    tables.iter().zip(all).map(spelt).collect()
}

fn suggested(column: Column) -> String {
    suggested_for(&[table("t", column, "")]).remove(0)
}

fn verdicts(column: Column, rules: &str) -> Vec<(String, Verdict)> {
    let findings = findings(&table("t", column, rules), Limits::default());
    findings.into_iter().map(|finding| (finding.path, finding.verdict)).collect()
}

fn worst(column: Column, rules: &str) -> Verdict {
    verdicts(column, rules).into_iter().map(|(_, verdict)| verdict).min().unwrap()
}

#[test]
fn keep_needs_evidence() {
    let numbers = || each(|row| (3000 + row * 13).to_string());
    for (column, expected) in [
        (typed("c", Type::Boolean, cycle("true|false")), "c=keep"),
        (column("c", cycle("A|B|C")), "c=keep"),
        (column("c", cycle("上海|杭州市|黄山")), "c=keep"),
        (column("c", each(|row| format!("2024-05-22 08:{:02}:01", row % 60))), "c=keep"),
        (column("amount", numbers()), "amount=keep"),
        (column("c/订单编号", each(code)), "c=keep"),
        (column("c", numbers()), "?c=keep(reviewed)"),
        (column("c", each(code)), "?c=keep(reviewed)"),
        (column("c", Vec::new()), "?c=keep(reviewed)"),
        // Few, but each is someone's.
        (column("c", each(|row| code(row % 3))), "?c=keep(reviewed)"),
        (column("c", cycle("Ngozi Okafor|Lena Novak")), "?c=keep(reviewed)"),
        (column("c", cycle("zhangsan|lisi|admin")), "?c=keep(reviewed)"),
        (column("c", each(|row| format!("u{}", row.max(990)))), "?c=keep(reviewed)"),
        // The values are not what the name says.
        (column("status", each(code)), "?status=keep(reviewed)"),
        (column("reason", each(|row| format!("u{row}"))), "?reason=keep(reviewed)"),
        (column("service_key", each(code)), "?service_key=keep(reviewed)"),
        (column("amount", each(code)), "?amount=keep(reviewed)"),
        (column("cust_seq", numbers()), "?cust_seq=keep(reviewed)"),
        (column("user_platform_id", numbers()), "?user_platform_id=keep(reviewed)"),
        (column("user_store_id", cycle("101|102")), "user_store_id=keep"),
        // One value is enough to ask for a look.
        (column("status", rarely(1, |_| "li@example.com".into())), "?status=pseudonym"),
        (column("status", rarely(1, |_| "他病了，改天".into())), "?status=redact_text"),
        (column("status", rarely(1, |_| r#"{"pwd":"x"}"#.into())), "?status=redact_text"),
        (column("status", rarely(30, name)), "?status=pseudonym"),
    ] {
        assert_eq!(suggested(column), expected);
    }
}

#[test]
fn values_decide_where_they_can() {
    let degrees = || each(|row| format!("121.{:05}3", row * 7));
    let born = |spell: fn(usize) -> String| each(move |row| spell(1950 + row % 50));
    for (column, expected) in [
        (column("email", each(phone)), "email=mask_phone"),
        (column("order_no", each(phone)), "order_no=mask_phone"),
        (column("product_name", each(name)), "product_name=mask_name"),
        (column("team", each(|row| name(row % 4))), "team=mask_name"),
        (column("hotel", cycle("James Smith|WANG Fang|Lena Patel")), "hotel=mask_name"),
        (column("color", cycle("白色|黄金|高级|red|blue")), "color=keep"),
        (column("address", cycle("上海市|北京市")), "address=keep"),
        (column("app_version", cycle("8.1.0.3|8.2.0.1")), "app_version=keep"),
        (column("c", cycle("汉族|回族")), "c=drop"),
        (column("c", degrees()), "c=round_number(0.01)"),
        (column("price", degrees()), "price=keep"),
        (nested("lng", Shape::Other, &[degrees()]), "lng=drop"),
        (column("lng", each(|row| (121_000_000 + row).to_string())), "lng=drop"),
        (column("c", born(|year| format!("{year}0715"))), "c=round_date(year)"),
        (column("c", born(|year| format!("15/07/{year}"))), "c=mask_keep(0,4)"),
        (column("dob", cycle("15/07/1983|1983-07-15")), "dob=drop"),
        (column("c", cycle("已处理，谢谢|再看看，好吗")), "?c=redact_text"),
        (column("remark", cycle("ok|no")), "?remark=redact_text"),
        (typed("comments", Type::Int, each(|row| row.to_string())), "comments=keep"),
        (typed("mobile", Type::Boolean, cycle("true|false")), "mobile=keep"),
        (typed("c/民族", Type::TinyInt, cycle("1|2")), "c=drop"),
        (column("name/商品名称", cycle("kettle|lamp")), "name=keep"),
        (column("phone_md5", each(|row| format!("{row:a>32}"))), "phone_md5=pseudonym"),
    ] {
        assert_eq!(suggested(column), expected);
    }
}

#[test]
fn chance_excuses_only_a_few_among_numbers_of_their_length() {
    let among = |phones: usize, other: fn(usize) -> String| {
        worst(
            column("order_no", each(|row| if row < phones { phone(row) } else { other(row) })),
            "",
        )
    };
    let (eleven, eight) = (|row| format!("9{row:010}"), |row| format!("9{row:07}"));
    assert_eq!((among(200, eleven), among(201, eleven)), (Harmless, Exposed));
    assert_eq!((among(1, eight), among(2, eight), among(150, eight)), (Unproven, Exposed, Exposed));
    let waybills = |phones, start: &str| {
        let code = |row| match row < phones {
            true => format!("{start}{}", phone(row)),
            false => format!("JD{}", eleven(row)),
        };
        worst(column("waybill_no", each(code)), "")
    };
    assert_eq!(
        [waybills(70, "JD"), waybills(300, "JD"), waybills(70, "J:")],
        [Harmless, Exposed, Exposed]
    );
}

#[test]
fn a_persons_key_gets_one_rule_in_every_table() {
    let ids = || each(|row| (1000 + row).to_string());
    let with = |label, values| {
        let customers = table("customers", typed("id", Type::Int, ids()), "");
        let orders = table("orders", column("cust_id", ids()), "");
        suggested_for(&[customers, orders, table("t", column(label, values), "")]).join(" ")
    };
    let mut dirty = ids();
    dirty.extend(cycle("N/A|").into_iter().take(9));
    assert_eq!(with("khbh", dirty), "id=pseudonym_id cust_id=pseudonym_id khbh=pseudonym_id");
    assert_eq!(with("emp_no", each(code)), "id=pseudonym_id cust_id=pseudonym_id emp_no=pseudonym");
    assert_eq!(with("custId", each(code)), "id=pseudonym cust_id=pseudonym custId=pseudonym");
    let phones = each(|row| if row < 99 { format!("+86 {}", phone(row)) } else { phone(row) });
    assert_eq!(with("user_no", phones), "id=pseudonym_id cust_id=pseudonym_id user_no=pseudonym");
    let some_letters = each(|row| if row < 99 { code(row) } else { row.to_string() });
    assert_eq!(with("buyer", some_letters), "id=pseudonym cust_id=pseudonym buyer=pseudonym");
}

#[test]
fn each_part_of_a_nested_column_has_its_rule() {
    let field = |name: &str| Field { name: name.into(), shape: TEXT };
    let shape = Shape::Array(Shape::Struct(["a", "city", "b"].map(field).into()).into());
    let kin = nested("kin", shape, &[each(name), cycle("x|y"), each(code)]);
    assert_eq!(suggested(kin), "kin[*].a=mask_name kin[*].city=keep ?kin[*].b=keep(reviewed)");

    let health = nested("health", Shape::Struct(vec![field("level")]), &[cycle("1|2")]);
    assert_eq!(suggested(health), "health.level=drop");
    for (outer, inner, values, expected) in [
        ("address", "line1", "12 high street|3 mill lane", "mask_address"),
        ("address", "country", "UK|FR", "keep"),
        ("birthday", "day", "15|23", "drop"),
    ] {
        let column = nested(outer, Shape::Struct(vec![field(inner)]), &[cycle(values)]);
        assert_eq!(suggested(column), format!("{outer}.{inner}={expected}"));
    }
    for (keys, values, expected) in [
        (cycle("wechat|qq"), each(code), "m[key]=keep m[*]=pseudonym"),
        (cycle("a|b"), each(code), "?m[key]=keep ?m[*]=keep(reviewed)"),
        (cycle("color|religion"), cycle("1|2"), "m[key]=drop m[*]=drop"),
        (each(phone), cycle("1|2"), "m[key]=drop m[*]=drop"),
    ] {
        assert_eq!(suggested(map("m", keys, values)), expected);
    }
}

fn document(row: usize) -> String {
    let (tel, code, rare) = (phone(row), code(row), char::from(b'a' + (row % 26) as u8));
    let someone = if row < 26 { format!(r#","zhang{rare}":{{"score":1}}"#) } else { String::new() };
    format!(
        r#"{{"u":[{{"realName":"Li","tel":{tel}}}],"password":"x","os":"ios","q":"{code}",
        "by":{{"{tel}":1}}{someone}}}"#
    )
}

#[test]
fn json_keeps_only_members_that_were_judged() {
    assert_eq!(
        suggested(column("j", each(document))),
        "j=mask_json(*=drop,$.os=keep,$.password=drop,$.q=drop,$.u.realName=mask_name,\
         $.u.tel=mask_phone)"
    );
    let paths = verdicts(column("j", each(document)), "").into_iter().map(|(path, _)| path);
    assert!(paths.into_iter().all(|path| !path.contains("zhang") && !path.contains("138")));

    let either = cycle(r#"{"os":"ios","Type":1}|{"os":{"tel":"x"},"type":2}"#);
    assert_eq!(
        suggested(column("j", either)),
        "j=mask_json(*=drop,$.Type=keep,$.os.tel=mask_phone)"
    );
    let cut = each(|row| if row < 30 { format!("{{\"os\":{row}") } else { r#"{"os":1}"#.into() });
    assert_eq!(suggested(column("j", cut)), "?j=mask_json(*=drop,$.os=keep)");
}

#[test]
fn the_audit_follows_the_rule_that_made_a_column() {
    let digits = || each(|row| format!("{:03}", row % 999));
    for (column, rules, expected) in [
        (column("cvv2", digits()), "cvv2=keep", Exposed),
        (column("passport_no", each(code)), "", Exposed),
        (column("cvv2", Vec::new()), "cvv2=keep", Exposed),
        (column("cvv2", digits()), "cvv2=keep('test cards')", Accepted),
        (column("cvv2", digits()), "cvv2=decimal_text(padded)", Exposed),
        (column("cvv2", digits()), "cvv2=mask_text", Exposed),
        (column("amount", digits()), "amount=@cvv2", Exposed),
        (column("amount", each(|row| (row * 99).to_string())), "amount=@c9", Unjudged),
        (column("version", cycle("8.1.0.3")), "version=@c", Exposed),
        (column("c", each(code)), "c=keep", Unjudged),
        // The rows that were not sampled may have some.
        (column("c", Vec::new()), "c=keep", Unjudged),
        (column("passport_no", each(code)), "passport_no=pseudonym", Exposed),
        (column("c", each(code)), "c=mask_name", Unjudged),
        (column("uid", each(code)), "uid=sm3", Exposed),
        (column("uid", digits()), "uid=round_number(1)", Exposed),
        (column("salary", cycle("8123.45")), "salary=round_number(0.01)", Exposed),
        (column("salary", cycle("8000")), "salary=round_number(1000)", Hidden),
        (column("lat", cycle("31.23")), "lat=round_number(0.01)", Hidden),
        (column("c", cycle("31.23")), "c=round_number(0.01)", Hidden),
        (column("mz", cycle("回*")), "mz=mask_name", Unproven),
        (column("mz", cycle("**")), "mz=mask_keep(0,0)", Hidden),
        (column("remark", cycle("他病了")), "remark=cut_sensitive", Unproven),
        (column("remark", cycle("ok")), "remark=keep", Exposed),
        (column("remark", cycle("ok")), "remark=mask_text", Unproven),
        (column("phone", cycle("138****0000")), "", Hidden),
        (column("phone", each(phone)), "phone=fake_phone", Hidden),
        (column("phone", each(phone)), "phone=mask_phone", Exposed),
        (column("phone", each(phone)), "phone=pseudonym_digits", Exposed),
        (column("phone", each(|row| format!("{row:a>32}"))), "phone=pseudonym", Hidden),
        (column("phone", each(|row| format!("{row:a>32}"))), "phone=sm3", Unproven),
        (column("phone", each(|row| format!("{row:a>32}"))), "phone=sm3|pseudonym", Hidden),
        (column("phone", each(|row| format!("{row:a>32}"))), "", Unjudged),
        (column("uid", each(|row| row.to_string())), "uid=retoken(pseudonym_id,old)", Hidden),
        (column("c", cycle(&"aB3x".repeat(16))), "c=encrypt", Hidden),
        (column("c", cycle(&"aB3x".repeat(16))), "c=keep", Exposed),
        (column("dob", cycle("1983-07-15")), "dob=shift_date(@id)", Hidden),
        (column("dob", cycle("2013-07-15")), "dob=round_date(day)", Exposed),
        (column("lat", cycle("31.230416")), "lat=round_number(0.000001)", Exposed),
        (map("m", cycle("qq"), each(code)), "m=keep('public')", Accepted),
        (map("m", cycle("qq"), each(code)), "m[key]=keep,m[*]=keep", Exposed),
    ] {
        assert_eq!(worst(column, rules), expected, "{rules}");
    }
}

#[test]
fn the_audit_follows_the_rule_for_each_member() {
    let document = r#"{"u":[{"pwd":"X","udid":"X"}]}"#.replace('X', &"a1".repeat(16));
    let json = || column("j", cycle(&document));
    for (members, expected) in [
        ("pwd=sm3|pseudonym", [Hidden, Exposed]),
        ("u=pseudonym,$.u.udid=keep", [Hidden, Exposed]),
        ("$.u[*].PWD=pseudonym,u.udid=keep('public')", [Hidden, Accepted]),
        ("$.*.pwd=pseudonym,$.udid=pseudonym", [Hidden, Exposed]),
        ("$.u[0].pwd=pseudonym", [Exposed, Exposed]),
    ] {
        let found = verdicts(json(), &format!("j=mask_json({members})"));
        let paths = ["j", "j:$.u.pwd", "j:$.u.udid"].map(String::from).into_iter();
        assert_eq!(found, Vec::from_iter(paths.zip([Harmless].into_iter().chain(expected))));
    }
    let by_phone = column("j", each(|row| format!(r#"{{"{}":"*"}}"#, phone(row))));
    assert!(verdicts(by_phone, "j=mask_json($=mask_name)").contains(&("j:$[key]".into(), Exposed)));
}
