//! A scratch folder with a config, and the real binary run in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_bxp-cli");
/// Output columns: each a header and its expression.
pub type Cells<'a> = &'a [(&'a str, &'a str)];
pub const A: Cells<'_> = &[("a", "[A]")];
pub const AB: Cells<'_> = &[("a", "[A]"), ("b", "[B]")];

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// An entry of `conversion_templates`. Unless `keys` say otherwise, it turns `.csv` into `.out`.
pub fn template(id: &str, keys: &str, cells: Cells<'_>) -> String {
    let defaults = [("file_pattern_in", ".csv"), ("file_pattern_out", ".out")]
        .map(|(key, value)| if keys.contains(key) { String::new() } else { format!("{key}: {value:?}, ") });
    let variables: String = cells.iter().map(|(name, source)| format!("\"${name}\": {source:?}, ")).collect();
    let columns: String = cells.iter().map(|(name, _)| format!("{name:?}: \"${name}\", ")).collect();
    format!(
        "{id}: {{ {}\ninput_schema: {{ {variables}}},\noutput_schema: {{ {columns}}},\n{keys} }},\n",
        defaults.concat()
    )
}

/// Runs the template `t` on one input, `in.csv`.
pub fn convert(keys: &str, cells: Cells<'_>, input: impl AsRef<[u8]>) -> Ran {
    Folder::with(keys, cells).file("in.csv", input).run(&[])
}

pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(keys: &str, cells: Cells<'_>) -> Self {
        Self::with_templates(&[template("t", keys, cells)])
    }

    pub fn with_templates(templates: &[String]) -> Self {
        Self::empty()
            .file("bxp-cli.json", format!("{{ conversion_templates: {{\n{}}} }}\n", templates.concat()))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// What is in it beside the config, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("")).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| name != "bxp-cli.json");
        names.sort();
        names
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .env("TERM", "xterm")
            .env("HOME", self.path("home"));
        for variable in ["BXP_METRICS", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_command(self.command(BINARY).args(arguments))
    }

    pub fn run_command(&self, command: &mut Command) -> Ran {
        let ended = command.output().unwrap();
        let [stdout, stderr] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: ended.status.code(), stdout, stderr, output: fs::read(self.path("in.out")).ok() }
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// `in.out`, afterwards.
    pub output: Option<Vec<u8>>,
}

impl Ran {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn wrote(&self, output: &str) -> &Self {
        assert_eq!(
            self.output.as_deref().map(String::from_utf8_lossy).as_deref(),
            Some(output),
            "{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn wrote_nothing(&self) -> &Self {
        assert_eq!(self.output, None);
        self
    }

    #[track_caller]
    pub fn prints(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    /// Stderr has a finding of that severity which holds all the `pieces`.
    #[track_caller]
    pub fn reports(&self, severity: &str, pieces: &[&str]) -> &Self {
        let mut findings: Vec<String> = Vec::new();
        for line in self.stderr.split_inclusive('\n') {
            match findings.last_mut() {
                Some(finding) if line.starts_with("help: ") || !line.starts_with(char::is_alphabetic) => {
                    finding.push_str(line)
                }
                _ => findings.push(line.to_owned()),
            }
        }
        let is_it = |finding: &String| {
            finding.starts_with(severity) && pieces.iter().all(|piece| finding.contains(piece))
        };
        assert!(findings.iter().any(is_it), "no {severity} with {pieces:?} in:\n{}", self.stderr);
        self
    }

    /// Exit 0, and not even a note.
    #[track_caller]
    pub fn is_clean(&self) -> &Self {
        assert_eq!(self.stderr, "");
        self.exits(0)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
