//! The project's files, and the parts of a Markdown page that tests look at.

use std::path::{Path, PathBuf};

use pacsmith_test_support::{read, root};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// Every file of the checkout, but for what is built or fetched.
pub fn files() -> impl Iterator<Item = PathBuf> {
    let is_ours = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !["target", ".git", "vendor"].iter().any(|it| entry.file_name() == *it)
    };
    let entries = walkdir::WalkDir::new(root()).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(is_ours).map(Result::unwrap);
    entries.filter(|it| it.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

pub fn pages() -> impl Iterator<Item = PathBuf> {
    files().filter(|path| path.extension().is_some_and(|it| it == "md"))
}

pub struct Block {
    /// What follows the opening fence, such as `rust,firmware`.
    pub fence: String,
    pub code: String,
}

#[derive(Default)]
pub struct Page {
    pub blocks: Vec<Block>,
    /// Where its links and pictures lead.
    pub links: Vec<String>,
    /// The anchor that GitHub gives each heading.
    pub anchors: Vec<String>,
}

impl Page {
    pub fn read(path: &Path) -> Self {
        let (mut page, mut text) = (Self::default(), String::new());
        let mut fence = String::new();
        for event in Parser::new_ext(&read(path), Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    if let CodeBlockKind::Fenced(info) = kind {
                        fence = info.to_string();
                    }
                }
                Event::Text(part) | Event::Code(part) => text += &part,
                Event::End(TagEnd::Heading(_)) => page.add_anchor(&text),
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks
                        .push(Block { fence: std::mem::take(&mut fence), code: text.clone() });
                }
                _ => {}
            }
        }
        page
    }

    /// A heading that repeats gets a number.
    fn add_anchor(&mut self, heading: &str) {
        let is_dropped = |it: char| !it.is_alphanumeric() && !['-', '_'].contains(&it);
        let plain = heading.to_lowercase().replace(' ', "-").replace(is_dropped, "");
        let numbered = (1..).map(|number| format!("{plain}-{number}"));
        let mut choices = std::iter::once(plain.clone()).chain(numbered);
        let free = choices.find(|it| !self.anchors.contains(it));
        self.anchors.extend(free);
    }
}
