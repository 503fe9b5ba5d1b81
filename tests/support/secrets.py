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
    ("password", "Staging admin is ops@example.com, password §, no 2FA."),
    ("weak", "The user gave me the sudo password (§) for the build box."),
    ("word", "Wi-Fi password in the lab: §"),
    ("password", "SSH: `deploy@10.0.0.4` (pw: `§`)"),
    ("weak", "- DB: user `app`, pass `§`, port 5433"),
    ("password", "Use `§` as the keystore password."),
    ("weak", "All seeded accounts share the password `§`."),
    ("hex", "The Algolia admin key is `§` (do not use in the browser)."),
    ("opaque", "Cloudflare API token (zone edit): `§`"),
    ("base64", 'NEXTAUTH_SECRET="§"'),
    ("hex", "  secret_key_base: §"),
    ("password", "spring.datasource.password=§"),
    ("opaque", "//registry.example.com/:_authToken=§"),
    ("base64", '{"auths": {"r.example.com": {"auth": "§"}}}'),
    ("weak", "ENV MYSQL_ROOT_PASSWORD §"),
    ("word", "docker run -e POSTGRES_PASSWORD=§ -d postgres:16"),
    ("weak", "kubectl create secret generic db --from-literal=password=§"),
    ("password", "helm install db chart --set auth.rootPassword=§,auth.database=app"),
    ("opaque", "gh secret set DEPLOY_TOKEN --body §"),
    ("password", "$env:SQL_PASSWORD = '§'"),
    ("password", "define('DB_PASSWORD', '§');"),
    ("weak", 'requests.get(url, auth=("admin", "§"))'),
    ("opaque", 'client = Client(api_key="§", timeout=5)'),
    ("hex", 'key = os.getenv("MAPS_API_KEY", "§")'),
    ("password", "mongodb+srv://svc:§@cluster0.example.net/?retryWrites=true"),
    ("weak", "jdbc:mysql://db/app?user=app&password=§&ssl=true"),
    ("gitlab", "git clone https://oauth2:§@git.example.com/a/b.git"),
    ("telegram", "POST https://api.telegram.org/bot§/sendMessage"),
    ("jwt", "SUPABASE_SERVICE_ROLE=§"),
    ("anthropic", "Old key (revoked?): ~~§~~"),
    ("opaque", 'headers = {"PRIVATE-TOKEN": "§"}'),
    ("uuid", "The Postmark server token is §."),
    ("weak", "echo '§' | sudo -S systemctl restart app"),
    ("password", "1. Open the router page\n2. Username: admin\n3. Password: §\n4. Save"),
    ("weak", "| Env | Login | Notes |\n|---|---|---|\n| qa | tester / § | shared |"),
    ("hex", "| `WEBHOOK_SECRET` | `§` | set in CI |"),
    ("hyphenated", "Restic repo password → §"),
    ("opaque", "## API key\n\n§\n"),
    ("password", "Das Passwort lautet §."),
    ("base64", "[Interface]\nPrivateKey = §\nAddress = 10.8.0.2/32"),
    ("password", "The NAS web UI wants `admin` and the password `§` (changed in June)."),
    ("weak", "**How to apply:** when psql prompts for a password, enter `§`."),
    ("word", "RabbitMQ management: user guest2, password: §"),
    ("password", "- Jenkins — user `ci`, pwd `§`"),
    ("weak", "Demo account: demo@example.com / §"),
    ("password", "Root password was rotated; the new one is `§`."),
    ("digits", "The test phone unlocks with PIN §."),
    ("phrase", "GPG passphrase: §"),
    ("opaque", "Got a fresh token from the dashboard, § — valid for 90 days."),
    ("hex", "Datadog: `DD_API_KEY=§ DD_SITE=datadoghq.eu ./agent`"),
    ("hex", "**Twilio auth token:** `§`"),
    ("base64", "Webhook signing secret — `§`"),
    ("uuid", "client_id: app\nclient_secret: §\nscope: read"),
    ("opaque", "[default]\naws_session_token = §"),
    ("password", 'resource "db" "main" {\n  master_password = "§"\n}'),
    ("weak", "    environment:\n      - MINIO_ROOT_PASSWORD=§\n      - TZ=UTC"),
    ("weak", "DB_PASSWORD=${DB_PASSWORD:-§}"),
    ("base64", "APP_KEY=base64:§"),
    ("opaque", 'private static final String API_TOKEN = "§";'),
    ("password", 'await page.fill("#password", "§");'),
    ("weak", 'conn = psycopg.connect("host=db user=app password=§ dbname=app")'),
    ("password", '<add key="SmtpPassword" value="§" />'),
    ("opaque", 'req.Header.Set("Authorization", "Token §")'),
    ("weak", "amqps://worker:§@mq.internal/jobs"),
    ("password", "rtsp://viewer:§@192.0.2.9:554/stream1"),
    ("hex", "wss://rpc.example.com/v3/§"),
    ("password", "az login --service-principal -u app -p § --tenant t"),
    ("weak", "ldapsearch -x -D cn=admin -w § -b dc=example"),
    ("opaque", "vercel deploy --token § --yes"),
    ("password", "ALTER ROLE report WITH ENCRYPTED PASSWORD '§';"),
    ("github_pat", "remote is https://§@github.com/acme/infra.git"),
    ("openai", "description: Key § is for evals only"),
    ("slack", "| bot | #alerts | § |"),
    ("google", "https://maps.example.com/api/js?key=§&v=3"),
    ("stripe", "reference_stripe_§.md"),
    ("jwt", "Open https://app.example.com/#access_token=§&type=magiclink"),
    ("escaped_key", 'SIGNING_KEY="§"'),
    ("password", "| Service | URL | User | Pass |\n|-|-|-|-|\n| wiki | wiki.lan | bot | `§` |"),
    ("weak", "数据库密码：§"),
    ("hyphenated", "> Note: the vault unseal passphrase is `§`, ask before use."),
]

