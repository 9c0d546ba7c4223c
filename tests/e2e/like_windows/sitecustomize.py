"""On PYTHONPATH, this takes from Night Market's own modules, in every process, what Windows lacks.

Libraries keep it all, since they have other code for Windows.
"""

import asyncio
import builtins
import subprocess
import sys
import types
import warnings

MODULES = {"fcntl", "grp", "posix", "pty", "pwd", "resource", "termios", "tty"}
NAMES = {
    "os": "fork forkpty openpty login_tty killpg setsid setpgid getpgid getuid geteuid nice wait WNOHANG sysconf "
    "set_blocking sched_getaffinity fchmod chown mkfifo pipe2 uname O_NONBLOCK O_NOFOLLOW O_CLOEXEC O_DIRECTORY",
    "select": "poll epoll kqueue POLLIN POLLOUT POLLHUP",
    "signal": "SIGKILL SIGHUP SIGCHLD SIGWINCH SIGPIPE SIGALRM SIGUSR1 SIGTSTP SIGQUIT alarm setitimer pthread_sigmask",
    "socket": "AF_UNIX send_fds recv_fds SO_REUSEPORT TCP_USER_TIMEOUT",
    "sys": "",
}


def is_ours(namespace):
    return getattr((namespace or {}).get("__spec__"), "name", "").startswith("nightmarket")


class Lacking(types.ModuleType):
    def __getattr__(self, name):
        if name in NAMES[self.__name__].split():
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return "win32" if name == "platform" else getattr(sys.modules[self.__name__], name)


def importing(name, globals=None, locals=None, fromlist=(), level=0, stock=builtins.__import__):
    if name in MODULES and is_ours(globals):
        raise ModuleNotFoundError(f"No module named {name!r}")
    module = stock(name, globals, locals, fromlist, level)
    return Lacking(name) if name in NAMES and is_ours(globals) else module


def not_for_us(stock):
    def method(*arguments, **options):
        if is_ours(sys._getframe(1).f_globals):
            raise NotImplementedError
        return stock(*arguments, **options)

    return method


def start(self, *arguments, stock=subprocess.Popen.__init__, **options):
    if options.get("pass_fds") or options.get("preexec_fn"):
        raise ValueError("not supported on Windows")
    stock(self, *arguments, **options)


builtins.__import__ = importing
subprocess.Popen.__init__ = start
for lacked in ("add_signal_handler", "add_reader", "add_writer", "create_unix_server", "create_unix_connection"):
    setattr(asyncio.SelectorEventLoop, lacked, not_for_us(getattr(asyncio.SelectorEventLoop, lacked)))
warnings.filterwarnings("error", category=EncodingWarning, module="nightmarket")
warnings.filterwarnings("ignore", category=EncodingWarning, module="regex")  # it reads the locale, and no file
