//! The app's own window: a web view on the editor's pages.

use tao::dpi::LogicalSize;
use tao::event::{Event, WindowEvent};
use tao::event_loop::{ControlFlow, EventLoop, EventLoopBuilder};
use tao::platform::run_return::EventLoopExtRunReturn;
use tao::window::{UserAttentionType, Window, WindowBuilder};
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use wry::{NewWindowResponse, WebContext, WebView, WebViewBuilder};

use super::transfers::with_transfers;
use crate::App;
use crate::command::Exit;
use crate::screen::WindowRequest;

/// With NVIDIA's driver, WebKitGTK's usual renderer aborts or leaves the window white. Other drivers need it, and
/// whoever has set the variable has decided.
///
/// Call it while the process has one thread.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "WebKit takes this setting only from the environment")]
pub fn avoid_faulty_renderer() {
    const VARIABLE: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
    let has_nvidia =
        ["/sys/module/nvidia", "/proc/driver/nvidia"].iter().any(|sign| std::path::Path::new(sign).exists());
    if has_nvidia && std::env::var_os(VARIABLE).is_none() {
        // SAFETY: there is no other thread yet that could be reading the environment.
        unsafe { std::env::set_var(VARIABLE, "1") };
    }
}

/// Returns when the app closes, or at once with false when there is no window to be had.
pub fn show(app: &App, runtime: &Handle) -> bool {
    // Without a display, tao would panic.
    #[cfg(target_os = "linux")]
    if gtk::init().is_err() {
        return false;
    }
    let mut event_loop = EventLoopBuilder::with_user_event().build();
    #[cfg(target_os = "macos")]
    let _menu = set_menu(event_loop.create_proxy());
    // WebView2 would keep its files beside the program, where it may not be allowed to write.
    let mut context = WebContext::new(crate::private::folder().ok().filter(|_| cfg!(windows)));
    let (window, view) = match build(app, &event_loop, &mut context) {
        Ok(parts) => parts,
        Err(error) => {
            super::say(format_args!("cannot open a window: {error}"));
            return false;
        }
    };
    let proxy = event_loop.create_proxy();
    app.screen.attach_window(Box::new(move |request| drop(proxy.send_event(request))));
    // The window is somebody to ask even while its page loads.
    let _audience = app.events.watch();
    runtime.spawn(follow(app.clone()));
    let mut quitting: Option<JoinHandle<()>> = None;
    event_loop.run_return(|event, _, flow| {
        *flow = ControlFlow::Wait;
        match event {
            Event::WindowEvent { event: WindowEvent::CloseRequested, .. }
            | Event::UserEvent(WindowRequest::Quit) => {
                quitting = Some(runtime.spawn(quit(app.clone(), quitting.take())));
            }
            Event::UserEvent(WindowRequest::Raise) => {
                window.set_minimized(false);
                window.set_focus();
            }
            Event::UserEvent(WindowRequest::Attention) if !window.is_focused() => {
                window.request_user_attention(Some(UserAttentionType::Informational));
            }
            Event::UserEvent(WindowRequest::Title(title)) => window.set_title(&title),
            Event::UserEvent(WindowRequest::Snapshot(reply)) => photograph(&view, reply),
            Event::UserEvent(WindowRequest::Close) => *flow = ControlFlow::Exit,
            _ => {}
        }
    });
    true
}

fn build(
    app: &App,
    event_loop: &EventLoop<WindowRequest>,
    context: &mut WebContext,
) -> Result<(Window, WebView), Box<dyn std::error::Error>> {
    let window = WindowBuilder::new()
        .with_title("BXP")
        .with_inner_size(LogicalSize::new(1360, 860))
        .with_min_inner_size(LogicalSize::new(800, 500))
        .build(event_loop)?;
    let own = app.clone();
    let builder = with_transfers(WebViewBuilder::new_with_web_context(context), app)
        .with_incognito(true)
        .with_clipboard(true)
        .with_navigation_handler(move |url| {
            let stays = url.starts_with(&format!("{}/", own.listener.status().url()));
            if !stays {
                open_in_browser(&url);
            }
            stays
        })
        .with_new_window_req_handler(|url, _| {
            open_in_browser(&url);
            NewWindowResponse::Deny
        });
    #[cfg(target_os = "linux")]
    let view = {
        use tao::platform::unix::WindowExtUnix;
        use wry::WebViewBuilderExtUnix;
        let view = builder.build_gtk(window.default_vbox().ok_or("the window has no content area")?)?;
        draw_plainly_without_gpu(&view);
        view
    };
    #[cfg(not(target_os = "linux"))]
    let view = builder.build(&window)?;
    // Only now: a page whose way of drawing changes after it has begun to load gets no wheel events.
    view.load_url(&app.new_link())?;
    Ok((window, view))
}

