"""Certain secrets are masked and are errors. Suspects are only masked."""

import pytest
from support.secrets import ALNUM, HEX, URL_SAFE, Secrets
from support.site import build, command, note, write_memory

from mkdocs_agent_memory.core.text import MASKED
from mkdocs_agent_memory.masking import Scanner
from mkdocs_agent_memory.privacy.values import Repeats

SCANNER = Scanner()


def found(template, value):
    text = template.replace("§", value)
    return [(text[hit.start : hit.end], hit.certain) for hit in SCANNER.find(text)]


@pytest.mark.parametrize(
    ("kind", "template"),
    [
        ("password", "Password for the `report` user on db-2 (10.1.0.9, port 5432): `§`"),
        ("password", "Mật khẩu chung cho cả 3 hệ = **`§`** (đổi sau)"),
        ("password", "데모 계정(비번 §, staff) 유지"),
        ("password", "סיסמה: §"),
        ("weak", "пароль: §"),
        ("phrase", 'SESSION_SECRET="§"'),
        ("opaque", "[![x](https://ci.test/badge.svg?token=§)](https://ci.test/x)"),
        ("weak", "curl https://a.test \\\n  -u bot:§"),
    ],
)
def test_a_real_value_under_a_label_is_certain(kind, template):
    for seed in range(20):
        value = Secrets(seed).make(kind)
        assert found(template, value) == [(value, True)]


@pytest.mark.parametrize(
    "prefix",
    [
        *("vcp_", "napi_", "rnd_", "tgp_v1_", "wandb_v1_", "rpa_", "phx_", "CCIPAT_"),
        *("xkeysib-", "sha256~"),
    ],
)
def test_a_vendors_prefix_is_certain(prefix):
    for seed in range(20):
        value = prefix + Secrets(seed).characters(44, URL_SAFE if "~" in prefix else ALNUM)
        assert found("Deploys use § now.", value) == [(value, True)]


@pytest.mark.parametrize(
    ("kind", "template"),
    [
        ("password", "Nimm § für die Vorschau."),
        ("password", "検証環境は§で入れます"),
        ("password", "QA: `shop-test`/`§` (staging)"),
        ("password", "Owner: `jo@shop.test` / `§`"),
        ("password", "`ops` password set via the CLI (`§`; must be changed)"),
        ("opaque", "Le robot utilise § depuis mai."),
        ("base64", "Sessions break without §."),
        ("weak", "SSH: root@10.1.0.9 / §"),
        ("weak", "Testers: jo@shop.test (§), and more to come"),
        ("weak", "| jo@shop.test | § | owner |"),
        ("weak", "tài khoản thử (giaovien/§)"),
        ("weak", "The password was changed from § last week."),
        ("weak", "## Passwords\n\n- nas: §\n"),
        ("word", "password: §"),
        ("hyphenated", "The backup passphrase is `§`."),
        ("digits", "account demo/§"),
    ],
)
def test_a_shape_or_an_account_gives_a_suspect(kind, template):
    for seed in range(20):
        value = Secrets(seed).make(kind)
        assert found(template, value) == [(value, False)]


@pytest.mark.parametrize(
    "template",
    [
        "Grafana: admin / §",
        "Tester: `qa@shop.test` / `§` (owner)",
        "| Host | User | Pass |\n|---|---|---|\n| db | app | § |",
        "| Env | Password for seeded users |\n|---|---|\n| dev | § |",
        "`§` is the root password.",
        "## Credentials\n\n- Grafana: `§`\n",
        "**Passwords**\n\n- nas: §\n",
        'ConvertTo-SecureString "§" -AsPlainText',
    ],
)
@pytest.mark.parametrize(
    "shape",
    ["{W}.{n}", "{W}{n}?", "{W}{n}+", "#{W}{n}", "{W}-{W}-{n}", "{n}@{W}", "k7(Qx;{n}]w-Z!p"],
)
def test_a_password_with_any_symbol_is_masked_whole(template, shape):
    value = shape.format(W=Secrets().word().title(), n=Secrets().characters(4, "123456789"))
    assert [masked for masked, _ in found(template, value)] == [value]


