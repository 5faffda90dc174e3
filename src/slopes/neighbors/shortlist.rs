//! Keeps the nearest few of the points that it is offered.
//!
//! A heap pays for every offer. This list takes offers unsorted and selects once, and it turns most
//! points away with a guess: a little more than the radius that the last searches ended with.

/// A row and how far away it is. The nearer sorts first, and then the lower row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbor(u64);

impl Neighbor {
    const BEYOND_ALL: Self = Self::new(f32::INFINITY, u32::MAX);

    pub(super) const fn new(distance_squared: f32, row: u32) -> Self {
        Self((distance_squared.to_bits() as u64) << 32 | row as u64)
    }

    pub fn row(self) -> usize {
        self.0 as u32 as usize
    }

    pub fn distance_squared(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }
}

/// A miss widens the margin and a hit narrows it, which settles at about one miss in 20.
const AFTER_MISS: f32 = 1.1;
const AFTER_HIT: f32 = 0.995;

pub(super) struct Shortlist {
    wanted: usize,
    offers: Vec<Neighbor>,
    /// Nothing farther than this can be among the nearest, if the guess was wide enough.
    limit: Neighbor,
    /// The list is cut back to `wanted` when it is this long.
    room: usize,
    /// The recent squared radius, and the share by which a guess exceeds it.
    usual: f32,
    margin: f32,
}

impl Shortlist {
    pub fn new(wanted: usize, dims: usize) -> Self {
        let wanted = wanted.max(1);
        let margin = 6.0 / (dims as f32 * libm::sqrtf(wanted as f32));
        Self {
            wanted,
            offers: Vec::new(),
            limit: Neighbor::BEYOND_ALL,
            room: 0,
            usual: f32::INFINITY,
            margin,
        }
    }

    /// Starts a search with a guess at its radius.
    pub fn start(&mut self) {
        self.offers.clear();
        self.limit = Neighbor::new(self.usual * (1.0 + self.margin), u32::MAX);
        self.room = 3 * self.wanted;
    }

    /// Whether the guess let too few points in. If so, the list is ready to be offered them all again.
    pub fn restart_if_short(&mut self) -> bool {
        let short = self.offers.len() < self.wanted && self.limit != Neighbor::BEYOND_ALL;
        self.margin = (self.margin * if short { AFTER_MISS } else { AFTER_HIT }).clamp(0.01, 10.0);
        if short {
            self.offers.clear();
            self.limit = Neighbor::BEYOND_ALL;
            self.room = self.wanted + self.wanted / 2;
        }
        short
    }

    #[inline]
    pub fn limit(&self) -> Neighbor {
        self.limit
    }

    #[inline]
    pub fn offer(&mut self, distance_squared: f32, row: u32) {
        self.offers.push(Neighbor::new(distance_squared, row));
    }

    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.offers.len() >= self.room
    }

    /// Tightens the limit if enough offers have come in.
    #[inline]
    pub fn tidy(&mut self) {
        if self.is_crowded() {
            self.cut();
        }
    }

    fn cut(&mut self) {
        if self.offers.len() >= self.wanted {
            self.limit = *self.offers.select_nth_unstable(self.wanted - 1).1;
            self.offers.truncate(self.wanted);
        }
    }

    /// The nearest of the offers, in no set order.
    pub fn finish(&mut self) -> &mut [Neighbor] {
        self.cut();
        let radius = self.limit.distance_squared();
        self.usual = if self.usual < 4.0 * radius { f32::midpoint(self.usual, radius) } else { radius };
        &mut self.offers
    }
}
