"""pentad info: the methods, the thresholds, and what decided the thread count."""

import json
import subprocess

from harness import PENTAD, CommandTest


class Info(CommandTest):
    def facts(self, **variables):
        return json.loads(self.pentad("info", "--json", **variables).stdout)

    def test_follows_the_environment_in_both_forms(self):
        variables = {"PENTAD_CONFIG": "portable", "PENTAD_NUM_THREADS": "3"}
        facts = json.loads(self.pentad("info", "--json", **variables).stdout)
        self.assertEqual((facts["config"], facts["threads"], facts["providers"]), ("portable", 3, ["pentad"]))
        self.assertEqual(list(facts["kernels"]), ["s", "d", "c", "z", "bf16", "i8", "f16"])
        text = self.pentad("info", **variables).stdout
        self.assertIn(facts["cpu"]["name"], text)
        self.assertEqual(facts["vectors"], "portable_vectors")
        self.assertRegex(text, r"Vectors +portable_vectors")
        self.assertRegex(text, r"d +{name} +{mr} x {nr} +{mc} +{kc} +{nc} ".format(**facts["kernels"]["d"]))

    def test_it_shows_the_accuracy_which_portable_bits_override(self):
        self.assertEqual(self.facts()["accuracy"], "elementwise")
        self.assertEqual(self.facts(PENTAD_ACCURACY=" NormWise ")["accuracy"], "normwise")
        self.assertRegex(self.pentad("info", PENTAD_ACCURACY="normwise").stdout, r"Accuracy +normwise\n")
        both = self.facts(PENTAD_ACCURACY="normwise", PENTAD_REPRODUCIBLE="portable")
        self.assertEqual(both["accuracy"], "elementwise")

    def test_nothing_is_said_of_a_missing_sysfs(self):
        without_sysfs = ["-rm", "sh", "-c", 'mount -t tmpfs none /sys && exec "$@"', "sh"]
        if subprocess.run(["unshare", *without_sysfs, "true"], capture_output=True).returncode != 0:
            self.skipTest("no mount namespace can be made here")
        result = self.pentad(*without_sysfs, PENTAD, "info", "--json", program="unshare")
        self.assertEqual(result.stderr, "")
        self.assertGreaterEqual(json.loads(result.stdout)["threads"], 1)

    def test_it_names_each_method_with_the_kernel_first(self):
        facts, text = self.facts(), self.pentad("info").stdout
        self.assertEqual(list(facts["methods"]), ["s", "d", "c", "z", "bf16", "i8", "f16"])
        for label, methods in facts["methods"].items():
            self.assertEqual(methods[0], facts["kernels"][label])
            for method in methods:
                self.assertRegex(text, rf"(?m)^{label} +{method['name']} +{method['mr']} x {method['nr']} ")

    def test_it_says_which_setting_decided_the_thread_count(self):
        for variables, threads, source in [
            ({"OMP_NUM_THREADS": "3"}, 3, "OMP_NUM_THREADS"),
            ({"OMP_NUM_THREADS": "3", "OPENBLAS_NUM_THREADS": "1"}, 1, "OPENBLAS_NUM_THREADS"),
            ({"OMP_NUM_THREADS": "3", "MKL_NUM_THREADS": "2"}, 2, "MKL_NUM_THREADS"),
            ({"PENTAD_NUM_THREADS": "3", "MKL_NUM_THREADS": "1"}, 3, "PENTAD_NUM_THREADS"),
        ]:
            facts = self.facts(**variables)
            self.assertEqual((facts["threads"], facts["threads_from"]), (threads, source))
            self.assertRegex(self.pentad("info", **variables).stdout, rf"Threads +{threads}, from {source}\n")

    def test_a_threshold_is_overridden_without_a_rebuild(self):
        usual = self.facts()["thresholds"]
        changed = self.facts(PENTAD_THRESHOLDS=" Short_K = 65; slender=3 ")["thresholds"]
        self.assertEqual(changed, usual | {"short_k": 65, "slender": 3})
        shown = self.pentad("info", PENTAD_CONFIG="portable", PENTAD_THRESHOLDS="short_k=65").stdout
        self.assertRegex(shown, r"Thresholds +short_k=65\n")

    def test_a_threshold_reaches_the_planner(self):
        def path(**variables):
            return self.pentad("bench", "--rounds", 1, "20x20x20", PENTAD_CONFIG="portable", **variables).stdout

        self.assertIn("tiny", path())
        self.assertNotIn("tiny", path(PENTAD_THRESHOLDS="tiny_extent=8,unplanned_extent=8"))

    def test_one_unusable_threshold_voids_the_list_with_a_warning(self):
        for text, cause in [("slender=3,shortk=64", "shortk"), ("slender=3,tasks_per_thread=0", "tasks_per_thread")]:
            result = self.pentad("info", "--json", PENTAD_THRESHOLDS=text)
            self.assertEqual(json.loads(result.stdout)["thresholds"], self.facts()["thresholds"])
            self.assertRegex(result.stderr, rf"^pentad: ignoring PENTAD_THRESHOLDS={text}: .*{cause}")
