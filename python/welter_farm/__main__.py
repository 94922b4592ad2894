"""welter-farm is started by `welter farm`, and is of no use alone."""

import argparse
import os
import socket
import stat
import sys


def main() -> None:
    if not stat.S_ISSOCK(os.fstat(0).st_mode):
        sys.exit("welter-farm talks to Dask for welter, which starts it; try `welter farm SHOT`")
    parser = argparse.ArgumentParser()
    parser.add_argument("--program", required=True)
    parser.add_argument("--scheduler", default="")
    parser.add_argument("--workers", type=int, default=0)
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--variable", action="append", default=[])
    arguments = parser.parse_args()
    # Ctrl-C is for welter, which then ends the jobs in good order.
    os.setpgid(0, 0)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Workers must not inherit the link, or welter would not see this program end.
    link = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        import cryptography  # noqa: F401

        from welter_farm.relay import Relay
    except ImportError as error:
        sys.exit(f"{sys.executable} has no module {error.name}; install distributed and cryptography for it")
    Relay(link, arguments).serve()


if __name__ == "__main__":
    main()
