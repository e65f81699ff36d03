"""Invented exports of Telegram, Discord, Slack, Instagram and chat models."""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corpora_adapters import InputError, read

CASES = Path(__file__).parents[1] / "misread" / "chats"
MARCH = 1709287200
BEACH = "Mañana vamos a la playa con los niños"


def left_out(found):
    return found.notes.query("words > 0").groupby("topic")["words"].sum().to_dict()


@pytest.mark.parametrize(
    ("name", "conversations", "start", "said"),
    [
        (
            "telegram-gap.json",
            2,
            MARCH,
            f"Ana: {BEACH} | Ana: Entonces nos quedamos en casa | Benito: Feliz año nuevo a todos"
            " | Ana: Igualmente para tu familia",
        ),
        (
            "discord-notices.json",
            2,
            MARCH,
            f"Ana: {BEACH} | Ben: Qué bien yo llevo la comida | Ana: Perfecto salimos a las nueve"
            " | Ben: Feliz año nuevo a todos",
        ),
        (
            "slack-export",
            2,
            MARCH,
            f"ana: {BEACH} | ben: Qué bien yo llevo la comida | ben: Alguien ha visto mis llaves"
            " | ana: Están en la mesa",
        ),
        ("insta-edit.json", 1, 1720829590, "Ana: nos vemos el martes | Ben: vale"),
        (
            "claude-retry.json",
            1,
            1772359200,
            "human: hola qué es un deadline | assistant: Es una fecha límite | human: gracias | assistant: De nada",
        ),
        (
            "chatgpt-cite.json",
            1,
            1756000000,
            "user: quién escribió Rayuela | assistant: La escribió Julio Cortázar en | user: y dónde nació"
            " | assistant: Nació en Bruselas",
        ),
        (
            "chatgpt-voice.json",
            1,
            1756000000,
            "user: hola una pregunta | assistant: Claro dime | user: so how do I say deadline"
            " | assistant: You can say fecha límite | user: gracias | assistant: De nada",
        ),
        (
            "lmsys.parquet",
            2,
            0,
            "user: hola explain el meeting | assistant: Claro es así | user: hello there | assistant: Hi how are you",
        ),
        ("openai-tools.jsonl", 1, 0, "user: qué tiempo hace | assistant: Hace sol"),
    ],
)
def test_only_what_was_typed_is_read(heard, name, conversations, start, said):
    found = read(CASES / name)
    assert heard(found) == said
    assert (len(found.conversations), int(found.utterances["start"].fillna(0)[0])) == (conversations, start)


def test_a_chat_can_be_kept_whole():
    assert len(read(CASES / "telegram-gap.json", gap_hours=0).conversations) == 1


def telegram(*messages):
    rows = [
        {"type": "message", "date_unixtime": str(MARCH + at), "from": name, "from_id": id, "text": text}
        for at, (name, id, text) in enumerate(messages)
    ]
    return json.dumps({"name": "Fam", "messages": rows})


def test_telegrams_pieces_and_accounts(tmp_path, reading, heard):
    pieces = ["mira ", {"type": "bold", "text": "esto"}, {"type": "pre", "text": "for x in y"}, "ya"]
    found = reading("a.json", telegram(("Ana", "user1", pieces), ("Ana", "user2", "soy otra")))
    assert (heard(found), left_out(found)) == ("Ana: mira esto ya | Ana: soy otra", {"markup": 2})
    (tmp_path / "b.json").write_text(telegram(("Ana", "user1", "hola"), ("Teo", "user3", "hello")))
    assert read(tmp_path).speakers["speaker"].tolist() == ["Ana (user1)", "Ana (user2)", "Teo (user3)"]


def test_discords_mentions_code_and_bots(reading, heard):
    ana, bot = {"id": "1", "name": "ana"}, {"id": "2", "name": "Ranks", "isBot": True}
    typed = "@Teo the Great mira <:party_time:123> `print` a las 10:30:15 :+1::smile:"
    messages = [
        {"type": "Reply", "author": ana, "content": typed, "mentions": [{"nickname": "Teo the Great"}]},
        {"author": bot, "content": "You reached level two"},
    ]
    export = {
        "guild": {},
        "channel": {},
        "messages": [{"timestamp": "2024-03-01T11:00:00+01:00"} | m for m in messages],
    }
    found = reading("t.json", json.dumps(export))
    assert (heard(found), found.utterances["start"][0], left_out(found)["bot"]) == ("ana: mira a las", MARCH, 4)
    assert "Ranks" in found.notes.set_index("topic")["message"]["speaker left out"]
    with pytest.raises(InputError, match="line 1: a message has no time"):
        reading("t.json", json.dumps(export | {"messages": messages}))


