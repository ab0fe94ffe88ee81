"""Puts a build without OpenMP under threadpoolctl's control."""

import threadpoolctl

from botrys import _core


class Controller(threadpoolctl.LibController):
    """The default number of threads of the compiled core."""

    # So that one call limits botrys on every platform, whatever it runs its threads on.
    user_api = "openmp"
    internal_api = "botrys"
    filename_prefixes = ("_core.",)
    # Other packages have a module of that name too.
    check_symbols = ("botrys_get_num_threads",)

    def get_num_threads(self) -> int:
        return int(self.dynlib.botrys_get_num_threads())

    def set_num_threads(self, num_threads: int) -> None:
        self.dynlib.botrys_set_num_threads(num_threads)

    def get_version(self) -> str:
        return _core.__version__


def register() -> None:
    """Makes the core known to threadpoolctl."""
    threadpoolctl.register(Controller)
