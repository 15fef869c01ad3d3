//! Every kernel that the CPU has, the portable one included, against a naive model.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| schottky::__private::check_kernels(input, &mut vec![0; 2 * input.len()]));
