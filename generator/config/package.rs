//! What `pacsmith.toml` says about the crate as a package.

use serde::{Deserialize, Serialize};

/// A name that cargo takes for a package.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct CrateName(String);

impl TryFrom<String> for CrateName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_valid = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        if is_valid {
            return Ok(Self(name));
        }
        Err(format!(
            "{name:?} is no crate name: begin with a letter, then use letters, digits, - and _"
        ))
    }
}

impl From<CrateName> for String {
    fn from(name: CrateName) -> Self {
        name.0
    }
}

/// The name of a module that the user writes.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct ModuleName(pub String);

impl TryFrom<String> for ModuleName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_plain = name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'));
        match is_plain && syn::parse_str::<syn::Ident>(&name).is_ok() && name != "gen" {
            true => Ok(Self(name)),
            false => {
                Err(format!("{name:?} is no module name: for src/pin_ext.rs, write \"pin_ext\""))
            }
        }
    }
}

/// `[package]`: keys of the manifest, as cargo names them.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct PackageConfig {
    #[serde(skip_serializing)]
    pub name: Option<CrateName>,
    #[serde(skip_serializing)]
    pub version: Option<semver::Version>,
    authors: Option<Vec<String>>,
    description: Option<String>,
    documentation: Option<String>,
    homepage: Option<String>,
    repository: Option<String>,
    readme: Option<String>,
    #[serde(alias = "licence")]
    license: Option<String>,
    #[serde(alias = "licence-file")]
    license_file: Option<String>,
    keywords: Option<Vec<String>>,
    categories: Option<Vec<String>>,
    exclude: Option<Vec<String>>,
    publish: Option<toml::Value>,
}
