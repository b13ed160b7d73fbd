// The elements of a row or segment. Where no part holds an element, that element gets an empty one:
// at the first part's begin, or at the last part's end.
struct Part {
    uint begin;
    uint end;
};
