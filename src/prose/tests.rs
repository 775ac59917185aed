//! Every person and address here is made up.

use proptest::prelude::*;

use super::{Reader, Subject};

/// The text with `<` and `>` around each name, and `{` and `}` around each address.
fn marked(text: &str) -> String {
    let mut marked = text.to_owned();
    for mention in Reader::default().read(text).iter().rev() {
        let [open, close] = if mention.subject == Subject::Name { ['<', '>'] } else { ['{', '}'] };
        marked.insert(mention.span.end, close);
        marked.insert(mention.span.start, open);
    }
    marked
}

fn assert_finds(expected: &[&str]) {
    let found = expected.iter().map(|text| marked(&text.replace(['<', '>', '{', '}'], "")));
    let wrong: Vec<_> =
        found.zip(expected).filter(|(found, expected)| found != *expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn finds_names() {
    assert_finds(&[
        "<张伟>说,请打13428282152找<张伟>",
        "客户<王国强>反映快递没有到",
        "客户<孙明丽娟>来电",
        "<张三>021-2222333",
        "请<李四>明天把合同交给<欧阳娜娜>女士",
        "收件人：<阿卜杜·热合曼> 电话13800138000",
        "据公司董事长<沈若岚>介绍，新厂将在年内投产。",
        "抄送<刘洋>和<陈静>",
        r#""userName":"<赵子涵>","city":"黄山""#,
        "姓名：<张 伟> 性别：男",
        "姓名：<张\u{3000}伟>",
        "**<张伟>**负责",
        "客戶<陳大文>來電",
        "姓名：<刘𬀩>，男",
    ]);
}

#[test]
fn a_name_that_was_found_is_found_again_but_not_inside_a_word() {
    assert_finds(&["姓名：<高峰>，男。今天<高峰>没有来，错过了最高峰。", "今天高峰没有来"]);
}

#[test]
fn a_field_for_a_name_makes_one_of_a_word() {
    assert_finds(&[
        "我的姓名是<甘露>，帮我查一下",
        "收件人:<关心怡> 电话:未填",
        "姓名：<金向前>，学历：本科",
        r#""户名":"<宁静>""#,
        "收件人：<张三>收",
        "姓名为空，收件人：门卫，联系人：王先生，收件人关机",
    ]);
}

#[test]
fn a_strong_cue_takes_the_whole_name_and_no_ordinary_word() {
    assert_finds(&[
        "客户<夏天>，电话未填",
        "姓名：<永昌>，部门：财务部",
        "昨天<夸德拉诺>先生到店",
        "客户<王芳>曾反馈",
        "客户经理已回访，客户端闪退，客户满意，客户余额：0，客户周一反馈",
        "收件人：前台，收件人拒收，姓名：必填",
        "请王先生稍等，这位先生，新款女士手表",
    ]);
}

#[test]
fn finds_addresses_from_their_divisions_to_their_last_number() {
    assert_finds(&[
        "请把货送到{北京市朝阳区建国路88号SOHO现代城5号楼1203室}，找<李娜>",
        "我住在{阳光花园3栋2单元501}，电话13800138000",
        "客户反映{上海市浦东新区张江路368弄12号302室}漏水",
        "{文三路478号华星时代广场A座} 138 0013 8000",
        "地址：{广东省 深圳市 南山区 科苑路１５号}。",
        "寄到{中山北路一百二十三号}就行",
        "{张自忠路3-2号}",
        "q={北京市+朝阳区+建国路+88+号}",
        "昨晚{丹晨一路9号}停水",
        "{工人北路167、169、171、173号}",
        "寄到{解放南路1077-1083}。",
        "位于{和平里东街甲11号院}的仓库",
        "昨晚{幸福小区3-2-501}停电",
        "{九龍彌敦道123號5樓}",
        "家住{河南省周口市太康县马头镇李庄村}的<王二狗>",
        "老家是{大河镇红星村三组}的",
        "电话13800138000 {新疆乌鲁木齐市天山区解放北路12号}",
        "{建国路88号}134****2152",
    ]);
}

#[test]
fn leaves_other_text() {
    assert_finds(&[
        "",
        "Zhang Wei, 88 Jianguo Road",
        "王先生您好，您的快递已放在丰巢柜，请凭取件码领取",
        "用户登录失败，密码错误次数过多，账户已锁定",
        "高峰期系统响应慢，黄金会员无法领取优惠券，白条分期失败",
        "任务调度异常，线程池已满，连接被重置，查询余额失败",
        "地铁10号线到长安街1号线换乘，5月3号出发，3号楼停电",
        "我知道3号要开会，沿这条路500米就到",
        "长安街 2024-05-01 封路",
        "北京市朝阳区2024年发布了12项政策",
    ]);
}

#[test]
fn leaves_what_is_already_masked() {
    assert_finds(&[
        "客户张**反映快递没有到，请联系李*",
        "收件人：阿**·*** 地址：北京市朝阳区*******",
        "[NAME_1]说,请打[PHONE_1]找[NAME_1]，寄到[ADDRESS_1]",
    ]);
}

#[test]
fn reads_a_long_text_as_its_sentences() {
    let sentence = "客户<王国强>住在{建国路88号}。";
    assert_finds(&[&sentence.repeat(300)]);
}

#[test]
fn says_what_a_whole_value_is() {
    let mut reader = Reader::default();
    let mut assert_all = |values: &[&str], subject| {
        values.iter().for_each(|value| assert_eq!(reader.whole(value), subject, "{value}"));
    };
    assert_all(&["张伟", " 王秀英\n", "司马相如", "阿卜杜·热合曼"], Some(Subject::Name));
    assert_all(&["建国路88号", "北京市朝阳区建国路", "阳光花园3栋501室"], Some(Subject::Address));
    assert_all(&["", "已完成", "黄色", "北京市", "张**", "客户张伟来电", "Li Na"], None);
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn mentions_are_whole_characters_in_order(
        text in "(张|伟|𬀩|·|客户|住|北京市|朝阳区|建国路|小区|村|[0-9]{1,3}|一|A|号|栋|室|[-* ，。\n\0é]){0,60}"
    ) {
        let mut end = 0;
        for mention in Reader::default().read(&text) {
            prop_assert!(end <= mention.span.start);
            prop_assert!(text.get(mention.span.clone()).is_some_and(|found| !found.is_empty()));
            end = mention.span.end;
        }
    }
}
