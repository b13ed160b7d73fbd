use std::fs;
use std::path::{Path, PathBuf};

use super::{Array, Data, open, write};

fn read(path: impl AsRef<std::path::Path>) -> anyhow::Result<Array> {
    open(path.as_ref())?.read()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data/npy").join(name)
}

fn load(name: &str) -> Array {
    read(fixture(&format!("{name}.npy"))).unwrap()
}

fn array(shape: &[usize], data: Data) -> Array {
    Array { shape: shape.to_vec(), data }
}

fn encode(array: &Array) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes, array).unwrap();
    bytes
}

fn with_header(text: &str) -> Vec<u8> {
    let length = u32::try_from(text.len()).unwrap().to_le_bytes();
    [b"\x93NUMPY\x02\x00", &length[..], text.as_bytes(), &[2; 8]].concat()
}

fn claiming(descr: &str, shape: &str) -> Vec<u8> {
    with_header(&format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n"))
}

fn read_bytes(bytes: &[u8]) -> Result<Array, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    read(&file).map_err(|error| format!("{error:#}"))
}

#[track_caller]
fn assert_refused(result: Result<Array, String>, cause: &str) {
    let message = result.unwrap_err();
    assert!(message.contains(cause), "{message:?} does not mention {cause:?}");
}

/// What the fixtures named for a type hold.
fn every_type() -> [Data; 14] {
    [
        Data::Bool(vec![1, 0]),
        Data::U8(vec![1, 254]),
        Data::I8(vec![1, -2]),
        Data::U16(vec![1, u16::MAX - 1]),
        Data::I16(vec![1, -2]),
        Data::F16(vec![0x3c00, 0xc000]),
        Data::U32(vec![1, u32::MAX - 1]),
        Data::I32(vec![1, -2]),
        Data::F32(vec![1.0, -2.0]),
        Data::U64(vec![1, u64::MAX - 1]),
        Data::I64(vec![1, -2]),
        Data::F64(vec![1.0, -2.0]),
        Data::C64(vec![[1.0, 3.0], [-2.0, 4.0]]),
        Data::C128(vec![[1.0, 3.0], [-2.0, 4.0]]),
    ]
}

#[test]
fn every_type_is_read_in_both_byte_orders() {
    for data in every_type() {
        let name = data.type_name();
        let expected = array(&[2], data);
        assert_eq!(load(name), expected);
        if expected.data.as_bytes().len() > 2 {
            assert_eq!(load(&format!("{name}_big")), expected);
        }
    }
}

#[test]
#[cfg(target_endian = "little")]
fn written_files_equal_numpys_byte_for_byte() {
    let types = every_type().map(|data| data.type_name());
    for name in types.into_iter().chain(["scalar", "empty"]) {
        let numpys = fs::read(fixture(&format!("{name}.npy"))).unwrap();
        assert_eq!(encode(&load(name)), numpys, "{name}");
    }
}

#[test]
fn every_header_version_and_python_2_spelling_is_read() {
    for name in ["numpy_python3", "numpy_win64python2", "version2", "version3"] {
        assert_eq!(load(name), array(&[2], Data::F64(vec![1.0, 1.0])), "{name}");
    }
    let unicode = read_bytes(&claiming("u'|u1'", "(1L, 2L)"));
    assert_eq!(unicode, Ok(array(&[1, 2], Data::U8(vec![2, 2]))));
}

#[test]
fn fortran_order_becomes_c_order() {
    assert_eq!(load("fortran"), array(&[2, 3, 4], Data::I16((0..24).collect())));
}

#[test]
fn scalars_and_empty_arrays_keep_their_shapes() {
    assert_eq!(load("scalar"), array(&[], Data::F32(vec![2.5])));
    assert_eq!(load("empty"), array(&[3, 0], Data::U32(vec![])));
}

#[test]
fn any_nonzero_byte_is_true() {
    assert_eq!(read_bytes(&claiming("'|b1'", "(1,)")), Ok(array(&[1], Data::Bool(vec![1]))));
}

#[test]
fn other_kinds_of_file_are_refused_by_name_and_cause() {
    for (name, cause) in [
        ("object.npy", "Python objects"),
        ("structured.npy", "structured array"),
        ("string.npy", "strings"),
        ("datetime.npy", "dates"),
        ("longdouble.npy", "long doubles"),
        ("archive.npz", "zip archive"),
        ("README.md", "not an .npy file"),
        (".", "is a directory"),
        ("missing.npy", "os error 2"),
    ] {
        let result = read(fixture(name)).map_err(|error| format!("{error:#}"));
        assert_refused(result.clone(), cause);
        assert_refused(result, &fixture(name).display().to_string());
    }
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    let whole = fs::read(fixture("float64.npy")).unwrap();
    assert_refused(read_bytes(&[]), "is empty");
    for length in 1..whole.len() {
        assert_refused(read_bytes(&whole[..length]), "truncated");
    }
}

#[test]
fn impossible_shapes_are_refused_before_allocating() {
    for (shape, cause) in [
        ("(1000000000000000,)", "needs 8000000000000000 bytes of data, but it holds 8"),
        ("(2305843009213693953,)", "needs 18446744073709551624 bytes"),
        ("(4294967296, 4294967296)", "too large"),
        ("(0, 4294967296, 4294967296)", "too large"),
        ("(18446744073709551616,)", "axis of length 18446744073709551616"),
        ("(-1,)", "axis of length -1"),
        ("(1)", "'shape' is missing or invalid"),
        ("(1,,)", "'shape' is missing or invalid"),
        ("((1,),)", "'shape' is missing or invalid"),
        ("(1.5,)", "'shape' is missing or invalid"),
        (&format!("({})", "1,".repeat(65)), "65 axes"),
    ] {
        assert_refused(read_bytes(&claiming("'<f8'", shape)), cause);
    }
}

#[test]
fn damaged_headers_are_refused() {
    assert_refused(read_bytes(b"\x93NUMPY\x04\x00\0\0"), "version 4.0");
    assert_refused(read_bytes(b"\x93NUMPY\x02\x00\xff\xff\xff\xff"), "4294967295 bytes long");
    assert_refused(read_bytes(&with_header("hello")), "not a Python dictionary");
    assert_refused(read_bytes(&with_header("{'descr': '<f8', 'shape': ()}")), "'fortran_order'");
    assert_refused(read_bytes(&claiming("'<f8'", &"(".repeat(100_000))), "bracket is not closed");
    assert_refused(read_bytes(&claiming("'<f3'", "()")), "unknown type");
}

#[test]
#[cfg(unix)]
fn pipes_are_read_and_their_claims_not_trusted() {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    let through_pipe = |bytes: Vec<u8>| {
        let (reader, mut writer) = std::io::pipe().unwrap();
        std::thread::spawn(move || writer.write_all(&bytes));
        read(format!("/dev/fd/{}", reader.as_raw_fd())).map_err(|error| format!("{error:#}"))
    };
    let several_chunks = array(&[700_001], Data::U32((0..700_001).collect()));
    assert!(through_pipe(encode(&several_chunks)) == Ok(several_chunks));
    assert_refused(through_pipe(claiming("'<f8'", "(1000000000000000,)")), "but it holds 8");
}

#[test]
fn an_array_that_contradicts_its_shape_is_not_written() {
    let mut bytes = Vec::new();
    assert!(write(&mut bytes, &array(&[3], Data::U8(vec![1]))).is_err());
    assert!(bytes.is_empty());
}
