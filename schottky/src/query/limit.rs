//! How many rows a stream asks for at a time.

/// The limit while seeking, unless the store's first is lower. So few rows add little to the cost of a request.
const SEEKING_LIMIT: usize = 8;

/// After this many requests at the least limit, one tries a limit [`TRIAL_FACTOR`] times as large. A small reply cannot show
/// that the next match was near enough to read on to. The wait doubles after each trial.
const FIRST_WAIT: usize = 8;
const TRIAL_FACTOR: usize = 16;

pub(super) struct Limit {
    pub rows: usize,
    least: usize,
    most: usize,
    waited: usize,
    wait: usize,
}

impl Limit {
    pub fn new(first: usize, most: usize) -> Self {
        let most = most.max(1);
        let rows = first.clamp(1, most);
        Self { rows, least: rows.min(SEEKING_LIMIT), most, waited: 0, wait: FIRST_WAIT }
    }

    /// Learns from a reply that was cut short of its range's end. Its rows up to the `used`th were of use, and the
    /// others would have been better sought past.
    pub fn learn(&mut self, used: usize, len: usize) {
        let rows = if 2 * used > len { self.rows.saturating_mul(2) } else { 2 * used };
        self.waited = if rows <= self.least { self.waited + 1 } else { 0 };
        self.rows = rows.clamp(self.least, self.most);
        if self.waited == self.wait {
            (self.rows, self.wait) = (self.most.min(self.least * TRIAL_FACTOR), 2 * self.wait);
        }
    }
}
