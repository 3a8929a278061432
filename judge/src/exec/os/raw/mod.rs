//! All unsafe code. Apart from `is_ignored`, it runs in the launcher or the tracer, which have
//! a single thread.
//!
//! `std::process::Command` could do the same through `pre_exec`, but that forces a full `fork`,
//! which makes a short run a third slower.

#[cfg(target_os = "linux")]
pub mod notify;
#[cfg(target_os = "linux")]
pub mod ptrace;

use std::ffi::{CString, c_char, c_int};
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::ptr;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Exit, Reaped, Spawn};
use crate::model::Size;

const LIMITED: [Resource; 3] = [Resource::Stack, Resource::Cpu, Resource::Fsize];

pub struct Spawner {
    /// The inherited hard limits, which a child's cannot exceed.
    ceilings: [u64; 3],
    #[cfg(target_os = "linux")]
    stack: Vec<u128>,
}

/// All that the child needs, made beforehand: between `vfork` and `exec` it must not allocate.
struct Plan<'a> {
    spawn: &'a Spawn<'a>,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    limits: [u64; 3],
    /// Why `exec` was not reached after `vfork`.
    #[cfg(target_os = "linux")]
    errno: c_int,
}

fn pointers<'a>(strings: impl Iterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings
        .map(|string| string.as_ptr())
        .chain([ptr::null()])
        .collect()
}

fn checked(result: c_int) -> io::Result<c_int> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}

impl Spawner {
    pub fn new() -> Spawner {
        // The launcher ends when its socket closes and no sooner, so that it can clean up. A handler,
        // unlike an ignored signal, is not passed on to programs.
        extern "C" fn carry_on(_: c_int) {}
        // SAFETY: the handler does nothing; the set is initialised before it is read.
        unsafe {
            for signal in [
                libc::SIGPIPE,
                libc::SIGINT,
                libc::SIGQUIT,
                libc::SIGTERM,
                libc::SIGHUP,
            ] {
                libc::signal(
                    signal,
                    carry_on as extern "C" fn(c_int) as libc::sighandler_t,
                );
            }
            libc::signal(libc::SIGXFSZ, libc::SIG_DFL);
            let mut none = MaybeUninit::<libc::sigset_t>::uninit();
            libc::sigemptyset(none.as_mut_ptr());
            libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), ptr::null_mut());
        }
        Spawner {
            ceilings: LIMITED.map(|resource| getrlimit(resource).maximum.unwrap_or(u64::MAX)),
            #[cfg(target_os = "linux")]
            stack: Vec::with_capacity(4096),
        }
    }

    fn plan<'a>(&self, spawn: &'a Spawn<'a>) -> Plan<'a> {
        const PAGE: u64 = 1 << 14;
        let limits = spawn.limits;
        // The CPU limit counts whole seconds, so it only backs up the watchdog.
        let wanted = [
            limits.memory.0.next_multiple_of(PAGE),
            limits.time.as_secs() + 2,
            limits.file_room().0,
        ];
        Plan {
            spawn,
            arguments: pointers(spawn.command.iter().copied().flatten()),
            environment: pointers(spawn.environment.iter()),
            limits: std::array::from_fn(|index| wanted[index].min(self.ceilings[index])),
            #[cfg(target_os = "linux")]
            errno: 0,
        }
    }

    #[cfg(target_os = "linux")]
    pub fn vfork(&mut self, spawn: &Spawn<'_>) -> io::Result<i32> {
        extern "C" fn child(plan: *mut libc::c_void) -> c_int {
            // SAFETY: this is the `Plan` below, whose owner is suspended until we exec or exit.
            let plan = unsafe { &mut *plan.cast::<Plan<'_>>() };
            // Should the launcher itself be killed, its program goes with it.
            let _ = rustix::process::set_parent_process_death_signal(Some(
                rustix::process::Signal::KILL,
            ));
            plan.errno = plan.exec().raw_os_error().unwrap_or(libc::EINVAL);
            127
        }
        let mut plan = self.plan(spawn);
        let top = self.stack.spare_capacity_mut().as_mut_ptr_range().end;
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child has an aligned 64 KiB stack of its own, and `CLONE_VFORK` holds this
        // thread still for as long as the two share memory.
        let pid =
            checked(unsafe { libc::clone(child, top.cast(), flags, (&raw mut plan).cast()) })?;
        started(pid, plan.errno)
    }

    pub fn fork(&self, spawn: &Spawn<'_>) -> io::Result<i32> {
        let plan = self.plan(spawn);
        let (mut failure, report) = io::pipe()?;
        // SAFETY: with one thread, the child's copy of this process is in a consistent state.
        let pid = checked(unsafe { libc::fork() })?;
        if pid == 0 {
            let errno = plan.exec().raw_os_error().unwrap_or(libc::EINVAL);
            let _ = rustix::io::write(&report, &errno.to_ne_bytes());
            // SAFETY: ends the copy without running the parent's destructors.
            unsafe { libc::_exit(127) };
        }
        drop(report);
        let mut errno = [0; 4];
        let _ = failure.read_exact(&mut errno);
        started(pid, c_int::from_ne_bytes(errno))
    }
}

