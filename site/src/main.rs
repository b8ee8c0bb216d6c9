//! Builds the board as a folder that any file host can serve.
//!
//! `cargo run --package seriatim-site FOLDER`

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use walkdir::WalkDir;
use wasm_bindgen_cli_support::Bindgen;

const HERE: &str = env!("CARGO_MANIFEST_DIR");
const TARGET: &str = "wasm32-unknown-unknown";

/// A file host sends no policy of ours, so the page carries it. It is the server's, with what the workers need.
const HEAD: &str = r#"<meta http-equiv="content-security-policy"
  content="default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'">
<link rel="manifest" href="manifest.json">
"#;

/// The contents of each file, by its path in the site.
type Files = BTreeMap<String, Vec<u8>>;

fn main() -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).context("name the folder to write the site to")?);
    let is_free = folder.read_dir().map_or(true, |mut files| files.next().is_none());
    ensure!(is_free || folder.join("solver_bg.wasm").exists(), "{} holds other files", folder.display());

    // The site's own files take the place of the server's files of the same name.
    let mut files = read_folder(&Path::new(HERE).join("../src/web/page"))?;
    files.extend(read_folder(&Path::new(HERE).join("page"))?);
    files.retain(|name, _| !name.starts_with("report/") && !name.ends_with(".ts"));
    let page = String::from_utf8(files["index.html"].clone())?;
    files.insert("index.html".into(), page.replacen("<title>", &format!("{HEAD}<title>"), 1).into());

    let mut solver =
        Bindgen::new().input_path(build_solver()?).web(true)?.remove_name_section(true).generate_output()?;
    files.insert("solver.js".into(), solver.js().into());
    files.insert("solver_bg.wasm".into(), solver.wasm_mut().emit_wasm());

    // A browser takes up a new version when this list changes.
    let mut version = DefaultHasher::new();
    files.hash(&mut version);
    let list = json!({"version": version.finish().to_string(), "files": Vec::from_iter(files.keys())});
    files.insert("offline-files.js".into(), format!("const SITE = {list:#};\n").into());

    for (name, bytes) in files {
        let path = folder.join(name);
        let write =
            || fs::create_dir_all(path.parent().unwrap_or(&folder)).and_then(|()| fs::write(&path, bytes));
        write().with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!("The site is in {}.", folder.display());
    Ok(())
}

fn read_folder(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for entry in WalkDir::new(folder) {
        let path = entry?.into_path();
        if path.is_file() {
            files.insert(path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/"), fs::read(&path)?);
        }
    }
    Ok(files)
}

/// Compiles this package's library, and gives the path of the module.
fn build_solver() -> Result<PathBuf> {
    let built = Command::new(env!("CARGO"))
        .current_dir(HERE)
        .args(["rustc", "--lib", "--release", "--locked", "--target", TARGET])
        .arg("--message-format=json-render-diagnostics")
        // The search recurses once for each ply.
        .args(["--", "-Clink-arg=-zstack-size=16777216"])
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(built.status.success(), "the solver did not compile. Is the target {TARGET} installed?");
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>().flatten();
    let mut paths = messages.filter_map(|message| message["filenames"][0].as_str().map(PathBuf::from));
    paths.find(|path| path.ends_with("solver.wasm")).context("Cargo named no module")
}
