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
    output: str
    seconds: float
    peak_bytes: int

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def parser(description: str | None) -> argparse.ArgumentParser:
    # As an installation does. In a checkout, each run might otherwise compile the source again.
    compileall.compile_dir(Path(find_spec("simapp").origin).parent, quiet=1)
    made = argparse.ArgumentParser(description=description)
    made.add_argument("data", type=lambda text: Path(text).resolve(), help="the data folder; see docs/benchmarks.md")
    return made


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="simapp-benchmark-") as folder:
        yield Path(folder).resolve()


def run_parts(description: str | None, parts: list[Callable[[Path, Path], None]]) -> None:
    """Each part gets the data folder and a folder to work in."""
    options = parser(description)
    options.add_argument("--only", action="append", choices=[part.__name__ for part in parts])
    options.add_argument("--work", type=Path, help="keep the large catalogs here, for the next run")
    arguments = options.parse_args()
    with scratch() as temporary:
        (work := (arguments.work or temporary).resolve()).mkdir(exist_ok=True)
        for part in parts:
            if not arguments.only or part.__name__ in arguments.only:
                part(arguments.data, work)


def images_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)


def python(*arguments: object) -> Run:
    """A whole process, start-up included, with the summed memory of it and its children."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=errors)
        finished, sizes = threading.Event(), [0]

        def sample() -> None:
            while not finished.wait(1):
                with suppress(psutil.Error):
                    sizes.append(sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))

        threading.Thread(target=sample, daemon=True).start()
        process.wait()
        seconds, peak = time.perf_counter() - started, max(sizes)
        finished.set()
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(errors.read())
        return Run(output.read(), seconds, peak)


def simapp(catalog: Path, *arguments: object) -> Run:
    return python("-m", "simapp", *arguments, "--catalog", catalog, "--json")


def search_all(catalog: Path, queries: list[dict[str, str]], level: str, k: int) -> list[list[dict[str, Any]]]:
    batch = catalog / "batch.jsonl"
    batch.write_text("\n".join(map(json.dumps, queries)))
    lines = simapp(catalog, "search", "--batch", batch, "--level", level, "-k", k).output.splitlines()
    return [json.loads(line)["results"] for line in lines]


def report(what: str, figure: object) -> None:
    print(f"{what}:", f"{figure:.3f}" if isinstance(figure, float) else figure, sep="\t", flush=True)
