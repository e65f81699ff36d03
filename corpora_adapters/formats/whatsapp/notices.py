"""What WhatsApp itself writes into an export, in whichever language the phone is set to.

Where possible a notice is told by its form, which is the same in every locale: an iPhone starts it with a
left-to-right mark, and Android puts it in angle brackets or gives it no sender.
"""

import re

_MARK = "\u200e"
_INVISIBLE = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_MENTION = re.compile("@\u2068([^\u2068\u2069\n]{1,80})\u2069")
ATTACHMENT = re.compile(
    r"<[^<>:\n]{1,30}: ?([^<>\n]{1,200}\.\w{2,5}) ?>"
    r"|: \u200e?([^\n:]{1,200}\.\w{2,5}) (?:\([^()\d\n]{4,30}\)|<[^<>\d\n]{4,30}>)$",
    re.M,
)
"""The group that matches is the attached file's name."""

_LEADING = re.compile(
    r"< ?[^\W\d][^<>\n]{3,200}>|[^\n]{1,200}\."
    r"(?i:jpe?g|png|webp|gif|opus|m4a|mp[34]|aac|ogg|wav|3gp|mov|pdf|vcf|txt|zip|csv|docx?|xlsx?|pptx?)"
    r" (?:\([^()\d\n]{4,30}\)|<[^<>\d\n]{4,30}>)(?:\n[^\n]{1,200}\.\w{2,5})?$",
    re.M,
)
_EDITED = re.compile(
    r"\s?<[^\W\d][^<>\n]{0,40}(?i:edit|bearbeit|modifi|bewerk|düzenle|измен|змін|एडिट|تعديل|編集|编辑|golyg)[^<>\n]{0,40}>$"
)
_PHRASES = """
    (image|video|audio|sticker|gif|document|contact card|video note) omitted
    (imagen|video|audio|sticker|gif|documento|imagem|vídeo|áudio|figurinha) (omitid|ocultad)[oa]
    (bild|video|audio|sticker|gif|dokument) weggelassen
    (this message was deleted|you deleted this message)( by admin .{1,40}| as admin)?
    se eliminó este mensaje|eliminaste este mensaje|este mensaje (fue|ha sido) eliminado
    diese nachricht wurde gelöscht|du hast diese nachricht gelöscht
    ce message a été supprimé|vous avez supprimé ce message
    (esta )?mensagem (foi )?apagada|(você apagou|apagou|eliminou) esta mensagem
    questo messaggio è stato eliminato|hai eliminato questo messaggio
    dit bericht is verwijderd|(u hebt|je hebt) dit bericht verwijderd
    bu mesaj silindi|bu mesajı sildiniz|pesan ini (telah )?dihapus|anda menghapus pesan ini
    (данное|это) сообщение удалено|вы удалили (данное|это) сообщение
    це повідомлення (було )?видалено|ви видалили це повідомлення
    (यह|ये) (मैसेज|संदेश) (डिलीट कर|मिटा|हटा) दिया गया( है| था)?|आपने (यह|ये) (मैसेज|संदेश) (डिलीट कर|मिटा|हटा) दिया( है)?
    تم حذف هذه الرسالة|(لقد )?حذفت هذه الرسالة|ta wiadomość została usunięta
    (missed|silenced) (group )?(voice|video) call|(video)?llamada( de voz)? perdida|verpasster (sprach|video)anruf
    appel (vocal|vidéo) manqué|chamada de (voz|vídeo) perdida|(chiamata vocale|videochiamata) persa
    gemiste? (spraak|video)-?(oproep|gesprek)|cevapsız (sesli|görüntülü) arama|panggilan (suara|video) tak terjawab
    пропущенный (аудио|видео)звонок|nieodebrane połączenie (głosowe|wideo)
    waiting for this message.{0,40}|esperando (el|este) mensaje.{0,40}|null
    live location( shared)?|ubicación en tiempo real( compartida)?|live-standort( (wird )?geteilt)?
    (localisation|position) en direct( partagée)?|localização (em tempo real|atual) (com)?partilhada
    posizione in tempo reale condivisa|live locatie gedeeld|canlı konum paylaşıldı|lokasi terkini dibagikan
    (?-i:EVENT|EVENTO|ÉVÉNEMENT|VERANSTALTUNG|ETKİNLİK|ACARA) ?:(?s:.*)
    messages (and calls|to this (chat|group)).{0,30} end-to-end encrypt.*
    [^:\\n]{1,40}: https://maps\\.google\\.com/(maps)?\\?q=\\S+
    (poll|encuesta|umfrage|sondage|enquete) ?:\\n(?s:.*)
"""
_NOTICE = re.compile("(?:" + "|".join(line.strip() for line in _PHRASES.strip().split("\n")) + r")[.。।]?", re.I)
_ACTION = re.compile(
    r"[\"“„«‘]|(?i:\b(changed (the|this|their)|created (the )?group|cambió|cambiaste|creó el|creaste|geändert|"
    r"erstellt|a modifié|a créé|mudou|alterou|criou)\b)"
    r"|(?i:end-to-end|ende-zu-ende|extremo a extremo|bout en bout|ponta a ponta)|(?:\S+ ){3}\S*[^\W\d]{5}[.!] "
)


def is_sender(name: str) -> bool:
    """Whether what stands before the colon is a name, and not the start of 'Ana named the group "Trip: May"'."""
    nickname = re.sub(r"[\"“„«‘][^\"“”„«»‘’]{1,20}[\"”“»’]", "", name)
    return len(name.split()) <= 8 and not _ACTION.search(nickname)


def own_words(body: str, *, iphone: bool) -> str:
    """What the sender typed: nothing for a notice, and only the caption for a picture."""
    if not body.isascii():
        plain = _INVISIBLE.sub("", body)
        if _LEADING.match(plain):
            body = body.replace(_MARK, "")
        elif iphone and body.lstrip("\u200f ").startswith(_MARK):  # Android leaves the mark in what people type.
            body = ""
        elif _MARK in body:
            caption, _, rest = body.rpartition(_MARK)
            if "•" in caption and _MARK in caption:  # A document's name and its number of pages.
                body = ""
            elif _NOTICE.fullmatch(rest) or _LEADING.fullmatch(rest) or (_MARK not in caption and rest.endswith(">")):
                body = caption
        body = _INVISIBLE.sub("", _MENTION.sub(lambda name: "@" + re.sub(r"\W+", "_", name[1]).strip("_"), body))
    if ">" in body or ")" in body:
        notice = _LEADING.match(body := _EDITED.sub("", body))
        body = body[notice.end() :] if notice else body
    return "" if _NOTICE.fullmatch(body := body.strip()) else body
