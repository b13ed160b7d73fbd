// A sum of whole numbers, each weighted through a table. The parameters are two matrices.
#define Element float
#define Result uint
// For each element, its row of the table. One past the end reads the last row.
#define Extra uint
#define SecondExtra uvec3

struct Params {
    mat4 first;
    mat4 second;
};

Result identity() {
    return 0u;
}

Result load(Element element, uint index, Params params) {
    uint weight = vkp_second_extra(vkp_extra(index)).z;
    return uint(element) * weight + uint(params.first[0][1] + params.second[3][3]);
}

Result combine(Result earlier, Result later) {
    return earlier + later;
}
