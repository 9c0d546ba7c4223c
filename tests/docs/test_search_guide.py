"""The search guide's blocks build on one another, and its bots are too slow for whole games in plain Python."""

import inspect

from tests.ai.bots.test_bot import Sampler
from tests.docs.manual import tokens


def test_the_guides_code_runs():
    blocks = [token.content for token in tokens("docs/bots/search.md") if token.type == "fence"]
    names = {"__name__": "manual"}
    exec("\n".join(blocks), names)
    assert inspect.getsource(Sampler) in blocks[0]
    assert 1 in names["position"].places()
    names["test_it_opens_with_a_purchase"]()
