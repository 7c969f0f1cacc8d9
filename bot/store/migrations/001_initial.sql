CREATE TABLE members (
    id INTEGER PRIMARY KEY,  -- the Discord user
    revision INTEGER NOT NULL,  -- changes whenever their history does
    favourites TEXT NOT NULL  -- JSON: their top artists, for autocomplete
);

-- All of a member's sources merged. Kept apart from `members` so that scanning that table stays quick.
CREATE TABLE totals (
    member_id INTEGER PRIMARY KEY REFERENCES members ON DELETE CASCADE,
    listening BLOB NOT NULL
);

CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, since buttons refer to it
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    format TEXT NOT NULL,
    rule TEXT NOT NULL,
    digest TEXT NOT NULL,
    plays INTEGER NOT NULL,
    artists INTEGER NOT NULL,
    dates TEXT NOT NULL,  -- the first and last day, as shown; empty if it has none
    account TEXT,  -- the user name at the service that `format` names; NULL for an upload
    refresh_at REAL,
    data BLOB NOT NULL,
    lastfm_bytes INTEGER AS (iif(account IS NOT NULL AND format = 'Last.fm', length(data), 0))
);
CREATE INDEX sources_by_member ON sources (member_id);
CREATE INDEX sources_by_refresh ON sources (refresh_at) WHERE account IS NOT NULL;

CREATE TABLE visibility (
    guild_id INTEGER NOT NULL,
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    PRIMARY KEY (guild_id, member_id)
) WITHOUT ROWID;
CREATE INDEX visibility_by_member ON visibility (member_id);

CREATE TABLE approvals (
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    viewer_id INTEGER NOT NULL,
    PRIMARY KEY (member_id, viewer_id)
) WITHOUT ROWID;
CREATE INDEX approvals_by_viewer ON approvals (viewer_id);

CREATE TABLE lookups (
    key TEXT PRIMARY KEY,
    credit INTEGER NOT NULL,  -- the service that was asked: 8 is Last.fm, 16 MusicBrainz
    fetched_at REAL NOT NULL,
    profile TEXT,  -- JSON; NULL if the service does not know the artist
    lastfm_bytes INTEGER AS (iif(credit = 8, length(key) + ifnull(length(profile), 0), 0))
);
CREATE INDEX lookups_by_age ON lookups (fetched_at);
CREATE INDEX lookups_by_service ON lookups (credit, fetched_at);

-- One row of running totals, so that checking Last.fm's storage cap reads neither table.
CREATE TABLE lastfm_bytes (
    accounts INTEGER NOT NULL,
    lookups INTEGER NOT NULL
);
INSERT INTO lastfm_bytes VALUES (0, 0);
CREATE TRIGGER source_added AFTER INSERT ON sources
    BEGIN UPDATE lastfm_bytes SET accounts = accounts + new.lastfm_bytes; END;
CREATE TRIGGER source_removed AFTER DELETE ON sources
    BEGIN UPDATE lastfm_bytes SET accounts = accounts - old.lastfm_bytes; END;
CREATE TRIGGER lookup_added AFTER INSERT ON lookups
    BEGIN UPDATE lastfm_bytes SET lookups = lookups + new.lastfm_bytes; END;
CREATE TRIGGER lookup_removed AFTER DELETE ON lookups
    BEGIN UPDATE lastfm_bytes SET lookups = lookups - old.lastfm_bytes; END;

-- What a button asks, where that is too long for Discord to keep in the button itself.
CREATE TABLE buttons (
    id TEXT PRIMARY KEY,
    owner_id INTEGER NOT NULL,
    saved_at REAL NOT NULL,
    question TEXT NOT NULL
);
CREATE INDEX buttons_by_owner ON buttons (owner_id);
CREATE INDEX buttons_by_age ON buttons (saved_at);

CREATE TABLE state (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
