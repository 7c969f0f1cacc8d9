"""How much an upload may hold. Each limit is above what a million plays need in any format."""

MAX_BYTES = 256 * 2**20  # the upload, and each zip inside it
MAX_UNPACKED_BYTES = 2 * 2**30  # all the files that are opened
MAX_MEMBERS = 2_000  # files in all the zips
MAX_ARCHIVE_NESTING = 3  # Apple sends a zip in a zip, and a member may zip that again
MAX_NESTING = 32  # levels of JSON or XML
MAX_RECORD_LENGTH = 4_000_000  # characters of one JSON or XML item, which may be a page of 1,000 plays
MAX_ROWS = 3_000_000  # plays, skips and everything that is left out
MAX_TEXT = 250_000_000  # characters in the cells that are kept
MAX_HISTORIES = 100  # in one upload
MAX_NAME_LENGTH = 300  # longer names are shortened
MAX_PLAYS = 10_000_000  # in one row
