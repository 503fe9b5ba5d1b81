"""Tokens that are recognisable on their own, by the prefixes that their vendors document."""

import re
import string
from collections.abc import Iterator

from mkdocs_agent_memory.privacy.masking.hit import Hit
from mkdocs_agent_memory.privacy.masking.values import looks_random

_ALNUM = "[A-Za-z0-9]"
_URL_SAFE = "[A-Za-z0-9_-]"
_BASE64 = "[A-Za-z0-9+/=_-]"
_HEX = "[0-9a-f]"

# Lengths are lower bounds, because vendors lengthen tokens without notice.
_FORMATS = (
    ("JWT", rf"eyJ{_URL_SAFE}{{8,2000}}+\.{_URL_SAFE}*+(?:\.(?!md\b){_URL_SAFE}+|\.(?=\.)){{1,3}}"),
    ("GitHub token", rf"gh[pousr]_{_ALNUM}{{20,}}|github_pat_\w{{30,}}"),
    ("GitLab token",
     rf"gl(?:pat|dt|rt|ptt|cbt|ft|oas|agent|soat)-{_URL_SAFE}{{20,}}(?:\.\w\w\.\w{{9}})?"),
    ("Anthropic key", rf"sk-ant-{_URL_SAFE}{{20,}}"),
    ("OpenAI key", rf"sk-(?:proj|svcacct|admin)-{_URL_SAFE}{{20,}}"),
    ("API key", rf"sk[-_](?:[a-z0-9]{{1,4}}-){{0,2}}{_ALNUM}{{20,}}"),
    ("AWS access key", r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("AWS Bedrock key", rf"ABSK{_BASE64}{{40,}}"),
    ("Google API key", rf"AIza{_URL_SAFE}{{30,}}"),
    ("Google OAuth secret", rf"(?:GOCSPX-|ya29\.(?:c\.)?|1//0){_URL_SAFE}{{24,}}"),
    ("Azure client secret", r"[\w~.]{3}\dQ~[\w~.-]{31,34}"),
    ("Slack token", r"(?:xox[abcdeprs]|xapp)-[A-Za-z0-9-]{16,}"),
    ("Stripe key", rf"[sr]k_(?:live|test)_{_ALNUM}{{16,}}|whsec_[A-Za-z0-9+/=]{{24,}}"),
    ("Square token", rf"sq0(?:atp|csp)-{_URL_SAFE}{{22,}}"),
    ("Shopify token", rf"shp(?:at|ca|pa|ss)_{_ALNUM}{{32,}}"),
    ("npm token", rf"npm_{_ALNUM}{{30,}}"),
    ("PyPI token", rf"pypi-Ag{_URL_SAFE}{{40,}}"),
    ("RubyGems key", rf"rubygems_{_HEX}{{48,}}"),
    ("Docker token", rf"dckr_[po]at_{_URL_SAFE}{{24,}}"),
    ("Hugging Face token", rf"hf_{_ALNUM}{{30,}}"),
    ("API key", rf"(?:gsk_|xai-|pplx-|r8_|tvly-(?:dev-)?|fw_|csk-){_ALNUM}{{24,}}"),
    ("API key", rf"(?:nvapi-|lsv2_(?:pt|sk)_|pcsk_){_URL_SAFE}{{32,}}"),
    ("SendGrid key", rf"SG\.{_URL_SAFE}{{16,64}}\.{_URL_SAFE}{{16,}}"),
    ("Mailgun key", rf"key-{_HEX}{{32}}(?!{_ALNUM})"),
    ("Mailchimp key", rf"{_HEX}{{32}}-us\d{{1,2}}"),
    ("Resend key", rf"re_{_ALNUM}{{8}}_{_ALNUM}{{20,}}"),
    ("Twilio key", rf"SK{_HEX}{{32}}"),
    ("Telegram bot token", rf"\d{{8,12}}:AA{_URL_SAFE}{{30,}}"),
    ("Discord bot token", rf"[MNO]{_ALNUM}{{23,27}}\.{_URL_SAFE}{{6}}\.{_URL_SAFE}{{27,}}"),
    ("DigitalOcean token", rf"do[opr]_v1_{_HEX}{{40,}}"),
    ("Vault token", rf"hv[sbr]\.{_URL_SAFE}{{24,}}"),
    ("Terraform token", rf"{_ALNUM}{{14}}\.atlasv1\.{_URL_SAFE}{{40,}}"),
    ("Doppler token", rf"dp\.(?:pt|st|sa|ct)\.(?:[\w-]{{1,35}}\.)?{_ALNUM}{{40,}}"),
    ("1Password token", rf"ops_eyJ{_BASE64}{{40,}}"),
    ("age key", r"AGE-SECRET-KEY-1[A-Z0-9]{50,}"),
    ("Tailscale key", r"tskey-[A-Za-z0-9-]{20,}"),
    ("Fly.io token", rf"(?:fo1|fm[12][ar]?)_{_BASE64}{{40,}}"),
    ("Heroku key", rf"HRKU-{_URL_SAFE}{{30,}}"),
    ("Netlify token", rf"nf[pcoub]_{_ALNUM}{{30,}}"),
    ("Supabase key", rf"sbp_{_ALNUM}{{36,}}|sb_secret_{_URL_SAFE}{{20,}}"),
    ("PlanetScale token", rf"pscale_(?:tkn|pw|oauth)_{_URL_SAFE}{{30,}}"),
    ("Databricks token", rf"dapi{_HEX}{{32,}}"),
    ("Pulumi token", rf"pul-{_HEX}{{40,}}"),
    ("Grafana token", rf"gl(?:sa|c)_{_BASE64}{{30,}}"),
    ("Sentry token", rf"sntry[su]_{_BASE64}{{40,}}"),
    ("New Relic key", r"NRAK-[A-Z0-9]{27,}"),
    ("Atlassian token", rf"AT[AC]TT3{_BASE64}{{40,}}"),
    ("Linear key", rf"lin_(?:api|oauth)_{_ALNUM}{{32,}}"),
    ("Notion token", rf"(?:ntn|secret)_{_ALNUM}{{40,}}"),
    ("Airtable token", rf"pat{_ALNUM}{{14}}\.{_HEX}{{64}}"),
    ("Figma token", rf"figd_{_URL_SAFE}{{32,}}"),
    ("Postman key", rf"PMAK-{_HEX}{{24}}-{_HEX}{{30,}}"),
    ("password hash", r"\$2[aby]\$\d\d\$[A-Za-z0-9./]{53}"),
)  # fmt: skip

# `\b` would miss `notes_ghp_…`. An escape such as `\n` or `%3D` also ends the word before.
_TOKEN = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=/bot))(?:"
    + "|".join(f"({pattern})" for _, pattern in _FORMATS)
    + ")",
    re.ASCII,
)
_FILLER = re.compile(r"(?i)x{6}|0{12}|example|[_-]your[_-]")

_SHORTEST = 20
_TOKEN_BYTES = (string.ascii_letters + string.digits + "_-.+/=:~$%\\").encode()
_SHAPE = bytes(ord("x") if byte in _TOKEN_BYTES else ord(" ") for byte in range(256))


def find(text: str, lower: str) -> Iterator[Hit]:
    for start, end in _long_words(text):
        if text[start:end].islower() and not any(map(str.isdigit, text[start:end])):
            continue  # a slug or a path
        for match in _TOKEN.finditer(text, start, end):
            if not _is_mock(match[0][-40:]):
                yield Hit(*match.span(), _FORMATS[(match.lastindex or 1) - 1][0])


def _is_mock(tail: str) -> bool:
    is_slug = tail.islower() and not looks_random(tail)
    return is_slug or len(set(tail)) < 8 or _FILLER.search(tail) is not None


def _long_words(text: str) -> Iterator[tuple[int, int]]:
    """The stretches long enough to hold a token, found many times faster than by a regex."""
    shape = text.encode("ascii", "replace").translate(_SHAPE) + b" "
    end = 0
    while (start := shape.find(b"x" * _SHORTEST, end)) >= 0:
        end = shape.find(b" ", start)
        yield start, end
