"""Brings each language's catalogue up to date with the source, compiles it, and prints what is left to translate."""

import ast
import io
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from nightmarket.games.catalogue import installed_games
from nightmarket.games.messages import Reason
from nightmarket.tui.i18n.language import DOMAIN, LANGUAGES

ROOT = Path(__file__).parents[2]
TRANSLATED = [language for language in LANGUAGES if language != "en"]
# How many of each function's first arguments are catalogue text.
MARKERS = {"_": 1, "N_": 1, "ngettext": 2, "pgettext": 2}
HEADER = """\
# Night Market in {name}. This translation is model-made; corrections are welcome.
# docs/developing/translating.md has the glossary. After an edit, run `make translations`."""


class DatelessCatalog(Catalog):
    """Without Babel's dates and version, a file changes only when its words do."""

    @property
    def mime_headers(self):
        kept = ("Language", "Plural-Forms", "MIME-Version", "Content-Type", "Content-Transfer-Encoding")
        headers = dict(super().mime_headers) | {"Language": str(self.locale_identifier)}
        return [(name, headers[name]) for name in kept]


@cache
def sources():
    paths = sorted((ROOT / "tui").rglob("*.py"))
    return {path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes(), path) for path in paths}


def is_marked(node):
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in MARKERS


@cache
def marked_calls(tree):
    """From the syntax tree, since Babel's own extractor misses a call inside an f-string on Python 3.11."""
    return sorted(filter(is_marked, ast.walk(tree)), key=lambda call: (call.lineno, call.col_offset))


def texts_in(call):
    return call.args[: MARKERS[call.func.id]]


def from_source():
    for path, tree in sources().items():
        for call in marked_calls(tree):
            if all(isinstance(text, ast.Constant) for text in texts_in(call)):
                texts = tuple(text.value for text in texts_in(call))
                context = texts[0] if call.func.id == "pgettext" else None
                yield path, context, texts if call.func.id == "ngettext" else texts[-1]


def from_data():
    """What the interface shows through `_(variable)`."""
    for path in sorted(path for layer in ("net", "tournaments") for path in (ROOT / layer).rglob("*reasons.py")):
        name = path.relative_to(ROOT).with_suffix("").as_posix()
        for reasons in vars(import_module(f"nightmarket.{name.replace('/', '.')}")).values():
            if isinstance(reasons, type) and issubclass(reasons, Reason):
                yield from ((f"{name}.py", None, reason.sentence) for reason in reasons)
    for game in installed_games().values():
        labels = [rate.label for rate in game.rates()]
        for text in (game.summary, *game.variants, *game.variants.values(), *labels):
            yield f"games/{game.name}/game.py", None, text
    if (ROOT / "tui/screens/tutorial/script.py").exists():
        from nightmarket.tui.screens.tutorial.script import messages

        for name in installed_games():
            for text in messages(name):
                yield f"tui/tutorial/{name}", None, text


def po_path(language):
    return ROOT / "tui/i18n/locale" / language.replace("-", "_") / "LC_MESSAGES" / f"{DOMAIN}.po"


def stored(language):
    path = po_path(language)
    return read_po(io.BytesIO(path.read_bytes() if path.exists() else b""), abort_invalid=True)


def merged(language):
    """Every message in use, in the order of the source, with the translation and notes that are stored for it."""
    header = HEADER.format(name=LANGUAGES[language])
    catalog = DatelessCatalog(locale=language.replace("-", "_"), header_comment=header, fuzzy=False)
    for path, context, text in (*from_source(), *from_data()):
        if text:
            catalog.add(text, locations=[(path, None)], context=context)
    before = stored(language)
    for message in entries(catalog):
        if old := before.get(message.id, message.context):
            message.user_comments = old.user_comments
            message.flags |= old.flags & {"fuzzy"}
            if old.pluralizable == message.pluralizable:
                message.string = old.string
    return catalog


def entries(catalog):
    return [message for message in catalog if message.id]


def forms(text):
    """A message's singular and plural, or its one form."""
    return [text] if isinstance(text, str) else list(text)


def missing(catalog):
    return [each for each in entries(catalog) if each.fuzzy or not all(forms(each.string or ""))]


def compiled(catalog):
    file = io.BytesIO()
    write_mo(file, catalog)
    return file.getvalue()


def save(language, catalog):
    path, text = po_path(language), io.BytesIO()
    write_po(text, catalog, width=0, include_lineno=False, ignore_obsolete=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    for target, content in ((path, text.getvalue().rstrip() + b"\n"), (path.with_suffix(".mo"), compiled(catalog))):
        draft = target.with_suffix(".new")  # an interface that is starting never reads half a file
        draft.write_bytes(content)
        draft.replace(target)


def main():
    sys.stdout.reconfigure(errors="backslashreplace")
    for language in TRANSLATED:
        catalog = merged(language)
        save(language, catalog)
        left = missing(catalog)
        for message in left:
            print(f"{message.locations[0][0]}: {forms(message.id)[0]!r}")
        print(f"{po_path(language).relative_to(ROOT)}: {len(catalog)} messages, {len(left)} to translate")


if __name__ == "__main__":
    main()
