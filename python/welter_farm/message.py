"""What welter, welter-farm and a worker's welter send each other. src/farm/message.h is the other end."""

import struct
from collections.abc import Callable

LAYER, SHARE, PROGRESS, DONE, FAILED, NOTE, WORKERS = range(7)
HEAD = "<IIQ"


def packed(kind: int, number: int, body: bytes = b"") -> bytes:
    return struct.pack(HEAD, kind, number, len(body)) + body


def receive(read: Callable[[int], bytes]) -> tuple[int, int, bytes]:
    """The next kind, number and body. `read` gives up to so many bytes. Raises EOFError when there are no more."""

    def exactly(size: int) -> bytes:
        found = bytearray()
        while len(found) < size:
            more = read(size - len(found))
            if not more:
                raise EOFError
            found += more
        return bytes(found)

    kind, number, size = struct.unpack(HEAD, exactly(struct.calcsize(HEAD)))
    return kind, number, exactly(size)
