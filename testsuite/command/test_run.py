"""pentad run, and the replay of a real log."""

import re
import shutil
import sys
import zipfile
from pathlib import Path

from harness import PENTAD, CommandTest, vector_shapes

# It links no BLAS, so only the overlay can supply dgemm_.
CLIENT = """
import ctypes, os, sys
os.chdir("/")
print("a line of its own", file=sys.stderr)
for size in (2, 2, 2, 300):
    n, one, zero = (ctypes.byref(x) for x in (ctypes.c_int(size), ctypes.c_double(1), ctypes.c_double(0)))
    a, c = ((ctypes.c_double * size ** 2)(*[3] * size ** 2) for _ in "ac")
    ctypes.CDLL(None).dgemm_(b"N", b"T", n, n, n, one, a, n, a, n, zero, c, n)
print(c[0])
"""
PYTHON = (sys.executable, "-c", CLIENT)

CALLS = """
import ctypes, os, signal, sys, time
blas, data = ctypes.CDLL(None), (ctypes.c_double * 10000)()
def call(size, times=1, name="dgemm_", flags=(b"N", b"N")):
    n = ctypes.byref(ctypes.c_int(size))
    sizes = (n, n, n) if "gemm" in name else (n, n)
    for _ in range(times):
        getattr(blas, name)(*flags, *sizes, data, data, n, data, n, data, data, n)
"""

ROW = r"(?m)^(\S.*?) +(\d+) +[\d.]+ \w?s +([\d.]+)% "


class Report(CommandTest):
    def run_script(self, script, option="--report", **how):
        return self.pentad("run", option, sys.executable, "-c", CALLS + script, TMPDIR=str(self.folder), **how)

    def calls_in(self, report):
        return {label: int(calls) for label, calls, _ in re.findall(ROW, report)}

    def test_one_screen_has_the_share_the_routines_and_the_heaviest_shapes(self):
        script = """
for size in range(1, 31):
    for letter in "sdcz":
        call(size, 2, letter + "gemm_")
        call(size, 1, letter + "symm_", (b"L", b"U"))
        call(size, 1, letter + "syr2k_", (b"L", b"N"))
"""
        brief, full = (self.run_script(script, option).stderr for option in ("--report", "--report-all"))
        self.assertLessEqual(len(brief.splitlines()), 24)
        inside, unit, whole, whole_unit, share = re.match(
            r"pentad: 480 calls took ([\d.]+) (\w+) in a run of ([\d.]+) (\w+): ([\d.]+)% of it", brief
        ).groups()
        seconds = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}
        expected = 100 * float(inside) * seconds[unit] / (float(whole) * seconds[whole_unit])
        self.assertAlmostEqual(float(share), expected, delta=0.06 + 0.011 * expected)
        for table, last in zip(brief.split("\n\n"), ("5 other routines", "350 other shapes"), strict=True):
            labels, calls, shares = zip(*re.findall(ROW, table))
            shares = list(map(float, shares))
            self.assertEqual((labels[-1], sum(map(int, calls))), (last, 480))
            self.assertEqual(shares[:-1], sorted(shares[:-1], reverse=True))
            self.assertAlmostEqual(sum(shares), 100, delta=0.6)
        calls = self.calls_in(full)
        self.assertEqual(len(calls), 12 + 360)
        self.assertEqual((calls["zgemm"], calls["ssymm"], calls["dgemm NN 7 7 7"]), (60, 30, 2))

    def test_every_routine_of_levels_1_and_2_is_reported_as_the_shape_that_was_called(self):
        # bench clears the setting for the log, but not the report's own.
        shapes = vector_shapes("sdcz", 7, 5, 3)
        shapes = [s for s in shapes if s[1] != "t" or s.split()[1] in ("LNN", "UTU", "LRN", "UCN")]
        bench = (PENTAD, "bench", "--rounds", 1, "--threads", 1, *shapes)
        report = self.pentad("run", "--report-all", *bench, TMPDIR=str(self.folder)).stderr
        routines, reported = map(self.calls_in, report.split("\n\n"))
        self.assertEqual(set(reported), set(shapes))
        self.assertEqual(set(routines), {shape.split()[0] for shape in shapes})
        self.assertNotIn("left out", report)

    def test_space_does_not_grow_with_the_calls_and_none_is_lost(self):
        script = """
path = os.environ["_PENTAD_REPORT_FILE"]
stalled = os.open(path, os.O_WRONLY | os.O_APPEND)
for round in range(3):
    child = os.fork()
    for size in range(1, 11):
        call(size, 400)
    if child == 0:
        os._exit(0)
    os.wait()
    deadline = time.monotonic() + 30
    while os.stat(path).st_size >= 2**18:
        assert time.monotonic() < deadline, "the file keeps every call"
        time.sleep(0.005)
os.write(stalled, b"sgemm NN 1 2 3 # path=tiny threads=1 provider=pentad time=1.000us\\n")
"""
        calls = self.calls_in(self.run_script(script, "--report-all").stderr)
        expected = {f"dgemm NN {size} {size} {size}": 2400 for size in range(1, 11)}
        self.assertEqual(calls, expected | {"dgemm": 24000, "sgemm": 1, "sgemm NN 1 2 3": 1})
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_program_that_closes_its_descriptors_and_dies_is_counted(self):
        script = "call(2); os.closerange(0, 1024); call(2, 4); os.kill(os.getpid(), signal.SIGKILL)"
        self.assertEqual(self.calls_in(self.run_script(script, code=128 + 9).stderr)["dgemm"], 5)

    def test_a_program_runs_on_while_the_command_is_stopped(self):
        script = "os.kill(os.getppid(), signal.SIGSTOP); call(2, 5000); os.kill(os.getppid(), signal.SIGCONT)"
        self.assertEqual(self.calls_in(self.run_script(script).stderr)["dgemm"], 5000)

    def test_a_program_may_outlive_the_command(self):
        rest = """
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
while os.path.exists(f"/proc/{command}/fd/1"):
    time.sleep(0.005)
call(2, 5000)
print("done")
"""
        daemon = "command = os.getppid(); call(3); os.fork() and os._exit(0); os.setsid()"
        result = self.run_script(daemon + rest)
        self.assertEqual((result.stdout, self.calls_in(result.stderr)["dgemm"]), ("done\n", 1))
        self.assertEqual(list(self.folder.iterdir()), [])
        orphan = "command = os.getppid(); call(3); os.kill(command, signal.SIGKILL)"
        self.assertEqual(self.run_script(orphan + rest, code=-9).stdout, "done\n")

    def test_signals_for_the_command_reach_the_program(self):
        for name in ("SIGTERM", "SIGUSR1"):
            script = f"""
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.{name}])
os.kill(os.getppid(), signal.{name})
sys.exit(7 if signal.sigtimedwait([signal.{name}], 30) else 1)
"""
            self.run_script(script, code=7)

    def test_the_exit_code_survives_a_parent_that_ignores_its_children(self):
        script = "import os, signal, sys; signal.signal(signal.SIGCHLD, signal.SIG_IGN); "
        script += "os.execv(sys.argv[1], sys.argv[1:])"
        self.pentad("-c", script, PENTAD, "run", "--report", "false", program=sys.executable, code=1)

    def test_a_limit_on_the_size_of_files_does_not_kill_the_program(self):
        script = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))\n"
        script += "signal.signal(signal.SIGXFSZ, signal.SIG_DFL); call(2, 500); print('alive')"
        self.assertEqual(self.run_script(script).stdout, "alive\n")

    def test_it_says_so_if_its_file_is_removed(self):
        report = self.run_script('call(2); os.remove(os.environ["_PENTAD_REPORT_FILE"]); call(2)').stderr
        self.assertIn("calls may be missing", report)


