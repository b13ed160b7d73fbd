//! Several workloads as one, to tune a bound that lies between their sizes.

use anyhow::Result;
use vkprim::{Gpu, Job, Recorder};

use super::{Built, Workload, cost_of_all};

/// Each run does them one after the other.
pub struct InTurn<W>(pub Vec<W>);

impl<W: Workload> Workload for InTurn<W> {
    fn items(&self) -> u64 {
        self.0.iter().map(Workload::items).sum()
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let parts = self.0.iter().map(|part| part.build(gpu)).collect::<Result<Vec<_>>>()?;
        let cost = cost_of_all(parts.iter().map(|part| part.cost));
        let scratch_bytes = parts.iter().map(|part| part.scratch_bytes).sum();
        // They share nothing, so only the barriers keep them from overlapping.
        let record = move |rec: &mut Recorder| {
            parts.iter().try_for_each(|part| (part.record)(rec).map(|()| rec.compute_barrier()))
        };
        Ok(Built { cost, scratch_bytes, record: Box::new(record) })
    }

    fn restore(&self, job: &mut Job) -> vkprim::Result<()> {
        self.0.iter().try_for_each(|part| part.restore(job))
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        self.0.iter().try_for_each(|part| part.verify(gpu))
    }
}
