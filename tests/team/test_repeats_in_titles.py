from support.site import note


def test_a_collected_title_loses_a_secret_that_only_the_team_folder_shows(ann, team, read):
    index = "- [Log in with Harbour2931](login.md) — how\n"
    ann.project("code/shop", {"MEMORY.md": index, "login.md": note()})
    ann.collect()
    (copy,) = team.rglob("login.md")
    copy.with_name("admin.md").write_text(note("The admin password: Harbour2931"))

    view, _ = read(team)

    files = {memory.file: memory for memory in view.files.values()}
    assert files["login.md"].title == "Log in with ‹masked›"
    assert "Harbour2931" not in repr(files["MEMORY.md"].entries)
