"""An invented corpus with all that the explorer must cope with."""

import pytest

from corpora_adapters import read
from dialogcs.explore import write_explorer
from tests.dialogcs.explore.driving import EPISODES

CHAT = """@UTF8
@Begin
@Languages:\tspa, eng
@Participants:\tANA Ana Adult, TEO Teo Adult
*ANA:\tvoy al store@s:eng de New_York@s:eng&spa mañana .
*TEO:\t+< &=laugh .
*TEO:\t[- eng] <are you> [/] are you xxx going ?
*ANA:\tsí (por)que no hay leche en la casa +...
*TEO:\tpues compra pan en el store@s:eng también .
*ANA:\t&=laugh si quieres xxx lo compro yo .
*TEO:\tbueno pues nos vemos luego !
@End
"""
MARKUP = r"</script><img src=x onerror=alert(1)> \input{a} 50% $& <<words>> =SUM(A1)"
WORDS = [
    ("hagar", "هاجر", "أنا/ara عندي/ara big/eng meeting/eng بكرة/ara ؟/other"),
    ("hagar", "<b>Bo</b>", " ".join(f"{word}/eng" for word in MARKUP.split())),
    ("hagar", "هاجر", "طيب/ara يا/ara 😀/other صديقي/ara"),
]


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("talk")
    (folder / "shop.cha").write_text(CHAT, encoding="utf-8")
    rows = ["conversation\tutterance\tspeaker\tword\tlanguage"]
    for number, (conversation, speaker, said) in enumerate(WORDS, 1):
        rows += ["\t".join([conversation, f"u{number}", speaker, *word.rsplit("/", 1)]) for word in said.split()]
    (folder / "work.tsv").write_text("\n".join(rows) + "\n", encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def talk(files):
    """The corpus, with glosses that match the words and one that does not, and translations."""
    transcripts = read(files)
    utterances = transcripts.utterances
    utterances["gloss"] = utterances["translation"] = None
    utterances.loc[0, ["gloss", "translation"]] = ["go.1SG to.the store of New.York tomorrow", "I'm going to the store"]
    utterances.loc[3, "gloss"] = "yes because <no> milk"
    utterances.loc[4, "gloss"] = " ".join(["a-very-long-gloss"] * 7)
    utterances.loc[7, ["gloss", "translation"]] = ["I at.me big meeting tomorrow", "I have a big meeting & so on"]
    transcripts.utterances.loc[5, "gloss"] = "if want.2SG it buy.1SG I"
    return transcripts


@pytest.fixture(scope="session")
def explorer(talk, tmp_path_factory):
    return write_explorer(talk, tmp_path_factory.mktemp("page") / "explore.html", episodes=EPISODES, name="<i>x</i>")
