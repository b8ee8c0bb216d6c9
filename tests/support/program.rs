//! Running the program.
#![allow(dead_code, reason = "each test program uses a part")]

use std::path::Path;
use std::process::Output;

use serde_json::Value;
use sha2::{Digest, Sha256};

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn column(&self, field: &str) -> Value {
        self.json().iter().map(|report| report[field].clone()).collect()
    }
}

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_seriatim");

impl Run {
    pub fn of(output: Output) -> Run {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().unwrap_or_else(|| panic!("{output:?}"));
        Run { status, out: text(output.stdout), err: text(output.stderr) }
    }

    /// The status, the output without its times and nodes, and the errors.
    pub fn answer(&self) -> (i32, String, &str) {
        let steady = |row: &str| match (row.rfind(",\"seconds\":"), row.rfind(" (")) {
            (Some(end), _) => row[..end].to_string(),
            (_, Some(end)) if row.ends_with(" s)") => row[..end].into(),
            _ => row.into(),
        };
        (self.status, Vec::from_iter(self.out.lines().map(steady)).join("\n"), &self.err)
    }
}

pub fn run(command: &str, args: &[&str], input: impl Into<Vec<u8>>) -> Run {
    Run::of(
        assert_cmd::Command::new(PROGRAM)
            .env_remove("POPEYE")
            .arg(command)
            .args(args)
            .write_stdin(input)
            .output()
            .unwrap(),
    )
}

/// Runs a line of shell in a folder, with the program on the path.
pub fn shell(folder: &Path, line: &str) -> Run {
    let paths = std::env::var_os("PATH").unwrap_or_default();
    let paths =
        [Path::new(PROGRAM).parent().unwrap().into()].into_iter().chain(std::env::split_paths(&paths));
    let mut bash = assert_cmd::Command::new("bash");
    bash.args(["-c", line])
        .env_remove("POPEYE")
        .current_dir(folder)
        .env("PATH", std::env::join_paths(paths).unwrap());
    Run::of(bash.write_stdin("").output().unwrap())
}

/// The path of a file in a folder.
pub fn path(folder: &tempfile::TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().into()
}

/// The lines of a checkpoint or a shard, with the line that ends them.
pub fn with_checksum(lines: &[u8]) -> Vec<u8> {
    let sum: String = Sha256::digest(lines).iter().map(|byte| format!("{byte:02x}")).collect();
    [lines, format!("{{\"sha256\":\"{sum}\"}}\n").as_bytes()].concat()
}
