//! Running the program.
#![allow(dead_code, reason = "each test program uses a part")]

use serde_json::Value;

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

pub fn run(command: &str, args: &[&str], input: impl Into<Vec<u8>>) -> Run {
    let output = assert_cmd::Command::new(env!("CARGO_BIN_EXE_seriatim"))
        .arg(command)
        .args(args)
        .write_stdin(input)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}
