"""How the champion searches in Merchants."""

from nightmarket.ai.champion.guided_search import SearchSizes

# The next seat cannot see a batch, so its judgement of one screens nothing.
SIZES = SearchSizes(widest=8, screening_deals=0, finalists=4, unlikely=4.0, playouts=50, lookaheads=14)
