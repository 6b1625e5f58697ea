//! Puts the merged registers into the chip's clusters and peripherals, which get the file's names and text.

use std::ptr;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::names::{add_alias, adopt, describe_within};
use super::pairs::Pairs;
use crate::base::sorting::grouped;
use crate::model::{Cluster, Field, Item, Peripheral, Register};

/// For each of the chip's clusters, the file's that holds the same registers.
type Clusters<'a> = HashMap<*const Cluster, &'a Cluster>;

/// `registers` are in the order of the chip's walk.
pub fn assemble(mut registers: Vec<Register>, pairs: &Pairs) -> Vec<Peripheral> {
    let clusters = pair_clusters(pairs);
    let kept = HashSet::from_iter(clusters.values().map(|&it| ptr::from_ref(it)));
    let mut previous = Arc::<Vec<Field>>::default();
    for (at, register) in registers.iter_mut().enumerate() {
        if let Some(given) = pairs.counterpart(at) {
            let lost = given.clusters.iter().filter(|&&it| !kept.contains(&ptr::from_ref(it)));
            if lost.clone().next().is_some() {
                add_alias(&mut register.info, &given.name().replace('.', "_").into());
                describe_within(&mut register.info, lost.map(|it| &it.info));
            }
        }
        // Later stages work once on a list that the elements of an array share.
        if register.fields == previous {
            register.fields = previous;
        }
        previous = register.fields.clone();
    }
    let mut registers = registers.into_iter();
    let peripherals = pairs.own.device.peripherals.iter().map(|own| {
        let items = items(&own.items, &mut registers, &clusters);
        let mut new = Peripheral { items, ..own.clone() };
        name_peripheral(&mut new, own, pairs);
        new
    });
    peripherals.collect()
}

fn items(
    own: &[Item],
    registers: &mut std::vec::IntoIter<Register>,
    given: &Clusters,
) -> Vec<Item> {
    let item = |item: &Item| match item {
        Item::Register(_) => Item::Register(registers.next().expect("each register was merged")),
        Item::Cluster(own @ Cluster { info, offset, alternate_of, .. }) => {
            let (mut info, offset, alternate_of) = (info.clone(), *offset, alternate_of.clone());
            given.get(&ptr::from_ref(own)).into_iter().for_each(|it| adopt(&mut info, &it.info));
            let items = items(&own.items, registers, given);
            Item::Cluster(Cluster { info, offset, alternate_of, items })
        }
    };
    own.iter().map(item).collect()
}

/// A cluster is known by the first and the last of the file's registers that it has or stands for.
fn pair_clusters<'a>(pairs: &Pairs<'a>) -> Clusters<'a> {
    let (mut own, mut given) = (Vec::new(), Vec::new());
    for (located, &at) in
        pairs.own.iter().zip(&pairs.counterparts).filter_map(|(it, all)| Some((it, all.first()?)))
    {
        own.extend(located.clusters.iter().map(|&it| (it, at)));
        given.extend(pairs.given[at].clusters.iter().map(|&it| (it, at)));
    }
    let spans = |members: Vec<(&'a Cluster, usize)>| {
        grouped(members, |it| ptr::from_ref(it.0)).into_iter().map(|members| {
            let places = members.iter().map(|it| it.1);
            ((places.clone().min(), places.max()), members[0].0)
        })
    };
    let given = HashMap::from_iter(spans(given));
    spans(own).filter_map(|(span, own)| Some((ptr::from_ref(own), *given.get(&span)?))).collect()
}

/// The text is that of a peripheral which has most of these registers. One that has a few, such as a
/// single channel, or that is an alternate, leaves only its name.
fn name_peripheral(new: &mut Peripheral, own: &Peripheral, pairs: &Pairs) {
    let found = pairs.own.iter().zip(&pairs.counterparts);
    let found = found.filter(|(it, all)| ptr::eq(it.peripheral, own) && !all.is_empty());
    let count = found.clone().count();
    let sources = found.flat_map(|(_, all)| all).map(|&at| pairs.given[at].peripheral);
    let sources = grouped(sources, |&it| ptr::from_ref(it));
    let main = sources.iter().rev().filter(|it| 2 * it.len() > count).map(|it| it[0]);
    let main = main.max_by_key(|it| (own.info.is_called(&it.info.name), it.alternate_of.is_none()));
    if let Some(main) = main {
        adopt(&mut new.info, &main.info);
    }
    for source in sources {
        if 2 * source.len() > source[0].registers().len() {
            add_alias(&mut new.info, &source[0].info.name);
        }
    }
}
