//! A progress bar on stderr, for runs that take long enough to need one.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use bxp_engine::run::{Control, Progress};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use parking_lot::Mutex;

const SHOWN_AFTER: Duration = Duration::from_millis(400);
const REDRAWN_EVERY: Duration = Duration::from_millis(100);
const WITH_LENGTH: &str = "{wide_bar} {percent:>3}%  {msg}  {eta} left";
/// How long a sheet or an archive's member is as text is not known beforehand.
const WITHOUT_LENGTH: &str = "{spinner} {bytes}  {msg}";

#[derive(Default)]
pub struct Bar(Mutex<Option<ProgressBar>>);

impl Bar {
    pub fn during<T>(&self, control: &Control, work: impl FnOnce() -> T) -> T {
        if !io::stderr().is_terminal() {
            return work();
        }
        thread::scope(|scope| {
            let (_working, finished) = mpsc::channel::<()>();
            // The work does not depend on this thread's starting.
            _ = thread::Builder::new().spawn_scoped(scope, move || {
                let mut pause = SHOWN_AFTER;
                while finished.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    self.draw(control.progress());
                    pause = REDRAWN_EVERY;
                }
                self.0.lock().take().inspect(ProgressBar::finish_and_clear);
            });
            work()
        })
    }

    fn draw(&self, progress: Progress) {
        let mut shown = self.0.lock();
        let bar = shown.get_or_insert_with(ProgressBar::no_length);
        if bar.length() != Some(progress.bytes_expected) || progress.bytes_read < bar.position() {
            let template = if progress.bytes_expected > 0 { WITH_LENGTH } else { WITHOUT_LENGTH };
            bar.set_style(ProgressStyle::with_template(template).expect("both templates are valid"));
            bar.set_length(progress.bytes_expected);
            bar.reset_eta();
        }
        bar.set_position(progress.bytes_read);
        bar.set_message(format!("{} records", HumanCount(progress.records)));
        bar.tick();
    }

    /// Takes the bar off the screen while something is printed.
    pub fn aside(&self, print: impl FnOnce()) {
        match &*self.0.lock() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}
