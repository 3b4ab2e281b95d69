"""Import this module, and threadpoolctl shows and limits Pentad's threads along with those of any BLAS."""

import ctypes

import threadpoolctl


class ReportedCount(int):
    """threadpoolctl ends a limit by setting the count that it read before, which must not become a setting."""

    was_default = False

    def __reduce__(self) -> "tuple[type[int], tuple[int]]":
        """It is pickled as a plain number, since the reader may lack this module."""
        return int, (int(self),)


class PentadController(threadpoolctl.LibController):
    user_api = "blas"
    internal_api = "pentad"
    # Not "libpentad", which would count the overlay as a second pool.
    filename_prefixes = ("libpentad.so",)
    check_symbols = ("pentad_get_num_threads",)
    _reported = ReportedCount()

    def get_num_threads(self) -> int:
        self._reported = ReportedCount(ctypes.CDLL(self.filepath).pentad_get_num_threads())
        return self._reported

    def set_num_threads(self, num_threads: int) -> None:
        library = ctypes.CDLL(self.filepath)
        if isinstance(num_threads, ReportedCount):
            library.pentad_set_num_threads(0 if num_threads.was_default else int(num_threads))
            return
        before = library.pentad_get_num_threads()
        library.pentad_set_num_threads(0)
        self._reported.was_default = library.pentad_get_num_threads() == before
        library.pentad_set_num_threads(num_threads)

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
