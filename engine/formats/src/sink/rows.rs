//! The rows that a chunk of records gives, a column at a time.

use bxp_values::{CHUNK, Each, Selection, Value};

/// One output column.
pub struct Column<'a> {
    /// Empty where the expression failed.
    pub values: &'a Each<Value<'a>>,
    pub failed: Selection,
}

/// The first rows of a chunk's records, or their second rows, and so on.
#[derive(Clone, Copy)]
pub struct RowTier<'a> {
    /// Those that have such a row.
    pub records: Selection,
    pub columns: &'a [Column<'a>],
}

/// The index of a row's tier, and the place of its record in the chunk.
#[derive(Clone, Copy, Default)]
pub struct RowPlace {
    pub tier: usize,
    pub place: usize,
}

pub struct ChunkRows<'a> {
    pub tiers: Vec<RowTier<'a>>,
    /// In the order in which they are written.
    pub order: Vec<RowPlace>,
}

impl<'a> ChunkRows<'a> {
    pub fn new(tiers: Vec<RowTier<'a>>) -> Self {
        let any = |from| tiers.iter().skip(from).fold(Selection::NONE, |all, tier| all | tier.records);
        let mut order = Vec::with_capacity(tiers.iter().map(|tier| tier.records.count() as usize).sum());
        let later = any(1);
        for place in any(0) {
            if later.contains(place) {
                let own = (0..tiers.len()).filter(|tier| tiers[*tier].records.contains(place));
                order.extend(own.map(|tier| RowPlace { tier, place }));
            } else {
                order.push(RowPlace { tier: 0, place });
            }
        }
        Self { tiers, order }
    }

    #[inline(always)]
    pub fn values(
        &self,
        RowPlace { tier, place }: RowPlace,
    ) -> impl Iterator<Item = &'a Value<'a>> + use<'a> {
        self.tiers[tier].columns.iter().map(move |column| &column.values[place % CHUNK])
    }

    /// `None` is a failure, which is reported already.
    #[inline(always)]
    pub fn outcomes(&self, row: RowPlace) -> impl Iterator<Item = Option<&'a Value<'a>>> + use<'a> {
        let cells = self.tiers[row.tier].columns.iter().zip(self.values(row));
        cells.map(move |(column, value)| (!column.failed.contains(row.place)).then_some(value))
    }
}
