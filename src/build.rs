//! Lists the files of the standard library with the names that each declares, so that none is read
//! at start-up, and the sheets of the course.

use std::path::Path;
use std::{env, fs, io};

/// The top-level declarations that have a doc comment.
fn public_names(text: &str) -> Vec<&str> {
    let documented =
        text.lines().zip(text.lines().skip(1)).filter(|(above, _)| above.starts_with("##"));
    let declared = documented.filter_map(|(_, line)| {
        ["fn ", "memo fn ", "let "].iter().find_map(|word| line.strip_prefix(word))
    });
    declared.filter_map(|rest| rest.split(['(', ' ']).next()).collect()
}

/// A Rust slice with an item for each `.rec` file in a folder, in order of name.
fn table(folder: &str, item: impl Fn(&str, &str, &str) -> String) -> io::Result<String> {
    println!("cargo::rerun-if-changed={folder}");
    let mut paths: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "rec"));
    paths.sort();
    let mut items = String::new();
    for path in paths {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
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
        format!(
            "LibraryFile {{ name: {name:?}, text: {include}, names: &{:?} }},",
            public_names(text)
        )
    })?;
    fs::write(Path::new(&out).join("stdlib.rs"), stdlib)?;
    let course =
        table("examples/course", |name, include, _| format!("(\"{name}.rec\", {include}),"))?;
    fs::write(Path::new(&out).join("course.rs"), course)
}
