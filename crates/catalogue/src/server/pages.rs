//! Helpers for the pages, the static files and the error pages. Askama escapes all text in a page.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use dihedra_core::analysis::Object;
use dihedra_core::rule::PRESETS;

use super::api::JsonRefusal;
use super::body::discard;
use super::hosts::Hosts;
use super::refusal::Refusal;

const CACHE_TEN_MINUTES: &str = "max-age=600";

#[derive(Template)]
#[template(path = "refusal.html")]
struct Problem<'a> {
    refusal: &'a Refusal,
}

/// The list of a rule's entries.
pub fn rule_link(rule: &str) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    format!("/?{}", query.append_pair("rule", rule).finish())
}

/// Such as `B3/S23 (Life)`, for a rule's canonical text.
pub fn rule_title(rule: &str) -> String {
    let preset = PRESETS
        .iter()
        .find(|preset| preset.rule == rule && preset.name != rule);
    preset.map_or(rule.into(), |preset| format!("{rule} ({})", preset.name))
}

/// Such as `c/4 diagonal` or `(2,1)c/6`.
pub fn speed(Object { period, dx, dy, .. }: &Object) -> String {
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

pub fn html(page: &impl Template) -> Response {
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

pub async fn refuse_other_hosts(State(hosts): State<Arc<Hosts>>, request: Request, next: Next) -> Response {
    match hosts.check(&request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => {
            let (head, body) = request.into_parts();
            discard(body).await;
            in_format_of(&head.uri, refusal)
        }
    }
}

/// JSON for the API, and a page for the rest.
fn in_format_of(uri: &Uri, refusal: Refusal) -> Response {
    if uri.path().starts_with("/api/") {
        JsonRefusal(refusal).into_response()
    } else {
        refusal.into_response()
    }
}
