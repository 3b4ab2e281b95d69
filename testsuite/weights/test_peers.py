"""Runs what needs ggml, ONNX Runtime or the gguf package, in the Python that ./dev test installs with them."""

import pytest

from programs import BUILD, SOURCE, run

PYTHON = SOURCE / ".cache/oracles/bin/python"
WRITER = """
import sys, gguf, numpy
writer, random = gguf.GGUFWriter(sys.argv[1], "llama"), numpy.random.default_rng(1)
for name, shape, kind in ("gate", (160, 96), "Q4_0"), ("up", (160, 96), "Q8_0"), ("down", (96, 160), "F16"):
    kind = gguf.GGMLQuantizationType[kind]
    data = gguf.quants.quantize(random.standard_normal(shape, numpy.float32) / 10, kind)
    writer.add_tensor(f"blk.0.ffn_{name}.weight", data, raw_dtype=kind)
writer.write_header_to_file(), writer.write_kv_data_to_file(), writer.write_tensors_to_file()
"""
pytestmark = pytest.mark.skipif(not PYTHON.exists(), reason="Debian lacks these packages; ./dev test installs them "
                                "from conda-forge if it finds micromamba")


@pytest.mark.parametrize("config", ["auto", "portable"])
def test_every_decoder_equals_an_independent_one(config):
    result = run([PYTHON, "-I", SOURCE / "testsuite/weights/against_peers.py", BUILD / "libpentad.so"],
                 {"PENTAD_CONFIG": config})
    assert "Ran 2 tests" in result.output


def test_the_example_runs_a_layer_of_a_gguf_file(tmp_path):
    model = tmp_path / "model.gguf"
    run([PYTHON, "-I", "-c", WRITER, model])
    example = [PYTHON, "-I", SOURCE / "docs/examples/gguf_layer.py", BUILD / "libpentad.so", model]
    assert run(example).output.count("correct") == 2
    assert "has no tensor blk.7.ffn_gate.weight" in run([*example, "--layer", 7], check=False).output
