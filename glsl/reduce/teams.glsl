// Shares a workgroup's invocations out among a batch of segments. A segment gets a team whose size
// is a power of two and follows from its length alone, so the batch never shows in a sum.
// Teams are seated largest first, a workgroup's worth in each round, and so none straddles two.

// Class c has the teams of 2^c, up to the largest workgroup.
const uint CLASSES = 11u;
const uint NO_SEGMENT = ~0u;

shared uint class_sizes[CLASSES];
// The segments and their elements, in the order of their seats.
shared uint seated_segments[WORKGROUP];
shared uvec2 seated_ranges[WORKGROUP];
shared Result team_values[WORKGROUP];

// The same in every invocation, after seat_teams.
uint all_seats, largest_team;

// A segment that can hold a tile has a round to itself.
uint class_of(uvec2 range) {
    return uint(findMSB(team_size(range.y - range.x)));
}

// Each invocation brings a segment, or NO_SEGMENT.
void seat_teams(uint segment, uvec2 range) {
    for (uint c = gl_LocalInvocationIndex; c < CLASSES; c += WORKGROUP) {
        class_sizes[c] = 0u;
    }
    barrier();
    uint own = class_of(range), entry = 0u;
    if (segment != NO_SEGMENT) {
        entry = atomicAdd(class_sizes[own], 1u);
    }
    barrier();
    all_seats = 0u;
    largest_team = 1u;
    for (uint c = 0u; 1u << c <= WORKGROUP; ++c) {
        uint size = class_sizes[c];
        entry += c > own ? size : 0u;
        all_seats += size << c;
        largest_team = size > 0u ? 1u << c : largest_team;
    }
    if (segment != NO_SEGMENT) {
        seated_segments[entry] = segment;
        seated_ranges[entry] = range;
    }
    barrier();
}

struct Seat {
    uint segment;
    uvec2 range;
    uint member, team;
};

// Past the last seat: a team of one with nothing to do.
Seat seat_at(uint place) {
    uint entry = 0u;
    for (int c = findMSB(largest_team); c >= 0; --c) {
        uint size = class_sizes[c], team = 1u << c;
        if (place < size * team) {
            entry += place >> c;
            return Seat(seated_segments[entry], seated_ranges[entry], place & (team - 1u), team);
        }
        place -= size * team;
        entry += size;
    }
    return Seat(NO_SEGMENT, uvec2(0u), 0u, 1u);
}

// Gives a team's first member the result over all, in their order. Call it in workgroup-uniform
// control flow. A member hands its value over once, so a level needs one barrier.
Result team_total(Result value, Seat seat) {
    // With eight, the grouping is that of workgroup_total.
    const uint fan = GROUPING_SHOWS ? 8u : 4u;
    for (uint span = 1u; span < largest_team; span *= fan) {
        uint in_group = seat.member & (span * fan - 1u);
        if (in_group != 0u && (in_group & (span - 1u)) == 0u) {
            team_values[gl_LocalInvocationIndex] = value;
        }
        barrier();
        UNROLLED_FOR(i, fan - 1u) {
            uint other = (i + 1u) * span;
            if (in_group == 0u && other < seat.team) {
                value = combine(value, team_values[gl_LocalInvocationIndex + other]);
            }
        }
    }
    // The next call may overwrite them.
    barrier();
    return value;
}
