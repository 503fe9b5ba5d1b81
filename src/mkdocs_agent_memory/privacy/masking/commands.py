"""Command lines that take a password without naming it as one."""

from mkdocs_agent_memory.privacy.masking.patterns import Rule
from mkdocs_agent_memory.privacy.masking.values import Setting, Strength

_QUOTED = r"""(?:"([^"\n]{1,256})"|'([^'\n]{1,256})')"""
_ARGUMENT = rf"""(?:{_QUOTED}|([^\s"'`]+))"""
_WORD = r"[^\s`|;]{1,128} "
_SAME_COMMAND = r"[^\n|;`]{0,200}? "
_NO_PORT = r"""(?!["']?[\d:.]+(?:[\s`"'/]|\Z))"""

_FLAGS = {
    "mysql": r"-p(?!\d+:)",
    "mariadb": r"-p(?!\d+:)",
    "redis-cli": "-a ",
    "valkey-cli": "-a ",
    "sqlcmd": "-P ?",
    "ldap": "-w ",
    "ssh-keygen": "-[NP] ",
    "ipmitool": "-P ",
    "mosquitto_": "-P ",
    "zip": "-P ",
    "7z": "-p",
    "unlock-keychain": "-p ",
    "create-keychain": "-p ",
    "openssl": "-[kK] ",
    "snmp": "-[cAX] ",
}
"""The start of a program's name, and the flag that leads to the password."""

RULES = (
    *(
        Rule("password", program, rf"\b(?:un)?{program}{_SAME_COMMAND}{flag}{_ARGUMENT}")
        for program, flag in _FLAGS.items()
    ),
    Rule("PIN", "-pin", r"-pin[ =](\d{4,8})\b"),
    Rule("password", "sshpass", rf"sshpass -p ?{_ARGUMENT}"),
    Rule("password", "mongo", rf"mongo(?:sh|dump|restore)?(?= -| mongodb){_SAME_COMMAND}"
         rf"-p {_NO_PORT}{_ARGUMENT}"),
    Rule("password", " login ", rf" login(?= ){_SAME_COMMAND}-p {_ARGUMENT}"),
    Rule("password", " -p ", rf" -[uU] {_WORD}-[pP] {_NO_PORT}{_ARGUMENT}",
         setting=Setting.RUNNING),
    Rule("password", "curl",
         r"""(?<!\S)(?:-[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:]{1,128}:(?!\d+\s)([^\s"'`]+)""",
         any_line=True),
    Rule("token", "curl", r"""(?<!\S)(?:-u ?|--user[ =])["']?([\w-]{16,256}):""", Strength.TOKEN,
         any_line=True),
    Rule("password", "http", r"""(?<!\S)(?:-a |--auth[ =])["']?[\w.@-]{1,64}:([^\s"'`]+)""",
         setting=Setting.RUNNING),
    Rule("password", "%", r""" (?:-U ?|--user=)["']?[\w.@\\/-]{1,64}%([^\s"'`]+)"""),
    Rule("password", "lftp", r""" -u ["']?[\w.@-]{1,64},([^\s"'`]+)"""),
    Rule("password", "htpasswd", rf"htpasswd -\w{{0,4}}b\w{{0,4}} (?:{_WORD}){{1,2}}{_ARGUMENT}"
         r"(?= ?(?:[`|>)\r\n]|\Z))"),
    Rule("password", "pass:", rf"-pass(?:in|out|word)? pass:{_ARGUMENT}"),
    Rule("password", "pass ", rf"-(?:store|key)pass {_ARGUMENT}", setting=Setting.ALONE),
    Rule("password", "sudo -s", rf"echo {_ARGUMENT} ?\| ?sudo -S"),
    Rule("password", "stdin",
         rf"echo (?:-n )?{_ARGUMENT} ?\|[^\n|]{{1,200}}(?:--password-|passwd --)stdin"),
    Rule("password", "-securestring",
         rf"(?i)-SecureString (?:-String )?{_ARGUMENT} -AsPlainText"),
    Rule("password", "-securestring", rf"(?i){_QUOTED} ?\| ?ConvertTo-SecureString"),
    Rule("password", "pass ", rf"(?:require|auth_)pass {_ARGUMENT}", setting=Setting.ALONE),
    Rule("secret", "mc alias", rf"mc alias set (?:{_WORD}){{3}}{_ARGUMENT}"),
    Rule("token", " auth ", r"(?m)(?:^|`|\$ )[a-z-]{2,20} auth ([\w.-]{16,})", Strength.TOKEN),
    Rule("password", "pass", rf"echo (?:-n )?{_QUOTED} ?> ?\S{{0,100}}pass"),
    Rule("password", "pgpass", r"[\w*]:(?:\d{2,5}|\*):[\w*-]{1,64}:[\w*-]{1,64}:([^\s`]+)",
         any_line=True),
    Rule("password", " secret ",
         rf"(?:\benable|\busername {_WORD}privilege \d\d?) secret (?:\d )?{_ARGUMENT}",
         setting=Setting.RUNNING),
    Rule("password", "chpasswd", r"""[\w-]:([^\s"'`]{1,256})["']? ?\| ?(?:sudo )?chpasswd"""),
    Rule("password", "rabbitmqctl", rf" (?:add_user|change_password) {_WORD}{_ARGUMENT}"),
    Rule("password", "wpa_passphrase", rf"wpa_passphrase {_WORD}{_ARGUMENT}",
         setting=Setting.ALONE),
    Rule("password", " /p:", rf"freerdp{_SAME_COMMAND}/p:{_ARGUMENT}"),
    Rule("password", "net use", rf"net use(?:r|{_SAME_COMMAND}/user:) ?{_WORD}{_ARGUMENT}",
         setting=Setting.RUNNING),
)  # fmt: skip
