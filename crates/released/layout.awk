# Turns a released vkprim.h into a C program that prints its constants and its members' places. The
# program also declares the functions again, so a header that changes one does not compile with it.
BEGIN { print "#include <stdio.h>\n#include <vkprim.h>\nint main(void) {" }
/^ *\/\// { next }

/^#define VKPRIM_[A-Z0-9_]+ / { printf "printf(\"%s %%lld\\n\", (long long)(%s));\n", $2, $2 }

/^typedef struct .* \{$/ { name = $3; grows = 0; next }
name && /^\}/ {
    if (!grows) printf "printf(\"%s %%zu\\n\", sizeof(%s));\n", name, name
    name = ""
}
name {
    member = $NF
    gsub(/\*|\[.*|;/, "", member)
    if (member == "struct_size") grows = 1
    printf "printf(\"%s.%s %%zu %%zu\\n\", offsetof(%s, %s), sizeof ((%s *)0)->%s);\n",
        name, member, name, member, name, member
}

/vkprim_[a-z_]+\(/ { in_declaration = 1 }
in_declaration { print }
/;$/ { in_declaration = 0 }

END { print "}" }
