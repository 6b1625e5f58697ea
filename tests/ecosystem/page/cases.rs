//! `cases.toml`, on the command line and on the page.

use std::collections::BTreeSet;

use pacsmith_test_support::{pacsmith, run};
use serde::Deserialize;
use serde_json::json;

use super::browser::Browser;
use super::toy_svd;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cases {
    search: Vec<Search>,
    number: Vec<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    text: String,
    finds: Vec<String>,
    says: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Number {
    register: String,
    text: String,
    is: Option<String>,
    says: Option<String>,
}

fn cases() -> Cases {
    toml::from_str(include_str!("cases.toml")).unwrap()
}

/// The names in a map's rows of these kinds.
fn subjects(csv: &str, kinds: &[&str]) -> BTreeSet<String> {
    let rows = csv.lines().map(|line| Vec::from_iter(line.split(',')));
    let rows = rows.filter(|row| kinds.contains(&row[0]));
    rows.map(|row| row[1..4].join(".").trim_matches('.').to_owned()).collect()
}

#[test]
fn the_command_line_finds_and_reads_each() {
    let map = |filter: &[&str]| run(pacsmith!("map", toy_svd(), "--format=csv").args(filter));
    let whole = subjects(&map(&[]).succeeded().stdout, &["address", "mask"]);
    let Cases { search, number } = cases();
    for Search { text, finds, says } in search {
        let ran = map(&[&text]);
        if says.is_some() || finds.is_empty() {
            let ran = ran.exited(2).said(says.as_deref().unwrap_or("nothing in TOY matches"));
            finds.iter().fold(ran, |ran, name| ran.said(name));
            continue;
        }
        // A map also has what lies within the things that it finds, and the register of a field.
        let csv = ran.succeeded().stdout;
        let is_within =
            |inner: &str, outer: &str| format!("{inner}.").starts_with(&format!("{outer}."));
        let is_due =
            |it: &&String| finds.iter().any(|name| is_within(it, name) || is_within(name, it));
        let due = BTreeSet::from_iter(whole.iter().filter(is_due).cloned());
        assert_eq!(subjects(&csv, &["address", "mask"]), due, "{text}");
        let all = subjects(&csv, &["base", "address", "mask", "irq"]);
        assert!(finds.iter().all(|name| all.contains(name)), "{text}: {csv}");
    }
    for Number { register, text, is, says } in number {
        let value = format!("--value={text}");
        let ran = run(pacsmith!("decode", toy_svd(), "--register", &register, value));
        match is {
            Some(is) => ran.succeeded().printed(&format!("{register} = {is} ")),
            None => ran.exited(2).said(&says.unwrap()),
        };
    }
}

/// Types, and gives what the expression then has. One call for both saves waiting for the screen.
fn typed(browser: &mut Browser, id: &str, text: &str, expression: &str) -> serde_json::Value {
    browser.ask(&format!(
        "{{ const box = document.getElementById('{id}'); box.value = {}; \
         box.dispatchEvent(new Event('input')); \
         const all = (selector) => [...document.querySelectorAll(selector)]; return {expression}; }}",
        json!(text)
    ))
}

pub fn the_page_finds_and_reads_each(browser: &mut Browser) {
    let Cases { search, number } = cases();
    for Search { text, finds, says } in search {
        let names = "[all('.named a').map((it) => it.firstChild.data), all('#count.warning')[0]?.innerText]";
        let found = typed(browser, "search", &text, names);
        assert_eq!(found[0], json!(finds), "{text}");
        assert_eq!(found[1].is_null(), says.is_none(), "{text}");
        assert!(says.iter().all(|it| found[1].as_str().unwrap().contains(it)), "{text}: {found}");

        browser.follow(&text);
        let shown = browser.texts("main h2, .marked th, main > p + .items a");
        match &finds[..] {
            // The view of a field is its register's, with that field marked.
            [only] if shown.len() > 1 && only.contains('.') => {
                assert_eq!(format!("{}.{}", shown[0], shown[1].lines().next().unwrap()), *only);
            }
            [only] => assert_eq!(shown[0], *only),
            several => assert_eq!(shown, several, "{text}"),
        }
    }
    let mut open = String::new();
    for Number { register, text, is, says } in number {
        if register != open {
            browser.follow(&register);
            open = register;
        }
        let seen =
            "[all('.bit').map((it) => it.innerText).join(''), all('#remark .error')[0]?.innerText]";
        let seen = typed(browser, "value", &text, seen);
        let bits = u64::from_str_radix(seen[0].as_str().unwrap(), 2).ok();
        assert_eq!(bits, is.map(|it| u64::from_str_radix(&it[2..], 16).unwrap()), "{text}");
        assert_eq!(seen[1].is_null(), says.is_none(), "{text}");
        assert!(says.iter().all(|it| seen[1].as_str().unwrap().contains(it)), "{text}: {seen}");
    }
}
