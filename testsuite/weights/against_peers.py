"""Holds the decoders to ggml's and ONNX Runtime's, through the C interface. It runs in the Python that has those."""

import ctypes
import sys
import unittest

import numpy as np
import onnx
import onnxruntime

PENTAD = ctypes.CDLL(sys.argv[1])
GGML = ctypes.CDLL(f"{sys.prefix}/lib/libggml-base.so")
FORMATS = dict(q8_0=8, q4_0=2, q5_0=6, q5_1=7, q4_K=12, q5_K=13, q6_K=14, iq4_nl=20, mxfp4=39, fp16=1, bf16=30)
RANDOM = np.random.default_rng(1)
size = ctypes.c_int64


def address(array):
    return ctypes.c_void_p(None if array is None else array.ctypes.data)


class Arrays(ctypes.Structure):
    _fields_ = [("size", ctypes.c_size_t), ("outputs", size), ("inputs", size), ("bits", ctypes.c_int),
                ("block_size", ctypes.c_int), ("codes", ctypes.c_void_p), ("code_bytes", size),
                ("scales", ctypes.c_void_p), ("scale_count", size), ("zero_points", ctypes.c_void_p),
                ("float_zero_points", ctypes.c_void_p), ("zero_point_count", size)]


def decoded(handle, outputs, inputs):
    """The product with the identity. It is NaN throughout a row that has a weight which is not finite."""
    x, y = np.eye(inputs, dtype=np.float32), np.empty((inputs, outputs), np.float32)
    assert PENTAD.pentad_linear(size(inputs), address(x), size(inputs), handle, 0, address(y), size(outputs), None) == 0
    PENTAD.pentad_weights_free(handle)
    return y.T


def mat_mul_n_bits(inputs, bits, block_size, *arrays):
    make, names = onnx.helper, ["codes", "scales", "zeros"][:len(arrays)]
    node = make.make_node("MatMulNBits", ["x", *names], ["y"], domain="com.microsoft", K=inputs, N=len(arrays[0]),
                          bits=bits, block_size=block_size)
    ends = [[make.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)] for name in "xy"]
    graph = make.make_graph([node], "layer", *ends, list(map(onnx.numpy_helper.from_array, arrays, names)))
    model = make.make_model(graph, ir_version=10,
                            opset_imports=[make.make_opsetid("", 21), make.make_opsetid("com.microsoft", 1)])
    session = onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    return session.run(None, {"x": np.eye(inputs, dtype=np.float32)})[0].T


class Decoders(unittest.TestCase):
    def test_gguf_formats_equal_ggml_on_random_bytes(self):
        outputs = 600
        for name, number in FORMATS.items():
            inputs = 8 if name.endswith("16") else 256
            data = RANDOM.integers(256, size=outputs * GGML.ggml_row_size(number, size(inputs)), dtype=np.uint8)
            theirs, handle = np.empty((outputs, inputs), np.float32), ctypes.c_void_p()
            decode = getattr(GGML, f"ggml_{name}_to_fp32_row" if name.endswith("16") else f"dequantize_row_{name}")
            decode(address(data), address(theirs), size(theirs.size))
            self.assertEqual(PENTAD.pentad_weights_pack(number, size(outputs), size(inputs), address(data),
                                                        size(data.size), ctypes.byref(handle)), 0)
            ours, finite = decoded(handle, outputs, inputs), np.isfinite(theirs).all(axis=1)
            self.assertGreater(finite.sum(), outputs // 2, name)
            np.testing.assert_array_equal(ours[finite], theirs[finite], name)
            self.assertFalse(np.isfinite(ours[~finite]).any(), name)

    def test_n_bits_equal_onnx_runtime(self):
        outputs, inputs = 21, 300
        for bits, zeros in (4, None), (4, "bytes"), (4, "floats"), (8, None), (8, "bytes"):
            for block_size in 16, 32, 64, 128, 256:
                blocks = -(-inputs // block_size)
                codes = RANDOM.integers(256, size=(outputs, blocks, block_size * bits // 8), dtype=np.uint8)
                # With so few digits, every product is exact in whatever order it is taken.
                scales = (RANDOM.integers(-999, 999, (outputs, blocks)) / 256).astype(np.float32)
                as_bytes = RANDOM.integers(256, size=(outputs, -(-blocks * bits // 8)), dtype=np.uint8)
                as_floats = (RANDOM.integers(64, size=(outputs, blocks)) / 4).astype(np.float32)
                given = {None: [], "bytes": [as_bytes], "floats": [as_floats]}[zeros]
                arrays = Arrays(ctypes.sizeof(Arrays), outputs, inputs, bits, block_size, address(codes), codes.size,
                                address(scales), scales.size, address(as_bytes if zeros == "bytes" else None),
                                address(as_floats if zeros == "floats" else None), sum(each.size for each in given))
                handle = ctypes.c_void_p()
                self.assertEqual(PENTAD.pentad_weights_pack_nbits(ctypes.byref(arrays), ctypes.byref(handle)), 0)
                np.testing.assert_array_equal(decoded(handle, outputs, inputs),
                                              mat_mul_n_bits(inputs, bits, block_size, codes, scales, *given),
                                              f"{bits} bits by {block_size} with {zeros}")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
