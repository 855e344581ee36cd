//! The folder that `scripts/build-web` makes, which gives entries a live viewer in place of a film.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{self, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use dihedra_core::error::{Error, Result};

use super::refusal::Refusal;
use super::site::Site;

/// For the pages that have the viewer. They run only this server's own files.
pub const POLICY: (HeaderName, &str) = (
    CONTENT_SECURITY_POLICY,
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
);
const KINDS: [(&str, &str); 5] = [
    ("html", "text/html; charset=utf-8"),
    ("css", "text/css; charset=utf-8"),
    ("js", "text/javascript; charset=utf-8"),
    ("svg", "image/svg+xml"),
    ("wasm", "application/wasm"),
];

/// Each file's kind and bytes, by its name. They are read once, so no request names a path.
pub struct Build(HashMap<String, (&'static str, Bytes)>);

impl Build {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut files = HashMap::new();
        for path in dihedra_core::files::paths_in(folder) {
            let kind = KINDS
                .iter()
                .find(|(extension, _)| path.extension().is_some_and(|own| own == *extension));
            if let (Some(&(_, kind)), Some(name)) = (kind, path.file_name()) {
                let bytes = std::fs::read(&path).map_err(|error| Error::from(error).at(path.display()))?;
                files.insert(name.to_string_lossy().into_owned(), (kind, bytes.into()));
            }
        }
        match ["viewer.js", "dihedra_viewer_bg.wasm"]
            .into_iter()
            .find(|name| !files.contains_key(*name))
        {
            Some(name) => Err(Error::input(format!(
                "it has no {name}; scripts/build-web makes such a folder"
            ))
            .at(folder.display())),
            None => Ok(Self(files)),
        }
    }
}

pub async fn file(
    State(site): State<Arc<Site>>,
    name: Option<extract::Path<String>>,
) -> Result<Response, Refusal> {
    let name = name.as_ref().map_or("index.html", |name| name.as_str());
    let found = site.build.as_ref().and_then(|build| build.0.get(name));
    let (kind, bytes) = found.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is no such file"))?;
    Ok((
        [(CONTENT_TYPE, *kind), (CACHE_CONTROL, "max-age=600"), POLICY],
        bytes.clone(),
    )
        .into_response())
}
