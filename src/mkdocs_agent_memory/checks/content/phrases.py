"""The phrases that the rules know, in each language."""

import re
from collections import defaultdict

Span = tuple[int, int]


class Phrases:
    """Regular expressions in lower case, parted by commas."""

    def __init__(self, words: str, anywhere: str = "(?!)") -> None:
        """Those of `anywhere` need no word boundary, as in Korean."""
        self._written = words.strip(), anywhere.strip()
        parts = "|".join(re.split(r",\s+", self._written[1]))
        whole = _by_first_letter(re.split(r",\s+", self._written[0]))
        # A set of characters at the start lets the engine skip ahead, which `\b` does not.
        self._words = re.compile(rf"""[ \t\n*_(\[|/"“:=·—]({whole})(?![\w-]|\(\))""")
        self._anywhere = re.compile(parts)

    def __or__(self, other: "Phrases") -> "Phrases":
        return Phrases(*map(", ".join, zip(self._written, other._written, strict=True)))

    def spans(self, text: str) -> list[Span]:
        """Where they stand, in order."""
        lower = _lower(text)
        found = [(m.start(1) - 1, m.end() - 1) for m in self._words.finditer(f" {lower}")]
        return sorted(found + [match.span() for match in self._anywhere.finditer(lower)])

    def are_in(self, text: str) -> bool:
        lower = _lower(text)
        return bool(self._words.search(f" {lower}") or self._anywhere.search(lower))


def _by_first_letter(patterns: list[str]) -> str:
    """One expression for all, in which the engine tries only those that start right."""
    groups = defaultdict(list)
    for pattern in patterns:
        first = pattern[0] if pattern[0].isalpha() else ""
        groups[first].append(pattern[len(first) :])
    return "|".join(f"{first}(?:{'|'.join(rests)})" for first, rests in groups.items())


def _lower(text: str) -> str:
    """Of the same length, which `str.lower` breaks for this one letter."""
    return text.replace("İ", "i").lower()


_NOT_YET = "merged|started|done|implemented|deployed|fixed|built|shipped|resolved|wired|run|closed"
_STUCK = "(?:open|blocked)"
_LABEL = r"(?=\W{0,3}(?:[:=]|$))"

OPEN = Phrases(
    rf"""
    pending(?<!the pending)(?<!only pending)(?! ?→), to-?do(?! list),
    to do{_LABEL}, not yet(?: (?:been )?(?:{_NOT_YET}))?,
    not (?:been )?(?:{_NOT_YET}), awaiting, awaits, waiting (?:on|for), in progress, in flight,
    in review(?<!ed in review)(?<!(?:und|ght) in review), under review,
    needs (?:review|merge), ready (?:for review|to merge), wip, up next,
    is next,
    next (?:steps?|up|tasks?|actions?|priorit\w+), next(?: session)?{_LABEL}, remaining{_LABEL},
    remaining (?:work|items?|tasks?|steps?), outstanding, un(?:merged|resolved|fixed),
    still {_STUCK}, is {_STUCK}, are {_STUCK}, remains? {_STUCK}, currently {_STUCK},
    blocked on, still needs?, parked,
    open (?:\w+ )?(?:issues?|items?|prs?|tasks?|bugs?|work|follow-ups?), pr open(?:ed)?,
    open(?<=\d open)(?! [a-z]),
    open(?:(?<=[(|:—*-].open)|(?<=\(open)|(?<=^ open))(?=[* ]{{0,3}}(?:[,.|)(—]|:\W|$)),
    follow-ups?{_LABEL}, backlog{_LABEL}, planned{_LABEL}, planned(?<=\d planned), to be done,
    chưa (?:làm|xong|deploy|chạy|code|merge|sửa), còn lại{_LABEL}, việc cần làm,
    tiếp theo{_LABEL}, đang chờ,
    дал(?:і|ее|ьше){_LABEL}, наступний крок, следующий шаг, не (?:зроблено|робили|сделано),
    лишил[аои]сь, осталось,
    pendientes?, pendentes?, en progreso, próximos? pas+os?, siguiente paso,
    ausstehend, noch (?:offen|nicht), nächste[r]? schritte?, en attente, en cours, à faire
    """,
    r"""
    \[ \], ⏳, 🚧, ⬜, 🔜, 미(?:머지|구현|착수|해결|완료?|배포|적용|실시|발행), 대기(?![실열]),
    남은 (?:것|건|일|작업|과제), 남음, 잔[여존], 다음 ?(?:[=:]|단계|작업), 진행 ?중,
    待[办辦](?!清), 待(?:做|实现|完成|处理|修复), 未(?:完成|实现|解决|修复|完了|対応|実装),
    尚未, 下一步, 进行中
    """,
)
"""Work is not finished."""

