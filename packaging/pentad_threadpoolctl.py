"""Import this module, and threadpoolctl shows and limits Pentad's threads along with those of any BLAS."""

import ctypes

import threadpoolctl


class PentadController(threadpoolctl.LibController):
    user_api = "blas"
    internal_api = "pentad"
    # Not "libpentad", which would count the overlay as a second pool.
    filename_prefixes = ("libpentad.so",)
    check_symbols = ("pentad_get_num_threads",)

    def get_num_threads(self) -> int:
        return int(ctypes.CDLL(self.filepath).pentad_get_num_threads())

    def set_num_threads(self, num_threads: int) -> None:
        ctypes.CDLL(self.filepath).pentad_set_num_threads(num_threads)

    def get_version(self) -> str:
        version = ctypes.CDLL(self.filepath).pentad_version
        version.restype = ctypes.c_char_p
        return str(version().decode())


if hasattr(threadpoolctl, "register"):
    threadpoolctl.register(PentadController)
else:
    # Debian 12 has 3.1, which is older than register() and finds its controllers by name in a table.
    threadpoolctl.PentadController = PentadController
    threadpoolctl._SUPPORTED_LIBRARIES["PentadController"] = {
        name: getattr(PentadController, name) for name in ("user_api", "internal_api", "filename_prefixes")}