@pytest.mark.parametrize("zipped", [False, True])
def test_a_slack_channel_goes_on_past_midnight(tmp_path, heard, zipped):
    def message(user, after, text):
        return {"type": "message", "user": user, "ts": f"{MARCH + after}.000100", "text": text}

    files = {
        "users.json": [{"id": "U1", "name": "ana"}, {"id": "U2", "name": "ben"}],
        "cafe/2024-03-01.json": [message("U1", 50_000, "<@U2> pan &amp; <https://a.org|esto> :tada:")],
        "cafe/2024-03-02.json": [message("U2", 50_500, "&gt; pan\nyes <!here> <#C1|random>")],
        "work/2024-03-02.json": [message("U1", 90_000, "ya")],
    }
    for name, content in files.items():
        (tmp_path / "export" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "export" / name).write_text(json.dumps(content))
    found = read(
        shutil.make_archive(tmp_path / "export", "zip", tmp_path / "export") if zipped else tmp_path / "export"
    )
    assert heard(found) == "ana: pan esto | ben: yes | ana: ya"
    assert (len(found.conversations), len(found.speakers)) == (2, 2)
    assert "ignored file" not in set(found.notes["topic"])


def test_an_edit_replaces_only_a_message_that_is_like_it(reading, heard):
    sent = ["llego a las ocho", "trae pan", "llego a las nueve (edited)", "something else entirely (edited)"]
    rows = [
        {"sender_name": "Ana", "timestamp_ms": (MARCH + at) * 1000, "content": text} for at, text in enumerate(sent)
    ]
    found = reading("t.json", json.dumps({"participants": [], "messages": rows[::-1]}))
    assert heard(found) == "Ana: llego a las nueve | Ana: trae pan | Ana: something else entirely"


def test_a_late_retry_that_led_nowhere_is_left_out(reading, heard):
    links = [("a", "", "human", "hola"), ("b", "a", "assistant", "dime"), ("c", "b", "human", "nada")]
    links.append(("d", "a", "assistant", "tell me more"))
    messages = [dict(zip(("uuid", "parent_message_uuid", "sender", "text"), link, strict=True)) for link in links]
    found = reading("t.json", json.dumps([{"chat_messages": messages}]))
    assert (heard(found), left_out(found)) == ("human: hola | assistant: dime | human: nada", {"earlier version": 3})


def test_wildchat(tmp_path, heard):
    answered = datetime.fromtimestamp(MARCH, UTC)
    log = [
        {"role": "user", "content": "hola", "language": "Spanish", "timestamp": None},
        {"role": "assistant", "content": "hello【4:0†source】", "language": "English", "timestamp": answered},
    ]
    row = {"conversation_hash": "h", "model": "m", "timestamp": answered, "conversation": log, "header": {"a": "b"}}
    pq.write_table(pa.Table.from_pylist([row]), tmp_path / "t.parquet")
    found = read(tmp_path)
    assert (heard(found), found.utterances["start"][1]) == ("user: hola | assistant: hello", MARCH)
    assert found.conversations[["conversation", "model"]].to_numpy().tolist() == [["h", "m"]]


def test_a_log_whose_messages_have_tags_is_a_table(reading):
    log = [
        {"role": "user", "content": "hola you", "tags": "spa eng"},
        {"role": "assistant", "content": "sí", "tags": "spa"},
    ]
    assert reading("t.json", json.dumps(log)).tokens["language"].tolist() == ["spa", "eng", "spa"]


def test_what_a_message_quotes_is_not_its_senders_speech(tmp_path):
    pieces = [{"type": "blockquote", "text": "see you"}, "\nvale ", {"type": "mention_name", "text": "Ben"}]
    telegram = {"messages": [{"date_unixtime": MARCH, "from": "Ana", "from_id": "user1", "text": pieces}]}
    message = {"timestamp": MARCH, "author": {"id": "1", "name": "Ana"}, "content": "vale\n>>> see\nyou Ben"}
    for export in (telegram, {"guild": {}, "channel": {}, "messages": [message]}):
        (tmp_path / "chat.json").write_text(json.dumps(export))
        found = read(tmp_path / "chat.json")
        assert (found.tokens["text"].tolist(), left_out(found)) == (["vale"], {"markup": 3})


def test_one_users_talks_with_a_model_are_one_persons(tmp_path):
    turns = [{"role": "user", "content": "hola"}, {"role": "assistant", "content": "hello"}]
    logs = [{"id": f"c{at}", "hashed_ip": user, "messages": turns} for at, user in enumerate(["x", "x", None])]
    (tmp_path / "logs.json").write_text(json.dumps(logs))
    people = read(tmp_path / "logs.json").speakers["person"].tolist()
    assert people == ["x", "c0:assistant", "x", "c1:assistant", "c2:user", "c2:assistant"]


def test_a_log_of_requests_has_each_exchange_once(tmp_path):
    talk = [{"role": ["user", "assistant"][at % 2], "content": f"{BEACH}, {BEACH} {at}"} for at in range(6)]
    hello = [{"role": "user", "content": "hi"}, {"role": "assistant", "content": "hello"}]
    logs = [talk[:2], talk[:4], talk, hello, hello + talk[:2]]
    (tmp_path / "logs.jsonl").write_text("\n".join(json.dumps({"messages": log}) for log in logs))
    found = read(tmp_path / "logs.jsonl")
    assert found.utterances.groupby("conversation").size().tolist() == [6, 2, 4]
    assert left_out(found) == {"copy left out": 6 * 16}
    assert len(read(tmp_path / "logs.jsonl", keep_copies=True).conversations) == 5
