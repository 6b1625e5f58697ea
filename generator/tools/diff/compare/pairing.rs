//! Finding which new thing each old one has become.

use std::collections::HashMap;
use std::hash::Hash;

/// What has no partner yet.
pub struct Unpaired<T> {
    pub old: Vec<T>,
    pub new: Vec<T>,
}

impl<T: Copy> Unpaired<T> {
    pub fn new(old: impl IntoIterator<Item = T>, new: impl IntoIterator<Item = T>) -> Self {
        Self { old: Vec::from_iter(old), new: Vec::from_iter(new) }
    }

    /// Takes out the pairs with equal keys.
    pub fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(T) -> K) -> Vec<(T, T)> {
        self.pair_if(key, |_, _| true)
    }

    /// Takes out the pairs with equal keys that also fit each other.
    pub fn pair_if<K: Hash + Eq>(
        &mut self,
        key: impl Fn(T) -> K,
        fits: impl Fn(T, T) -> bool,
    ) -> Vec<(T, T)> {
        let mut candidates: HashMap<K, Vec<usize>> = HashMap::new();
        for (at, &new) in self.new.iter().enumerate() {
            candidates.entry(key(new)).or_default().push(at);
        }
        let mut free: Vec<Option<T>> = self.new.drain(..).map(Some).collect();
        let mut pairs = Vec::new();
        self.old.retain(|&old| {
            let mut candidates = candidates.get(&key(old)).into_iter().flatten();
            let partner = candidates.find_map(|&at| free[at].take_if(|new| fits(old, *new)));
            pairs.extend(partner.map(|new| (old, new)));
            partner.is_none()
        });
        self.new.extend(free.into_iter().flatten());
        pairs
    }
}

/// Whether two layouts agree on at least half of the smaller one.
pub fn mostly_agree<T: Hash + Eq>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> bool {
    use std::collections::HashSet;
    let (old, new): (HashSet<T>, HashSet<T>) = (old.collect(), new.collect());
    2 * old.intersection(&new).count() >= old.len().min(new.len())
}
