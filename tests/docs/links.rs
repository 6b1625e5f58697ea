//! Links between the pages, and the names of pages in code, messages and generated crates.

use std::path::{Path, PathBuf};

use pacsmith_test_support::{root, scratch, write};

use super::markdown::{Page, files, pages};

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let has_anchor = || Page::read(&target).anchors.iter().any(|it| it == anchor);
    target.exists() && (anchor.is_empty() || (target.is_file() && has_anchor()))
}

fn broken_links(page: &Path) -> Vec<String> {
    let links = Page::read(page).links.into_iter();
    links.filter(|link| !link.contains("://") && !leads_somewhere(page, link)).collect()
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let mut broken = Vec::new();
    // That one becomes a generated crate's front page, where rustdoc resolves its links.
    for page in pages().filter(|page| !page.ends_with("templates/overview.md")) {
        broken.extend(broken_links(&page).iter().map(|it| format!("{}: {it}", page.display())));
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn a_planted_link_is_found() {
    let page = scratch("docs-links").join("page.md");
    let text = "# A page\n\n```sh\n# A remark\n```\n\n## The `--all` flag, [in CI](page.md)\n\n## A page\n\n\
        [a](#a-page) [b](page.md#the---all-flag-in-ci) [c](#a-page-1) `[no link](code.md)`\n\n\
        [d](other.md) [e](#a-remark) [f](page.md#a) [g](other.md#a-page) [h](#a-page-2) ![i](gone.png) [j]\n\n\
        | A table |\n|---|\n| [k](cell.md) |\n\n[j]: defined.md\n";
    write(&page, text);
    assert_eq!(
        broken_links(&page).join(" "),
        "other.md #a-remark page.md#a other.md#a-page #a-page-2 gone.png defined.md cell.md"
    );
}

/// Each path of a page in a text, with its anchor.
fn named_pages(text: &str) -> Vec<&str> {
    let words = text.split(|it: char| !it.is_alphanumeric() && !"/.#-_".contains(it));
    let paths = words.filter_map(|word| Some(word[word.find("docs/")?..].trim_end_matches('.')));
    paths.filter(|path| path.contains(".md")).collect()
}

/// Messages and generated crates get their text from these files, and generated-pac/ is among them.
#[test]
fn every_page_that_another_file_names_exists() {
    let (readme, mut named, mut broken) = (root().join("README.md"), 0, Vec::new());
    // What a release has stored is never edited.
    let is_stored = |file: &Path| {
        let rest = file.strip_prefix(root().join("tests/release"));
        rest.is_ok_and(|it| it.to_string_lossy().starts_with(|first: char| first.is_ascii_digit()))
    };
    for file in files().filter(|file| !is_stored(file)) {
        let Ok(text) = std::fs::read_to_string(&file) else { continue };
        for path in named_pages(&text) {
            named += 1;
            if !leads_somewhere(&readme, path) {
                broken.push(format!("{}: {path}", file.display()));
            }
        }
    }
    assert!(named > 0 && broken.is_empty(), "{}", broken.join("\n"));
    let message = "see `docs/ci.md#other-ci-systems`, or docs/ci.md.";
    assert_eq!(named_pages(message), ["docs/ci.md#other-ci-systems", "docs/ci.md"]);
}

/// The pages of a folder, after checking that `index` links to each.
fn listed(folder: &str, index: &str) -> Vec<PathBuf> {
    let index = root().join(index);
    let links = Page::read(&index).links;
    let targets = links.iter().filter_map(|link| link.split('#').next());
    let targets = Vec::from_iter(targets.map(|file| index.with_file_name(file)));
    let found = Vec::from_iter(pages().filter(|page| page.parent() == Some(&root().join(folder))));
    assert!(!found.is_empty(), "{folder} has no pages");
    for page in found.iter().filter(|page| **page != index) {
        assert!(targets.contains(page), "{} does not list {}", index.display(), page.display());
    }
    found
}

#[test]
fn the_readme_lists_every_guide_and_there_are_at_most_14() {
    let guides = listed("docs", "README.md");
    assert!(guides.len() <= 14, "{guides:#?}");
}

#[test]
fn every_other_page_is_listed_for_its_readers() {
    listed("docs/reference", "docs/reference/README.md");
    listed("docs/development", "CONTRIBUTING.md");
}
