//! What the text and the page both say, in English and in Chinese.

use hivemask::traits::Content;
use indicatif::HumanCount;

use super::facts::{ColumnFacts, Found, Lost, Report, TableFacts};
use super::risk::{Contribution, Groups, Portion, Risk};
use crate::judge::Verdict;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    En,
    Zh,
}

/// A statement, and the page's class for how grave it is.
pub struct Remark {
    pub tone: &'static str,
    pub label: String,
    pub detail: String,
}

/// The gravest first.
const VERDICTS: [(Verdict, &str, &str, &str); 6] = [
    (Verdict::Exposed, "bad", "Personal data in clear", "个人信息未脱敏"),
    (Verdict::Unjudged, "bad", "Kept, and not judged", "原样保留，无法判断"),
    (Verdict::Unproven, "warn", "Not proven safe", "未能证明安全"),
    (Verdict::Accepted, "calm", "Kept, with a reason", "原样保留，已注明理由"),
    (Verdict::Hidden, "good", "Masked", "已脱敏"),
    (Verdict::Harmless, "plain", "Nothing found", "未发现"),
];
/// The first of them, which an auditor should read one by one, as the summary explains them.
const NOTABLE: [(&str, &str); 4] = [
    ("Personal data in clear", "个人信息未脱敏"),
    ("Kept, with nothing to show that it is harmless", "原样保留，且没有证据表明无害"),
    (
        "Not proven safe (partly masked, hashed with no key, a few suspect values, or none)",
        "未能证明安全（仅部分脱敏、无密钥的哈希、有少量可疑值，或没有取值）",
    ),
    ("Kept on purpose, with a reason in its rule", "有意保留，规则中已注明理由"),
];

fn in_chinese(kind: Content) -> &'static str {
    match kind {
        Content::Secret => "口令或密钥",
        Content::Health => "医疗健康",
        Content::Ethnicity => "民族",
        Content::Religion => "宗教信仰",
        Content::Finances => "财产状况",
        Content::Whereabouts => "行踪轨迹",
        Content::Minors => "未成年人信息",
        Content::Biometrics => "生物识别",
        Content::Private => "其他敏感信息",
        Content::Name => "姓名",
        Content::Email => "电子邮箱",
        Content::Ip => "IP 地址",
        Content::Device => "设备标识",
        Content::IdCard => "身份证号",
        Content::Document => "证件号码",
        Content::BankCard => "银行卡号",
        Content::Phone => "电话号码",
        Content::Account => "账号",
        Content::Plate => "车牌号",
        Content::Coordinate => "经纬度",
        Content::Address => "地址",
        Content::Birthday => "出生日期",
        Content::Key => "个人编号",
        Content::Text => "自由文本",
    }
}

/// Never rounded to none or to all.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        0.0 => "0%".to_owned(),
        100.0 => "100%".to_owned(),
        ..0.1 => "<0.1%".to_owned(),
        99.9.. => ">99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}

fn remark(tone: &'static str, label: impl Into<String>, detail: impl Into<String>) -> Remark {
    Remark { tone, label: label.into(), detail: detail.into() }
}

