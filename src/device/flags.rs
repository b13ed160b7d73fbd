//! Sets of named bits.

/// Defines a public set type with one constant per bit. New bits can be added in any release.
///
/// It wraps a private `Bits`, since a type that `bitflags` defines has that crate's traits and
/// iterators in its interface.
macro_rules! flags {
    ($(#[$doc:meta])* $name:ident { $($(#[$bit_doc:meta])* $bit:ident = $index:literal,)* }) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
            struct Bits: u32 {
                $(const $bit = 1 << $index;)*
            }
        }

        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct $name(Bits);

        impl $name {
            /// The empty set.
            pub const NONE: Self = Self(Bits::empty());
            $($(#[$bit_doc])* pub const $bit: Self = Self(Bits::$bit);)*

            /// Whether all of `other` is in this set.
            pub const fn contains(self, other: Self) -> bool {
                self.0.contains(other.0)
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = Self;
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match *self {
                    Self::NONE => f.write_str("NONE"),
                    _ => bitflags::parser::to_writer(&self.0, f),
                }
            }
        }
    };
}
pub(crate) use flags;

#[cfg(test)]
mod tests {
    use crate::device::features::Features;

    #[test]
    fn a_set_prints_the_names_of_its_members() {
        assert_eq!(format!("{:?}", Features::FLOAT64 | Features::INT64), "INT64 | FLOAT64");
        assert_eq!(format!("{:?}", Features::FLOAT64 & Features::INT64), "NONE");
    }
}
