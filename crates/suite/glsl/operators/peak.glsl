// The samples that are greater than both of their neighbours, which `Extra` holds.
#define Element float
#define Extra float

bool keep(Element sample_here, uint index) {
    bool has_both = index > 0u && index + 1u < vkp_extra_len();
    return has_both && sample_here > max(vkp_extra(index - 1u), vkp_extra(index + 1u));
}
