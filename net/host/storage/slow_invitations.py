"""What the database keeps of invitations to slow tables."""

from __future__ import annotations

from nightmarket.net.host.storage.queries import ReadQueries, WriteQueries


def add_invitation(db: WriteQueries, table: str, player: int, inviter: int) -> None:
    query = "INSERT OR REPLACE INTO slow_invitations SELECT id, ?, ? FROM players WHERE id = ?"
    db.db.execute(query, (table, inviter, player))


def delete_invitation(db: WriteQueries, table: str, player: int) -> None:
    db.db.execute('DELETE FROM slow_invitations WHERE player = ? AND "table" = ?', (player, table))


def invited_players(db: ReadQueries, table: str) -> list[int]:
    return [player for (player,) in db.rows('SELECT player FROM slow_invitations WHERE "table" = ?', table)]


def open_invitations(db: ReadQueries, player: int, most: int) -> dict[str, int]:
    """The inviter by the table, the latest first. That table has not begun, and the inviter still has a seat at it."""
    query = """SELECT id, inviter FROM slow_invitations AS invitation JOIN slow_tables ON id = invitation."table"
               JOIN seats ON seats."table" = id AND seats.player = inviter
               WHERE invitation.player = ?1 AND slow_tables.seat IS NULL
               AND inviter NOT IN (SELECT muted FROM mutes WHERE player = ?1) ORDER BY id DESC LIMIT ?2"""
    return {str(table): inviter for table, inviter in db.rows(query, player, most)}
