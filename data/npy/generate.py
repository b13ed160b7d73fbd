"""Writes the fixtures in this directory with NumPy. README.md says what each holds."""

from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
REAL_TYPES = "uint8 int8 uint16 int16 float16 uint32 int32 float32 uint64 int64 float64".split()


def save(name: str, array: np.ndarray, version: tuple[int, int] | None = None) -> None:
    with open(HERE / f"{name}.npy", "wb") as file:
        np.lib.format.write_array(file, array, version)


def main() -> None:
    typed = [np.array([True, False])]
    typed += [np.array([1, -2]).astype(name) for name in REAL_TYPES]
    typed += [np.array([1 + 3j, -2 + 4j], name) for name in ("complex64", "complex128")]
    for array in typed:
        save(array.dtype.name, array.astype(array.dtype.newbyteorder("<")))
        if array.itemsize > 1:
            save(f"{array.dtype.name}_big", array.astype(array.dtype.newbyteorder(">")))

    save("version2", np.ones(2), (2, 0))
    save("version3", np.ones(2), (3, 0))
    save("fortran", np.asfortranarray(np.arange(24, dtype=">i2").reshape(2, 3, 4)))
    save("scalar", np.array(2.5, "<f4"))
    save("empty", np.zeros((3, 0), "<u4"))

    save("object", np.array([1, None]))
    save("structured", np.zeros(2, [("x", "<f4"), ("y", [("z", "<i4", (2,))])]))
    save("string", np.array(["a", "bc"]))
    save("datetime", np.array(["2000-01-01"], "datetime64[D]"))
    save("longdouble", np.zeros(2, np.longdouble))
    np.savez(HERE / "archive.npz", ones=np.ones(2))


if __name__ == "__main__":
    main()
