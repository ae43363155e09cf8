"""On PYTHONPATH, this sets each process's clock ahead by the days in the file DAYS_AHEAD_FILE."""

import os
import threading
import time
from pathlib import Path

import time_machine


def follow(clock):
    days = 0
    while True:
        wanted = int(Path(os.environ["DAYS_AHEAD_FILE"]).read_text() or days)
        clock.shift((wanted - days) * 86_400)
        days = wanted
        time.sleep(0.1)


threading.Thread(
    target=follow, args=[time_machine.travel(time.time()).start()], daemon=True
).start()
