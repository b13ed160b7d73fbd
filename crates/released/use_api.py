"""Prints Rust that uses every public item of a crate, from rustdoc's JSON (Rust 1.95's format).

    RUSTC_BOOTSTRAP=1 cargo rustdoc -p vkprim --lib -- -Z unstable-options --output-format json
    python3 crates/released/use_api.py target/doc/vkprim.json >crates/released/src/vkprim_VERSION.rs
"""

import json
import re
import sys
from typing import Any, Iterable, Iterator

Json = Any

# Those that stable Rust cannot name, and those that nobody relies on.
SKIPPED_TRAITS = {"Drop", "Freeze", "RefUnwindSafe", "StructuralPartialEq", "TrivialClone",
                  "Unpin", "UnsafeUnpin", "UnwindSafe"}


def tagged(value: Json) -> tuple[str, Json]:
    """The variant and contents of one of rustdoc's enums."""
    if isinstance(value, str):
        return value, None
    [(variant, contents)] = value.items()
    return variant, contents


def listed(items: Iterable[str], before: str = "", after: str = "") -> str:
    text = ", ".join(items)
    return f"{before}{text}{after}" if text else ""


class Crate:
    """Spells a crate's types as its users must."""

    def __init__(self, data: Json) -> None:
        self.data = data
        self.public: dict[int, str] = {}
        root = self.item(data["root"])
        self.visit(root, root["name"])

    def item(self, key: int) -> Json:
        return self.data["index"].get(str(key))

    def visit(self, module: Json, path: str) -> None:
        for key in module["inner"]["module"]["items"]:
            item, name = self.item(key), self.item(key)["name"]
            if use := item["inner"].get("use"):
                key, item, name = use["id"], self.item(use["id"]), use["name"]
                if use["is_glob"]:
                    self.visit(item, path)
                    continue
            self.public[key] = f"{path}::{name}"
            if item and "module" in item["inner"]:
                self.visit(item, self.public[key])

    def is_sealed(self, trait: Json) -> bool:
        return trait["id"] not in self.public and self.item(trait["id"]) is not None

    def path(self, path: Json, extra: Iterable[str] = ()) -> str:
        name = self.public.get(path["id"])
        if name is None:
            # Rustdoc gives the private module that defines it.
            crate, module, *_ = parts = self.data["paths"][str(path["id"])]["path"]
            home = {"core": f"std::{module}", "alloc": f"std::{module}", "std": f"std::{module}",
                    "bytemuck": "vkprim::bytemuck", "ash": "ash::vk" if module == "vk" else "ash"}
            name = f"{home[crate]}::{parts[-1]}"
        kind, args = tagged(path["args"] or "none")
        if kind == "parenthesized":
            return name + self.signature(args["inputs"], args["output"])
        given = [self.argument(arg) for arg in args["args"]] if args else []
        for constraint in args["constraints"] if args else []:
            how, what = tagged(constraint["binding"])
            given.append(constraint["name"] + (f" = {self.type(what['type'])}" if how == "equality"
                                               else f": {self.bounds(what)}"))
        return name + listed([*given, *extra], "<", ">")

    def argument(self, argument: Json) -> str:
        kind, value = tagged(argument)
        if kind == "type":
            return self.type(value)
        return str(value["expr"] if kind == "const" else value)

    def signature(self, inputs: list[Json], output: Json) -> str:
        result = f" -> {self.type(output)}" if output else ""
        return f"({listed(map(self.type, inputs))}){result}"

    def bounds(self, bounds: list[Json]) -> str:
        def one(kind: str, bound: Json) -> str:
            if kind == "outlives":
                return str(bound)
            return ("?" if bound["modifier"] == "maybe" else "") + self.path(bound["trait"])
        return " + ".join(one(*tagged(bound)) for bound in bounds)

    def type(self, whole: Json) -> str:
        kind, ty = tagged(whole)
        if kind in ("generic", "primitive"):
            return str(ty)
        if kind == "resolved_path":
            return self.path(ty)
        if kind == "tuple":
            return f"({listed(map(self.type, ty), after=',' * (len(ty) == 1))})"
        if kind == "slice":
            return f"[{self.type(ty)}]"
        if kind == "array":
            return f"[{self.type(ty['type'])}; {ty['len']}]"
        if kind == "impl_trait":
            return f"impl {self.bounds(ty)}"
        if kind == "borrowed_ref":
            lifetime = ty["lifetime"] or "'_"
            return f"&{lifetime} {'mut ' * ty['is_mutable']}{self.type(ty['type'])}"
        if kind == "raw_pointer":
            return f"*{'mut' if ty['is_mutable'] else 'const'} {self.type(ty['type'])}"
        if kind == "qualified_path":
            return f"<{self.type(ty['self_type'])} as {self.path(ty['trait'])}>::{ty['name']}"
        if kind == "function_pointer":
            header, sig = ty["header"], ty["sig"]
            abi = f'extern "{tagged(header["abi"])[0].lower()}" ' * (header["abi"] != "Rust")
            inputs = [given for _, given in sig["inputs"]]
            unsafe = "unsafe " * header["is_unsafe"]
            return f"{unsafe}{abi}fn{self.signature(inputs, sig['output'])}"
        raise ValueError(f"no spelling for a type of kind {kind}")

    def generics(self, generics: Json) -> tuple[list[str], list[str]]:
        """The parameters' declarations, and their bounds."""
        names, bounds = [], []
        for parameter in generics["params"]:
            name, (kind, details) = parameter["name"], tagged(parameter["kind"])
            if not details.get("is_synthetic"):
                names.append(f"const {name}: usize" if kind == "const" else name)
                bounds += [f"{name}: {self.bounds(b)}" for b in [details.get("bounds")] if b]
        for predicate in generics["where_predicates"]:
            bound = predicate["bound_predicate"]
            bounds.append(f"{self.type(bound['type'])}: {self.bounds(bound['bounds'])}")
        return names, bounds


