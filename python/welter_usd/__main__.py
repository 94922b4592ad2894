"""welter-usd is started by welter, and is of no use alone. docs/usd.md tells how to run it with another OpenUSD."""

import os
import signal
import socket
import stat
import sys


def main() -> None:
    if not stat.S_ISSOCK(os.fstat(0).st_mode):
        sys.exit("welter-usd reads and writes USD for welter, which starts it; try `welter convert IN OUT.usd`")
    # welter decides what Ctrl-C stops, and a file that grows too large is an error like a full disk.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from welter_usd.server import serve

    try:
        serve(socket.socket(fileno=0))
    except (EOFError, ConnectionError):
        # The thread that watches the link tidies up and ends the program.
        signal.pause()


if __name__ == "__main__":
    main()
