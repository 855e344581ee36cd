//! The requests to a `dihedra serve`.

use std::time::Duration;

use dihedra_core::error::{Error, ErrorKind, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::censuses::{Counts, Listed};
use super::entry::{Added, Entry};
use super::filter::{Filter, Order};
use super::json::{API_PAGE, CENSUS_LIMIT, CENSUSES_PATH, ENTRIES_PATH, Items, Kept, Page, Refused};
use super::proxy::proxy_for;
use super::submission::Submission;

const CONNECT_TIME: Duration = Duration::from_secs(10);
const CALL_TIME: Duration = Duration::from_secs(60);
const MAX_ANSWER: u64 = 64 << 20;
/// How often a push sends one request to a server that answers with `Retry-After`, and the longest wait.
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
        self.added(self.post(ENTRIES_PATH, &submission.to_json()?.to_string())?)
    }

    /// As [`Self::submit`], but waits out the server's rate limit.
    pub(super) fn submit_with_retries(&self, submission: &Submission) -> Result<Added> {
        self.added(self.post_with_retries(ENTRIES_PATH, &submission.to_json()?.to_string())?)
    }

    /// Returns whether the server kept it. An error of the kind `Input` is a refusal of this census alone.
    pub(super) fn submit_census(&self, counts: &Counts) -> Result<bool> {
        let body = counts.to_json().to_string();
        if body.len() > CENSUS_LIMIT {
            return Err(Error::input(format!(
                "it is past the {} MiB that a server takes; merge the file there instead",
                CENSUS_LIMIT >> 20
            )));
        }
        let answer = self.accepted(self.post_with_retries(CENSUSES_PATH, &body)?)?;
        self.read(answer).map(|Kept { new }| new)
    }

    /// Gives `take` each page of entries, oldest first, and their total.
    pub(super) fn for_each_page_of_entries(
        &self,
        filter: &Filter,
        mut take: impl FnMut(Vec<Result<Entry>>, u64) -> Result<()>,
    ) -> Result<()> {
        let read = |entry: &Value| {
            Entry::from_json(entry).map_err(|error| error.at(format_args!("entry {}", entry["id"])))
        };
        let exists = self.for_each_page(ENTRIES_PATH, filter, |page, total| {
            take(page.iter().map(read).collect(), total)
        })?;
        exists
            .then_some(())
            .ok_or(self.not_a_catalogue().at(StatusCode::NOT_FOUND))
    }

    /// `None` if the server is too old to list them.
    pub(super) fn list_censuses(&self, filter: &Filter) -> Result<Option<Vec<Listed>>> {
        let mut listed = Vec::new();
        let exists = self.for_each_page(CENSUSES_PATH, filter, |page, _| {
            for census in page {
                listed.push(Listed::from_json(census).map_err(|_| self.not_a_catalogue())?);
            }
            Ok(())
        })?;
        Ok(exists.then_some(listed))
    }

    /// `None` if a longer census has replaced it since it was listed.
    pub(super) fn census(&self, id: i64) -> Result<Option<Counts>> {
        let body = self.get(&format!("{CENSUSES_PATH}/{id}"))?;
        body.as_ref().map(Counts::from_json).transpose()
    }

    /// Reads the list at `path`. Returns false if there is no such list.
    /// Each page goes on from the last id, so that nothing is missed while the server changes.
    fn for_each_page(
        &self,
        path: &str,
        filter: &Filter,
        mut take: impl FnMut(&[Value], u64) -> Result<()>,
    ) -> Result<bool> {
        let mut filter = Filter {
            order: Order::Oldest,
            ..filter.clone()
        };
        let mut done = 0;
        let mut first_total = None;
        while first_total.is_none_or(|total| done < total) {
            let Some(body) = self.get(&format!("{path}?{}&limit={API_PAGE}", filter.query()))? else {
                return Ok(false);
            };
            let Page { total, items } = self.read(body)?;
            let (Items::Entries(page) | Items::Censuses(page)) = &items;
            let Some(last) = page.last() else { break };
            let last = last["id"]
                .as_i64()
                .filter(|&id| Some(id) > filter.after)
                .ok_or(self.not_a_catalogue())?;
            take(page, *first_total.get_or_insert(total))?;
            filter.after = Some(last);
            done += page.len() as u64;
        }
        Ok(true)
    }

    /// `None` if there is nothing at `path`.
    fn get(&self, path: &str) -> Result<Option<Value>> {
        let answer = self.answer(self.agent.get(format!("{}{path}", self.server)).call())?;
        match answer.status {
            StatusCode::NOT_FOUND => Ok(None),
            _ => self.accepted(answer).map(Some),
        }
    }

    fn post_with_retries(&self, path: &str, body: &str) -> Result<Answer> {
        let mut answer = self.post(path, body)?;
        for _ in 1..ATTEMPTS {
            let Some(pause) = answer.retry_after else { break };
            std::thread::sleep(pause.min(MAX_PAUSE));
            answer = self.post(path, body)?;
        }
        Ok(answer)
    }

    fn post(&self, path: &str, body: &str) -> Result<Answer> {
        let mut request = self
            .agent
            .post(format!("{}{path}", self.server))
            .content_type("application/json");
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        self.answer(request.send(body))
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
        let Refused { error: why } = self.read(body).map_err(|error| error.at(status))?;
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

    fn read<T: DeserializeOwned>(&self, body: Value) -> Result<T> {
        serde_json::from_value(body).map_err(|_| self.not_a_catalogue())
    }

    fn not_a_catalogue(&self) -> Error {
        Error::failed(format!(
            "{} does not answer as a Dihedra catalogue does",
            self.server
        ))
    }
}
