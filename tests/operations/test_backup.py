import zipfile

from tests.support.voting import Crowd


def contents(path):
    """All of a backup but the clock, which a restore moves on."""
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "clock" not in name}


def test_a_backup_under_load_moves_an_install_to_postgresql_and_back(install, postgres, tmp_path):
    first, second, third = install(), install(DATABASE_URL=postgres.new_database()), install()
    (tmp_path / "votes.csv").write_text("".join(f"{n % 50},{1000 + n},1,1\n" for n in range(6000)))
    first.run("import_votes", tmp_path / "votes.csv", "--shift-to-now")
    first.start("web")
    with Crowd(first) as crowd:
        token = crowd.tokens["voter0"]
        tweet = {"text": 'Tab\t, \\N, "quotes", a new\nline and 🙂', "author_handle": "someone"}
        first.call(
            token, "POST", "votes", {"votes": [{"tweet_id": "999", "value": 1, "tweet": tweet}]}
        )
        first.run("rebuild")
        before = set(crowd.acknowledged)
        first.run("backup", tmp_path / "first")
    first.stop()

    second.run("restore", tmp_path / "first")
    second.run("backup", tmp_path / "second")
    third.run("restore", tmp_path / "second")
    third.run("backup", tmp_path / "third")

    assert contents(tmp_path / "first") == contents(tmp_path / "third")
    crowd.server = second
    assert before <= {key for key, _ in crowd.stored()}
    counted = second.query("SELECT SUM(likes) FROM ratings_tweet")
    assert counted == second.query("SELECT COUNT(*) FROM ratings_rating WHERE value = 1")
    second.start("web")
    second.vote(token, [998])
    assert len(second.feed(token)) == 20


def test_restore_loses_nothing_unasked_or_to_a_damaged_file(install, tmp_path):
    server, backup = install(), tmp_path / "backup"
    server.run("token", "early", "--create")
    server.run("backup", backup)
    server.run("token", "late", "--create")
    with zipfile.ZipFile(backup) as whole, zipfile.ZipFile(tmp_path / "cut", "w") as cut:
        for name in whole.namelist()[:-1]:
            cut.writestr(name, whole.read(name))

    def names():
        return [name for (name,) in server.query("SELECT username FROM accounts_member ORDER BY 1")]

    assert "exists" in server.run("backup", backup, check=False).stderr
    assert "--overwrite" in server.run("restore", backup, check=False).stderr
    assert "damaged" in server.run("restore", tmp_path / "cut", "--overwrite", check=False).stderr
    assert names() == ["early", "late"]
    server.run("restore", backup, "--overwrite")
    assert names() == ["early"]
