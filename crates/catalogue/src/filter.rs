//! Which entries to list: as SQL, and as the query of a URL.

use std::num::ParseIntError;
use std::str::FromStr;

use dihedra_core::analysis::Kind;
use dihedra_core::error::{Error, Result};
use dihedra_core::rule::Rule;
use dihedra_core::view::grouped;
use rusqlite::types::Value;

use super::text_search;

/// The texts of the rules that an object of `rule` may be stored under: its own, and the one that names its objects.
/// Some stored entries have that one's name with `/relative`.
pub(super) fn filed_under(rule: &Rule) -> [String; 3] {
    let naming = rule.naming_rule();
    [rule, &naming, &naming.relative()].map(Rule::to_string)
}

/// The default lets everything through, newest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// Also lets through the entries of the rule that names its objects, such as Life's for LifeHistory.
    pub rule: Option<Rule>,
    pub kind: Option<Kind>,
    pub period: Option<u32>,
    /// Words, or any part, of the name, apgcode, discoverer or note.
    pub text: String,
    /// Only entries with a higher id.
    pub after: Option<i64>,
    pub order: Order,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Newest and oldest go by when this catalogue took the entry.
    #[default]
    Newest,
    Oldest,
    Longest,
    Smallest,
    Largest,
}

impl Order {
    pub const ALL: [Self; 5] = [
        Self::Newest,
        Self::Oldest,
        Self::Longest,
        Self::Smallest,
        Self::Largest,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Newest => "newest",
            Self::Oldest => "oldest",
            Self::Longest => "longest",
            Self::Smallest => "smallest",
            Self::Largest => "largest",
        }
    }

    pub(super) fn sql(self) -> &'static str {
        match self {
            Self::Newest => "id DESC",
            Self::Oldest => "id",
            Self::Longest => "period DESC, id DESC",
            Self::Smallest => "population, id",
            Self::Largest => "population DESC, id DESC",
        }
    }
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let order = Self::ALL.into_iter().find(|order| order.name() == text);
        order.ok_or_else(|| Error::input("an order is newest, oldest, longest, smallest or largest"))
    }
}

impl Filter {
    /// A condition made of constants, and the values for its `?` marks.
    pub(super) fn sql(&self) -> Result<(String, Vec<Value>)> {
        let tests: [(&str, Option<Value>); 3] = [
            ("kind = ?", self.kind.map(|kind| kind.to_string().into())),
            ("period = ?", self.period.map(Value::from)),
            ("id > ?", self.after.map(Value::from)),
        ];
        let (mut tests, mut values): (Vec<_>, Vec<_>) = tests
            .into_iter()
            .filter_map(|(test, value)| Some((test, value?)))
            .unzip();
        if let Some(rule) = &self.rule {
            tests.push("rule IN (?, ?, ?)");
            values.extend(filed_under(rule).map(Value::from));
        }
        if !self.text.is_empty() {
            text_search::check(&self.text)?;
            tests.push(text_search::CONDITION);
            values.push(self.text.clone().into());
        }
        Ok((
            if tests.is_empty() {
                String::new()
            } else {
                format!("WHERE {}", tests.join(" AND "))
            },
            values,
        ))
    }

    /// The query of a URL, without its `?`.
    pub fn query(&self) -> String {
        let fields = [
            ("q", Some(self.text.clone()).filter(|text| !text.is_empty())),
            ("rule", self.rule.as_ref().map(|rule| rule.to_string())),
            ("kind", self.kind.map(|kind| kind.name().replace(' ', "-"))),
            ("period", self.period.map(|period| period.to_string())),
            ("after", self.after.map(|id| id.to_string())),
            (
                "order",
                (self.order != Order::default()).then(|| self.order.name().into()),
            ),
        ];
        let given = fields.into_iter().filter_map(|(key, value)| Some((key, value?)));
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs(given)
            .finish()
    }

    /// Reads [`Self::query`]. Empty values, which forms send, and other keys are passed over.
    pub fn from_query(query: &str) -> Result<Self> {
        let mut filter = Self::default();
        for (key, value) in form_urlencoded::parse(query.as_bytes()) {
            filter.set(&key, &value).map_err(|error| error.at(&key))?;
        }
        Ok(filter)
    }

    /// Takes one field of a query.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let value = value.trim();
        let not_a_number = |_| Error::input("expected a whole number");
        match key {
            _ if value.is_empty() => {}
            "q" => self.text = text_search::check(value).map(|()| value.into())?,
            "rule" => self.rule = Some(Rule::built_in(value)?),
            "kind" => self.kind = Some(value.parse()?),
            "period" => self.period = Some(ungrouped(value).map_err(not_a_number)?),
            "after" => self.after = Some(value.parse().map_err(not_a_number)?),
            "order" => self.order = value.parse()?,
            _ => {}
        }
        Ok(())
    }
}

/// A number in plain digits, or with the commas that the pages print, like `4,096`.
fn ungrouped(text: &str) -> Result<u32, ParseIntError> {
    match text.replace(',', "").parse() {
        Ok(number) if grouped(number) == text => Ok(number),
        _ => text.parse(),
    }
}
