import subprocess
import sys

# In a process of its own, where no other test has loaded a kernel.
_KERNELS_NEEDED_AFTERWARDS = """
import gc
import numpy as np
from numba.core.dispatcher import Dispatcher
from recommender import Engine
from recommender.rehearsal import rehearsal

def loaded():
    kernels = [one for one in gc.get_objects() if isinstance(one, Dispatcher)]
    return {(one.__module__, one.__name__, kind) for one in kernels for kind in one.signatures}

list(rehearsal())
before, engine, rng = loaded(), Engine(), np.random.default_rng(0)
engine.describe(range(90), ["Some #words"] * 90, range(90))
for now, count in enumerate([600, 1, 1, 1, 3, 3]):
    members, tweets = rng.integers(0, 90, (2, count))
    engine.observe(members, tweets, rng.integers(-1, 2, count), [now] * count, overwrite=True)
    engine.compare(now)
    engine.rank(members, 200, liked_since=0, exclude=[tweets] * count)
engine.taste(0), engine.accounts_to_follow(0, 5), engine.most_liked(5, 0), engine.community(5)
print(sorted(name for _, name, _ in loaded() - before))
"""


def test_after_it_a_small_community_needs_no_further_kernel():
    printed = subprocess.check_output([sys.executable, "-c", _KERNELS_NEEDED_AFTERWARDS], text=True)

    assert printed.strip() == "[]"
