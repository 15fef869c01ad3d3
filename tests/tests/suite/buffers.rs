//! Writing keys to a `bytes::BufMut`.

use allocation_counter::measure;
use bytes::{BufMut, BytesMut};
use schottky::{ErrorKind, OrderedKey};
use schottky_tests::in_each_format;

macro_rules! suite {
    ($($format:ident)?) => {
        #[derive(OrderedKey)]
        #[key($($format)?)]
        struct Entry<'a>(#[key(desc)] (&'a [u8], u8), u64);

        #[test]
        fn a_buffer_gets_the_whole_key_however_its_chunks_lie() {
            for len in [0, 5, 70, 5_000] {
                let bytes: Vec<_> = (0..len).map(|at| at as u8).collect();
                let entry = Entry((&bytes, 0), 300);
                let key = entry.to_vec();

                let mut growing = BytesMut::from(&b"t/"[..]);
                assert_eq!(entry.encode_to_buf(&mut growing), Ok(key.len()));
                assert_eq!(growing, [b"t/", &key[..]].concat());

                for split in [0, 1, key.len() - 1, key.len(), key.len() + 20] {
                    let mut space = vec![0xa5; key.len() + 20];
                    let (first, second) = space.split_at_mut(split);
                    let mut chunks = first.chain_mut(second);
                    assert_eq!((entry.encode_to_buf(&mut chunks), chunks.remaining_mut()), (Ok(key.len()), 20));
                    assert_eq!(space, [&key[..], &[0xa5; 20]].concat());
                }

                let mut short = vec![0xa5; key.len() - 1];
                let error = entry.encode_to_buf(&mut &mut short[..]).unwrap_err();
                assert_eq!((error.kind(), error.needed()), (ErrorKind::BufferTooSmall, Some(key.len())));
                assert!(short.iter().all(|&byte| byte == 0xa5));
            }
        }

        #[test]
        fn a_key_too_long_for_the_stack_is_written_in_place() {
            let entry = Entry((&[0; 5_000], 1), 7);
            let mut buffer = BytesMut::with_capacity(entry.encoded_len());
            assert_eq!(measure(|| assert!(entry.encode_to_buf(&mut buffer).is_ok())).count_total, 0);
            assert_eq!(buffer, entry.to_vec());
        }
    };
}
in_each_format!(suite);

#[test]
fn a_value_that_is_too_deep_leaves_a_buffer_as_it_was() {
    #[derive(OrderedKey)]
    #[key(compact, recursive)]
    struct Tree(Vec<Tree>);

    let deep = |levels| (1..levels).fold(Tree(vec![]), |inner, _| Tree(vec![inner]));
    let mut buffer = BytesMut::with_capacity(1024);
    assert_eq!(deep(129).encode_to_buf(&mut buffer).unwrap_err().kind(), ErrorKind::TooDeep);
    assert_eq!(deep(128).encode_to_buf(&mut buffer), Ok(buffer.len()));
    assert_eq!(buffer, deep(128).to_vec());
}
