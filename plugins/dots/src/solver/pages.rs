//! Memory for large tables that are read at random.
#![allow(unsafe_code)]

/// Makes a vector of `count` defaults, or gives `None` if the system refuses the memory.
pub(super) fn large_table<T: Default>(count: usize) -> Option<Vec<T>> {
    let mut table = Vec::new();
    table.try_reserve_exact(count).ok()?;
    ask_for_huge_pages(table.spare_capacity_mut());
    table.resize_with(count, T::default);
    Some(table)
}

/// With small pages, most lookups wait for the page tables as well as for their slot.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `memory`, and this advice changes none of its bytes. It may be refused.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_memory: &mut [T]) {}
