// By layer, and within one back to front. A member has a name that is a keyword of C++.
struct Key { int layer; float depth; uint delete; };

bool less(Key a, Key b) { return a.layer != b.layer ? a.layer < b.layer : a.depth > b.depth; }
