//! Files into the window and out of it, where a web view does less than a browser.

use std::path::PathBuf;
use std::{env, thread};

use wry::{DragDropEvent, WebViewBuilder};

use crate::App;
use crate::events::Event;
use crate::imports::Upload;
use crate::workspace::unused_name;

pub fn with_transfers<'a>(builder: WebViewBuilder<'a>, app: &App) -> WebViewBuilder<'a> {
    let (app, events) = (app.clone(), app.events.clone());
    let builder = builder
        .with_download_started_handler(|_, path| {
            // Without a downloads folder, the web view would write wherever the app was started.
            if path.parent() == env::current_dir().ok().as_deref()
                && let Some(home) = env::home_dir()
            {
                let extension = format!(".{}", path.extension().unwrap_or_default().display());
                *path =
                    unused_name(&home, &path.file_stem().unwrap_or_default().to_string_lossy(), &extension);
            }
            true
        })
        .with_download_completed_handler(move |_, path, succeeded| {
            events.send(Event::Downloaded(succeeded.then(|| path.unwrap_or_else(|| "Downloads".into()))));
        });
    // WebKitGTK keeps dropped files from the page.
    if cfg!(target_os = "linux") {
        return builder.with_drag_drop_handler(move |event| match event {
            // A dragged link comes as a path too.
            DragDropEvent::Drop { paths, .. } if paths.iter().any(|path| path.is_absolute()) => {
                import(app.clone(), paths);
                true
            }
            _ => false,
        });
    }
    builder
}

fn import(app: App, paths: Vec<PathBuf>) {
    thread::spawn(move || {
        let added = Upload::copies_of(&paths, &app.workspace).and_then(|uploads| app.imports.add(uploads));
        app.events.send(Event::Dropped(added.err().map(|refusal| refusal.to_string())));
    });
}
