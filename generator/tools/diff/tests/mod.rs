//! Random changes to a device, from a fixed seed: `diff` must find and class each one.

mod edits;
mod subject;

use std::cell::Cell;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{Class, Diff, Side, backstop};
use crate::model::{Device, Item};
use crate::view::surface::Surface;
use edits::Edit;
use subject::{Subject, sample, side};

fn with_dice(cases: u32, test: impl Fn(Vec<Index>)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(0x0053_2144),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&prop::collection::vec(any::<Index>(), 16), |dice| {
        test(dice);
        Ok(())
    });
    result.unwrap();
}

fn listed(diff: &Diff) -> String {
    format!("{:#?}", diff.changes)
}

/// The diff, after making sure that in neither direction does the backstop find anything.
fn explained_diff(old: &Side, new: &Side, what: &str) -> Diff {
    let [there, back] = [Diff::between(old, new), Diff::between(new, old)];
    for diff in [&there, &back] {
        let is_explained = diff.changes.iter().all(|change| change.kind != backstop::KIND);
        assert!(is_explained, "{what}:\n{}", listed(diff));
        assert!(old.files == new.files || diff.worst().is_some(), "{what} went unreported");
    }
    there
}

fn each_is_found_and_classed(edits: &[Edit]) {
    let device = sample();
    let old = side(&device).unwrap();
    for Edit { name, expected, apply } in edits {
        with_dice(12, |dice| {
            let mut changed = Subject { device: device.clone(), dice };
            let subject = apply(&mut changed).expect("the sample has a place for every change");
            let what = format!("{name} of {subject}");
            let new = side(&changed.device).unwrap_or_else(|| panic!("{what} is refused"));
            let diff = explained_diff(&old, &new, &what);
            let is_about_subject = |found: &str| {
                subject == found
                    || subject.strip_prefix(found).is_some_and(|it| it.starts_with('.'))
            };
            let is_found = diff.changes.iter().any(|change| {
                expected.contains(&(change.class, change.kind))
                    && change.items.iter().any(|item| is_about_subject(&item.subject))
            });
            let report = listed(&diff);
            assert!(is_found, "{what}: expected {expected:?} in\n{report}");
            if let [(Class::Documentation, _) | (_, "interrupt-added" | "peripheral-added")] =
                expected
            {
                assert_eq!(diff.worst(), Some(expected[0].0), "{what}:\n{report}");
            }
        });
    }
}

#[test]
fn changes_to_the_device() {
    each_is_found_and_classed(edits::OF_DEVICE);
}

#[test]
fn changes_to_a_register() {
    each_is_found_and_classed(edits::OF_REGISTERS);
}

#[test]
fn changes_to_a_field() {
    each_is_found_and_classed(edits::OF_FIELDS);
}

fn change_at_random(subject: &mut Subject) -> String {
    let all = edits::OF_DEVICE.iter().chain(edits::OF_REGISTERS).chain(edits::OF_FIELDS);
    let edit = subject.pick(all).unwrap();
    format!("{} of {:?}", edit.name, (edit.apply)(subject))
}

#[test]
fn a_change_to_any_device_is_explained_and_its_surface_can_be_stored() {
    let (device, compared) = (sample(), Cell::new(0));
    with_dice(50, |dice| {
        let mut subject = Subject { device: device.clone(), dice };
        let mut old = None;
        for _ in 0..4 {
            let what = change_at_random(&mut subject);
            let Some(new) = side(&subject.device) else { return };
            let stored = serde_json::to_string(&new.surfaces[""]).unwrap();
            assert_eq!(serde_json::from_str::<Surface>(&stored).unwrap(), new.surfaces[""]);
            if let Some(old) = &old {
                explained_diff(old, &new, &what);
                compared.set(compared.get() + 1);
            }
            old = Some(new);
        }
    });
    assert!(compared.get() > 100, "only {} devices could be generated", compared.get());
}

#[test]
fn order_does_not_matter() {
    fn reverse(items: &mut [Item]) {
        items.reverse();
        for item in items {
            match item {
                Item::Cluster(cluster) => reverse(&mut cluster.items),
                Item::Register(register) => {
                    let fields = Arc::make_mut(&mut register.fields);
                    fields.reverse();
                    let sets = fields.iter_mut().flat_map(|field| &mut field.enums);
                    sets.for_each(|set| Arc::make_mut(set).values.reverse());
                }
            }
        }
    }
    let mut reversed: Device = sample();
    reversed.peripherals.reverse();
    reversed.interrupts.reverse();
    reversed.peripherals.iter_mut().for_each(|peripheral| reverse(&mut peripheral.items));
    let (old, new) = (side(&sample()).unwrap(), side(&reversed).unwrap());
    assert_eq!(old.surfaces, new.surfaces);
    let diff = Diff::between(&old, &new);
    assert!(diff.changes.is_empty(), "{}", listed(&diff));
    assert_eq!(diff.bump(), super::Bump::None);
}

#[test]
fn the_backstop_tells_code_from_docs() {
    let old = side(&sample()).unwrap();
    let worst_after = |from: &str, to: &str| {
        let mut new = side(&sample()).unwrap();
        let file = new.files.get_mut("src/kiln.rs").unwrap();
        *file = file.replace(from, to);
        // A change to another peripheral must not pass for the explanation.
        new.surfaces.get_mut("").unwrap().interrupts.insert("GLAZE".to_owned(), 9);
        Diff::between(&old, &new).worst()
    };
    assert_eq!(worst_after("self.0 >> 4", "self.0 >> 5"), Some(Class::Silent));
    assert_eq!(worst_after("/// Control", "/// Two\n/// lines"), Some(Class::Additive));
    assert_eq!(worst_after("alias = \"CTRL\"", "alias = \"CR\""), Some(Class::Additive));
}
