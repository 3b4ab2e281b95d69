"""Linear layers from Python. What needs ggml, ONNX Runtime or the gguf package runs in the Python that ./dev test
installs with them."""

import struct
from ctypes import CDLL, byref, c_float, c_int64, c_void_p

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
needs_oracles = pytest.mark.skipif(not PYTHON.exists(), reason="Debian lacks these packages; ./dev test installs "
                                   "them from conda-forge if it finds micromamba")


def test_a_layer_runs_through_ctypes():
    """A block of Q8_0 is a half-precision scale and 32 bytes. These sums are exact in any order."""
    q8_0, codes, x, scales = 8, range(-16, 16), [i % 5 for i in range(32)], (0.5, -2.0)
    data = b"".join(struct.pack("<e32b", scale, *codes) for scale in scales)
    pentad, weights, y = CDLL(str(BUILD / "libpentad.so")), c_void_p(), (c_float * 2)()
    assert pentad.pentad_weights_pack(q8_0, c_int64(2), c_int64(32), data, c_int64(len(data)), byref(weights)) == 0
    assert pentad.pentad_linear(c_int64(1), (c_float * 32)(*x), c_int64(32), weights, 0, y, c_int64(2), None) == 0
    pentad.pentad_weights_free(weights)
    assert list(y) == [scale * sum(code * each for code, each in zip(codes, x)) for scale in scales]


@needs_oracles
@pytest.mark.parametrize("config", ["auto", "portable"])
def test_every_decoder_equals_an_independent_one(config):
    result = run([PYTHON, "-I", SOURCE / "testsuite/weights/against_peers.py", BUILD / "libpentad.so"],
                 {"PENTAD_CONFIG": config})
    assert "Ran 2 tests" in result.output


@needs_oracles
def test_the_example_runs_a_layer_of_a_gguf_file(tmp_path):
    model = tmp_path / "model.gguf"
    run([PYTHON, "-I", "-c", WRITER, model])
    example = [PYTHON, "-I", SOURCE / "docs/examples/gguf_layer.py", BUILD / "libpentad.so", model]
    assert run(example).output.count("correct") == 2
    assert "has no tensor blk.7.ffn_gate.weight" in run([*example, "--layer", 7], check=False).output
