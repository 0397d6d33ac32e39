"""Recognises the common licences by phrases of their text. Where in doubt, it gives no answer.

A text is compared as lower-case words, so that wrapping, punctuation and markup don't count. That takes only
methods of `bytes`, which cost far less fuel than a loop in Python would.
"""

import re
import string
from dataclasses import dataclass


@dataclass(frozen=True)
class Fingerprint:
    """How to tell one licence."""

    spdx: str
    words: int
    """About how long its text is. A file that is much longer has further terms."""
    has: tuple[str, ...]
    lacks: tuple[str, ...] = ()
    """What sets its near relatives apart."""


_MIT_GRANT = "permission is hereby granted free of charge to any person obtaining a copy of this software"
_ISC_GRANT = "this software for any purpose with or without fee is hereby granted"
_BSD_GRANT = "redistribution and use in source and binary forms with or without modification are permitted"
_BSD_BINARIES = "other materials provided with the distribution"
_GPL_3 = "gnu general public license version 3 29 june 2007"
_LGPL_3 = "gnu lesser general public license version 3 29 june 2007"

# A phrase that runs from one clause into the next shows that nothing was put between them.
# The text of a GNU licence doesn't say whether later versions apply, so its id has no `-only` or `-or-later`.
FINGERPRINTS = (
    Fingerprint(
        "MIT",
        170,
        (_MIT_GRANT, "following conditions the above copyright notice", "portions of the software the software is"),
        ("except as contained in this notice",),
    ),
    Fingerprint("MIT-0", 150, (_MIT_GRANT, "furnished to do so the software is provided")),
    Fingerprint("ISC", 130, (f"{_ISC_GRANT} provided that the above", "appear in all copies the software is")),
    Fingerprint("0BSD", 110, (f"{_ISC_GRANT} the software is provided",)),
    Fingerprint(
        "BSD-2-Clause", 200, (_BSD_GRANT, f"{_BSD_BINARIES} this software is provided"), ("views and conclusions",)
    ),
    Fingerprint(
        "BSD-3-Clause",
        230,
        (_BSD_GRANT, _BSD_BINARIES, "to endorse or promote", "written permission this software is provided"),
        ("advertising materials", "patent", "nuclear", "acknowledgment", "you are under no obligation"),
    ),
    Fingerprint(
        "Zlib", 140, ("the origin of this software must not be misrepresented", "altered source versions must be")
    ),
    Fingerprint("Unlicense", 200, ("this is free and unencumbered software released into the public domain",)),
    Fingerprint("BSL-1.0", 220, ("boost software license version 1 0 august 17th 2003",)),
    Fingerprint("BlueOak-1.0.0", 260, ("blue oak model license version 1 0 0",)),
    Fingerprint("Apache-2.0", 1620, ("apache license version 2 0 january 2004", "terms and conditions for use")),
    Fingerprint("Apache-2.0", 90, ("licensed under the apache license version 2 0 the license you may not use",)),
    Fingerprint("CC0-1.0", 1080, ("cc0 1 0 universal", "statement of purpose")),
    Fingerprint("MPL-2.0", 2430, ("mozilla public license version 2 0 1 definitions",)),
    Fingerprint("EPL-1.0", 1750, ("eclipse public license v 1 0 the accompanying program",)),
    Fingerprint("EPL-2.0", 2200, ("eclipse public license v 2 0 the accompanying program",)),
    Fingerprint("BUSL-1.1", 750, ("business source license 1 1", "change date", "change license")),
    Fingerprint("GPL-2.0", 3000, ("gnu general public license version 2 june 1991",)),
    Fingerprint("GPL-3.0", 5700, (_GPL_3,), (_LGPL_3,)),
    Fingerprint("LGPL-2.0", 4220, ("gnu library general public license version 2 june 1991",)),
    Fingerprint("LGPL-2.1", 4420, ("gnu lesser general public license version 2 1 february 1999",)),
    Fingerprint("LGPL-3.0", 1250, (_LGPL_3,), (_GPL_3,)),
    # It is a supplement to the GPL, and often comes in one file with it.
    Fingerprint("LGPL-3.0", 6950, (_LGPL_3, _GPL_3)),
    Fingerprint("AGPL-3.0", 5600, ("gnu affero general public license version 3 19 november 2007",)),
)

# Additions that make any licence a different one.
_RIDERS = ("commons clause", "llvm exception", "classpath exception", "linking exception")
# Room for a title and lines of copyright.
_SPARE_WORDS = 80
_MAX_CHARACTERS = 60_000

_WORD_BYTES = (string.ascii_lowercase + string.digits).encode()
_PUNCTUATION_TO_SPACE = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))

# UNLICENSED is npm's word for granting nothing.
_IDS = {spdx.lower(): spdx for spdx in (*(known.spdx for known in FINGERPRINTS), "UNLICENSED")}
_OPERATOR = re.compile(r"\s(?:or|and)\s|/")
_LATER_VERSIONS = re.compile(r"(-only|-or-later|\+)$")


def identify(text: str) -> str | None:
    """The SPDX id of a text that is one known licence and little else."""
    if len(text) > _MAX_CHARACTERS:
        return None
    words = text.encode().lower().translate(_PUNCTUATION_TO_SPACE).split()
    plain = b" ".join(words).decode()
    found = [known for known in FINGERPRINTS if _matches(known, plain)]
    if len({known.spdx for known in found}) != 1 or any(rider in plain for rider in _RIDERS):
        return None
    return found[0].spdx if any(len(words) <= known.words + _SPARE_WORDS for known in found) else None


def ids_in(expression: str) -> set[str]:
    """The ids in an SPDX expression, spelt as `identify` does; none if it has a term that isn't known here."""
    terms = {_LATER_VERSIONS.sub("", term.strip("() ")) for term in _OPERATOR.split(expression.lower())}
    return {_IDS[term] for term in terms} if terms <= _IDS.keys() else set()


def _matches(known: Fingerprint, plain: str) -> bool:
    return all(phrase in plain for phrase in known.has) and not any(phrase in plain for phrase in known.lacks)
