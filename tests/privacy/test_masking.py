import pickle
import random

import pytest
from support.secrets import DEVELOPMENT, Secrets, cases

from mkdocs_agent_memory.core.messages import UserError
from mkdocs_agent_memory.core.text import MASKED, Edit, Text
from mkdocs_agent_memory.masking import Hit, Scanner

SCANNER = Scanner()
SECRETS = Secrets(1)
TOKEN, PASSWORD, UUID = SECRETS.make("github"), SECRETS.password(), SECRETS.uuid()
COMMIT = SECRETS.characters(40, "0123456789abcdef")

HARMLESS = [
    f"Fixed in {COMMIT}, see also {COMMIT[:7]}.",
    f"cache key: {COMMIT}",
    f"The tenant is {UUID}; key: {UUID}",
    "token: <token>",
    "password: <your password>",
    "API_KEY=$API_KEY",
    "password: ${DB_PASSWORD}",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "PASSWORD=$(cat /run/secrets/db)",
    "password: xxx",
    "password = '********'",
    "OPENAI_API_KEY=your-key-here",
    "ghp_" + "x" * 36,
    'password = os.environ["DB_PASSWORD"]',
    "secret = settings.SECRET_KEY",
    "connect(password=password, token=get_token())",
    "apiKey: process.env.API_KEY",
    "password: string;",
    "password_file: /run/secrets/db",
    "password_min_length: 12",
    "postgres://user:password@localhost/db and https://example.com:8080/@me",
    "postgres://app:${PASSWORD}@db/app",
    "Authorization: Bearer $TOKEN",
    "Authorization: role-based, checked in middleware",
    "The password is stored in the vault.",
    "The password is required.",
    "The password is hashed, and the token is short-lived.",
    "Password: see the team vault",
    "The password is `DB_PASSWORD` in `.env`.",
    "Password reset is at `/auth/reset`.",
    "Password hashing: argon2id",
    "max_tokens: 4096 and token: 128k",
    "Tests pass: 1234",
    "Second pass: cleanup",
    "Key: idempotency matters more than speed",
    "primary key: user_id",
    "The secret is `forwarding-config`.",
    "docker run -p 8080:80 -u 1000:1000 app",
    "mysql -u root -p shop",
    "docker login --password-stdin",
    "task-runner-configuration-for-v2-pipelines.md",
    "sk-learn-compatible-estimators-2026",
    "| Secret | Purpose |\n|---|---|\n| `NPM_TOKEN` | publishing |",
    "| Field | Type |\n|---|---|\n| password | string |",
    "| Test | Pass |\n|---|---|\n| login | flaky |",
    "Files start with `-----BEGIN " + "PRIVATE KEY-----` and must never be committed.",
    "password:\n  from: vault",
    "PASSWORD=\nHOST=db1",
    "PWD=/srv/app",
    "Static IP on `enP4p2s0`, `wlP1p1s0` or enP2p1s0f1np1, user `robot`.",
    "used `VLOOKUP(A1,Table!$A$2:$E$9,2)`, Sheet1!$AB$12, Prices2!A$2 and Sheet1!$A:$E",
    'Conn="Host=db.acme.test;Username=shop;Password=<YourPassword>;SSL Mode=Require;"',
    "Server=db;Password={password};user id=shop;",
    "Passphrase: ask the release manager",
    f"The token refresh bug was fixed in {COMMIT} for tenant {UUID}.",
    "Login uses `argon2id` and `base64url`; the password column is `varchar255`.",
    "Fix the password in [the form](https://example.com/pull/12)",
    "Rotate the password (quarterly) and pass --max-old-space2 to it.",
    "passphrase: {string | Buffer}",
    "pw = pw[:-1]",
    "Authorization: middleware",
    "existingSecret: postgres-admin",
    '<input type="password" autocomplete="current-password">',
    "Passwords:\n- hashing: argon2id\n- user: deploy2024",
    "LED_PIN=13, and pin: 2.31.0",
    'headers["Authorization"] = _basic_auth(user)',
]


