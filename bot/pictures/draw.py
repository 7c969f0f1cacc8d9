"""A picture's spec -> PNG. It takes tens to hundreds of milliseconds, so call it in a worker process."""

import numpy as np

from bot.pictures.compat_card import draw_card
from bot.pictures.scene_map import draw_map
from bot.pictures.specs import CompatCard, Picture, SceneMap, TripChart
from bot.pictures.trip_chart import draw_trip
from similarity.scenes import Neighbourhood


def draw(picture: Picture) -> bytes:
    match picture:
        case CompatCard():
            return draw_card(picture).png()
        case TripChart():
            return draw_trip(picture).png()
        case SceneMap():
            return draw_map(picture).png()


def warm_up() -> None:
    """Draws a small map, which loads the fonts and scikit-learn, so that the first real picture is quick."""
    names = list("abcde")
    draw(SceneMap(Neighbourhood("a", None, names, np.eye(5), np.ones(5), names, np.ones(5), np.eye(5))))
