"""Drawing as a job for a worker. Only the worker imports Pillow."""

from bot.pictures.specs import Picture


def paint(picture: Picture) -> bytes:
    from bot.pictures.draw import draw

    return draw(picture)
