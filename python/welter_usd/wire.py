"""Messages between welter and this program, which pass both ways through the socket that is its standard input.

A message is the length of its head in 8 bytes, the head, and then the bytes of its arrays. The head is JSON:
{"body": ..., "arrays": [[NumPy's character for the type, as a number; bytes], ...]}. In the body, {"$array": 2} stands
for the third array. Arrays are flat. A length of 0 is no message, and only tries whether the other end is there.

A request has a "verb", and the "path" of the file. Its reply has "warnings" and "notes", and one of "result",
"bad_input" and "failure".
"""

import json
import socket
from typing import Any

import numpy as np
from numpy.typing import NDArray

VERSION = 1

Message = dict[str, Any]
Numbers = NDArray[Any]


def _fill(link: socket.socket, size: int) -> bytearray:
    data = bytearray(size)
    rest = memoryview(data)
    while rest:
        count = link.recv_into(rest)
        if count == 0:
            raise EOFError
        rest = rest[count:]
    return data


def receive(link: socket.socket) -> Message:
    """The next message. Raises EOFError if the other end has gone."""
    size = 0
    while size == 0:
        size = int.from_bytes(_fill(link, 8), "little")
    head = json.loads(_fill(link, size))
    rest = memoryview(_fill(link, sum(count for _, count in head["arrays"])))
    arrays = []
    for code, count in head["arrays"]:
        arrays.append(np.frombuffer(rest[:count], chr(code)).copy())
        rest = rest[count:]
    body: Message = _with_arrays(head["body"], arrays) if arrays else head["body"]
    return body


def _with_arrays(value: Any, arrays: list[Numbers]) -> Any:
    if isinstance(value, dict):
        if "$array" in value:
            return arrays[value["$array"]]
        return {key: _with_arrays(member, arrays) for key, member in value.items()}
    return [_with_arrays(member, arrays) for member in value] if isinstance(value, list) else value


def encoded(body: Message) -> bytes:
    """Raises ValueError for a number outside an array that is not finite."""
    arrays: list[Numbers] = []

    def place_of(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"a {type(value).__name__} cannot be sent")
        arrays.append(np.ascontiguousarray(value).reshape(-1))
        return {"$array": len(arrays) - 1}

    text = json.dumps(body, default=place_of, allow_nan=False, ensure_ascii=False)
    codes = {"q": "l", "Q": "L", "?": "B"}
    sizes = [[ord(codes.get(a.dtype.char, a.dtype.char)), a.nbytes] for a in arrays]
    head = f'{{"body":{text},"arrays":{sizes}}}'.encode(errors="replace")
    return b"".join([len(head).to_bytes(8, "little"), head, *(a.view(np.uint8).data for a in arrays if a.size)])
