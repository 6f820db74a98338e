//! The five sockets, on a thread of their own, and the requests that need no session.

use std::num::NonZeroU16;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use zeromq::{
    PubSocket, RouterRecvHalf, RouterSendHalf, RouterSocket, Socket, SocketRecv, SocketSend,
    ZmqMessage,
};

use super::messages::{Event, Kind, Reply, Shutdown, State};
use super::output::Output;
use super::wire::{Channel, Frames, Message, Wire};
use crate::cli::console::remark;
use crate::limits::Budget;
use crate::report::{Error, Result, fail, visible};

/// A socket sends in the background, and the reply to a shutdown must get out before the exit.
const LAST_WORDS: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Transport {
    Tcp,
    Ipc,
}

/// What Jupyter writes in a connection file.
#[derive(Deserialize)]
pub struct Connection {
    transport: Transport,
    ip: String,
    shell_port: NonZeroU16,
    control_port: NonZeroU16,
    stdin_port: NonZeroU16,
    iopub_port: NonZeroU16,
    hb_port: NonZeroU16,
    key: String,
    signature_scheme: String,
}

/// What the main thread has of the sockets.
pub struct Link {
    pub wire: Arc<Wire>,
    pub output: Arc<Output>,
    pub requests: Receiver<Message>,
    pub typed_lines: Receiver<Message>,
}

struct Senders {
    shell: RouterSendHalf,
    control: RouterSendHalf,
    stdin: RouterSendHalf,
    iopub: PubSocket,
}

impl Connection {
    async fn bind<S: Socket>(&self, port: NonZeroU16) -> Result<S> {
        let ip = &self.ip;
        let address = match self.transport {
            Transport::Tcp if ip.contains(':') && !ip.starts_with('[') => {
                format!("tcp://[{ip}]:{port}")
            }
            Transport::Tcp => format!("tcp://{ip}:{port}"),
            Transport::Ipc => format!("ipc://{ip}-{port}"),
        };
        let mut socket = S::new();
        match socket.bind(&address).await {
            Ok(_) => Ok(socket),
            Err(error) => fail!("cannot listen at {address}: {error}"),
        }
    }

    async fn router(&self, port: NonZeroU16) -> Result<(RouterSendHalf, RouterRecvHalf)> {
        Ok(self.bind::<RouterSocket>(port).await?.split())
    }
}

pub fn listen(connection: &Connection, budget: Budget) -> Result<Link> {
    if connection.signature_scheme != "hmac-sha256" && !connection.key.is_empty() {
        fail!("messages are signed only by hmac-sha256, not `{}`", connection.signature_scheme);
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Error::new(format!("cannot open sockets: {error}")))?;
    let link = runtime.block_on(start_tasks(connection, budget))?;
    std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
    Ok(link)
}

async fn start_tasks(connection: &Connection, budget: Budget) -> Result<Link> {
    let (shell, from_shell) = connection.router(connection.shell_port).await?;
    let (control, from_control) = connection.router(connection.control_port).await?;
    let (stdin, from_stdin) = connection.router(connection.stdin_port).await?;
    let iopub = connection.bind(connection.iopub_port).await?;
    tokio::spawn(echo(connection.bind(connection.hb_port).await?));

    let (to_sockets, outgoing) = unbounded_channel();
    tokio::spawn(send_all(outgoing, Senders { shell, control, stdin, iopub }));
    let wire = Arc::new(Wire::new(&connection.key, to_sockets));
    let output = Output::start(wire.clone(), budget);
    let queue = |socket, channel| {
        let (sender, receiver) = mpsc::channel();
        tokio::spawn(receive_all(socket, channel, wire.clone(), move |it| _ = sender.send(it)));
        receiver
    };
    let requests = queue(from_shell, Channel::Shell);
    let typed_lines = queue(from_stdin, Channel::Stdin);
    let link = Link { wire: wire.clone(), output: output.clone(), requests, typed_lines };
    let answer = move |request| answer_at_once(&wire, &output, &request);
    tokio::spawn(receive_all(from_control, Channel::Control, link.wire.clone(), answer));
    Ok(link)
}

/// The heartbeat. A router gives each message back to its sender, as a reply socket would.
async fn echo(mut socket: RouterSocket) {
    loop {
        if let Ok(beat) = socket.recv().await {
            let _ = socket.send(beat).await;
        }
    }
}

async fn receive_all(
    mut socket: RouterRecvHalf,
    channel: Channel,
    wire: Arc<Wire>,
    take: impl Fn(Message),
) {
    loop {
        // An error here is one peer's, which the socket has dropped.
        let Ok(frames) = socket.recv().await else { continue };
        match wire.receive(channel, frames.iter().map(|frame| frame.to_vec()).collect()) {
            Ok(message) => take(message),
            // Who sent it is not known, so it gets no reply.
            Err(error) => remark(&format!("a message is dropped: {}", error.message)),
        }
    }
}

async fn send_all(mut outgoing: UnboundedReceiver<(Channel, Frames)>, mut senders: Senders) {
    while let Some((channel, frames)) = outgoing.recv().await {
        let mut frames = frames.into_iter();
        let mut message = ZmqMessage::from(frames.next().expect("a message has a delimiter"));
        for frame in frames {
            message.push_back(frame.into());
        }
        // It fails if the front end has gone, and another may come.
        let _ = match channel {
            Channel::Shell => senders.shell.send(message).await,
            Channel::Control => senders.control.send(message).await,
            Channel::Stdin => senders.stdin.send(message).await,
            Channel::Iopub => senders.iopub.send(message).await,
        };
    }
}

fn answer_at_once(wire: &Wire, output: &Output, request: &Message) {
    wire.announce(request, Event::Status { execution_state: State::Busy });
    let reply = sessionless_reply(output, request);
    wire.reply(request, reply.unwrap_or_else(|error| Reply::refusing(&error, None)));
    wire.announce(request, Event::Status { execution_state: State::Idle });
}

/// For the requests that do not need the session, and so may come on either channel.
pub fn sessionless_reply(output: &Output, request: &Message) -> Result<Reply> {
    Ok(match request.kind {
        Kind::KernelInfoRequest => Reply::kernel_info(),
        Kind::InterruptRequest => {
            output.interrupt();
            Reply::Ok(json!({}))
        }
        Kind::ShutdownRequest => {
            let Shutdown { restart } = request.content()?;
            output.interrupt();
            std::thread::spawn(|| {
                std::thread::sleep(LAST_WORDS);
                std::process::exit(0)
            });
            Reply::Ok(json!({ "restart": restart }))
        }
        _ => fail!("the kernel takes no `{}` on this channel", visible(&request.type_name)),
    })
}