def user(generics: tuple[list[str], list[str]], signature: str, body: str, kind: str = "") -> str:
    """A function in a scope of its own, so that it needs no name."""
    names = sorted(generics[0], key=lambda name: not name.startswith("'"))
    head = f"{kind}fn f{listed(names, '<', '>')}{signature}{listed(generics[1], ' where ')}"
    return f"const _: () = {{ {head} {{ {body} }} }};"


def call(crate: Crate, path: str, function: Json, outer: tuple[list[str], list[str]]) -> str:
    """Passes the released arguments, and returns the released result."""
    names, bounds = crate.generics(function["generics"])
    inputs = [crate.type(given) for _, given in function["sig"]["inputs"]]
    output = crate.type(function["sig"]["output"] or {"tuple": []})
    explicit = listed((name for name in names if not name.startswith("'")), "::<", ">")
    if inputs and inputs[0].startswith("&'_") and "'_" in output:
        # A result borrows from `self`, which a plain function has to spell out.
        inputs[0], output = inputs[0].replace("'_", "'s", 1), output.replace("'_", "'s")
        names = ["'s", *names]
    declared = listed(f"a{index}: {given}" for index, given in enumerate(inputs))
    body = f"{path}{explicit}({listed(f'a{index}' for index in range(len(inputs)))})"
    if function["header"]["is_unsafe"]:
        body = f"unsafe {{ {body} }}"
    generics, is_const = (outer[0] + names, outer[1] + bounds), function["header"]["is_const"]
    return user(generics, f"({declared}) -> {output}", body, "const " * is_const)


def use_impl(crate: Crate, impl: Json) -> Iterator[str]:
    trait = impl["trait"]
    if impl["blanket_impl"] or impl["is_negative"] or trait and (
            trait["path"].split("::")[-1] in SKIPPED_TRAITS or crate.is_sealed(trait)):
        return
    own, generics = crate.type(impl["for"]), crate.generics(impl["generics"])
    members = [(item["name"], *tagged(item["inner"])) for item in map(crate.item, impl["items"])]
    if trait:
        types = [f"{name} = {crate.type(member['type'])}"
                 for name, kind, member in members if kind == "assoc_type"]
        yield user(generics, f"(a: {own}) -> impl {crate.path(trait, types)}", "a")
        return
    for name, kind, member in members:
        line = (call(crate, f"<{own}>::{name}", member, generics) if kind == "function"
                else user(generics, f"() -> {crate.type(member['type'])}", f"<{own}>::{name}"))
        yield re.sub(r"\bSelf\b", own, line)


