// How a pass shares its tiles out. As Sharing in sharing.rs. Include it after a push block `push`
// with the members rows, groups, least_each and most_each.

// The tiles that a workgroup takes, where each row has this many.
uint tiles_each(uint tiles) {
    return clamp(tiles * push.rows / push.groups, push.least_each, push.most_each);
}
