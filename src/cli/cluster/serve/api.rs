//! The GET API. Its paths, parameters and answers are those that existing clients know, and no
//! other file spells them.

use std::sync::Arc;

use axum::extract::{FromRequest, Query, Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Form, Json, Router, middleware};
use serde::{Deserialize, Serialize};

use super::gate::{self, Audit, reject};
use super::service::{CopyRequest, Service};

/// Only under a policy. It takes the same as a copy, but needs no table.
const PUBLISH: &str = "/publish";

pub fn routes(service: Arc<Service>) -> Router {
    let mut routes = Router::new();
    if service.offer.policy.is_some() {
        routes = routes.route(PUBLISH, get(copy_table).post(copy_table));
    }
    routes
        .route("/", get("ok\n"))
        .route("/hive_data_sensitive", get(copy_table).post(copy_table))
        .route("/query_table", get(query_table).post(query_table))
        .layer(middleware::from_fn_with_state(service.clone(), gate::pass))
        .with_state(service)
}

#[derive(Default, Deserialize)]
struct Parameters {
    #[serde(rename = "tableName")]
    target: Option<String>,
    #[serde(rename = "sourceDataTable")]
    source: Option<String>,
    #[serde(rename = "param")]
    rules: Option<String>,
    waive: Option<String>,
}

impl Parameters {
    /// From the query string, and from a form or a JSON body. A blank one counts as missing.
    async fn of(request: Request) -> Option<Self> {
        let Query(query) = Query::<Self>::try_from_uri(request.uri()).ok()?;
        let kind = request.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
        let body = match kind.filter(|_| request.method() == Method::POST).unwrap_or_default() {
            kind if kind.starts_with("application/x-www-form-urlencoded") => {
                Form::from_request(request, &()).await.ok()?.0
            }
            // Some clients say JSON and send nothing.
            kind if kind.starts_with("application/json") => {
                Json::from_request(request, &()).await.map(|body| body.0).unwrap_or_default()
            }
            _ => Self::default(),
        };
        let either =
            |one: Option<String>, other| one.or(other).filter(|text| !text.trim().is_empty());
        Some(Self {
            target: either(query.target, body.target),
            source: either(query.source, body.source),
            rules: either(query.rules, body.rules),
            waive: either(query.waive, body.waive),
        })
    }
}

async fn copy_table(State(service): State<Arc<Service>>, request: Request) -> Response {
    if request.method() == Method::HEAD {
        return reject(StatusCode::METHOD_NOT_ALLOWED, "a copy is started with GET or POST");
    }
    if service.access.may_be_forged(request.headers()) {
        let reason = "a browser cannot start a copy unless the service requires a token";
        return reject(StatusCode::FORBIDDEN, reason);
    }
    let (is_whole, has_policy) = (request.uri().path() == PUBLISH, service.offer.policy.is_some());
    let is_complete = |it: &Parameters| {
        is_whole || it.target.is_some() && (has_policy || it.source.is_some() && it.rules.is_some())
    };
    let Some(Parameters { target, source, rules, waive }) =
        Parameters::of(request).await.filter(is_complete)
    else {
        let wanted = if has_policy {
            "tableName, once"
        } else {
            "tableName, sourceDataTable and param, once each"
        };
        return reject(StatusCode::BAD_REQUEST, format!("give {wanted}"));
    };
    let request = CopyRequest { source, target, rules, waive };
    let outcome = service.copy(&request).await;
    let audit = Audit {
        source: request.source,
        target: request.target,
        rules: request.rules,
        waive: request.waive,
        rows: outcome.as_ref().ok().copied(),
        reason: outcome.as_ref().err().map(ToString::to_string),
    };
    audit.attach(answer(outcome.is_ok()))
}

async fn query_table(State(service): State<Arc<Service>>, request: Request) -> Response {
    let Some(Parameters { target: Some(target), .. }) = Parameters::of(request).await else {
        return reject(StatusCode::BAD_REQUEST, "give tableName, once");
    };
    let (mut audit, mut flat) =
        (Audit { target: Some(target.clone()), ..Audit::default() }, Vec::new());
    match service.preview(&target).await {
        Ok(found) => {
            audit.rows = Some(found.rows.len() as u64);
            flat.extend(
                found.columns.into_iter().map(Some).chain(found.rows.into_iter().flatten()),
            );
        }
        Err(failure) => audit.reason = Some(failure.message),
    }
    audit.attach(answer(flat))
}

/// The character set is spelt out for Java clients, many of which otherwise assume Latin-1.
fn answer(body: impl Serialize) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json;charset=UTF-8"), (CACHE_CONTROL, "no-store")], Json(body))
}
