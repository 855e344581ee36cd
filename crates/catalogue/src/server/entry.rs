//! An entry's page, its download and its picture.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, RawQuery, State};
use axum::http::HeaderMap;
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE, SET_COOKIE};
use axum::response::{IntoResponse, Response};
use dihedra_core::analysis::{Kind, Limits, Report, common_name, counted};
use dihedra_core::error::Result;
use dihedra_core::grid::Size;
use dihedra_core::view::grouped;

use super::fields::Fields;
use super::pages::{html, rule_link, rule_title, speed};
use super::receipt::Receipt;
use super::refusal::Refusal;
use super::site::{Site, blocking};
use super::{animation, viewer};
use crate::{Entry, Sightings};

/// An entry is run for each view of its page, unless its period times its population is more than this.
const MOST_MEASURED: u64 = 2_000_000;

#[derive(Template)]
#[template(path = "entry.html")]
struct Detail {
    entry: Entry,
    rle: String,
    size: Size,
    common_name: Option<&'static str>,
    report: Option<Report>,
    /// Empty unless it is several objects.
    parts: Vec<Part>,
    seen: Option<Sightings>,
    receipt: Option<Receipt>,
    has_viewer: bool,
}

struct Part {
    count: u64,
    title: String,
    /// The id of the part's own entry, if it has one.
    id: Option<i64>,
}

fn report(entry: &Entry) -> Result<Option<Report>> {
    let object = &entry.object;
    if object.period.saturating_mul(object.population) > MOST_MEASURED {
        return Ok(None);
    }
    let generations = object.period.max(Limits::DEFAULT.generations);
    Report::of(&entry.rule, &entry.cells()?, Some(generations)).map(Some)
}

/// To two decimal places, as `identify` prints it.
fn rounded(number: &f64) -> f64 {
    (number * 100.0).round() / 100.0
}

pub async fn page(
    State(site): State<Arc<Site>>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let entry = Arc::clone(&site).entry(&id).await?;
    let has_viewer = site.build.is_some();
    let receipt = Receipt::from_cookies(&headers);
    let clearing = receipt.is_some().then(|| {
        [
            (SET_COOKIE, Receipt::clearing_cookie(entry.id)),
            (CACHE_CONTROL, "no-store".into()),
        ]
    });
    // The object is run before the file is locked, so that no submission has to wait for the run.
    let mut detail = blocking(move || {
        Ok(Detail {
            rle: entry.rle()?,
            size: entry.cells()?.bounds().unwrap_or_default().size(),
            common_name: common_name(&entry.rule, &entry.object.apgcode)
                .filter(|&name| name != entry.title()),
            report: report(&entry)?,
            parts: Vec::new(),
            seen: None,
            entry,
            receipt,
            has_viewer,
        })
    })
    .await?;
    let detail = site.read(move |catalogue| {
        let rule = &detail.entry.rule;
        let census = (detail.report.as_ref().and_then(Report::census))
            .filter(|census| census.iter().map(|(_, count)| count).sum::<u64>() > 1);
        for (apgcode, count) in census.into_iter().flatten() {
            detail.parts.push(Part {
                count: *count,
                title: common_name(rule, apgcode).unwrap_or(apgcode).into(),
                id: catalogue.find(rule, apgcode)?.map(|entry| entry.id),
            });
        }
        detail.seen = catalogue.sightings(&detail.entry)?;
        Ok(detail)
    });
    Ok((
        clearing,
        has_viewer.then_some([viewer::POLICY]),
        html(&detail.await?),
    )
        .into_response())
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
    let fields = Fields::of_query(query);
    // An id alone is not safe to cache: another catalogue at this address would have another object under it.
    let names_the_object = fields.value("of") == animation::digest(&entry);
    let caching = if names_the_object {
        "max-age=86400"
    } else {
        "no-cache"
    };
    let gif = blocking(move || animation::gif(&entry, !fields.has("still"))).await?;
    Ok(([(CONTENT_TYPE, "image/gif"), (CACHE_CONTROL, caching)], gif).into_response())
}
