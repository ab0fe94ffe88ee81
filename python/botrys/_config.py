"""What this build of botrys runs on."""

from __future__ import annotations

from typing import Any, Literal, overload

from botrys import _core
from botrys._options import check_choice


@overload
def show_config(mode: Literal["stdout"] = "stdout") -> None: ...
@overload
def show_config(mode: Literal["dicts"]) -> dict[str, Any]: ...
def show_config(mode: str = "stdout") -> dict[str, Any] | None:
    """Report the version, the instruction set and the threading in use.

    Parameters
    ----------
    mode : {"stdout", "dicts"}, default="stdout"
        Print the report, or return it.

    Returns
    -------
    dict or None
        With ``mode="dicts"``, the keys ``version``, ``simd``, ``simd_available`` (lowest first),
        ``threading`` and ``n_threads`` (the number that ``n_jobs=None`` uses).

    Examples
    --------
    >>> import botrys
    >>> config = botrys.show_config(mode="dicts")
    >>> config["simd"] in config["simd_available"]
    True
    """
    check_choice("mode", mode, ("stdout", "dicts"))
    config = _core.config()
    if mode == "dicts":
        return config
    print(f"botrys {config['version']}")
    print(f"instruction set: {config['simd']} (available: {', '.join(config['simd_available'])})")
    print(f"threads: {config['n_threads']} ({config['threading']})")
    return None
