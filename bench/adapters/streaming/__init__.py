"""Read a streamed reply, and assemble the body that a plain request would have got."""
