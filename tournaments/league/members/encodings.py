"""Text as Windows and PowerShell save it."""

import codecs
import re


def as_utf8(content: bytes) -> bytes:
    """Without a byte-order mark, or the second one that PowerShell's pipe adds. What has none is left as it is."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode()
    return re.sub(rb"\A(?:\xef\xbb\xbf){1,2}", b"", content)
