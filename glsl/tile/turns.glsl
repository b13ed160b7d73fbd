// For a kernel whose grid may have fewer workgroups than there are tiles; see turns.rs.
#define TAKES_TURNS_ID 2030
layout(constant_id = TAKES_TURNS_ID) const bool TAKES_TURNS = false;

// From one of a workgroup's tiles to its next.
uint all_workgroups() {
    return gl_NumWorkGroups.x * gl_NumWorkGroups.y * gl_NumWorkGroups.z;
}
