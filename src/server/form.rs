//! The form that submits an object.

use std::net::SocketAddr;
use std::sync::Arc;

use askama::Template;
use axum::body::Body;
use axum::extract::{ConnectInfo, State};
use axum::http::header::{CACHE_CONTROL, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};

use super::body::{BODY_LIMIT, Received, receive, too_long};
use super::fields::Fields;
use super::outcome::Outcome;
use super::pages::html;
use super::refusal::Refusal;
use super::site::{LIMITS, Site, Ticket};
use crate::analysis::Limits;
use crate::catalogue::{Label, Offer, Pasted, Verified};
use crate::error::Error;
use crate::rule::Rule;
use crate::view::grouped;

const TYPED: [&str; 5] = ["pattern", "rule", "name", "discoverer", "note"];
const MOST_OFFERS: usize = 12;

/// Besides what is typed, it has these fields:
/// - `ticket`, which is new each time that the form is shown, and so marks a double click.
/// - `reviewed`, the checksum of a pattern whose author and notices the visitor has been shown.
/// - `object`, the apgcode on an offer's button, which takes the pattern's place.
#[derive(Template)]
#[template(path = "submit.html")]
struct Form {
    fields: Fields,
    /// The messages ask the visitor to look, and nothing is wrong.
    is_review: bool,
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
    let (fields, is_whole) = match receive(body).await? {
        Received::Whole(bytes) => (Fields::parse(&bytes), true),
        Received::End(bytes) => (Fields::parse(&bytes), false),
    };
    let length: usize = TYPED.iter().map(|key| fields.value(key).len()).sum();
    let ticket = (!fields.value("ticket").is_empty()).then(|| Ticket::of(fields.value("ticket")));
    let admitted = site.admit(client, &headers, fields.value("token").trim());
    let mut form = Form::new(&site, fields);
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
    let answer = site.run(move |site| {
        let Some((verified, given)) = form.check() else {
            return Ok(form.sent_back());
        };
        let added = site.record(verified, ticket)?;
        let id = added.entry.id;
        let cookie = [(SET_COOKIE, Outcome::of(&added, &given).cookie(id))];
        Ok((cookie, Redirect::to(&format!("/entries/{id}"))).into_response())
    });
    Ok(answer.await.unwrap_or_else(|refusal| unchanged.refused(refusal)))
}

impl Form {
    fn new(site: &Site, mut fields: Fields) -> Self {
        fields.set("ticket", format!("{:032x}", rand::random::<u128>()));
        Self {
            fields,
            is_review: false,
            offers: Vec::new(),
            wants_token: site.wants_token(),
            limits: LIMITS,
            rate: site.rate,
        }
    }

    /// The page may hold the token.
    fn uncached(&self) -> impl IntoResponse + use<> {
        ([(CACHE_CONTROL, "no-store")], html(self))
    }

    fn sent_back(&self) -> Response {
        let status = if self.is_review {
            StatusCode::UNPROCESSABLE_ENTITY
        } else {
            StatusCode::BAD_REQUEST
        };
        (status, self.uncached()).into_response()
    }

    fn refused(mut self, refusal: Refusal) -> Response {
        let key = match refusal.status {
            StatusCode::UNAUTHORIZED => "token",
            StatusCode::PAYLOAD_TOO_LARGE => "pattern",
            _ => "form",
        };
        if key == "token" {
            self.fields.set("token", "");
        }
        self.fields.say(key, &refusal.message);
        refusal.respond(self.uncached())
    }

    /// Says an error beside its field.
    fn beside<T>(&mut self, key: &'static str, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.fields.say(key, error)).ok()
    }

    /// The object and the label that it was given, or else the form has messages to go back with.
    fn check(&mut self) -> Option<(Verified, Label)> {
        let pasted = self.pasted();
        let typed = self.label();
        let (pasted, typed) = (pasted?, typed?);
        let checksum = format!("{:08x}", crc32fast::hash(self.fields.value("pattern").as_bytes()));
        let is_reviewed = self.fields.value("reviewed") == checksum;
        let filled = if is_reviewed {
            typed.clone()
        } else {
            pasted.filled(typed.clone())
        };
        // No one can change an entry from here, so a visitor sees whom it would credit, and what it would leave out.
        let needs_review = !is_reviewed
            && (filled.discoverer != typed.discoverer
                || filled.cleaned().is_err()
                || !pasted.notices.is_empty());
        let label = if needs_review { &typed } else { &filled };
        match pasted.submission(label.clone()).verify(LIMITS) {
            Ok(verified) if !needs_review => return Some((verified, filled)),
            Ok(_) => {
                self.fields.set("reviewed", checksum);
                self.review(&pasted, &typed, filled);
            }
            Err(rejection) => {
                self.fields.say("pattern", rejection.error);
                self.offers = rejection.offers;
                // One that the library has no name for is the likelier discovery.
                self.offers.sort_by_key(|offer| offer.name.is_some());
                self.offers.truncate(MOST_OFFERS);
            }
        }
        None
    }

    fn pasted(&mut self) -> Option<Pasted> {
        let rule = Some(self.fields.value("rule").trim()).filter(|rule| !rule.is_empty());
        let rule = self.beside("rule", rule.map(str::parse::<Rule>).transpose())?;
        let pasted = Pasted::read(self.fields.value("pattern"), rule);
        let pasted = pasted.and_then(|pasted| match self.fields.value("object") {
            "" => Ok(pasted),
            apgcode => Pasted::read(apgcode, Some(pasted.rule)),
        });
        self.beside("pattern", pasted)
    }

    fn label(&mut self) -> Option<Label> {
        let mut label = Label::default();
        let mut is_sound = true;
        for key in ["name", "discoverer", "note"] {
            let mut tried = label.clone();
            *match key {
                "name" => &mut tried.name,
                "discoverer" => &mut tried.discoverer,
                _ => &mut tried.note,
            } = self.fields.value(key).into();
            match self.beside(key, tried.cleaned()) {
                Some(cleaned) => label = cleaned,
                None => is_sound = false,
            }
        }
        is_sound.then_some(label)
    }

    fn review(&mut self, pasted: &Pasted, typed: &Label, filled: Label) {
        self.is_review = true;
        if !pasted.notices.is_empty() {
            let notices: Vec<_> = pasted.notices.iter().map(ToString::to_string).collect();
            self.fields
                .say("pattern", notices.join("; ").replace("the pattern: ", ""));
        }
        for (key, typed, filled) in [
            ("name", &typed.name, filled.name),
            ("discoverer", &typed.discoverer, filled.discoverer),
        ] {
            if filled != *typed {
                self.fields.set(key, filled);
                self.fields.say(
                    key,
                    "taken from the pattern's text; keep it, change it or clear it",
                );
            }
        }
    }
}
