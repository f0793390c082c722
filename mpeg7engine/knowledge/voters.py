"""Who is voting: a name, and a tag that tells this machine from others without describing it."""

import getpass
import hmac
import os
import platform
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from mpeg7engine.errors import UsageError
from mpeg7engine.knowledge.votes import Voter

TAG_DIGITS = 12  # 48 bits: machines that share one user name will not collide
MACHINE_TAG = re.compile(rf"[0-9a-f]{{{TAG_DIGITS}}}")
MAX_NAME = 200  # characters: room for any name or mail address


def machine_tag() -> str:
    """A keyed hash, so that an export gives away neither the host's name nor its ID."""
    identity = os.environ.get("MPEG7_MACHINE", "")
    if not identity:
        # The host's name too, since machines cloned from one image share the ID.
        identity = platform.node().partition(".")[0].casefold()
        with suppress(OSError):
            identity += Path("/etc/machine-id").read_bytes().strip().hex()
    return hmac.digest(os.fsencode(identity), b"mpeg7engine voter", "sha256").hex()[:TAG_DIGITS]


def user_name(text: str) -> str:
    """One spelling for a name, however it was typed."""
    name = unicodedata.normalize("NFC", " ".join(text.split()).casefold())
    if not 0 < len(name) <= MAX_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise UsageError(f"A user's name is 1 to {MAX_NAME} printable characters, not {text[:40]!r}.")
    return name


def voter(user: str | None) -> Voter:
    """`None` is the login name. NAME@TAG, as listings show it, is a voter of another machine."""
    name = user_name(_login() if user is None else user)
    before, _, tag = name.rpartition("@")
    return Voter(before, tag) if before and MACHINE_TAG.fullmatch(tag) else Voter(name, machine_tag())


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run under a number that has no account
        return f"user{os.getuid()}"
