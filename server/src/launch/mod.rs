//! From the command line to a running app, and to its end.

mod handover;
#[cfg(feature = "window")]
mod transfers;
#[cfg(feature = "window")]
mod window;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use crate::App;
use crate::command::OpenConfig;
use crate::events::Event;

/// The longest that the last answers and events may take to get out before the process ends.
const FAREWELL: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Options {
    /// The config to open [default: the one that was open last]
    config: Option<PathBuf>,
    /// The book's folder, if it is not BXP/book in your home folder
    #[arg(long, value_name = "DIR")]
    book: Option<PathBuf>,
    /// Start a new app on this port, even if one is running. 0 takes any free port [default: 7717]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Open in the browser, not in a window
    #[arg(long)]
    browser: bool,
    /// Open nothing: print the editor's link
    #[arg(long, conflicts_with = "browser")]
    no_open: bool,
}

impl Options {
    fn wants_window(&self) -> bool {
        !self.browser && !self.no_open
    }
}

pub fn start(options: Options) -> ExitCode {
    run(&options).map_or_else(
        |error| {
            say(format_args!("error: {error}"));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(options: &Options) -> io::Result<()> {
    #[cfg(all(feature = "window", target_os = "linux"))]
    if options.wants_window() {
        window::avoid_faulty_renderer();
    }
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    if options.port.is_none() && runtime.block_on(handover::to_running_app(options))? {
        return Ok(());
    }
    let app = App::new(crate::private::prepare()?, options.port)?;
    let outcome = runtime.block_on(serve(&app, options)).map(|()| {
        #[cfg(feature = "window")]
        let shown = options.wants_window() && window::show(&app, runtime.handle());
        #[cfg(not(feature = "window"))]
        let shown = false;
        if !shown {
            if offer_link(&app.new_link(), options) {
                app.events.expect_page();
            }
            runtime.block_on(app.closing.cancelled());
        }
    });
    app.registration.withdraw();
    app.events.send(Event::Closing);
    app.workspace.wind_down();
    let _ = runtime.block_on(async { tokio::time::timeout(FAREWELL, app.listener.finish()).await });
    runtime.shutdown_background();
    outcome
}

async fn serve(app: &App, options: &Options) -> io::Result<()> {
    close_on_signals(app)?;
    match &options.book {
        Some(folder) => app.imports.open_book(folder).map_err(io::Error::other)?,
        None => app.imports.move_tickers(),
    }
    // Whoever comes for the book starts on its page.
    let is_wanted =
        |path: &PathBuf| path.is_file() && options.book.is_none() && *path != app.imports.book_config();
    let last = || app.preferences.get().recent().into_iter().next().filter(is_wanted);
    if let Some(path) = options.config.clone().or_else(last)
        && let Err(refusal) = app.execute(OpenConfig { path }).await
    {
        say(refusal);
    }
    app.listener.start(crate::http::router(app.clone()), app.agent_control().address()).await?;
    let status = app.listener.status();
    if let Some(problem) = &status.problem {
        say(format_args!("{problem}; listening on {} instead", status.address));
    }
    let watched = app.clone();
    std::thread::Builder::new().name("disk".to_owned()).spawn(move || watched.workspace.watch_disk())?;
    let watched = app.clone();
    std::thread::Builder::new().name("book".to_owned()).spawn(move || watched.imports.watch_book())?;
    Ok(())
}

/// Unsaved edits stay in the stored draft, and are offered at the next start.
fn close_on_signals(app: &App) -> io::Result<()> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal)
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()];
    for signal in signals {
        let (mut signal, closing) = (signal?, app.closing.clone());
        tokio::spawn(async move {
            signal.recv().await;
            closing.cancel();
        });
    }
    Ok(())
}

/// Prints the link, and opens it unless told not to. True if a browser is on its way.
fn offer_link(link: &str, options: &Options) -> bool {
    // Whoever started the app need not read its output.
    let _ = writeln!(io::stdout(), "{link}");
    // With no display, the opener would start a text browser on this terminal and use up the link.
    let can_open = options.browser || has_display();
    let opened = !options.no_open && can_open && open::that_detached(link).is_ok();
    if !options.no_open && !opened {
        say("no browser could be opened; open the link in one");
    }
    opened
}

pub(crate) fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"].into_iter().any(is_set)
}

fn say(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "bxp-gui: {message}");
}
