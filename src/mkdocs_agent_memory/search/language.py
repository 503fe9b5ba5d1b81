"""What search knows of languages. The index carries the lists, so that its readers need none."""

from collections.abc import Iterable
from functools import cache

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
cua duoc gi khong nao nhu sao thi
את איך של למה מה על
الي علي عن في كيف لماذا ما ماذا من هل
什么 什麼 怎么 怎麼 如何 为什 為什 哪里 哪裡 是否 的 了 吗 嗎 です ます どう なぜ する
어떻게 어떤 어디 어디에 어디서 언제 왜 뭐 뭘 무엇 하나 하나요 있나 있나요 되나요 해 해야 하는
"""
FILLERS = frozenset(_FILLERS.split())
"""Words that say nothing about a memory, as `words` gives them."""

_ENDINGS = """
s e y es d ed ing ings ly er ers al ion ions ation ations ate ated ates ating ment ments able ity
ive ies ied ily ning ned ping ped ting ted ging ged ling led ming med
а я ы и і у ю е о ь й ом ем ой ей ов ах ях ам ям ия ию ии ая ое ые ый ть ти ами ого
은 는 이 가 을 를 에 의 도 로 와 과 만 에서 에는 으로 부터 까지
하기 하는 하면 하고 해야 해서 할 한 되어 되는 되지 하나요 되나요 합니다
"""
ENDINGS = tuple(sorted(_ENDINGS.split(), key=len))
"""A word that is not in the index is looked up without these, so readers need no stemmer."""

_SCRIPTS = (
    ("a", "{", Stemmer.Stemmer("english", 0), None),
    ("а", "ӿ", Stemmer.Stemmer("russian", 0), 6),  # cut short, it serves Ukrainian and others too
    ("ء", "ۿ", Stemmer.Stemmer("arabic", 0), None),
)
"""A range of first letters, its stemmer, and the longest stem."""


@cache
def stem(word: str) -> str:
    """Return a word's stem, by the stemmer of the commonest language in its script."""
    for first, last, stemmer, longest in _SCRIPTS:
        if first <= word < last and word not in FILLERS:
            return str(stemmer.stemWord(word))[:longest] or word
    return word


def stems(words: Iterable[str]) -> list[str]:
    return list(map(stem, words))


def base_form(stem: str) -> str:
    """Return a stem's words without their `ENDINGS`: `retr`, for `retry` and `retries`."""
    return stem.removesuffix("i") if len(stem) > 3 else stem
