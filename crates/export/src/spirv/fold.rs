//! The operations that SPIR-V allows on specialization constants.

use rspirv::spirv::Op;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    /// Its bits, with zeros above its width. A boolean has one bit.
    Scalar {
        bits: u64,
        width: u32,
    },
    Composite(Vec<Value>),
}

impl Value {
    pub fn scalar(bits: u64, width: u32) -> Self {
        Self::Scalar { bits: bits & (u64::MAX >> (64 - width)), width }
    }

    pub fn bits(&self) -> Option<u64> {
        match *self {
            Self::Scalar { bits, .. } => Some(bits),
            Self::Composite(_) => None,
        }
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Scalar { .. } => &[],
            Self::Composite(parts) => parts,
        }
    }

    fn signed(&self) -> Option<i64> {
        let Self::Scalar { bits, width } = *self else { return None };
        Some((bits << (64 - width)) as i64 >> (64 - width))
    }

    /// With the part that `path` leads to replaced.
    fn with_part(&self, path: &[u32], part: &Self) -> Option<Self> {
        let Some((&first, rest)) = path.split_first() else { return Some(part.clone()) };
        let mut parts = self.parts().to_vec();
        let slot = parts.get_mut(first as usize)?;
        *slot = slot.with_part(rest, part)?;
        Some(Self::Composite(parts))
    }
}

/// The result of `op` on constants and literals, in the shape of `zero`. `None` if it is unknown.
pub(super) fn fold(op: Op, zero: &Value, values: &[Value], literals: &[u32]) -> Option<Value> {
    match (op, values, zero) {
        (Op::CompositeExtract, [whole], _) => literals
            .iter()
            .try_fold(whole, |value, &index| value.parts().get(index as usize))
            .cloned(),
        (Op::CompositeInsert, [part, whole], _) => whole.with_part(literals, part),
        (Op::VectorShuffle, [first, second], _) => {
            let both = [first.parts(), second.parts()].concat();
            // An index past them asks for an undefined component.
            let pick = |&index: &u32| both.get(index as usize).or(both.first()).cloned();
            literals.iter().map(pick).collect::<Option<_>>().map(Value::Composite)
        }
        (Op::Select, [Value::Scalar { bits, .. }, if_true, if_false], _) => {
            Some(if *bits != 0 { if_true } else { if_false }.clone())
        }
        (_, _, Value::Composite(zeros)) => {
            let component = |(index, zero)| {
                let each = values.iter().map(|value| value.parts().get(index).cloned());
                fold(op, zero, &each.collect::<Option<Vec<Value>>>()?, literals)
            };
            zeros.iter().enumerate().map(component).collect::<Option<_>>().map(Value::Composite)
        }
        (_, [a], &Value::Scalar { width, .. }) => Some(Value::scalar(unary(op, a, width)?, width)),
        (_, [a, b], &Value::Scalar { width, .. }) => Some(Value::scalar(binary(op, a, b)?, width)),
        _ => None,
    }
}

fn unary(op: Op, a: &Value, result_width: u32) -> Option<u64> {
    Some(match (op, a, result_width) {
        (Op::Not | Op::LogicalNot, ..) => !a.bits()?,
        (Op::SNegate, ..) => a.bits()?.wrapping_neg(),
        (Op::UConvert, ..) => a.bits()?,
        (Op::SConvert, ..) => a.signed()? as u64,
        (Op::FConvert, &Value::Scalar { bits, width: 32 }, 64) => {
            f64::from(f32::from_bits(bits as u32)).to_bits()
        }
        (Op::FConvert, &Value::Scalar { bits, width: 64 }, 32) => {
            (f64::from_bits(bits) as f32).to_bits().into()
        }
        _ => return None,
    })
}

/// What SPIR-V leaves undefined, such as a division by zero, is zero. Kernels have such constants
/// on the paths that their other constants rule out.
fn binary(op: Op, first: &Value, second: &Value) -> Option<u64> {
    let (a, b, signed_a, signed_b) =
        (first.bits()?, second.bits()?, first.signed()?, second.signed()?);
    let (shift, remainder) = (b.min(64) as u32, signed_a.checked_rem(signed_b).unwrap_or(0));
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b).unwrap_or(0),
        Op::UMod => a.checked_rem(b).unwrap_or(0),
        Op::SDiv => signed_a.checked_div(signed_b).unwrap_or(0) as u64,
        // This one takes the divisor's sign.
        Op::SMod if remainder != 0 && (remainder < 0) != (signed_b < 0) => {
            (remainder + signed_b) as u64
        }
        Op::SMod | Op::SRem => remainder as u64,
        Op::ShiftLeftLogical => a.checked_shl(shift).unwrap_or(0),
        Op::ShiftRightLogical => a.checked_shr(shift).unwrap_or(0),
        Op::ShiftRightArithmetic => signed_a.checked_shr(shift).unwrap_or(0) as u64,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn int(value: i32) -> Value {
        Value::scalar(value as u64, 32)
    }

    #[test]
    fn signed_operations_see_the_sign_and_all_wrap() {
        for (op, a, b, expected) in [
            (Op::SDiv, -7, 2, -3),
            (Op::UDiv, -7, 2, 0x7FFF_FFFC),
            (Op::SRem, -7, 3, -1),
            (Op::SMod, -7, 3, 2),
            (Op::SMod, 7, -3, -2),
            (Op::UMod, 7, 0, 0),
            (Op::ShiftRightArithmetic, -8, 1, -4),
            (Op::ShiftRightLogical, -8, 28, 15),
            (Op::ShiftLeftLogical, 3, 31, i32::MIN),
            (Op::ISub, 0, 1, -1),
            (Op::SLessThan, -1, 0, 1),
            (Op::ULessThan, -1, 0, 0),
        ] {
            assert_eq!(fold(op, &int(0), &[int(a), int(b)], &[]), Some(int(expected)), "{op:?}");
        }
    }

    #[test]
    fn vectors_fold_by_component() {
        let pair = |x, y| Value::Composite(vec![int(x), int(y)]);
        let fold = |op, values: &[Value], literals: &[u32]| fold(op, &pair(0, 0), values, literals);
        let both = [pair(1, 2), pair(3, 4)];
        assert_eq!(fold(Op::IMul, &both, &[]), Some(pair(3, 8)));
        assert_eq!(fold(Op::VectorShuffle, &both, &[3, 0]), Some(pair(4, 1)));
        assert_eq!(fold(Op::CompositeInsert, &[int(9), pair(1, 2)], &[1]), Some(pair(1, 9)));
        assert_eq!(fold(Op::Select, &[pair(0, 1), pair(1, 2), pair(3, 4)], &[]), Some(pair(3, 2)));
    }
}