fn started(pid: i32, errno: c_int) -> io::Result<i32> {
    if errno == 0 {
        return Ok(pid);
    }
    reap(true)?;
    Err(io::Error::from_raw_os_error(errno))
}

impl Plan<'_> {
    /// Becomes the program; returns only on failure.
    fn exec(&self) -> io::Error {
        if let Err(error) = self.enter() {
            return error;
        }
        // SAFETY: both lists end in a null pointer, and `spawn` keeps their strings alive.
        unsafe {
            libc::execve(
                self.arguments[0],
                self.arguments.as_ptr(),
                self.environment.as_ptr(),
            )
        };
        io::Error::last_os_error()
    }

    fn enter(&self) -> io::Result<()> {
        rustix::process::setpgid(None, None)?;
        rustix::process::chdir(self.spawn.folder)?;
        for (target, stream) in (0..).zip(self.spawn.streams) {
            // SAFETY: nothing in the child uses the standard streams that this replaces.
            checked(unsafe { libc::dup2(stream.as_raw_fd(), target) })?;
        }
        for (resource, limit) in LIMITED.into_iter().zip(self.limits) {
            // Programs often raise their own stack limit, and some fail if they cannot.
            let maximum = if resource == Resource::Stack {
                getrlimit(resource).maximum
            } else {
                Some(limit)
            };
            setrlimit(
                resource,
                Rlimit {
                    current: Some(limit),
                    maximum,
                },
            )?;
        }
        #[cfg(target_os = "linux")]
        if let Some(ruleset) = self.spawn.ruleset {
            rustix::thread::set_no_new_privs(true)?;
            // SAFETY: the call takes two integers and touches no memory of ours.
            let result =
                unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) };
            checked(result as c_int)?;
        }
        #[cfg(not(target_os = "linux"))]
        if self.spawn.ruleset.is_some() {
            return Err(io::Error::from_raw_os_error(libc::ENOSYS));
        }
        Ok(())
    }
}

/// Collects any child that has ended. Fails when there are no children at all.
pub fn reap(block: bool) -> io::Result<Option<Reaped>> {
    let mut status: c_int = 0;
    // SAFETY: `rusage` holds only integers, for which zero is a value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    let options = if block { 0 } else { libc::WNOHANG };
    // SAFETY: both pointers are to live values of the right type.
    let pid = checked(unsafe { libc::wait4(-1, &mut status, options, &mut usage) })?;
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let peak = usage.ru_maxrss as u64;
    Ok((pid > 0).then(|| Reaped {
        pid,
        exit: exit_of(status),
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        memory: if cfg!(target_vendor = "apple") {
            Size(peak)
        } else {
            Size::from_kib(peak)
        },
    }))
}

pub fn exit_of(status: c_int) -> Exit {
    if libc::WIFSIGNALED(status) {
        Exit::Signal(libc::WTERMSIG(status))
    } else {
        Exit::Code(libc::WEXITSTATUS(status))
    }
}

/// Whatever the judge's own parent left open must not reach a solution.
pub fn close_inherited_files() {
    let entries = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<c_int> = entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for file in open.into_iter().filter(|&file| file > 2) {
        // SAFETY: this runs first in the launcher, so no value owns any of these.
        unsafe { libc::close(file) };
    }
}

/// Unmaps this process's code and constants; the pages that it still needs come back by themselves.
///
/// One fault may bring back megabytes around its page, but never more than its own mapping. With
/// `splits`, the mappings are first cut into stripes by giving every other stripe different advice.
#[cfg(target_os = "linux")]
pub fn release_code_pages(splits: bool) {
    const STRIPE: usize = 1 << 15;
    extern "C" fn release(
        object: *mut libc::dl_phdr_info,
        _: usize,
        splits: *mut libc::c_void,
    ) -> c_int {
        let page = rustix::param::page_size();
        // SAFETY: the loader passes a valid description, with that many segment headers.
        let (base, segments) = unsafe {
            (
                (*object).dlpi_addr as usize,
                std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into()),
            )
        };
        for segment in segments
            .iter()
            .filter(|one| one.p_type == libc::PT_LOAD && one.p_flags & libc::PF_W == 0)
        {
            let start = base + segment.p_vaddr as usize;
            let (start, end) = (
                start.next_multiple_of(page),
                (start + segment.p_memsz as usize) / page * page,
            );
            for stripe in (start..end)
                .step_by(2 * STRIPE)
                .filter(|_| !splits.is_null())
            {
                // SAFETY: this advice changes no contents.
                unsafe {
                    libc::madvise(
                        stripe as *mut libc::c_void,
                        STRIPE.min(end - stripe),
                        libc::MADV_RANDOM,
                    )
                };
            }
            // SAFETY: these whole pages are never written, so the file has the same bytes.
            unsafe {
                libc::madvise(
                    start as *mut libc::c_void,
                    end.saturating_sub(start),
                    libc::MADV_DONTNEED,
                )
            };
        }
        0
    }
    // SAFETY: `release` has the signature that the loader expects, and never follows the pointer.
    unsafe { libc::dl_iterate_phdr(Some(release), ptr::without_provenance_mut(splits.into())) };
}

pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zero is a value for every field, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