def fields(crate: Crate, item: Json, path: str) -> str:
    """A match arm that names each public field, and states its type."""
    kind, shape = tagged(tagged(item["inner"])[1]["kind"])
    keys = shape if kind == "tuple" else shape["fields"] if shape else []
    public = [crate.item(key) for key in keys if key is not None]
    hidden = None in keys or isinstance(shape, dict) and shape["has_stripped_fields"]
    rest = [".."] * (hidden or "non_exhaustive" in item["attrs"])
    pattern = listed([f"{field['name']}: x{field['name']}" for field in public] + rest)
    checks = [f"let _: &{crate.type(f['inner']['struct_field'])} = x{f['name']}; " for f in public]
    return f"{path} {{ {pattern} }} => {{ {''.join(checks)}}}"


def use_type(crate: Crate, path: str, item: Json) -> Iterator[str]:
    kind, details = tagged(item["inner"])
    generics, parameters = crate.generics(details["generics"]), details["generics"]["params"]
    own = path + listed((parameter["name"] for parameter in parameters), "<", ">")
    defaults = {p["name"]: tagged(p["kind"])[1].get("default") for p in parameters}
    if any(defaults.values()):
        needed = [name for name, default in defaults.items() if not default]
        whole = listed(crate.type(given) if given else name for name, given in defaults.items())
        yield user((needed, []), f"(a: {path}<{listed(needed)}>) -> {path}<{whole}>", "a")
    if kind == "type_alias":
        yield user(generics, f"(a: {own}) -> {crate.type(details['type'])}", "a")
        return
    if kind == "enum":
        variants = map(crate.item, details["variants"])
        arms = [fields(crate, variant, f"{path}::{variant['name']}") for variant in variants]
        arms += ["_ => {}"] * ("non_exhaustive" in item["attrs"])
    else:
        arms = [fields(crate, item, path)]
    yield user(generics, f"(a: &{own})", f"match {'a' if arms else '*a'} {{ {listed(arms)} }}")
    for impl in details["impls"]:
        yield from use_impl(crate, crate.item(impl)["inner"]["impl"])


def use_trait(crate: Crate, path: str, trait: Json) -> Iterator[str]:
    generics = (["S"], [f"S: {path}"])
    above = [bound for bound in trait["bounds"]
             if "trait_bound" not in bound or not crate.is_sealed(bound["trait_bound"]["trait"])]
    if above:
        yield user(generics, f"(a: S) -> impl {crate.bounds(above)}", "a")
    required = []
    for item in map(crate.item, trait["items"]):
        name, (kind, member) = item["name"], tagged(item["inner"])
        if kind == "assoc_type":
            bounds = crate.bounds(member["bounds"]) or "Sized"
            yield user(generics, f"(a: S::{name}) -> impl {bounds}", "a")
        elif kind == "function":
            yield re.sub(r"\bSelf\b", "S", call(crate, f"S::{name}", member, generics))
            inputs = [f"{given}: {crate.type(ty)}" for given, ty in member["sig"]["inputs"]]
            output = crate.type(member["sig"]["output"] or {"tuple": []})
            required += [f"fn {name}({listed(inputs)}) -> {output} {{ loop {{}} }}"] * (
                not member["has_body"])
    if not trait["bounds"]:
        yield f"const _: () = {{ struct Own; impl {path} for Own {{ {' '.join(required)} }} }};"
    for impl in trait["implementations"]:
        yield from use_impl(crate, crate.item(impl)["inner"]["impl"])


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        crate = Crate(json.load(file))
    print("// Written by use_api.py. Do not edit.")
    for key, path in sorted(crate.public.items(), key=lambda entry: entry[1]):
        print(f"\nconst _: () = {{ use {path}; }};")
        item = crate.item(key)
        kind, details = tagged(item["inner"] if item else "module")
        lines: Iterable[str] = []
        if kind == "function":
            lines = [call(crate, path, details, ([], []))]
        elif kind == "constant":
            lines = [f"const _: {crate.type(details['type'])} = {path};"]
        elif kind == "trait":
            lines = use_trait(crate, path, details)
        elif kind != "module":
            lines = use_type(crate, path, item)
        for line in lines:
            print(line.replace("&'_ ", "&"))


if __name__ == "__main__":
    main()
