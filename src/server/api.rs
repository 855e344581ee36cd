//! The JSON API, which docs/catalogue.md describes.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{ConnectInfo, Path, RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header::CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::body::{BODY_LIMIT, Received, receive, too_long};
use super::fields::Fields;
use super::gate::bearer_token;
use super::refusal::Refusal;
use super::site::{LIMITS, Site};
use crate::catalogue::{API_PAGE, Entry, Filter, Label, Submission};

pub struct Json(Value);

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
        self.0.respond(Json(json!({ "error": self.0.message })))
    }
}

pub async fn list(State(site): State<Arc<Site>>, RawQuery(query): RawQuery) -> Result<Json, JsonRefusal> {
    let query = query.unwrap_or_default();
    let filter = Filter::from_query(&query)?;
    let fields = Fields::parse(query.as_bytes());
    let offset = fields.number("offset", 0, 0..=u32::MAX.into())?;
    let places = offset..offset + fields.number("limit", 100, 0..=API_PAGE)?;
    let read = site.read(move |catalogue| {
        let entries: Value = catalogue
            .list(&filter, places)?
            .iter()
            .map(Entry::to_json)
            .collect();
        Ok(json!({ "total": catalogue.count(&filter)?, "entries": entries }))
    });
    Ok(Json(read.await?))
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
        let added = site.record(submission.verify(LIMITS)?, None)?;
        let mut answer = added.to_json();
        if !notices.is_empty() {
            answer["notices"] = notices.iter().map(ToString::to_string).collect();
        }
        let status = if added.is_new {
            StatusCode::CREATED
        } else {
            StatusCode::OK
        };
        Ok((status, Json(answer)))
    });
    Ok(submit.await?)
}

pub async fn limits(State(site): State<Arc<Site>>) -> Json {
    Json(json!({
        "token_required": site.wants_token(),
        "submissions_per_minute": site.rate,
        "body_bytes": BODY_LIMIT,
        "generations": LIMITS.generations,
        "population": LIMITS.population,
        "side": LIMITS.side,
        "work": LIMITS.work,
        "name_characters": Label::MAX_NAME,
        "note_characters": Label::MAX_NOTE,
    }))
}