@pytest.mark.parametrize("shape", ["Grüße#{n}", "Mậtkhẩu{n}!", "OTTER@{n}", "bafeco-dufa7i-Kaceob"])
def test_accents_capitals_and_syllables_need_no_label(shape):
    value = shape.format(n=Secrets().characters(4, "123456789"))
    assert found("Nimm § dafür.", value) == [(value, False)]


@pytest.mark.parametrize("template", ["Grafana (§/§)", "Seeds `§` / `§` on first run"])
@pytest.mark.parametrize("account", ["admin", "shopadmin", "guest"])
def test_a_default_account_gives_a_suspect(template, account):
    assert found(template, account) == [(account, False)]


@pytest.mark.parametrize("template", ["Login: `jo` / `§`", "테스트 계정: `jo` / `§` (개발)"])
def test_a_short_number_or_a_word_after_an_announced_account_gives_a_suspect(template):
    for value in (Secrets().characters(4, "123456789"), Secrets().word()):
        assert found(template, value) == [(value, False)]


@pytest.mark.parametrize("template", ["ADMIN_PASSWORD=§", "Seeds `admin`/`§`", "Nimm § dafür."])
def test_a_placeholder_dressed_as_a_password_is_a_suspect(template):
    value = f"ChangeMe_DB#{Secrets().characters(4, '123456789')}"
    assert found(template, value) == [(value, False)]
    assert found(template, "ChangeMe_DB") == []


@pytest.mark.parametrize("template", ["Auth: Bearer `§`", "| CRM | Integration Token (IT) | `§` |"])
def test_a_uuid_with_a_prefix_is_masked_under_a_label_only(template):
    value = f"itk-{Secrets().uuid()}"
    assert found(template, value) == [(value, True)]
    assert found("The run § failed.", value) == []


@pytest.mark.parametrize(
    "template",
    [
        "Keep the credentials in the shared sheet (ID: `§`).",
        "| CRM | Access token (credential ID) | `§` |",
        "Runs in workflow `§`",
        "| Drive | Folder ID | Use |\n|---|---|---|\n| Sales | - | x |\n| Ops | `§` | y |",
        "| Script | GUID |\r\n|---|---|\r\n| Menu | § |",
    ],
)
def test_a_value_that_is_called_an_id_is_left_alone(template):
    for seed in range(20):
        assert found(template, Secrets(seed).opaque()) == []


def test_a_column_beside_the_ids_is_still_examined():
    value = Secrets().opaque()
    assert found("| ID | Value |\n|---|---|\n| 1 | § |", value) == [(value, False)]
    assert found("| Password / ID |\n|---|\n| § / 7 |", value) == [(value, False)]


def test_an_unknown_prefix_gives_a_suspect():
    for alphabet in (ALNUM, HEX):
        value = "acme_live_" + Secrets().characters(32, alphabet)
        assert found("Use § there.", value) == [(value, False)]


@pytest.mark.parametrize("gap", [", ", "\n- ", "\n2. ", " and "])
def test_every_recovery_code_in_a_list_is_a_suspect(gap):
    secrets = Secrets()
    codes = [f"{secrets.characters(4, HEX)}-{secrets.characters(4, HEX)}" for _ in range(3)]
    assert found("Recovery codes: §", gap.join(codes)) == [(code, False) for code in codes]


def test_a_value_that_a_mask_brings_near_its_label_is_found_in_a_long_text():
    token, weak = "ghp_" + Secrets().characters(120), Secrets().weak()
    filler = "Some words.\n\n" * 200
    text = f"{filler}The password, unlike {token}, used to be § last week.\n\n{filler}"
    assert found(text, weak) == [(token, True), (weak, False)]


def test_a_suspect_within_a_pattern_is_certain():
    hits = Scanner(patterns=[r"\d+"]).find(f"password: {Secrets().weak()} and more")
    assert [(hit.kind, hit.certain) for hit in hits] == [("custom pattern", True)]


