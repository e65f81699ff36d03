"""Ukrainian and Russian with five labels, on invented text: ``python -m experiments.tagging_surzhyk``

The corpus of Kanishcheva and Shvedova was not available, so this splices invented, model-written sentences: a
Ukrainian one goes over into its Russian twin, or takes a few words from it, or takes a hybrid word. Each word's gold
label is the language of the sentence that it came from, even where both languages spell it alike.
Real speech is harder.
"""

import numpy as np

from dialogcs.lid import Tagger, evaluate
from dialogcs.lid.untrained.lexicon import lexicon

TWINS = """
Шановні колеги , прошу підтримати цей закон у першому читанні .
Уважаемые коллеги , прошу поддержать этот закон в первом чтении .
Ми вже третій рік не можемо вирішити це питання .
Мы уже третий год не можем решить этот вопрос .
Уряд повинен пояснити людям , куди пішли їхні гроші .
Правительство должно объяснить людям , куда ушли их деньги .
Я хочу почути відповідь на своє запитання сьогодні .
Я хочу услышать ответ на свой вопрос сегодня .
У нашому місті закрили 2 школи та лікарню .
В нашем городе закрыли 2 школы и больницу .
Дайте , будь ласка , ще 30 секунд , щоб завершити думку .
Дайте , пожалуйста , ещё 30 секунд , чтобы закончить мысль .
Комітет розглянув усі поправки і пропонує їх відхилити .
Комитет рассмотрел все поправки и предлагает их отклонить .
Чому ніхто не говорить про ціни на хліб ?
Почему никто не говорит о ценах на хлеб ?
Учора ввечері ми довго сиділи на кухні й розмовляли .
Вчера вечером мы долго сидели на кухне и разговаривали .
Моя сестра працює вчителькою і дуже втомлюється .
Моя сестра работает учительницей и очень устаёт .
Якщо завтра буде дощ , ми залишимося вдома .
Если завтра будет дождь , мы останемся дома .
Він так і не зрозумів , що саме сталося .
Он так и не понял , что именно произошло .
Треба спочатку порахувати , скільки це коштуватиме бюджету .
Надо сначала посчитать , сколько это будет стоить бюджету .
Селяни чекають на допомогу ще з минулої осені .
Крестьяне ждут помощи ещё с прошлой осени .
Потяг запізнився , тому ми приїхали аж уночі .
Поезд опоздал , поэтому мы приехали только ночью .
Наша фракція не голосуватиме за таке рішення !
Наша фракция не будет голосовать за такое решение !
Вона завжди купує овочі на ринку біля вокзалу .
Она всегда покупает овощи на рынке возле вокзала .
Суд має бути незалежним від будь-якої влади .
Суд должен быть независимым от любой власти .
Діти швидко звикли до нового вчителя .
Дети быстро привыкли к новому учителю .
Подивіться , що відбувається в 15 областях країни .
Посмотрите , что происходит в 15 областях страны .
"""
# Written after the rules were fixed, and not used to choose them.
HYBRIDS = """
поддержувати обсуждати принімати предлагають обіщали виполняти требувати наблюдається являється остається
случається ругатися жалуватися сомніваюся надєюся спорити отказуватися договорюватися проізводство
государствєнний правітєльство дєньги врємя вопросів рабочіх нужної срочної послєдній слідуючого
внімательно обязатєльно навєрно больниці учитєля желають чуствую потєряли обясняє
"""


def splices(count: int, rng: np.random.Generator) -> list[list[tuple[str, str]]]:
    lines = [line.split() for line in TWINS.strip().splitlines()]
    twins = list(zip(lines[::2], lines[1::2], strict=True))
    hybrids = HYBRIDS.split()
    sentences = []
    for kind in rng.integers(4, size=count):
        ukrainian, russian = twins[rng.integers(len(twins))]
        own, other = [(word, "ukr") for word in ukrainian], [(word, "rus") for word in russian]
        at = rng.integers(2, len(own) - 2)
        end = at + rng.integers(1, 4)
        middle = ([], other[at:], other[at:end], [(rng.choice(hybrids), "mixed")])[kind]
        words = own[:at] + middle + (own[at:], [], own[end:], own[at:])[kind]
        sentences.append([(str(w), "other" if w.isdigit() else "punct" if w in ".,?!" else tag) for w, tag in words])
    return sentences


def main() -> None:
    tagger, rng = Tagger.for_languages(["ukr", "rus"]), np.random.default_rng(0)
    sentences = splices(200, rng)
    result = evaluate([[tag for _, tag in s] for s in sentences], tagger.label([[w for w, _ in s] for s in sentences]))
    print("| Label | Precision | Recall | F1 | Tokens |\n|---|---|---|---|---|")
    for label, row in result.scores.iterrows():
        print(f"| {label} | {row['precision']:.3f} | {row['recall']:.3f} | {row['f1']:.3f} | {row['support']:.0f} |")
    print(f"\nMacro F1 {result.macro_f1:.3f}, weighted F1 {result.weighted_f1:.3f}.")
    tags = tagger.label([[word for word, _ in sentence] for sentence in sentences])
    lone = [
        found[[tag for _, tag in sentence].index("rus")] == "rus"
        for sentence, found in zip(sentences, tags, strict=True)
        if [tag for _, tag in sentence].count("rus") == 1
    ]
    print(f"Of {len(lone)} lone Russian words, some of them spelt as in Ukrainian, {np.mean(lone):.0%} are found.")
    for language in tagger.languages:
        listed = lexicon(language)
        words = [
            listed.words[at] for at in rng.choice(len(listed.words), 50_000, p=listed.shares / listed.shares.sum())
        ]
        share = tagger.label([words])[0].count("mixed") / len(words)
        print(f"Of words drawn from the {language} list by their frequency, {share:.3%} are called mixed.")


if __name__ == "__main__":
    main()
