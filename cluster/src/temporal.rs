//! Finds Temporal's server by the settings that all its tools share, and connects to it.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use codegenie_base::{Cause, Error, Result};
use temporalio_client::envconfig::{ClientConfigProfile, ConfigError, DataSource, LoadClientConfigProfileOptions};
use temporalio_client::errors::ClientConnectError;
use temporalio_client::tonic::{Request, Status};
use temporalio_client::{Client, ClientOptions, Connection, ConnectionOptions};
use temporalio_common::envconfig::load_client_config_profile;
use temporalio_common::protos::temporal::api::enums::v1::TaskQueueType;
use temporalio_common::protos::temporal::api::taskqueue::v1::TaskQueue;
use temporalio_common::protos::temporal::api::workflowservice::v1::DescribeTaskQueueRequest;

use crate::arguments::Server;

/// For connecting, and for a request that has nothing to wait for.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);
const DEFAULT_NAMESPACE: &str = "default";

/// A task queue on a server that has not been reached yet.
pub(crate) struct Target {
    profile: ClientConfigProfile,
    task_queue: String,
}

/// A task queue, and a connection that is made again whenever it is lost.
pub(crate) struct Temporal {
    pub(crate) client: Client,
    pub(crate) task_queue: String,
    pub(crate) address: String,
}

impl Target {
    /// None if neither a flag, the environment nor `temporal.toml` has an address.
    pub(crate) fn of(Server { temporal, namespace, task_queue }: Server) -> Result<Option<Self>> {
        // The library would pass over it, and the sync would then run here, or on another server.
        std::env::var_os("TEMPORAL_CONFIG_FILE").filter(|file| !file.is_empty()).iter().try_for_each(readable)?;
        let loaded = load_client_config_profile(LoadClientConfigProfileOptions::default(), None);
        let mut profile = loaded.map_err(misconfigured)?;
        profile.address = temporal.or(profile.address);
        profile.namespace = namespace.or(profile.namespace);
        if profile.address.as_ref().is_some_and(|address| address.contains('@')) {
            return Err(Error::usage("Temporal's address takes no user or password").hint("write it as HOST:PORT"));
        }
        // Its error would not say which is missing.
        let sources = profile.tls.iter().flat_map(|tls| [&tls.server_ca_cert, &tls.client_cert, &tls.client_key]);
        for source in sources {
            if let Some(DataSource::Path(file)) = source {
                readable(file)?;
            }
        }
        Ok(profile.address.is_some().then_some(Self { profile, task_queue }))
    }

    pub(crate) fn missing(needed_by: &str) -> Error {
        Error::usage(format!("{needed_by} needs Temporal's address")).hint("pass `--temporal`, or set TEMPORAL_ADDRESS")
    }

    /// It also finds out whether the namespace is there, and open to us.
    pub(crate) async fn connect(self) -> Result<Temporal> {
        let address = self.profile.address.clone().unwrap_or_default();
        let namespace = self.profile.namespace.clone().unwrap_or_else(|| DEFAULT_NAMESPACE.to_owned());
        let options = ConnectionOptions::try_from(self.profile).map_err(misconfigured)?;
        let has_tls = options.tls_options.is_some();
        if has_tls && options.target.scheme() != "https" {
            let error = Error::usage(format!("`{address}` has no TLS, which the other settings or an API key ask for"));
            return Err(error.hint("write it as HOST:PORT"));
        }
        let connect = async {
            let connection = match Connection::connect(options).await {
                Err(ClientConnectError::TonicTransportError(error)) => return Err(root_cause(&error)),
                Err(ClientConnectError::SystemInfoCallError(status)) => return Err(said(&status)),
                connected => connected?,
            };
            Ok(Client::new(connection, ClientOptions::new(namespace).build())?)
        };
        let hint = if has_tls {
            "is it running, with TLS, and do TEMPORAL_TLS_* name its CA and any certificate that it wants?"
        } else {
            "is it running? If it wants TLS, set TEMPORAL_TLS=true"
        };
        let client = in_time(connect).await.map_err(|cause| unusable(&address, cause).hint(hint))?;
        let temporal = Temporal { client, task_queue: self.task_queue, address };
        temporal.has_workers().await.map(|_| temporal)
    }
}

impl Temporal {
    /// Whether one has asked for work in the last five minutes.
    pub(crate) async fn has_workers(&self) -> Result<bool> {
        let request = Request::new(DescribeTaskQueueRequest {
            namespace: self.client.options().namespace.clone(),
            task_queue: Some(TaskQueue { name: self.task_queue.clone(), ..TaskQueue::default() }),
            task_queue_type: TaskQueueType::Workflow.into(),
            ..DescribeTaskQueueRequest::default()
        });
        let mut service = self.client.connection().workflow_service();
        let described = in_time(async { service.describe_task_queue(request).await.map_err(|status| said(&status)) });
        Ok(!described.await.map_err(|cause| self.unusable(cause))?.into_inner().pollers.is_empty())
    }

    pub(crate) fn no_workers(&self) -> Error {
        let error = Error::failed(format!("no worker answers on the task queue `{}`", self.task_queue));
        error.hint("start one with `codegenie-fleet worker`")
    }

    pub(crate) fn unusable(&self, cause: Cause) -> Error {
        unusable(&self.address, cause)
    }
}

/// Runs `work` to its end. The store's connection can't be used, or dropped, inside it.
pub(crate) fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    runtime.map_err(|error| Error::failed("cannot start threads").because(error))?.block_on(work)
}

/// What the server said, or else why it could not be asked.
pub(crate) fn said(status: &Status) -> Cause {
    std::error::Error::source(status).map_or_else(|| status.message().trim_end_matches('.').into(), root_cause)
}

fn root_cause(error: &(dyn std::error::Error + 'static)) -> Cause {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string().into()
}

fn readable(file: impl AsRef<Path>) -> Result<()> {
    File::open(&file).map(drop).map_err(|error| Error::cannot("read Temporal's setting", file.as_ref(), error))
}

/// Its later lines would quote the file, which may hold a key.
fn misconfigured(error: ConfigError) -> Error {
    let error = error.to_string();
    let failed = Error::failed("cannot use Temporal's settings, of TEMPORAL_* and `temporal.toml`");
    failed.because(error.lines().next().unwrap_or_default())
}

fn unusable(address: &str, cause: Cause) -> Error {
    Error::failed(format!("cannot use Temporal at `{address}`")).because(cause)
}

async fn in_time<T>(work: impl Future<Output = Result<T, Cause>>) -> Result<T, Cause> {
    let late = |_| format!("it did not answer in {} s", PATIENCE.as_secs());
    tokio::time::timeout(PATIENCE, work).await.map_err(late)?
}
