"""Runs one feed-forward layer of a GGUF model through Pentad's C interface, and checks it against NumPy."""

import argparse
import ctypes
import sys
from ctypes import c_float, c_int, c_int64, c_size_t, c_void_p
from typing import Any, Optional

import gguf
import numpy as np

EXACT, ROUNDED, SILU = 0, 1, 3


class Options(ctypes.Structure):
    """pentad_linear_options"""

    _fields_ = [("size", c_size_t), ("bias", c_void_p), ("activation", c_int), ("clamps", c_int), ("low", c_float),
                ("high", c_float), ("up", c_void_p), ("up_bias", c_void_p), ("output_format", c_int),
                ("max_threads", c_int), ("run_threads", c_void_p), ("threads_state", c_void_p)]


class Layer:
    def __init__(self, pentad: ctypes.CDLL, tensor: Any) -> None:
        self.pentad, self.name, self.handle = pentad, tensor.name, c_void_p()
        self.inputs, self.outputs = map(int, tensor.shape)
        self.check(pentad.pentad_weights_pack(int(tensor.tensor_type), c_int64(self.outputs), c_int64(self.inputs),
                                              c_void_p(tensor.data.ctypes.data), c_int64(tensor.data.nbytes),
                                              ctypes.byref(self.handle)))

    def __call__(self, x: Any, activations: int, options: Optional[Options] = None) -> Any:
        y = np.empty((len(x), self.outputs), np.float32)
        self.check(self.pentad.pentad_linear(c_int64(len(x)), c_void_p(x.ctypes.data), c_int64(self.inputs),
                                             self.handle, activations, c_void_p(y.ctypes.data), c_int64(self.outputs),
                                             ctypes.byref(options) if options else None))
        return y

    def __del__(self) -> None:
        self.pentad.pentad_weights_free(self.handle)

    def check(self, status: int) -> None:
        if status != 0:
            self.pentad.pentad_status_message.restype = ctypes.c_char_p
            sys.exit(f"{self.name}: {self.pentad.pentad_status_message(status).decode()}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libpentad.so")
    parser.add_argument("model", help="a GGUF file with gated feed-forward layers, as Llama has")
    parser.add_argument("--layer", type=int, default=0)
    wanted = parser.parse_args()
    try:
        pentad = ctypes.CDLL(wanted.library)
        by_name = {tensor.name: tensor for tensor in gguf.GGUFReader(wanted.model).tensors}
        tensors = [by_name[f"blk.{wanted.layer}.ffn_{part}.weight"] for part in ("gate", "up", "down")]
    except KeyError as missing:
        sys.exit(f"{wanted.model} has no tensor {missing.args[0]}")
    except (OSError, ValueError, IndexError) as error:
        sys.exit(f"cannot open {wanted.library} and {wanted.model}: {error}")

    gate, up, down = (Layer(pentad, tensor) for tensor in tensors)
    x = np.random.default_rng(0).standard_normal((8, gate.inputs), np.float32)
    w_gate, w_up, w_down = (gguf.quants.dequantize(each.data, each.tensor_type).astype(float) for each in tensors)
    hidden = x @ w_gate.T
    expected = (hidden / (1 + np.exp(-hidden)) * (x @ w_up.T)) @ w_down.T

    # One call computes silu(x Gate') * (x Up').
    gated = Options(size=ctypes.sizeof(Options), activation=SILU, up=up.handle)
    failures = 0
    for name, activations, allowed in ("exact", EXACT, 1e-5), ("rounded", ROUNDED, 3e-2):
        y = down(gate(x, activations, gated), activations)
        miss = np.linalg.norm(y - expected) / np.linalg.norm(expected)
        print(f"{name}: relative error {miss:.1e}, {'correct' if miss <= allowed else 'WRONG'}")
        failures += not miss <= allowed
    return failures


if __name__ == "__main__":
    sys.exit(main())
