//! Talks to a `dihedra serve`.

use std::time::Duration;

use rustc_hash::FxHashSet;
use serde_json::Value;
use ureq::http::{Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::entry::{Added, Entry};
use super::file::Catalogue;
use super::filter::{Filter, Order};
use super::json::{API_PAGE, API_PATH};
use super::merge::Tally;
use super::proxy::proxy_for;
use super::submission::Submission;
use crate::error::{Error, ErrorKind, Result};

const CONNECT_TIME: Duration = Duration::from_secs(10);
const CALL_TIME: Duration = Duration::from_secs(60);
const MAX_ANSWER: u64 = 64 << 20;
/// How often a push sends one entry to a server that answers with `Retry-After`, and the longest wait.
const ATTEMPTS: u32 = 10;
const MAX_PAUSE: Duration = Duration::from_secs(60);

pub struct Client {
    agent: Agent,
    server: String,
    token: Option<String>,
}

struct Answer {
    status: StatusCode,
    retry_after: Option<Duration>,
    body: Value,
}

/// A token is sent in an HTTP header, which limits its characters.
pub fn check_token(token: &str) -> Result<()> {
    match !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()) {
        true => Ok(()),
        false => Err(Error::input(
            "a token is one or more ASCII letters, digits or marks, with no spaces",
        )),
    }
}

