//! Receives a submission's bytes.

use std::future::poll_fn;
use std::pin::Pin;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;

use super::refusal::Refusal;

/// The most bytes of text in a submission.
pub const BODY_LIMIT: usize = 256 << 10;

/// More than the limit is kept, because a form escapes its text, and because a refused form is sent back filled.
const MOST_KEPT: usize = 8 * BODY_LIMIT;
/// Of a longer body only the end is kept, which has a form's other fields.
const END_KEPT: usize = 64 << 10;
const MOST_READ: usize = 64 << 20;
const TIME: Duration = Duration::from_secs(20);

pub enum Received {
    Whole(Vec<u8>),
    End(Vec<u8>),
}

pub fn too_long() -> Refusal {
    let why = format!("a submission can be at most {} KiB", BODY_LIMIT >> 10);
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, why)
}

/// Reads a form or an entry's JSON. A body is always read before it is refused: closing a connection with unread
/// bytes resets it, and the client would not see the refusal.
pub async fn receive(body: Body) -> Result<Received, Refusal> {
    receive_up_to(body, MOST_KEPT).await
}

/// Reads the body of a request that is about to be refused.
pub async fn discard(body: Body) {
    receive_up_to(body, END_KEPT).await.ok();
}

/// A body of more than `most` bytes is not kept whole.
pub async fn receive_up_to(body: Body, most: usize) -> Result<Received, Refusal> {
    let too_slow = || {
        Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            "the submission took too long to arrive",
        )
    };
    tokio::time::timeout(TIME, read(body, most))
        .await
        .map_err(|_| too_slow())?
}

async fn read(mut body: Body, most: usize) -> Result<Received, Refusal> {
    let mut kept = Vec::new();
    let mut length = 0;
    while let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {
        let frame = frame.map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "the submission broke off"))?;
        let bytes = frame.into_data().unwrap_or_default();
        length += bytes.len();
        if length > MOST_READ {
            return Err(too_long());
        }
        kept.extend_from_slice(&bytes);
        if kept.len() > most {
            kept.drain(..kept.len() - END_KEPT);
        }
    }
    Ok(match length > most {
        true => Received::End(kept.split_off(kept.len().saturating_sub(END_KEPT))),
        false => Received::Whole(kept),
    })
}
