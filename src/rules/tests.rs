//! Rule text through to its projection, with the real registry.

use proptest::prelude::*;

use crate::engine::Type;
use crate::functions::parse_rules;
use crate::rules::projection::{Expr, Projection, project};
use crate::rules::read::MAX_RULES_BYTES;
use crate::rules::schema::{Field, Schema, Shape};
use crate::rules::tree::{self, Action, Constants, canonical};
use crate::{ErrorKind, Result};

const TEXT: Shape = Shape::Value(Type::Text);
const DATE: Shape = Shape::Value(Type::Date);

fn respelt(text: &str) -> String {
    canonical(&parse_rules(text).unwrap())
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, problem: &str) {
    let error = result.unwrap_err();
    assert!(error.to_string().contains(problem), "{error}");
    assert_eq!(error.kind(), ErrorKind::Call);
}

fn fields<const N: usize>(fields: [(&str, Shape); N]) -> Vec<Field> {
    fields.map(|(name, shape)| Field { name: name.into(), shape }).into()
}

fn customers(rules: &str) -> Result<Projection> {
    let kid = Shape::Struct(fields([("id", TEXT), ("born", DATE)]));
    let columns = fields([
        ("id", Shape::Value(Type::BigInt)),
        ("Card", TEXT),
        ("born", DATE),
        ("amount", Shape::Value(Type::Decimal { precision: 9, scale: 2 })),
        ("contact", Shape::Struct(fields([("phone", TEXT), ("a.b", TEXT), ("city", TEXT)]))),
        ("kids", Shape::Array(kid.into())),
        ("ids", Shape::Map(TEXT.into(), Shape::Array(TEXT.into()).into())),
        ("either", Shape::Other),
        ("contact.city", TEXT),
        ("@a|b[*]", TEXT),
    ]);
    project(Schema::Table(&columns), &parse_rules(rules)?)
}

fn show(expr: &Expr) -> String {
    let parts = Vec::from_iter(expr.parts().into_iter().map(show)).join(" ");
    match expr {
        Expr::Source(place) => format!("{place}#{}", place.column()),
        Expr::Apply { link, .. } => format!("{}({parts})", link.function.name),
        Expr::Struct { fields, .. } => {
            let fields = fields.iter().map(|(name, field)| format!("{name}:{}", show(field)));
            format!("{{{}}}", Vec::from_iter(fields).join(" "))
        }
        Expr::Array { .. } => format!("[{parts}]"),
        Expr::Map { .. } => format!("<{parts}>"),
    }
}

fn shown(projection: Result<Projection>) -> Vec<String> {
    let columns = projection.unwrap().columns;
    columns.iter().map(|column| format!("{}={}", column.name, show(&column.expr))).collect()
}

/// Tables hold these spellings in their properties.
#[test]
fn stored_spellings_stay() {
    for (text, stored) in [
        (
            "user_name_1,a_0,b_2,c_3,d_4,card=mask_keep(06,4),$.u[0].tel=mask_phone()",
            "user_name=replace_sensitive,a=keep,b=cut_sensitive,c=md5_sensitive,\
             d=idcards_sensitive,card=mask_keep(6,4),$.u[0].tel=mask_phone",
        ),
        (
            "j=mask_json('a=mask_keep(1, 2), b_1', 'c d)'=keep,e=mask_json(f_3))",
            "j=mask_json(a=mask_keep(1,2),b=replace_sensitive,'c d)'=keep,\
             e=mask_json(f=md5_sensitive))",
        ),
        ("@a|b.c[*]=pseudonym(phone,'@x|y')", "@a|b.c[*]=pseudonym(phone,@x|y)"),
        ("@'a=keep,@'b=keep", "'@''a'=keep,'@''b'=keep"),
        (
            "金额（元）=keep,#text=keep,owner's name_0",
            "'金额（元）'=keep,'#text'=keep,'owner''s name'=keep",
        ),
    ] {
        assert_eq!(respelt(text), stored);
        assert_eq!(respelt(stored), stored);
    }
}

