"""Fuzzes the project's parsers with libFuzzer. Run it through ./task fuzz."""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build/fuzz"
PROGRAM = WORK / "bin/welter_fuzz"
LONGEST_INPUT = 32768
# Files of tests/ whose raw strings are sound inputs.
QUOTED_SEEDS = {"bvh": "formats/rigs/bvh_test.cpp", "fbx": "formats/rigs/fbx_test.cpp"}
SANITIZERS = {
    "ASAN_OPTIONS": f"allow_addr2line=1:external_symbolizer_path={shutil.which('addr2line')}:quarantine_size_mb=16",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


@dataclass
class Tally:
    """What a target has run since its last finding, over all runs."""

    seconds: float = 0
    executions: int = 0


def dictionary(sources: list[str]) -> str:
    """The short words that a parser's code has in quotes."""
    files = [f for source in sources for f in (ROOT / source, *sorted((ROOT / source).rglob("*"))) if f.is_file()]
    words = {word for f in files for word in re.findall(r'"([!#-\[\]-~]{2,32})"', f.read_text()) if word[-2:] != ".h"}
    return "".join(f'"{word}"\n' for word in sorted(words | {"1e38", "1e308", "-2147483648", "4294967295", "nan"}))


def sow(target: str, sources: list[str], folder: Path) -> None:
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    (folder / "findings").mkdir(exist_ok=True)
    (folder / "words.dict").write_text(dictionary(sources))
    subprocess.run([PROGRAM, f"--seed={target}", corpus], check=True, env=os.environ | SANITIZERS)
    for seed in (ROOT / "tests/fuzz/seeds" / target).glob("*"):
        shutil.copy(seed, corpus)
    if target in QUOTED_SEEDS:
        code = (ROOT / "tests" / QUOTED_SEEDS[target]).read_text()
        for number, text in enumerate(re.findall(r'R"\((.*?)\)"', code, re.DOTALL)):
            (corpus / f"quoted_{number}").write_text(text)


def run_once(target: str, folder: Path, seconds: int) -> tuple[Tally, str | None]:
    """Fuzzes until a finding, or for so much processor time. Gives what it ran, and any finding's first line."""
    flags = [f"-max_len={LONGEST_INPUT}", "-rss_limit_mb=2048", "-timeout=0", "-report_slow_units=1000000"]
    flags += ["-print_final_stats=1", "-print_funcs=0", f"-dict={folder}/words.dict"]
    command = [str(PROGRAM), f"--target={target}", *flags, f"-artifact_prefix={folder}/findings/", f"{folder}/corpus"]
    log = folder / "log"
    # Every input goes through a file, which had better be in memory.
    with log.open("w") as output, tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        process = subprocess.Popen(command, stderr=output, env=os.environ | SANITIZERS | {"TMPDIR": scratch})
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds, resource.RLIM_INFINITY))
        _, status, usage = os.wait4(process.pid, 0)
    text = log.read_text(errors="replace")
    counted = re.search(r"number_of_executed_units: (\d+)", text)
    ran = Tally(usage.ru_utime + usage.ru_stime, int(counted[1]) if counted else 0)
    if status == 0:
        return ran, None
    fault = re.search(r"(FINDING: |terminate called|Assertion |runtime error: |ERROR: ).*", text)
    if kept := re.search(r"Test unit written to (.*)", text):
        shutil.copy(log, kept[1] + ".log")
    return ran, f"{fault[0] if fault else 'it ended early'} ({kept[1] + '.log' if kept else log})"


def fuzz(target: str, *, sources: dict[str, list[str]], minutes: float, most_findings: int) -> tuple[Tally, int]:
    folder = WORK / "targets" / target
    sow(target, sources[target], folder)
    record = folder / "tally.json"
    tally = Tally(**json.loads(record.read_text())) if record.exists() else Tally()
    left, findings = minutes * 60, 0
    while left >= 1 and findings < most_findings:
        ran, finding = run_once(target, folder, int(left))
        left -= ran.seconds
        tally = Tally() if finding else Tally(tally.seconds + ran.seconds, tally.executions + ran.executions)
        record.write_text(json.dumps(asdict(tally)))
        if not finding:
            break
        findings += 1
        print(f"{target}: {finding}", flush=True)
    return tally, findings


def main() -> int:
    listing = subprocess.run([PROGRAM, "--list"], capture_output=True, text=True, check=True).stdout
    sources = {name: rest for name, *rest in map(str.split, listing.splitlines())}
    parser = argparse.ArgumentParser(prog="./task fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"by default all: {', '.join(sources)}")
    parser.add_argument("--minutes", type=float, default=10, help="of processor time for each target (10)")
    parser.add_argument("--findings", type=int, default=3, help="leave a target after so many (3)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="targets at a time (one for each core)")
    arguments = parser.parse_args()
    targets = list(dict.fromkeys(arguments.targets or sources))
    if unknown := [target for target in targets if target not in sources]:
        parser.error(f"there is no target '{unknown[0]}'; use some of {', '.join(sources)}")
    if arguments.minutes * 60 < 1 or arguments.findings < 1 or arguments.jobs < 1:
        parser.error("give at least a second, one finding and one job")

    with ThreadPoolExecutor(arguments.jobs) as pool:
        each = partial(fuzz, sources=sources, minutes=arguments.minutes, most_findings=arguments.findings)
        results = list(pool.map(each, targets))
    print(f"{'target':12}{'findings':>9}{'CPU s':>9}{'executions':>12}  since the last finding")
    for target, (tally, findings) in zip(targets, results, strict=True):
        print(f"{target:12}{findings:9}{tally.seconds:9.0f}{tally.executions:12,}")
    return 1 if any(findings for _, findings in results) else 0


if __name__ == "__main__":
    sys.exit(main())
