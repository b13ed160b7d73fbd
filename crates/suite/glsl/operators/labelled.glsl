// The load and store of a transform whose elements are labelled with their own coordinates. The
// including file defines Loaded and Stored, and Part and Parts: a real and a complex number.
struct Input {
    Part parts[2];
    uint label[4];
};
#define Output Input
#define Extra float
struct Params { float gain; };

Loaded load(Input element, uvec3 at, uint item, Params params) {
    uvec4 label = uvec4(element.label[0], element.label[1], element.label[2], element.label[3]);
    Part offset = label == uvec4(at, item) ? vkp_extra(at.x) : 1e9;
    return Loaded(Parts(element.parts[0], element.parts[1]) * params.gain + offset);
}

Output store(Stored number, uvec3 at, uint item, Params params) {
    Parts parts = Parts(number);
    return Output(Part[](parts.x, parts.y), uint[](at.x, at.y, at.z, item));
}
