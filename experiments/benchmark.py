"""Time and peak memory of every feature through every interface: ``python -m experiments.benchmark [PART ...]``.

The parts are ``peers``, ``sizes``, ``memory``, ``shapes`` and ``scale``; by default, all. ``peers=command,latency``
runs only those races, and ``scale=10`` takes so many shards of 100,000 utterances in place of 100. A part that is the
folder of another checkout is timed beside this one. It needs Linux, and a quiet machine.
"""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

from experiments import DATA
from experiments.markdown import show
from experiments.peers import race_all

Jobs = Iterator[tuple[str, Callable[[], object]]]

SIZES = {"One conversation": 0, "Miami": 1, "10 × Miami": 10}
TREEBANKS = {"spa": DATA / "treebanks" / "es_gsd.conllu.gz", "eng": DATA / "treebanks" / "en_ewt.conllu.gz"}
SHAPES = {
    "One conversation": lambda turns: {"conversations": 1, "turns": turns},
    "Conversations of 10 turns": lambda turns: {"conversations": turns // 10, "turns": 10, "characters": 30},
    "A speaker for each 100 turns": lambda turns: {"conversations": turns // 200, "turns": 200},
}
_ENVIRONMENT = dict(os.environ)  # Starting a cluster here adds settings that are meant for its workers.
_MEASURE = """
import os, sys, time
start = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_OPEN, 1, os.devnull, 1, 0)])
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(bool(status))
"""


def shown(seconds: float, kilobytes: float) -> str:
    return f"{seconds:.{2 if seconds < 20 else 0}f} s, {kilobytes / 2**20:.1f} GB"


def command(*arguments: object, checkout: Path | None = None) -> str:
    """A whole process of ``dialogcs``. A small one starts it, since a child counts its parent's memory."""
    line = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "dialogcs", *map(str, arguments)]
    done = subprocess.run(line, stdout=subprocess.PIPE, check=True, cwd=checkout)
    return shown(*map(float, done.stdout.split()))


def in_process(jobs: Callable[[], Jobs]) -> dict[str, str]:
    """Run the jobs in a fresh process. Each one's memory is the peak while it runs, with its input."""
    receiving, sending = os.pipe()
    if not os.fork():
        try:
            for name, job in jobs():
                Path("/proc/self/clear_refs").write_text("5")
                start = time.perf_counter()
                job()
                seconds = time.perf_counter() - start
                peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
                os.write(sending, f"{name}\t{shown(seconds, int(peak))}\n".encode())
        except Exception:
            traceback.print_exc()
        os._exit(0)
    os.close(sending)
    with os.fdopen(receiving) as lines:
        found = dict(line.rstrip("\n").split("\t") for line in lines)
    os.wait()
    return found


def functions(folder: Path, everything: bool = True) -> Jobs:
    import dialogcs
    from corpora_adapters import read
    from dialogcs.lid import tag_transcripts
    from dialogcs.mixing import find_switches

    made, tagger = {}, partial(dialogcs.Tagger.for_languages, ["spa", "eng"])
    yield "`read`", lambda: made.update(talk=read(folder, keep_copies=True))
    talk = made["talk"]
    yield "`mixing_metrics`, by utterance", lambda: dialogcs.mixing_metrics(talk, by="utterance")
    yield "`tag_transcripts`", lambda: tag_transcripts(talk, tagger(), retag=True)
    if not everything:
        return
    yield "`make_turns`", lambda: made.update(turns=dialogcs.make_turns(talk))
    turns, measure = dialogcs.marked_code(made["turns"], "overall"), dialogcs.measure_accommodation
    yield "`measure_accommodation`", lambda: measure(turns).verdict
    yield "`compare_speakers`", lambda: dialogcs.compare_speakers(measure(turns)).tables()
    yield "`fit_latency`", lambda: dialogcs.fit_latency(turns).effects
    yield "`measure_choice`", lambda: dialogcs.measure_choice(made["turns"], "sex").summary
    yield "`compare_labels`", lambda: dialogcs.compare_labels(talk, "partner").summary
    yield "`measure_development`", lambda: dialogcs.measure_development(talk).summary
    yield "`find_switches`", lambda: find_switches(talk)
    yield "`fit_priming`", lambda: dialogcs.fit_priming(talk).effects
    yield "`measure_alignment`", lambda: dialogcs.measure_alignment(made["turns"], "words").summary
    yield "`compare_usage`", lambda: dialogcs.compare_usage(talk, "sex").tables()
    yield "`add_parts_of_speech`", lambda: made.update(talk=dialogcs.add_parts_of_speech(talk, TREEBANKS))
    yield "`measure_sites`", lambda: dialogcs.measure_sites(made["talk"]).summary


def transformers(folder: Path) -> Jobs:
    import dialogcs
    from corpora_adapters import read

    arguments = {"MarkedCode": ["spa"], "Accommodation": [], "ReciprocalRank": [], "AccommodationLatency": []}
    arguments |= {"LanguageChoice": ["sex"], "LabelComparison": ["partner"], "Development": [], "Priming": []}
    arguments |= {"Alignment": [], "Usage": ["sex"], "MixingMetrics": [], "PartsOfSpeech": [TREEBANKS]}
    arguments |= {"SwitchSites": [], "MatrixLanguage": []}
    steps = [getattr(dialogcs, name)(*given) for name, given in arguments.items()]
    transcripts, made = read(folder, keep_copies=True), {}
    yield "`to_corpus`", lambda: made.update(corpus=transcripts.to_corpus())
    for step in [*steps, dialogcs.LanguageTagger(["spa", "eng"], retag=True)]:
        yield f"`{type(step).__name__}`", lambda step=step: step.fit_transform(made["corpus"])


def commands(folder: Path, out: Path) -> dict[str, str]:
    lines = {"analyze --tables-only": ["--out", out / "tables"], "analyze": ["--out", out / "report"]}
    treebanks = [f"--treebank={code}={path}" for code, path in TREEBANKS.items()]
    lines["analyze --pos --only sites"] = ["--out", out / "sites", *treebanks]
    lines |= {"mixing": [], "inspect": [], "convert": ["--out", out / "all.parquet"]}
    lines["explore"] = ["--out", out / "explore.html"]
    lines["tag"] = ["--languages", "spa,eng", "--retag", "--out", out / "tagged.parquet"]
    return {
        f"`dialogcs {line}`": command(*line.split(), folder, "--keep-copies", *more) for line, more in lines.items()
    }


def table(columns: dict[str, dict[str, str]]) -> None:
    rows = dict.fromkeys(row for column in columns.values() for row in column)
    show("", ({"": row} | {title: column.get(row) for title, column in columns.items()} for row in rows))


def _copies_of_miami(scratch: Path, copies: int) -> Path:
    """A folder with so many copies; with 0, of one conversation."""
    files, folder = sorted((DATA / "bangor" / "miami").iterdir()), scratch / str(copies) / "in"
    folder.mkdir(parents=True)
    for copy in range(copies or 1):
        for file in files if copies else files[:1]:
            shutil.copyfile(file, folder / f"{file.stem}-{copy}.cha")
    return folder


def sizes(scratch: Path) -> None:
    columns = {}
    in_process(partial(functions, _copies_of_miami(scratch / "first", 0)))  # This trains the parts of speech.
    for title, copies in SIZES.items():
        folder = _copies_of_miami(scratch, copies)
        columns[title] = in_process(partial(functions, folder)) | in_process(partial(transformers, folder))
        columns[title] |= commands(folder, folder.parent)
    table(columns)


def memory(scratch: Path) -> None:
    """The functions that hold every word. ConvoKit's objects would not fit in memory at this size."""
    table({"100 × Miami": in_process(partial(functions, _copies_of_miami(scratch, 100), everything=False))})


def beside(other: Path, scratch: Path) -> None:
    """``dialogcs analyze`` in this checkout and in another: the best of three rounds, taking turns."""
    here, miami = Path(__file__).resolve().parent.parent, (DATA / "bangor" / "miami").resolve()
    studies = {
        "Miami": [miami],
        "Miami, `--jobs 1`": [miami, "--jobs", 1],
        "Miami, `--tables-only`": [miami, "--tables-only"],
        "The example of 720 rows": [here / "docs" / "examples" / "turns.csv", "--languages", "spa,eng"],
    }
    checkouts, columns = {"this checkout": here, other.name: other}, {}
    for checkout, package in product(checkouts.values(), ("dialogcs", "corpora_adapters")):
        compileall.compile_dir(checkout / package, quiet=1)  # As an installed package is.
    for title, arguments in studies.items():
        rounds = {name: [] for name in checkouts}
        for _, (name, checkout) in product(range(3), checkouts.items()):
            rounds[name].append(command("analyze", *arguments, "--out", scratch / name, checkout=checkout))
        for name, cells in rounds.items():
            columns.setdefault(name, {})[title] = min(cells, key=lambda cell: float(cell.split()[0]))
    table(columns)


def _shards(folder: Path, shards: int, **world: object) -> None:
    def jobs() -> Jobs:
        from experiments.corpora import write_shards

        yield "write", lambda: write_shards(folder, shards, **world)

    in_process(jobs)


def shapes(scratch: Path) -> None:
    columns: dict[str, dict[str, str]] = {}
    for turns in (100_000, 1_000_000):
        for number, (title, world) in enumerate(SHAPES.items()):
            folder = scratch / f"{number}-{turns}"
            _shards(folder, 1, **world(turns))
            cell = command("analyze", folder, "--out", scratch / "out", "--tables-only")
            columns.setdefault(f"{turns:,} turns", {})[title] = cell
    table(columns)


def _with_workers(*arguments: object) -> dict[str, str]:
    """The time, the memory of all this process's children together, and the command's share of their work.

    Memory that several of them share counts once.
    """
    import psutil

    def used(process: psutil.Process) -> float:
        return sum(process.cpu_times()[:2])

    before = {child.pid: used(child) for child in psutil.Process().children(recursive=True)}
    start, most, spent = time.perf_counter(), 0, {}
    line = [sys.executable, "-m", "dialogcs", *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, env=_ENVIRONMENT) as running:
        while running.poll() is None:
            with suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                spent |= {child.pid: used(child) - before.get(child.pid, 0) for child in children}
                most = max(most, sum(child.memory_full_info().pss for child in children))
            time.sleep(1)
    if running.returncode:
        raise subprocess.CalledProcessError(running.returncode, line)
    return {
        "Time and memory": shown(time.perf_counter() - start, most / 1024),
        "Processor time": f"{sum(spent.values()):.0f} s",
        "Of that, the coordinator's": f"{spent[running.pid] / sum(spent.values()):.0%}",
    }


def scale(scratch: Path, shards: str = "100") -> None:
    """Ten million utterances: 100 shards of 3,340 conversations of 20 turns, among 10,000 speakers."""
    from distributed import LocalCluster

    _shards(scratch / "shards", int(shards), conversations=3340, turns=20, characters=100 * int(shards))
    line = ("analyze", scratch / "shards", "--out", scratch / "out", "--tables-only")
    counts = [jobs for jobs in (1, 2, 4, 8, 16) if jobs <= len(os.sched_getaffinity(0))]

    def rows() -> Iterator[dict[str, str]]:
        for jobs in counts:
            yield {"Run with": f"`--jobs {jobs}`"} | _with_workers(*line, "--jobs", jobs)
        two = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
        with LocalCluster(**two) as cluster:
            yield {"Run with": "Dask, two workers"} | _with_workers(*line, "--scheduler", cluster.scheduler_address)

    show(f"{int(shards) / 10:g} million utterances", rows())


def main(parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        own = {part.__name__: part for part in (sizes, memory, shapes, scale)}
        for part in parts or (*own, "peers"):
            name, _, argument = part.partition("=")
            if name == "peers":
                race_all(argument.split(",") if argument else [])
            elif name in own:
                own[name](Path(scratch, name), *filter(None, [argument]))
            else:
                beside(Path(part), Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1:])
