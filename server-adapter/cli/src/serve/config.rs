//! `serve --config`: a file's settings become the flags that the command line lacks, so that both are checked alike.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::parser::ValueSource;
use serde_json::Value;
use wallwalk_core::build::Blueprint;
use wallwalk_core::files;
use wallwalk_server::postgres::Database;

/// The program's arguments, with those of the file that `serve` is given, if any.
pub fn with_config(command: clap::Command) -> Result<Vec<OsString>> {
    let mut all: Vec<_> = std::env::args_os().collect();
    let matches = command.clone().ignore_errors(true).try_get_matches_from(&all).unwrap_or_default();
    let Some(("serve", given)) = matches.subcommand() else { return Ok(all) };
    let Some(file) = given.get_one::<PathBuf>("config") else { return Ok(all) };
    let (name, serve) = (file.display().to_string(), command.find_subcommand("serve").context("no command")?);
    let settings = match files::document(&name, &crate::input::read(file)?)? {
        Value::Object(settings) => settings,
        Value::Null => return Ok(all),
        _ => bail!("{name}: give each setting under its name, such as `view: 4`"),
    };
    for (key, value) in settings {
        let long = key.trim().to_lowercase().replace('_', "-");
        let known = serve.get_arguments().find(|flag| flag.get_long() == Some(&long) && long != "config");
        let flag = known
            .with_context(|| format!("{name}: `{key}` is no setting; `wallwalk serve --help` lists them"))?;
        if given.value_source(flag.get_id().as_str()) != Some(ValueSource::CommandLine) {
            let folder = file.parent().unwrap_or(Path::new(""));
            all.extend(as_flags(flag, &long, &value, folder).with_context(|| format!("{name}: `{key}`"))?);
        }
    }
    match command.try_get_matches_from(&all) {
        Err(cause) if cause.use_stderr() => {
            bail!(
                "{name}: {}",
                cause.to_string().split("\n\n").next().unwrap_or_default().trim_start_matches("error: ")
            )
        }
        _ => Ok(all),
    }
}

/// A path in the file counts from the file's own `folder`.
fn as_flags(flag: &clap::Arg, long: &str, value: &Value, folder: &Path) -> Result<Vec<OsString>> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if !flag.get_action().takes_values() {
        let is_on = !value.is_null() && text(value).to_lowercase().parse().context("give true or false")?;
        return Ok(Vec::from_iter(is_on.then(|| format!("--{long}").into())));
    }
    let values: Vec<_> = match value {
        Value::Null => Vec::new(),
        Value::Array(pair) if long == "spawn" => vec![pair.iter().map(text).collect::<Vec<_>>().join(",")],
        Value::Array(all) => all.iter().map(text).collect(),
        Value::Object(all) => all.iter().map(|(key, value)| format!("{key}={}", text(value))).collect(),
        one => vec![text(one)],
    };
    let is_path = flag.get_value_names().is_some_and(|names| names == ["FILE"] || names == ["DIR"]);
    let whole = |value: String| {
        let is_shipped = long == "blueprint" && Blueprint::shipped(&value).is_ok();
        let is_url = Database::is_url(&value);
        let mut whole = OsString::from(format!("--{long}="));
        whole.push(if is_path && !is_shipped && !is_url { folder.join(value) } else { value.into() });
        whole
    };
    Ok(values.into_iter().map(whole).collect())
}
