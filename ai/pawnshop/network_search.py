"""How the champion searches in Pawnshop."""

from math import inf

from nightmarket.ai.champion.guided_search import SearchSizes

SIZES = SearchSizes(widest=40, screening_deals=2, finalists=5, unlikely=inf, playouts=12, lookaheads=3)