# Written after the rules, to estimate recall on text that they were not shaped by. Once a rule
# is changed for one of these, move them all to CONTEXTS and write new ones.
LATER_CONTEXTS = [
    ("password", "**Why:** the old admin password `§` was in a screenshot, so it must change."),
    ("weak", "Local Postgres runs on 5433 (user `dev`, password `§`, db `shop`)."),
    ("word", "- Keycloak admin password = §"),
    ("password", "To reach the printer panel, sign in with admin / §."),
    ("weak", "The zip that finance sends is encrypted with §."),
    ("password", "SMTP: host mail.example.com, port 587, user bot, pass §"),
    ("weak", "VNC password's still `§`"),
    ("hyphenated", "Guest network password is § (printed in the kitchen)"),
    ("opaque", "Mapbox secret for the tile job: §"),
    ("hex", "Weather API key § has a limit of 1,000 calls a day."),
    ("base64", "Session cookies are signed with the secret `§`."),
    ("uuid", "- **Railway token**: §"),
    ("opaque", "Runner registration token (expires Friday) is `§`"),
    ("hex", "export CLOUDINARY_URL=cloudinary://481516234:§@demo"),
    ("password", "set ADMIN_PWD=§ && run.bat"),
    ("base64", "data:\n  tls-password: §\nkind: Secret"),
    ("opaque", '[registry]\ntoken = "§"'),
    ("weak", "ansible_become_pass: §"),
    ("hex", '"env": { "BRAVE_API_KEY": "§" }'),
    ("password", 'storePassword "§"\nkeyAlias "release"'),
    ("base64", "SECRET_KEY = b'§'"),
    ("weak", 'smtp.login("bot@example.com", "§")'),
    ("opaque", "fetch(url, { headers: { 'x-auth-token': '§' } })"),
    ("password", "ConvertTo-SecureString '§' -AsPlainText -Force"),
    ("weak", "sftp://backup:§@files.example.com/daily"),
    ("password", "sqlserver://db:1433;database=app;user=sa;password=§;trust=true"),
    ("opaque", "Calendar feed: https://example.com/cal.ics?token=§"),
    ("weak", "mysqldump --user=root --password=§ shop > shop.sql"),
    ("password", "wget --http-user=ci --http-password=§ https://example.com/a"),
    ("base64", "aws configure set aws_secret_access_key §"),
    ("weak", "keytool -list -keystore app.jks -storepass §"),
    ("opaque", "ngrok config add-authtoken §"),
    ("npm", "Publishing failed with 403 until we swapped in §."),
    ("hugging_face", "login(§)"),
    ("aws", "| prod | 123456789012 | § | eu-west-1 |"),
    ("vault", "- [Vault](vault.md) — root is §"),
    ("jwt", '```json\n{"id_token":"§"}\n```'),
    ("private_key", "cat > deploy.pem <<EOF\n§\nEOF"),
    ("weak", "| Role | E-mail | Test password |\n|:--|:--|:--|\n| owner | o@example.com | **§** |"),
    ("password", "Contraseña del panel: §"),
]


def cases(contexts=CONTEXTS, seed=0):
    secrets = Secrets(seed)
    return [secrets.case(kind, template) for kind, template in contexts]
