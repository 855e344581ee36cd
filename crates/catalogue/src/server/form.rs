//! The form that submits an object.

use std::net::SocketAddr;
use std::sync::Arc;

use askama::Template;
use axum::body::Body;
use axum::extract::{ConnectInfo, State};
use axum::http::header::{CACHE_CONTROL, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use dihedra_core::analysis::{Limits, common_name, counted};
use dihedra_core::error::Result;
use dihedra_core::view::grouped;

use super::body::{BODY_LIMIT, Received, receive, too_long};
use super::draft::{Draft, FILLED};
use super::fields::Fields;
use super::pages::{html, rule_title};
use super::receipt::Receipt;
use super::refusal::Refusal;
use super::site::{LIMITS, Site, Ticket};
use super::token::is_pass;
use crate::{Added, Entry, Label, Offer, Verified};

const TYPED: [&str; 5] = ["pattern", "rule", "name", "discoverer", "note"];

/// Its hidden fields are those of a [`Draft`], and `ticket`. That is new each time the form is shown, so two
/// requests with the same ticket are a double click.
#[derive(Template)]
#[template(path = "submit.html")]
struct Form {
    fields: Fields,
    /// The object that would be added, on the review page.
    reviewed: Option<Verified>,
    /// The entry that the object already has.
    known: Option<Entry>,
    offers: Vec<Offer>,
    wants_token: bool,
    limits: Limits,
    rate: u32,
}

pub async fn page(State(site): State<Arc<Site>>) -> Response {
    html(&Form::new(&site, Fields::default()))
}

pub async fn submit(
    State(site): State<Arc<Site>>,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    let (mut fields, is_whole) = match receive(body).await? {
        Received::Whole(bytes) => (Fields::parse(&bytes), true),
        Received::End(bytes) => (Fields::parse(&bytes), false),
    };
    let length: usize = TYPED.iter().map(|key| fields.value(key).len()).sum();
    let ticket = (!fields.value("ticket").is_empty()).then(|| Ticket::of(fields.value("ticket")));
    let admitted = site.admit(client, &headers, fields.value("token").trim());
    if admitted.is_ok() {
        fields.set("token", site.pass());
    } else if !is_pass(fields.value("token")) {
        fields.set("token", "");
    }
    let form = Form::new(&site, fields);
    if let Err(refusal) = admitted {
        return Ok(form.refused(refusal));
    }
    if !is_whole || length > BODY_LIMIT {
        let mut refusal = too_long();
        if !is_whole {
            refusal.message += ", and this pattern is too long even to be sent back";
        }
        return Ok(form.refused(refusal));
    }
    let unchanged = Form::new(&site, form.fields.clone());
    let answer = site.run(move |site| form.answer(site, ticket));
    Ok(answer.await.unwrap_or_else(|refusal| unchanged.refused(refusal)))
}

impl Form {
    fn new(site: &Site, mut fields: Fields) -> Self {
        fields.set("ticket", format!("{:032x}", rand::random::<u128>()));
        Self {
            fields,
            reviewed: None,
            known: None,
            offers: Vec::new(),
            wants_token: site.wants_token(),
            limits: LIMITS,
            rate: site.rate,
        }
    }

    /// Stores the object and leads to its page, or else sends the form back.
    fn answer(mut self, site: &Site, ticket: Option<Ticket>) -> Result<Response> {
        let draft = match Draft::read(&mut self.fields) {
            Ok(draft) => draft,
            Err(offers) => {
                self.offers = offers;
                return Ok((StatusCode::BAD_REQUEST, self.page()).into_response());
            }
        };
        let verified = draft.verified.clone();
        let Added { entry, is_new } = if !draft.needs_review {
            site.record(verified, ticket)?
        } else if let Some(entry) = site.find(&verified)? {
            Added { entry, is_new: false }
        } else {
            draft.show_for_review(&mut self.fields);
            self.reviewed = Some(verified);
            return Ok((StatusCode::UNPROCESSABLE_ENTITY, self.page()).into_response());
        };
        if !is_new && draft.show_unsaved(&entry, &mut self.fields) {
            self.known = Some(entry);
            return Ok((StatusCode::CONFLICT, self.page()).into_response());
        }
        let receipt = if is_new { Receipt::New } else { Receipt::Known };
        let cookie = [(SET_COOKIE, receipt.cookie(entry.id))];
        Ok((cookie, Redirect::to(&format!("/entries/{}", entry.id))).into_response())
    }

    /// The browser must be allowed to keep it. Otherwise Back shows an error page, and the text is lost.
    fn page(&self) -> impl IntoResponse + use<> {
        ([(CACHE_CONTROL, "private")], html(self))
    }

    fn refused(mut self, mut refusal: Refusal) -> Response {
        let key = match refusal.status {
            StatusCode::UNAUTHORIZED => "token",
            StatusCode::PAYLOAD_TOO_LARGE => "pattern",
            _ => "form",
        };
        if key == "token" {
            self.fields.set("token", "");
            // Chromium keeps no page that has the status 401.
            refusal.status = StatusCode::FORBIDDEN;
        }
        self.fields.say(key, &refusal.message);
        refusal.respond(self.page())
    }
}
