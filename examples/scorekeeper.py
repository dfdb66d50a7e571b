"""An outside rules program: keeps every move and hit that stands in a database of its own.

    FORETOP_TOKEN=... python examples/scorekeeper.py http://foretop.local:8000 score.db

Stop it or the server at any moment, and it goes on where it left off. It needs nothing but Python.
"""

import json
import os
import sqlite3
import sys
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

book = sqlite3.connect(sys.argv[2])
book.execute("CREATE TABLE IF NOT EXISTS heard (id)")
book.execute("CREATE TABLE IF NOT EXISTS deeds (entry, tag, deed)")
while True:
    (last,) = book.execute("SELECT id FROM heard ORDER BY rowid DESC").fetchone() or ("0",)
    headers = {"Authorization": f"Bearer {os.environ['FORETOP_TOKEN']}", "Last-Event-ID": last}
    try:
        with urlopen(Request(f"{sys.argv[1]}/api/game/log/events", headers=headers), timeout=30) as stream:
            for line in (json.loads(text[5:]) for text in stream if text.startswith(b'data: {"entry"')):
                with book:  # An entry's effects and its id are saved together, or not at all.
                    if line["entry"] == 1:  # Another game has begun.
                        book.execute("DELETE FROM deeds")
                    for each in (*line["revised"], line):
                        deeds = [(hit["target"], f"hit by {hit['weapon']}") for hit in each["hits"]]
                        if each["kind"] == "move" and each["standing"] == "stands":
                            deeds += [(each["action"]["tag"], "to {x} {y}".format(**each["action"]["end"]))]
                        book.execute("DELETE FROM deeds WHERE entry = ?", [each["entry"]])
                        book.executemany(f"INSERT INTO deeds VALUES ({each['entry']:d}, ?, ?)", deeds)
                    book.execute("INSERT INTO heard VALUES (?)", [line["id"]])
                print(line["entry"], line["text"], flush=True)
    except (OSError, HTTPException, json.JSONDecodeError) as error:  # The server may stop in mid-line.
        if isinstance(error, HTTPError) and error.code < 500:
            sys.exit(json.load(error)["error"])
        time.sleep(0.5)
