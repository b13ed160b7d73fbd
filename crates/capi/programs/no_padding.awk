# Turns vkprim.h into a C program that compiles only if no struct ends in padding. A member added
# there later would not change the struct's size, so an older caller's garbage would pass for it.
BEGIN { print "#include <vkprim.h>" }
/^ *\/\// { next }

/^typedef struct .* \{$/ { name = $3; next }
name && /^\}/ {
    printf "_Static_assert(offsetof(%s, %s) + sizeof ((%s *)0)->%s == sizeof(%s), \"%s ends in padding\");\n",
        name, last, name, last, name, name
    name = ""
    structs++
}
name {
    last = $NF
    gsub(/\*|\[.*|;/, "", last)
}

END { if (!structs) print "#error the header has no structs" }
