//! How the bridge and a second `bxp-gui` find the running apps.
//!
//! Each app keeps three files in the private folder's `apps`: `<id>.json` is its [`Listing`], `<id>.key`
//! its editor key, and `<id>.lock` is locked for as long as its process lives.

use std::fs::{self, File, TryLockError};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fmt, io};

use axum::http::{HeaderValue, Request, Response, header};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::client::conn::http1::{self, SendRequest};
use hyper_util::rt::TokioIo;
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;

use crate::secrets::Secrets;
use crate::{VERSION, private};

const FOLDER: &str = "apps";
const PROOF_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Serialize, Deserialize)]
pub struct Listing {
    pub id: String,
    /// Where to connect from this machine.
    pub address: SocketAddr,
    pub pid: u32,
    pub version: String,
    pub token: String,
    /// The secret with which the app proves that it still has the port.
    identity: String,
    started: SystemTime,
}

/// The apps whose process lives, newest first. What a crashed one left is cleared.
pub fn list() -> Vec<Listing> {
    let Ok(folder) = private::folder() else { return Vec::new() };
    let mut listings = Vec::new();
    for file in private::files(&folder.join(FOLDER), "json") {
        if !is_held(&file.with_extension("lock")) {
            remove_files(&file);
        } else if let Ok(Ok(listing)) = fs::read(&file).map(|bytes| serde_json::from_slice::<Listing>(&bytes))
        {
            listings.push(listing);
        }
    }
    listings.sort_by_key(|listing| std::cmp::Reverse(listing.started));
    listings
}

pub(crate) fn is_running(private_folder: &Path, id: &str) -> bool {
    is_held(&private_folder.join(FOLDER).join(id).with_extension("lock"))
}

fn is_held(lock: &Path) -> bool {
    File::open(lock).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn remove_files(any: &Path) {
    for extension in ["json", "key", "lock"] {
        // Another reader may be clearing them too.
        let _ = fs::remove_file(any.with_extension(extension));
    }
}

/// The address is part of the proof, so a program on an old port cannot relay it from the new one.
fn proof(identity: &str, address: SocketAddr, challenge: &str) -> String {
    private::digest(format!("{challenge} {address} {identity}"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreachable {
    /// Nothing listens at the address.
    Gone,
    /// It did not answer in time: it is stopped or busy.
    Silent,
    /// Some other program has the port.
    Impostor,
}

impl fmt::Display for Unreachable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gone => "it is gone",
            Self::Silent => "it does not answer, so it is stopped or busy",
            Self::Impostor => "it is gone, and another program has its port",
        })
    }
}

impl Listing {
    /// Connects, and has the other end prove that it is this app before any secret is sent.
    pub async fn connect(&self) -> Result<Connection, Unreachable> {
        tokio::time::timeout(PROOF_TIME, self.challenge()).await.unwrap_or(Err(Unreachable::Silent))
    }

    async fn challenge(&self) -> Result<Connection, Unreachable> {
        let stream = TcpStream::connect(self.address).await.map_err(|_| Unreachable::Gone)?;
        let (sender, driver) = http1::handshake(TokioIo::new(stream)).await.map_err(|_| Unreachable::Gone)?;
        tokio::spawn(driver);
        let host = self.address.to_string().parse().map_err(|_| Unreachable::Gone)?;
        let mut connection = Connection { sender, host, bearer: None };
        let challenge = private::secret();
        let answer = async {
            let request = Request::get(format!("/identity/{challenge}")).body(String::new()).ok()?;
            let body = connection.send(request).await.ok()?.into_body();
            Some(Limited::new(body, 1024).collect().await.ok()?.to_bytes())
        };
        if answer.await.is_none_or(|answer| answer != proof(&self.identity, self.address, &challenge)) {
            return Err(Unreachable::Impostor);
        }
        connection.bearer = format!("Bearer {}", self.token).parse().ok();
        Ok(connection)
    }

    pub(crate) fn editor_key(&self) -> io::Result<String> {
        fs::read_to_string(private::folder()?.join(FOLDER).join(&self.id).with_extension("key"))
    }
}

/// One TCP connection to an app that has proved its identity on it.
pub struct Connection {
    sender: SendRequest<String>,
    host: HeaderValue,
    bearer: Option<HeaderValue>,
}

impl Connection {
    /// Adds `Host` and the agent token. The body of the answer before must have been read.
    pub async fn send(&mut self, mut request: Request<String>) -> hyper::Result<Response<Incoming>> {
        request.headers_mut().insert(header::HOST, self.host.clone());
        request.headers_mut().extend(self.bearer.clone().map(|bearer| (header::AUTHORIZATION, bearer)));
        self.sender.ready().await?;
        self.sender.send_request(request).await
    }
}

/// This app's entry.
pub struct Registration {
    pub id: String,
    file: PathBuf,
    identity: String,
    token: String,
    started: SystemTime,
    _lock: File,
}

impl Registration {
    pub(crate) fn new(private_folder: &Path, secrets: &Secrets) -> io::Result<Self> {
        let id = private::secret()[..12].to_owned();
        let file = private_folder.join(FOLDER).join(&id).with_extension("json");
        private::write(&file.with_extension("lock"), "")?;
        let lock = File::open(file.with_extension("lock"))?;
        lock.lock()?;
        private::write(&file.with_extension("key"), secrets.editor_key())?;
        let token = secrets.agent_token().to_owned();
        Ok(Self { id, file, identity: private::secret(), token, started: SystemTime::now(), _lock: lock })
    }

    pub(crate) fn publish(&self, address: SocketAddr) -> io::Result<()> {
        let listing = Listing {
            id: self.id.clone(),
            address,
            pid: std::process::id(),
            version: VERSION.to_owned(),
            token: self.token.clone(),
            identity: self.identity.clone(),
            started: self.started,
        };
        private::write(&self.file, serde_json::to_vec_pretty(&listing)?)
    }

    pub(crate) fn prove(&self, address: SocketAddr, challenge: &str) -> String {
        proof(&self.identity, address, challenge)
    }

    pub(crate) fn withdraw(&self) {
        remove_files(&self.file);
    }
}
