//! The titles of the S32K3's registers and fields. svd/meaning/README.md gives their source.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use pacsmith_test_support::root;

use super::table::{Key, matches, rows};
use crate::shell::Result;

/// A register's own title has an empty name for the field.
pub struct Titles(BTreeMap<Key, String>);

impl Titles {
    pub fn read(tables: &Path) -> Result<Self> {
        let all = rows(&tables.join("titles.csv"))?.into_iter();
        let all = all.map(|[kind, register, field, title]| ([kind, register, field], title));
        let mut titles = BTreeMap::from_iter(all);
        titles.retain(|[_, register, field], title| title != register && title != field);
        correct(&mut titles)?;
        renumber(&mut titles);
        Ok(Self(titles))
    }

    pub fn get(&self, kind: &str, register: &str, field: &str) -> &str {
        self.0.get(&[kind, register, field].map(str::to_owned)).map_or("", |title| title)
    }
}

/// The title of an array, from that of its first element: "Timer 0" gives "Timer n".
pub fn for_any_index(title: &str, pattern: &str) -> String {
    let is_own_number = numbers(pattern).contains(&"0");
    let mut title = pieces(title);
    while let Some(at) = place_of("0", &title).filter(|_| !is_own_number) {
        title[at] = "n";
    }
    title.concat()
}

fn correct(titles: &mut BTreeMap<Key, String>) -> Result {
    let path = root().join("svd/meaning/title-corrections.csv");
    for [kind, register, field, wrong, right, _] in rows(&path)? {
        let (applies, mut is_used) = (matches([&kind, &register, &field]), false);
        for (_, title) in titles.iter_mut().filter(|(key, it)| it.contains(&wrong) && applies(key))
        {
            (*title, is_used) = (title.replace(&wrong, &right), true);
        }
        if !is_used {
            return Err(format!("{}: no title of {register} has `{wrong}`", path.display()).into());
        }
    }
    Ok(())
}

/// Where numbered registers share a title that has the first one's numbers, each gets its own.
fn renumber(titles: &mut BTreeMap<Key, String>) {
    let mut runs = HashMap::<_, Vec<_>>::new();
    for ([kind, path, _], title) in titles.iter_mut().filter(|([.., field], _)| field.is_empty()) {
        let name = path.rsplit('.').next().unwrap_or_default();
        let run = runs.entry((kind, name.replace(char::is_numeric, ""), title.clone()));
        run.or_default().push((numbers(name), title));
    }
    for ((_, _, shared), mut run) in runs {
        run.sort_by_key(|(own, _)| Vec::from_iter(own.iter().map(|it| (it.len(), *it))));
        let first = run[0].0.clone();
        for (own, title) in run {
            let (mut unseen, mut new) = (pieces(&shared), pieces(&shared));
            for (first, own) in first.iter().zip(own) {
                if let Some(at) = place_of(first, &unseen) {
                    (unseen[at], new[at]) = ("", own);
                }
            }
            *title = new.concat();
        }
    }
}

/// Where a title has this number, before any range of bits.
fn place_of(number: &str, title: &[&str]) -> Option<usize> {
    title.iter().take_while(|piece| !piece.contains('[')).position(|piece| *piece == number)
}

/// The runs of digits, and the text between them.
fn pieces(text: &str) -> Vec<&str> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.flat_map(std::str::from_utf8).collect()
}

fn is_number(piece: &str) -> bool {
    piece.starts_with(|c: char| c.is_ascii_digit())
}

pub fn numbers(text: &str) -> Vec<&str> {
    pieces(text).into_iter().filter(|piece| is_number(piece)).collect()
}
