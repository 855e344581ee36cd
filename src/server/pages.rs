//! The pages. Askama escapes everything that they are given.

use std::net::SocketAddr;
use std::sync::Arc;

use askama::Template;
use axum::body::{Body, Bytes};
use axum::extract::{ConnectInfo, Path, RawQuery, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};

use super::animation;
use super::api::JsonRefusal;
use super::refusal::Refusal;
use super::site::{BODY_LIMIT, LIMITS, Site, blocking, field, number_field};
use crate::analysis::{Kind, Limits, Object, common_name};
use crate::catalogue::{Entry, Filter, Label, Order, Submission};
use crate::error::Result;

const PAGE: u64 = 24;
const CACHE_TEN_MINUTES: &str = "max-age=600";

#[derive(Template)]
#[template(path = "browse.html")]
struct Browse {
    filter: Filter,
    entries: Vec<Entry>,
    total: u64,
    page: u64,
    pages: u64,
}

#[derive(Template)]
#[template(path = "entry.html")]
struct Detail {
    entry: Entry,
    rle: String,
    common_name: Option<&'static str>,
    /// `new` or `known`, straight after a submission.
    outcome: String,
}

#[derive(Template)]
#[template(path = "submit.html")]
struct Form {
    /// What was typed, so that a refusal loses none of it.
    typed: Bytes,
    problem: Option<String>,
    wants_token: bool,
    limits: Limits,
    rate: u32,
}

#[derive(Template)]
#[template(path = "refusal.html")]
struct Problem<'a> {
    refusal: &'a Refusal,
}

impl Browse {
    fn link(&self, page: u64) -> String {
        format!("/?{}&page={page}", self.filter.query()).replace("?&", "?")
    }

    fn is_filtered(&self) -> bool {
        Filter {
            order: Order::default(),
            ..self.filter.clone()
        } != Filter::default()
    }
}

impl Form {
    fn new(site: &Site, typed: Bytes, problem: Option<String>) -> Self {
        Self {
            typed,
            problem,
            wants_token: site.wants_token(),
            limits: LIMITS,
            rate: site.rate,
        }
    }

    fn value(&self, key: &str) -> String {
        field(&self.typed, key)
    }
}

/// Such as `c/4 diagonal` or `(2,1)c/6`.
fn speed(Object { period, dx, dy, .. }: &Object) -> String {
    let (far, near) = (
        dx.unsigned_abs().max(dy.unsigned_abs()),
        dx.unsigned_abs().min(dy.unsigned_abs()),
    );
    let cells = if far == 1 { String::new() } else { far.to_string() };
    let time = if *period == 1 {
        String::new()
    } else {
        format!("/{period}")
    };
    match near {
        0 => format!("{cells}c{time} orthogonal"),
        _ if near == far => format!("{cells}c{time} diagonal"),
        _ => format!("({far},{near})c{time} oblique"),
    }
}

fn html(page: &impl Template) -> Response {
    page.render()
        .map(Html)
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
        .into_response()
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        self.respond(html(&Problem { refusal: &self }))
    }
}

pub async fn browse(State(site): State<Arc<Site>>, RawQuery(query): RawQuery) -> Result<Response, Refusal> {
    let query = query.unwrap_or_default();
    let filter = Filter::from_query(&query)?;
    let page = number_field(&query, "page", 1, 1..=u32::MAX.into())?;
    let read = site.read(move |catalogue| {
        let total = catalogue.count(&filter)?;
        let pages = total.div_ceil(PAGE).max(1);
        let page = page.min(pages);
        let entries = if total == 0 {
            Vec::new()
        } else {
            catalogue.list(&filter, (page - 1) * PAGE..page * PAGE)?
        };
        Ok(Browse {
            filter,
            entries,
            total,
            page,
            pages,
        })
    });
    Ok(html(&read.await?))
}

