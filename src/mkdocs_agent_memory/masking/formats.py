"""Find what shows itself by its format: private keys, and tokens with a vendor's prefix."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from mkdocs_agent_memory.masking.shapes import looks_random
from mkdocs_agent_memory.masking.spans import Hit

_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_BEGIN = re.compile(rf"-{{4,5}} ?BEGIN {_KEY_LABEL}|Private-Lines: \d+")
# What stands between the lines of a key that is quoted, commented, escaped or concatenated.
_KEY_GAP = (
    r"""(?>(?:\\{1,2}[nr]|<br ?/?>|[\s>"'`,#*\\…]|(?<=["' ])(?:\+|//|-)(?=\s)|\.\.\.){0,200})"""
)
_KEY_HEADERS = re.compile(
    rf"(?:{_KEY_GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,200}}){{0,6}}"
)
_KEY_DATA = re.compile(rf"{_KEY_GAP}([A-Za-z0-9+/=]+)")
_KEY_END = re.compile(rf"{_KEY_GAP}(?:[\w+/=]{{1,80}}+{_KEY_GAP}){{0,2}}-{{4,5}} ?END {_KEY_LABEL}")
_FULL_LINE = 40

_ALNUM = "[A-Za-z0-9]"
_URL_SAFE = "[A-Za-z0-9_-]"
_BASE64 = "[A-Za-z0-9+/=_-]"
_HEX = "[0-9a-f]"

_PREFIXES = (
    r"gsk_|xai-|pplx-|r8_|tvly-|fw_|csk-|nvapi-|lsv2_(?:pt|sk)_|pcsk_|vc[aikpr]_|napi_|rnd_|rpa_"
    r"|tgp_v1_|wandb_v1_|phx_|CCI(?:PAT|PRJ)_|xkeysib-|sha256~|sq0(?:atp|csp)-|shp(?:at|ca|pa|ss)_"
    r"|rubygems_|dckr_[po]at_|do[opr]_v1_|hv[sbr]\.|dp\.(?:pt|st|sa|ct)\.(?:\w{1,35}\.)?|ops_(?=eyJ)"
    r"|tskey-|fo1_|fm[12][ar]?_|HRKU-|nf[pcoub]_|sbp_|sb_secret_|pscale_(?:tkn|pw|oauth)_|dapi|pul-"
    r"|gl(?:sa|c)_|sntry[su]_|NRAK-|AT[AC]TT3|lin_(?:api|oauth)_|ntn_|figd_|PMA[KT]-|ABSK|AKCp"
    r"|BBDC-|apk_(?:user_)?|pdl_live_apikey_"
    r"|AGE-SECRET-KEY-1|cf[ua]t_|sgp_|apify_api_|bk[a-z]{2}_|dd[op]_|pnu_|waka_|SWM(?:TKN|KEY)-1-|EAA[AMC]"
    r"|sk[-_](?:[a-z\d]{1,4}[-_]){0,2}(?=[A-Za-z\d]{20}|[\da-f]{8}-)"
)
"""Of other vendors. A token with a prefix that is not here is still a suspect for its shape."""

# Lengths are lower bounds, because vendors lengthen tokens without notice.
_FORMATS = (
    ("JWT",
     rf"eyJ{_URL_SAFE}{{8,2000}}+\.{_URL_SAFE}*+(?:\.(?!md\b){_URL_SAFE}+|\.(?=\.\w)){{1,3}}"),
    ("GitHub token", rf"gh[pousr]_{_ALNUM}{{20,}}|github_pat_\w{{30,}}"),
    ("GitLab token",
     rf"gl(?:pat|dt|rt|ptt|cbt|ft|oas|agent|soat)-{_URL_SAFE}{{20,}}(?:\.\w\w\.?\w{{7,9}})?"),
    ("Anthropic key", rf"sk-ant-{_URL_SAFE}{{20,}}"),
    ("OpenAI key", rf"sk-(?:proj|svcacct|admin)-{_URL_SAFE}{{20,}}"),
    ("AWS access key", r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("Google API key", rf"AIza{_URL_SAFE}{{30,}}"),
    ("Google OAuth secret", rf"(?:GOCSPX-|ya29\.(?:c\.)?|1//0){_URL_SAFE}{{24,}}"),
    ("Azure client secret", r"[\w~.]{3}\dQ~[\w~.-]{31,34}"),
    ("Slack token", r"(?:xox[abcdeoprs]|xapp)-[A-Za-z0-9-]{16,}"),
    ("Stripe key", rf"[sr]k_(?:live|test|prod)_{_ALNUM}{{16,}}|whsec_[A-Za-z0-9+/=]{{24,}}"),
    ("npm token", rf"npm_{_ALNUM}{{30,}}"),
    ("PyPI token", rf"pypi-Ag{_URL_SAFE}{{40,}}"),
    ("Hugging Face token", rf"hf_{_ALNUM}{{30,}}"),
    ("SendGrid key", rf"SG\.{_URL_SAFE}{{16,64}}\.{_URL_SAFE}{{16,}}"),
    ("Telegram bot token", rf"\d{{8,12}}:AA{_URL_SAFE}{{30,}}"),
    ("Discord bot token", rf"[MNO]{_ALNUM}{{23,27}}\.{_URL_SAFE}{{6}}\.{_URL_SAFE}{{27,}}"),
    ("1Password key", r"A3-[A-Z0-9]{6}-[A-Z0-9]{5,11}(?:-[A-Z0-9]{5}){3,4}"),
    ("password hash", r"\$2[aby]\$\d\d\$[A-Za-z0-9./]{53}"),
    ("API key",
     rf"(?:{_PREFIXES})(?=[\w+/=-]{{0,40}}[A-Za-z\d]{{12}}){_BASE64}{{24,}}|(?:key-|SK){_HEX}{{32}}\b"
     rf"|{_HEX}{{32}}-us\d\d?|re_{_ALNUM}{{8}}_{_ALNUM}{{20,}}|secret_{_ALNUM}{{40,}}"
     rf"|pat{_ALNUM}{{14}}\.{_HEX}{{64}}|{_ALNUM}{{14}}\.atlasv1\.{_URL_SAFE}{{40,}}"),
)  # fmt: skip

# `\b` would miss `notes_ghp_…`. An escape such as `\n` or `%3D` also ends the word before.
_TOKEN = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=/bot))(?:"
    + "|".join(f"({pattern})" for _, pattern in _FORMATS)
    + ")",
    re.ASCII,
)
_ESCAPE = re.compile(r"\\_")
_FILLER = re.compile(r"(?i)x{6}|0{12}|example|[_-]your[_-]")
_SHORTEST_TOKEN = 20


def private_keys(text: str) -> Iterator[Hit]:
    if "PRIVATE KEY" not in text and "Private-Lines" not in text:
        return
    position = 0
    while begin := _KEY_BEGIN.search(text, position):
        position = begin.end()
        if end := _end_of_key(text, position):
            yield Hit(begin.start(), end, "private key")
            position = end


def vendor_tokens(text: str, runs: Iterable[tuple[int, int]]) -> Iterator[Hit]:
    for start, end in runs:
        if end - start < _SHORTEST_TOKEN:
            continue
        # A Markdown formatter writes `ghp\_…`, and the page would show the token whole.
        run = text[start:end]
        gaps = [match.start() - n for n, match in enumerate(_ESCAPE.finditer(run))]
        for match in _TOKEN.finditer(run.replace("\\_", "_")):
            if not _is_mock(match[0][-40:]):
                first, last = (start + at + bisect_left(gaps, at) for at in match.span())
                yield Hit(first, last, _FORMATS[(match.lastindex or 1) - 1][0])


def _end_of_key(text: str, position: int) -> int | None:
    """Find a key's end by its Base64 and not its END line, so a mere mention hides no prose."""
    if headers := _KEY_HEADERS.match(text, position):
        position = headers.end()
    end = None
    while data := _KEY_DATA.match(text, position):
        line = data[1]
        is_data = len(line) >= _FULL_LINE or line.endswith("=") or looks_random(line)
        if not is_data or (end is None and len(line) < 16):
            break
        end = position = data.end()
    if end and (closing := _KEY_END.match(text, end)):
        return closing.end()
    return end


def _is_mock(tail: str) -> bool:
    is_slug = tail.islower() and not looks_random(tail)
    return is_slug or len(set(tail)) < 8 or _FILLER.search(tail) is not None
