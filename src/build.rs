//! Lists the files of the standard library with the names that each declares, so that none is read
//! at start-up, and the sheets of the course.

use std::path::Path;
use std::{env, fs, io};

/// The top-level declarations that have a doc comment.
fn public_names(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for (above, line) in text.lines().zip(text.lines().skip(1)) {
        let declared = ["fn ", "memo fn ", "let "].iter().find_map(|word| line.strip_prefix(word));
        if above.starts_with("##")
            && let Some(rest) = declared
        {
            names.push(rest.split_once(['(', ' ']).map_or(rest, |(name, _)| name));
        }
    }
    names
}

/// A Rust slice with an item for each `.rec` file in a folder, in order of name. `item` is given
/// the file's name without its ending, the code that embeds it, and its text.
fn table(folder: &str, item: impl Fn(&str, &str, &str) -> String) -> io::Result<String> {
    println!("cargo::rerun-if-changed={folder}");
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "rec") {
            paths.push(path);
        }
    }
    // The order of `read_dir` differs from one machine to another.
    paths.sort();
    let mut items = String::new();
    for path in paths {
        let name = path.file_stem().expect("it has an extension").to_string_lossy();
        let include = format!(
            "include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{folder}/{name}.rec\"))"
        );
        items += &item(&name, &include, &fs::read_to_string(&path)?);
    }
    Ok(format!("&[{items}]"))
}

fn main() -> io::Result<()> {
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    let stdlib = table("stdlib", |name, include, text| {
        let names = public_names(text);
        format!("LibraryFile {{ name: {name:?}, text: {include}, names: &{names:?} }},")
    })?;
    fs::write(Path::new(&out).join("stdlib.rs"), stdlib)?;
    let course =
        table("examples/course", |name, include, _| format!("(\"{name}.rec\", {include}),"))?;
    fs::write(Path::new(&out).join("course.rs"), course)
}
