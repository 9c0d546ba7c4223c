"""Reading the files that users type or edit."""

from pathlib import Path

from nightmarket.games.errors import BadInput


def read_text(path: Path, most_bytes: int) -> str:
    """A UTF-8 file's text, or `BadInput` naming the file and the cause."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
        if len(data) > most_bytes:
            raise BadInput(f"{path}: larger than the limit of {most_bytes // 1024:,} KiB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise BadInput(f"{path}: cannot read it: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path}: not UTF-8 text; save it again with the encoding UTF-8") from None
