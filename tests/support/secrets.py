"""Invented secrets in realistic places, made from a seed so that none is stored as a literal."""

import base64
import json
import random
import string
import uuid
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
        header, claims = {"alg": "HS256"}, {"sub": self.opaque()}
        parts = [json.dumps(header).encode(), json.dumps(claims).encode(), self.rng.randbytes(32)]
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


CONTEXTS = [
    *((vendor, "The nightly job uses `§` until March.") for vendor in VENDORS),
    ("github", "notes_§.md"),
    ("aws", "deploy-§-old.md"),
    ("github", "- [CI](ci.md) — push with §, not SSH"),
    ("jwt", "Paste § into the debugger."),
    ("private_key", "```\n§\n```\nKeep it safe."),
    ("unclosed_key", "§\n\nThe rest was cut off."),
    ("indented_key", "tls:\n  key: |\n    §\n  port: 443"),
    ("quoted_key", "> §\n\nFrom the ticket."),
    ("escaped_key", '{"private_key": "§\\n", "type": "service_account"}'),
    ("password", "postgres://app:§@db.internal:5432/app"),
    ("word", "redis://:§@cache:6379/0"),
    ("weak", "dsn is app:§@tcp(db:3306)/app"),
    ("hex", "SENTRY_DSN=https://§@o1.ingest.example.com/2"),
    ("opaque", "https://api.example.com/v1/items?api_key=§&page=2"),
    ("opaque", "https://files.example.com/a.zip?sv=2024&sig=§"),
    ("opaque", "Alerts go to https://hooks.slack.com/services/§"),
    ("opaque", 'curl -H "Authorization: Bearer §" https://example.com'),
    ("base64", "Authorization: Basic §"),
    ("hex", "curl -H 'X-Api-Key: §' localhost"),
    ("opaque", "Cookie: sessionid=§; theme=dark"),
    ("weak", "curl -u admin:§ localhost:9200"),
    ("password", "mysql -h db -u root -p§ shop"),
    ("word", "sshpass -p '§' ssh pi@nas"),
    ("weak", "redis-cli -h cache -a § ping"),
    ("password", "docker login -u ci -p § registry.example.com"),
    ("word", "tool sync --password § --verbose"),
    ("opaque", "deploy --token=§ --prod"),
    ("hex", "cli --api-key § list"),
    ("word", "PGPASSWORD=§ psql -h db"),
    ("weak", "export DB_PASS=§"),
    ("base64", "AWS_SECRET_ACCESS_KEY=§"),
    ("hyphenated", "JWT_SECRET=§"),
    ("uuid", "HEROKU_API_KEY=§"),
    ("hex", "STRIPE_KEY_PROD=§"),
    ("word", "database:\n  password: §\n  port: 5432"),
    ("password", '{"user":"app","password":"§","port":1}'),
    ("opaque", "const clientSecret = '§';"),
    ("weak", 'password: str = "§"'),
    ("opaque", 'apiToken := "§"'),
    ("password", "'password' => '§',"),
    ("opaque", 'os.environ["SERVICE_TOKEN"] = "§"'),
    ("weak", "<password>§</password>"),
    ("password", "Server=db;User Id=sa;Password=§;Encrypt=true"),
    ("base64", "AccountName=logs;AccountKey=§;EndpointSuffix=core"),
    ("weak", "- name: DB_PASSWORD\n  value: §"),
    ("word", "CREATE USER app WITH PASSWORD '§';"),
    ("word", "CREATE USER app IDENTIFIED BY '§';"),
    ("weak", "machine example.com login ci password §"),
    ("password", "**Password:** §"),
    ("word", "- **Admin password**: `§`"),
    ("hex", "- API key (staging): §"),
    ("password", "Password:\n```\n§\n```"),
    ("weak", "| Password | § |"),
    ("word", "| Host | User | Password |\n|---|---|---|\n| nas | admin | § |"),
    ("opaque", "Service | API key\n--- | ---\nmaps | `§`"),
    ("word", "The password is §."),
    ("weak", "The password for the staging database is § and expires soon."),
    ("phrase", 'The backup passphrase is "§".'),
    ("password", "We changed the root password to § on Friday."),
    ("opaque", "The deploy token is now §."),
    ("digits", "The door passcode is §."),
    ("weak", "Grafana login: admin / §"),
    ("password", "Test credentials are `qa@example.com:§`."),
]


LATER_CONTEXTS = CONTEXTS[:1]


def cases(contexts=CONTEXTS, seed=0):
    secrets = Secrets(seed)
    return [secrets.case(kind, template) for kind, template in contexts]