#[test]
fn reads_rules_as_people_type_and_save_them() {
    for text in [
        " 卡号 = MASK_KEEP ( 6 , '4' ) ，\u{3000}id_0, ",
        "\u{FEFF}# it's a (comment\r\n卡号＝mask_keep（6，4）\r\n\r\n`id`=keep,\r\n",
        "\"卡号\"=mask_keep(\r6,\r4\r)\rid=keep",
    ] {
        assert_eq!(respelt(text), "卡号=mask_keep(6,4),id=keep");
    }
    assert_eq!(
        respelt(
            "sex ＝ ＠`a,b` ｜ IDCARD_TO18 | idcard_gender\nx=@y\nd=shift_date( @'a|b' ,030),r=DROP"
        ),
        "sex=@'a,b'|idcard_to18|idcard_gender,x=@y|keep,d=shift_date(@'a|b',30),r=drop"
    );
}

#[test]
fn nested_rules_are_part_of_the_tree() {
    let rules = parse_rules("j=mask_json(a=md5_sensitive|pseudonym(text,k),b=keep('open'),*=drop)");
    let rules = rules.unwrap();
    let Constants::Rules(nested) = &rules[0].links()[0].constants else { panic!("text") };
    assert_eq!(nested[0].links().len(), 2);
    assert_eq!(nested[1].action, Action::Keep { reason: Some("open".into()) });
    assert!(nested[2].drops_the_rest());
    assert_eq!(tree::keys(&rules), [Some("k".into())]);
}

