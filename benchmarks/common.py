"""What the benchmarks share. Where they can, they drive simapp through its command line, as a user would."""

import argparse
import compileall
import json
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import psutil

SUFFIXES = {".jpg", ".jpeg", ".png"}


@dataclass(frozen=True)
class Run:
    """A finished process: its standard output, its wall time and its peak memory."""

    output: str
    seconds: float
    peak_bytes: int

    @property
    def json(self) -> Any:
        """Its output, parsed."""
        return json.loads(self.output)


def parser(description: str | None) -> argparse.ArgumentParser:
    """Make a benchmark's argument parser, which takes the data folder. This also compiles simapp's source."""
    # As an installation does. In a checkout, each run might otherwise compile the source again.
    compileall.compile_dir(Path(find_spec("simapp").origin).parent, quiet=1)
    options = argparse.ArgumentParser(description=description)
    options.add_argument("data", type=lambda text: Path(text).resolve(), help="the data folder; see docs/benchmarks.md")
    return options


@contextmanager
def scratch() -> Iterator[Path]:
    """Give a temporary folder to work in."""
    with tempfile.TemporaryDirectory(prefix="simapp-benchmark-") as folder:
        yield Path(folder).resolve()


def run_parts(description: str | None, parts: list[Callable[[Path, Path], None]]) -> None:
    """Run a benchmark's parts, or those that `--only` names. Each gets the data folder and a folder to work in."""
    options = parser(description)
    options.add_argument("--only", action="append", choices=[part.__name__ for part in parts])
    options.add_argument("--work", type=Path, help="keep the large catalogs here, for the next run")
    arguments = options.parse_args()
    with scratch() as temporary:
        work = (arguments.work or temporary).resolve()
        work.mkdir(exist_ok=True)
        for part in parts:
            if not arguments.only or part.__name__ in arguments.only:
                part(arguments.data, work)


def images_in(folder: Path) -> list[Path]:
    """The JPEG and PNG files below a folder, in order of path."""
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)


def python(*arguments: object, may_fail: bool = False) -> Run:
    """Run and time a Python process, start-up included. Its memory is summed with its children's once a second."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=errors)
        finished = threading.Event()
        sizes = [0]

        def sample() -> None:
            while not finished.wait(1):
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    sizes.append(sum(member.memory_info().rss for member in family))

        threading.Thread(target=sample, daemon=True).start()
        process.wait()
        seconds = time.perf_counter() - started
        peak = max(sizes)
        finished.set()
        output.seek(0)
        errors.seek(0)
        if process.returncode and not may_fail:
            sys.exit(errors.read())
        return Run(output.read(), seconds, peak)


def simapp(catalog: Path, *arguments: object, may_fail: bool = False) -> Run:
    """Run a simapp command on a catalog, with `--json`."""
    return python("-m", "simapp", *arguments, "--catalog", catalog, "--json", may_fail=may_fail)


def search_all(catalog: Path, queries: list[dict[str, str]], level: str, k: int) -> list[list[dict[str, Any]]]:
    """Run queries as one batch, and give the first `k` results of each."""
    batch = catalog / "batch.jsonl"
    batch.write_text("\n".join(map(json.dumps, queries)))
    lines = simapp(catalog, "search", "--batch", batch, "--level", level, "-k", k).output.splitlines()
    return [json.loads(line)["results"] for line in lines]


def report(what: str, figure: object) -> None:
    """Print one measurement, in the form that `everything.py` turns into a row of its table."""
    print(f"{what}:", f"{figure:.3f}" if isinstance(figure, float) else figure, sep="\t", flush=True)
