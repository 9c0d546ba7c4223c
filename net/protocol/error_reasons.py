"""Every refusal of a host or a tournament's runner: its `reason`, its sentence and its `code`."""

from nightmarket.games.messages import Reason


class ErrorReason(Reason):
    def __init__(self, sentence: str, code: str) -> None:
        super().__init__(sentence)
        self.code = code

    ALREADY_PLAYED = "You have had your try at today's deal of this game. A new one comes tomorrow.", "already_played"
    DAILY_HAS_NO_CLOCK = "A daily deal is played without a clock.", "daily"
    DAILY_IS_PRIVATE = "That table has a daily deal, so nobody else can watch it or sit there.", "daily"
    DAILY_RECORD_WITHHELD = "That was today's deal. Its record opens when the day is over.", "no_record"
    ALREADY_SEATED = "You are already at that table.", "already_seated"
    RENAME_WHILE_SEATED = "You cannot change your name during a game.", "already_seated"
    SEATED_WITH_OTHERS = "You are at a table with other people. Leave it first.", "already_seated"
    CHAT_LENGTH = "A chat line has 1 to {most} characters.", "bad_chat"
    BAD_KEY = "The entrant's name or its `key` is missing or wrong. The organiser has both.", "bad_key"
    BAD_MESSAGE = "In `{type}`: {detail}", "bad_message"
    HELLO_AGAIN = "You have already said `hello`.", "bad_message"
    NAME_LENGTH = "A name has 1 to {most} visible characters.", "bad_name"
    BAD_TABLE = "This host does not offer that table: {detail}", "bad_table"
    TOO_MANY_BOTS = "With you, {seats} seats have room for {bots} bots.", "bad_table"
    NOT_LEAGUES_TABLE = "The league's bots play only its own game, with its seats, variants and cards.", "bad_table"
    CANNOT_BE_SLOW = "That game asks several players at once, so it cannot be played at a slow table.", "bad_table"
    DAYS_AND_CLOCK = "A table has `days` or a `clock`, not both.", "bad_table"
    BANNED = "You are banned from this host.", "banned"
    TOO_MANY_ENTERING = "Too many connections are waiting to enter.", "busy"
    ENTER_FIRST = "This is a tournament's port: send `enter` (`bot run --tournament NAME`).", "enter_first"
    ENTER_TOO_LATE = "Send `hello` and `enter` within {seconds} seconds.", "enter_first"
    CANNOT_INVITE = "{name} is at that table already, or was removed from it.", "cannot_invite"
    COMPANY_IS_FOR_PEOPLE = "Only a person can ask for company. A bot can open a table.", "cannot_invite"
    CANNOT_LEND = "{name} plays with a program that could not take the seat back. Add a clock instead.", "cannot_lend"
    CANNOT_PUT_ASIDE = "Only a slow game, or one under way against bots alone, can be put aside.", "cannot_put_aside"
    CANNOT_TAKE_UP = "That game is saved, but cannot go on just now.", "cannot_take_up"
    GUEST_INVITED_TO_SLOW_TABLE = "{name} is a guest, and so cannot play a slow game.", "cannot_invite"
    GUEST_AT_SLOW_TABLE = (
        "A slow game needs you to come back as the same player. Make an SSH key (ssh-keygen), and connect again.",
        "guest",
    )
    NOT_AT_SLOW_TABLE = "That cannot be done at a slow table.", "slow_table"
    SEAT_CODE_NEEDS_GUEST = "That is a guest's seat. Connect without an SSH key to take it back.", "not_guest"
    NO_SEAT_CODE = "No seat has that code. Its game may have ended, or the seat was left for too long.", "no_table"
    TOO_MANY_SLOW_GAMES = "You may have {most} slow games at once; finish one, or give it up.", "too_many_tables"
    FORFEIT = "This game is forfeited: {detail}", "forfeit"
    HELD_A_SEAT = "You have had a seat in this game, and seen its cards. You can play in the next one.", "held_a_seat"
    NAME_HELD_A_SEAT = "Someone called {name} has had a seat in this game. You can play in the next one.", "held_a_seat"
    HELLO_FIRST = "The first frame must be `hello`.", "hello_first"
    HELLO_TOO_LATE = "No `hello` came in time.", "hello_first"
    HOST_STOPPING = "The host has stopped. Games are saved, and go on when it is back.", "host_stopping"
    ILLEGAL_MOVE = "The rules do not allow that move: {detail}", "illegal_move"
    CONNECTION_FAILED = "A fault in the host has ended this connection. Sorry.", "internal"
    LEAGUE_BOTS_BUSY = (
        "This host runs {most} of the league's bots at once, and has no room for more now.",
        "league_busy",
    )
    ONE_LEAGUE_TABLE = "You can play the league's bots at one table at a time.", "league_busy"
    NOT_A_MAP = "A frame must be a msgpack map with a string `type`.", "malformed"
    NOT_AN_OBJECT = "A line must be a JSON object with a string `type`.", "malformed"
    NOT_JSON = "A line must hold exactly one whole JSON object ({detail}).", "malformed"
    NOT_UTF8 = "A line must be UTF-8 text.", "malformed"
    NOT_MSGPACK = "A frame must hold exactly one msgpack value, with string keys.", "malformed"
    ENTRANT_CONNECTED = "That entrant is already connected.", "name_taken"
    NAME_TAKEN = "The name {name}, or one that looks like it, is taken; choose another.", "name_taken"
    ENTRANT_PLAIN_TCP_AND_NO_SSH = (
        "Plain TCP is not encrypted, so it is only for local networks. "
        "Ask the organiser to set `ssh_port`, and connect to {address}",
        "needs_ssh",
    )
    ENTRANT_USE_SSH = (
        "Plain TCP is not encrypted, so it is only for local networks. Connect to {address}",
        "needs_ssh",
    )
    PLAIN_TCP_AND_NO_SSH = "This host takes plain TCP only from local networks, and it serves no SSH.", "needs_ssh"
    TOKEN_NEEDS_SSH = "That token was given over SSH, and works only there. Connect with ssh://.", "needs_ssh"
    USE_SSH = "This host takes plain TCP only from local networks. Connect to {address} instead.", "needs_ssh"
    LEAGUE_UNREADABLE = "The league cannot be read just now. The host's log tells its organiser why.", "no_league"
    NO_LEAGUE = "This host has no league.", "no_league"
    NOBODY_TO_REMOVE = "There is nobody called {name} to remove from that table.", "no_player"
    NOBODY_TO_INVITE = "No other person called {name} is here now.", "no_player"
    COMPANY_HAS_GONE = "The others went before your game could begin.", "no_player"
    NOT_ASKING = "Nobody called {name} is asking for a seat.", "no_player"
    NO_OTHER_PLAYER = "There is no other player called {name}.", "no_player"
    CANNOT_REPLAY = "This host cannot replay that game: {detail}", "no_record"
    NO_LEAGUE_GAME = "That is not one of the league's recent games, or its record is damaged.", "no_record"
    REPLAY_FAILED = "A fault in the host keeps that game from being replayed.", "no_record"
    NO_PAST_GAME = "You have played no such game.", "no_table"
    NO_TABLE = "There is no table {table}.", "no_table"
    REMATCH_TOO_LATE = "That game is too long ago for a rematch; open a new table.", "no_table"
    NOT_A_TOURNAMENT = "This is a host. A tournament listens at the `port` in its file.", "no_tournament"
    OTHER_TOURNAMENT = "The tournament here has another name; ask its organiser.", "no_tournament"
    NOT_ASKED = "It is not your turn: answer the `ask` that you were sent.", "not_asked"
    NOT_STARTED = "The game has not started.", "not_asked"
    SEATS_ARE_FREE = "That game has not started, so you can simply join it.", "not_started"
    NOT_CREATOR = "Only the table's creator can do that.", "not_creator"
    NOT_SEATED = "You are not at that table.", "not_seated"
    PAUSED = (
        "The host cannot save just now ({cause}); its disk may be full. The game waits, and nothing is lost.",
        "paused",
    )
    OTHER_PROTOCOL = "This host speaks protocol {spoken}, not {asked}.", "protocol"
    CHAT_TOO_FAST = "You are chatting too fast. Wait a moment.", "rate_limited"
    FLOODING = "Too many frames; the connection is closed.", "rate_limited"
    INVITING_TOO_FAST = "You have asked people to play too often. Wait a minute.", "rate_limited"
    JUST_ASKED = "You have only just asked. Wait a little before you ask again.", "rate_limited"
    JUST_NUDGED = "{name} has only just been nudged. Give them a moment.", "rate_limited"
    TOO_MANY_FRAMES = "Slow down: the limit is {rate} frames a second, apart from moves.", "rate_limited"
    TOO_MANY_WRONG_CODES = "Too many wrong codes have come from your address. Wait a minute.", "rate_limited"
    REMOVED = "You were removed from that table.", "removed"
    ENTRANT_REPLACED = "This entrant has connected again elsewhere.", "replaced"
    REPLACED = "You have connected again from somewhere else.", "replaced"
    TOURNAMENT_STOPPED = "The tournament was stopped. Connect again when it resumes.", "stopped"
    CANNOT_SAVE = "The host cannot save just now ({cause}); its disk may be full.", "storage"
    DAMAGED_DATABASE = "The host's database is damaged. Ask its owner to restart it.", "storage"
    CANNOT_RESUME = "A fault in the host keeps a saved game of yours from going on.", "table_failed"
    TABLE_ENDED = "A fault in the host has ended this table. Sorry.", "table_failed"
    TABLE_SUSPENDED = (
        "A fault in the host has stopped this game. It is saved: connect again to go on.",
        "table_failed",
    )
    TABLE_FULL = "That table is full.", "table_full"
    NO_BOTS_SEAT = "No built-in bot has a seat in that game. You can play in the next one.", "table_full"
    TOO_MANY_WAITING = "Too many people are waiting at that table already.", "table_full"
    TOO_DEEP = "A frame may be nested {most} deep at most.", "too_deep"
    LINE_TOO_DEEP = "The line is nested too deeply.", "too_deep"
    LINE_TOO_LONG = "A line may have {most:,} bytes at most.", "too_large"
    FRAME_TOO_LARGE = "A frame of {size:,} bytes is over the limit of {most:,}.", "too_large"
    TOO_MANY_VALUES = "A frame may hold {most:,} values at most.", "too_large"
    HOST_FULL = "This host is full. Please try again later.", "too_many_connections"
    TOO_MANY_FROM_ADDRESS = "Too many connections come from your address; close some.", "too_many_connections"
    TOO_MANY_MUTES = "You can mute {most} players at most.", "too_many_mutes"
    NO_ROOM_FOR_TABLE = "This host has no room for another table just now.", "too_many_tables"
    TOO_MANY_SEATS = "You may sit at {most} table(s) at once; leave one first.", "too_many_tables"
    NO_OPPONENTS = "This host offers no league's bots as opponents.", "unknown_bot"
    UNKNOWN_LEAGUE_BOT = "No bot called {name} is playing in the league now.", "unknown_bot"
    UNKNOWN_BOT = "There is no bot {name}; choose from: {names}", "unknown_bot"
    UNKNOWN_TYPE = "This host does not know the type {type}.", "unknown_type"
