// No order at all. The keys' top bits pick the kind of nonsense.
#define Key uint

bool less(Key a, Key b) {
    switch (a >> 30u) {
        case 0u: return true;
        case 1u: return a % 3u == (b + 1u) % 3u;
        default: return ((a * 0x9E3779B1u + b) * 0x85EBCA6Bu) >= 0x80000000u;
    }
}