DONE = Phrases(
    r"""
    done, merged, closed, fixed, resolved, solved, completed?, shipped, deployed, landed, released,
    implemented, finished, built, closes(?= #), fixes(?= #),
    xong, hoàn (?:thành|tất), đã (?:sửa|làm|deploy|chạy|merge),
    зроблено, виконано, завершен[оа], закрит[оаі], виправлено, вирішено, додано,
    сделано, готово, исправлено, закрыт[оа]?,
    completad[oa], resuelto, hecho, concluíd[oa], erledigt, behoben, abgeschlossen, terminée?
    """,
    r"""
    \[x\], ✅, ✔, ☑, 완료, 해결됨, 해소, 머지됨, 배포됨, 완성,
    已(?:完成|修复|合并|解决|实现), 完了
    """,
)
"""Work is finished. `OPEN` wins where both match, as in "not done"."""

OPEN_OR_DONE = OPEN | DONE

UNBUILT = Phrases(
    r"""
    planned, plans? (?:to|for), proposed, proposal, to-?do(?! list),
    not (?:yet )?(?:been )?(?:started|built|implemented), to be (?:built|implemented),
    geplant, planificad[oa], planejad[oa], prévue?, запланован\w+, запланирован\w*
    """,
    "미(?:구현|착수), 未(?:实现|実装), 待实现",
)
"""Work has not begun."""

STEPS = {
    "build": Phrases(r"implement\w*, buil[dt]\w*", "구현, 实现"),
    "merge": Phrases(r"merg\w+, unmerged, close[ds]?, landed, shipped, resolved", "머지, 合并"),
    "deploy": Phrases(r"deploy\w*, released?, shipped", "배포, 部署"),
}
"""The steps that a piece of work goes through. To await one is not ended by another."""

IN_REVIEW = Phrases(r"(?:awaiting|pending|in|under|needs|for|on) (?:\w+ )?review, pr open\w*")
"""Open work awaits the step "merge"."""

UNREAL = Phrases(
    r"""
    if, once, when, until, unless, after, before, will, would, should, must, can, could, may,
    be, not, never, nothing, no, partial(?:ly)?, partly, half, almost, reverted, reopened,
    nếu, khi, ch[ưu]a, kh[ôo]ng, якщо, коли, не, если, когда, si, cuando, nicht, wenn
    """,
    r"n't, n’t, \?, 완료 ?(?:후|시|되면), 되면, 如果, 完成后",
)
"""A sentence is a condition, a wish or a denial, and so no report that something happened."""

GONE = Phrases(
    r"""
    delet\w+, remov\w+, renam\w+, moved, replaced, dropped, retired, obsolete, formerly, no longer,
    used to, gone, rm, git (?:mv|clean), wiped, untrack\w+, purged, reverted, superseded, lost,
    migrated from,
    xóa, xoá, gỡ, đổi tên, видал\w+, прибра\w+, перейм\w+, переїх\w+, викин\w+, екс-\w*,
    удал\w+, переимен\w+, elimina\w+, borra\w+, renombra\w+, entfernt, gelöscht, umbenannt,
    supprim\w+, renomm\w+
    """,
    "삭제, 제거, 폐기, 删除, 移除, 重命名, 废弃, 削除",
)
"""Something was taken away."""

FORMER = Phrases(
    r"""
    was, were, had, old, former, previous(?:ly)?, legacy, dead, deprecated, instead of, never,
    ex-\w*, bỏ, thay, cũ, бу(?:в|ло|ли), раніше, замість, был[аои]?, раньше
    """
)
"""A sentence tells of a thing as past, or as one to avoid."""

ELSEWHERE = Phrases(
    r"servers?, hosts?, ssh, remote, vm, vps, containers?, production, prod", "서버, 服务器"
)
"""A file is on some other machine."""

DUE = Phrases(
    r"""
    deadlines?, due(?! to), expires?, expiry, expiration, valid (?:until|through), scheduled, eta,
    no later than, target date, cut-?off, hạn (?:chót|tới|đến|nộp), hết hạn, дедлайн, термін, срок,
    fecha límite, plazo, prazo, vence, frist, fällig, échéance, date limite
    """,
    "만료, 마감, 기한, 截止, 到期, 期限, 締切",
)
"""A date nearby is a deadline."""

UNTIL = Phrases(r"by, before, until, till, target(?:ing)?, planned")
"""A date right after is a deadline, unless the sentence tells of the past."""

AHEAD = Phrases(
    r"""
    by, before, until, till, through, target(?:ing)?, planned, next, opens, closes, starts, begins,
    ends, launch(?:es)?, freeze, resume.date, on track, upcoming, will, revisit,
    до, trước, antes, bis
    """,
    "까지, 예정, 之前",
)
"""A date nearby is a deadline if it lay ahead when it was written."""

PAST = Phrases(
    r"""
    was, were, had, saw, said, originally, expired, passed, missed, met, cancell?ed, extended,
    e\.g, example
    """,
    "만료됨",
)
"""A sentence knows that its date is over, or does not mean it."""

RETIRED = Phrases(
    r"""
    superseded, outdated, obsolete, deprecated, archived, out of date, no longer (?:applies|valid),
    застарі\w+, устарел\w*, lỗi thời, obsolet[oa], veraltet
    """,
    "폐기됨, 已过时, 已废弃",
)
"""A memory no longer holds."""
