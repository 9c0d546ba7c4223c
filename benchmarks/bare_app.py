"""The least that Textual can draw, as a baseline."""

from textual.app import App, ComposeResult
from textual.widgets import Static


class Bare(App[None]):
    keys = 0

    def compose(self) -> ComposeResult:
        yield Static("pressed 0")

    def on_key(self) -> None:
        self.keys += 1
        self.query_one(Static).update(f"pressed {self.keys}")


def run(*_connection: object, **_visit: str) -> None:
    Bare().run()