impl Client {
    /// Makes no connection yet.
    pub fn new(server: &str, token: Option<&str>) -> Result<Self> {
        let server = server.trim().trim_end_matches('/');
        let is_address =
            |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.query().is_none();
        let uri = server.parse().ok().filter(is_address).ok_or_else(|| {
            Error::input("a server's address starts with http:// or https://, like http://localhost:7070")
        })?;
        token.map_or(Ok(()), check_token)?;
        // A redirect would carry the token and the submission to a place that the user never named.
        let config = Agent::config_builder()
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECT_TIME))
            .timeout_global(Some(CALL_TIME))
            .tls_config(
                TlsConfig::builder()
                    .root_certs(RootCerts::PlatformVerifier)
                    .build(),
            )
            .proxy(proxy_for(&uri));
        Ok(Self {
            agent: config.build().into(),
            server: server.into(),
            token: token.map(String::from),
        })
    }

    /// An error of the kind `Input` means that the server ran or read the submission, and refused it.
    pub fn submit(&self, submission: &Submission) -> Result<Added> {
        self.added(self.post(submission)?)
    }

    /// Submits the entries that the server lacks, at the rate that it allows. `progress` gets (done, total).
    pub fn push(
        &self,
        catalogue: &Catalogue,
        filter: &Filter,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Tally> {
        let mut theirs = FxHashSet::default();
        // The server's label of an object can differ from ours, so the text must not narrow its list.
        self.for_each_page(
            &Filter {
                text: String::new(),
                after: None,
                ..filter.clone()
            },
            |page, _| {
                theirs.extend(
                    page.into_iter()
                        .flatten()
                        .map(|entry| (entry.rule.to_string(), entry.object.apgcode)),
                );
                Ok(())
            },
        )?;
        let ours = catalogue.list(
            &Filter {
                order: Order::Oldest,
                ..filter.clone()
            },
            0..u64::MAX,
        )?;
        let mut tally = Tally::default();
        for entry in &ours {
            if theirs.contains(&(entry.rule.to_string(), entry.object.apgcode.clone())) {
                tally.known += 1;
                continue;
            }
            match entry
                .submission()
                .and_then(|submission| self.submit_with_retries(&submission))
            {
                Ok(added) => tally.count(&added),
                Err(why) if why.kind() == ErrorKind::Input => {
                    tally.refused.push(why.at(format_args!("entry {}", entry.id)));
                }
                Err(error) if tally.new == 0 => return Err(error),
                Err(error) => return Err(error.at(format_args!("after {} new entries", tally.new))),
            }
            progress(tally.total(), ours.len() as u64);
        }
        Ok(tally)
    }

    /// Merges the server's entries into `catalogue`, running each new one here.
    pub fn pull(
        &self,
        catalogue: &mut Catalogue,
        filter: &Filter,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Tally> {
        let mut tally = Tally::default();
        self.for_each_page(filter, |page, total| {
            catalogue.absorb(page, &mut tally)?;
            progress(tally.total(), total);
            Ok(())
        })?;
        catalogue.conclude(tally)
    }

    /// Oldest first, each page going on from the last id, so that none is missed while the server changes.
    fn for_each_page(
        &self,
        filter: &Filter,
        mut take: impl FnMut(Vec<Result<Entry>>, u64) -> Result<()>,
    ) -> Result<()> {
        let mut filter = Filter {
            order: Order::Oldest,
            ..filter.clone()
        };
        let mut done = 0;
        let mut first_total = None;
        while first_total.is_none_or(|total| done < total) {
            let url = format!("{}{API_PATH}?{}&limit={API_PAGE}", self.server, filter.query());
            let body = self.accepted(self.answer(self.agent.get(url).call())?)?;
            let (total, entries) = body["total"]
                .as_u64()
                .zip(body["entries"].as_array())
                .ok_or(self.not_a_catalogue())?;
            let Some(last) = entries.last() else { break };
            let last = last["id"]
                .as_i64()
                .filter(|&id| Some(id) > filter.after)
                .ok_or(self.not_a_catalogue())?;
            let read = |entry: &Value| {
                Entry::from_json(entry).map_err(|error| error.at(format_args!("entry {}", entry["id"])))
            };
            take(
                entries.iter().map(read).collect(),
                *first_total.get_or_insert(total),
            )?;
            filter.after = Some(last);
            done += entries.len() as u64;
        }
        Ok(())
    }

    fn submit_with_retries(&self, submission: &Submission) -> Result<Added> {
        let mut answer = self.post(submission)?;
        for _ in 1..ATTEMPTS {
            let Some(pause) = answer.retry_after else { break };
            std::thread::sleep(pause.min(MAX_PAUSE));
            answer = self.post(submission)?;
        }
        self.added(answer)
    }

    fn post(&self, submission: &Submission) -> Result<Answer> {
        let mut request = self
            .agent
            .post(format!("{}{API_PATH}", self.server))
            .content_type("application/json");
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        self.answer(request.send(submission.to_json()?.to_string()))
    }

    fn answer(&self, response: Result<Response<Body>, ureq::Error>) -> Result<Answer> {
        let no_answer = |error: ureq::Error| {
            // Not the proxy's whole address, which can hold a password.
            let route = self
                .agent
                .config()
                .proxy()
                .map(|proxy| format!(" through the proxy {}:{}", proxy.host(), proxy.port()));
            Error::failed(format!(
                "no answer from {}{}: {error}",
                self.server,
                route.unwrap_or_default()
            ))
        };
        let mut response = response.map_err(no_answer)?;
        let bytes = response
            .body_mut()
            .with_config()
            .limit(MAX_ANSWER)
            .read_to_vec()
            .map_err(no_answer)?;
        let seconds = response
            .headers()
            .get("Retry-After")
            .and_then(|value| value.to_str().ok()?.parse().ok());
        let body = serde_json::from_slice(&bytes).unwrap_or_default();
        Ok(Answer {
            status: response.status(),
            retry_after: seconds.map(Duration::from_secs),
            body,
        })
    }

    fn accepted(&self, Answer { status, body, .. }: Answer) -> Result<Value> {
        let kind = match status {
            _ if status.is_success() => return Ok(body),
            StatusCode::BAD_REQUEST | StatusCode::PAYLOAD_TOO_LARGE => ErrorKind::Input,
            _ => ErrorKind::Failed,
        };
        let Some(why) = body["error"].as_str() else {
            return Err(self.not_a_catalogue().at(status));
        };
        let why: String = why
            .chars()
            .take(1000)
            .map(|c| if c == '\n' { ' ' } else { c })
            .collect();
        Err(Error::new(kind, format!("{} refused: {why}", self.server)))
    }

    fn added(&self, answer: Answer) -> Result<Added> {
        Added::from_json(&self.accepted(answer)?).map_err(|_| self.not_a_catalogue())
    }

    fn not_a_catalogue(&self) -> Error {
        Error::failed(format!(
            "{} does not answer as a Dihedra catalogue does",
            self.server
        ))
    }
}
