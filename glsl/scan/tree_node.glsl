// What a block of elements hands to those after it.
struct Node {
    // Over the elements from its last head on.
    Result sum;
    bool has_head;
};

Node join(Node left, Node right) {
    Node both = Node(combine(left.sum, right.sum), RESTARTS && left.has_head);
    return RESTARTS && right.has_head ? right : both;
}