#[test]
fn says_what_is_wrong_with_the_text() {
    for (text, problem) in [
        (" ,\n", "no rules"),
        ("phone", "column=function"),
        ("phone_5", "from 0 to 4"),
        ("a=keep;b=keep", "commas between"),
        ("=keep", "names no column"),
        ("a=", "function's name"),
        ("a=sm3|", "function's name"),
        ("a=sm3|@b", "function's name"),
        ("a=f(1)x", "after its closing"),
        ("a=f(1", "bracket"),
        ("a=f(1)(2)", "bracket"),
        ("'a=keep", "quote"),
        ("a=keep,a_1", "\"a\" twice"),
        ("a=kepe", r#"in the rule for "a": there is no function "kepe"; the nearest is "keep""#),
        ("a=keep(1,2)", "mask_keep"),
        ("a=keep(4)", "mask_keep"),
        ("a=sm3|keep", "stands alone"),
        ("a=drop(b)", "no arguments"),
        ("a=@b|drop", "only to drop"),
        ("a=shift_date(id,30)", "@column"),
        ("a=json_explode", "one value into one value"),
        ("j=mask_json(a=shift_date(@b))", "no columns"),
        ("j=mask_json(a=@b)", "no columns"),
        (&format!("a=sm3{}", "|sm3".repeat(16)), "16 functions"),
        (&"a=f(".repeat(99), "nested"),
        (&"a".repeat(MAX_RULES_BYTES + 1), "1 MiB"),
    ] {
        assert_refused(parse_rules(text), problem);
    }
}

#[test]
fn chains_and_new_columns_follow_their_source() {
    let rules = "BORN=shift_date(@ID,30),Sex=@card|idcard_to18|idcard_gender,tel=@contact.phone";
    assert_eq!(
        shown(customers(rules)),
        [
            "born=shift_date(born#2 id#0)",
            "Sex=idcard_gender(idcard_to18(Card#1))",
            "tel=contact.phone#4"
        ]
    );
    let [born, sex, _] = &customers(rules).unwrap().columns[..] else { panic!("three") };
    assert_eq!((&born.shape, born.own), (&DATE, Some(2)));
    assert_eq!((&sex.shape, sex.own, sex.expr.origin().column()), (&TEXT, None, 1));
    assert_eq!(canonical(&born.rules), "born=shift_date(@id,30)");
}

#[test]
fn paths_nest() {
    let rules = "kids[*].born=shift_date(@kids[*].id),ids[*][*]=sm3,contact.A.B=keep,ids[KEY]=keep,\
                 `contact`.`phone`=mask_phone,kids[*].parent=@id|pseudonym,ids2=@ids";
    assert_eq!(
        shown(customers(rules)),
        [
            "kids=[{born:shift_date(kids[*].born#5 kids[*].id#5) parent:pseudonym(id#0)}]",
            "ids=<ids[key]#6 [sm3(ids[*][*]#6)]>",
            "contact={a.b:contact.a.b#4 phone:mask_phone(contact.phone#4)}",
            "ids2=ids#6",
        ]
    );
}

#[test]
fn a_name_wins_over_a_path() {
    assert_eq!(
        shown(customers("contact.city=keep,@a|b[*]=keep,x=@'@a|b[*]'")),
        ["contact.city=contact.city#8", "@a|b[*]=@a|b[*]#9", "x=@a|b[*]#9"]
    );
}

#[test]
fn what_has_no_rule_is_left_out() {
    let rules = "id=keep,card=drop,contact.phone=keep,contact.a.b=drop,kids[*].id=drop,either=keep";
    let projection = customers(rules).unwrap();
    let left_out = projection
        .left_out
        .iter()
        .map(|it| format!("{}{}", it.place, if it.on_purpose { "!" } else { "" }));
    assert_eq!(
        Vec::from_iter(left_out).join(" "),
        "Card! born amount contact.a.b! contact.city kids! ids contact.city @a|b[*]"
    );
    assert_eq!(canonical(&projection.dropped), "Card=drop,kids[*].id=drop");
}

#[test]
fn says_what_does_not_suit_the_schema() {
    for (rules, problem) in [
        ("cadr_0", r#"there is no column "cadr"; the nearest is "Card""#),
        ("1_0", "no column"),
        ("id_0,ID_0", "twice"),
        ("x=@id,X=@card", "twice"),
        ("born=shift_date(@di)", r#"in the rule for "born": there is no column "di""#),
        ("contact.phon=keep", r#"the nearest is "phone""#),
        ("`contact`.city=keep", "more than one column is named \"contact.city\""),
        ("contact.=keep", "is a struct"),
        ("contact=mask_phone", "contact.phone"),
        ("contact=keep,contact.phone=mask_phone", "one or the other"),
        ("kids.id=keep", "kids[*]"),
        ("kids[0]=keep", "kids[*]"),
        ("card[*]=keep", "single value"),
        ("ids[*]=keep", "ids[key]=keep"),
        ("ids[key]=keep,ids[*]=drop", "a rule for its values"),
        ("either=sm3", "only be kept"),
        ("x=@kids[*].id", "many values"),
        ("kids[*].born=shift_date(@ids[key])", "many values"),
        ("amount=pseudonym", "decimal_text"),
        ("id=drop", "no column in the output"),
    ] {
        assert_refused(customers(rules), problem);
    }
    assert!(customers("amount=decimal_text(padded)|pseudonym").is_ok());
}

#[test]
fn fields_of_a_line_match_by_name_before_index() {
    let header = ["a", "0", "b", "x", "X"].map(String::from);
    let projected = |text, schema| project(schema, &parse_rules(text)?);
    let named = Schema::Header(&header);
    assert_eq!(shown(projected("0_0,2_0,A_0", named)), ["0=0#1", "b=b#2", "a=a#0"]);
    assert_refused(projected("x_0", named), "more than one");
    assert_eq!(shown(projected("3_0,new=@7|sm3", Schema::Indexes)), ["3=3#3", "new=sm3(7#7)"]);
    assert_refused(projected("1_0,01_0", Schema::Indexes), "twice");
    assert_refused(projected("a_0", Schema::Indexes), "no header");
    assert_refused(projected("100000_0", Schema::Indexes), "from 0 to 99999");
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn the_canonical_spelling_reads_back(
        text in "([a'\"`#$.,=()（ \\[\\]_1@|\n]{1,4}(_1|=(@[a',|@() \n]{1,4}\\|)?\
                 (sm3|(keep|idcards_sensitive|shift_date)\\(@?[a',=|@() \n]{0,4}\\))),?){1,2}"
    ) {
        if let Ok(rules) = parse_rules(&text) {
            prop_assert_eq!(parse_rules(&canonical(&rules)), Ok(rules));
        }
    }
}
