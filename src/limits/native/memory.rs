//! How much memory the process uses, and how much it may.

use std::sync::{LazyLock, OnceLock};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// What a host does when the system refuses memory to code that cannot fail. It ends the process.
pub static ON_EXHAUSTION: OnceLock<fn() -> !> = OnceLock::new();

/// 0 where the system does not say.
pub fn resident() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

/// Whether `bytes` more would keep the process within a limit.
pub fn fits(bytes: usize, limit: usize) -> bool {
    let fits = || resident().saturating_add(bytes) <= limit;
    if fits() {
        return true;
    }
    if bytes > limit {
        return false;
    }
    // The allocator keeps freed pages for a second, in case they are wanted again.
    super::allocator::release_free_pages();
    fits()
}

/// The most address space that the process may have, as `ulimit -v` and `ulimit -d` set it.
pub fn address_limit() -> Option<usize> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
        let lowest = limits.into_iter().flatten().min()?;
        usize::try_from(lowest).ok()
    }
    #[cfg(not(unix))]
    None
}

/// Whether a mapping of this size would be granted, as far as the address space goes.
pub fn has_address_space(bytes: usize) -> bool {
    let mapped = || memory_stats::memory_stats().map_or(0, |stats| stats.virtual_mem);
    address_limit().is_none_or(|limit| mapped().saturating_add(bytes) < limit)
}

/// All that the process could get: the machine's memory, or less under a control group or `ulimit`.
pub fn available() -> usize {
    static AVAILABLE: LazyLock<usize> = LazyLock::new(|| {
        let mut system = System::new();
        system.refresh_memory();
        let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
            let only = ProcessesToUpdate::Some(&[pid]);
            system.refresh_processes_specifics(only, false, ProcessRefreshKind::nothing());
            system.process(pid)?.cgroup_limits()
        });
        let groups = [own_group, system.cgroup_limits()].into_iter().flatten();
        let totals = groups.map(|group| group.total_memory).chain([system.total_memory()]);
        // Stacks, code and the unused halves of growing lists take addresses but no memory.
        let by_address = address_limit().map(|limit| limit / 3 * 2);
        let totals = totals.filter_map(|bytes| usize::try_from(bytes).ok()).chain(by_address);
        totals.filter(|&bytes| bytes > 0).min().unwrap_or(usize::MAX)
    });
    *AVAILABLE
}
