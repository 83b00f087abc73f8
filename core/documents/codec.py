"""Pages and plain values as bytes, for the pipe from a worker and for the cache.

Pickle is the fastest format that keeps a word shared between its line and its cell. Loading
admits no name but the document model's classes, so a planted cache entry cannot run code.
"""

import io
import pickle
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from operator import attrgetter
from typing import IO, Any

from core.documents import model

_CLASSES: dict[str, type] = {
    name: value
    for name, value in vars(model).items()
    if isinstance(value, type) and value.__module__ == model.__name__
}
_LENGTH_BYTES = 8


def _as_arguments(kind: type) -> Callable[[Any], Any]:
    """Positional arguments load several times faster than pickle's default for slots."""
    values = attrgetter(*(field.name for field in fields(kind)))
    return lambda instance: (kind, values(instance))


class _Pickler(pickle.Pickler):
    dispatch_table = {  # noqa: RUF012 - pickle looks for it on the class
        kind: _as_arguments(kind) for kind in _CLASSES.values() if is_dataclass(kind)
    }


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        if module != model.__name__ or name not in _CLASSES:
            raise pickle.UnpicklingError(f"{module}.{name} is not part of a document")
        return _CLASSES[name]


def encode(value: Any) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer, pickle.HIGHEST_PROTOCOL).dump(value)
    return buffer.getvalue()


def decode(content: bytes) -> Any:
    return _Unpickler(io.BytesIO(content)).load()


def send(pipe: IO[bytes], value: Any) -> None:
    content = encode(value)
    pipe.write(len(content).to_bytes(_LENGTH_BYTES) + content)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """The next value sent; EOFError once the other end is gone."""
    header = pipe.read(_LENGTH_BYTES)
    length = int.from_bytes(header)
    content = pipe.read(length)
    if len(header) < _LENGTH_BYTES or len(content) < length:
        raise EOFError
    return decode(content)
