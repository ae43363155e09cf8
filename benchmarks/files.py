"""Reading a million ratings, in the spellings that large files have."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from recommender.simulator.files import read_votes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    votes = pl.DataFrame(
        {
            "user": rng.integers(0, 50_000, options.rows),
            "item": 18 * 10**17 + 12_345_671 * rng.integers(0, 100_000, options.rows),
            "rating": rng.integers(1, 6, options.rows),
            "time": rng.integers(1_600_000_000, 1_700_000_000, options.rows),
        }
    )
    dates = pl.from_epoch("time").dt
    spellings = {
        "numbers": votes.write_csv(),
        "user names": votes.with_columns(user="user" + pl.col("user").cast(str)).write_csv(),
        "ISO times": votes.with_columns(dates.strftime("%Y-%m-%dT%H:%M:%SZ")).write_csv(),
        "spreadsheet times": votes.with_columns(dates.strftime("%d/%m/%Y %H:%M")).write_csv(),
        "every cell quoted": votes.write_csv(quote_style="always"),
    }
    print(f"{f'{options.rows:,} rows':<20}{'seconds':>8}{'CPU':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "votes.csv"
        for name, text in spellings.items():
            path.write_text(text)
            start, cpu = time.perf_counter(), time.process_time()
            read_votes(path)
            print(f"{name:<20}{time.perf_counter() - start:>8.2f}{time.process_time() - cpu:>8.2f}")


if __name__ == "__main__":
    main()
