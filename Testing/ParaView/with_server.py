"""Runs a client while a pvserver is up: python3 with_server.py SERVER... -- CLIENT...

The client finds the port and the connection id in WINNOW_TEST_SERVER. It cannot start the server
itself, since pvpython is an MPI process, from which mpirun refuses to run.
"""

import os
import re
import secrets
import subprocess
import sys

split = sys.argv.index("--")
key = 1 + secrets.randbelow(2**30)
# Port 0 takes any free one, which the server then prints.
command = [*sys.argv[1:split], "--server-port=0", f"--connect-id={key}"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        accepting = (re.match(r"Accepting.*:(\d+)", line) for line in server.stdout)
        os.environ["WINNOW_TEST_SERVER"] = f"{next(filter(None, accepting))[1]} {key}"
        status = subprocess.run(sys.argv[split + 1 :], timeout=300).returncode
        sys.exit(status or server.wait(20))
    finally:
        server.terminate()
