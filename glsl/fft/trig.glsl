// Cosine and sine transforms of n = TRIG_LENGTH reals, as Fourier transforms. This file says where
// each element of their arrays belongs in that Fourier transform.
//
// An array's elements are either the *samples* of a real signal, or they come in *pairs*: two for
// each complex point, which a twiddle turns. For the cosine transforms:
//
//     type      Fourier transform         input     output    pair of point k    twiddle
//     1         of 2n - 2 reals, padded   samples   pairs     k alone            none
//     2         of n reals                samples   pairs     k, n - k           w(k / 4n)
//     3         back to n reals           pairs     samples   k, n - k           w(k / 4n)
//     4, even   of n / 2 complex points   pairs     pairs     2k, n - 1 - 2k     w((8k + 1) / 16n)
//     4, odd    of n reals                samples   pairs     n/2 + k, n/2 - k   w((2kn + 1) / 8)
//
// where w(t) is exp(-2 pi i t). The samples of types 2 to 4 are Makhoul's: the even elements rising,
// then the odd ones falling. The factor 2 of the definitions is part of the plan's scale.
//
// A sine transform of type 2 or 4 is the cosine transform with its odd inputs negated and its outputs
// reversed, and type 3 is that the other way round. Type 1 has 2n + 2 reals, of which the first is
// zero, and takes the imaginary parts.

const real SQRT2 = real(1.41421356237309504880LF);

bool is_odd_type_4() {
    return TRIG_TYPE == 4u && TRIG_LENGTH % 2u != 0u;
}

// A position along the axis, with constant bounds: from <= at < to. Most tests of it then fold away.
struct Position {
    uint at;
    uint from;
    uint to;
};

Position anywhere(uint at) {
    return Position(at, 0u, ~0u);
}

bool may_be_at(Position position, uint wanted) {
    return position.from <= wanted && wanted < position.to;
}

bool is_at(Position position, uint wanted) {
    return may_be_at(position, wanted) && position.at == wanted;
}

// The two samples that make a point of a half-length transform.
Position sample_of_point(Position point, uint part) {
    return Position(2u * point.at + part, 2u * point.from, 2u * point.to);
}

// Whether a sample is one of the odd elements.
bool is_falling(Position position) {
    uint rising = (TRIG_LENGTH + 1u) / 2u;
    return position.from >= rising || (position.to > rising && position.at >= rising);
}

uint element_of_sample(Position position) {
    return is_falling(position) ? 2u * TRIG_LENGTH - 1u - 2u * position.at : 2u * position.at;
}

uint sample_of_element(uint index) {
    return index % 2u == 0u ? index / 2u : TRIG_LENGTH - 1u - index / 2u;
}

uint reversed_for_sine(uint index) {
    return SINE ? TRIG_LENGTH - 1u - index : index;
}

// The elements of a cosine transform that go with the real and the imaginary part of point k.
uvec2 pair_of_point(uint k) {
    if (is_odd_type_4()) return TRIG_LENGTH / 2u + uvec2(k, -k);
    return TRIG_TYPE == 4u ? uvec2(2u * k, TRIG_LENGTH - 1u - 2u * k) : uvec2(k, TRIG_LENGTH - k);
}

complex pair_twiddle(uint k) {
    // An odd type 4 has only the four odd powers of an eighth of a turn.
    uint entry = is_odd_type_4() ? k * TRIG_LENGTH % 4u : k;
    return tables[push.tables_at + TRIG_TWIDDLES + entry];
}
