"""The guard on the files that we write for users.

We replace only a file that we wrote, and that nobody has changed since. An `Output` is known again
by a digest of its content, which it carries inside itself. So nothing is kept beside it or in the
cache, and it may be moved, copied or committed. A `HeldFile` is one that a single process reads and
then saves many times, such as a saved game. It is known by what that process last read or wrote.
"""

import csv
import hashlib
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Literal, Self

from testbed.util.errors import InputError
from testbed.util.files import cache_folder, locked, require_writable, write_bytes

#: The JSON key, or the CSV column, that holds the digest.
DIGEST_FIELD = "testbed_digest"

# In a PNG, the digest is followed by its chunk's CRC, which depends on the digest.
_DIGEST = re.compile(rb"(?<=Comment\0)testbed:\w+:\w{32}.{4}|testbed:\w+:\w{32}", re.DOTALL)
_PNG_END_BYTES = 12  # the chunk IEND
_LARGEST_BYTES = 2**28  # no output is this large, so the rest of a larger file need not be read


class State(Enum):
    EMPTY = "missing or empty"
    OURS = "written by the testbed"
    CHANGED = "changed after the testbed wrote it"
    OTHER_KIND = "written by the testbed for another purpose"
    UNKNOWN = "not written by the testbed, or written by an older release and perhaps edited since"


@dataclass(frozen=True)
class Output:
    """A file that a command writes. Call `require_replaceable` before long work, and then `write`.

    `kind` is a word such as "picture". A file is replaced only by another of its kind.
    `format` says where the digest goes: in a key of a JSON object, in a last column of a CSV file,
    in a last comment of HTML, SVG or Markdown ("markup") or of C, or in a text chunk of a PNG.
    `blank` is a content that has nothing to lose, such as a header alone. It needs no digest.
    """

    path: Path
    kind: str
    format: Literal["json", "csv", "markup", "c", "png"]
    blank: bytes = b""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w+", self.kind, re.ASCII):
            raise ValueError(f"a kind is one word of letters, digits and _, not {self.kind!r}")

    def state(self) -> State:
        """What is at the path now."""
        data = _content(self.path, _LARGEST_BYTES)
        if data in (b"", self.blank):
            return State.EMPTY
        if self._digest_of(data).encode() in data:
            return State.OURS
        if f"testbed:{self.kind}:".encode() in data:
            return State.CHANGED
        return State.OTHER_KIND if _DIGEST.search(data) else State.UNKNOWN

    def objection(self) -> str | None:
        """Why the file must not be replaced. If it cannot be written at all, this raises."""
        require_writable(self.path)
        state = self.state()
        return None if state in (State.EMPTY, State.OURS) else state.value

    def require_replaceable(self) -> None:
        if objection := self.objection():
            raise InputError(
                f"{self.path} was {objection}. Move or delete it, or name another file"
            )

    def write(self, content: str | bytes) -> None:
        """The file is checked again, since it may have changed while the content was computed."""
        with self.rescuing(content):
            self.require_replaceable()
            write_bytes(self.path, self._with_digest(content))

    @contextmanager
    def rescuing(self, content: str | bytes) -> Iterator[None]:
        """If the block raises an InputError, keep the content in the cache, and say where."""
        try:
            yield
        except InputError as error:
            data = self._with_digest(content)
            folder = cache_folder() / "unsaved" / hashlib.sha256(data).hexdigest()[:12]
            copy, message = folder / (self.path.name or self.kind), str(error)
            with suppress(InputError):
                write_bytes(copy, data)
                message += f". What was to be written to {self.path} is kept in {copy}"
            raise InputError(message) from None

    def _with_digest(self, content: str | bytes) -> bytes:
        data = content.encode() if isinstance(content, str) else content
        if data == self.blank:
            return data
        draft = self._inserted(data, f"testbed:{self.kind}:{'0' * 32}")
        return self._inserted(data, self._digest_of(draft))

    def _digest_of(self, data: bytes) -> str:
        """Of all but the digest itself. Line ends do not count, since git may convert them."""
        rest = _DIGEST.sub(b"", data).replace(b"\r\n", b"\n")
        return f"testbed:{self.kind}:{hashlib.sha256(rest).hexdigest()[:32]}"

    def _inserted(self, data: bytes, digest: str) -> bytes:
        match self.format:
            case "json":
                if not (start := re.match(rb'{(\s*)(?=")', data)):
                    raise ValueError("a JSON output must be an object with at least one key")
                return start[0] + f'"{DIGEST_FIELD}": "{digest}",'.encode() + data[1:]
            case "csv":
                header, first, *rest = csv.reader(io.StringIO(data.decode(), newline=""))
                rows = [[*header, DIGEST_FIELD], [*first, digest], *([*row, ""] for row in rest)]
                csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
                return text.getvalue().encode()
            case "markup":
                return data + f"<!-- {digest} -->\n".encode()
            case "c":
                return data + f"/* {digest} */\n".encode()
            case "png":
                chunk = f"tEXtComment\0{digest}".encode()
                chunk = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
                return data[:-_PNG_END_BYTES] + chunk + data[-_PNG_END_BYTES:]


@dataclass
class HeldFile:
    """A file that this process alone goes on saving. `HeldFile.open` makes one."""

    path: Path
    #: The file as this process found it or last wrote it. It is empty if there was none.
    content: bytes

    @classmethod
    @contextmanager
    def open(cls, path: Path, *, limit_mb: int) -> Iterator[Self]:
        """Lock the file, which need not exist. A file that another process holds is refused.

        Writing replaces `content`, so the caller must first make sure that it is of the right kind.
        """
        require_writable(path)
        with ExitStack() as stack:
            try:
                stack.enter_context(locked(path))
            except OSError as error:
                raise InputError(f"cannot write {path}: {error.strerror}") from None
            if len(content := _content(path, limit_mb * 2**20 + 1)) > limit_mb * 2**20:
                raise InputError(f"{path} is larger than the limit of {limit_mb} MB")
            yield cls(path, content)

    def write(self, text: str) -> None:
        require_writable(self.path)
        if _content(self.path, len(self.content) + 1) not in (b"", self.content):
            raise InputError(f"{self.path} has been changed by something else, so it is left alone")
        data = text.encode()
        try:
            write_bytes(self.path, data)
        finally:  # Ctrl-C may come just after the file has been replaced
            if _content(self.path, len(data) + 1) == data:
                self.content = data


def _content(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most_bytes)
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
