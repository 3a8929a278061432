//! The calls that follow a process with `ptrace`.

use std::ffi::{c_int, c_long, c_void};
use std::io;
use std::ptr;

use crate::exec::os::raw::checked;

/// Came with Linux 5.3, and not every C library names it.
const GET_SYSCALL_INFO: c_long = 0x420e;

/// The kernel's `ptrace_syscall_info`, as it is at a stop that seccomp asked for.
#[derive(Default)]
#[repr(C)]
pub struct SystemCall {
    kind: u32,
    pub architecture: u32,
    instruction_pointer: u64,
    stack_pointer: u64,
    pub number: u64,
    pub arguments: [u64; 6],
    filter_data: u64,
}

/// The requests that touch no memory of ours.
enum PtraceRequest {
    TraceMe,
    SetOptions { pid: i32, options: c_int },
    Continue { pid: i32, signal: c_int },
}

fn send(request: PtraceRequest) -> io::Result<()> {
    let (number, pid, data) = match request {
        PtraceRequest::TraceMe => (libc::PTRACE_TRACEME, 0, 0),
        PtraceRequest::SetOptions { pid, options } => (libc::PTRACE_SETOPTIONS, pid, options),
        PtraceRequest::Continue { pid, signal } => (libc::PTRACE_CONT, pid, signal),
    };
    // SAFETY: none of these requests reads its arguments as pointers.
    let result = unsafe {
        libc::syscall(
            libc::SYS_ptrace,
            number as c_long,
            pid as c_long,
            ptr::null::<c_void>(),
            data as c_long,
        )
    };
    checked(result as c_int)?;
    Ok(())
}

/// Forks, and runs `child` in the copy. It learns whether it is traced, and returns an exit code.
/// A traced copy first stops, so that its parent can call `follow_children`.
pub fn fork_traced(child: impl FnOnce(bool) -> i32) -> io::Result<i32> {
    if std::fs::read_dir("/proc/self/task")?.count() != 1 {
        return Err(io::Error::other("only a process with one thread may fork"));
    }
    // SAFETY: there is one thread, so the copy is in a consistent state.
    let pid = checked(unsafe { libc::fork() })?;
    if pid != 0 {
        return Ok(pid);
    }
    let is_traced = send(PtraceRequest::TraceMe).is_ok();
    if is_traced {
        let _ = signal_hook::low_level::raise(libc::SIGSTOP);
    }
    signal_hook::low_level::exit(child(is_traced))
}

/// Asks to hear of seccomp's stops, in `pid` and in all that it starts.
pub fn follow_children(pid: i32) -> io::Result<()> {
    let options = libc::PTRACE_O_TRACESECCOMP
        | libc::PTRACE_O_TRACEFORK
        | libc::PTRACE_O_TRACEVFORK
        | libc::PTRACE_O_TRACECLONE
        | libc::PTRACE_O_TRACEEXEC
        | libc::PTRACE_O_EXITKILL;
    send(PtraceRequest::SetOptions { pid, options })
}

/// Lets a stopped thread go on, with `signal` unless that is 0.
pub fn resume(pid: i32, signal: c_int) {
    // It may have been killed meanwhile.
    let _ = send(PtraceRequest::Continue { pid, signal });
}

/// The next thread to stop or end, and its status.
pub fn wait() -> io::Result<(i32, c_int)> {
    let mut status: c_int = 0;
    // SAFETY: the pointer is to a live integer.
    let pid = checked(unsafe { libc::waitpid(-1, &mut status, libc::__WALL) })?;
    Ok((pid, status))
}

/// The call that a stopped thread is about to make.
pub fn system_call(pid: i32) -> io::Result<SystemCall> {
    let mut call = SystemCall::default();
    let size = size_of::<SystemCall>();
    // SAFETY: the kernel writes at most `size` bytes, and any bytes are a value of the type.
    let result = unsafe {
        libc::syscall(
            libc::SYS_ptrace,
            GET_SYSCALL_INFO,
            pid as c_long,
            size,
            &raw mut call,
        )
    };
    checked(result as c_int)?;
    Ok(call)
}
