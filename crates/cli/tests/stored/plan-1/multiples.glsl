// The operator of this sample, which `vkprim export select --predicate multiples.glsl --max-len 10000
// --for portable --name sample` wrote.
#define Element uint
struct Params { uint divisor; };

bool keep(Element number, uint index, Params params) {
    return number % params.divisor == 0u;
}
