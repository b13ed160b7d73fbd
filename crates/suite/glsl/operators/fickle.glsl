// No order at all. The keys' top bits pick the kind of nonsense.
#define Key uint

uint calls = 0u;

bool less(Key a, Key b) {
    calls += 1u;
    switch (a >> 30u) {
        case 0u: return true;
        case 1u: return a % 3u == (b + 1u) % 3u;
        // The same question may get another answer.
        case 2u: return ((a + calls) * 0x9E3779B1u) >= 0x80000000u;
        default: return ((a * 0x9E3779B1u + b) * 0x85EBCA6Bu) >= 0x80000000u;
    }
}
