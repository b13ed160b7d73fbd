// The pairs whose first number is over the entry of a table.
#define Element ivec2
#define Extra int

bool keep(Element pair, uint index) { return pair.x > vkp_extra(index); }
