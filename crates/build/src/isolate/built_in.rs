//! The functions of GLSL that an operator may overload.

/// Those of GLSL 4.60, and of its extensions for sized numbers, that take and give plain values.
const FUNCTIONS: &str = "\
    abs acos acosh all any asin asinh atan atanh bitCount bitfieldExtract bitfieldInsert \
    bitfieldReverse ceil clamp cos cosh cross degrees determinant distance dot equal exp exp2 \
    faceforward findLSB findMSB floatBitsToInt floatBitsToUint floor fma fract frexp greaterThan \
    greaterThanEqual imulExtended intBitsToFloat inverse inversesqrt isinf isnan ldexp length \
    lessThan lessThanEqual log log2 matrixCompMult max min mix mod modf normalize not notEqual \
    outerProduct packDouble2x32 packHalf2x16 packSnorm2x16 packSnorm4x8 packUnorm2x16 \
    packUnorm4x8 pow radians reflect refract round roundEven sign sin sinh smoothstep sqrt step \
    tan tanh transpose trunc uaddCarry uintBitsToFloat umulExtended unpackDouble2x32 \
    unpackHalf2x16 unpackSnorm2x16 unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8 usubBorrow \
    doubleBitsToInt64 doubleBitsToUint64 float16BitsToInt16 float16BitsToUint16 \
    int16BitsToFloat16 int64BitsToDouble pack16 pack32 pack64 packFloat2x16 packInt2x16 \
    packInt2x32 packInt4x16 packUint2x16 packUint2x32 packUint4x16 uint16BitsToFloat16 \
    uint64BitsToDouble unpack8 unpack16 unpack32 unpackFloat2x16 unpackInt2x16 unpackInt2x32 \
    unpackInt4x16 unpackUint2x16 unpackUint2x32 unpackUint4x16";

pub(super) fn is_built_in(name: &str) -> bool {
    FUNCTIONS.split(' ').any(|function| function == name)
}
