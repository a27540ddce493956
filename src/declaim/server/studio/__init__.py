"""The server's side of the studio, whose page is in `server/page/`."""
