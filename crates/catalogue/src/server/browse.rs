//! The page that lists and filters the entries.

use std::sync::Arc;

use askama::Template;
use axum::extract::{RawQuery, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use dihedra_core::analysis::Kind;
use dihedra_core::view::grouped;

use super::animation;
use super::fields::Fields;
use super::pages::{html, rule_link, rule_title, speed};
use super::refusal::Refusal;
use super::site::Site;
use crate::{Entry, Filter, Order};

const PAGE: u64 = 24;
/// The most rules that the field suggests, and the most that are links under a mistyped one.
const RULES_SUGGESTED: u32 = 500;
const RULES_LINKED: usize = 12;

#[derive(Template)]
#[template(path = "browse.html")]
struct Browse {
    fields: Fields,
    /// Made from the fields that had no error.
    filter: Filter,
    rules: Vec<String>,
    entries: Vec<Entry>,
    total: u64,
    page: u64,
    pages: u64,
}

impl Browse {
    fn link(&self, page: u64) -> String {
        format!("/?{}&page={page}", self.filter.query()).replace("?&", "?")
    }

    /// The same filter under another rule.
    fn link_under(&self, rule: &str) -> String {
        format!("{}&{}", rule_link(rule), self.filter.query())
            .trim_end_matches('&')
            .into()
    }

    fn is_filtered(&self) -> bool {
        Filter {
            order: Order::default(),
            ..self.filter.clone()
        } != Filter::default()
    }
}

pub async fn page(State(site): State<Arc<Site>>, RawQuery(query): RawQuery) -> Result<Response, Refusal> {
    let mut fields = Fields::of_query(query);
    let mut filter = Filter::default();
    for key in ["q", "rule", "kind", "period", "order", "after"] {
        if let Err(error) = filter.set(key, fields.value(key)) {
            fields.say(key, error);
        }
    }
    let page = fields
        .number("page", 1, 1..=u32::MAX.into())
        .unwrap_or_else(|error| {
            fields.say("page", error);
            1
        });
    let is_wrong = fields.has_messages();
    let read = site.read(move |catalogue| {
        let total = if is_wrong { 0 } else { catalogue.count(&filter)? };
        let pages = total.div_ceil(PAGE).max(1);
        let page = page.min(pages);
        let entries = match total {
            0 => Vec::new(),
            _ => catalogue.list(&filter, (page - 1) * PAGE..page * PAGE)?,
        };
        Ok(Browse {
            rules: catalogue.rules(RULES_SUGGESTED)?,
            fields,
            filter,
            entries,
            total,
            page,
            pages,
        })
    });
    let status = if is_wrong {
        StatusCode::BAD_REQUEST
    } else {
        StatusCode::OK
    };
    Ok((status, html(&read.await?)).into_response())
}
