"""What search knows of languages. The index carries the lists, so that its readers need none."""

from collections.abc import Sequence

import Stemmer

_FILLERS = """
a about after again all also am an and any are aren as at be because been before being both but by
can cannot could couldn d did didn do does doesn doing don each for from had has have having he her
here him his how i if in into is isn it its just ll m may me might must my no nor not of on onto or
our ours re s shall she should shouldn so some such t than that the their them then there these they
this those though although to too until us ve very was wasn we were weren what when where whether
which while who whom whose why will with won would wouldn you your
al como con cual cuando de del donde el en es esta estan hay la las lo los para por que se un una y
au aux avec ce dans des du est et il je le les nous ou pas pour pourquoi qui quoi sur une
auf das dem den der ein eine fur ich ist nicht und von warum wie wir zu
da em nao onde um uma
а в где да до для же за и из или к как какие какой когда ли мы на не но о от по почему с у что это я
де з и коли куди ми та це чи чому що щоб як які який і
"""
FILLERS = frozenset(_FILLERS.split())
"""Words that say nothing about a memory, as `words` gives them."""

_ENDINGS = """
s e es d ed ing ings ly er ers al ion ions ation ations ate ated ates ating ment ments able ity ive
ning ned ping ped ting ted ging ged ling led ming med
은 는 이 가 을 를 에 의 도 로 와 과 만
"""
ENDINGS = tuple(_ENDINGS.split())
"""A word that is not in the index is looked up without one of these, so readers need no stemmer."""

_SCRIPTS = {"english": ("a", "{"), "russian": ("а", "ӿ"), "arabic": ("ء", "ۿ")}


def stems(words: Sequence[str]) -> list[str]:
    """Return each word's stem, by the stemmer of the commonest language in its script."""
    found: dict[str, str] = {}
    for language, (first, last) in _SCRIPTS.items():
        own = [word for word in words if first <= word < last and word not in FILLERS]
        found.update(zip(own, Stemmer.Stemmer(language, 0).stemWords(own), strict=True))
    return [found.get(word) or word for word in words]
