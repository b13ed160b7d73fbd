// The segments of a scan, as marks.comp writes them. A bit for each element follows, set at heads.

struct Covered {
    // The end comes first, where it serves as the scan's device length.
    uint end;
    uint begin;
};
