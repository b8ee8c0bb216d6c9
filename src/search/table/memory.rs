//! The table's memory: reserved at once, and touched only as the table grows into it.
#![allow(unsafe_code, reason = "without large pages and prefetching, `rich-2` took 1.24 times as long")]

use std::sync::atomic::AtomicU64;

#[cfg(not(target_family = "wasm"))]
use memmap2::MmapRaw as Pages;

#[cfg(target_family = "wasm")]
use super::pages::Pages;

/// One cache line.
pub type CacheLine = [AtomicU64; 8];

/// Zeroed lines that threads share.
pub struct TableMemory(Pages);

/// A table of this many lines is worth large pages.
#[cfg(target_os = "linux")]
const LARGE_PAGES: usize = 1 << 15;

impl TableMemory {
    /// Reserves `lines` cache lines, or as many as the system allows; `None` if that is fewer than `least`.
    pub fn reserve(lines: usize, least: usize) -> Option<TableMemory> {
        let mut sizes =
            std::iter::successors(Some(lines), |lines| Some(lines / 2)).take_while(|&lines| lines >= least);
        #[cfg(not(target_family = "wasm"))]
        let map = |bytes| memmap2::MmapMut::map_anon(bytes).ok().map(Pages::from);
        #[cfg(target_family = "wasm")]
        let map = Pages::new;
        let memory = sizes.find_map(|lines| map(lines * size_of::<CacheLine>())).map(TableMemory);
        memory.inspect(|memory| memory.will_use(least))
    }

    #[inline]
    pub fn lines(&self) -> &[CacheLine] {
        // SAFETY: the mapping is page-aligned, starts as zeros, which are valid atomics, and lives as
        // long as `self`. It is private to this process, and is never accessed but through these atomics.
        unsafe {
            std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<CacheLine>())
        }
    }

    /// Must be called before any of the first `lines` lines is written. On Linux it asks for large pages, which spares
    /// most page faults and TLB misses.
    #[allow(unused_variables, reason = "other systems need no notice")]
    pub fn will_use(&self, lines: usize) {
        #[cfg(target_os = "linux")]
        if lines >= LARGE_PAGES {
            let _ = self.0.advise_range(memmap2::Advice::HugePage, 0, lines * size_of::<CacheLine>());
        }
        #[cfg(target_family = "wasm")]
        self.0.will_use(lines * size_of::<CacheLine>());
    }
}

/// Starts loading the line into the cache.
#[inline]
pub fn prefetch(line: &CacheLine) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can observe.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line.as_ptr().cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = line;
}
