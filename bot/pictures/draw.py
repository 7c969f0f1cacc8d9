"""A picture's spec -> PNG. It takes tens to hundreds of milliseconds, so call it in a worker process."""

from bot.pictures.compat_card import draw_card
from bot.pictures.scene_map import draw_map
from bot.pictures.specs import CompatCard, Picture, SceneMap, TripChart
from bot.pictures.trip_chart import draw_trip


def draw(picture: Picture) -> bytes:
    match picture:
        case CompatCard():
            return draw_card(picture).png()
        case TripChart():
            return draw_trip(picture).png()
        case SceneMap():
            return draw_map(picture).png()