class Run(CommandTest):
    def test_the_program_reaches_pentad_and_nothing_is_added(self):
        result = self.pentad("run", *PYTHON)
        self.assertEqual((result.stdout, result.stderr), ("2700.0\n", "a line of its own\n"))

    def test_the_report_groups_the_calls_of_every_process(self):
        result = self.pentad(
            "run", "--report", "sh", "-c", '"$@" && "$@"', "sh", *PYTHON, TMPDIR=str(self.folder)
        )
        self.assertEqual(result.stdout, "2700.0\n" * 2)
        self.assertIn("pentad: 8 calls took", result.stderr)
        lines = re.findall(
            r"^dgemm NT (\d+) \d+ \d+ +(\d+) .* ([\d.]+)%.*provider=pentad$", result.stderr, re.M
        )
        self.assertEqual({line[:2] for line in lines}, {("300", "2"), ("2", "6")})
        self.assertGreaterEqual(float(lines[0][2]), float(lines[1][2]))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_report_without_calls_gives_the_likely_causes(self):
        self.assertRegex(
            self.pentad("run", "--report", "true").stderr, r"(?s)no call reached Pentad.*statically"
        )

    def test_arguments_input_and_exit_codes_pass_through(self):
        for own in ([], ["--"], ["--report"], ["--report", "--"], ["--report-all"]):
            words = ["info", "--report", "--help", "--", "a b", ""]
            self.assertEqual(self.pentad("run", *own, "printf", "%s|", *words).stdout, "|".join(words) + "|")
            self.assertEqual(self.pentad("run", *own, "cat", stdin="in").stdout, "in")
            self.pentad("run", *own, "sh", "-c", "exit 7", code=7)
            self.assertIn(
                "cannot run no-such-program", self.pentad("run", *own, "no-such-program", code=127).stderr
            )
            self.pentad("run", *own, "/", code=126)
            self.assert_refused("needs a program", "run", *own)
        self.pentad("run", "--report", "sh", "-c", "kill -TERM $$", code=128 + 15)

    def test_other_preloads_stay(self):
        output = self.pentad("run", "printenv", "LD_PRELOAD", LD_PRELOAD="libm.so.6").stdout
        self.assertRegex(output, r"libpentad_blas\.so[.\d]*:libm\.so\.6\n")

    def test_python_finds_the_hook_for_threadpoolctl_ahead_of_its_own_path(self):
        hook, own = self.pentad("run", "printenv", "PYTHONPATH", PYTHONPATH="mine").stdout.strip().split(":")
        self.assertEqual(own, "mine")
        self.assertIn("sitecustomize.py", zipfile.ZipFile(hook).namelist())

    def test_a_folder_with_a_space_in_its_name(self):
        folder = self.folder / "my tools"
        folder.mkdir()
        moved = shutil.copy(PENTAD, folder)
        self.assert_refused("cannot find libpentad_blas.so", "run", "true", program=moved)
        for library in Path(PENTAD).parent.glob("libpentad*.so.?"):
            shutil.copy(library, folder)
        self.assertEqual(self.pentad("run", *PYTHON, program=moved).stdout, "2700.0\n")

    def test_bench_replays_the_log_as_it_is(self):
        log = self.pentad("run", *PYTHON, PENTAD_VERBOSE="1").stderr
        results = self.bench("--shapes", "-", stdin=log, PENTAD_VERBOSE="1")
        self.assertEqual(
            {row["label"]: row["calls"] for row in results["rows"]},
            {"dgemm NT 300 300 300": 1, "dgemm NT 2 2 2": 3},
        )
