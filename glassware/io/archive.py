"""Writing a zip file."""

import io
import stat
from collections.abc import Container, Mapping
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def create_zip(files: Mapping[str, bytes], executable_names: Container[str] = ()) -> bytes:
    """Return a zip file without timestamps, so that equal content gives equal bytes."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            member, mode = ZipInfo(name), 0o755 if name in executable_names else 0o644
            member.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    return buffer.getvalue()