impl Language {
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        if self == Self::En { english } else { chinese }
    }

    fn list(self, items: impl IntoIterator<Item = impl Into<String>>) -> String {
        Vec::from_iter(items.into_iter().map(Into::into)).join(self.pick(", ", "、"))
    }

    pub fn title(self, Report { database, .. }: &Report) -> String {
        self.pick(format!("Masking report for {database}"), format!("{database} 脱敏报告"))
    }

    pub fn made(self, Report { time, version, .. }: &Report) -> String {
        self.pick(
            format!("Made at {time} by hivemask {version}"),
            format!("由 hivemask {version} 生成于 {time}"),
        )
    }

    /// What needs attention, the gravest first.
    pub fn summary(self, report: &Report) -> Vec<Remark> {
        let mut remarks = Vec::new();
        for unread in &report.unread {
            remarks.push(remark("bad", self.pick("Could not be read", "无法读取"), &unread.error));
        }
        for mixed in &report.mixed_keys {
            let versions = mixed.versions.iter();
            let versions =
                versions.map(|(print, tables)| format!("{print} ({})", self.list(tables)));
            let label = self.pick(
                format!("Different versions of the key {}, so joins find nothing", mixed.key),
                format!("密钥 {} 的版本不一致，表之间无法关联", mixed.key),
            );
            remarks.push(remark("bad", label, self.list(versions)));
        }
        for ((verdict, tone, ..), (english, chinese)) in VERDICTS.into_iter().zip(NOTABLE) {
            let paths = Vec::from_iter(report.tables.iter().flat_map(|table| {
                let found = table.findings().filter(|found| found.verdict == verdict);
                found.map(|found| format!("{}.{}", table.bare_name(), found.path))
            }));
            if !paths.is_empty() {
                remarks.push(remark(tone, self.pick(english, chinese), self.list(paths)));
            }
        }
        if report.tables.is_empty() {
            remarks.push(remark("warn", self.pick("No table was examined", "未检查任何表"), ""));
        } else if remarks.iter().all(|remark| remark.tone != "bad") {
            let label = self.pick("The scan found nothing that fails", "扫描未发现不合格的列");
            let detail = self.pick("in the rows that it examined", "仅就所检查的行而言");
            remarks.insert(0, remark("good", label, detail));
        }
        let foreign = report.tables.iter().filter(|table| table.published.is_none());
        let foreign = self.list(foreign.map(TableFacts::bare_name));
        if !foreign.is_empty() {
            remarks.push(remark("warn", self.not_published(), foreign));
        }
        for risk in report.risks.iter().filter(|risk| risk.all.under_5.rows > 0) {
            let (table, share) = (&risk.table, percent(risk.all.under_5.share));
            let by = self.quasi_identifiers(risk);
            let detail = self.pick(
                format!("by {by}, {share} of the rows of {table} are in groups under 5"),
                format!("按 {by} 分组，{table} 中 {share} 的行所在的组不足 5 行"),
            );
            remarks.push(remark(
                "warn",
                self.pick("Rows can be singled out", "存在重标识风险"),
                detail,
            ));
        }
        remarks
    }

    pub fn not_published(self) -> &'static str {
        self.pick("Not published by hivemask", "并非由 hivemask 发布")
    }

    /// Labels and values.
    pub fn history(self, table: &TableFacts) -> Vec<(&'static str, String)> {
        let count = |rows| HumanCount(rows).to_string();
        let examined = (self.pick("Rows examined", "检查行数"), count(table.rows_examined));
        let source = self.pick("Source", "来源");
        let Some(it) = &table.published else {
            return vec![(source, self.not_published().to_owned()), examined];
        };
        let recorded = |items: Option<Vec<String>>| match items {
            None => self.pick("not recorded", "未记录").to_owned(),
            Some(items) if items.is_empty() => self.pick("nothing", "无").to_owned(),
            Some(items) => self.list(items),
        };
        let lost = |Lost { path, lost, of }: &Lost| {
            let (lost, of) = (count(*lost), count(*of));
            self.pick(format!("{path}: {lost} of {of}"), format!("{path}：{of} 个中的 {lost} 个"))
        };
        let lost = recorded(it.lost.as_ref().map(|all| all.iter().map(lost).collect()));
        let (time, user, version) = (&it.time, &it.user, &it.version);
        let published = self.pick(
            format!("{time} by {user}, with hivemask {version}"),
            format!("{time}，发布人 {user}，hivemask {version}"),
        );
        let sample_keys = Some(self.list(&it.sample_keys)).filter(|keys| !keys.is_empty());
        let lost_label = match table.is_view {
            true => self.pick("Values lost in its first rows", "开头各行中变为 NULL 的值"),
            false => self.pick("Values lost", "变为 NULL 的值"),
        };
        let former_name = (it.target != table.name).then(|| it.target.clone());
        let lines = [
            (source, Some(it.source.clone())),
            (self.pick("Published", "发布"), Some(published)),
            (self.pick("Published as", "发布时的表名"), former_name),
            (self.pick("Rows last written", "最近写入行数"), it.rows.map(count)),
            (self.pick("Partitions", "分区"), it.partition.clone()),
            (self.pick("Limit", "行数上限"), it.limit.map(count)),
            (self.pick("Where", "筛选条件"), it.condition.clone()),
            (self.pick("Sample", "抽样"), it.sample.clone()),
            (self.pick("Sample's key", "抽样密钥"), sample_keys),
            (self.pick("Left out", "未发布的列"), Some(recorded(it.left_out.clone()))),
            (lost_label, Some(lost)),
        ];
        let lines = lines.into_iter().filter_map(|(label, value)| Some((label, value?)));
        lines.chain([examined]).collect()
    }

    pub fn column_headings(self) -> [&'static str; 6] {
        self.pick(
            ["Column", "Type", "Source", "Rule", "Key", "Scan"],
            ["列", "类型", "来源列", "规则", "密钥指纹", "扫描结果"],
        )
    }

    /// Each notable finding of a column, or else one word for all of it.
    pub fn findings(self, column: &ColumnFacts) -> Vec<Remark> {
        let mut remarks = Vec::new();
        for (rank, (verdict, tone, english, chinese)) in VERDICTS.into_iter().enumerate() {
            let label = self.pick(english, chinese);
            let mut found = column.findings.iter().filter(|found| found.verdict == verdict);
            if rank < NOTABLE.len() {
                remarks
                    .extend(found.map(|found| remark(tone, label, self.evidence(column, found))));
            } else if remarks.is_empty() && found.next().is_some() {
                remarks.push(remark(tone, label, ""));
            }
        }
        remarks
    }

    fn evidence(self, column: &ColumnFacts, found: &Found) -> String {
        let kind = found.kind.map(|kind| self.pick(kind.name(), in_chinese(kind)).to_owned());
        let path = (found.path != column.name).then(|| found.path.clone());
        let share = (found.share > 0.0).then(|| percent(found.share));
        Vec::from_iter([path, kind, share].into_iter().flatten()).join(self.pick(", ", "，"))
    }

    pub fn risk_title(self) -> &'static str {
        self.pick("Re-identification", "重标识风险")
    }

    fn quasi_identifiers(self, risk: &Risk) -> String {
        self.list(risk.columns.iter().map(|column| &column.name))
    }

    pub fn grouping(self, risk: &Risk) -> String {
        let (rows, groups) = (HumanCount(risk.all.rows), HumanCount(risk.all.groups));
        let by = self.quasi_identifiers(risk);
        self.pick(
            format!("All rows, grouped by {by}. Rows: {rows}. Groups: {groups}."),
            format!("全部 {rows} 行按 {by} 分为 {groups} 组。"),
        )
    }

    /// The four measures of a grouping. The detail is the number of rows behind a share.
    pub fn measures(self, groups: &Groups) -> [(&'static str, Remark); 4] {
        let smallest =
            groups.smallest_group.map_or("-".to_owned(), |it| HumanCount(it).to_string());
        let share = |tone, portion: &Portion| {
            let tone = if portion.rows > 0 { tone } else { "" };
            remark(tone, percent(portion.share), self.rows(portion.rows))
        };
        [
            (self.pick("Smallest group", "最小的组"), remark("", smallest, "")),
            (self.pick("Alone", "独自成组"), share("bad", &groups.alone)),
            (self.pick("In groups under 5", "所在组不足 5 行"), share("warn", &groups.under_5)),
            (self.pick("In groups under 20", "所在组不足 20 行"), share("", &groups.under_20)),
        ]
    }

    pub fn rows(self, rows: u64) -> String {
        format!("{} {}", HumanCount(rows), self.pick(if rows == 1 { "row" } else { "rows" }, "行"))
    }

    /// A heading, then what would be left without each column.
    pub fn without_each(self, risk: &Risk) -> (Vec<String>, Vec<Vec<String>>) {
        let first = self.pick(["Without", "Its different values"], ["若去掉", "该列不同取值数"]);
        let headings = first.into_iter().chain(self.measures(&risk.all).map(|(label, _)| label));
        let row = |Contribution { name, different_values, without }: &Contribution| {
            let first = [name.clone(), HumanCount(*different_values).to_string()];
            first.into_iter().chain(self.measures(without).map(|(_, it)| it.label)).collect()
        };
        (headings.map(String::from).collect(), risk.columns.iter().map(row).collect())
    }

    pub fn advice(self, risk: &Risk) -> Remark {
        let Some(column) = &risk.coarsen_first else {
            let label =
                self.pick("No row is in a group under 20", "没有任何一行所在的组不足 20 行");
            return remark("plain", label, "");
        };
        let label = self.pick(format!("Coarsen {column} first"), format!("建议先泛化 {column}"));
        let detail = self.pick(
            "no other column's removal would leave fewer rows in small groups",
            "去掉其他任何一列，都不会使小组中的行更少",
        );
        remark("calm", label, detail)
    }

    /// Labels a remark's detail.
    pub fn colon(self, remark: &Remark) -> &'static str {
        if remark.detail.is_empty() { "" } else { self.pick(": ", "：") }
    }

    pub fn limits(self) -> (&'static str, [&'static str; 4]) {
        let english = [
            "The scan examines a sample, and can miss a rare value or a name in free text.",
            "Sources, rules, keys and times are what each table's properties say. Whoever may alter a \
             table can change them.",
            "Groups count rows, not people, and only by the columns that were named. Where a person has \
             several rows, the risk is higher than shown.",
            "It claims no conformance to any law or standard.",
        ];
        let chinese = [
            "扫描只检查样本，可能漏掉罕见的值或自由文本中的姓名。",
            "来源、规则、密钥和时间取自各表的属性，有权修改表的人可以改动它们。",
            "分组统计的是行而不是人，且只依据指定的列。一人有多行时，实际风险高于所示。",
            "本报告不声称符合任何法律或标准。",
        ];
        self.pick(("The limits of this report", english), ("本报告的局限", chinese))
    }
}
