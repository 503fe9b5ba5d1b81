"""Command lines that take a password without naming it as one."""

from mkdocs_agent_memory.privacy.masking.patterns import Cue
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
        Cue("password", program, rf"\b(?:un)?{program}{_SAME_COMMAND}{flag}{_ARGUMENT}")
        for program, flag in _FLAGS.items()
    ),
    Cue("PIN", "-pin", r"-pin[ =](\d{4,8})\b"),
    Cue("password", "sshpass", rf"sshpass -p ?{_ARGUMENT}"),
    Cue("password", "mongo", rf"mongo(?:sh|dump|restore)?(?= -| mongodb){_SAME_COMMAND}"
         rf"-p {_NO_PORT}{_ARGUMENT}"),
    Cue("password", " login ", rf" login(?= ){_SAME_COMMAND}-p {_ARGUMENT}"),
    Cue("password", " -p ", rf" -[uU] {_WORD}-[pP] {_NO_PORT}{_ARGUMENT}",
         setting=Setting.RUNNING),
    Cue("password", "curl",
         r"""(?<!\S)(?:-[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:]{1,128}:(?!\d+\s)([^\s"'`]+)""",
         any_line=True),
    Cue("token", "curl", r"""(?<!\S)(?:-u ?|--user[ =])["']?([\w-]{16,256}):""", Strength.TOKEN,
         any_line=True),
    Cue("password", "http", r"""(?<!\S)(?:-a |--auth[ =])["']?[\w.@-]{1,64}:([^\s"'`]+)""",
         setting=Setting.RUNNING),
    Cue("password", "%", r""" (?:-U ?|--user=)["']?[\w.@\\/-]{1,64}%([^\s"'`]+)"""),
    Cue("password", "lftp", r""" -u ["']?[\w.@-]{1,64},([^\s"'`]+)"""),
    Cue("password", "htpasswd", rf"htpasswd -\w{{0,4}}b\w{{0,4}} (?:{_WORD}){{1,2}}{_ARGUMENT}"
         r"(?= ?(?:[`|>)\r\n]|\Z))"),
    Cue("password", "pass:", rf"-pass(?:in|out|word)? pass:{_ARGUMENT}"),
    Cue("password", "pass ", rf"-(?:store|key)pass {_ARGUMENT}", setting=Setting.ALONE),
    Cue("password", "sudo -s", rf"echo {_ARGUMENT} ?\| ?sudo -S"),
    Cue("password", "stdin",
         rf"echo (?:-n )?{_ARGUMENT} ?\|[^\n|]{{1,200}}(?:--password-|passwd --)stdin"),
    Cue("password", "-securestring",
         rf"(?i)-SecureString (?:-String )?{_ARGUMENT} -AsPlainText"),
    Cue("password", "-securestring", rf"(?i){_QUOTED} ?\| ?ConvertTo-SecureString"),
    Cue("password", "pass ", rf"(?:require|auth_)pass {_ARGUMENT}", setting=Setting.ALONE),
    Cue("secret", "mc alias", rf"mc alias set (?:{_WORD}){{3}}{_ARGUMENT}"),
    Cue("token", " auth ", r"(?m)(?:^|`|\$ )[a-z-]{2,20} auth ([\w.-]{16,})", Strength.TOKEN),
    Cue("password", "pass", rf"echo (?:-n )?{_QUOTED} ?> ?\S{{0,100}}pass"),
    Cue("password", "pgpass", r"[\w*]:(?:\d{2,5}|\*):[\w*-]{1,64}:[\w*-]{1,64}:([^\s`]+)",
         any_line=True),
    Cue("password", " secret ",
         rf"(?:\benable|\busername {_WORD}privilege \d\d?) secret (?:\d )?{_ARGUMENT}",
         setting=Setting.RUNNING),
    Cue("password", "chpasswd", r"""[\w-]:([^\s"'`]{1,256})["']? ?\| ?(?:sudo )?chpasswd"""),
    Cue("password", "rabbitmqctl", rf" (?:add_user|change_password) {_WORD}{_ARGUMENT}"),
    Cue("password", "wpa_passphrase", rf"wpa_passphrase {_WORD}{_ARGUMENT}",
         setting=Setting.ALONE),
    Cue("password", " /p:", rf"freerdp{_SAME_COMMAND}/p:{_ARGUMENT}"),
    Cue("password", "net use", rf"net use(?:r|{_SAME_COMMAND}/user:) ?{_WORD}{_ARGUMENT}",
         setting=Setting.RUNNING),
)  # fmt: skip