@pytest.mark.parametrize(
    "text",
    [
        "wants the sample password — export `SHOP_TOKEN_FILE` first",
        "new disks start with the env password → stable; seeds run again",
        "We removed the shared-password `qa-*` users",
        '`export DB_PASSWORD=$(grep "^DB_PASSWORD=" /run/x | cut -d= -f2); psql "postgresql://a@b"`',
        r'`grep -oP "DB_PASSWORD=\K.*" .env` and grep "password\|secret\|token"',
        "field_user: (120, 40), field_pass: (120, 80), box_pass = [120, 80]",
        "set `needsPassword=false`, which gives {password:true,sso:true}",
        "MAPS_API_KEY=account-... and `secrets:`, `configs:` or `x-*`",
        "Win32Api H264Encoder Ed25519PrivateKey OAuth2Client OpenTitleI18nCommand STM32CubeIDE",
        "React@18 PR#1234 Issue#4821 Sheet1!B2 HEAD~1 Color(0xFF1A2B3C) 2048x768 deploy@10.1.0.9",
        "chunk-aB3dE5fG.js img/20310101_Y07Js77Y.jpg https://video.test/watch?v=dPK6t7echuA",
        "customer cus_NffrFeUfNV2Hib7Qx4LmP9zT, build id aB3dE5fG7hJ9kL1mN3pQ",
        f"sha256:{Secrets().characters(64, HEX)} {Secrets().characters(40, HEX)}",
        f"ssh-ed25519 {Secrets().characters(68)} office",
        "videos `q7W281FmpGE` and `Vy3JoRHl8uI`; glTexImage2D, s2cLevelUp, C2G_LuaNPCDialog",
        "proxy_pass -> localhost:3301; QR token = HMAC-SHA256 of the id; SetApiKey: 0x17B2AE4",
        r"redis-cli -a \$CACHE_PASSWORD PING, api_key: os.environ/MAPS_KEY, redis://:<PASSWORD>@h:1/2",
        "the password path uses JWT+pbkdf2 on deploy@build02; password=args.password2",
        "The password is unknown, so go in **through host2**: it has a console",
        "Saved as pre-upgrade-20310412 (the password is in the vault)",
        'peer add psk="$psk" allowed-range=10.1.0.X/32 keepalive=25s',
        "Plays 30fps@50Hz; yield (gross / net@15bps / Sortino)",
        "Contact: jo@shop.test / Acme / Berlin, and ssh root@10.1.0.9 / 2222",
        "`Login failed for user 'sa'` / service **down**",
        "Demo accounts: jo@shop.test / ann-qa@shop.test",
        'The user posts as "Our shop"/10020030040050, at the rate k3*mul*X*Y',
        "DÜZENLENEBİLİRLİĞİ ÖĞRETİLEBİLİR",
        "docker run -u node:node app; chown root:root x; GET /admin/users",
        "npx tool run licenseKeys:_listAllRows",
        "password: _storedValue",
    ],
)
def test_words_names_and_commands_are_left_alone(text):
    assert SCANNER.find(text) == []


def test_only_a_certain_secret_is_an_error_and_both_are_masked(tmp_path):
    secrets = Secrets(3)
    certain, suspect, word = secrets.password(), secrets.password(), secrets.word()
    files = {
        "db.md": note(f"password: {certain}", name="DB", description="The database"),
        "qa.md": note(f"Nimm {suspect}.", name="QA", description="The testers", password=word),
    }
    source = write_memory(tmp_path, files)
    site = build(tmp_path)
    assert not any(map(site.holding, (certain, suspect, word)))
    assert site.holding("Nimm")

    command("collect", "team", "--project", "shop", "--author", "Ann", cwd=tmp_path)
    for folder in (source, tmp_path / "team"):
        lines = command("check", str(folder), cwd=tmp_path, status=1).stdout.splitlines()
        errors = [line for line in lines if "is masked" in line]
        assert len(errors) == 1
        assert "db.md" in errors[0]


def test_a_repeat_of_a_passphrase_is_masked_but_not_of_one_word():
    phrase = Secrets().hyphenated()
    repeats = Repeats([phrase, "postgres"])
    assert repeats.string(f"postgres takes {phrase}") == f"postgres takes {MASKED}"
