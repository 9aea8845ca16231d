"""Handing freed memory back to the system.

glibc keeps each thread's freed memory for that thread, so a server with many threads would grow to
the sum of their peaks. Other systems' allocators do not, and there these do nothing.
"""

import ctypes
import platform

_M_ARENA_MAX = -8
_LIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_between_threads() -> None:
    if _LIBC:
        _LIBC.mallopt(_M_ARENA_MAX, 2)


def release() -> None:
    if _LIBC:
        _LIBC.malloc_trim(0)
