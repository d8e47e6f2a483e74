"""The documents inside a zip or a mail."""

import email
import email.policy
import io
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from email.message import EmailMessage
from pathlib import Path
from typing import IO

from scanproof import limits
from scanproof.documents.formats import (
    Container,
    container_of,
    is_meant_as_document,
    natural_order,
    stored_name,
)
from scanproof.documents.source import Source
from scanproof.errors import LimitError, PasswordError, UnreadableError

_LARGEST_LOGO_BYTES = 50_000  # a picture this small in a mail's own text is no page
Member = tuple[str, int, IO[bytes]]  # its name, its size and its content


def unpacked(source: Source, scratch: Path) -> list[Source]:
    """Each is named as in `mail.eml/contract.pdf`, and stored under a name of our own."""
    found = list(_Unpacking(source.name, scratch).documents(source, 1))
    if not found:
        raise UnreadableError(
            f"{source.name} holds no documents", "Check that it is the right one."
        )
    return found


@dataclass
class _Unpacking:
    name: str
    scratch: Path
    count: int = 0
    size: int = 0

    def documents(self, source: Source, depth: int) -> Iterator[Source]:
        if depth > limits.MAX_NESTING:
            raise self._too_much(f"is packed more than {limits.MAX_NESTING} deep")
        try:
            members = [self._stored(source, *member) for member in _members(source)]
        except UnreadableError:
            raise
        except Exception as error:  # the parsers have many kinds of error, and no common base
            cause = f"{source.name} is damaged, or packed in a way that cannot be read"
            raise UnreadableError(cause, "Unpack it yourself, and give its files.") from error
        for member in sorted(members, key=lambda own: natural_order(own.name)):
            if container_of(member.path):
                yield from self.documents(member, depth + 1)
            elif is_meant_as_document(member.path):
                yield member

    def _stored(self, source: Source, name: str, size: int, content: IO[bytes]) -> Source:
        self.count, self.size = self.count + 1, self.size + size
        if self.count > limits.MAX_MEMBERS:
            raise self._too_much(f"holds more than {limits.MAX_MEMBERS:,} files")
        if self.size > limits.MAX_FILE_BYTES:
            raise self._too_much(f"unpacks to more than {limits.MAX_FILE_BYTES // 1024**3} GB")
        with content, (path := self.scratch / stored_name(name)).open("wb") as copy:
            shutil.copyfileobj(content, copy)
        return replace(source, name=f"{source.name}/{name}", path=path)

    def _too_much(self, cause: str) -> LimitError:
        return LimitError(f"{self.name} {cause}", "Unpack it yourself, and give its files.")


def _members(source: Source) -> Iterator[Member]:
    kind = container_of(source.path)
    if kind is Container.ZIP:
        return _of_zip(source)
    if source.path.stat().st_size > limits.MAX_MAIL_BYTES:
        cause = f"{source.name} is a mail of more than {limits.MAX_MAIL_BYTES // 1024**2} MB"
        raise LimitError(cause, "Save its attachments, and give those.")
    parts = _of_mail(source.path) if kind is Container.MAIL else _of_outlook_mail(source)
    return ((name, len(data), io.BytesIO(data)) for name, data in parts)


def _of_zip(source: Source) -> Iterator[Member]:
    """`zipfile` gives no more than the size that a member declares."""
    with zipfile.ZipFile(source.path) as archive:
        for member in (own for own in archive.infolist() if not own.is_dir()):
            try:
                content = archive.open(member, pwd=(source.password or "").encode())
            except NotImplementedError:
                raise
            except RuntimeError as error:
                cause = (
                    "does not open with that password" if source.password else "needs a password"
                )
                raise PasswordError(f"{source.name} {cause}") from error
            yield member.filename, member.file_size, content


def _of_mail(path: Path) -> Iterator[tuple[str, bytes]]:
    def parts(message: EmailMessage) -> Iterator[EmailMessage]:
        if message.get_content_maintype() == "multipart":
            for part in message.iter_parts():
                yield from parts(part)  # type: ignore[arg-type]
        else:
            yield message

    mail = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    for number, part in enumerate(parts(mail), 1):
        kind, name = part.get_content_maintype(), part.get_filename()
        if part.get_content_type() == "message/rfc822":
            yield (
                f"{(name or f'part-{number}').removesuffix('.eml')}.eml",
                bytes(part.get_content()),
            )
        elif isinstance(data := part.get_payload(decode=True), bytes) and (name or kind != "text"):
            is_shown = kind == "image" and part["Content-ID"] and not part.is_attachment()
            if not (is_shown and len(data) < _LARGEST_LOGO_BYTES):
                yield name or f"part-{number}", data


def _of_outlook_mail(source: Source) -> Iterator[tuple[str, bytes]]:
    from oxmsg import Message

    for number, attachment in enumerate(Message.load(str(source.path)).attachments, 1):
        if not attachment.attached_by_value:
            cause = f"{source.name} holds another Outlook item or a link"
            raise UnreadableError(cause, "Save its attachments, and give those.")
        yield attachment.file_name or f"part-{number}", attachment.file_bytes or b""
