"""Fold a text into the tokens that the word index holds, so that case, accents and punctuation do not count.

SQLite's own tokenisers remove accents from Latin letters only, and take a whole Chinese sentence for one word.
"""

import unicodedata

import regex

# The diacritics of Latin, Greek and Cyrillic, the vowel points of Hebrew and Arabic, and invisible marks.
ACCENTS = regex.compile(r"[\u0300-\u036f\u00ad\p{Variation_Selector}]|(?=\p{Mn})[\u0590-\u06ff]")
# Letters that Unicode does not decompose.
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe"})
# Scripts in which spaces do not mark off words. The last character is the long vowel mark of Japanese.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u30fc"
WORD = regex.compile(rf"(?V1)(?P<unspaced>[{UNSPACED}]+)|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+")
# Such as img2041 or 2019lisbon. A code that changes more often, such as 3cafe9, stays whole.
LETTERS_AND_NUMBER = regex.compile(r"(\D+)(\d+)|(\d+)(\D+)")


def words_in(text: str) -> list[str]:
    """The folded words of a text. A run of Chinese or the like is one word, with a space after each character."""
    words = []
    for match in WORD.finditer(_without_case_and_accents(text)):
        if match["unspaced"]:
            words.append(" ".join(match[0]))
        elif halves := LETTERS_AND_NUMBER.fullmatch(match[0]):
            words += filter(None, halves.groups())
        else:
            words.append(match[0])
    return words


def fold(text: str) -> str:
    """A text as the index holds it: its tokens, with one space between them."""
    return " ".join(words_in(text))


def holds(folded_text: str, word: str) -> bool:
    """Whether a folded text has a folded word, or a folded phrase, as whole tokens."""
    return f" {word} " in f" {folded_text} "


def _without_case_and_accents(text: str) -> str:
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", ACCENTS.sub("", decomposed).translate(PLAIN_LETTERS))
