// A sum of floats, whose bits show how it was grouped.
#define Element float
#define Result float

Result identity() { return 0.0; }
Result load(Element element, uint index) { return element; }

Result combine(Result earlier, Result later) {
    precise float sum = earlier + later;
    return sum;
}
