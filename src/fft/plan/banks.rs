//! Pads each exchange against bank conflicts, by counting them for a few candidate paddings.

use super::stage::Stage;

/// Shared memory serves this many bytes at once, if they lie in different banks.
pub(super) const BANK_ROW_BYTES: u64 = 128;
/// The pattern of conflicts repeats, so the first butterflies of a tile stand for all.
const SAMPLED: u64 = 256;

/// The shared memory through which a tile's stages exchange their points.
pub(super) struct Exchange {
    pub len: u64,
    pub lines: u64,
    pub banks: u64,
    pub slots: u64,
}

impl Exchange {
    /// Sets the paddings of `to`, and returns the slots that the exchange takes.
    pub fn pad(&self, from: &Stage, to: &mut Stage) -> u64 {
        let block = from.done * from.radix;
        let blocks = self.len / block;
        // The last candidate continues each block in the bank after the previous block's lanes.
        let block_pads = [0, 1, 2, (from.done + block * (self.banks - 1)) % self.banks];
        let block_pads =
            block_pads.into_iter().filter(|&pad| pad == 0 || (block > 1 && blocks > 1));
        let line_pads = if self.lines == 1 { 1 } else { self.banks };
        let (writers, readers) = (self.tasks(from), self.tasks(to));

        let mut best = (u64::MAX, self.lines * self.len);
        for block_pad in block_pads {
            let written = |b: u64| b / from.done * (block + block_pad) + b % from.done;
            let writes: Vec<_> = writers.iter().map(|&(line, b)| (line, written(b))).collect();
            let reads: Vec<_> =
                readers.iter().map(|&(line, b)| (line, b + b / block * block_pad)).collect();
            for line_pad in 0..line_pads {
                let pitch = self.len + blocks * block_pad + line_pad;
                let slots = self.lines * pitch;
                let score = (self.cycles(&writes, pitch) + self.cycles(&reads, pitch), slots);
                if slots <= self.slots && score < best {
                    best = score;
                    (to.block_pad, to.line_pad) = (block_pad, line_pad);
                }
            }
        }
        best.1
    }

    /// The line and the butterfly of the first invocations, as `task_of` deals them out.
    fn tasks(&self, stage: &Stage) -> Vec<(u64, u64)> {
        let task = |number: u64| match stage.across {
            true => (number % self.lines, number / self.lines),
            false => (number / stage.butterflies, number % stage.butterflies),
        };
        (0..SAMPLED.min(self.lines * stage.butterflies)).map(task).collect()
    }

    /// Cycles per `SAMPLED` accesses: each group of lanes takes as many as its fullest bank.
    fn cycles(&self, accesses: &[(u64, u64)], pitch: u64) -> u64 {
        let fullest = |group: &[(u64, u64)]| {
            let mut hits = [0u8; 32];
            for (line, slot) in group {
                hits[((line * pitch + slot) & (self.banks - 1)) as usize] += 1;
            }
            u64::from(hits.into_iter().max().unwrap_or(0))
        };
        let cycles: u64 = accesses.chunks(self.banks as usize).map(fullest).sum();
        cycles * SAMPLED / accesses.len().max(1) as u64
    }
}
