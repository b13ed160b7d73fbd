//! `--field`: structured arrays.

mod common;

use std::fs;

use common::Folder;

/// A record of 31 bytes, whose `depth` is big-endian and starts at byte 13.
const DESCR: &str = "[('a, \\'b', '<U2'), ('', '|V1'), (('title', 'id'), '<i4'), ('depth', '>f4'), \
                     ('größe', [('x', '<u2', (3,)), ('t', '<M8[ns]')])]";

fn record(id: i32, depth: f32) -> Vec<u8> {
    [&[id as u8; 9][..], &id.to_le_bytes(), &depth.to_be_bytes(), &[!id as u8; 14]].concat()
}

/// In format 1.0, whose text is Latin-1.
fn write(folder: &Folder, descr: &str, order_and_shape: &str, records: &[Vec<u8>]) {
    let text = format!("{{'descr': {descr}, 'fortran_order': {order_and_shape}, }}\n");
    let text = Vec::from_iter(text.chars().map(|character| character as u8));
    let file =
        [b"\x93NUMPY\x01\x00", &(text.len() as u16).to_le_bytes()[..], &text, &records.concat()];
    fs::write(folder.path("in.npy"), file.concat()).unwrap();
}

#[test]
fn a_sort_moves_whole_records() {
    let (folder, records) = (Folder::new(), [(4, 2.5), (3, -1.0), (2, 2.5), (1, 0.0)]);
    let records = records.map(|(id, depth)| record(id, depth));
    let holds = |order: [usize; 4]| {
        let written = fs::read(folder.path("out.npy")).unwrap();
        let (header, data) = written.split_at(written.len() - 4 * 31);
        assert!(header[6] == 3 && String::from_utf8_lossy(header).contains(DESCR));
        assert_eq!(data, order.map(|index| records[index].clone()).concat());
    };
    write(&folder, DESCR, "False, 'shape': (4,)", &records);
    folder.succeeds("sort in.npy --field depth -o out.npy");
    holds([1, 3, 0, 2]);
    folder.succeeds("grade out.npy --field id -o order.npy");
    assert_eq!(folder.read::<u32>("order.npy", "<u4", "(4,)"), [1, 3, 0, 2]);
    folder.succeeds("top-k in.npy --field depth -k 3 -o order.npy");
    assert_eq!(folder.read::<u32>("order.npy", "<u4", "(3,)"), [0, 2, 3]);

    write(&folder, DESCR, "True, 'shape': (2, 2)", &records);
    folder.succeeds("sort in.npy --field id -o out.npy");
    holds([2, 0, 3, 1]);
}

#[test]
fn a_field_that_is_no_key_is_refused() {
    let folder = Folder::new();
    let fails = |field, cause| folder.fails(&format!("sort in.npy -o out.npy {field}"), 1, cause);
    write(&folder, DESCR, "False, 'shape': (1,)", &[record(1, 1.0)]);
    fails("", "name it with --field");
    fails("--field z", "id, depth, größe");
    fails("--field größe", "is not one number");
    write(&folder, DESCR, "False, 'shape': (2,)", &[record(1, 1.0)]);
    fails("--field id", "needs 62 bytes of data, but it holds 31");
    write(&folder, "[('id', '<i4'), ('note', '|O')]", "False, 'shape': (0,)", &[]);
    fails("--field id", "Python objects");
    write(&folder, "[('id', '<i4'), ('x', '<i4', (-1,))]", "False, 'shape': (0,)", &[]);
    fails("--field id", "damaged");
    write(&folder, "'<i4'", "False, 'shape': (0,)", &[]);
    fails("--field id", "not a structured array");
}