/// WebKit would emulate a GPU, which takes 150 MB more and makes the page lag.
#[cfg(target_os = "linux")]
fn draw_plainly_without_gpu(view: &WebView) {
    use webkit2gtk::{HardwareAccelerationPolicy, SettingsExt, WebViewExt};
    use wry::WebViewExtUnix;

    if let Some(settings) = view.webview().settings().filter(|_| !std::path::Path::new("/dev/dri").exists()) {
        settings.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never);
    }
}

/// On macOS, the shortcuts of text fields and Cmd+Q work only through a menu.
#[cfg(target_os = "macos")]
fn set_menu(window: tao::event_loop::EventLoopProxy<WindowRequest>) -> muda::Result<muda::Menu> {
    use muda::{Menu, MenuEvent, MenuItem, PredefinedMenuItem as Item, Submenu};

    // The system's own Quit would end the process without asking about unsaved edits.
    let quit = MenuItem::with_id("quit", "Quit BXP", true, "Cmd+KeyQ".parse().ok());
    let window = parking_lot::Mutex::new(window);
    MenuEvent::set_event_handler(Some(std::sync::Arc::new(move |event: MenuEvent| {
        if event.id.0 == "quit" {
            let _ = window.lock().send_event(WindowRequest::Quit);
        }
    })));
    let app = Submenu::with_items("BXP", true, &[&Item::hide(None), &Item::close_window(None), &quit])?;
    let (undo, redo, line) = (Item::undo(None), Item::redo(None), Item::separator());
    let (cut, copy, paste, all) =
        (Item::cut(None), Item::copy(None), Item::paste(None), Item::select_all(None));
    let edit = Submenu::with_items("Edit", true, &[&undo, &redo, &line, &cut, &copy, &paste, &all])?;
    Menu::with_items(&[&app, &edit]).inspect(Menu::init_for_nsapp)
}

fn open_in_browser(url: &str) {
    if ["http://", "https://"].iter().any(|scheme| url.starts_with(scheme))
        && let Err(error) = open::that_detached(url)
    {
        super::say(format_args!("cannot open {url}: {error}"));
    }
}

/// Keeps the title current, and closes the window with the app.
async fn follow(app: App) {
    loop {
        let snapshot = app.workspace.snapshot();
        app.screen.tell_window(WindowRequest::Title(snapshot.title()));
        if app.closing.run_until_cancelled(app.workspace.changed_since(&snapshot)).await.is_none() {
            app.screen.tell_window(WindowRequest::Close);
            return;
        }
    }
}

/// Asks before dropping edits. Closing again while the question stands, as one would if the page had
/// hung, ends the app and keeps the edits for the next start.
async fn quit(app: App, earlier: Option<JoinHandle<()>>) {
    if earlier.is_some_and(|earlier| !earlier.is_finished()) {
        app.closing.cancel();
    } else {
        // A refusal leaves the window open, which says it all.
        let _ = app.execute(Exit {}).await;
    }
}

#[cfg(target_os = "linux")]
fn photograph(view: &WebView, reply: oneshot::Sender<Vec<u8>>) {
    use webkit2gtk::{SnapshotOptions, SnapshotRegion, WebViewExt};
    use wry::WebViewExtUnix;

    let uncancellable = None::<&gtk::gio::Cancellable>;
    view.webview().snapshot(SnapshotRegion::Visible, SnapshotOptions::NONE, uncancellable, |surface| {
        let mut png = Vec::new();
        if surface.is_ok_and(|surface: cairo::Surface| surface.write_to_png(&mut png).is_ok()) {
            let _ = reply.send(png);
        }
    });
}

/// The page in the window draws itself instead.
#[cfg(not(target_os = "linux"))]
fn photograph(_view: &WebView, _reply: oneshot::Sender<Vec<u8>>) {}
