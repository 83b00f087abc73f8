"""A seccomp filter that keeps code to one process, so that a process's memory limit is the run's.

RLIMIT_NPROC would not do: it does not bind root, as whom containers often run.
"""

import errno
import platform
import struct

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_BITS, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _FAIL = 0x7FFF_0000, 0x0005_0000
_CLONE_THREAD, _CLONE3, _X32 = 0x1_0000, 435, 0x4000_0000

# Each machine's audit number; its `clone`; and the calls that start a process, hold memory outside
# the address space or reach the keyring: fork, vfork, memfd_create, memfd_secret, shmget, msgget,
# semget, io_uring_setup, add_key, request_key, keyctl.
_MACHINES = {
    "x86_64": (0xC000_003E, 56, (57, 58, 319, 447, 29, 68, 64, 425, 248, 249, 250)),
    "aarch64": (0xC000_00B7, 220, (279, 447, 194, 186, 190, 425, 217, 218, 219)),
}


def one_process_filter() -> bytes | None:
    """As BPF. None on a machine whose calls are not listed."""
    if platform.machine() not in _MACHINES:
        return None
    architecture, clone, denied = _MACHINES[platform.machine()]
    deny = (_RETURN, 0, 0, _FAIL | errno.EPERM)
    program = [
        *((_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, architecture), deny),
        *((_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32), deny),
        # clone3's flags cannot be seen. Told that it does not exist, libc falls back on clone.
        *((_IF_EQUAL, 0, 1, _CLONE3), (_RETURN, 0, 0, _FAIL | errno.ENOSYS)),
        *(step for call in denied for step in ((_IF_EQUAL, 0, 1, call), deny)),
        (_IF_EQUAL, 0, 3, clone),
        *((_LOAD, 0, 0, _FIRST_ARGUMENT), (_IF_BITS, 1, 0, _CLONE_THREAD), deny),
        (_RETURN, 0, 0, _ALLOW),
    ]
    return b"".join(struct.pack("HBBI", *step) for step in program)
