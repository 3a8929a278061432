//! Keeps the launcher's code and constants out of its resident memory.
//!
//! Released pages come back by themselves when they are used. One fault may bring back megabytes
//! around its page, but never more than its own mapping, so the mappings are first made small.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::slice;

/// The kernel splits a mapping wherever its advice changes, so every other piece gets new advice.
pub fn split_mappings() {
    for segment in read_only_segments() {
        let piece = piece_length(&segment);
        for start in segment.clone().step_by(2 * piece) {
            let length = piece.min(segment.end - start);
            // SAFETY: this advice changes no contents.
            unsafe { libc::madvise(start as *mut c_void, length, libc::MADV_RANDOM) };
        }
    }
}

/// Smaller pieces take longer to make. Only unoptimised code needs them: it is nearly twice as
/// large, and the functions that a run calls lie far apart in it. CI checks the figures of both.
fn piece_length(segment: &Range<usize>) -> usize {
    const MAX_OPTIMISED_BYTES: usize = 10 << 20;
    let is_optimised = segment.len() <= MAX_OPTIMISED_BYTES;
    let kib: usize = if is_optimised { 16 } else { 4 };
    (kib * 1024).max(rustix::param::page_size())
}

pub fn release() {
    for Range { start, end } in read_only_segments() {
        // SAFETY: these whole pages are never written, so the file has the same bytes. The judge
        // unloads no library, so they are still that file's.
        unsafe { libc::madvise(start as *mut c_void, end - start, libc::MADV_DONTNEED) };
    }
}

/// The addresses of the read-only parts of the executable and its libraries, in whole pages.
fn read_only_segments() -> Vec<Range<usize>> {
    extern "C" fn visit(object: *mut libc::dl_phdr_info, _: usize, found: *mut c_void) -> c_int {
        // SAFETY: the loader passes a valid description, and our pointer to the list below.
        let (object, found) = unsafe { (&*object, &mut *found.cast::<Vec<Range<usize>>>()) };
        // SAFETY: the description has that many segment headers.
        let headers = unsafe { slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
        for header in headers {
            if header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_W == 0 {
                let start = object.dlpi_addr as usize + header.p_vaddr as usize;
                found.push(whole_pages(start..start + header.p_memsz as usize));
            }
        }
        0
    }
    let mut found: Vec<Range<usize>> = Vec::new();
    // SAFETY: `visit` gets the pointer that it expects, and keeps it no longer than this call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut found).cast()) };
    found.retain(|segment| !segment.is_empty());
    found
}

fn whole_pages(addresses: Range<usize>) -> Range<usize> {
    let page = rustix::param::page_size();
    addresses.start.next_multiple_of(page)..addresses.end / page * page
}
