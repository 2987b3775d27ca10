"""Draw the programmes, mine them as any others, and only then compare the result with what was planted."""

import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

from signmine import tables
from signmine.demo.programme import compose, record
from signmine.errors import InputError
from signmine.lexicon.evaluation import claim_signs
from signmine.lexicon.spreadsheet import write_csv
from signmine.paths import Results
from signmine.pipeline.launcher import launch

LAGS = {"monday": 1.5, "tuesday": 3.0}  # seconds
SENTENCES = 20


def run_demo(folder: Path, cores: str | None) -> int:
    broadcasts, results, truth_path = folder / "broadcasts", Results(folder / "results"), folder / "planted-signs.csv"
    if folder.is_file() or (not truth_path.exists() and any(folder.glob("*"))):
        raise InputError(folder, "is in use for something else. Give the demo an --out of its own.")
    print(f"Drawing {len(LAGS)} weather forecasts with an interpreter. The signs are invented.", file=sys.stderr)
    programmes = {name: compose(SENTENCES, lag, seed) for seed, (name, lag) in enumerate(LAGS.items(), 1)}
    rows = [
        (word, name, start, end) for name, programme in programmes.items() for word, start, end in programme.planted
    ]
    truth = pd.DataFrame(rows, columns=["word", "broadcast", "start", "end"])
    write_csv(truth_path, truth)
    workers = int(cores) if cores and cores.isdigit() and int(cores) else len(LAGS)
    with ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL)) as pool:
        list(pool.map(record, programmes.values(), [broadcasts / name for name in programmes]))

    if status := launch({"broadcasts": str(broadcasts), "out": str(results.root), "batches": 2}, cores):
        return status
    found = (claim_signs(tables.read_frame(results.instances, tables.INSTANCES), truth) >= 0).sum()
    print(f"Found {found} of the {len(truth)} invented signs that were planted ({found / len(truth):.0%}).")
    return 0
