//! `vkprim export operator`

use std::path::PathBuf;

use anyhow::Result;
use vkprim_export::{CompiledOperator, OperatorKind, Texel};

use super::target::Target;

#[derive(clap::Args)]
pub struct OperatorOptions {
    /// The operator's GLSL
    file: PathBuf,
    /// What it is for
    #[arg(long, value_enum)]
    kind: Kind,
    /// What the texture gives, for the three kinds that read one
    #[arg(long, value_enum, default_value = "float")]
    texel: Channel,
    /// A folder in which its includes are sought
    #[arg(long, short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    #[command(flatten)]
    target: Target,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A scan or a reduction
    Buffer,
    /// A sort, a grade or a merge, by `less`
    Ordering,
    /// The keys of a sort, a grade or a top-k
    Key,
    /// A selection
    Predicate,
    /// A transform or a convolution
    Fft,
    /// The reduction of a texture
    Texture,
    /// The histogram of a texture
    #[value(alias = "texel_map")]
    TexelMap,
    /// A pyramid
    Pyramid,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Channel {
    Float,
    Unsigned,
    Signed,
}

impl OperatorOptions {
    pub fn run(&self) -> Result<()> {
        let texel = match self.texel {
            Channel::Float => Texel::Float,
            Channel::Unsigned => Texel::Unsigned,
            Channel::Signed => Texel::Signed,
        };
        let kind = match self.kind {
            Kind::Buffer => OperatorKind::Buffer,
            Kind::Ordering => OperatorKind::Ordering,
            Kind::Key => OperatorKind::Key,
            Kind::Predicate => OperatorKind::Predicate,
            Kind::Fft => OperatorKind::Fft,
            Kind::Texture => OperatorKind::Texture(texel),
            Kind::TexelMap => OperatorKind::TexelMap(texel),
            Kind::Pyramid => OperatorKind::Pyramid(texel),
        };
        let compiled = CompiledOperator::new(&self.target.name, kind, &self.file, &self.include)?;
        self.target.write(&compiled.export())
    }
}
