//! A catalogue on the web: pages for people, and a JSON API for programs. It needs no GPU.

mod animation;
mod api;
mod body;
mod browse;
mod draft;
mod entry;
mod fields;
mod form;
mod gate;
mod hosts;
mod options;
mod pages;
mod receipt;
mod refusal;
mod site;
mod token;
mod viewer;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderValue, header};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Response;
use axum::routing::get;
use dihedra_core::error::{Error, Result};
pub use hosts::{Host, Hosts};
pub use options::Options;
use site::Site;

use crate::{CENSUSES_PATH, ENTRIES_PATH};

/// Without the viewer the pages have no scripts, so the browser is told to run none, even if one gets in through a name or a note.
const POLICY: &str = "default-src 'none'; img-src 'self'; style-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

/// Listening, but not yet answering.
pub struct Server {
    listener: TcpListener,
    site: Site,
}

impl Server {
    pub fn bind(options: Options) -> Result<Self> {
        let address = options.address;
        let listener = TcpListener::bind(address)
            .map_err(|error| Error::failed(format!("cannot listen on {address}: {error}")))?;
        listener.set_nonblocking(true)?;
        // This comes last, so that a server that cannot start makes no catalogue.
        let site = Site::open(options)?;
        Ok(Self { listener, site })
    }

    /// Why submissions cannot be stored, if that was so at the start.
    pub fn read_only_cause(&self) -> Option<&Error> {
        self.site.read_only_cause.as_ref()
    }

    /// With the port that was chosen, if 0 was asked for.
    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.listener.local_addr()?)
    }

    /// Answers until `stop` is set.
    /// The process can also end at any moment: what was acknowledged is on the disk.
    pub fn run(self, stop: &AtomicBool) -> Result<()> {
        // Runs are held to one a core, so the threads beyond those are always free for pages.
        let runtime = (tokio::runtime::Builder::new_multi_thread().enable_all())
            .max_blocking_threads(2 * site::cores() + 4)
            .build()?;
        let service = routes(self.site).into_make_service_with_connect_info::<SocketAddr>();
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(self.listener) })?;
        runtime.spawn(axum::serve(listener, service).into_future());
        while !stop.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_millis(100));
        }
        // A submission that is still being run could take seconds more, and has not been acknowledged.
        runtime.shutdown_timeout(Duration::from_millis(500));
        Ok(())
    }
}

fn routes(site: Site) -> Router {
    let hosts = Arc::clone(&site.hosts);
    Router::new()
        .route("/", get(browse::page))
        .route("/submit", get(form::page).post(form::submit))
        .route("/entries/{id}", get(entry::page))
        .route("/entries/{id}/pattern.rle", get(entry::download))
        .route("/entries/{id}/picture.gif", get(entry::picture))
        .route(ENTRIES_PATH, get(api::list).post(api::submit))
        .route(&format!("{ENTRIES_PATH}/{{id}}"), get(api::entry))
        .route(CENSUSES_PATH, get(api::list_censuses).post(api::submit_census))
        .route(&format!("{CENSUSES_PATH}/{{id}}"), get(api::census))
        .route("/api/v1/limits", get(api::limits))
        .route("/site/", get(viewer::file))
        .route("/site/{name}", get(viewer::file))
        .fallback(pages::missing)
        .method_not_allowed_fallback(pages::wrong_method)
        .layer(from_fn_with_state(hosts, pages::refuse_other_hosts))
        // These come after that check, because the page that refuses a host uses them.
        .route("/style.css", get(pages::style).fallback(pages::wrong_method))
        .route("/icon.svg", get(pages::icon).fallback(pages::wrong_method))
        .layer(map_response(with_policy))
        .with_state(Arc::new(site))
}

async fn with_policy(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers
        .entry(header::CONTENT_SECURITY_POLICY)
        .or_insert(HeaderValue::from_static(POLICY));
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    response
}
