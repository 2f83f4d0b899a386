import random

import pytest

from autograder.files import decode_text, encoding_of

CHINESE = ["张三", "李四", "王芳", "刘洋", "陈静", "欧阳娜", "赵磊"]
WESTERN = ["Jürgen Müller", "José Peña", "Åsa Öberg", "Zoë Brontë", "François", "Søren", "Ann Lee"]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *((CHINESE, name) for name in ("utf-8", "utf-8-sig", "gbk", "utf-16")),
        (["男", "是", "否"], "gbk"),
        *((WESTERN, name) for name in ("utf-8", "cp1252", "utf-16")),
    ],
)
def test_rosters_read_as_written_and_are_written_back_alike(names, encoding):
    draw = random.Random(0)
    for _ in range(100):
        rows = (f"{draw.randrange(10**8)},{draw.choice(names)}" for _ in range(draw.randint(1, 9)))
        text = "\r\n".join(["id,name", *rows])
        data = text.encode(encoding)
        assert decode_text(data) == text
        assert text.encode(encoding_of(data)) == data


@pytest.mark.parametrize(
    ("words", "encoding"),
    [("身高,体重", "gbk"), ("Größe", "cp1252"), ("å ä", "utf-8"), ("字" * 41, "utf-16")],
)
@pytest.mark.parametrize("layout", ["{words}", "{words}\n{numbers}", "{numbers}{words}\n"])
def test_a_few_words_among_many_numbers(words, encoding, layout):
    text = layout.format(words=words, numbers="170.5,61\n" * 30_000)
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("data", [bytes(range(256)), "身高体重".encode()[:-1]])
def test_what_is_not_whole_text_is_refused(data):
    assert decode_text(data) is None
