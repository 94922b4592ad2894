"""Runs the program that is named first, for a hasty reader: pictures are tiny, and the viewer gets a glance."""

import json
import os
import signal
import subprocess
import sys
from http.client import HTTPConnection

program, *words = sys.argv[1:]
is_job = "--help" not in words

if is_job and words[0] == "playblast" and not os.environ.get("WELTER_FULL_SIZE"):
    if "--size" in words:
        words[words.index("--size") + 1] = "128"
    else:
        words += ["--size", "128"]

if is_job and words[0] == "view":
    # That port may be taken here.
    if "--port" in words:
        del words[words.index("--port") : words.index("--port") + 2]
    words = [word for word in words if word != "--no-open"]
    with subprocess.Popen([program, *words, "--no-open", "--json"], stdout=subprocess.PIPE, text=True) as server:
        try:
            text = ""
            for line in server.stdout:
                text += line
                if line.rstrip().endswith("}") and not line.startswith(" "):
                    break
            answer = json.loads(text)
            page = HTTPConnection("127.0.0.1", answer["port"])
            page.request("GET", "/" + answer["url"].split("/", 3)[3])
            assert b"<script" in page.getresponse().read()
        finally:
            server.send_signal(signal.SIGINT)
else:
    os.execv(program, [program, *words])