pub async fn entry(
    State(site): State<Arc<Site>>,
    Path(id): Path<String>,
    RawQuery(query): RawQuery,
) -> Result<Response, Refusal> {
    let entry = site.entry(&id).await?;
    let outcome = field(query.unwrap_or_default().as_bytes(), "submitted");
    let detail = blocking(move || {
        let common_name =
            common_name(entry.rule, &entry.object.apgcode).filter(|&name| name != entry.title());
        Ok(Detail {
            rle: entry.rle()?,
            common_name,
            entry,
            outcome,
        })
    });
    Ok(html(&detail.await?))
}

pub async fn download(State(site): State<Arc<Site>>, Path(id): Path<String>) -> Result<Response, Refusal> {
    let entry = site.entry(&id).await?;
    let stem: String = entry.object.apgcode.chars().take(64).collect();
    let saving = format!("attachment; filename=\"{stem}.rle\"");
    Ok((
        [(CONTENT_DISPOSITION, saving)],
        blocking(move || entry.rle()).await?,
    )
        .into_response())
}

pub async fn picture(
    State(site): State<Arc<Site>>,
    Path(id): Path<String>,
    RawQuery(query): RawQuery,
) -> Result<Response, Refusal> {
    let entry = site.entry(&id).await?;
    let is_animated = query.as_deref() != Some("still");
    let gif = blocking(move || animation::gif(&entry, is_animated)).await?;
    Ok((
        [(CONTENT_TYPE, "image/gif"), (CACHE_CONTROL, CACHE_TEN_MINUTES)],
        gif,
    )
        .into_response())
}

pub async fn form(State(site): State<Arc<Site>>) -> Response {
    html(&Form::new(&site, Bytes::new(), None))
}

pub async fn submit(
    State(site): State<Arc<Site>>,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    let typed = Site::receive(body).await?;
    let added = async {
        site.admit(client, &headers, field(&typed, "token").trim())?;
        let typed = typed.clone();
        Arc::clone(&site).submit(move || submission(&typed)).await
    };
    Ok(match added.await {
        Ok(added) => {
            let outcome = if added.is_new { "new" } else { "known" };
            Redirect::to(&format!("/entries/{}?submitted={outcome}", added.entry.id)).into_response()
        }
        Err(refusal) => refusal.respond(html(&Form::new(&site, typed, Some(refusal.message.clone())))),
    })
}

fn submission(form: &[u8]) -> Result<Submission> {
    let [pattern, rule, name, discoverer, note] =
        ["pattern", "rule", "name", "discoverer", "note"].map(|key| field(form, key));
    let rule = Some(rule.trim())
        .filter(|rule| !rule.is_empty())
        .map(str::parse)
        .transpose()?;
    Submission::from_text(
        &pattern,
        rule,
        Label {
            name,
            discoverer,
            note,
            recipe: None,
        },
    )
}

pub async fn style() -> impl IntoResponse {
    (
        [(CONTENT_TYPE, "text/css"), (CACHE_CONTROL, CACHE_TEN_MINUTES)],
        include_str!("templates/style.css"),
    )
}

pub async fn icon() -> impl IntoResponse {
    (
        [
            (CONTENT_TYPE, "image/svg+xml"),
            (CACHE_CONTROL, CACHE_TEN_MINUTES),
        ],
        include_str!("templates/icon.svg"),
    )
}

pub async fn missing(uri: Uri) -> Response {
    in_format_of(
        &uri,
        Refusal::new(StatusCode::NOT_FOUND, "there is nothing at this address"),
    )
}

pub async fn wrong_method(uri: Uri) -> Response {
    in_format_of(
        &uri,
        Refusal::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "this address does not take that method",
        ),
    )
}

fn in_format_of(uri: &Uri, refusal: Refusal) -> Response {
    if uri.path().starts_with("/api/") {
        JsonRefusal(refusal).into_response()
    } else {
        refusal.into_response()
    }
}
