//! What one concern, such as start-up or the mock, adds to the crate.

use proc_macro2::TokenStream;

#[derive(Default)]
pub struct Part {
    /// Whole files, by their path in the crate (`src/nvic.rs`, `device.x`).
    pub files: Vec<(String, Content)>,
    /// Items for the crate's root, such as `pub mod nvic;`.
    pub root: TokenStream,
    /// Parts may name the same feature: what they enable is joined, and the first text is kept.
    pub features: Vec<Feature>,
    /// Lines of the manifest's `[dependencies]`.
    pub dependencies: Vec<String>,
    /// Statements of the build script's `main`. `out`, a `&Path`, is `OUT_DIR`, which is on the
    /// linker's search path.
    pub build_script: TokenStream,
}

pub enum Content {
    /// Written as it is: a template, or a file that is not Rust.
    Text(String),
    /// The items of a Rust file, which are then formatted.
    Rust(TokenStream),
}

#[derive(Clone)]
pub struct Feature {
    pub name: String,
    /// One sentence, for the manifest, the README and the crate's docs.
    pub about: String,
    pub enables: Vec<String>,
}

impl Feature {
    pub fn new(name: &str, about: &str, enables: &[&str]) -> Self {
        let enables = enables.iter().map(|&name| name.to_owned()).collect();
        Self { name: name.to_owned(), about: about.to_owned(), enables }
    }
}

impl Part {
    pub fn add(&mut self, other: Self) {
        self.files.extend(other.files);
        self.root.extend(other.root);
        self.dependencies.extend(other.dependencies);
        self.build_script.extend(other.build_script);
        other.features.into_iter().for_each(|feature| self.add_feature(feature));
    }

    pub fn add_feature(&mut self, feature: Feature) {
        match self.features.iter_mut().find(|known| known.name == feature.name) {
            Some(known) => known.enables.extend(feature.enables),
            None => self.features.push(feature),
        }
    }

    /// The features that have something to say, as a Markdown list.
    pub fn feature_list(&self) -> impl Iterator<Item = String> {
        let described = self.features.iter().filter(|feature| !feature.about.is_empty());
        described.map(|feature| format!("- `{}`: {}", feature.name, feature.about))
    }
}
