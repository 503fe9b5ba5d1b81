"""Stop the workflow unless Pages asks its readers to sign in.

Pages can be public even for a private repository, and the site has no login of its own. To publish
to everyone, set the CI variable ALLOW_PUBLIC_PAGES to true.
"""

import json
import os
import sys
import urllib.error
import urllib.request
from urllib.parse import urlsplit


class NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect is an answer here, and must not take a token to another host."""

    def redirect_request(self, *_):
        return None


def get(url, headers):
    opener = urllib.request.build_opener(NoRedirects)
    return opener.open(urllib.request.Request(url, headers=headers), timeout=30)


def github():
    url = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/pages"
    pages = json.load(get(url, {"Authorization": f"Bearer {os.environ['GITHUB_TOKEN']}"}))
    return None if pages["public"] is False else "Pages is public"


def gitlab():
    url = f"{os.environ['CI_API_V4_URL']}/projects/{os.environ['CI_PROJECT_ID']}"
    project = json.load(get(url, {"PRIVATE-TOKEN": os.environ["PAGES_CHECK_TOKEN"]}))
    level = project["pages_access_level"]
    if level != "private" and (level, project["visibility"]) != ("enabled", "private"):
        return "Pages is open to more than the project's members"
    # A server without access control shows every site to everyone, whatever the project says.
    try:
        get(os.environ["CI_PAGES_URL"].rstrip("/") + "/", {})
    except urllib.error.HTTPError as answer:
        leads_to = urlsplit(answer.headers.get("Location", "")).path
        if answer.code in (401, 403) or leads_to.endswith(("/auth", "/oauth/authorize")):
            return None
    return "Pages does not ask a visitor to sign in"


def main(host):
    if os.environ.get("ALLOW_PUBLIC_PAGES") == "true":
        print("ALLOW_PUBLIC_PAGES is true, so anyone may be able to read this site.")
        return
    try:
        problem = {"github": github, "gitlab": gitlab}[host]()
    except KeyError as missing:
        problem = f"it is unknown who can read Pages, because {missing} is missing"
    except (OSError, ValueError, TypeError) as error:
        # A ValueError may quote the token.
        cause = error if isinstance(error, OSError) else "the token or the answer is malformed"
        problem = f"it is unknown who can read Pages ({cause})"
    if problem:
        sys.exit(
            f"Not published: {problem}. Turn Pages on for members only, "
            "or set the variable ALLOW_PUBLIC_PAGES to true to publish to everyone."
        )
    print("Pages is private.")


if __name__ == "__main__":
    main(sys.argv[1])