def mask(text, scanner=SCANNER):
    return Text.of(text).edit(Edit(hit.start, hit.end, MASKED) for hit in scanner.find(text)).value


@pytest.mark.parametrize(("kind", "template"), DEVELOPMENT["masked"])
def test_the_secret_and_nothing_else_is_masked(kind, template):
    for seed in range(20):
        case = Secrets(seed).case(kind, template)
        assert mask(case.text) == template.replace("§", MASKED)


@pytest.mark.parametrize("text", HARMLESS + DEVELOPMENT["harmless"])
def test_harmless_text_is_left_alone(text):
    assert SCANNER.find(text) == []


def test_mixed_text_gives_ordered_hits_and_needs_masking_once():
    rng = random.Random(0)
    texts = [case.text for case in cases()] + HARMLESS
    for _ in range(2000):
        text = rng.choice(["\n", "\r\n", " ", ", ", ""]).join(rng.sample(texts, 4))
        bounds = [bound for hit in SCANNER.find(text) for bound in hit[:2]]
        assert bounds == sorted(bounds)
        assert SCANNER.find(mask(text)) == []


def test_a_token_with_markdown_escapes_is_masked_whole():
    escaped = SECRETS.make("github_pat").replace("_", "\\_")
    assert mask(f"a\\_b {escaped} c\\_d") == f"a\\_b {MASKED} c\\_d"


def test_a_password_in_a_connection_string_ends_at_the_next_setting():
    template = "Host=db;Password={};SSL Mode=Require;"
    password = SECRETS.characters(6, "abcdefgh") + ";Q7" + SECRETS.characters(4, "23456789")
    assert mask(template.format(password)) == template.format(MASKED)


def test_the_most_specific_rule_names_a_hit():
    assert SCANNER.find(f"token: {TOKEN}") == [Hit(7, 47, "GitHub token")]


def test_spans_hold_after_characters_that_change_length():
    assert mask(f"İİ 🙂 password: {PASSWORD} {TOKEN}") == f"İİ 🙂 password: {MASKED} {MASKED}"


@pytest.mark.parametrize("template", ["token={}", 'token="{}"', "Authorization: Bearer {}"])
def test_a_long_value_is_masked_to_its_end(template):
    assert mask(template.format(SECRETS.characters(9000))) == template.format(MASKED)


def test_patterns_mask_their_first_group_or_the_whole_match():
    scanner = Scanner(patterns=[r"ACME-\d+", r"pin (\S+)", r"z*"])
    masked = mask("ACME-12, pin 34", scanner)
    assert masked == f"{MASKED}, pin {MASKED}"
    assert scanner.find(masked) == []


def test_a_broken_pattern_is_named_by_its_number_alone():
    with pytest.raises(UserError, match="pattern 2") as error:
        Scanner(patterns=["fine", PASSWORD + "("])
    assert PASSWORD not in str(error.value)


@pytest.mark.parametrize(
    ("allow", "value"), [(r"demo\d+", "demo12"), ("a+b=12", "a+b=12"), ("1(a*z9", "1(a*z9")]
)
def test_allow_exempts_whole_values_only(allow, value):
    scanner = pickle.loads(pickle.dumps(Scanner(allow=[allow])))
    assert SCANNER.find(f"password: '{value}'")
    assert not scanner.find(f"password: '{value}'")
    assert not scanner.is_secret_field("password", value)
    assert scanner.find(f"password: '{value}x'")


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("db_password", PASSWORD, True),
        ("db_password", "xxx", False),
        ("adminPassword", SECRETS.word(), True),
        ("api-key", SECRETS.hex(), True),
        ("token", SECRETS.opaque(), True),
        ("password", MASKED, False),
        ("password", "${DB_PASSWORD}", False),
        ("password_policy", "strict", False),
        ("key", "release-notes", False),
        ("originSessionId", UUID, False),
        ("author", SECRETS.weak(), False),
        ("compass", SECRETS.opaque(), False),
    ],
)
def test_frontmatter_fields(key, value, expected):
    assert SCANNER.is_secret_field(key, value) is expected
