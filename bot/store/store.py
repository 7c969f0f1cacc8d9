"""All the tables, over one open database."""

from bot.store.buttons import Buttons
from bot.store.consent import Consent
from bot.store.database import Database
from bot.store.lookups import Lookups
from bot.store.members import Members


class Store:
    def __init__(self, database: Database, lastfm_cap_mb: float) -> None:
        self.database = database
        self.members = Members(database)
        self.consent = Consent(database)
        self.buttons = Buttons(database)
        self.lookups = Lookups(database, int(lastfm_cap_mb * 1e6))
