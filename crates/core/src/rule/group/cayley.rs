//! A group's multiplication table, and what follows from it. A set of elements is a bit for each.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use crate::error::{Error, Result};

pub const MOST_ELEMENTS: usize = 64;

/// Naming an object tries every recolouring. No group of up to 16 elements has more.
const MOST_RECOLOURINGS: usize = 1344;

/// What each element becomes.
pub type Recolouring = [u8; MOST_ELEMENTS];

/// Tables are equal if their names are, because a name says every product.
pub struct CayleyTable {
    pub(super) name: String,
    order: u8,
    /// Padded, so that a lookup needs no bounds check.
    products: Box<[[u8; MOST_ELEMENTS]; MOST_ELEMENTS]>,
    commutes: bool,
    half: OnceLock<Option<u64>>,
    recolourings: OnceLock<Vec<Recolouring>>,
}

impl CayleyTable {
    /// `product` has to be a group's.
    pub(super) fn new(name: String, order: u8, product: impl Fn(u8, u8) -> u8) -> Self {
        let mut products = Box::new([[0; MOST_ELEMENTS]; MOST_ELEMENTS]);
        for (a, b) in pairs(order) {
            products[usize::from(a)][usize::from(b)] = product(a, b);
        }
        Self {
            name,
            order,
            commutes: pairs(order)
                .all(|(a, b)| products[a as usize][b as usize] == products[b as usize][a as usize]),
            products,
            half: OnceLock::new(),
            recolourings: OnceLock::new(),
        }
    }

    /// Fails with the elements that show that it is no group, each by its `name`.
    pub(super) fn check(&self, name: impl Fn(u8) -> String) -> Result<()> {
        let refuse = |problem: String| Err(Error::input(format!("it is no group: {problem}")));
        let times = |a, b| self.times(a, b);
        let mut with_zero = self.elements().flat_map(|a| [(0, a), (a, 0)]);
        if let Some((a, b)) = with_zero.find(|&(a, b)| times(a, b) != a + b) {
            let [first, a, b, product] = [0, a, b, times(a, b)].map(name);
            return refuse(format!(
                "it has no identity. That is not {first}, since {a} * {b} is {product}"
            ));
        }
        let triples = || pairs(self.order).flat_map(|(a, b)| self.elements().map(move |c| (a, b, c)));
        if let Some((a, b, c)) = triples().find(|&(a, b, c)| times(times(a, b), c) != times(a, times(b, c))) {
            let [a, b, c, left, right] = [a, b, c, times(times(a, b), c), times(a, times(b, c))].map(name);
            return refuse(format!(
                "({a} * {b}) * {c} is {left}, but {a} * ({b} * {c}) is {right}"
            ));
        }
        match triples().find(|&(a, b, c)| b < c && times(a, b) == times(a, c)) {
            Some((a, b, c)) => {
                let [a, b, c, both] = [a, b, c, times(a, b)].map(name);
                refuse(format!(
                    "{a} * {b} and {a} * {c} are both {both}, so {a} has no inverse"
                ))
            }
            None => Ok(()),
        }
    }

    pub fn order(&self) -> u8 {
        self.order
    }

    pub fn elements(&self) -> std::ops::Range<u8> {
        0..self.order
    }

    #[inline]
    pub fn times(&self, a: u8, b: u8) -> u8 {
        self.products[usize::from(a) % MOST_ELEMENTS][usize::from(b) % MOST_ELEMENTS]
    }

    pub fn commutes(&self) -> bool {
        self.commutes
    }

    pub(super) fn has_the_products_of(&self, other: &Self) -> bool {
        self.products == other.products
    }

    /// The subgroup that these elements generate.
    pub fn generated_by(&self, generators: &[u8]) -> u64 {
        let (mut found, mut waiting) = (1_u64, vec![0]);
        while let Some(element) = waiting.pop() {
            for product in generators.iter().map(|&generator| self.times(element, generator)) {
                if found >> product & 1 == 0 {
                    found |= 1 << product;
                    waiting.push(product);
                }
            }
        }
        found
    }

    /// Adds to `first` the least element that is not generated yet, until `size` elements are.
    fn extended(&self, mut first: Vec<u8>, size: u8) -> Vec<u8> {
        while let found = self.generated_by(&first)
            && found.count_ones() < size.into()
        {
            first.push(found.trailing_ones() as u8);
        }
        first
    }

    /// The first is element 1.
    pub(super) fn generators(&self) -> Vec<u8> {
        self.extended(Vec::new(), self.order)
    }

    /// A subgroup of index two, if there is one. Of several, it is the one that favours the lowest elements.
    pub fn half(&self) -> Option<u64> {
        *self.half.get_or_init(|| {
            // Every such subgroup holds the squares, and each further generator doubles what they generate.
            let squares: Vec<u8> = self.elements().map(|a| self.times(a, a)).collect();
            let is_proper = self.generated_by(&squares).count_ones() < self.order.into();
            is_proper.then(|| self.generated_by(&self.extended(squares, self.order / 2)))
        })
    }

    /// The automorphisms that keep element 1, which births give. The first changes nothing, and is the only one
    /// listed if there are too many.
    pub fn recolourings(&self) -> &[Recolouring] {
        self.recolourings.get_or_init(|| {
            let mut found = Vec::new();
            self.find_recolourings(&self.generators(), &mut vec![1], &mut found);
            if found.len() > MOST_RECOLOURINGS {
                found.truncate(1);
            }
            found
        })
    }

    /// Tries every image for the generators that have none yet, from the least up.
    fn find_recolourings(&self, generators: &[u8], images: &mut Vec<u8>, found: &mut Vec<Recolouring>) {
        match self.mapping(generators, images) {
            Some(recolouring) if images.len() == generators.len() => found.push(recolouring),
            Some(_) => {
                for image in self.elements() {
                    images.push(image);
                    if found.len() <= MOST_RECOLOURINGS {
                        self.find_recolourings(generators, images, found);
                    }
                    images.pop();
                }
            }
            None => {}
        }
    }

    /// The one-to-one map that takes the first generators to `images` and keeps their products, if there is one.
    fn mapping(&self, generators: &[u8], images: &[u8]) -> Option<Recolouring> {
        let (mut map, mut waiting) = ([0; MOST_ELEMENTS], vec![0]);
        while let Some(element) = waiting.pop() {
            for (&generator, &image) in generators.iter().zip(images) {
                let from = self.times(element, generator);
                let to = self.times(map[usize::from(element)], image);
                let known = std::mem::replace(&mut map[usize::from(from)], to);
                if (from == 0) != (to == 0) || known != 0 && known != to {
                    return None;
                }
                waiting.extend((known != to).then_some(from));
            }
        }
        Some(map)
    }
}

fn pairs(order: u8) -> impl Iterator<Item = (u8, u8)> {
    (0..order).flat_map(move |a| (0..order).map(move |b| (a, b)))
}

impl PartialEq for CayleyTable {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for CayleyTable {}

impl Hash for CayleyTable {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

impl fmt::Debug for CayleyTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CayleyTable({})", self.name)
    }
}
