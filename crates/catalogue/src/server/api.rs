//! The JSON API, which docs/catalogue.md describes.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{ConnectInfo, Path, RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header::CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Value, json};

use super::body::{BODY_LIMIT, Received, discard, receive, receive_up_to, too_long};
use super::fields::Fields;
use super::gate::bearer_token;
use super::refusal::Refusal;
use super::site::{LIMITS, Site};
use crate::json::{Items, Kept, Page, Refused};
use crate::{API_PAGE, CENSUS_LIMIT, Counts, Entry, Filter, Label, Listed, Submission};

pub struct Json(Value);

impl Json {
    fn of(answer: impl Serialize) -> Self {
        Self(json!(answer))
    }
}

#[derive(Serialize)]
struct LimitFields {
    token_required: bool,
    submissions_per_minute: u32,
    body_bytes: usize,
    census_bytes: usize,
    generations: u64,
    population: u64,
    side: u64,
    work: u64,
    name_characters: usize,
    note_characters: usize,
}

impl IntoResponse for Json {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "application/json")], self.0.to_string()).into_response()
    }
}

pub struct JsonRefusal(pub Refusal);

impl<E: Into<Refusal>> From<E> for JsonRefusal {
    fn from(why: E) -> Self {
        Self(why.into())
    }
}

impl IntoResponse for JsonRefusal {
    fn into_response(self) -> Response {
        self.0.respond(Json::of(Refused {
            error: self.0.message.clone(),
        }))
    }
}

pub async fn list(State(site): State<Arc<Site>>, RawQuery(query): RawQuery) -> Result<Json, JsonRefusal> {
    let query = query.unwrap_or_default();
    let filter = Filter::from_query(&query)?;
    let fields = Fields::parse(query.as_bytes());
    let offset = fields.number("offset", 0, 0..=u32::MAX.into())?;
    let places = offset..offset + fields.number("limit", 100, 0..=API_PAGE)?;
    let read = site.read(move |catalogue| {
        let entries = catalogue
            .list(&filter, places)?
            .iter()
            .map(Entry::to_json)
            .collect();
        Ok(Page {
            total: catalogue.count(&filter)?,
            items: Items::Entries(entries),
        })
    });
    Ok(Json::of(read.await?))
}

pub async fn entry(State(site): State<Arc<Site>>, Path(id): Path<String>) -> Result<Json, JsonRefusal> {
    let entry = Arc::clone(&site).entry(&id).await?;
    let read = site.read(move |catalogue| entry.to_full_json(catalogue.sightings(&entry)?));
    Ok(Json(read.await?))
}

pub async fn submit(
    State(site): State<Arc<Site>>,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, Json), JsonRefusal> {
    let body = match receive(body).await? {
        Received::Whole(body) if body.len() <= BODY_LIMIT => body,
        _ => return Err(too_long().into()),
    };
    site.admit(client, &headers, bearer_token(&headers))?;
    let submit = site.run(move |site| {
        let (submission, notices) = Submission::from_json(&body)?;
        let verified = submission.verify(LIMITS);
        let added = site.record(verified.map_err(|why| why.with_notices(&notices))?, None)?;
        Ok((
            status_of(added.is_new),
            Json(added.to_json_with_notices(&notices)),
        ))
    });
    Ok(submit.await?)
}

fn status_of(is_new: bool) -> StatusCode {
    if is_new {
        StatusCode::CREATED
    } else {
        StatusCode::OK
    }
}

pub async fn list_censuses(
    State(site): State<Arc<Site>>,
    RawQuery(query): RawQuery,
) -> Result<Json, JsonRefusal> {
    let filter = Filter::from_query(query.as_deref().unwrap_or_default())?;
    let most = Fields::of_query(query).number("limit", 100, 0..=API_PAGE)?;
    let (total, page) = site
        .read(move |catalogue| catalogue.census_page(&filter, most))
        .await?;
    let items = Items::Censuses(page.iter().map(Listed::to_json).collect());
    Ok(Json::of(Page { total, items }))
}

pub async fn census(State(site): State<Arc<Site>>, Path(id): Path<String>) -> Result<Json, JsonRefusal> {
    let read = site.read(move |catalogue| {
        let counts = id.parse().map_or(Ok(None), |id| catalogue.census(id))?;
        Ok(counts.as_ref().map(Counts::to_json))
    });
    let missing = || Refusal::new(StatusCode::NOT_FOUND, "there is no such census");
    Ok(Json(read.await?.ok_or_else(missing)?))
}

pub async fn submit_census(
    State(site): State<Arc<Site>>,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, Json), JsonRefusal> {
    // A census can be large, so only one from a client that may submit is held in memory.
    if let Err(refusal) = site.admit(client, &headers, bearer_token(&headers)) {
        discard(body).await;
        return Err(refusal.into());
    }
    let Received::Whole(body) = receive_up_to(body, CENSUS_LIMIT).await? else {
        let why = format!("a census can be at most {} MiB", CENSUS_LIMIT >> 20);
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, why).into());
    };
    let is_new = site
        .run(move |site| site.record_census(&Counts::from_body(&body)?))
        .await?;
    Ok((status_of(is_new), Json::of(Kept { new: is_new })))
}

pub async fn limits(State(site): State<Arc<Site>>) -> Json {
    Json::of(LimitFields {
        token_required: site.wants_token(),
        submissions_per_minute: site.rate,
        body_bytes: BODY_LIMIT,
        census_bytes: CENSUS_LIMIT,
        generations: LIMITS.generations,
        population: LIMITS.population,
        side: LIMITS.side,
        work: LIMITS.work,
        name_characters: Label::MAX_NAME,
        note_characters: Label::MAX_NOTE,
    })
}
