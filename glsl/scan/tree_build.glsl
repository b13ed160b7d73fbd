// Turns a row of nodes into a Fenwick tree, in place: node i - 1 then covers the b blocks before
// block i, where b is the lowest set bit of i. Needs node_at, set_node and tree_barrier.

// Two levels in each round. It begins and ends with a barrier.
void build_tree(uint count) {
    for (uint span = 1u; span <= count / 2u; span *= 4u) {
        tree_barrier();
        uint pairs = count / (2u * span);
        for (uint pair = 2u * gl_LocalInvocationIndex; pair < pairs; pair += 2u * WORKGROUP) {
            uint at = (2u * pair + 1u) * span - 1u;
            Node left = join(node_at(at), node_at(at + span));
            if (pair + 1u < pairs) {
                Node right = join(node_at(at + 2u * span), node_at(at + 3u * span));
                set_node(at + 3u * span, join(left, right));
            }
            set_node(at + span, left);
        }
    }
    tree_barrier();
}
