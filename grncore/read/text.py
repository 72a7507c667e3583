"""From a file's bytes to its text."""

from grncore.read.log import Log


def as_utf8(data: bytes, log: Log) -> bytes:
    """The text as UTF-8, with one kind of line end."""
    from charset_normalizer import from_bytes

    # Gene names read like no language, so the library is given one character to judge by.
    text = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    if text is None or str(text).count("\0", 0, 1000) > 1:
        raise log.error("This is not a table in text (UTF-8, UTF-16, Windows-1252) or a workbook.")
    data = data if data.isascii() and text.encoding == "utf_8" else str(text).encode()
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data
