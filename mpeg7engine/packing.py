"""Frozen values as bytes (MessagePack), for the database and for content IDs."""

from fractions import Fraction
from functools import cache
from typing import Any, TypeVar

from msgspec import msgpack

T = TypeVar("T")


def _to_pair(value: Any) -> tuple[int, int]:
    if not isinstance(value, Fraction):
        raise NotImplementedError(f"cannot pack a {type(value).__name__}")
    return value.as_integer_ratio()


@cache
def _decoder(kind: type) -> msgpack.Decoder[Any]:
    return msgpack.Decoder(kind, dec_hook=lambda _, pair: Fraction(*pair))


def pack(value: object) -> bytes:
    return msgpack.encode(value, enc_hook=_to_pair)


def unpack(data: bytes, kind: type[T]) -> T:
    value: T = _decoder(kind).decode(data)  # type: ignore[arg-type]
    return value
