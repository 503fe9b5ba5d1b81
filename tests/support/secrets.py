"""Invented secrets in realistic places, made from a seed so that none is stored as a literal."""

import base64
import json
import random
import string
import uuid
from pathlib import Path
from typing import NamedTuple

ALNUM = string.ascii_letters + string.digits
UPPER = string.ascii_uppercase + string.digits
URL_SAFE = ALNUM + "_-"
BASE64 = ALNUM + "+/"
HEX = "0123456789abcdef"
WORDS = ["walrus", "maple", "copper", "falcon", "harbor", "tulip", "quartz", "meadow", "pepper"]

VENDORS = {
    "github": ("ghp_", 36, ALNUM),
    "github_oauth": ("gho_", 36, ALNUM),
    "github_pat": ("github_pat_", 82, ALNUM + "_"),
    "gitlab": ("glpat-", 20, URL_SAFE),
    "anthropic": ("sk-ant-api03-", 95, URL_SAFE),
    "openai": ("sk-proj-", 120, URL_SAFE),
    "openrouter": ("sk-or-v1-", 64, HEX),
    "aws": ("AKIA", 16, string.ascii_uppercase + "234567"),
    "google": ("AIza", 35, URL_SAFE),
    "google_oauth": ("GOCSPX-", 28, URL_SAFE),
    "slack": ("xoxb-", 48, ALNUM),
    "stripe": ("sk_live_", 24, ALNUM),
    "stripe_webhook": ("whsec_", 32, ALNUM),
    "npm": ("npm_", 36, ALNUM),
    "pypi": ("pypi-AgEIcHlwaS5vcmc", 90, URL_SAFE),
    "docker": ("dckr_pat_", 27, URL_SAFE),
    "hugging_face": ("hf_", 34, string.ascii_letters),
    "groq": ("gsk_", 52, ALNUM),
    "digitalocean": ("dop_v1_", 64, HEX),
    "vault": ("hvs.", 90, URL_SAFE),
    "shopify": ("shpat_", 32, HEX),
    "linear": ("lin_api_", 40, ALNUM),
    "notion": ("ntn_", 46, ALNUM),
    "atlassian": ("ATATT3", 180, URL_SAFE),
    "tailscale": ("tskey-auth-", 44, ALNUM),
    "databricks": ("dapi", 32, HEX),
    "telegram": ("7012345678:AA", 33, URL_SAFE),
}


class Case(NamedTuple):
    name: str
    """The kind and the template, which are safe to print."""
    text: str
    secret: str


class Secrets:
    """`Secrets(seed).make("github")`, or any other key of VENDORS or method below."""

    def __init__(self, seed=0):
        self.rng = random.Random(seed)

    def make(self, kind):
        if kind in VENDORS:
            prefix, length, alphabet = VENDORS[kind]
            return prefix + self.characters(length, alphabet)
        return getattr(self, kind)()

    def case(self, kind, template):
        """Put a new secret where the template has `§`."""
        secret = self.make(kind)
        return Case(f"{kind} in {template!r}", template.replace("§", secret), secret)

    def characters(self, length, alphabet=ALNUM):
        return "".join(self.rng.choices(alphabet, k=length))

    def opaque(self):
        return self.characters(32)

    def hex(self):
        return self.characters(32, HEX)

    def base64(self):
        return base64.b64encode(self.rng.randbytes(32)).decode()

    def uuid(self):
        return str(uuid.UUID(bytes=self.rng.randbytes(16), version=4))

    def word(self):
        return "".join(self.rng.sample(WORDS, 2))

    def weak(self):
        return f"{self.rng.choice(WORDS)}{self.rng.randint(10, 9999)}"

    def password(self):
        return self.weak().capitalize() + self.rng.choice("!#%@") + self.characters(3)

    def phrase(self):
        return " ".join(self.rng.sample(WORDS, 4))

    def hyphenated(self):
        return "-".join(self.rng.sample(WORDS, 3))

    def digits(self):
        return self.characters(6, string.digits)

    def jwt(self):
        header, infos = {"alg": "HS256"}, {"sub": self.opaque()}
        parts = [json.dumps(header).encode(), json.dumps(infos).encode(), self.rng.randbytes(32)]
        return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)

    def private_key(self, label="RSA PRIVATE KEY", separator="\n", closed=True):
        body = [self.characters(64, BASE64) for _ in range(4)] + [self.characters(22) + "=="]
        closing = [f"-----END {label}-----"] if closed else []
        return separator.join([f"-----BEGIN {label}-----", *body, *closing])

    def unclosed_key(self):
        return self.private_key("OPENSSH PRIVATE KEY", closed=False)

    def indented_key(self):
        return self.private_key("EC PRIVATE KEY", "\n    ")

    def quoted_key(self):
        return self.private_key("PGP PRIVATE KEY BLOCK", "\n> ")

    def escaped_key(self):
        return self.private_key("PRIVATE KEY", "\\n")


def _contexts(name):
    return json.loads(Path(__file__).with_name("contexts").joinpath(name).read_bytes())


DEVELOPMENT = _contexts("development.json")
"""`masked` and `harmless` come out right. `imperfect` and `mistaken` are the known faults."""

HELD_OUT = _contexts("held_out.json")
"""Written without sight of the rules. Once a rule is changed for one, replace them all."""


def cases(contexts=DEVELOPMENT["masked"], seed=0):
    secrets = Secrets(seed)
    return [secrets.case(kind, template) for kind, template in contexts]
