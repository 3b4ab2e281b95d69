#!/usr/bin/env python3
"""Adds up the test cases in Meson's JSON logs. Meson itself counts a whole program as one test, and passes one
that checked nothing."""

import json
import re
import sys
from collections import Counter
from pathlib import Path


def cases_in(output: str) -> Counter[str]:
    """The cases that a GoogleTest, pytest, unittest or TAP program says it ran."""
    cases: Counter[str] = Counter()
    for outcome, count in re.findall(r"^\[ +(PASSED|FAILED|SKIPPED) +\] (\d+) tests?\b", output, re.M):
        cases[outcome.lower()] += int(count)
    # A GoogleTest program that began has a summary, unless something made it exit half way.
    if cases or "[==========] Running" in output:
        return cases or Counter(passed=0)

    if summaries := re.findall(r"^=* ?(\d+ \w+(?:, \d+ \w+)*) in [\d.]+s", output, re.M):
        for count, outcome in re.findall(r"(\d+) (passed|failed|skipped|error)", summaries[-1]):
            cases["failed" if outcome == "error" else outcome] += int(count)
    elif summary := re.search(r"^Ran (\d+) tests? in .*\n\n(.*)", output, re.M):
        for outcome, count in re.findall(r"(failures|errors|skipped)=(\d+)", summary[2]):
            cases["skipped" if outcome == "skipped" else "failed"] += int(count)
        cases["passed"] = max(0, int(summary[1]) - cases.total())
    else:
        for failed, text in re.findall(r"^(not )?ok\b(.*)", output, re.M):
            cases["failed" if failed else "skipped" if "# SKIP" in text.upper() else "passed"] += 1
    return cases


def cases_of(program: dict[str, str]) -> Counter[str]:
    """A crash or a time-out leaves no summary, so Meson's verdict has the last word."""
    cases = cases_in(program.get("stdout", "") + "\n" + program.get("stderr", ""))
    if program["result"] == "EXPECTEDFAIL" or (program["result"] == "OK" and not cases):
        return Counter(passed=1)
    if program["result"] != "OK" or not cases["passed"]:
        cases["failed"] = max(1, cases["failed"])
    return cases


def main(logs: list[Path]) -> int:
    total: Counter[str] = Counter()
    for log in logs:
        programs = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
        if not programs:
            print(f"FAILED: no test ran for {log}")
            total["failed"] += 1
        for program in programs:
            cases = cases_of(program)
            where = f"(see {log.with_suffix('.txt')})"
            if cases["failed"]:
                is_idle = program["result"] in ("OK", "SKIP") and not cases["passed"]
                print(f"FAILED: {program['name']}{' passed no case' if is_idle else ''} {where}")
            elif cases["skipped"]:
                print(f"SKIPPED: {cases['skipped']} in {program['name']} {where}")
            total += cases
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main([Path(argument) for argument in sys.argv[1:]]))
