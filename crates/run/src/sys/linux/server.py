"""Stops a starting interpreter just short of its script, and forks it there for each run.

Python imports this file as `sitecustomize`. Each child returns from that import, so the interpreter
itself runs the script and ends, as in a plain start. `server.rs` has the messages.
"""

import os
import sys

CHANNEL = 1
SIGKILL, EINVAL = 9, 22
SYS_LANDLOCK_RESTRICT_SELF = 446
SYS_SECCOMP = int(os.environ.pop("SYS_SECCOMP"))
SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, INSTRUCTION_BYTES = 1, 4, 8


def step_aside() -> None:
    """Leaves the module path as it would have been, and imports any real `sitecustomize`."""
    folder = os.environ.pop("PYTHONPATH")
    sys.path.remove(folder)
    sys.path_importer_cache.pop(folder, None)
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


def serve() -> None:
    """Returns only in a child."""
    known = set(sys.modules)
    import _socket
    import atexit
    import ctypes
    import gc

    class Filter(ctypes.Structure):
        _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]

    libc = ctypes.CDLL(None)
    syscall, fflush = libc.syscall, libc.fflush
    syscall.argtypes = [ctypes.c_long] * 4

    # The script may have modules of these names. From here on, `ctypes` imports nothing more.
    for name in set(sys.modules) - known:
        del sys.modules[name]

    def confine(request: bytes, files: "list[int]") -> None:
        end = 2 + int.from_bytes(request[:2], "little")
        instructions = request[2:end]
        sys.argv[1:] = map(os.fsdecode, request[end:].split(b"\0")[:-1])
        os.chdir(os.environ["HOME"])
        for standard, file in enumerate(files[:3]):
            os.dup2(file, standard)
        for rules in files[3:]:
            if syscall(SYS_LANDLOCK_RESTRICT_SELF, rules, 0, 0):
                raise OSError
        calls = Filter(len(instructions) // INSTRUCTION_BYTES, instructions)
        flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW
        if instructions and syscall(SYS_SECCOMP, SECCOMP_SET_MODE_FILTER, flags, ctypes.addressof(calls)):
            raise OSError

    def become_program() -> None:
        os.setsid()
        os.write(CHANNEL, b"ready")
        request, ancillary, _, _ = channel.recvmsg(1 << 16, 64)
        channel.detach()
        failures, *files = memoryview(ancillary[0][2]).cast("i")
        try:
            confine(request, files)
        except OSError:
            os.write(failures, bytes([EINVAL]))
            raise
        for file in (*files, failures):
            os.close(file)

    def end_quickly() -> None:
        """Taking the shared modules apart would copy every page. It is skipped where it would not show."""
        # Python removes this name after the script, unless that ends with an exit code.
        has_ended_well = "__file__" not in vars(sys.modules["__main__"]) and not hasattr(sys, "last_value")
        has_own_streams = (sys.stdout, sys.stderr) == streams and not any(stream.closed for stream in streams)
        # These are the script's own objects, since all others are frozen.
        has_finalizers = any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects())))
        if has_ended_well and has_own_streams and not has_finalizers:
            for stream in streams:
                stream.flush()
            fflush(None)
            os._exit(0)

    streams = sys.stdout, sys.stderr
    # Later versions leave no sign of an exit code.
    if sys.version_info < (3, 14):
        atexit.register(end_quickly)
    channel = _socket.socket(fileno=CHANNEL)
    # A collection would write to every page that a child shares with this process.
    gc.freeze()
    # The script's own module must not be frozen, or its objects would never be finalized.
    main = type(sys)("__main__")
    vars(main).update(vars(sys.modules["__main__"]))
    sys.modules["__main__"] = main
    del main
    while True:
        child = os.fork()
        if child == 0:
            return become_program()
        # Until it is reaped, its id cannot pass to another process.
        os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
        os.killpg(child, SIGKILL)
        os.write(CHANNEL, reap(child))


def reap(group: int) -> bytes:
    status, seconds, peak_kib = -1, 0.0, 0
    while True:
        try:
            process, own_status, usage = os.wait4(-group, 0)
        except ChildProcessError:
            return b"%d %d %d" % (status, seconds * 1e6, peak_kib)
        status = own_status if process == group else status
        seconds += usage.ru_utime + usage.ru_stime
        peak_kib = max(peak_kib, usage.ru_maxrss)


try:
    step_aside()
    serve()
except BaseException:
    # Python would go on to the script, without the rules of a run.
    os._exit(1)
