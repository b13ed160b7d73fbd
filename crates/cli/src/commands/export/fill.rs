//! `vkprim export fill` and `vkprim export indirect`

use vkprim::{Fill, Indirect, Result};
use vkprim_export::Capture;

use super::custom::Custom;
use super::options::{Element, LENGTH, apply, count, invalid};
use super::target::Describe;

#[derive(clap::Args)]
pub struct FillOptions {
    #[command(flatten)]
    element: Element,
    /// The most elements. The buffer `length` says how many there are in each run
    #[arg(long, value_name = "N", value_parser = count())]
    max_len: u64,
}

impl Describe for FillOptions {
    fn describe(&self, plan: &mut Capture, _: Option<Custom>) -> Result<()> {
        macro_rules! of_words {
            ($($words:literal)*) => {
                match self.element.bytes() {
                    $(bytes if bytes == 4 * $words => self.fill::<$words>(plan),)*
                    bytes => Err(invalid(format!(
                        "an element takes {bytes} bytes; an exported fill needs a multiple of 4 up to \
                         64, so fill 16-bit floats in pairs with --width 2"
                    ))),
                }
            };
        }
        of_words!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
    }
}

impl FillOptions {
    fn fill<const WORDS: usize>(&self, plan: &mut Capture) -> Result<()> {
        let fill = Fill::values::<[u32; WORDS]>().build(plan.device())?;
        let (output, value) = (plan.buffer("output", self.max_len)?, plan.params()?);
        let length = plan.length(LENGTH)?;
        plan.record(|rec| fill.record(rec, output, value, length))
    }
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("command").required(true))]
pub struct IndirectOptions {
    /// A dispatch, with a workgroup for each N elements
    #[arg(long, value_name = "N", group = "command", conflicts_with_all = ["indexed", "first_vertex", "first_instance"])]
    dispatch: Option<u32>,
    /// A draw, with an instance of N vertices for each element
    #[arg(long, value_name = "N", group = "command")]
    instances: Option<u32>,
    /// A draw of one instance, with N vertices for each element
    #[arg(long, value_name = "N", group = "command")]
    vertices: Option<u32>,
    /// Make the draw an indexed one, with this vertex offset
    #[arg(long, value_name = "OFFSET", allow_hyphen_values = true)]
    indexed: Option<i32>,
    /// The draw's first vertex or index
    #[arg(long, value_name = "N", default_value = "0")]
    first_vertex: u32,
    /// The draw's first instance
    #[arg(long, value_name = "N", default_value = "0")]
    first_instance: u32,
    /// What the count is clamped to
    #[arg(long, value_name = "N", value_parser = count())]
    max_len: u64,
}

impl Describe for IndirectOptions {
    fn describe(&self, plan: &mut Capture, _: Option<Custom>) -> Result<()> {
        let draw =
            self.instances.map(Indirect::instances).or(self.vertices.map(Indirect::vertices));
        let builder = match draw {
            Some(draw) => {
                apply!(draw.first(self.first_vertex, self.first_instance); self.indexed => indexed)
            }
            None => Indirect::dispatch(self.dispatch.unwrap_or_default()),
        };
        let indirect = builder.max_len(self.max_len).build(plan.device())?;
        let (count, command) =
            (plan.counts("count", 1)?, plan.counts("command", indirect.words())?);
        plan.record(|rec| indirect.record(rec, count, command))
    }
}
