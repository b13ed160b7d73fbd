# Turns a released vkprim.h into a C program, to be run with that header. It prints a second program,
# which compiles only with a header that has the same constants, members and functions. `#line` puts
# the name of each in the place of the file's, so the compiler's errors say which has changed.
function about(name) {
    printf "puts(\"#line 1 \\\"%s\\\"\");\n", name
}
function keeps(name, value) {
    about(name)
    printf "printf(\"_Static_assert((long long)(%s) == %%lld, \\\"changed\\\");\\n\", (long long)(%s));\n",
        value, value
}

BEGIN {
    print "#include <stdio.h>\n#include <vkprim.h>\nint main(void) {"
    print "puts(\"#include <vkprim.h>\");"
}
/^ *\/\// { next }

/^#define VKPRIM_[A-Z0-9_]+ / { keeps($2, $2) }

/^typedef struct .* \{$/ { type = $3; grows = 0; next }
type && /^\}/ {
    if (!grows) keeps(type, "sizeof(" type ")")
    type = ""
}
type {
    member = $NF
    gsub(/\*|\[.*|;/, "", member)
    if (member == "struct_size") grows = 1
    # Programs leave these zero, so a later version may give them a name and a meaning.
    if (member ~ /^reserved/) next
    keeps(type "." member, "offsetof(" type ", " member ")")
    keeps(type "." member, "sizeof ((" type " *)0)->" member)
}

# The function must be there, and declaring it again must not conflict.
match($0, /vkprim_[a-z_]+\(/) {
    name = substr($0, RSTART, RLENGTH - 1)
    keeps(name, "sizeof &" name)
    in_declaration = 1
}
in_declaration { printf "puts(\"%s\");\n", $0 }
/;$/ { in_declaration = 0 }

END { print "}" }
