"""Reads a PyTorch file without running anything that it names.

PyTorch's own `weights_only` refuses pickled modules, which is how NVIDIA saved WaveGlow. So names
are looked up in a closed table that never imports, and modules become inert stand-ins.
"""

import pickle
import tarfile
import warnings
import zipfile
from collections import OrderedDict
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

import torch
from torch import _utils

from declaim.errors import CheckpointError

_STAND_INS = frozenset(
    """glow.WaveGlow glow.WN glow.Invertible1x1Conv glow_old.WaveGlow glow_old.WN
    torch.nn.modules.conv.Conv1d torch.nn.modules.conv.ConvTranspose1d
    torch.nn.modules.container.ModuleList torch.nn.utils.weight_norm.WeightNorm
    torch.nn.backends.thnn._get_thnn_function_backend""".split()
)
_REAL: dict[str, Any] = {
    "collections.OrderedDict": OrderedDict,
    "__builtin__.set": set,
    "builtins.set": set,
    "torch._utils._rebuild_tensor": _utils._rebuild_tensor,
    "torch._utils._rebuild_tensor_v2": _utils._rebuild_tensor_v2,
    "torch._utils._rebuild_parameter": _utils._rebuild_parameter,
    "torch.nn.parameter.Parameter": torch.nn.Parameter,
}


class StandIn:
    """Holds the attributes of a pickled module, and has none of its behaviour."""

    pickled_as = ""
    dump_patches = False


class _ForbiddenNameError(Exception):
    pass


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        full = f"{module}.{name}"
        # A pickle can set attributes on what it is handed, so it gets nothing that is shared.
        if full in _STAND_INS:
            return type("Pickled", (StandIn,), {"pickled_as": full, "__module__": "builtins"})
        if full in _REAL:
            return partial(_REAL[full])
        raise _ForbiddenNameError(full)


def _load(file: IO[bytes], **options: Any) -> Any:
    return _Unpickler(file, **options).load()


def unpickle(path: Path) -> Any:
    pickler = SimpleNamespace(__name__="pickle", Unpickler=_Unpickler, load=_load)
    try:
        path.open("rb").close()
    except OSError as error:
        raise CheckpointError(f"cannot read {path}: {error.strerror}; check the path") from error
    try:
        _refuse_other_loaders(path)
        with warnings.catch_warnings(action="ignore"):
            return torch.load(path, "cpu", pickle_module=pickler, weights_only=False)
    except _ForbiddenNameError as error:
        raise CheckpointError(
            f"{path} is refused: loading it would run {str(error)[:80]}; "
            "import a file that holds only weights"
        ) from error
    except Exception as error:  # A broken pickle can raise anything.
        raise CheckpointError(
            f"{path} is cut short, damaged or no PyTorch checkpoint; download or copy it again"
        ) from error


def _refuse_other_loaders(path: Path) -> None:
    """`torch.load` hands TorchScript and tar archives to code that ignores the table."""
    with path.open("rb") as file:
        is_zip = file.read(2) == b"PK"
    if is_zip:
        with zipfile.ZipFile(path) as archive:
            if any(name.endswith("constants.pkl") for name in archive.namelist()):
                raise _ForbiddenNameError("the TorchScript program in it")
    elif tarfile.is_tarfile(path):
        raise _ForbiddenNameError("a tar archive's loader")
