//! The only way to stdout and stderr. It keeps users' text harmless, and outlives a closed pipe.

mod escape;
mod progress;
mod render;

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};
use std::process::ExitCode;

use bxp_engine::diagnostic::{Code, Diagnostic};
use bxp_engine::run::Control;
use bxp_engine::run::narration::Transcript;
use parking_lot::Mutex;

pub use self::escape::harmless_json;
use self::progress::Bar;
pub use self::render::ConfigText;
use crate::interrupt;

pub struct Console {
    stdout: Mutex<Stream<Stdout>>,
    stdout_is_terminal: bool,
    bar: Bar,
}

/// A writer that keeps its first error for the end, so that no failure to print stops a conversion.
pub struct Stream<W: Write>(io::Result<BufWriter<W>>);

impl<W: Write> Stream<W> {
    pub fn new(writer: W) -> Self {
        Self(Ok(BufWriter::new(writer)))
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.attempt(|writer| writer.write_all(bytes));
    }

    fn attempt(&mut self, action: impl FnOnce(&mut BufWriter<W>) -> io::Result<()>) {
        if let Ok(Err(error)) = self.0.as_mut().map(action) {
            self.0 = Err(error);
        }
    }

    pub fn flush(&mut self) -> Result<(), &io::Error> {
        self.attempt(Write::flush);
        self.0.as_ref().map(drop)
    }
}

impl Transcript for Console {
    fn say(&self, line: impl Display) {
        Self::say(self, line);
    }
}

impl Console {
    pub fn new() -> Self {
        Self {
            stdout: Mutex::new(Stream::new(io::stdout())),
            stdout_is_terminal: io::stdout().is_terminal(),
            bar: Bar::default(),
        }
    }

    /// Prints one line on stdout. Control characters in it, line breaks too, are shown as escapes.
    pub fn say(&self, line: impl Display) {
        self.write((escape::harmless(&line.to_string()).into_owned() + "\n").as_bytes());
    }

    /// Like [`Self::say`], on stderr, for when stdout carries data.
    pub fn say_aside(&self, line: impl Display) {
        self.complain(&escape::harmless(&line.to_string()));
    }

    /// Prints bytes on stdout as they are.
    pub fn write(&self, bytes: &[u8]) {
        let mut stdout = self.stdout.lock();
        if !self.stdout_is_terminal {
            return stdout.write(bytes);
        }
        self.bar.aside(|| {
            stdout.write(bytes);
            _ = stdout.flush();
        });
    }

    /// Stdout is buffered unless it is a terminal: call this before work that may take a while.
    pub fn flush(&self) {
        _ = self.stdout.lock().flush();
    }

    /// Prints a finding on stderr, with the config's line if it is about one.
    pub fn report(&self, finding: &Diagnostic, config: Option<ConfigText<'_>>) {
        let is_coloured = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
        self.complain(&render::in_full(finding, config, is_coloured));
    }

    /// Prints text of our own on stderr.
    pub fn complain(&self, text: &str) {
        self.flush();
        self.bar.aside(|| _ = anstream::stderr().write_all([text, "\n"].concat().as_bytes()));
    }

    /// Does work that Ctrl+C cancels through `control`. If it takes long, a terminal may show a progress bar.
    pub fn watch<T>(&self, control: &Control, shows_bar: bool, work: impl FnOnce() -> T) -> T {
        interrupt::cancel_on_signals(control);
        if shows_bar { self.bar.during(control, work) } else { work() }
    }

    /// A reader that has left is no failure; any other loss of what was printed is.
    pub fn finish(self, mut exit_code: u8) -> ExitCode {
        let lost =
            self.stdout.lock().flush().err().filter(|it| it.kind() != ErrorKind::BrokenPipe).map(|error| {
                Diagnostic::error(Code::OutputUnwritable, format!("cannot write to standard output: {error}"))
            });
        if let Some(lost) = lost {
            self.report(&lost, None);
            exit_code = 1;
        }
        interrupt::pass_on_signal();
        ExitCode::from(exit_code)
    }
}
